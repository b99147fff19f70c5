/* A rule is a row of zero patterns, from no edge at step 0 to every edge at the last step. */
#ifndef PRC_RULES_H
#define PRC_RULES_H

#include "network/refit.h"

typedef struct prc_patterns {
    prc_rule rule;
    const prc_posterior *posterior;
    int pair_count;
    prc_pair *pairs; /* for the rules that rank, best first, and a step adds one */
    int last_step;
    double *scores; /* each pair's X; for the lasso, the factor of X in its penalty */
    double largest; /* the lasso's X at step 0 */
    int *entered;   /* for the lasso, the least step so far that had each pair */
    prc_refit lasso;
} prc_patterns;

precisio_status prc_patterns_new(prc_context *context, prc_pool *pool, prc_rule rule,
                                 const prc_posterior *posterior, prc_patterns *patterns);

/* Gives `refit` the pattern of a step, and describes it in `point`, all but the fit. */
precisio_status prc_patterns_apply(prc_context *context, prc_patterns *patterns, int step,
                                   prc_refit *refit, prc_path_point *point);

/* The first `count` pairs in the order in which they enter. */
precisio_status prc_patterns_ranking(prc_context *context, const prc_patterns *patterns, int count,
                                     prc_pair *ranking);

#endif
