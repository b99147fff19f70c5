#include "network/refit.h"

#include <math.h>

#include "base/matrix.h"

static const double TOLERANCE = 1e-7;

bool prc_refit_new(prc_pool *pool, const prc_posterior *posterior, prc_refit *refit)
{
    const int p = posterior->p;
    double *penalty = PRC_NEW(pool, double, prc_square(p));
    *refit = (prc_refit){.problem = {.p = p,
                                     .conditions = 1,
                                     .covariance = posterior->covariance,
                                     .lasso = penalty,
                                     .tolerance = TOLERANCE},
                         .solution = {.precision = PRC_NEW(pool, double, prc_square(p)),
                                      .covariance = PRC_NEW(pool, double, prc_square(p))},
                         .penalty = penalty};
    for (int i = 0; !pool->failed && i < p; i++) {
        for (int j = 0; j < p; j++) {
            penalty[i * p + j] = i == j ? 0 : INFINITY;
        }
    }
    return !pool->failed;
}

precisio_status prc_refit_run(prc_context *context, prc_refit *refit)
{
    const precisio_status status = prc_solve(context, &refit->problem, &refit->solution);
    refit->solution.warm = true;
    return status;
}
