/* Tests of "no difference", by shuffling: for the network, each module and each variable. They are
 * valid whatever the statistic, so it is a quick one. docs/differences.md gives the method. */
#ifndef PRC_SHUFFLES_H
#define PRC_SHUFFLES_H

#include "compare/local.h"

typedef struct prc_test {
    double value, p_value, q_value;
} prc_test;

/* The tests of the network. Those of the modules follow, then those of the variables. */
enum { PRC_TEST_STRUCTURE, PRC_TEST_STRENGTH, PRC_NETWORK_TESTS };

typedef struct prc_shuffle_request {
    int limit;
    uint64_t seed;
    int module_count;
    const int *modules; /* of each variable */
} prc_shuffle_request;

typedef struct prc_shuffling {
    int shuffles; /* that were run */
    int test_count;
    prc_test *tests;
    prc_local local;
    /* The variance of a difference under shuffling, over that in independent normal rows: for each
     * edge of `local`, and for any other pair. */
    double *inflations, other_inflation;
} prc_shuffling;

/* The most shuffles to run by default: fewer for large problems, but enough to reach `fdr`. */
int prc_shuffle_limit(const prc_dataset *dataset, double fdr);

/* Shuffles until the labels plainly do not matter, or `limit` times. The variables get no q-values
 * yet. */
precisio_status prc_shuffle(prc_context *context, prc_pool *pool, const prc_dealer *dealer,
                            const prc_shuffle_request *request, prc_shuffling *shuffling);

double prc_shuffling_inflation(const prc_shuffling *shuffling, prc_pair ends);

/* Benjamini and Hochberg's q-values, none below `least`. */
precisio_status prc_q_values(prc_context *context, int count, double least, prc_test *tests);

#endif
