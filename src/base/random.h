/* Random streams. A stream holds no pointer, so it can be copied and sent to another process. */
#ifndef PRC_RANDOM_H
#define PRC_RANDOM_H

#include <stddef.h>
#include <stdint.h>

#include <gsl/gsl_rng.h>

#include "base/simd.h"

#define PRC_RANDOM_BATCH 64

/* Eight xoshiro256++ generators side by side (Blackman and Vigna 2021). Single variates come from
 * batches, so they too are made by vector code. */
typedef struct prc_random {
    uint64_t state[4][PRC_LANES];
    double uniforms[PRC_RANDOM_BATCH], normals[PRC_RANDOM_BATCH], exponentials[PRC_RANDOM_BATCH];
    int uniforms_left, normals_left, exponentials_left;
} prc_random;

/* A seed that is unrelated to `seed` and to its other branches. */
uint64_t prc_seed_branch(uint64_t seed, uint64_t branch);
void prc_random_seed(prc_random *random, uint64_t seed);

/* These fill `out` up to the next multiple of PRC_LANES. Uniforms are never 0 or 1. */
void prc_random_uniforms(prc_random *random, size_t count, double *out);
void prc_random_normals(prc_random *random, size_t count, double *out);
void prc_random_exponentials(prc_random *random, size_t count, double *out);
/* Rate 1, for a shape of at least 1. */
void prc_random_gammas(prc_random *random, double shape, size_t count, double *out);

static inline double prc_random_next(prc_random *random, double *batch, int *left,
                                     void (*fill)(prc_random *, size_t, double *))
{
    if (*left == 0) {
        fill(random, PRC_RANDOM_BATCH, batch);
        *left = PRC_RANDOM_BATCH;
    }
    return batch[--*left];
}

static inline double prc_random_uniform(prc_random *random)
{
    return prc_random_next(random, random->uniforms, &random->uniforms_left, prc_random_uniforms);
}

static inline double prc_random_normal(prc_random *random)
{
    return prc_random_next(random, random->normals, &random->normals_left, prc_random_normals);
}

static inline double prc_random_exponential(prc_random *random)
{
    return prc_random_next(random, random->exponentials, &random->exponentials_left,
                           prc_random_exponentials);
}

/* From 0 to count - 1. */
static inline int prc_random_index(prc_random *random, int count)
{
    return (int)(prc_random_uniform(random) * count);
}

/* Rate 1, any positive shape; never 0. */
double prc_random_gamma(prc_random *random, double shape);
/* An index, with probability in proportion to its weight. */
int prc_random_choice(prc_random *random, int count, const double *weights);
void prc_random_shuffle(prc_random *random, int count, int *items);

/* Bartlett's lower triangular A, p by p: A A' is the scatter of n rows of standard normals. */
void prc_random_bartlett(prc_random *random, int p, double n, double *factor);

/* The stream as a GSL generator, for the rest of gsl_randist.h. There is nothing to free. */
gsl_rng prc_random_gsl(prc_random *random);

#endif
