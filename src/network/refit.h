/* The best fit to a posterior's mean covariance, each time from the last answer. */
#ifndef PRC_REFIT_H
#define PRC_REFIT_H

#include "network/envelope.h"
#include "solver/solver.h"

typedef struct prc_refit {
    prc_problem problem;
    prc_solution solution;
    double *penalty; /* p by p: INFINITY where an entry must be zero */
} prc_refit;

/* Starts with no edge allowed. */
bool prc_refit_new(prc_pool *pool, const prc_posterior *posterior, prc_refit *refit);
precisio_status prc_refit_run(prc_context *context, prc_refit *refit);

static inline void prc_refit_set(prc_refit *refit, prc_pair pair, double penalty)
{
    const int p = refit->problem.p;
    refit->penalty[pair.i * p + pair.j] = refit->penalty[pair.j * p + pair.i] = penalty;
}

#endif
