/* What a result says of a series' lagged effects. */
#ifndef PRC_ANALYSIS_LAGS_H
#define PRC_ANALYSIS_LAGS_H

#include "analysis/verbs.h"

/* Adds those of `fitted`, if it has any, to the result of `analysis`. */
precisio_status prc_analysis_add_lags(prc_analysis *analysis, const prc_analysis *fitted);
/* The same for their differences between its groups. */
precisio_status prc_analysis_compare_lags(prc_analysis *analysis, const prc_analysis *fitted);

#endif
