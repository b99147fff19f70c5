/* The hidden factors that a result lists: the leading directions of the covariance that the network
 * is given. Their number describes the posterior, and changes nothing in it. */
#ifndef PRC_HIDDEN_FACTORS_H
#define PRC_HIDDEN_FACTORS_H

#include "sampler/posterior.h"

/* The groups share the directions. In standardised units. */
typedef struct prc_hidden_factors {
    int count;
    double *loadings[PRECISIO_MAX_GROUPS]; /* p for each factor */
    double *ties[PRECISIO_MAX_GROUPS];     /* the same, as correlations */
    double *scores[PRECISIO_MAX_GROUPS];   /* rows for each factor; NULL without a table */
} prc_hidden_factors;

/* Those that the rows tell well or, with `all`, every one. */
precisio_status prc_hidden_factors_find(prc_context *context, prc_pool *pool, int count,
                                        const prc_group *groups, const prc_posterior *posteriors,
                                        bool all, prc_hidden_factors *factors);

/* Writes the expected scatter matrix of what the factors leave of a group's rows. */
precisio_status prc_hidden_factors_remove(prc_context *context, const prc_hidden_factors *factors,
                                          int group, const prc_posterior *posterior,
                                          double *scatter);

#endif
