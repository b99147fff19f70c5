#include "network/envelope.h"

#include "base/quantile.h"

precisio_status prc_envelope_floor(prc_context *context, int count, const prc_posterior *posteriors,
                                   const double *weights, double level, double *floor)
{
    prc_pool pool = {0};
    int length = 0;
    for (int c = 0; c < count; c++) {
        const int own = posteriors[c].chains * posteriors[c].fit_length;
        length = own > length ? own : length;
    }
    double *sums = PRC_NEW(&pool, double, length);
    if (!sums) {
        return PRC_NO_MEMORY(context);
    }
    for (int c = 0; c < count; c++) {
        const int own = posteriors[c].chains * posteriors[c].fit_length;
        for (int k = 0; k < length; k++) {
            sums[k] += (weights ? weights[c] : 1) * posteriors[c].fit[k % own];
        }
    }
    *floor = prc_quantile(length, sums, 1 - level);
    prc_pool_free(&pool);
    return PRECISIO_OK;
}
