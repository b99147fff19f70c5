#include "base/random.h"

#include <float.h>

#include <gsl/gsl_randist.h>

#define PRC_SIMD_SOURCE "base/random.inc"
#include "base/simd_each.h"

/* The finaliser of SplitMix64, which the authors of xoshiro advise for seeding it. */
static uint64_t scramble(uint64_t x)
{
    x += 0x9e3779b97f4a7c15U;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

uint64_t prc_seed_branch(uint64_t seed, uint64_t branch)
{
    return scramble(scramble(seed) + branch);
}

void prc_random_seed(prc_random *random, uint64_t seed)
{
    memset(random, 0, sizeof *random);
    for (int k = 0; k < 4 * PRC_LANES; k++) {
        random->state[k % 4][k / 4] = prc_seed_branch(~seed, (uint64_t)k);
    }
}

static size_t whole_vectors(size_t count)
{
    return (count + PRC_LANES - 1) / PRC_LANES * PRC_LANES;
}

void prc_random_uniforms(prc_random *random, size_t count, double *out)
{
    PRC_SIMD_PICK(uniforms)(random, whole_vectors(count), out);
}

void prc_random_normals(prc_random *random, size_t count, double *out)
{
    PRC_SIMD_PICK(normals)(random, whole_vectors(count), out);
}

void prc_random_exponentials(prc_random *random, size_t count, double *out)
{
    PRC_SIMD_PICK(exponentials)(random, whole_vectors(count), out);
}

void prc_random_gammas(prc_random *random, double shape, size_t count, double *out)
{
    prc_random_normals(random, count, out);
    PRC_SIMD_PICK(gamma_trials)(random, shape, whole_vectors(count), out);
    for (size_t i = 0; i < count; i++) {
        if (out[i] == 0) {
            out[i] = prc_random_gamma(random, shape);
        }
    }
}

double prc_random_gamma(prc_random *random, double shape)
{
    const gsl_rng generator = prc_random_gsl(random);
    return fmax(gsl_ran_gamma(&generator, shape, 1), DBL_MIN);
}

int prc_random_choice(prc_random *random, int count, const double *weights)
{
    double total = 0;
    for (int k = 0; k < count; k++) {
        total += weights[k];
    }
    double rest = total * prc_random_uniform(random);
    int k = 0;
    while (k < count - 1 && rest >= weights[k]) {
        rest -= weights[k++];
    }
    return k;
}

void prc_random_shuffle(prc_random *random, int count, int *items)
{
    const gsl_rng generator = prc_random_gsl(random);
    if (count > 1) {
        gsl_ran_shuffle(&generator, items, (size_t)count, sizeof(int));
    }
}

void prc_random_bartlett(prc_random *random, int p, double n, double *factor)
{
    memset(factor, 0, (size_t)p * p * sizeof(double));
    for (int i = 0; i < p; i++) {
        for (int j = 0; j <= i && j < n; j++) {
            factor[i * p + j] =
                j < i ? prc_random_normal(random) : sqrt(2 * prc_random_gamma(random, (n - i) / 2));
        }
    }
}

static double next_double(void *random)
{
    return prc_random_uniform(random);
}

static unsigned long next_integer(void *random)
{
    return (unsigned long)(prc_random_uniform(random) * 0x1p32);
}

gsl_rng prc_random_gsl(prc_random *random)
{
    static const gsl_rng_type TYPE = {.name = "precisio",
                                      .max = UINT32_MAX,
                                      .size = sizeof(prc_random),
                                      .get = next_integer,
                                      .get_double = next_double};
    return (gsl_rng){&TYPE, random};
}
