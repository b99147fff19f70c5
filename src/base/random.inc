/* Variates in bulk. Every width draws the same numbers in the same order, up to rounding. */

/* Advances the WIDTH generators from `lane` on, and returns uniforms strictly inside (0, 1). */
SIMD_INLINE vec SIMD(uniform)(prc_random *random, int lane)
{
    bits s[4];
    UNROLL
    for (int k = 0; k < 4; k++) {
        memcpy(&s[k], &random->state[k][lane], sizeof(bits));
    }
    const bits sum = s[0] + s[3], output = ((sum << 23) | (sum >> 41)) + s[0], carry = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= carry;
    s[3] = (s[3] << 45) | (s[3] >> 19);
    UNROLL
    for (int k = 0; k < 4; k++) {
        memcpy(&random->state[k][lane], &s[k], sizeof(bits));
    }
    return (vec)((output >> 12) | (bits)vsplat(1)) - (1 - 0x1p-53);
}

static void SIMD(uniforms)(prc_random *restrict random, size_t count, double *restrict out)
{
    for (size_t i = 0; i < count; i += WIDTH) {
        vstore(out + i, SIMD(uniform)(random, i % PRC_LANES));
    }
}

static void SIMD(exponentials)(prc_random *restrict random, size_t count, double *restrict out)
{
    for (size_t i = 0; i < count; i += WIDTH) {
        vstore(out + i, -vlog(SIMD(uniform)(random, i % PRC_LANES)));
    }
}

/* Box and Muller's pairs. The series give a quarter of the angle, which is then doubled twice. */
static void SIMD(normals)(prc_random *restrict random, size_t count, double *restrict out)
{
    static const double SINE[] = {
        1.0,          -1.0 / 6,        1.0 / 120,        -1.0 / 5040,
        1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800, -1 / 1307674368e3};
    static const double COSINE[] = {
        1.0,         -1.0 / 2,       1.0 / 24,        -1.0 / 720,
        1.0 / 40320, -1.0 / 3628800, 1.0 / 479001600, -1 / 87178291200.};
    for (size_t i = 0; i < count; i += 2 * PRC_LANES) {
        UNROLL
        for (int lane = 0; lane < PRC_LANES; lane += WIDTH) {
            const vec radius = vsqrt(-2 * vlog(SIMD(uniform)(random, lane)));
            const vec angle = (SIMD(uniform)(random, lane) - 0.5) * M_PI_2;
            const vec s = angle * vpolynomial(angle * angle, SINE, 8);
            const vec c = vpolynomial(angle * angle, COSINE, 8);
            const vec sine = 2 * s * c, cosine = 1 - 2 * s * s;
            vstore(out + i + lane, 2 * radius * sine * cosine);
            if (i + PRC_LANES < count) {
                vstore(out + i + PRC_LANES + lane, radius * (1 - 2 * sine * sine));
            }
        }
    }
}

/* One round of Marsaglia and Tsang (2000) on the normals in `out`; a rejection leaves zero. */
static void SIMD(gamma_trials)(prc_random *restrict random, double shape, size_t count,
                               double *restrict out)
{
    const double d = shape - 1.0 / 3, c = 1 / sqrt(9 * d);
    for (size_t i = 0; i < count; i += WIDTH) {
        const vec x = vload(out + i), root = vmax(1 + c * x, vsplat(1e-90));
        const vec v = root * root * root;
        const vec chance = vexp(0.5 * x * x + d * (1 - v + vlog(v)));
        vstore(out + i, vselect(SIMD(uniform)(random, i % PRC_LANES) < chance, d * v, vsplat(0)));
    }
}
