/* A Metropolis step for each count's log rate. The proposal is its mirror image about the mode, or
 * else Student's law on two degrees of freedom there, which has the heavier tails. Neither the mode
 * nor that law depends on the present value. */

SIMD_INLINE vec SIMD(bounded_exp)(vec x)
{
    return vexp(-vmax(-x, vsplat(-700)));
}

/* Wright's omega, the w with w + log(w) = x, to four digits by two of Newton's steps. */
SIMD_INLINE vec SIMD(omega)(vec x)
{
    x = vmax(x, vsplat(-30));
    vec w = vmax(x, vsplat(0)) + vlog(1 + vexp(-vabs(x)));
    w *= (1 + x - vlog(w)) / (1 + w);
    return w * (1 + x - vlog(w)) / (1 + w);
}

static void SIMD(step_counts)(size_t size, count_batch *batch)
{
    const double width = 0.9; /* of the proposal, over that of the mode: the most are accepted */
    for (size_t k = 0; k < size; k += WIDTH) {
        const vec count = vload(batch->count + k), slope = vload(batch->slope + k);
        const vec log_rate = vload(batch->log_rate + k), place = vload(batch->place + k);
        const vec u = vload(batch->uniforms + k);
        const vec curvature =
            SIMD(omega)(log_rate + slope * (slope * count - place) + 2 * vlog(slope));
        const vec mode = slope * count - curvature / slope, unit = width * vrsqrt(1 + curvature);
        const vec from = (place - mode) / unit;
        const mask mirrored = vload(batch->uniforms + 2 * BATCH + k) < vsplat(MIRRORED);
        const vec to = vselect(mirrored, -from, (2 * u - 1) * vrsqrt(2 * u * (1 - u)));
        const vec step = (to - from) * unit, tails = (2 + to * to) / (2 + from * from);
        const vec gain = step * (slope * count - place - 0.5 * step) + SIMD(bounded_exp)(log_rate) -
                         SIMD(bounded_exp)(log_rate + slope * step);
        const mask accepted =
            vload(batch->uniforms + BATCH + k) < SIMD(bounded_exp)(gain) * tails * vsqrt(tails);
        vstore(batch->step + k, vselect(accepted, step, vsplat(0)));
    }
}
