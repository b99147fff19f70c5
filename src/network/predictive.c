#include "network/predictive.h"

#include <math.h>

#include "solver/solver.h"

/* The lasso's penalty, in units of sqrt(log(p) / n): about what cross-validation picks. */
static const double PENALTY = 0.5, TOLERANCE = 1e-3;

/* A variable's unit is the geometric mean of its whole and its residual standard deviation. With
 * the whole alone, the lasso would all but ignore what near copies say of each other. */
static precisio_status hedge(prc_context *context, const prc_posterior *posterior,
                             double *precision)
{
    precisio_status status;
    const size_t p = (size_t)posterior->p;
    const double rate = PENALTY * sqrt(log((double)p) / posterior->n);
    prc_pool pool = {0};
    double *sample = PRC_NEW(&pool, double, p *p), *penalty = PRC_NEW(&pool, double, p *p);
    double *units = PRC_NEW(&pool, double, p);
    prc_solution lasso = {.precision = PRC_NEW(&pool, double, p *p),
                          .covariance = PRC_NEW(&pool, double, p *p)};
    PRC_TRY(PRC_CHECK(context, &pool));
    for (size_t j = 0; j < p; j++) {
        units[j] = pow(posterior->covariance[j * p + j] / precision[j * p + j], 0.25);
    }
    for (size_t e = 0; e < p * p; e++) {
        sample[e] = posterior->scatter[e] / posterior->n;
        penalty[e] = e / p == e % p ? 0 : rate * units[e / p] * units[e % p];
    }
    PRC_TRY(prc_solve(
        context, &(prc_problem){posterior->p, 1, sample, .lasso = penalty, .tolerance = TOLERANCE},
        &lasso));
    for (size_t e = 0; e < p * p; e++) {
        precision[e] = (precision[e] + lasso.precision[e]) / 2;
    }
done:
    prc_pool_free(&pool);
    return status;
}

precisio_status prc_predictive_precision(prc_context *context, const prc_posterior *posterior,
                                         bool hedged, double *precision)
{
    /* The posterior has already inverted its covariance, so this cannot fail. */
    prc_matrix_invert(posterior->p, posterior->covariance, precision, NULL);
    return hedged ? hedge(context, posterior, precision) : PRECISIO_OK;
}
