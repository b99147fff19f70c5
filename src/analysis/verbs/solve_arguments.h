/* A user's matrices and options as a checked problem. */
#ifndef PRC_SOLVE_ARGUMENTS_H
#define PRC_SOLVE_ARGUMENTS_H

#include "analysis/settings.h"
#include "solver/solver.h"

/* `input` is a covariance matrix or a list of them; a square table counts as a matrix. `names` gets
 * the variables' names, from the first matrix that has any. */
precisio_status prc_problem_read(prc_context *context, prc_pool *pool, const precisio_value *input,
                                 const prc_settings *settings, prc_problem *problem,
                                 const char ***names);

#endif
