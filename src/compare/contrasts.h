/* What the posteriors say of the differences in some pairs of variables. */
#ifndef PRC_CONTRASTS_H
#define PRC_CONTRASTS_H

#include "compare/shuffles.h"
#include "network/graph.h"

/* One pair of variables in two groups, a before b. */
typedef struct prc_contrast {
    prc_pair ends;
    size_t pair;
    int a, b;
    double pcor_a, pcor_b;
    prc_estimate difference;
    double probability; /* of the difference's sign */
    /* Its variance in the draws in which both groups have the edge with one sign, if that is less
     * than in all: doubt about whether one lacks it is no reason to doubt a difference. */
    double variance;
    double errors;   /* its mean over the root of that */
    bool equivalent; /* it is very likely within the limit */
    double p_value, q_value;
    bool declared;
    bool is_edge; /* along a moderator, where other pairs are contrasted too */
} prc_contrast;

/* In the order of their pairs. A group that does not see a pair has no contrast in it. */
typedef struct prc_contrasts {
    int count;
    prc_contrast *items;
    int sides;                 /* the groups, or the two ends of a moderator */
    const char *const *labels; /* of those */
} prc_contrasts;

/* Describes each contrast of the graph's edges, which are in the order of their pairs. `precision`
 * is NULL, or one estimate for each group whose values stand in place of the posterior means. */
precisio_status prc_contrasts_make(prc_context *context, prc_pool *pool, int groups,
                                   const prc_posterior *posteriors, const prc_graph *graph,
                                   const double *precision, double equivalence,
                                   prc_contrasts *contrasts);

/* Sets the p-values of the posterior's contrasts. `shuffling` may be NULL. */
void prc_contrasts_test(const prc_shuffling *shuffling, prc_contrasts *contrasts);

/* Contrasts every pair at two scores of the moderator, from the shuffles' slopes, with its p-value.
 * The graph's edges together get half the weight among those. */
precisio_status prc_contrasts_along(prc_context *context, prc_pool *pool,
                                    const prc_posterior *posterior, const prc_graph *graph,
                                    const prc_shuffling *shuffling, const double ends[2],
                                    double equivalence, prc_contrasts *contrasts);

#endif
