/* Truncated normals by inversion, which takes the same steps in every lane. */

SIMD_INLINE vec SIMD(lesser)(vec x, vec y)
{
    return -vmax(-x, -y);
}

SIMD_INLINE vec SIMD(normal_cdf)(vec x)
{
    const vec tail = vexp(-0.5 * x * x) * vmills(vabs(x));
    return vselect(x > 0, 1 - tail, tail);
}

/* Acklam's rational approximations for the centre and the tails: a relative error of 1.2e-9. */
SIMD_INLINE vec SIMD(normal_quantile)(vec u)
{
    static const double CENTRE[2][6] = {{2.506628277459239, -30.66479806614716, 138.3577518672690,
                                         -275.9285104469687, 220.9460984245205, -39.69683028665376},
                                        {1, -13.28068155288572, 66.80131188771972,
                                         -155.6989798598866, 161.5858368580409,
                                         -54.47609879822406}};
    static const double TAIL[2][6] = {
        {2.938163982698783, 4.374664141464968, -2.549732539343734, -2.400758277161838,
         -0.3223964580411365, -7.784894002430293e-3},
        {1, 3.754408661907416, 2.445134137142996, 0.3224671290700398, 7.784695709041462e-3, 0}};
    const vec low = vmax(SIMD(lesser)(u, 1 - u), vsplat(1e-305));
    const mask central = low > 0.02425;
    const vec q = low - 0.5, r = q * q;
    vec above = q * vpolynomial(r, CENTRE[0], 6), below = vpolynomial(r, CENTRE[1], 6);
    if (vlanes(~central)) {
        const vec t = vsqrt(-2 * vlog(low));
        above = vselect(central, above, vpolynomial(t, TAIL[0], 6));
        below = vselect(central, below, vpolynomial(t, TAIL[1], 6));
    }
    const vec x = above / below;
    return vselect(u > 0.5, -x, x);
}

/* An interval is mirrored into the lower tail, where probabilities keep their digits. Past `reach`
 * they underflow, and the draw is the interval's nearer end. Two short loops overlap their steps
 * better than one long one. */
static void SIMD(truncate)(size_t count, const double *lower, const double *upper, double *draws)
{
    const vec reach = vsplat(37);
    for (size_t i = 0; i < count; i += WIDTH) {
        const vec low = vload(lower + i), high = vload(upper + i);
        const vec from = SIMD(normal_cdf)(vmax(SIMD(lesser)(low, -high), -reach));
        const vec b = SIMD(lesser)(high, -low);
        const vec to = SIMD(normal_cdf)(vmax(SIMD(lesser)(b, reach), -reach));
        vstore(draws + i, from + vload(draws + i) * (to - from));
    }
    for (size_t i = 0; i < count; i += WIDTH) {
        const vec low = vload(lower + i), high = vload(upper + i);
        const vec x = SIMD(normal_quantile)(vload(draws + i));
        vstore(draws + i, SIMD(lesser)(vmax(vselect(low > -high, -x, x), low), high));
    }
}
