/* Tests of "no difference", by shuffling in the whole network. They are
 * valid whatever the statistic, so it is a quick one. docs/differences.md gives the method. */
#ifndef PRC_SHUFFLES_H
#define PRC_SHUFFLES_H

#include "compare/local.h"

typedef struct prc_test {
    double value, p_value, q_value;
} prc_test;

enum { PRC_TEST_STRUCTURE, PRC_TEST_STRENGTH, PRC_NETWORK_TESTS };

typedef struct prc_shuffle_request {
    int limit;
    uint64_t seed;
    const double *scores; /* NULL, or those of a moderator, which then stands for the groups */
} prc_shuffle_request;

typedef struct prc_shuffling {
    int shuffles; /* that were run */
    bool paired;
    prc_test tests[PRC_NETWORK_TESTS];
    prc_local local;
    /* The variance of a difference under shuffling, over that in independent normal rows: for each
     * edge of `local`, and for any other pair. */
    double *inflations, other_inflation;
    /* Along a moderator: the slope of each pair of `local`, and its variance before inflation. */
    double *slopes, slope_variance;
} prc_shuffling;

/* The most shuffles to run by default: fewer for large problems, but enough to reach `level`. */
int prc_shuffle_limit(const prc_dataset *dataset, double level);

/* Shuffles the observed rows, and then the latent ones, each until the labels plainly do not matter
 * or `limit` times. A test gets the larger of its two p-values, and no q-value yet. */
precisio_status prc_shuffle(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                            const prc_posterior *posteriors, const prc_shuffle_request *request,
                            prc_shuffling *shuffling);

double prc_shuffling_inflation(const prc_shuffling *shuffling, prc_pair ends);

#endif
