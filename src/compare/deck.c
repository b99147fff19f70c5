#include "compare/deck.h"

#include <math.h>

#include "prepare/sample.h"
#include "sampler/posterior.h"

/* The bulk is this share of a column, and of a standard normal it lies this near the median. */
static const double BULK = 0.75, NORMAL_REACH = 1.1503;
/* In standard deviations. A column that is mostly one value has no spread in its bulk. */
static const double LEAST_SPREAD = 0.25;

static double bulk_spread(int rows, const double *x, double *work)
{
    int count = 0;
    for (int i = 0; i < rows; i++) {
        if (!isnan(x[i])) {
            work[count++] = x[i];
        }
    }
    const double median = prc_quantile(count, work, 0.5);
    for (int i = 0; i < count; i++) {
        work[i] = fabs(work[i] - median);
    }
    return fmax(prc_quantile(count, work, BULK) / NORMAL_REACH, LEAST_SPREAD);
}

static precisio_status rescale(prc_context *context, prc_pool *pool, const bool *ranked,
                               prc_sample *sample)
{
    const size_t p = (size_t)sample->p;
    double *work = PRC_NEW(pool, double, sample->rows);
    sample->cells = prc_pool_copy(pool, sample->cells, p * (size_t)sample->rows, sizeof(double));
    if (sample->direction) {
        sample->direction = prc_pool_copy(pool, sample->direction, p, sizeof(double));
    }
    if (pool->failed) {
        return PRC_NO_MEMORY(context);
    }
    for (int j = 0; j < sample->p; j++) {
        double *x = prc_sample_column(sample, j);
        const double spread = ranked[j] ? 1 : bulk_spread(sample->rows, x, work);
        for (int i = 0; i < sample->rows; i++) {
            x[i] /= spread;
        }
        if (sample->direction) {
            sample->direction[j] /= spread;
        }
    }
    return PRECISIO_OK;
}

precisio_status prc_deck_make(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                              prc_dataset *deck)
{
    precisio_status status = PRECISIO_OK;
    *deck = *dataset;
    if (!dataset->standardized || !dataset->samples) {
        return status;
    }
    deck->samples =
        prc_pool_copy(pool, dataset->samples, (size_t)dataset->group_count, sizeof(prc_sample));
    PRC_TRY(PRC_CHECK(context, pool));
    for (int g = 0; g < deck->group_count; g++) {
        PRC_TRY(rescale(context, pool, deck->ranked, &deck->samples[g]));
    }
done:
    return status;
}
