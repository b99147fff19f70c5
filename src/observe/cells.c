/* Cells that are missing, censored or ordinal: each is normal given the rest of its row, within its
 * interval. Rows are independent, so one variable's cells are drawn together. */
#include <math.h>
#include <string.h>

#include "base/truncated.h"
#include "base/vector.h"
#include "observe/latent.h"

/* With fewer cells to draw than one row in this many, passing over whole columns would not pay. */
enum { FEW_CELLS = 8 };

/* Rows are taken so many at a time as hold this many cells, and at least that many. */
enum { CACHED_CELLS = 49152, FEWEST_ROWS = 512 };

static bool applies(const prc_latent *latent)
{
    return latent->cells.count > latent->cells.counted;
}

/* The first of the variable's cells that is in this row or a later one. */
static size_t find_row(const prc_cells *cells, int j, int row)
{
    size_t low = cells->first[j], high = cells->first[j + 1];
    high = high - low > (size_t)row ? low + row : high;
    low = high > low && cells->row[high - 1] < row ? high : low;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        *(cells->row[middle] < row ? &low : &high) = middle + (cells->row[middle] < row);
    }
    return low;
}

static void find_pulls(const prc_observation *observation, const prc_cell_span *span, int from,
                       size_t length)
{
    const prc_latent *latent = &observation->group->latent;
    const prc_sparse_matrix *k = observation->precision;
    const size_t rows = (size_t)latent->rows, first = k->first[span->j];
    const int *row = latent->cells.row + span->first;
    double *pulls = span->pulls;
    if (span->count * FEW_CELLS < length) {
        for (size_t c = 0; c < span->count; c++) {
            pulls[c] = prc_sparse_matrix_dot(k, span->j, latent->residuals + row[c], rows);
        }
        return;
    }
    memset(pulls, 0, length * sizeof *pulls);
    prc_vector()->axpy(length, k->diagonal[span->j], latent->residuals + span->j * rows + from,
                       pulls);
    prc_vector()->combine(length,
                          (prc_weighted){(int)(k->first[span->j + 1] - first), k->value + first,
                                         latent->residuals + from, rows, k->column + first},
                          1, pulls);
    for (size_t c = 0; span->count < length && c < span->count; c++) {
        pulls[c] = pulls[row[c] - from];
    }
}

void prc_cells_visit(const prc_observation *observation,
                     void (*step)(const prc_observation *, const prc_cell_span *))
{
    const prc_group *group = observation->group;
    const prc_cells *cells = &group->latent.cells;
    const int rows = group->latent.rows;
    const int most = prc_padded((int)fmax(FEWEST_ROWS, (double)CACHED_CELLS / group->p));
    for (int from = 0; from < rows; from += most) {
        const int length = rows - from < most ? rows - from : most;
        for (int j = 0; j < group->p; j++) {
            const size_t first = find_row(cells, j, from);
            const prc_cell_span span = {j, first, find_row(cells, j, from + length) - first,
                                        prc_latent_vector(observation, 0)};
            find_pulls(observation, &span, from, (size_t)length);
            step(observation, &span);
        }
    }
}

/* Limits are in standard deviations from the conditional mean. A count stays where it is. */
static void draw_span(const prc_observation *observation, const prc_cell_span *span)
{
    const prc_latent *latent = &observation->group->latent;
    const prc_cells *cells = &latent->cells;
    const prc_interval *intervals = cells->intervals + (size_t)span->j * PRC_LEVELS;
    const int *row = cells->row + span->first;
    const uint8_t *level = cells->level + span->first;
    const double root = sqrt(observation->precision->diagonal[span->j]), deviation = 1 / root;
    const double *pulls = span->pulls, *roots = latent->tails > 0 ? latent->roots : NULL;
    double *values = cells->value + span->first, *next = prc_latent_vector(observation, 1);
    double *residuals = prc_group_residuals(observation->group, span->j);
    double *lower = prc_latent_vector(observation, 2), *upper = prc_latent_vector(observation, 3);
    for (size_t c = 0; c < span->count; c++) {
        const bool moves = level[c] < PRC_COUNTED;
        const double unit = roots ? root * roots[row[c]] : root;
        const double origin = deviation * pulls[c] - unit * values[c];
        lower[c] = origin + unit * (moves ? intervals[level[c]].lower : values[c]);
        upper[c] = origin + unit * (moves ? intervals[level[c]].upper : values[c]);
    }
    prc_random_truncated(observation->random, span->count, lower, upper, next);
    for (size_t c = 0; c < span->count; c++) {
        const double step = (next[c] - deviation * pulls[c]) * deviation;
        residuals[row[c]] += step;
        values[c] += roots ? step / roots[row[c]] : step;
    }
}

/* Such a variable is defined only up to its scale. A measured one was standardised at the start. */
double prc_cells_standardize(prc_cells *cells, int j, bool centred, const double *ones)
{
    const size_t rows = cells->first[j + 1] - cells->first[j];
    double *values = cells->value + cells->first[j];
    const double sum = prc_vector()->dot(rows, values, ones);
    const double squares = prc_vector()->dot(rows, values, values);
    const double mean = centred ? sum / (double)rows : 0;
    const double factor = sqrt((double)(rows - centred) / (squares - sum * mean));
    for (size_t i = 0; i < rows; i++) {
        values[i] = (values[i] - mean) * factor;
    }
    prc_interval *intervals = cells->intervals + (size_t)j * PRC_LEVELS;
    for (prc_interval *own = intervals; own < intervals + PRC_LEVELS; own++) {
        *own = (prc_interval){(own->lower - mean) * factor, (own->upper - mean) * factor};
    }
    return factor;
}

static void standardize(prc_group *group, int j, const double *ones)
{
    prc_latent *latent = &group->latent;
    const double factor =
        prc_cells_standardize(&latent->cells, j, latent->predictors.blocks > 0, ones);
    double *residuals = prc_group_residuals(group, j);
    for (int i = 0; i < latent->rows; i++) {
        residuals[i] *= factor;
    }
}

static void draw(const prc_observation *observation)
{
    prc_group *group = observation->group;
    prc_cells_visit(observation, draw_span);
    double *ones = prc_latent_vector(observation, 0);
    for (int i = 0; i < group->latent.rows; i++) {
        ones[i] = 1;
    }
    for (int j = 0; j < group->p; j++) {
        if (group->latent.cells.unitless[j]) {
            standardize(group, j, ones);
        }
    }
}

const prc_observer prc_cells_observer = {applies, draw};
