/* The regression of one variable on a few of those before it, its parents, by forward selection. A
 * step is O(candidates * parents). See "Trees and sparse graphs" in docs/evidence.md. */
#ifndef PRC_REGRESSION_H
#define PRC_REGRESSION_H

#include "partition/pairs.h"

/* The log Bayes factor that makes a parent: odds of about twelve to one. */
#define PRC_PARENT_EVIDENCE 2.5

/* It lives in the pairs' `work`. */
typedef struct prc_regression {
    int count;
    const int *earlier;
    double *covariance, *variance; /* of each earlier variable's residual */
    double residual;               /* the variance of the variable's own */
    double *loadings;              /* of the earlier variables on each orthogonalised parent */
    int parents;
} prc_regression;

prc_regression prc_regression_start(const prc_pairs *pairs, int i, int count, const int *earlier);

/* Gives the place of the new parent, or -1 if none has a log Bayes factor of at least `threshold`.
 * `correlation` gets the size of the best candidate's. */
int prc_regression_step(const prc_pairs *pairs, prc_regression *fit, double threshold,
                        double *correlation);

/* With the candidate at that place, given the parents. */
double prc_regression_correlation(const prc_regression *fit, int a);

#endif
