/* The inverse, the fit and the optimality residual of a candidate solution. */
#ifndef PRC_JUDGE_H
#define PRC_JUDGE_H

#include "solver/inverse.h"
#include "solver/problem.h"

/* The largest residual that counts as converged when rounding keeps it above the tolerance. */
#define PRC_MOST_RESIDUAL 0.01

typedef struct prc_judge {
    const prc_problem *problem; /* its `lasso` is not NULL */
    prc_inverter inverter;
    double *root, *noise; /* for each condition and variable */
    double *diagonal, *zeros;
    bool *suspect;
    prc_terms terms;
    bool near_floor; /* whether rounding could explain all that exceeded the tolerance */
} prc_judge;

prc_judge prc_judge_new(prc_pool *pool, const prc_problem *problem);

/* From `precision`, fills in `covariance`, `fit`, `residual` and `converged`. Returns false unless
 * each precision is positive definite. */
bool prc_judge_run(prc_judge *judge, prc_solution *solution);

#endif
