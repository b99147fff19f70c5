#include "partition/factors.h"

#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/vector.h"

/* No variable is taken for its factor, which would make the likelihood unbounded. */
#define LEAST_UNIQUE 0.01
/* The first loadings are correlations, kept below this so that no variable starts as the factor. */
#define MOST_AT_START 0.7
/* EM ends when a step adds less than this to the log likelihood for each variable. */
#define SETTLED 0.002
enum { MOST_STEPS = 50 };

void prc_factors_init(prc_pool *pool, int count, int factors, prc_factors *fit)
{
    size_t wide = (size_t)count * (size_t)factors;
    *fit = (prc_factors){.loading = PRC_NEW(pool, double, count),
                         .unique = PRC_NEW(pool, double, count),
                         .prior = PRC_NEW(pool, double, prc_square(factors)),
                         .posterior = PRC_NEW(pool, double, prc_square(factors)),
                         .score_covariance = PRC_NEW(pool, double, prc_square(factors)),
                         .with_scores = PRC_NEW(pool, double, wide),
                         .with_sums = PRC_NEW(pool, double, wide),
                         .product = PRC_NEW(pool, double, wide)};
}

/* Independent factors, each much like its most central variable. */
static void start(prc_factors *fit)
{
    int count = fit->count;
    memset(fit->prior, 0, prc_square(fit->factors) * sizeof *fit->prior);
    for (int k = 0; k < fit->factors; k++) {
        const double *central = fit->correlation;
        double most = 0;
        for (int a = 0; a < count; a++) {
            const double *row = fit->correlation + a * count;
            double size = 0;
            for (int b = 0; b < count && fit->label[a] == k; b++) {
                size += fit->label[b] == k ? row[b] * row[b] : 0;
            }
            central = size > most ? row : central;
            most = fmax(most, size);
        }
        for (int a = 0; a < count; a++) {
            if (fit->label[a] == k) {
                fit->loading[a] = fmax(-MOST_AT_START, fmin(central[a], MOST_AT_START));
                fit->unique[a] = 1 - fit->loading[a] * fit->loading[a];
            }
        }
        fit->prior[k * fit->factors + k] = 1;
    }
}

/* The covariances of the variables with each factor's sum of its own, weighted by loading over
 * unique variance. */
static void sum_by_factor(prc_factors *fit)
{
    int count = fit->count;
    memset(fit->with_sums, 0, (size_t)fit->factors * (size_t)count * sizeof *fit->with_sums);
    for (int a = 0; a < count; a++) {
        prc_vector()->axpy((size_t)count, fit->loading[a] / fit->unique[a],
                           fit->correlation + a * count, fit->with_sums + fit->label[a] * count);
    }
}

/* Multiplies rows of `length`, one for each factor, by the posterior covariance. */
static void apply_posterior(const prc_factors *fit, int length, const double *rows, double *out)
{
    dgemm_("N", "N", &length, &fit->factors, &fit->factors, &(double){1}, rows, &length,
           fit->posterior, &fit->factors, &(double){0}, out, &length, 1, 1);
}

/* Fills the scores' moments, and gives twice the log likelihood ratio for each row. */
static double expect(prc_factors *fit)
{
    int count = fit->count, factors = fit->factors;
    double log_prior = 0, log_information = 0, ratio = 0;
    if (!prc_matrix_invert(factors, fit->prior, fit->posterior, &log_prior)) {
        return NAN;
    }
    for (int a = 0; a < count; a++) {
        fit->posterior[fit->label[a] * (factors + 1)] +=
            fit->loading[a] * fit->loading[a] / fit->unique[a];
        ratio += 1 - 1 / fit->unique[a] - log(fit->unique[a]);
    }
    if (!prc_matrix_invert(factors, fit->posterior, fit->posterior, &log_information)) {
        return NAN;
    }
    sum_by_factor(fit);
    apply_posterior(fit, count, fit->with_sums, fit->with_scores);
    memset(fit->product, 0, prc_square(factors) * sizeof *fit->product);
    for (int k = 0; k < factors; k++) {
        for (int a = 0; a < count; a++) {
            fit->product[fit->label[a] * factors + k] +=
                fit->loading[a] / fit->unique[a] * fit->with_scores[k * count + a];
        }
        ratio += fit->product[k * factors + k];
    }
    apply_posterior(fit, factors, fit->product, fit->score_covariance);
    return ratio - log_prior - log_information;
}

