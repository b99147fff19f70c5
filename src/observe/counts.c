/* Counts: each is Poisson, and its cell's value is the logarithm of its rate. */
#include <math.h>

#include "observe/latent.h"

enum { BATCH = 64 };

/* Small counts of taxa that are near copies hold each other in place, and fresh draws move them
 * together only as a random walk. So this share of the steps is over-relaxed (Adler 1981). */
static const double MIRRORED = 0.85;

/* Cells of one variable. A place is in standard deviations from the cell's conditional mean. */
typedef struct count_batch {
    double count[BATCH], log_rate[BATCH], place[BATCH];
    double slope[BATCH]; /* of the log rate on the place */
    double uniforms[3 * BATCH], step[BATCH];
} count_batch;

#define PRC_SIMD_SOURCE "observe/counts.inc"
#include "base/simd_each.h"

static bool applies(const prc_latent *latent)
{
    return latent->cells.counted > 0;
}

static void draw_span(const prc_observation *observation, const prc_cell_span *span)
{
    const prc_group *group = observation->group;
    const prc_latent *latent = &group->latent;
    const int j = span->j;
    const size_t first = span->first, count = span->count;
    const uint8_t *level = latent->cells.level + first;
    const int *row = latent->cells.row + first;
    const double deviation = 1 / sqrt(observation->precision->diagonal[j]), scale = group->scale[j];
    double *values = latent->cells.value + first, *residuals = prc_group_residuals(group, j);
    double units[BATCH];
    count_batch batch = {0};
    for (size_t start = 0; start < count; start += BATCH) {
        const size_t size = count - start < BATCH ? count - start : BATCH;
        for (size_t k = 0, c = start; k < size; k++, c++) {
            units[k] = latent->tails > 0 ? deviation / latent->roots[row[c]] : deviation;
            batch.count[k] = level[c] - PRC_COUNTED;
            batch.log_rate[k] = scale * values[c];
            batch.place[k] = deviation * span->pulls[c];
            batch.slope[k] = scale * units[k];
        }
        prc_random_uniforms(observation->random, 3 * (size_t)BATCH, batch.uniforms);
        PRC_SIMD_PICK(step_counts)(size, &batch);
        for (size_t k = 0, c = start; k < size; k++, c++) {
            if (level[c] >= PRC_COUNTED) {
                residuals[row[c]] += deviation * batch.step[k];
                values[c] += units[k] * batch.step[k];
            }
        }
    }
}

static void draw(const prc_observation *observation)
{
    prc_cells_visit(observation, draw_span);
}

const prc_observer prc_counts_observer = {applies, draw};
