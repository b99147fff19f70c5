/* The vocabulary of vector code, for WIDTH doubles at a time. */
#ifndef PRC_SIMD_OPS
#define PRC_SIMD_OPS
#define SIMD_INLINE static inline __attribute__((always_inline, unused))
#ifdef __x86_64__
#define X86_WIDTH WIDTH
#else
#define X86_WIDTH 0
#endif
#define UNROLL _Pragma("GCC unroll 16")
#define vec SIMD(vec)
#define mask SIMD(mask)
#define bits SIMD(bits)
#define vload SIMD(vload)
#define vstore SIMD(vstore)
#define vsplat SIMD(vsplat)
#define vselect SIMD(vselect)
#define vabs SIMD(vabs)
#define vmax SIMD(vmax)
#define vsqrt SIMD(vsqrt)
#define vrsqrt SIMD(vrsqrt)
#define vsum SIMD(vsum)
#define vsums SIMD(vsums)
#define vindex SIMD(vindex)
#define vmills SIMD(vmills)
#define vlanes SIMD(vlanes)
#define vpolynomial SIMD(vpolynomial)
#define vexp SIMD(vexp)
#define vlog SIMD(vlog)
#endif

typedef double vec __attribute__((vector_size(WIDTH * 8)));
typedef int64_t mask __attribute__((vector_size(WIDTH * 8)));
typedef uint64_t bits __attribute__((vector_size(WIDTH * 8)));

SIMD_INLINE vec vload(const double *from)
{
    vec x;
    memcpy(&x, from, sizeof x);
    return x;
}

SIMD_INLINE void vstore(double *to, vec x)
{
    /* Unlike memcpy, this tells the compiler that only doubles change. */
    typedef double unaligned __attribute__((vector_size(WIDTH * 8), aligned(8)));
    *(unaligned *)to = x;
}

SIMD_INLINE vec vsplat(double x)
{
    return x - (vec){0};
}

SIMD_INLINE vec vselect(mask condition, vec yes, vec no)
{
    return (vec)((condition & (mask)yes) | (~condition & (mask)no));
}

SIMD_INLINE vec vabs(vec x)
{
    return (vec)((mask)x & INT64_MAX);
}

SIMD_INLINE vec vmax(vec x, vec y)
{
#if X86_WIDTH == 8
    return _mm512_max_pd(x, y);
#elif X86_WIDTH == 4
    return _mm256_max_pd(x, y);
#else
    return vselect(x > y, x, y);
#endif
}

SIMD_INLINE vec vsqrt(vec x)
{
#if X86_WIDTH == 8
    return _mm512_sqrt_pd(x);
#elif X86_WIDTH == 4
    return _mm256_sqrt_pd(x);
#else
    UNROLL
    for (int k = 0; k < WIDTH; k++) {
        x[k] = sqrt(x[k]);
    }
    return x;
#endif
}

/* 1 / sqrt(x), for a positive x. */
SIMD_INLINE vec vrsqrt(vec x)
{
#if X86_WIDTH == 8
    const vec guess = _mm512_rsqrt14_pd(x), error = 1 - x * guess * guess; /* then a series in it */
    return guess + guess * error * (0.5 + error * (0.375 + error * 0.3125));
#else
    return 1 / vsqrt(x);
#endif
}

SIMD_INLINE double vsum(vec x)
{
#if X86_WIDTH == 8
    return _mm512_reduce_add_pd(x);
#else
    UNROLL
    for (int k = 2; k < WIDTH; k++) {
        x[k % 2] += x[k];
    }
    return x[0] + x[1];
#endif
}

/* Lane r gets the sum of x[r]. */
SIMD_INLINE vec vsums(const vec *x)
{
#if X86_WIDTH == 8
    vec pairs[4], fours[2];
    UNROLL
    for (int k = 0; k < 4; k++) {
        pairs[k] =
            _mm512_unpacklo_pd(x[2 * k], x[2 * k + 1]) + _mm512_unpackhi_pd(x[2 * k], x[2 * k + 1]);
    }
    UNROLL
    for (int k = 0; k < 2; k++) {
        fours[k] = _mm512_shuffle_f64x2(pairs[2 * k], pairs[2 * k + 1], 0x88) +
                   _mm512_shuffle_f64x2(pairs[2 * k], pairs[2 * k + 1], 0xdd);
    }
    return _mm512_shuffle_f64x2(fours[0], fours[1], 0x88) +
           _mm512_shuffle_f64x2(fours[0], fours[1], 0xdd);
#elif X86_WIDTH == 4
    const vec low = _mm256_hadd_pd(x[0], x[1]), high = _mm256_hadd_pd(x[2], x[3]);
    return _mm256_permute2f128_pd(low, high, 0x20) + _mm256_permute2f128_pd(low, high, 0x31);
#else
    vec sums = {0};
    UNROLL
    for (int k = 0; k < WIDTH; k++) {
        sums[k] = vsum(x[k]);
    }
    return sums;
#endif
}

