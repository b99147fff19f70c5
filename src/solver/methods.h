/* The solver's two methods and their common test. Each takes one connected component as a problem
 * of its own, and fills in the whole solution. */
#ifndef PRC_SOLVER_METHODS_H
#define PRC_SOLVER_METHODS_H

#include "solver/inverse.h"
#include "solver/penalty.h"

/* Block ascent on the covariance, for one condition. Where it breaks down, as it may for a singular
 * S, it does not converge, and leaves `warm` set if the solution is still of use as a start. */
precisio_status prc_solve_by_ascent(prc_context *context, const prc_problem *problem,
                                    prc_solution *solution);

/* Proximal Newton, for any problem. It refuses one that has no minimum. */
precisio_status prc_solve_by_newton(prc_context *context, const prc_problem *problem,
                                    prc_solution *solution);

precisio_status prc_refuse_unbounded(prc_context *context);

/* Lets the user cancel. The solver cannot tell how much of its work is left. */
static inline precisio_status prc_solver_poll(prc_context *context)
{
    return prc_progress(context, 0);
}

/* What it takes to judge a solution. */
typedef struct prc_judge {
    prc_inverter inverter;
    double *root, *noise; /* for each condition and variable */
    double log_det;       /* weighted and summed */
    bool at_rounding; /* whether rounding G to doubles explains all that exceeds the tolerance */
} prc_judge;

prc_judge prc_judge_new(prc_pool *pool, const prc_problem *problem);
/* Fills in `covariance` and `fit`. Returns false unless each precision is positive definite. */
bool prc_judge_invert(prc_judge *judge, const prc_problem *problem, prc_solution *solution);
/* Then fills in `residual` and `converged`. `violation` is NULL, or gets each entry's residual at
 * its prc_pair_index. */
void prc_judge_measure(prc_judge *judge, const prc_problem *problem, prc_solution *solution,
                       float *violation);

#endif
