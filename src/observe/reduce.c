/* From transformed rows to a group: residuals, scales, and the list of cells to draw. */
#include <math.h>
#include <string.h>

#include "base/vector.h"
#include "observe/rows.h"

/* Fewer rows in common leave a correlation anywhere between -1 and 1. */
enum { FEWEST_TOGETHER = 3, WORD_BITS = 64 };

void prc_rows_list_cells(prc_pool *pool, const prc_rows *rows, prc_cells *cells)
{
    const size_t count = (size_t)rows->count, p = (size_t)rows->p;
    for (size_t cell = 0; cell < count * p; cell++) {
        cells->count += prc_rows_level(rows, cell) != PRC_KNOWN;
        cells->counted += prc_rows_level(rows, cell) >= PRC_COUNTED;
    }
    cells->first = PRC_NEW(pool, size_t, p + 1);
    cells->unitless = PRC_NEW(pool, bool, p);
    cells->row = PRC_NEW(pool, int, cells->count);
    cells->level = PRC_NEW(pool, uint8_t, cells->count);
    cells->value = PRC_NEW(pool, double, cells->count);
    cells->intervals = rows->intervals;
    for (size_t j = 0, next = 0; j < p && !pool->failed; j++) {
        bool shifted = false;
        for (size_t i = 0; next < cells->count && i < count; i++) {
            const int level = prc_rows_level(rows, j * count + i);
            if (level != PRC_KNOWN) {
                cells->row[next] = (int)i;
                cells->level[next++] = (uint8_t)level;
            }
        }
        for (size_t t = 0; t < (size_t)rows->totals.count; t++) {
            shifted |= rows->totals.directions[t * p + j] != 0;
        }
        cells->first[j + 1] = next;
        cells->unitless[j] = next - cells->first[j] == count && !shifted;
    }
}

precisio_status prc_rows_find_unseen(prc_context *context, prc_pool *pool, const prc_rows *rows,
                                     prc_group *group)
{
    const size_t count = (size_t)rows->count, words = (count + WORD_BITS - 1) / WORD_BITS;
    const int fewest = rows->count < FEWEST_TOGETHER ? rows->count : FEWEST_TOGETHER;
    const prc_layout layout = prc_group_layout(group);
    prc_pool scratch = {0};
    uint64_t *observed = PRC_NEW(&scratch, uint64_t, rows->p * words);
    for (size_t j = 0; observed && group->latent.cells.count > 0 && j < (size_t)rows->p; j++) {
        const prc_row row = prc_layout_row(&layout, (int)j);
        for (size_t i = 0; i < count; i++) {
            observed[j * words + i / WORD_BITS] |= (uint64_t)!isnan(rows->cells[j * count + i])
                                                   << i % WORD_BITS;
        }
        for (int k = 0; k < row.count; k++) {
            const size_t other = (size_t)prc_row_other(&row, k);
            int together = other < j ? 0 : fewest;
            for (size_t w = 0; w < words && together < fewest; w++) {
                together +=
                    __builtin_popcountll(observed[j * words + w] & observed[other * words + w]);
            }
            if (together < fewest && !group->unseen) {
                group->unseen = PRC_NEW(pool, bool, prc_layout_slots(&layout));
            }
            if (together < fewest && group->unseen) {
                group->unseen[row.first + k] = group->unseen[prc_layout_twin(&layout, &row, k)] =
                    true;
            }
        }
    }
    prc_pool_free(&scratch);
    return observed ? PRC_CHECK(context, pool) : PRC_NO_MEMORY(context);
}

/* Removing a composition's totals took one part in its size of each variable's variance. */
static double share_kept(const prc_totals *totals, int p, int j)
{
    for (size_t t = 0; t < (size_t)totals->count; t++) {
        const double *direction = totals->directions + t * p;
        int size = 0;
        for (int k = 0; direction[j] != 0 && k < p; k++) {
            size += direction[k] != 0;
        }
        if (size > 1) {
            return 1 - 1.0 / size;
        }
    }
    return 1;
}

void prc_cells_rescale(prc_interval *intervals, prc_totals *totals, int p, int j, double factor)
{
    for (size_t t = 0; t < (size_t)totals->count; t++) {
        totals->directions[t * p + j] *= factor;
    }
    intervals += (size_t)j * PRC_LEVELS;
    for (prc_interval *own = intervals; own < intervals + PRC_LEVELS; own++) {
        *own = (prc_interval){own->lower * factor, own->upper * factor};
    }
    intervals[PRC_MISSING] = (prc_interval){-INFINITY, INFINITY};
}

static void rescale(prc_rows *rows, prc_group *group, int j)
{
    const double factor = 1 / group->scale[j];
    const prc_cells *cells = &group->latent.cells;
    double *x = prc_rows_column(rows, j), *residuals = prc_group_residuals(group, j);
    for (int i = 0; i < rows->count; i++) {
        x[i] *= factor;
        residuals[i] = isnan(x[i]) ? 0 : residuals[i] * factor;
    }
    for (size_t c = cells->first[j]; c < cells->first[j + 1]; c++) {
        cells->value[c] = cells->level[c] == PRC_MISSING ? 0 : x[cells->row[c]];
    }
    prc_cells_rescale(rows->intervals, &rows->totals, rows->p, j, factor);
}

precisio_status prc_rows_reduce(prc_context *context, prc_pool *pool, prc_rows *rows, bool scaled,
                                prc_group *group, int *explained)
{
    precisio_status status;
    prc_pool scratch = {0};
    const int count = rows->count, p = rows->p;
    prc_latent *latent = &group->latent;
    *group = (prc_group){.p = p,
                         .rows = count,
                         .freedom = prc_rows_freedom(rows),
                         .n = prc_rows_freedom(rows),
                         .scale = PRC_NEW(pool, double, p),
                         .latent = {.rows = count,
                                    .residuals = PRC_NEW(pool, double, (size_t)count *p),
                                    .roots = PRC_NEW(pool, double, count),
                                    .predictors = rows->predictors,
                                    .totals = rows->totals,
                                    .panel = rows->panel}};
    double *work = PRC_NEW(&scratch, double, prc_rows_work_size(rows));
    prc_rows_list_cells(pool, rows, &latent->cells);
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(PRC_CHECK(context, &scratch));
    if (rows->totals.count > 0) {
        PRC_TRY(prc_rows_find_totals(context, rows, latent->residuals));
    }
    *explained = -1;
    for (int j = 0; j < p; j++) {
        const double *x = prc_rows_column(rows, j);
        double *residuals = prc_group_residuals(group, j);
        for (int i = 0; i < count; i++) {
            residuals[i] = x[i] - residuals[i];
            latent->roots[i] = 1;
        }
        const prc_residual residual = prc_rows_regress(rows, residuals, work);
        const bool unitless = latent->cells.unitless[j];
        const double freedom = fmax(residual.freedom, 1) * share_kept(&rows->totals, p, j);
        *explained = residual.varies || residual.freedom <= 0 ? *explained : j;
        group->scale[j] =
            scaled && residual.varies && !unitless ? residual.norm / sqrt(freedom) : 1;
        rescale(rows, group, j);
        PRC_TRY(prc_progress(context, 0));
    }
done:
    prc_pool_free(&scratch);
    return status;
}
