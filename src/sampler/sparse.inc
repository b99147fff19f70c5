/* The scan works on the sweep operator (Goodnight 1979) of the system [a Q + W | b], swept on the
 * active entries. For an inactive entry, `pivots` and `targets` are then the precision and linear
 * term of its likelihood with the active ones integrated out; for an active one, they are minus its
 * variance and its mean. `swept` holds the active rows. */

SIMD_INLINE void SIMD(add_scaled)(const scan *s, double factor, const double *x, double *y)
{
    for (int l = s->first; l < s->end; l += WIDTH) {
        vstore(y + l, vload(y + l) + factor * vload(x + l));
    }
}

/* Sweeps on entry i, whose row is in `slot`: forward for a sign of 1, and back for -1. */
static void SIMD(pivot)(scan *s, int slot, double sign)
{
    const int i = s->active[slot];
    double *row = s->swept + slot * s->stride;
    const double inverse = 1 / s->pivots[i], mean = s->targets[i] * inverse;
    for (int k = 0; k < s->count; k++) {
        if (k != slot) {
            double *other = s->swept + k * s->stride;
            const double factor = row[s->active[k]] * inverse;
            SIMD(add_scaled)(s, -factor, row, other);
            other[i] = sign * factor;
        }
    }
    for (int l = s->first; l < s->end; l += WIDTH) {
        const vec r = vload(row + l);
        vstore(s->pivots + l, vload(s->pivots + l) - inverse * r * r);
        vstore(s->targets + l, vload(s->targets + l) - mean * r);
        vstore(row + l, sign * inverse * r);
    }
    s->pivots[i] = row[i] = -inverse;
    s->targets[i] = sign * mean;
}

/* Makes active the entry whose row of Q is in the first free slot. */
static void SIMD(activate)(scan *s, int component)
{
    const int slot = s->count, i = s->active[slot];
    const double *q = s->rows + slot * s->stride;
    double *row = s->swept + slot * s->stride;
    for (int l = s->first; l < s->end; l += WIDTH) {
        vec sum = vload(q + l);
        for (int k = 0; k < slot; k++) {
            sum -= q[s->active[k]] * vload(s->swept + k * s->stride + l);
        }
        vstore(row + l, s->a * sum);
    }
    for (int k = 0; k < slot; k++) {
        row[s->active[k]] = s->swept[k * s->stride + i];
    }
    s->count++;
    set_component(s, i, component);
    s->pivots[i] = fmax(s->pivots[i], 0) + s->prior_precision[i];
    s->targets[i] += s->prior_shift[i];
    SIMD(pivot)(s, slot, 1);
}

/* Leaves the entry's row of Q in the first free slot. */
static void SIMD(deactivate)(scan *s, int i)
{
    int slot = 0;
    while (s->active[slot] != i) {
        slot++;
    }
    SIMD(pivot)(s, slot, -1);
    s->pivots[i] -= s->prior_precision[i];
    s->targets[i] -= s->prior_shift[i];
    set_component(s, i, 0);
    const int last = --s->count;
    for (int l = 0; slot != last && l < s->stride; l += WIDTH) {
        const vec freed = vload(s->rows + slot * s->stride + l);
        vstore(s->rows + slot * s->stride + l, vload(s->rows + last * s->stride + l));
        vstore(s->rows + last * s->stride + l, freed);
        vstore(s->swept + slot * s->stride + l, vload(s->swept + last * s->stride + l));
    }
    s->active[slot] = s->active[last];
    s->active[last] = i;
}

/* Draws a component for the entries from l on, each as if it were next, and records the sign
 * probabilities of those that are `due`. */
