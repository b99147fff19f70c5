#include "observe/coarsening.h"

#include <math.h>

#include <gsl/gsl_randist.h>

/* Above this rate, a normal variate with Poisson's skew is as good as GSL's, and much quicker. */
static const double NEARLY_NORMAL = 10;

static double draw_count(prc_random *random, double rate)
{
    if (rate <= NEARLY_NORMAL) {
        const gsl_rng rng = prc_random_gsl(random);
        return gsl_ran_poisson(&rng, rate);
    }
    const double z = prc_random_normal(random);
    return fmax(floor(rate + sqrt(rate) * z + (z * z - 1) / 6 + 0.5), 0);
}

static double counted_value(const prc_coarse_variable *variable, int row, double value,
                            prc_random *random)
{
    const double log_rate = variable->scale * value;
    if (random ? log_rate > log(PRC_LARGEST_COUNTED) : variable->counted[row] < PRC_COUNTED) {
        return value;
    }
    const double count =
        random ? draw_count(random, exp(log_rate)) : variable->counted[row] - PRC_COUNTED;
    return log(count + 0.5) / variable->scale;
}

static double coarse_value(const prc_coarse_variable *variable, int row, double value,
                           prc_random *random)
{
    double seen = variable->counted ? counted_value(variable, row, value, random) : value;
    for (int k = variable->levels - 1; k >= 0; k--) {
        const bool inside =
            (value >= variable->intervals[k].lower) & (value <= variable->intervals[k].upper);
        seen = inside ? variable->centres[k] : seen;
    }
    return seen;
}

/* `means` holds the rows' values on entry. The residuals stay out of the slope: a row's drawn total
 * shares their errors, and those of no other row. */
static void split_values(const prc_group *group, int j, prc_coarse_variable *variable)
{
    const double *residuals = prc_group_residuals(group, j);
    const double rounding = 1e-12;
    double mean = 0, mean_seen = 0, products = 0, squares = 0;
    for (int i = 0; i < group->rows; i++) {
        const double residual = residuals[i] / group->latent.roots[i];
        const double seen = coarse_value(variable, i, variable->means[i], NULL) - residual;
        variable->means[i] -= residual;
        const double gap = variable->means[i] - mean; /* Welford's updates */
        mean += gap / (i + 1);
        mean_seen += (seen - mean_seen) / (i + 1);
        products += gap * (seen - mean_seen);
        squares += gap * (variable->means[i] - mean);
    }
    variable->slope = squares > rounding ? fmax(0, fmin(products / squares, 1)) : 0;
    variable->intercept = mean_seen - variable->slope * mean;
}

static prc_coarse_variable *new_variable(prc_pool *pool, const prc_rows *rows,
                                         const prc_group *group, int j)
{
    const prc_cells *cells = &group->latent.cells;
    double sums[PRC_COUNTED + 1] = {0}, sizes[PRC_COUNTED + 1] = {0};
    for (size_t c = cells->first[j]; c < cells->first[j + 1]; c++) {
        const int level = cells->level[c] < PRC_COUNTED ? cells->level[c] : PRC_COUNTED;
        sums[level] += cells->value[c];
        sizes[level]++;
    }
    if (sizes[PRC_MISSING] == (double)(cells->first[j + 1] - cells->first[j])) {
        return NULL;
    }
    prc_coarse_variable *variable = PRC_NEW(pool, prc_coarse_variable, 1);
    double *values =
        prc_pool_copy(pool, prc_rows_column(rows, j), (size_t)rows->count, sizeof(double));
    if (!values) {
        return NULL;
    }
    for (int level = PRC_MISSING + 1; level < PRC_LEVELS; level++) {
        if (sizes[level] > 0) {
            variable->intervals[variable->levels] =
                cells->intervals[(size_t)j * PRC_LEVELS + level];
            variable->centres[variable->levels++] = sums[level] / sizes[level];
        }
    }
    for (size_t c = cells->first[j]; c < cells->first[j + 1]; c++) {
        values[cells->row[c]] = cells->value[c];
    }
    variable->means = values;
    variable->counted = sizes[PRC_COUNTED] > 0 ? rows->level + (size_t)j * rows->count : NULL;
    variable->scale = group->scale[j];
    split_values(group, j, variable);
    return variable;
}

bool prc_coarsening_new(prc_pool *pool, const prc_rows *rows, const prc_group *group,
                        prc_coarsening *coarsening)
{
    *coarsening =
        (prc_coarsening){rows, group->latent.roots, PRC_NEW(pool, prc_coarse_variable *, rows->p)};
    for (int j = 0; !pool->failed && j < rows->p; j++) {
        coarsening->variables[j] = new_variable(pool, rows, group, j);
    }
    return !pool->failed;
}

void prc_coarsen(const prc_coarsening *coarsening, int j, int count, const int *places,
                 prc_random *random, double *residuals)
{
    const prc_coarse_variable *variable = coarsening->variables[j];
    const double *cells = prc_rows_column(coarsening->rows, j);
    for (int k = 0, next = 0; k < count;
         k++, next = next + 1 < coarsening->rows->count ? next + 1 : 0) {
        const int i = places ? places[k] : next;
        if (isnan(cells[i])) {
            residuals[k] = NAN;
        } else if (variable) {
            const double root = coarsening->roots[i], mean = variable->means[i];
            const double seen = coarse_value(variable, i, mean + residuals[k] / root, random);
            residuals[k] = root * (seen - variable->intercept - variable->slope * mean);
        }
    }
}
