/* The odds of a value against zero, if the log likelihood were score r - curvature r^2 / 2. */
SIMD_INLINE vec SIMD(evidence)(vec score, vec curvature, double variance)
{
    const vec shrink = 1 / (1 + variance * curvature);
    const vec exponent = 0.5 * variance * shrink * score * score;
    return vsqrt(shrink) * vexp(-vmax(-exponent, vsplat(-100)));
}

/* Finds the first entry of the open column, from `from` on, that is not zero or is proposed to stop
 * being so, and writes the odds of that proposal. Returns p or more if there is none. */
static int SIMD(next_entry)(const scan *s, int from, double *found_odds)
{
    for (int i = from / WIDTH * WIDTH; i < s->p; i += WIDTH) {
        vec scores = {0}, curvatures = {0}, singles = {0}, separate = vsplat(s->births.separate);
        mask present = {0};
        for (int c = 0; c < s->groups; c++) {
            const view *v = &s->views[c];
            const vec beta = vload(v->column->beta + i), z = vload(v->column->z + i);
            const vec q = vload(v->column->diagonal + i);
            const vec unit = vload(v->scales + i) * v->scales[s->j];
            /* z and 1 / gamma as they would be with this entry at zero */
            const vec z0 = z - q * beta;
            const vec inverse = 1 / vmax(v->gamma + beta * (z + z0), vsplat(1e-9 * v->gamma));
            const vec pull = z0 * inverse;
            const vec score = unit * (v->n * pull + vload(v->scatter + i));
            const vec curvature = v->n * unit * unit * (q * inverse + 2 * pull * pull);
            const vec alone = SIMD(evidence)(score, curvature, s->variance);
            singles += alone;
            separate *= alone;
            scores += score;
            curvatures += curvature;
            present |= beta != 0;
        }
        vec odds = separate + s->births.single * singles +
                   s->births.shared * SIMD(evidence)(scores, curvatures, s->variance);
        odds = -vmax(-odds, vsplat(-MAX_ODDS));
        unsigned hits = vlanes(present | (vload(s->uniforms + i) * (1 + odds) < odds));
        if (i < from) {
            hits &= ~0U << (from - i);
        }
        if (hits) {
            const int lane = __builtin_ctz(hits);
            *found_odds = odds[lane];
            return i + lane;
        }
    }
    return s->p;
}
