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
static void SIMD(pivot)(const scan *s, side *own, int slot, double sign)
{
    const int i = own->active[slot];
    double *row = own->swept + slot * s->stride;
    const double inverse = 1 / own->pivots[i], mean = own->targets[i] * inverse;
    for (int k = 0; k < own->count; k++) {
        if (k != slot) {
            double *other = own->swept + k * s->stride;
            const double factor = row[own->active[k]] * inverse;
            SIMD(add_scaled)(s, -factor, row, other);
            other[i] = sign * factor;
        }
    }
    for (int l = s->first; l < s->end; l += WIDTH) {
        const vec r = vload(row + l);
        vstore(own->pivots + l, vload(own->pivots + l) - inverse * r * r);
        vstore(own->targets + l, vload(own->targets + l) - mean * r);
        vstore(row + l, sign * inverse * r);
    }
    own->pivots[i] = row[i] = -inverse;
    own->targets[i] = sign * mean;
}

/* Makes active the entry whose row of Q is in the first free slot. */
static void SIMD(activate)(const scan *s, side *own, int label)
{
    const int slot = own->count, i = own->active[slot];
    const double *q = own->rows + slot * s->stride;
    double *row = own->swept + slot * s->stride;
    for (int l = s->first; l < s->end; l += WIDTH) {
        vec sum = vload(q + l);
        for (int k = 0; k < slot; k++) {
            sum -= q[own->active[k]] * vload(own->swept + k * s->stride + l);
        }
        vstore(row + l, own->open.a * sum);
    }
    for (int k = 0; k < slot; k++) {
        row[own->active[k]] = own->swept[k * s->stride + i];
    }
    own->count++;
    set_prior(s, own, i, label);
    own->pivots[i] = fmax(own->pivots[i], 0) + own->prior_precision[i];
    own->targets[i] += own->prior_shift[i];
    SIMD(pivot)(s, own, slot, 1);
}

/* Leaves the entry's row of Q in the first free slot. */
static void SIMD(deactivate)(const scan *s, side *own, int i)
{
    int slot = 0;
    while (own->active[slot] != i) {
        slot++;
    }
    SIMD(pivot)(s, own, slot, -1);
    own->pivots[i] -= own->prior_precision[i];
    own->targets[i] -= own->prior_shift[i];
    own->prior_precision[i] = 0;
    const int last = --own->count;
    for (int l = 0; slot != last && l < s->stride; l += WIDTH) {
        const vec freed = vload(own->rows + slot * s->stride + l);
        vstore(own->rows + slot * s->stride + l, vload(own->rows + last * s->stride + l));
        vstore(own->rows + last * s->stride + l, freed);
        vstore(own->swept + slot * s->stride + l, vload(own->swept + last * s->stride + l));
    }
    own->active[slot] = own->active[last];
    own->active[last] = i;
}

/* The posterior weights of WIDTH entries, each as if it were next: of the spike, of each component
 * in all groups, and last of the groups' drawing their own. All are divided by exp(top / 2). */
typedef struct SIMD(weights) {
    vec top, spike, slab[PRC_MIXED], whole_slab;
    vec above[PRC_SLAB_COMPONENTS]; /* in one group, the part of each component above zero */
} SIMD(weights);

/* Of one group alone, at these prior odds. */
SIMD_INLINE SIMD(weights)
    SIMD(weigh_side)(const scan *s, const side *own, int count, int l, vec odds, bool signs)
{
    const vec prior_precision = vload(own->prior_precision + l);
    const mask active = prior_precision > 0;
    vec unit = own->unit[s->j] * vload(own->unit + l);
    vec precision = vload(own->pivots + l), linear = vload(own->targets + l);
    if (vlanes(active)) {
        const vec whole = -1 / vselect(active, precision, vsplat(1));
        precision = vselect(active, whole - prior_precision, precision);
        linear = vselect(active, linear * whole - vload(own->prior_shift + l), linear);
    }
    if (own->unseen) {
        unit *= vload(own->seen + l);
    }
    precision = vmax(precision * unit * unit, vsplat(0));
    linear *= unit;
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
            w.above[c] = vselect(t[c] > 0, w.slab[c] - tail, tail);
        }
    }
    return w;
}

SIMD_INLINE vec SIMD(bounded)(vec product)
{
    return -vmax(-vmax(product, vsplat(LEAST_PRODUCT)), vsplat(-MOST_PRODUCT));
}

