#include "observe/coarsening.h"

#include <math.h>

static double coarse_value(const prc_coarse_variable *variable, double value)
{
    double seen = value;
    for (int k = variable->levels - 1; k >= 0; k--) {
        const bool inside = (value >= variable->intervals[k].lower) & (value <= variable->intervals[k].upper);
        seen = inside ? variable->centres[k] : seen;
    }
    return seen;
}

/* `means` holds the rows' values on entry. */
static void split_values(const prc_group *group, int j, prc_coarse_variable *variable)
{
    const double *residuals = prc_group_residuals(group, j);
    double products = 0, squares = 0;
    for (int i = 0; i < group->rows; i++) {
        const double seen = coarse_value(variable, variable->means[i]);
        variable->means[i] -= residuals[i] / group->latent.roots[i];
        products += seen * variable->means[i];
        squares += variable->means[i] * variable->means[i];
    }
    variable->slope = squares > 0 ? fmax(0, fmin(products / squares, 1)) : 0;
}

static prc_coarse_variable *new_variable(prc_pool *pool, const prc_rows *rows, const prc_group *group, int j)
{
    const prc_cells *cells = &group->latent.cells;
    double sums[PRC_LEVELS] = {0}, sizes[PRC_LEVELS] = {0};
    for (size_t c = cells->first[j]; c < cells->first[j + 1]; c++) {
        sums[cells->level[c]] += cells->value[c];
        sizes[cells->level[c]]++;
    }
    if (sizes[PRC_MISSING] == (double)(cells->first[j + 1] - cells->first[j])) {
        return NULL;
    }
    prc_coarse_variable *variable = PRC_NEW(pool, prc_coarse_variable, 1);
    double *values = prc_pool_copy(pool, prc_rows_column(rows, j), (size_t)rows->count, sizeof(double));
    if (!values) {
        return NULL;
    }
    for (int level = PRC_MISSING + 1; level < PRC_LEVELS; level++) {
        if (sizes[level] > 0) {
            variable->intervals[variable->levels] = cells->intervals[(size_t)j * PRC_LEVELS + level];
            variable->centres[variable->levels++] = sums[level] / sizes[level];
        }
    }
    for (size_t c = cells->first[j]; c < cells->first[j + 1]; c++) {
        values[cells->row[c]] = cells->value[c];
    }
    variable->means = values;
    split_values(group, j, variable);
    return variable;
}

bool prc_coarsening_new(prc_pool *pool, const prc_rows *rows, const prc_group *group,
                        prc_coarsening *coarsening)
{
    *coarsening = (prc_coarsening){rows, group->latent.roots, PRC_NEW(pool, prc_coarse_variable *, rows->p)};
    for (int j = 0; !pool->failed && j < rows->p; j++) {
        coarsening->variables[j] = new_variable(pool, rows, group, j);
    }
    return !pool->failed;
}

void prc_coarsen(const prc_coarsening *coarsening, int j, int count, double *residuals)
{
    const prc_coarse_variable *variable = coarsening->variables[j];
    const double *cells = prc_rows_column(coarsening->rows, j);
    for (int k = 0, i = 0; k < count; k++, i = i + 1 < coarsening->rows->count ? i + 1 : 0) {
        if (isnan(cells[i])) {
            residuals[k] = NAN;
        } else if (variable) {
            const double root = coarsening->roots[i], mean = variable->means[i];
            residuals[k] = root * (coarse_value(variable, mean + residuals[k] / root) - variable->slope * mean);
        }
    }
}
