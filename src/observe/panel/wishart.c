/* The precision matrix of a level that is not shown. With the excess k and the variances v, it is
 * Wishart(p + 1 + k, inv(k diag(v))), so that v is the mean of the covariance's diagonal. Each v is
 * exponential with mean 1, and k is log-uniform. */
#include <math.h>
#include <string.h>

#include <gsl/gsl_sf_gamma.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "observe/panel/sweep.h"

/* The excess is at most this many times p. */
static const double MOST_EXCESS = 10;
/* A variable that is the same in all of a subject's rows would take its variance to zero. */
static const double LEAST_VARIANCE = 1e-6;

/* With the precision matrix integrated out. `root` gets the factor of its posterior's scale. */
static double log_density(int p, const double *variances, double log_excess, const double *scatter,
                          int count, double *root)
{
    const double excess = exp(log_excess), freedom = p + 1 + excess;
    double sum = 0, log_det = INFINITY;
    memcpy(root, scatter, prc_square(p) * sizeof *root);
    for (size_t j = 0; j < (size_t)p; j++) {
        root[j * p + j] += excess * variances[j];
        sum += freedom / 2 * log(excess * variances[j]) +
               gsl_sf_lnpoch((freedom - (double)j) / 2, count / 2.0);
    }
    prc_matrix_cholesky(p, root, &log_det);
    return sum - (freedom + count) / 2 * log_det;
}

void prc_wishart_draw(const prc_sweep *sweep, int level, const double *scatter, int count)
{
    const int p = sweep->p;
    prc_wishart *prior = &sweep->panel->priors[level];
    double *root = sweep->squares[0], *other = sweep->squares[1], *factor = sweep->squares[2];
    double *precision = sweep->precisions[level];
    const double next = prior->log_excess + 3.0 / p * prc_random_normal(sweep->random);
    const double now = log_density(p, prior->variances, prior->log_excess, scatter, count, root);
    if (next >= 0 && next <= log(MOST_EXCESS * p) &&
        log_density(p, prior->variances, next, scatter, count, other) - now >
            -prc_random_exponential(sweep->random)) {
        prior->log_excess = next;
        root = other;
    }
    const double excess = exp(prior->log_excess), freedom = p + 1 + excess;
    prc_random_bartlett(sweep->random, p, freedom + count, factor);
    dtrsm_("R", "U", "T", "N", &p, &p, &(double){1}, root, &p, factor, &p, 1, 1, 1, 1);
    prc_matrix_gram(p, p, factor, precision);
    for (size_t j = 0; j < (size_t)p; j++) {
        const double rate = 1 + excess * precision[j * p + j] / 2;
        prior->variances[j] =
            fmax(prc_random_gamma(sweep->random, 1 + freedom / 2) / rate, LEAST_VARIANCE);
    }
}
