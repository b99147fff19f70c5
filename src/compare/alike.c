#include "compare/alike.h"

#include <math.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

/* Margins differ if their means or their mean deviations do at this level. Groups of fewer rows
 * could not show that. */
static const double LEVEL = 0.005;
enum { FEWEST_ROWS = 20 };

/* In a group this much shallower than another, counts of the same spread have other hidden ones. */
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
    const double mean = sum * sum / count;
    return !(gsl_cdf_chisq_Q((count - 1) * (between - mean) / (s->squares - mean), groups - 1) >
             LEVEL);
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

/* In the data's units. A variable with no coarsening has no level that matters. */
static double level_of(const prc_dealer *dealer, int g, int j)
{
    const prc_coarse_variable *variable = dealer->coarsenings[g].variables[j];
    const int rows = dealer->dataset->rows[g].count;
    double sum = 0;
    for (int i = 0; variable && i < rows; i++) {
        sum += variable->means[i];
    }
    return variable ? sum / rows * variable->scale : NAN;
}

/* What a group's parts of each composition have in common: each row's mean cell, and the mean
 * level. */
typedef struct depths {
    double *of_rows, *of_levels;
} depths;

static void find_depths(const prc_dealer *dealer, int g, int t, const depths *d)
{
    const prc_rows *rows = &dealer->dataset->rows[g];
    double *depth = d->of_rows + (size_t)t * rows->count, parts = 0, levels = 0;
    for (int j = 0; j < rows->p; j++) {
        if (composition_of(rows, j) == t) {
            const double *cells = prc_rows_column(rows, j), level = level_of(dealer, g, j);
            for (int i = 0; i < rows->count; i++) {
                depth[i] += isnan(cells[i]) ? 0 : cells[i] * dealer->dataset->groups[g].scale[j];
            }
            d->of_levels[t] += isnan(level) ? 0 : level;
            levels += !isnan(level);
            parts++;
        }
    }
    for (int i = 0; i < rows->count; i++) {
        depth[i] /= parts;
    }
    d->of_levels[t] /= fmax(levels, 1);
}

static bool depths_differ(const prc_dataset *dataset, const depths *all, int j)
{
    double least = INFINITY, most = -INFINITY;
    for (int g = 0; g < dataset->group_count; g++) {
        const int t = composition_of(&dataset->rows[g], j);
        const size_t rows = (size_t)dataset->rows[g].count;
        if (t >= 0) {
            const double depth = gsl_stats_mean(all[g].of_rows + t * rows, 1, rows);
            least = fmin(least, depth);
            most = fmax(most, depth);
        }
    }
    return most - least > log(DEPTH_RATIO);
}

/* The means count only if a threshold or a count makes them matter. */
static bool seems_alike(const prc_dataset *dataset, const depths *all, int j, bool by_means)
{
    sums values = {0}, deviations = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (int g = 0; g < dataset->group_count; g++) {
            const prc_rows *rows = &dataset->rows[g];
            const int t = composition_of(rows, j);
            for (int i = 0; i < rows->count; i++) {
                const double x = prc_rows_column(rows, j)[i] * dataset->groups[g].scale[j] -
                                 (t < 0 ? 0 : all[g].of_rows[(size_t)t * rows->count + i]);
                if (pass == 0) {
                    add(&values, g, x);
                } else {
                    add(&deviations, g, fabs(x - values.sum[g] / values.count[g]));
                }
            }
        }
    }
    return !(by_means && differs(&values, dataset->group_count)) &&
           !differs(&deviations, dataset->group_count);
}

static void share_variable(prc_dealer *dealer, const depths *all, int j)
{
    const prc_dataset *dataset = dealer->dataset;
    double levels[PRECISIO_MAX_GROUPS], level = 0, variance = 0;
    for (int g = 0; g < dataset->group_count; g++) {
        const int t = composition_of(&dataset->rows[g], j);
        const double share = (double)dataset->rows[g].count / dealer->rows;
        const double spread = dealer->spreads[g * dataset->p + j] * dataset->groups[g].scale[j];
        levels[g] = level_of(dealer, g, j) - (t < 0 ? 0 : all[g].of_levels[t]);
        level += share * levels[g];
        variance += share * spread * spread;
    }
    if (depths_differ(dataset, all, j) || !seems_alike(dataset, all, j, !isnan(level))) {
        return;
    }
    double *residuals = dealer->residuals + (size_t)j * dealer->rows;
    for (int g = 0; g < dataset->group_count; residuals += dataset->rows[g++].count) {
        const prc_coarsening *own = &dealer->coarsenings[g];
        const double scale = dataset->groups[g].scale[j], common = sqrt(variance) / scale;
        const double shift = isnan(level) ? 0 : (levels[g] - level) / scale;
        double *spread = &dealer->spreads[g * dataset->p + j];
        for (int i = 0; i < dataset->rows[g].count; i++) {
            residuals[i] = (residuals[i] * *spread + shift * own->roots[i]) / common;
        }
        for (int i = 0; !isnan(level) && i < dataset->rows[g].count; i++) {
            own->variables[j]->means[i] -= shift;
        }
        if (!isnan(level)) {
            own->variables[j]->intercept += own->variables[j]->slope * shift;
        }
        *spread = common;
    }
}

precisio_status prc_alike_share(prc_context *context, prc_dealer *dealer)
{
    precisio_status status;
    const prc_dataset *dataset = dealer->dataset;
    for (int g = 0; g < dataset->group_count; g++) {
        if (dataset->groups[g].freedom < FEWEST_ROWS) {
            return PRECISIO_OK;
        }
    }
    prc_pool pool = {0};
    depths all[PRECISIO_MAX_GROUPS];
    for (int g = 0; g < dataset->group_count; g++) {
        const int count = dataset->rows[g].totals.count;
        all[g] = (depths){PRC_NEW(&pool, double, (size_t)count * dataset->rows[g].count),
                          PRC_NEW(&pool, double, count)};
        PRC_TRY(PRC_CHECK(context, &pool));
        for (int t = 0; t < count; t++) {
            find_depths(dealer, g, t, &all[g]);
        }
    }
    for (int j = 0; j < dataset->p; j++) {
        share_variable(dealer, all, j);
    }
    status = PRECISIO_OK;
done:
    prc_pool_free(&pool);
    return status;
}
