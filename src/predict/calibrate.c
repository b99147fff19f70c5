/* The law of a new row's distance, from the distances that the fitted rows would have had if each
 * had been left out. Real tables have heavier or lighter tails than any model's. */
#include <gsl/gsl_cdf.h>

#include "base/quantile.h"
#include "predict/law.h"

/* The law is fitted to the upper half, where p-values matter, but not to the last few rows, which
 * may be the very outliers that it should find. */
static const double LEVELS[] = {0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.925, 0.95};
enum { LEVEL_COUNT = sizeof LEVELS / sizeof *LEVELS, BISECTIONS = 16 };
/* The degrees of freedom that are tried, each this many times the last. */
static const double FEWEST_DEGREES = 3, DEGREES_STEP = 1.2;
/* A row's leverage grows with its distance, but a far row is seldom far in all that was fitted. */
static const double MOST_EXCESS = 2, MOST_LEVERAGE = 0.8;

/* By Paulson's (1942) approximation, under which the cube root is a ratio of normal variables. */
static double log_f_quantile(double level, double k, double nu)
{
    const double z = gsl_cdf_ugaussian_Pinv(level), a = 2 / (9 * k), b = 2 / (9 * nu);
    const double lead = (1 - b) * (1 - b) - z * z * b, cross = (1 - a) * (1 - b);
    const double last = (1 - a) * (1 - a) - z * z * a;
    return 3 * log((cross + sqrt(fmax(cross * cross - lead * last, 0))) / lead);
}

/* Least squares in the logarithms of the quantiles. */
static void fit_law(int count, double *distances, double k, prc_population *group)
{
    double logs[LEVEL_COUNT], best = INFINITY;
    for (int q = 0; q < LEVEL_COUNT; q++) { /* a new row is below the r-th of n with r / (n + 1) */
        const double place = fmin((LEVELS[q] * (count + 1) - 1) / (count - 1), 1);
        logs[q] = log(prc_quantile(count, distances, place));
    }
    for (int step = 0; FEWEST_DEGREES * pow(DEGREES_STEP, step) <= PRC_MOST_DEGREES; step++) {
        const double nu = FEWEST_DEGREES * pow(DEGREES_STEP, step);
        double sum = 0, squares = 0;
        for (int q = 0; q < LEVEL_COUNT; q++) {
            const double gap = logs[q] - log_f_quantile(LEVELS[q], k, nu);
            sum += gap;
            squares += gap * gap;
        }
        if (squares - sum * sum / LEVEL_COUNT < best) {
            best = squares - sum * sum / LEVEL_COUNT;
            group->distance_degrees = nu;
            group->distance_scale = exp(sum / LEVEL_COUNT);
        }
    }
}

/* A row's distance times its weight under Student's law, which has a mean of 1. */
static double weighted(double distance, double k, double nu)
{
    return distance * (nu + k) / (nu + k * distance);
}

static double growth(double excess, double leverage)
{
    return 1 / (1 - fmin(leverage * fmin(excess, MOST_EXCESS), MOST_LEVERAGE));
}

/* Fitted rows lie nearer than new ones, whose weighted distances have a mean of 1 + `unknown`. The
 * leverage is the one that makes up the shortfall. */
static void leave_out(int count, double *distances, double k, double nu, double unknown)
{
    double mean = 0, low = 0, high = 1;
    for (int i = 0; i < count; i++) {
        mean += weighted(distances[i], k, nu) / count;
    }
    for (int step = 0; step < BISECTIONS; step++) {
        const double leverage = (low + high) / 2;
        double reached = 0;
        for (int i = 0; i < count; i++) {
            const double own = weighted(distances[i], k, nu);
            reached += own * growth(own / mean, leverage) / count;
        }
        *(reached < fmax(mean, 1) * (1 + unknown) ? &low : &high) = leverage;
    }
    for (int i = 0; i < count; i++) {
        distances[i] *= growth(weighted(distances[i], k, nu) / mean, high);
    }
}

/* One group's model for the residuals of its scores, which have no scales or means left. */
static prc_kept_model of_residuals(prc_pool *pool, const prc_kept_model *model, int g)
{
    prc_kept_model own = *model;
    prc_population group = model->groups[g];
    group.means = PRC_NEW(pool, double, model->p);
    group.scales = PRC_NEW(pool, prc_scale, model->p);
    for (int j = 0; group.scales && j < model->p; j++) {
        group.scales[j].reliability = model->groups[g].scales[j].reliability;
    }
    own.group_count = 1;
    own.term_count = 0;
    own.groups = prc_pool_copy(pool, &group, 1, sizeof group);
    return own;
}

precisio_status prc_model_calibrate(prc_context *context, const prc_kept_model *model, int g,
                                    double unknown)
{
    precisio_status status;
    prc_pool pool = {0};
    prc_population *group = &model->groups[g];
    const int n = group->sampled;
    group->distance_scale = 1;
    group->distance_degrees = group->degrees;
    const prc_kept_model own = of_residuals(&pool, model, g);
    prc_new_rows rows = {n, PRC_NEW(&pool, int, n),
                         .values = PRC_NEW(&pool, const double *, own.p)};
    prc_verdicts verdicts = {.distance = PRC_NEW(&pool, double, n)};
    PRC_TRY(PRC_CHECK(context, &pool));
    double cells = 0, *distances = verdicts.distance;
    for (int j = 0; j < own.p; j++) {
        rows.values[j] = group->sample + (size_t)j * n;
        for (int i = 0; i < n; i++) {
            cells += !isnan(rows.values[j][i]);
        }
    }
    verdicts.first_missing = prc_new_rows_count_missing(&pool, &rows, own.p);
    PRC_TRY(PRC_CHECK(context, &pool));
    PRC_TRY(prc_model_judge(context, &own, &rows, &verdicts));
    int count = 0;
    for (int i = 0; i < n; i++) {
        distances[count] = distances[i];
        count += distances[i] > 0 && isfinite(distances[i]);
    }
    if (count > 1) {
        const double k = fmax(cells / n - own.compositions, 1);
        leave_out(count, distances, k, group->degrees, unknown);
        fit_law(count, distances, k, group);
    }
done:
    prc_pool_free(&pool);
    return status;
}
