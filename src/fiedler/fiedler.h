/* The Fiedler prior of Arbel, Beraha and Bystrova (2021): its options, and its exact sampler. */
#ifndef PRC_FIEDLER_H
#define PRC_FIEDLER_H

#include "sampler/chain.h"

extern const prc_model prc_fiedler_model;

/* The model's parameters. */
typedef struct prc_fiedler_prior {
    const double *delta; /* p of them, with --within added */
    double eta;
    bool cube;           /* the support is all of [-1, 1], and there are no data */
    const double *start; /* a matrix in the mode that the chains are to describe, or NULL */
    const int *block;    /* the partition of that mode */
} prc_fiedler_prior;

/* The target for one group. It checks --blocks and --delta and, where they are not given, chooses
 * them from the data, with a note. */
precisio_status prc_fiedler_target(prc_context *context, prc_pool *pool,
                                   const prc_settings *settings, const prc_group *group,
                                   uint64_t seed, prc_target *target);

/* Checks --blocks and --delta, and gives the number of blocks that they ask for, or 0. */
precisio_status prc_fiedler_check(prc_context *context, const prc_settings *settings, int p,
                                  int *blocks);

/* To that many significant digits. A delta* that was rounded down would not separate. */
double prc_round_up(double x, int digits);

/* The largest of --delta; without that, delta* rounded up to two digits. */
double prc_fiedler_level(const prc_settings *settings, double delta_star);

/* Writes the p deltas: a vector in --delta, scaled so that its largest is `level`, or else `level`
 * for each block but the first. Each has --within added. */
void prc_fiedler_deltas(const prc_settings *settings, int p, int blocks, double level,
                        double *delta);

/* The group's X'X; with latent cells, its expectation from a short run under the default prior. */
precisio_status prc_expected_scatter(prc_context *context, prc_pool *pool,
                                     const prc_settings *settings, const prc_group *group,
                                     const double **scatter);

#endif
