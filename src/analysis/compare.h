/* The comparison of groups, as a step of `compare` and `analyze`. */
#ifndef PRC_ANALYSIS_COMPARE_H
#define PRC_ANALYSIS_COMPARE_H

#include "analysis/verbs.h"
#include "compare/comparison.h"
#include "compare/verdict.h"

/* Refuses groups that cannot be compared. Call it before any long step. */
precisio_status prc_analysis_check_groups(const prc_analysis *analysis);

/* After the fit and the modules: adds the estimates, the differences and the tests, and sets each
 * edge's status. */
precisio_status prc_analysis_compare(prc_analysis *analysis);

/* The same along --moderator, after the one network. */
precisio_status prc_analysis_moderate(prc_analysis *analysis);

/* What the options ask of the shuffles. */
prc_shuffle_request prc_analysis_shuffle_request(const prc_analysis *analysis);

/* A comparison by --method fused or tied. */
precisio_status prc_analysis_search(prc_analysis *analysis);

/* Adds `differences` and `contrasts`, their counts and findings, and sets the statuses. `p_value`
 * is NaN where there was no test. */
precisio_status prc_analysis_add_contrasts(prc_analysis *analysis, prc_contrasts *contrasts,
                                           double p_value);

/* Adds `tests`, and the verdict. `shuffling` is NULL where there was none. */
precisio_status prc_analysis_add_tests(prc_analysis *analysis, const prc_shuffling *shuffling,
                                       int limit, const prc_contrasts *contrasts);

/* Adds a comparison's estimates, and marks the result if they did not converge. */
precisio_status prc_analysis_add_comparison(prc_analysis *analysis,
                                            const prc_comparison *comparison);

/* The contrasts of the edges that any of the fit's graphs has. */
precisio_status prc_analysis_contrast(prc_analysis *analysis, const double *precision,
                                      prc_contrasts *contrasts);

#endif
