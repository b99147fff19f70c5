/* The modules of one block, judged by a model with one factor for each. See "Modules" in
 * docs/blocks.md. */
#ifndef PRC_MEMBERSHIP_H
#define PRC_MEMBERSHIP_H

#include "partition/modules.h"

/* Merges the proposed modules of these variables where one factor fits as well as two, moves each
 * variable to the module that predicts it best, and fills its probability. The new labels are
 * indices of members, so they differ from those of other blocks. `scratch` holds count^2. */
precisio_status prc_membership_settle(prc_context *context, const prc_scatters *groups, int count,
                                      const int *members, double *scratch, prc_modules *modules);

#endif
