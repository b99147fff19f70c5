/* Each pair as the table shows it, with no factor taken out. */
#ifndef PRC_OBSERVED_H
#define PRC_OBSERVED_H

#include "sampler/posterior.h"

/* Fills in `correlation` and, where factors were held out of the sampling, `observed`. */
precisio_status prc_observed_pairs(prc_context *context, prc_pool *pool, prc_posterior *posterior);

#endif
