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
    bool *screened; /* whether an entry that a column does not list can leave zero */
    double slack;   /* the sum of squared residuals that a column may be left with */
    bool *listed;   /* all false between uses */
    int *candidates;
    prc_terms terms;
    double *work;          /* for direct solves: the memory of the face's blocks */
    struct prc_face *face; /* for iterative ones */
} prc_ascent;

typedef enum prc_origin { PRC_FROM_SOLUTION, PRC_FROM_COVARIANCE, PRC_FROM_RIDGE } prc_origin;

prc_ascent prc_ascent_new(prc_pool *pool, const prc_problem *problem);
/* Sets W and the columns, or returns false. A start from the ridge overwrites the solution. */
bool prc_ascent_start(prc_ascent *ascent, prc_origin from, prc_solution *solution);
/* W_jj, or for a variable that is constant in this condition the largest in any. */
double prc_ascent_variance(const prc_ascent *ascent, const prc_layer *layer, int j);

/* Each solves column j and sets the targets. The first takes one condition only, and when it
 * fails it leaves g at zero. The second fails only if the column has no minimum. */
bool prc_column_solve_directly(prc_ascent *ascent, int j);
bool prc_column_solve_iteratively(prc_ascent *ascent, int j);

/* Solves a problem whose `lasso` is not NULL. A sweep costs about O(C p^2 d) for d neighbours. */
precisio_status prc_solve_by_ascent(prc_context *context, const prc_problem *problem,
                                    prc_solution *solution);

precisio_status prc_refuse_unbounded(prc_context *context);

#endif