SIMD_INLINE vec SIMD(propose)(const scan *s, int count, int l, mask due)
{
    const mask active = vload(s->components + l) > 0;
    const vec unit = s->prior->unit[s->column->j] * vload(s->prior->unit + l);
    vec precision = vload(s->pivots + l), linear = vload(s->targets + l);
    if (vlanes(active)) {
        const vec whole = -1 / vselect(active, precision, vsplat(1));
        precision = vselect(active, whole - vload(s->prior_precision + l), precision);
        linear = vselect(active, linear * whole - vload(s->prior_shift + l), linear);
    }
    precision = vmax(precision * unit * unit, vsplat(0));
    linear *= unit;
    const vec odds =
        vload(s->odds + l) * vselect(active, vsplat(s->odds_to_stay), vsplat(s->odds_to_join));
    vec t[PRC_SLAB_COMPONENTS] = {{0}}, factor[PRC_SLAB_COMPONENTS] = {{0}}, top = {0};
    UNROLL
    for (int c = 0; c < count; c++) {
        const vec sd = 1 / vsqrt(precision + s->slab_precision[c]);
        t[c] = (linear + s->slab_shift[c]) * sd;
        factor[c] = odds * s->slab_factor[c] * sd;
        top = vmax(top, t[c] * t[c]);
    }
    /* Component c has weight factor exp(t^2 / 2), and the share of it on the far side of zero is a
     * normal tail, whose exponential cancels that one. */
    const vec spike = vexp(-0.5 * top);
    vec total = spike, sums[PRC_SLAB_COMPONENTS] = {{0}}, positive = {0};
    UNROLL
    for (int c = 0; c < count; c++) {
        const vec weight = factor[c] * vexp(0.5 * (t[c] * t[c] - top));
        sums[c] = total;
        total += weight;
        if (s->signs) {
            const vec tail = factor[c] * spike * vmills(vabs(t[c]));
            positive += vselect(t[c] > 0, weight - tail, tail);
        }
    }
    if (s->signs) {
        const vec share = 1 / total, negative = vmax(total - spike - positive, vsplat(0));
        vstore(s->positive + l, vselect(due, positive * share, vload(s->positive + l)));
        vstore(s->negative + l, vselect(due, negative * share, vload(s->negative + l)));
    }
    const vec point = total * vload(s->uniforms + l);
    vec chosen = {0};
    UNROLL
    for (int c = 0; c < count; c++) {
        chosen = vselect(point > sums[c], vsplat(c + 1), chosen);
    }
    return chosen;
}

/* Updates the entries from `first` to `end`, given the rest of the column. */
static void SIMD(scan_range)(scan *s)
{
    prc_column *column = s->column;
    const int end = s->end < column->p ? s->end : column->p;
    const int count = clear_range(s, end);
    for (int l = s->first; l < s->end; l += WIDTH) {
        vstore(s->pivots + l, s->a * vload(column->diagonal + l));
        vstore(s->targets + l, -vload(s->scatter + l) - s->a * vload(column->z + l));
    }
    for (s->count = 0; s->count < count;) {
        SIMD(activate)(s, (int)s->components[s->active[s->count]]);
    }
    for (int l = s->first, next = l; next < end; l = next - next % WIDTH) {
        const vec index = vindex() + l;
        const mask due = (index >= next) & (index < end) & (index != column->j);
        const vec chosen = s->prior->slab->count == 1
                               ? SIMD(propose)(s, 1, l, due)
                               : SIMD(propose)(s, PRC_SLAB_COMPONENTS, l, due);
        const unsigned changed = vlanes(due & (chosen != vload(s->components + l)));
        if (!changed) {
            next = l + WIDTH;
            continue;
        }
        const int lane = __builtin_ctz(changed), i = l + lane;
        if (s->components[i] > 0) {
            SIMD(deactivate)(s, i);
        } else {
            s->active[s->count] = i;
            prc_column_row(column, i, s->rows + s->count * s->stride);
        }
        if (chosen[lane] > 0) {
            SIMD(activate)(s, (int)chosen[lane]);
        }
        record_change(s, i);
        next = i + 1;
    }
    draw_active(s);
}
