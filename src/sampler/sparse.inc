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

/* The posterior weights of the spike and of each component for WIDTH entries, each as if it were
 * next. All are divided by exp(top / 2). */
typedef struct SIMD(weights) {
    vec top, spike, slab[PRC_SLAB_COMPONENTS];
    vec whole_slab, positive;
} SIMD(weights);

SIMD_INLINE SIMD(weights) SIMD(weigh_components)(const scan *s, int count, int l, bool signs)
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
    SIMD(weights) w = {0};
    vec t[PRC_SLAB_COMPONENTS], factor[PRC_SLAB_COMPONENTS];
    UNROLL
    for (int c = 0; c < count; c++) {
        const vec sd = vrsqrt(precision + s->slab_precision[c]);
        t[c] = (linear + s->slab_shift[c]) * sd;
        factor[c] = odds * s->slab_factor[c] * sd;
        w.top = vmax(w.top, t[c] * t[c]);
    }
    /* Component c has weight factor exp(t^2 / 2), and the share of it on the far side of zero is a
     * normal tail, whose exponential cancels that one. */
    w.spike = vexp(vmax(-0.5 * w.top, vsplat(LEAST_EXPONENT)));
    UNROLL
    for (int c = 0; c < count; c++) {
        w.slab[c] = factor[c] * vexp(vmax(0.5 * (t[c] * t[c] - w.top), vsplat(LEAST_EXPONENT)));
        w.whole_slab += w.slab[c];
        if (signs) {
            const vec tail = factor[c] * w.spike * vmills(vabs(t[c]));
            w.positive += vselect(t[c] > 0, w.slab[c] - tail, tail);
        }
    }
    return w;
}

SIMD_INLINE SIMD(weights) SIMD(weigh)(const scan *s, int l, bool signs)
{
    return s->prior->slab->count == 1 ? SIMD(weigh_components)(s, 1, l, signs)
                                      : SIMD(weigh_components)(s, PRC_SLAB_COMPONENTS, l, signs);
}

/* The component at `point` along the slab's weights, or 0 where that is negative. */
SIMD_INLINE vec SIMD(pick)(const SIMD(weights) * w, vec point)
{
    vec chosen = {0};
    UNROLL
    for (int c = 0; c < PRC_SLAB_COMPONENTS; c++) {
        chosen = vselect((point >= 0) & (w->slab[c] > 0), vsplat(c + 1), chosen);
        point -= w->slab[c];
    }
    return chosen;
}

static void SIMD(change)(scan *s, int i, int component)
{
    if (s->components[i] > 0) {
        SIMD(deactivate)(s, i);
    } else if (s->fetched != i) {
        s->active[s->count] = i;
        prc_column_row(s->column, i, s->rows + s->count * s->stride);
    }
    s->fetched = component > 0 ? -1 : i;
    if (component > 0) {
        SIMD(activate)(s, component);
    }
    set_edge(s, i, s->column->j, component);
    set_own_odds(s);
}

/* Draws each entry's component in turn. A vector is weighed again only after a change in it. */
static void SIMD(draw_components)(scan *s, int end)
{
    for (int l = s->first, next = l; next < end; l = next - next % WIDTH) {
        const vec index = vindex() + l;
        const mask due = (index >= next) & (index < end) & (index != s->column->j);
        const SIMD(weights) w = SIMD(weigh)(s, l, s->signs);
        const vec total = w.spike + w.whole_slab;
        if (s->signs) {
            const vec share = 1 / total, negative = vmax(w.whole_slab - w.positive, vsplat(0));
            vstore(s->positive + l, vselect(due, w.positive * share, vload(s->positive + l)));
            vstore(s->negative + l, vselect(due, negative * share, vload(s->negative + l)));
        }
        const vec chosen = SIMD(pick)(&w, total * vload(s->uniforms + l) - w.spike);
        const unsigned changed = vlanes(due & (chosen != vload(s->components + l)));
        next = l + WIDTH;
        if (changed) {
            const int lane = __builtin_ctz(changed);
            SIMD(change)(s, l + lane, (int)chosen[lane]);
            next = l + lane + 1;
        }
    }
}

/* Lifts one of the column's edges and draws where it lands, its old place included. Adding and
 * removing alone would have to pass through an unlikely graph to swap two neighbours. */
static void SIMD(move_edge)(scan *s, int end)
{
    double *tops = s->spare, *weights = s->uniforms; /* the range's uniforms are used up */
    SIMD(change)(s, s->active[prc_random_index(s->random, s->count)], 0);
    vec highest = {0};
    for (int l = s->first; l < end; l += WIDTH) {
        const vec index = vindex() + l;
        const mask open = (vload(s->components + l) == 0) & (index < end) & (index != s->column->j);
        const SIMD(weights) w = SIMD(weigh)(s, l, false);
        vstore(tops + l, vselect(open, w.top, vsplat(0)));
        vstore(weights + l, vselect(open, w.whole_slab, vsplat(0)));
        highest = vmax(highest, vload(tops + l));
    }
    double top = 0;
    for (int lane = 0; lane < WIDTH; lane++) {
        top = highest[lane] > top ? highest[lane] : top;
    }
    vec total = {0};
    for (int l = s->first; l < end; l += WIDTH) {
        const vec exponent = vmax(0.5 * (vload(tops + l) - top), vsplat(LEAST_EXPONENT));
        vstore(weights + l, vload(weights + l) * vexp(exponent));
        total += vload(weights + l);
    }
    int i = s->fetched, l = s->first;
    double rest = vsum(total) * prc_random_uniform(s->random);
    for (; l + WIDTH < end && rest >= vsum(vload(weights + l)); l += WIDTH) {
        rest -= vsum(vload(weights + l));
    }
    for (int k = l; k < l + WIDTH && rest >= 0; rest -= weights[k++]) {
        i = weights[k] > 0 ? k : i;
    }
    const SIMD(weights) w = SIMD(weigh)(s, i - i % WIDTH, false);
    SIMD(change)
    (s, i, (int)SIMD(pick)(&w, w.whole_slab * prc_random_uniform(s->random))[i % WIDTH]);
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
    s->fetched = -1;
    SIMD(draw_components)(s, end);
    if (s->count > 0) {
        SIMD(move_edge)(s, end);
    }
    draw_active(s);
}