/* The factors are rescaled to unit variance, which speeds EM up (Liu, Rubin and Wu 1998). Their
 * correlations have a prior of one row for each factor, so that they stay regular. */
static void maximise(prc_factors *fit, double n)
{
    int factors = fit->factors;
    double *scale = fit->product, kept = n / (n + factors);
    for (int k = 0; k < factors; k++) {
        scale[k] =
            1 / sqrt(fit->posterior[k * (factors + 1)] + fit->score_covariance[k * (factors + 1)]);
    }
    for (int k = 0; k < factors; k++) {
        for (int l = 0; l < factors; l++) {
            double moment =
                fit->posterior[k * factors + l] + fit->score_covariance[k * factors + l];
            fit->prior[k * factors + l] = k == l ? 1 : kept * moment * scale[k] * scale[l];
        }
    }
    for (int a = 0; a < fit->count; a++) {
        fit->loading[a] = fit->with_scores[fit->label[a] * fit->count + a] * scale[fit->label[a]];
        fit->unique[a] = fmax(1 - fit->loading[a] * fit->loading[a], LEAST_UNIQUE);
    }
}

double prc_factors_fit(prc_factors *fit, int count, const double *correlation, double n,
                       int factors, const int *label)
{
    fit->count = count;
    fit->factors = factors;
    fit->correlation = correlation;
    fit->label = label;
    start(fit);
    double ratio = 0.5 * n * expect(fit), before = -INFINITY;
    for (int step = 0; step < MOST_STEPS && ratio - before > SETTLED * count; step++) {
        maximise(fit, n);
        before = ratio;
        ratio = 0.5 * n * expect(fit);
    }
    return ratio;
}

double prc_factors_contrast(const prc_factors *fit)
{
    double common[2] = {0}, unique[2] = {0}, between = fit->prior[1];
    for (int a = 0; a < fit->count; a++) {
        double square = fit->loading[a] * fit->loading[a];
        common[fit->label[a]] += square;
        unique[fit->label[a]] += square * fit->unique[a];
    }
    if (common[0] == 0 || common[1] == 0) {
        return 1;
    }
    double first = common[0] + unique[0] / common[0], second = common[1] + unique[1] / common[1];
    return (first + second) / 2 -
           hypot((first - second) / 2, between * sqrt(common[0] * common[1]));
}

/* Leaving a variable out moves each score by a multiple of that variable's residual, as one step of
 * a Kalman filter run backwards. */
void prc_factors_predict(const prc_factors *fit, int variable, double *correlations)
{
    int factors = fit->factors, own = fit->label[variable];
    const double *with = fit->with_scores + variable;
    const double *posterior = fit->posterior + own * factors;
    const double *covariance = fit->score_covariance + own * factors;
    double loading = fit->loading[variable];
    double gain = loading / (fit->unique[variable] - loading * loading * posterior[own]);
    double with_residual = 1 - loading * with[own * fit->count];
    double residual = 2 * with_residual - 1 + loading * loading * covariance[own];
    for (int k = 0; k < factors; k++) {
        double shift = gain * posterior[k];
        double variance = fit->score_covariance[k * (factors + 1)] + shift * shift * residual -
                          2 * shift * (with[k * fit->count] - loading * covariance[k]);
        correlations[k] =
            variance > 1e-12 ? (with[k * fit->count] - shift * with_residual) / sqrt(variance) : 0;
    }
}
