/* From the test of the whole network to what is declared. All follows from that test and the
 * contrasts' p-values, so no two lists can disagree. */
#ifndef PRC_VERDICT_H
#define PRC_VERDICT_H

#include "compare/contrasts.h"

/* Benjamini and Hochberg's q-values, none below `least`. */
precisio_status prc_q_values(prc_context *context, int count, double least, prc_test *tests);

/* Sets the q-values, all to 1 unless the whole passes at `alpha`, and declares the contrasts within
 * `fdr`. None is below the chance that its sign is wrong. `shuffling` is NULL where the whole was
 * not tested. */
precisio_status prc_verdict_declare(prc_context *context, prc_shuffling *shuffling, double alpha,
                                    double fdr, prc_contrasts *contrasts);

/* The test of the contrasts with an end in each set, by the clearest of them: its score,
 * Bonferroni's p-value and its q-value. `sets` has each variable's, or is NULL for one each. */
precisio_status prc_verdict_parts(prc_context *context, const prc_contrasts *contrasts, int count,
                                  const int *sets, prc_test *tests);

#endif
