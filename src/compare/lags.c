/* The posteriors allow for all that is latent, but take a group's subjects to share their effects.
 * Least squares on the rows as they were observed do the reverse, with each subject as one unit. So
 * a difference must show in both, and has the larger of their p-values. */
#include "compare/lags.h"

#include <math.h>
#include <string.h>

#include <gsl/gsl_cdf.h>

#include "base/blas.h"
#include "base/matrix.h"

/* In rows: it settles predictors that repeat each other. */
static const double RIDGE = 1e-3;

/* A group's estimates, p by p, with their squared errors on so many degrees of freedom. */
typedef struct estimates {
    double *effects, *variances, freedom;
} estimates;

/* Writes each row's standardised departures, and those of the row before. A missing cell is 0, and
 * so is a row with none before it. */
static void take_departures(const prc_rows *rows, double *work, double *now, double *before)
{
    const size_t count = (size_t)rows->count;
    for (size_t j = 0; j < (size_t)rows->p; j++, now += count, before += count) {
        memcpy(now, prc_rows_column(rows, (int)j), count * sizeof *now);
        const prc_residual residual = prc_rows_regress(rows, now, work);
        const double unit = residual.varies ? sqrt(fmax(residual.freedom, 1)) / residual.norm : 0;
        for (size_t i = 0; i < count; i++) {
            now[i] *= unit;
            const bool linked = rows->link[i] == PRC_FOLLOWS && !isnan(now[i - 1]);
            before[i] = linked ? now[i - 1] : 0;
        }
        for (size_t i = 0; i < count; i++) {
            now[i] = isnan(now[i]) ? 0 : now[i];
        }
    }
}

/* The squared error is the sum over the units of each one's squared share in the estimate. Without
 * several subjects, the units are the rows. `errors` is as long as those. */
static void add_shares(const prc_rows *rows, const double *errors, const double *weights,
                       estimates *e, size_t entry)
{
    const bool subjects = rows->subject[0] != rows->subject[rows->count - 1];
    double share = 0, squares = 0, units = 0;
    for (int i = 0; i < rows->count; i++) {
        share += errors[i] * weights[i];
        if (!subjects || i + 1 == rows->count || rows->subject[i + 1] != rows->subject[i]) {
            squares += share * share;
            share = 0;
            units++;
        }
    }
    e->freedom = units - 1;
    e->variances[entry] = squares * units / e->freedom;
}

static precisio_status estimate(prc_context *context, const prc_rows *rows, estimates *e)
{
    precisio_status status;
    prc_pool pool = {0};
    const int p = rows->p, count = rows->count;
    const double one = 1, zero = 0;
    double *now = PRC_NEW(&pool, double, (size_t)count *p);
    double *before = PRC_NEW(&pool, double, (size_t)count *p);
    double *weights = PRC_NEW(&pool, double, (size_t)count *p);
    double *inverse = PRC_NEW(&pool, double, prc_square(p));
    double *work = PRC_NEW(&pool, double, prc_rows_work_size(rows));
    PRC_TRY(PRC_CHECK(context, &pool));
    take_departures(rows, work, now, before);
    prc_matrix_gram(p, count, before, inverse);
    for (size_t j = 0; j < (size_t)p; j++) {
        inverse[j * p + j] += RIDGE;
    }
    prc_matrix_invert(p, inverse, inverse, NULL);
    dgemm_("N", "N", &count, &p, &p, &one, before, &count, inverse, &p, &zero, weights, &count, 1,
           1);
    dgemm_("T", "N", &p, &p, &count, &one, weights, &count, now, &count, &zero, e->effects, &p, 1,
           1);
    dgemm_("N", "N", &count, &p, &p, &(double){-1}, before, &count, e->effects, &p, &one, now,
           &count, 1, 1);
    for (size_t entry = 0; entry < prc_square(p); entry++) {
        add_shares(rows, now + entry / p * count, weights + entry % p * count, e, entry);
        PRC_TRY(prc_progress(context, 0));
    }
    const double freedom = prc_rows_freedom(rows), inflation = freedom / fmax(freedom - p, 0);
    for (size_t entry = 0; entry < prc_square(p); entry++) {
        e->variances[entry] *= inflation;
    }
done:
    prc_pool_free(&pool);
    return status;
}

/* Welch's test. */
static double test_estimates(const estimates *a, const estimates *b, size_t entry)
{
    const double u = a->variances[entry], v = b->variances[entry];
    const double t = fabs(a->effects[entry] - b->effects[entry]) / sqrt(u + v);
    const double freedom = (u + v) * (u + v) / (u * u / a->freedom + v * v / b->freedom);
    return isfinite(t + freedom) ? 2 * gsl_cdf_tdist_Q(t, freedom) : 1;
}

static double test_posteriors(const prc_posterior *a, const prc_posterior *b, size_t entry)
{
    const size_t k = a->pair_count + entry;
    const double z = fabs(a->pcor[k] - b->pcor[k]) / hypot(a->pcor_sd[k], b->pcor_sd[k]);
    return isfinite(z) ? erfc(z * M_SQRT1_2) : 1;
}

precisio_status prc_lags_compare(prc_context *context, const prc_dataset *dataset,
                                 const prc_posterior *posteriors, double *p_values)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    const size_t count = posteriors->lag_count;
    estimates all[PRECISIO_MAX_GROUPS];
    for (int b = 0; b < dataset->group_count; b++) {
        all[b] =
            (estimates){PRC_NEW(&pool, double, count), .variances = PRC_NEW(&pool, double, count)};
        PRC_TRY(PRC_CHECK(context, &pool));
        PRC_TRY(estimate(context, dataset->rows[b].whole, &all[b]));
        for (int a = 0; a < b; a++) {
            for (size_t entry = 0; entry < count; entry++) {
                *p_values++ = fmax(test_estimates(&all[a], &all[b], entry),
                                   test_posteriors(&posteriors[a], &posteriors[b], entry));
            }
        }
    }
done:
    prc_pool_free(&pool);
    return status;
}
