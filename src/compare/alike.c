#include "compare/alike.h"

#include <math.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

#include "base/moments.h"
#include "base/vector.h"

/* A variable's margins differ if their means or mean deviations do at this level. Groups of fewer
 * rows could not show that. */
static const double LEVEL = 0.005;
enum { FEWEST_ROWS = 20 };

/* In a group this much shallower than another, chance adds more to the counts. */
static const double DEPTH_RATIO = 2;

/* Of one quantity, over the rows that have it. */
typedef struct sums {
    double count[PRECISIO_MAX_GROUPS], sum[PRECISIO_MAX_GROUPS], squares;
} sums;

static void add(sums *s, int g, double x)
{
    if (!isnan(x)) {
        s->count[g]++;
        s->sum[g] += x;
        s->squares += x * x;
    }
}

static bool differs(const sums *s, int groups)
{
    double count = 0, sum = 0, between = 0;
    for (int g = 0; g < groups; g++) {
        count += s->count[g];
        sum += s->sum[g];
        between += s->sum[g] * s->sum[g] / s->count[g];
    }
    const double mean = sum * sum / count,
                 square = (count - 1) * (between - mean) / (s->squares - mean);
    return !(gsl_cdf_chisq_Q(square, groups - 1) > LEVEL); /* NaN if a group lacks the variable */
}

/* The composition that has variable j, or -1. */
static int composition_of(const prc_rows *rows, int j)
{
    int t = rows->totals.count - 1;
    while (t >= 0 && rows->totals.directions[(size_t)t * rows->p + j] == 0) {
        t--;
    }
    return t;
}

/* In the data's units. The table's own value for a count of zero depends on its group. */
static double cell_of(const prc_dataset *dataset, int g, int i, int j)
{
    const prc_rows *rows = &dataset->rows[g];
    const size_t cell = (size_t)j * rows->count + i;
    const int level = prc_rows_level(rows, cell);
    return level >= PRC_COUNTED ? log(level - PRC_COUNTED + 0.5)
                                : rows->cells[cell] * dataset->groups[g].scale[j];
}

/* Each row's mean cell in composition t, in the data's units. */
static void find_depths(const prc_dataset *dataset, int g, int t, double *depths)
{
    const prc_rows *rows = &dataset->rows[g];
    double parts = 0;
    for (int j = 0; j < rows->p; j++) {
        if (composition_of(rows, j) == t) {
            for (int i = 0; i < rows->count; i++) {
                const double x = cell_of(dataset, g, i, j);
                depths[i] += isnan(x) ? 0 : x;
            }
            parts++;
        }
    }
    for (int i = 0; i < rows->count; i++) {
        depths[i] /= parts;
    }
}

static bool depths_differ(const prc_dataset *dataset, double *const *depths)
{
    bool differ = false;
    for (size_t t = 0; t < (size_t)dataset->rows->totals.count; t++) {
        double least = INFINITY, most = -INFINITY;
        for (int g = 0; g < dataset->group_count; g++) {
            const size_t rows = (size_t)dataset->rows[g].count;
            const double depth = gsl_stats_mean(depths[g] + t * rows, 1, rows);
            least = fmin(least, depth);
            most = fmax(most, depth);
        }
        differ |= !(most - least < log(DEPTH_RATIO));
    }
    return differ;
}

/* Sums a variable's cells, less their depths, or their distances from the groups' `centres`. */
static sums sum_cells(const prc_dataset *dataset, double *const *depths, int j,
                      const double *centres)
{
    sums s = {0};
    for (int g = 0; g < dataset->group_count; g++) {
        const prc_rows *rows = &dataset->rows[g];
        const int t = composition_of(rows, j);
        for (int i = 0; i < rows->count; i++) {
            const double x =
                cell_of(dataset, g, i, j) - (t < 0 ? 0 : depths[g][(size_t)t * rows->count + i]);
            add(&s, g, centres ? fabs(x - centres[g]) : x);
        }
    }
    return s;
}

/* The means count only for counts. Deviations are then from the
 * common mean, which keeps their test's level on skewed cells. Items and limits are on each group's
 * own scale, which hides how their margins differ. */
