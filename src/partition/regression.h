/* The regression of one variable on a few of those before it, its parents, by forward selection.
 * See "Trees and sparse graphs" in docs/blocks.md. */
#ifndef PRC_REGRESSION_H
#define PRC_REGRESSION_H

#include "base/forward.h"
#include "partition/pairs.h"

/* The log Bayes factor that makes a parent: odds of about twelve to one. */
#define PRC_PARENT_EVIDENCE 2.5

/* It lives in the pairs' `work`. */
typedef struct prc_regression {
    const int *earlier;
    prc_forward forward; /* on correlations */
} prc_regression;

prc_regression prc_regression_start(const prc_pairs *pairs, int i, int count, const int *earlier);

/* Gives the place of the new parent, or -1 if none has a log Bayes factor of at least `threshold`.
 * `correlation` gets the size of the best candidate's. */
int prc_regression_step(const prc_pairs *pairs, prc_regression *fit, double threshold,
                        double *correlation);

/* With the candidate at that place, given the parents. */
double prc_regression_correlation(const prc_regression *fit, int a);

#endif
