/* A regression that gains its predictors one at a time, from sums of squares and products alone. A
 * step is O(candidates * predictors). */
#ifndef PRC_FORWARD_H
#define PRC_FORWARD_H

#include <stddef.h>

/* The caller fills in the vectors, which run over the candidates, and `residual`. */
typedef struct prc_forward {
    int count, chosen;
    double *left;    /* each one's sum of squares, after the predictors so far */
    double *cross;   /* the same, of its product with the response */
    double *least;   /* it can be chosen while more than this is left of it */
    double *basis;   /* a vector for each predictor: products with what is new in it, at length 1 */
    double residual; /* what is left of the response */
} prc_forward;

/* The candidate that would explain most, or -1. `gain` gets how much. */
int prc_forward_best(const prc_forward *fit, double *gain);

/* Where the products of the next predictor with all candidates must be before it is added. */
static inline double *prc_forward_next(const prc_forward *fit)
{
    return fit->basis + (size_t)fit->chosen * fit->count;
}

void prc_forward_add(prc_forward *fit, int candidate);

#endif
