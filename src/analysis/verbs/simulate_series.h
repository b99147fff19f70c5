/* The part of `simulate` that makes series and subjects. */
#ifndef PRC_SIMULATE_SERIES_VERB_H
#define PRC_SIMULATE_SERIES_VERB_H

#include "analysis/verbs.h"
#include "predict/truth.h"

/* Sets the truth's `course`, from the options or from a result of a series. */
precisio_status prc_simulation_set_course(const prc_analysis *analysis, prc_random *random,
                                          prc_truth *truth);
/* Adds the true `temporal` and `lagged`, if there are lags. */
precisio_status prc_simulation_add_lags(const prc_analysis *analysis, const prc_truth *truth);

#endif
