/* Cells that are missing, censored or ordinal: each is normal given the rest of its row, within its
 * interval. Rows are independent, so one variable's cells are drawn together. */
#include <math.h>

#include "base/truncated.h"
#include "observe/latent.h"

/* With fewer cells to draw than one row in this many, passing over whole columns would not pay. */
enum { FEW_CELLS = 8 };

static bool applies(const prc_latent *latent)
{
    return latent->cells.count > latent->cells.counted;
}

void prc_cells_find_pulls(const prc_observation *observation, int j, double *work, double *pulls)
{
    const prc_latent *latent = &observation->group->latent;
    const size_t first = latent->cells.first[j], count = latent->cells.first[j + 1] - first;
    const int *row = latent->cells.row + first;
    if (count * FEW_CELLS < (size_t)latent->rows) {
        for (size_t c = 0; c < count; c++) {
            pulls[c] = prc_sparse_matrix_dot(observation->precision, j, latent->residuals + row[c],
                                             (size_t)latent->rows);
        }
        return;
    }
    prc_sparse_matrix_combine(observation->precision, j, latent->rows, latent->residuals, work);
    for (size_t c = 0; c < count; c++) {
        pulls[c] = work[row[c]];
    }
}

static void draw_variable(const prc_observation *observation, int j)
{
    const prc_latent *latent = &observation->group->latent;
    const prc_cells *cells = &latent->cells;
    const size_t first = cells->first[j], count = cells->first[j + 1] - first;
    const prc_interval *intervals = cells->intervals + (size_t)j * PRC_LEVELS;
    const int *row = cells->row + first;
    const double root = sqrt(observation->precision->diagonal[j]), deviation = 1 / root;
    double *values = cells->value + first, *residuals = prc_group_residuals(observation->group, j);
    double *now = prc_latent_vector(observation, 0), *next = prc_latent_vector(observation, 1);
    double *lower = prc_latent_vector(observation, 2), *upper = prc_latent_vector(observation, 3);
    prc_cells_find_pulls(observation, j, next, now);
    for (size_t c = 0; c < count; c++) { /* in standard deviations from the conditional mean */
        const int level = cells->level[first + c]; /* a count stays where it is */
        const prc_interval interval =
            level < PRC_COUNTED ? intervals[level] : (prc_interval){values[c], values[c]};
        const double unit = root * latent->roots[row[c]];
        now[c] *= deviation;
        lower[c] = now[c] + unit * (interval.lower - values[c]);
        upper[c] = now[c] + unit * (interval.upper - values[c]);
    }
    prc_random_truncated(observation->random, count, lower, upper, next);
    for (size_t c = 0; c < count; c++) {
        const double step = (next[c] - now[c]) * deviation;
        residuals[row[c]] += step;
        values[c] += latent->tails > 0 ? step / latent->roots[row[c]] : step;
    }
}

/* A variable with no known cell is defined only up to its scale. It is standardised, thresholds and
 * all, as a measured one was at the start. */
static void standardize(prc_group *group, int j)
{
    prc_latent *latent = &group->latent;
    const int rows = latent->rows;
    const bool centred = latent->predictors.blocks > 0;
    double *values = latent->cells.value + latent->cells.first[j], sum = 0, squares = 0;
    for (int i = 0; i < rows; i++) {
        sum += values[i];
        squares += values[i] * values[i];
    }
    const double mean = centred ? sum / rows : 0;
    const double factor = sqrt((rows - centred) / (squares - sum * mean));
    double *residuals = prc_group_residuals(group, j);
    for (int i = 0; i < rows; i++) {
        values[i] = (values[i] - mean) * factor;
        residuals[i] *= factor;
    }
    prc_interval *intervals = latent->cells.intervals + (size_t)j * PRC_LEVELS;
    for (prc_interval *own = intervals; own < intervals + PRC_LEVELS; own++) {
        *own = (prc_interval){(own->lower - mean) * factor, (own->upper - mean) * factor};
    }
}

static void draw(const prc_observation *observation)
{
    prc_group *group = observation->group;
    for (int j = 0; j < group->p; j++) {
        draw_variable(observation, j);
    }
    for (int j = 0; j < group->p; j++) {
        if (group->latent.cells.unitless[j]) {
            standardize(group, j);
        }
    }
}

const prc_observer prc_cells_observer = {applies, draw};