/* Each group's weights are scaled so that, were it to draw its own label, they would sum to 1. Only
 * with `tops` is `top` written. */
SIMD_INLINE SIMD(weights) SIMD(weigh_groups)(scan *s, int l, vec odds, bool signs, bool tops)
{
    const prc_slab *slab = s->prior->slab;
    SIMD(weights) all = {.spike = vsplat(1)};
    UNROLL
    for (int c = 0; c < PRC_SLAB_COMPONENTS; c++) {
        all.slab[c] = odds * (1 - slab->separate) * slab->weight[c];
    }
    vec any = {0};
    for (side *own = s->sides; own < s->sides + s->groups; own++) {
        const SIMD(weights) w = SIMD(weigh_side)(s, own, PRC_SLAB_COMPONENTS, l, vsplat(1), signs);
        const vec total = PRC_LACKING * w.spike + (1 - PRC_LACKING) * w.whole_slab,
                  share = 1 / total;
        all.spike = SIMD(bounded)(all.spike * w.spike * share);
        any = (PRC_LACKING * w.spike * any + (1 - PRC_LACKING) * w.whole_slab) * share;
        vstore(own->shares[0], PRC_LACKING * w.spike * share);
        UNROLL
        for (int c = 0; c < PRC_SLAB_COMPONENTS; c++) {
            all.slab[c] = SIMD(bounded)(all.slab[c] * (w.slab[c] * share * (1 / slab->weight[c])));
            vstore(own->shares[c + 1], (1 - PRC_LACKING) * w.slab[c] * share);
            if (signs) {
                vstore(own->above[c], w.above[c] / w.slab[c]);
            }
        }
        if (tops) {
            all.top += w.top + 2 * vlog(total);
        }
    }
    all.slab[PRC_SLAB_COMPONENTS] = odds * s->separate * any;
    UNROLL
    for (int c = 0; c < PRC_MIXED; c++) {
        all.whole_slab += all.slab[c];
    }
    return all;
}

SIMD_INLINE vec SIMD(prior_odds)(const scan *s, int l)
{
    return vload(s->odds + l) *
           vselect(vload(s->patterns + l) > 0, vsplat(s->odds_to_stay), vsplat(s->odds_to_join));
}

SIMD_INLINE SIMD(weights) SIMD(weigh)(scan *s, int l, bool signs, bool tops)
{
    const vec odds = SIMD(prior_odds)(s, l);
    return s->groups > 1 ? SIMD(weigh_groups)(s, l, odds, signs, tops)
           : s->prior->slab->count == 1
               ? SIMD(weigh_side)(s, s->sides, 1, l, odds, signs)
               : SIMD(weigh_side)(s, s->sides, PRC_SLAB_COMPONENTS, l, odds, signs);
}

/* The pattern at `point` along the slab's weights, or 0 where that is negative. */
SIMD_INLINE vec SIMD(pick)(const SIMD(weights) * w, vec point)
{
    vec chosen = {0};
    UNROLL
    for (int c = 0; c < PRC_MIXED; c++) {
        chosen = vselect((point >= 0) & (w->slab[c] > 0), vsplat(c + 1), chosen);
        point -= w->slab[c];
    }
    return chosen;
}

/* Writes each group's probabilities of the two signs, in the lanes that are due. */
SIMD_INLINE void SIMD(note_signs)(scan *s, const SIMD(weights) * w, int l, mask due)
{
    const vec share = 1 / (w->spike + w->whole_slab),
              separate = s->separate * SIMD(prior_odds)(s, l);
    for (side *own = s->sides; own < s->sides + s->groups; own++) {
        vec present = {0}, above = {0};
        UNROLL
        for (int c = 0; c < PRC_SLAB_COMPONENTS; c++) {
            const vec weight =
                s->groups > 1 ? w->slab[c] + separate * vload(own->shares[c + 1]) : w->slab[c];
            present += weight;
            above += s->groups > 1 ? weight * vload(own->above[c]) : w->above[c];
        }
        const vec factor = own->unseen ? share * vload(own->seen + l) : share;
        const vec below = vmax(present - above, vsplat(0));
        vstore(own->positive + l, vselect(due, above * factor, vload(own->positive + l)));
        vstore(own->negative + l, vselect(due, below * factor, vload(own->negative + l)));
    }
}