static bool seems_alike(const prc_dealer *dealer, double *const *depths, int j)
{
    const int groups = dealer->dataset->group_count;
    const sums values = sum_cells(dealer->dataset, depths, j, NULL);
    double centres[PRECISIO_MAX_GROUPS], sum = 0, count = 0;
    bool coarse = false;
    for (int g = 0; g < groups; g++) {
        const prc_coarse_variable *variable = dealer->coarsenings[g].variables[j];
        if (variable && variable->levels > 0) {
            return false;
        }
        coarse |= variable != NULL;
        sum += values.sum[g];
        count += values.count[g];
    }
    for (int g = 0; g < groups; g++) {
        centres[g] = coarse ? sum / count : values.sum[g] / values.count[g];
    }
    const sums deviations = sum_cells(dealer->dataset, depths, j, centres);
    return !differs(&deviations, groups) && !(coarse && differs(&values, groups));
}

static bool has_counts(const prc_dataset *dataset)
{
    return dataset->groups->latent.cells.counted > 0;
}

/* Puts a group's residuals in the data's units. Counts are replaced by their logarithms less most
 * of the row's depth: without the rest they would add up to zero. Returns their sum of squares. */
static double observe(prc_dealer *dealer, const double *depths, int g, int j, double *residuals)
{
    const prc_dataset *dataset = dealer->dataset;
    const prc_rows *rows = &dataset->rows[g];
    const int t = has_counts(dataset) ? composition_of(rows, j) : -1;
    for (int i = 0; i < rows->count; i++) {
        residuals[i] *= dealer->spreads[g * dataset->p + j] * dataset->groups[g].scale[j];
    }
    if (t >= 0) {
        const double *direction = rows->totals.directions + (size_t)t * rows->p;
        double parts = 0;
        for (int k = 0; k < rows->p; k++) {
            parts += direction[k] != 0;
        }
        for (int i = 0; i < rows->count; i++) {
            residuals[i] = cell_of(dataset, g, i, j) -
                           (1 - 1 / sqrt(parts)) * depths[(size_t)t * rows->count + i];
        }
        prc_center(rows->count, residuals);
        for (int i = 0; i < rows->count; i++) {
            residuals[i] = isnan(residuals[i]) ? 0 : residuals[i];
        }
        dealer->coarsenings[g].variables[j] = NULL;
    }
    return prc_vector()->dot((size_t)rows->count, residuals, residuals);
}

static void share_variable(prc_dealer *dealer, double *const *depths, int j)
{
    const prc_dataset *dataset = dealer->dataset;
    double *residuals = dealer->residuals + (size_t)j * dealer->rows, squares = 0;
    for (int g = 0, first = 0; g < dataset->group_count; first += dataset->rows[g++].count) {
        squares += observe(dealer, depths[g], g, j, residuals + first);
    }
    const double spread = sqrt(squares / dealer->rows);
    for (int i = 0; i < dealer->rows; i++) {
        residuals[i] /= spread;
    }
    for (int g = 0; g < dataset->group_count; g++) {
        dealer->spreads[g * dataset->p + j] = spread / dataset->groups[g].scale[j];
    }
}

/* Counts as observed would bring back the covariates, subjects and factors that their residuals are
 * rid of. */
static bool can_share(const prc_dataset *dataset)
{
    bool can = true;
    for (int g = 0; g < dataset->group_count; g++) {
        const prc_predictors *predictors = &dataset->rows[g].predictors;
        const bool plain = predictors->blocks <= 1 && predictors->terms == 0;
        can &= dataset->groups[g].freedom >= FEWEST_ROWS && (plain || !has_counts(dataset));
    }
    return can;
}

precisio_status prc_alike_share(prc_context *context, prc_dealer *dealer)
{
    precisio_status status;
    const prc_dataset *dataset = dealer->dataset;
    if (!can_share(dataset)) {
        return PRECISIO_OK;
    }
    prc_pool pool = {0};
    double *depths[PRECISIO_MAX_GROUPS];
    for (int g = 0; g < dataset->group_count; g++) {
        const size_t count = (size_t)dataset->rows[g].totals.count,
                     rows = (size_t)dataset->rows[g].count;
        depths[g] = PRC_NEW(&pool, double, count *rows);
        PRC_TRY(PRC_CHECK(context, &pool));
        for (size_t t = 0; t < count; t++) {
            find_depths(dataset, g, (int)t, depths[g] + t * rows);
        }
    }
    const bool comparable = !depths_differ(dataset, depths);
    for (int j = 0; comparable && j < dataset->p; j++) {
        if (seems_alike(dealer, depths, j)) {
            share_variable(dealer, depths, j);
        }
    }
    status = PRECISIO_OK;
done:
    prc_pool_free(&pool);
    return status;
}
