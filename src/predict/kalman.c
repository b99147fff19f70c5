#include "predict/kalman.h"

#include <string.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/vector.h"

/* An interval less likely than this counts as its nearer end. */
static const double LEAST_MASS = 1e-12;

precisio_status prc_kalman_new(prc_context *context, prc_pool *pool, int p,
                               const prc_population *group, prc_kalman *filter)
{
    const double *within = group->dynamics.spreads[PRC_WITHIN];
    *filter = (prc_kalman){p,
                           group,
                           PRC_NEW(pool, double, prc_square(p)),
                           PRC_NEW(pool, double, prc_square(p)),
                           PRC_NEW(pool, double, 2 * p),
                           PRC_NEW(pool, double, prc_square(2 * p)),
                           PRC_NEW(pool, double, 2 * prc_square(p))};
    if (pool->failed) {
        return PRC_NO_MEMORY(context);
    }
    for (size_t e = 0; e < prc_square(p); e++) {
        filter->effects[e] =
            group->dynamics.lagged[e % p * p + e / p] * within[e / p] / within[e % p];
    }
    return prc_model_correlations(context, p, group, filter->correlations);
}

/* Adds the news' correlations, at these spreads, to the departures' covariance. */
static void add_news(const prc_kalman *f, const double *spreads)
{
    const size_t p = (size_t)f->p;
    for (size_t i = 0; i < p; i++) {
        for (size_t j = 0; j < p; j++) {
            f->covariance[(p + i) * 2 * p + p + j] +=
                f->correlations[i * p + j] * spreads[i] * spreads[j];
        }
    }
}

void prc_kalman_start(const prc_kalman *f, bool subject)
{
    const size_t p = (size_t)f->p, kept = subject ? 0 : p;
    double *const *spreads = f->group->dynamics.spreads;
    memset(f->state + kept, 0, (2 * p - kept) * sizeof(double));
    for (size_t i = 0; i < 2 * p; i++) {
        const size_t first = i < kept ? kept : 0;
        memset(f->covariance + i * 2 * p + first, 0, (2 * p - first) * sizeof(double));
    }
    for (size_t j = 0; j < p; j++) {
        f->covariance[j * (2 * p + 1)] +=
            subject ? pow(spreads[PRC_BETWEEN][j], 2) + pow(spreads[PRC_TREND][j], 2)
                    : pow(spreads[PRC_DRIFT][j], 2);
    }
    add_news(f, spreads[PRC_WITHIN]);
}

void prc_kalman_step(const prc_kalman *f)
{
    const int p = f->p, size = 2 * p;
    const double one = 1, zero = 0;
    double *lower = f->covariance + (size_t)p * size; /* the departures' rows */
    for (int i = 0; i < p; i++) {
        f->work[i] = prc_vector()->dot((size_t)p, f->effects + (size_t)i * p, f->state + p);
    }
    memcpy(f->state + p, f->work, (size_t)p * sizeof(double));
    dgemm_("N", "N", &size, &p, &p, &one, lower, &size, f->effects, &p, &zero, f->work, &size, 1,
           1);
    memcpy(lower, f->work, (size_t)p * size * sizeof(double));
    dgemm_("T", "N", &p, &p, &p, &one, f->effects, &p, f->work + p, &size, &zero, lower + p, &size,
           1, 1);
    prc_matrix_mirror(size, f->covariance);
    add_news(f, f->group->spreads);
    for (size_t j = 0; j < (size_t)p; j++) {
        f->covariance[j * (size + 1)] += pow(f->group->dynamics.spreads[PRC_DRIFT][j], 2);
    }
}

double prc_kalman_forecast(const prc_kalman *f, int j, double *mean)
{
    const size_t p = (size_t)f->p;
    const double *upper = f->covariance + j * 2 * p, *lower = upper + 2 * p * p;
    *mean = f->state[j] + f->state[p + j];
    return sqrt(fmax(upper[j] + 2 * upper[p + j] + lower[p + j], 0) +
                pow(f->group->dynamics.spreads[PRC_UNPLACED][j], 2));
}

/* A standard normal, as far as a cell shows it. */
typedef struct shown {
    double mean, variance, log_density;
} shown;

static shown show_interval(double lower, double upper)
{
    const double mass = lower > 0 ? gsl_cdf_ugaussian_Q(lower) - gsl_cdf_ugaussian_Q(upper)
                                  : gsl_cdf_ugaussian_P(upper) - gsl_cdf_ugaussian_P(lower);
    if (!(mass > LEAST_MASS)) {
        return (shown){lower > 0 ? lower : upper, 0, log(LEAST_MASS)};
    }
    const double low = gsl_ran_ugaussian_pdf(lower) / mass,
                 up = gsl_ran_ugaussian_pdf(upper) / mass;
    const double square = 1 + (isinf(lower) ? 0 : lower * low) - (isinf(upper) ? 0 : upper * up);
    return (shown){low - up, fmax(square - (low - up) * (low - up), 0), log(mass)};
}

static shown show(const prc_scale *scale, double mean, double spread, double value)
{
    const prc_knot *knot = prc_scale_knot(scale, value);
    const bool under = !knot && scale->count > 0;
    knot = under ? scale->knots : knot;
    if (knot && prc_knot_is_atom(knot) && (under || scale->discrete || knot->value == value)) {
        return show_interval((knot->lower - mean) / spread, (knot->upper - mean) / spread);
    }
    prc_scale exact = *scale;
    double log_jacobian = -log(spread * sqrt(2 * M_PI));
    exact.reliability = 1;
    const double z = (prc_scale_score(&exact, value, &log_jacobian) - mean) / spread;
    return (shown){z, 0, log_jacobian - z * z / 2};
}

/* A category leaves a law that is not normal, and the one with the same moments stands in. */
double prc_kalman_observe(const prc_kalman *f, int j, double offset, double value, double *distance)
{
    const prc_vector_kernels *vector = prc_vector();
    const size_t p = (size_t)f->p, size = 2 * p;
    double mean, *ties = memcpy(f->work, f->covariance + j * size, size * sizeof *ties);
    const double spread = prc_kalman_forecast(f, j, &mean);
    const shown z = show(&f->group->scales[j], offset + mean, spread, value);
    vector->axpy(size, 1, f->covariance + (p + j) * size, ties);
    vector->axpy(size, z.mean / spread, ties, f->state);
    for (size_t i = 0; i < size; i++) {
        vector->axpy(size, (z.variance - 1) / spread / spread * ties[i], ties,
                     f->covariance + i * size);
    }
    *distance += z.mean * z.mean + z.variance;
    return z.log_density;
}