/* 0, 1, 2, ... */
SIMD_INLINE vec vindex(void)
{
    static const double INDEX[PRC_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    return vload(INDEX);
}

/* One bit for each lane in which the condition holds. */
SIMD_INLINE unsigned vlanes(mask condition)
{
#if X86_WIDTH == 8
    return _mm512_movepi64_mask((__m512i)condition);
#elif X86_WIDTH == 4
    return (unsigned)_mm256_movemask_pd((vec)condition);
#else
    unsigned lanes = 0;
    UNROLL
    for (int k = 0; k < WIDTH; k++) {
        lanes |= condition[k] & (1 << k);
    }
    return lanes;
#endif
}

/* The sum of c[k] x^k for an even count, as two chains that run side by side. */
SIMD_INLINE vec vpolynomial(vec x, const double *c, int count)
{
#ifdef __wasm__
    __asm__("" : "+r"(c)); /* a browser loads a vector faster than it builds a constant one */
#endif
    const vec square = x * x;
    vec even = vsplat(c[count - 2]), odd = vsplat(c[count - 1]);
    UNROLL
    for (int k = count - 4; k >= 0; k -= 2) {
        even = even * square + c[k];
        odd = odd * square + c[k + 1];
    }
    return odd * x + even;
}

/* exp(x) for x below 709, to a relative error of 1e-14. It stops falling at x = -700. */
SIMD_INLINE vec vexp(vec x)
{
    static const double TAYLOR[] = {1.0,         1.0,          1.0 / 2,       1.0 / 6,
                                    1.0 / 24,    1.0 / 120,    1.0 / 720,     1.0 / 5040,
                                    1.0 / 40320, 1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800};
    const double rounder = 0x1.8p52; /* adding it leaves the nearest integer in the low bits */
    x = vmax(x, vsplat(-700));
    const vec shifted = x * M_LOG2E + rounder, whole = shifted - rounder;
    const vec rest = (x - whole * 0x1.62e42feep-1) - whole * 0x1.a39ef35793c76p-33;
    return (vec)((bits)vpolynomial(rest, TAYLOR, 12) + ((bits)shifted << 52));
}

/* log(x) for a positive normal number, from the series of 2 atanh((m - 1)/(m + 1)). */
SIMD_INLINE vec vlog(vec x)
{
    static const double SERIES[] = {2.0,      2.0 / 3,  2.0 / 5,  2.0 / 7,  2.0 / 9,
                                    2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19};
    const bits exponent = ((bits)x + ((bits)vsplat(1) - (bits)vsplat(M_SQRT1_2))) >> 52;
    const vec mantissa = (vec)((bits)x - ((exponent - 1023) << 52));
    const vec power = (vec)(exponent | (bits)vsplat(0x1p52)) - (0x1p52 + 1023);
    const vec ratio = (mantissa - 1) / (mantissa + 1);
    return power * M_LN2 + ratio * vpolynomial(ratio * ratio, SERIES, 10);
}

/* The normal tail beyond t >= 0 times exp(t^2 / 2), to a relative error of 1e-7. The coefficients
 * are a Chebyshev fit in u = 4 / (4 + t). */
SIMD_INLINE vec vmills(vec t)
{
    static const double FIT[] = {0.0997355705061561, 0.0997354526925535,  0.0935078221269259,
                                 0.080923945004854,  0.0646360941167986,  0.0363605515829408,
                                 0.0500930006449043, -0.0607864941760406, 0.110244694379062,
                                 -0.124648499275402, 0.0614511322956066,  -0.0112532702394828};
    const vec u = 4 / (4 + t);
    return u * vpolynomial(u, FIT, 12);
}
