/* The solver of the problem in problem.h. */
#ifndef PRC_SOLVER_H
#define PRC_SOLVER_H

#include "solver/problem.h"

/* Refuses a problem that has no minimum. Adds its time to the context's `solving_seconds`. */
precisio_status prc_solve(prc_context *context, const prc_problem *problem, prc_solution *solution);

#endif
