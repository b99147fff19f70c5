/* What each way of comparing groups gives. */
#ifndef PRC_COMPARISON_H
#define PRC_COMPARISON_H

#include "base/matrix.h"
#include "base/memory.h"

/* The optimality residual of every estimate. */
#define PRC_COMPARE_TOLERANCE 1e-5

/* A contrast is one pair of variables in one pair of groups. */
static inline size_t prc_contrast_count(int p, int groups)
{
    return prc_pair_count(p) * prc_pair_count(groups);
}

static inline size_t prc_contrast_index(size_t pair, int groups, int a, int b)
{
    return pair * prc_pair_count(groups) + prc_pair_index(a, b);
}

typedef struct prc_comparison {
    double *precision; /* one standardised estimate for each group */
    bool *declared;    /* for each contrast, whether it is reported to differ */
    bool converged;    /* the solver met its tolerance */
} prc_comparison;

static inline prc_comparison prc_comparison_new(prc_pool *pool, int p, int groups)
{
    return (prc_comparison){.precision = PRC_NEW(pool, double, prc_square(p) * groups),
                            .declared = PRC_NEW(pool, bool, prc_contrast_count(p, groups))};
}

#endif
