/* What the choice of blocks knows about each pair of variables. */
#ifndef PRC_PAIRS_H
#define PRC_PAIRS_H

#include "base/context.h"

#define PRC_STRENGTHS 4

/* A prior on the Fisher transform of a correlation: normal about plus or minus `centre`. Keeping it
 * away from zero is what lets the data speak for independence as well as against it. */
typedef struct prc_strength {
    double centre, spread;
} prc_strength;

/* Matrices are p by p. */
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
    int *earlier;
} prc_pairs;

/* O(p^3). */
precisio_status prc_pairs_init(prc_context *context, prc_pool *pool, int p, double n,
                               const double *scatter, prc_pairs *pairs);

/* The log likelihood ratio, for each row, of sparse regressions within the parts of a partition: a
 * measure of their total correlation that works with any number of rows. O(p^2). */
double prc_pairs_dependence(const prc_pairs *pairs, const int *label);

/* The size of a correlation's Fisher transform, kept finite. */
double prc_fisher(double r);

/* The log of the share of the highest likelihood that is left after averaging over the prior, for
 * an estimate `z` with the given variance. */
double prc_occam_factor(prc_strength strength, double z, double variance);

/* The log Bayes factor of a sample correlation on n degrees of freedom. */
double prc_correlation_evidence(prc_strength strength, double r, double n);

/* The same, averaged over the strengths. */
double prc_pairs_evidence(const prc_pairs *pairs, double r, double n);

/* log(exp(a) + exp(b)) */
double prc_log_add(double a, double b);

#endif
