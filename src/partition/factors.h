/* Correlated common factors, of which each variable loads on one: x_i = loading_i f_k + noise. The
 * fit is by EM (Rubin and Thayer 1982), at O(count^2 + count factors^2) a step. See "Modules" in
 * docs/blocks.md. */
#ifndef PRC_FACTORS_H
#define PRC_FACTORS_H

#include "base/memory.h"

/* A score is a factor's posterior mean, given a row. */
typedef struct prc_factors {
    int count, factors;
    const double *correlation; /* count by count */
    const int *label;          /* each variable's factor, from 0 without gaps */
    double *loading, *unique;  /* of each variable */
    double *prior;             /* the factors' correlations */
    double *posterior;         /* their covariance given a row */
    double *score_covariance;
    double *with_scores;         /* factors by count: the covariances of scores with variables */
    double *with_sums, *product; /* workspace, of that size */
} prc_factors;

/* For up to so many variables and factors. */
void prc_factors_init(prc_pool *pool, int count, int factors, prc_factors *fit);

/* Gives the log likelihood ratio against independence, or NaN if the correlations are no valid
 * matrix. The fit keeps the two pointers. */
double prc_factors_fit(prc_factors *fit, int count, const double *correlation, double n,
                       int factors, const int *label);

/* For two factors, the variance of the contrast between their variables: nearly the second
 * eigenvalue of the fitted correlations. */
double prc_factors_contrast(const prc_factors *fit);

/* The correlation of a variable with each factor's score from all the other variables. */
void prc_factors_predict(const prc_factors *fit, int variable, double *correlations);

#endif
