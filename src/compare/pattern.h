/* Patterns of zeros and ties in partial correlation, and the best fit under one. A pattern has, for
 * each pair of variables, a label for each group: 0 for a zero, and equal labels for a tie. */
#ifndef PRC_PATTERN_H
#define PRC_PATTERN_H

#include "compare/comparison.h"
#include "sampler/posterior.h"

/* What a pattern is made from. */
typedef struct prc_pattern_request {
    int groups;
    const prc_posterior *posteriors;
    const double *const *graphs; /* for each group, a matrix whose zeros mark the absent edges */
    int quorum;                  /* tied groups keep an edge that one in `quorum` of them has */
    const double *distance;      /* for each contrast; the nearest groups are tied first */
    const bool *apart;           /* for each contrast: never tie it */
} prc_pattern_request;

void prc_pattern_make(const prc_pattern_request *request, uint8_t *labels);

/* Maximises the sum of the posteriors' expected fits, each times its n, and writes all of
 * `estimate` but what is declared. */
precisio_status prc_pattern_fit(prc_context *context, int groups, const prc_posterior *posteriors,
                                const uint8_t *labels, prc_comparison *estimate, double *fit);

#endif
