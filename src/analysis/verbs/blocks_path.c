/* The estimate against delta. */
#include <math.h>
#include <string.h>

#include "analysis/blocks_parts.h"
#include "analysis/fiedler_prior.h"
#include "base/matrix.h"

enum { STEPS_BELOW = 20, STEPS_ABOVE = 4, POINTS = STEPS_BELOW + STEPS_ABOVE + 1 };

/* Rises from 0 through delta* to a fifth above it, or through a given delta if there is no delta*.
 */
static double delta_at(const prc_blocks *blocks, int point)
{
    double turn = blocks->delta_star > 0 ? blocks->delta_star : blocks->delta;
    double top = fmax(1.2 * turn, blocks->delta);
    return point <= STEPS_BELOW ? turn * ((double)point / STEPS_BELOW)
                                : turn + (top - turn) * (point - STEPS_BELOW) / STEPS_ABOVE;
}

static void add_point(const prc_blocks *blocks, precisio_value *table, double delta,
                      const double *precision)
{
    const prc_dataset *dataset = &blocks->analysis->dataset;
    const double *scale = dataset->groups->scale;
    int p = dataset->p;
    for (int i = 0; i < p; i++) {
        for (int j = i + 1; j < p; j++) {
            double entry = precision[i * p + j];
            prc_table_number(table, "delta", PRECISIO_NUMBERS, delta);
            prc_table_text(table, "source", dataset->names[i]);
            prc_table_text(table, "target", dataset->names[j]);
            prc_table_number(table, "pcor", PRECISIO_NUMBERS,
                             0 - entry / sqrt(precision[i * p + i] * precision[j * p + j]));
            /* Pooled groups have no units in common. */
            prc_table_number(table, "precision", PRECISIO_NUMBERS,
                             dataset->group_count > 1 ? entry : entry / (scale[i] * scale[j]));
        }
    }
}

/* The path is followed downwards, from the partition, so that it stays in that mode. */
precisio_status prc_blocks_add_path(const prc_blocks *blocks, const char *name)
{
    precisio_status status = PRECISIO_OK;
    prc_analysis *analysis = blocks->analysis;
    prc_pool pool = {0};
    int p = blocks->problem.p, points = delta_at(blocks, POINTS - 1) > 0 ? POINTS : 1;
    double *deltas = PRC_NEW(&pool, double, p);
    double *estimates = PRC_NEW(&pool, double, prc_square(p) * points);
    PRC_TRY(PRC_CHECK(analysis->context, &pool));
    prc_stage(analysis->context, "following the path");
    const double *previous = blocks->fit.precision;
    int unconverged = 0;
    for (int point = points - 1; point >= 0; point--) {
        prc_mode mode = {.precision = estimates + point * prc_square(p)};
        memcpy(mode.precision, previous, prc_square(p) * sizeof *previous);
        prc_fiedler_deltas(analysis->settings, p, blocks->count, delta_at(blocks, point), deltas);
        PRC_TRY(prc_mode_climb(analysis->context, &blocks->problem, deltas, &mode));
        unconverged += !mode.converged;
        previous = mode.precision;
    }
    precisio_value *table = prc_value_branch(analysis->result, name, PRECISIO_TABLE);
    for (int point = 0; point < points; point++) {
        add_point(blocks, table, delta_at(blocks, point), estimates + point * prc_square(p));
    }
    if (unconverged > 0) {
        prc_result_mark_unconverged(analysis->result);
        prc_finding(analysis->context,
                    "At %d of the path's %d points the estimate had not converged by its cap.",
                    unconverged, points);
    }
    status = PRC_CHECK(analysis->context, analysis->result);
done:
    prc_pool_free(&pool);
    return status;
}
