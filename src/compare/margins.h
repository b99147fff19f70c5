#ifndef PRC_MARGINS_H
#define PRC_MARGINS_H

#include "observe/sample.h"

/* Whether a permutation test, at a level of about 1%, finds no difference between the groups in the
 * variables' centres and spreads. O(rows p) for each permutation. */
precisio_status prc_margins_alike(prc_context *context, const prc_sample *samples, int groups,
                                  bool *alike);

#endif
