/* What the choice of blocks knows about each pair of variables: its correlation, and Bayes factors
 * for it alone and given other edges. See "A pair" in docs/blocks.md. */
#ifndef PRC_PAIRS_H
#define PRC_PAIRS_H

#include "base/context.h"
#include "partition/scatters.h"

#define PRC_STRENGTHS 4
/* More parents in a regression would describe a dense block, which has models of its own. */
#define PRC_MOST_PARENTS 12
/* Added to a diagonal, so that variables which nearly repeat others leave it regular. */
#define PRC_LEAST_RIDGE 1e-6

/* A prior on the Fisher transform of a correlation: normal about plus or minus `centre`. Keeping it
 * away from zero is what lets the data speak for independence as well as against it. */
typedef struct prc_strength {
    double centre, spread;
} prc_strength;

/* Bayes factors are kept by prc_pair_index, and the other matrices are p by p. */
typedef struct prc_pairs {
    int p;
    double n;
    double *correlation;
    double *partial;     /* partial correlations under a ridge, but for their sign */
    double *information; /* the log likelihood ratio of each correlation */
    prc_strength strengths[PRC_STRENGTHS]; /* weakest first */
    double *marginal[PRC_STRENGTHS];       /* Bayes factors of a correlation of each strength */
    double *conditional; /* Bayes factors of an edge, given the edges that are plainly there */
    int *order;          /* in which each variable is regressed on those before it */
    double *work;
} prc_pairs;

/* Only one group's `correlation`, `strengths`, `order` and `work`, in O(p^2). */
precisio_status prc_pairs_start(prc_context *context, prc_pool *pool, const prc_scatters *groups,
                                int group, prc_pairs *pairs);

/* Everything but `conditional`, for one inverse more. */
precisio_status prc_pairs_init(prc_context *context, prc_pool *pool, int p, double n,
                               const double *scatter, prc_pairs *pairs);

/* The log likelihood ratio of a sample correlation on n degrees of freedom. */
double prc_information(double r, double n);

/* The size of a correlation's Fisher transform, kept finite. */
double prc_fisher(double r);

/* The log of the share of the highest likelihood that is left after averaging over the prior, for
 * an estimate `z` with the given variance. */
double prc_occam_factor(prc_strength strength, double z, double variance);

/* The log Bayes factor of a sample correlation on n degrees of freedom. */
double prc_correlation_evidence(prc_strength strength, double r, double n);

/* The same, averaged over the strengths. */
double prc_pairs_evidence(const prc_pairs *pairs, double r, double n);

/* The same as a factor, on the pairs' own degrees of freedom, and kept finite. */
double prc_pairs_factor(const prc_pairs *pairs, double r);

/* That factor at each strength. */
void prc_pairs_factors(const prc_pairs *pairs, double r, double *factors);

/* log(exp(a) + exp(b)) */
double prc_log_add(double a, double b);

#endif