/* Gives entry i a pattern. Unless that is plain, the entry must be among those last weighed. */
static void SIMD(change)(scan *s, int i, int pattern)
{
    uint8_t labels[PRECISIO_MAX_GROUPS];
    draw_labels(s, pattern, i % WIDTH, labels);
    for (int g = 0; g < s->groups; g++) {
        side *own = &s->sides[g];
        if (labels[g] == label_of(s, g, i) || !sees(own, i)) {
            continue;
        }
        if (own->prior_precision[i] > 0) {
            SIMD(deactivate)(s, own, i);
        } else if (own->fetched != i) {
            fetch(s, own, i);
        }
        own->fetched = labels[g] > 0 ? -1 : i;
        if (labels[g] > 0) {
            SIMD(activate)(s, own, labels[g]);
        }
    }
    s->edges += prc_labelling_set(&s->prior->labelling, &s->row, i, labels);
    s->patterns[i] = s->prior->labelling.patterns[s->row.first + i];
    set_own_odds(s);
}

/* Draws each entry's labels in turn. A vector is weighed again only after a change in it. */
static void SIMD(draw_components)(scan *s, int end)
{
    for (int l = s->first, next = l; next < end; l = next - next % WIDTH) {
        const vec index = vindex() + l;
        const mask due = (index >= next) & (index < end) & (index != s->j);
        const SIMD(weights) w = SIMD(weigh)(s, l, s->signs, false);
        if (s->signs) {
            SIMD(note_signs)(s, &w, l, due);
        }
        const vec point = (w.spike + w.whole_slab) * vload(s->uniforms + l) - w.spike;
        const vec chosen = SIMD(pick)(&w, point);
        const unsigned changed =
            vlanes(due & ((chosen != vload(s->patterns + l)) | (chosen == PRC_MIXED)));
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
    int i = choose_edge(s, end);
    if (i < 0) {
        return;
    }
    SIMD(change)(s, i, 0);
    vec highest = vsplat(-INFINITY);
    for (int l = s->first; l < end; l += WIDTH) {
        const vec index = vindex() + l;
        const mask open = (vload(s->patterns + l) == 0) & (index < end) & (index != s->j);
        const SIMD(weights) w = SIMD(weigh)(s, l, false, true);
        vstore(tops + l, vselect(open, w.top, vsplat(-INFINITY)));
        vstore(weights + l, vselect(open, w.whole_slab, vsplat(0)));
        highest = vmax(highest, vload(tops + l));
    }
    double top = -INFINITY;
    for (int lane = 0; lane < WIDTH; lane++) {
        top = highest[lane] > top ? highest[lane] : top;
    }
    vec total = {0};
    for (int l = s->first; l < end; l += WIDTH) {
        const vec exponent = vmax(0.5 * (vload(tops + l) - top), vsplat(LEAST_EXPONENT));
        vstore(weights + l, vload(weights + l) * vexp(exponent));
        total += vload(weights + l);
    }
    int l = s->first;
    double rest = vsum(total) * prc_random_uniform(s->random);
    for (; l + WIDTH < end && rest >= vsum(vload(weights + l)); l += WIDTH) {
        rest -= vsum(vload(weights + l));
    }
    for (int k = l; k < l + WIDTH && rest >= 0; rest -= weights[k++]) {
        i = weights[k] > 0 ? k : i;
    }
    const SIMD(weights) w = SIMD(weigh)(s, i - i % WIDTH, false, false);
    const vec chosen = SIMD(pick)(&w, w.whole_slab * prc_random_uniform(s->random));
    SIMD(change)(s, i, (int)chosen[i % WIDTH]);
}

/* Updates the entries from `first` to `end`, given the rest of the column. */
static void SIMD(scan_range)(scan *s)
{
    const int end = s->end < s->row.count ? s->end : s->row.count;
    clear_range(s, end);
    for (int g = 0; g < s->groups; g++) {
        side *own = &s->sides[g];
        const int count = own->count;
        for (int l = s->first; l < s->end; l += WIDTH) {
            vstore(own->pivots + l, own->open.a * vload(own->open.diagonal + l));
            vstore(own->targets + l,
                   -vload(own->open.scatter + l) - own->open.a * vload(own->open.z + l));
        }
        for (own->count = 0; own->count < count;) {
            SIMD(activate)(s, own, label_of(s, g, own->active[own->count]));
        }
    }
    SIMD(draw_components)(s, end);
    SIMD(move_edge)(s, end);
    for (side *own = s->sides; own < s->sides + s->groups; own++) {
        draw_active(s, own);
    }
}
