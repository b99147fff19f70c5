/* Block ascent on the covariances W, one column at a time (Friedman, Hastie and Tibshirani 2008).
 * With the rest of each W held, column j of G, with entries g and diagonal h, minimises
 *
 *     sum_c n_c [(S_jj h - log h + g'W g / h) / 2 + s'g] + the penalty on g + half that on h,
 *
 * and W's column becomes -W g / h, with the diagonal that makes 1 / h its residual variance. */
#ifndef PRC_ASCENT_H
#define PRC_ASCENT_H

#include "solver/kernels.h"
#include "solver/penalty.h"

/* A variable whose residual variance is a smaller share of its variance is collinear with others.
 */
#define PRC_LEAST_PIVOT 1e-13

/* One condition's share of the state. */
typedef struct prc_layer {
    double n;
    const double *covariance, *lasso;
    prc_strip w;
    prc_terms *columns; /* each g */
    double *diagonal;   /* each h */
    double *ridge;      /* added to the diagonal of S while W is brought within reach of it */
    double *target;     /* -W g / h for the current column */
} prc_layer;

typedef struct prc_ascent {
    const prc_problem *problem;
    const prc_solver_kernels *kernels;
    int p;
    prc_layer *layers;
    bool *penalised; /* whether a column has a lasso weight other than 0 and infinity */
    double slack;    /* the sum of squared residuals that a column may be left with */
    bool *listed;    /* all false between uses */
    int *candidates;
    prc_terms terms;
    double *work;          /* for one condition */
    struct prc_face *face; /* for several */
} prc_ascent;

/* Each solves column j and sets the targets. It returns false if the column has no minimum. */
bool prc_column_solve_single(prc_ascent *ascent, int j);
bool prc_column_solve_fused(prc_ascent *ascent, int j);

/* Solves a problem whose `lasso` is not NULL. A sweep costs about O(C p^2 d) for d neighbours. */
precisio_status prc_solve_by_ascent(prc_context *context, const prc_problem *problem,
                                    prc_solution *solution);

precisio_status prc_refuse_unbounded(prc_context *context);

#endif
