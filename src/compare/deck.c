#include "compare/deck.h"

#include <math.h>
#include <string.h>

#include "compare/margins.h"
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

static void rescale(const bool *ranked, prc_sample *sample, double *work)
{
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
}

precisio_status prc_deck_make(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                              prc_dataset *deck)
{
    precisio_status status = PRECISIO_OK;
    bool alike = false;
    *deck = *dataset;
    if (!dataset->standardized || !dataset->samples) {
        return status;
    }
    if (dataset->raw && memchr(dataset->ranked, true, (size_t)dataset->p)) {
        PRC_TRY(prc_margins_alike(context, dataset->raw, dataset->group_count, &alike));
    }
    deck->samples =
        alike ? dataset->raw : prc_samples_copy(pool, dataset->samples, dataset->group_count);
    for (int g = 0; !alike && g < deck->group_count; g++) {
        double *work = PRC_NEW(pool, double, dataset->samples[g].rows);
        PRC_TRY(PRC_CHECK(context, pool));
        rescale(deck->ranked, &deck->samples[g], work);
    }
done:
    return status;
}
