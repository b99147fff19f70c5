#include "base/bytes.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "base/blas.h"
#include "base/simd.h"

/* Rounded vectors are no longer than this, so that their products fit in 32 bits. */
static const double LONGEST = 30000;

/* Entry i goes to place i % PRC_RUN of a run, and runs are `stride` apart. */
static float round_runs(int length, const double *x, size_t stride, int8_t *bytes)
{
    double largest = 0, squares = 0, rounded = 0;
    for (int i = 0; i < length; i++) {
        largest = fabs(x[i]) > largest ? fabs(x[i]) : largest;
        squares += x[i] * x[i];
    }
    const double factor = squares > 0 ? fmin(INT8_MAX / largest, LONGEST / sqrt(squares)) : 0;
    for (int i = 0; i < length; i++) {
        const int whole = (int)(x[i] * factor + copysign(0.5, x[i]));
        bytes[i / PRC_RUN * stride + i % PRC_RUN] = (int8_t)whole;
        rounded += whole * whole;
    }
    return rounded > 0 ? (float)(1 / sqrt(rounded)) : 0;
}

float prc_bytes_round(int length, const double *x, int8_t *bytes)
{
    return round_runs(length, x, PRC_RUN, bytes);
}

float prc_bytes_round_into(int length, const double *x, int place, int8_t *panel)
{
    return round_runs(length, x, (size_t)PRC_PANEL * PRC_RUN, panel + place * PRC_RUN);
}

/* Without instructions for bytes, they become floats for the BLAS. */
static void multiply_floats(const prc_byte_vectors *v, const int8_t *panel, float *products)
{
    float *floats = v->work + (size_t)v->count * v->depth;
    for (size_t i = 0; i < (size_t)v->depth; i += PRC_RUN) {
        for (size_t k = 0; k < PRC_PANEL; k++) {
            for (size_t e = 0; e < PRC_RUN; e++) {
                floats[k * v->depth + i + e] = *panel++;
            }
        }
    }
    sgemm_("T", "N", &(int){PRC_PANEL}, &v->count, &v->depth, &(float){1}, floats, &v->depth,
           v->work, &v->depth, &(float){0}, products, &(int){PRC_PANEL}, 1, 1);
}

#ifdef __x86_64__
static bool has_instructions(void)
{
    return prc_simd_level() == PRC_SIMD_AVX512 && __builtin_cpu_supports("avx512vnni");
}

/* The instruction takes one side without a sign. So the panel's bytes are raised by 128, and `work`
 * has each vector's sum, by which that is undone. */
__attribute__((target("avx512f,avx512vnni"))) static void
multiply_bytes(const prc_byte_vectors *v, const int8_t *panel, float *products)
{
    enum { LANES = 16, WIDE = PRC_PANEL / LANES };
    const size_t depth = (size_t)v->depth;
    for (size_t first = 0; first < (size_t)v->count; first += PRC_RUN) {
        __m512i sums[PRC_RUN * WIDE], targets[WIDE];
#pragma GCC unroll 16
        for (size_t k = 0; k < (size_t)PRC_RUN * WIDE; k++) {
            sums[k] = _mm512_set1_epi32(-128 * (int)v->work[first + k / WIDE]);
        }
        for (size_t i = 0; i < depth; i += PRC_RUN) {
#pragma GCC unroll 4
            for (size_t w = 0; w < WIDE; w++) {
                targets[w] = _mm512_loadu_si512(panel + i * PRC_PANEL + w * sizeof(__m512i)) ^
                             _mm512_set1_epi8(INT8_MIN);
            }
#pragma GCC unroll 16
            for (size_t k = 0; k < (size_t)PRC_RUN * WIDE; k++) {
                int32_t run;
                memcpy(&run, v->bytes + (first + k / WIDE) * depth + i, sizeof run);
                sums[k] = _mm512_dpbusd_epi32(sums[k], targets[k % WIDE], _mm512_set1_epi32(run));
            }
        }
#pragma GCC unroll 16
        for (size_t k = 0; k < (size_t)PRC_RUN * WIDE; k++) {
            _mm512_storeu_ps(products + first * PRC_PANEL + k * LANES, _mm512_cvtepi32_ps(sums[k]));
        }
    }
}
#else
static bool has_instructions(void)
{
    return false;
}
#define multiply_bytes multiply_floats
#endif

void prc_bytes_prepare(const prc_byte_vectors *vectors)
{
    const size_t depth = (size_t)vectors->depth, size = vectors->count * depth;
    const bool sums = has_instructions();
    memset(vectors->work, 0, size * sizeof(float));
    for (size_t k = 0; k < (size_t)vectors->count; k++) {
        for (size_t e = k * depth; e < (k + 1) * depth; e++) {
            vectors->work[sums ? k : e] += (float)vectors->bytes[e];
        }
    }
}

void prc_bytes_multiply(const prc_byte_vectors *vectors, const int8_t *panel, float *products)
{
    (has_instructions() ? multiply_bytes : multiply_floats)(vectors, panel, products);
}
