/* Whether groups differ in their lagged effects: see docs/time.md. */
#ifndef PRC_COMPARE_LAGS_H
#define PRC_COMPARE_LAGS_H

#include "observe/dataset.h"
#include "sampler/posterior.h"

/* Writes the p-value of each lagged effect, in the posteriors' order, for one pair of groups after
 * another: (0, 1), (0, 2), (1, 2), and so on. */
precisio_status prc_lags_compare(prc_context *context, const prc_dataset *dataset,
                                 const prc_posterior *posteriors, double *p_values);

#endif
