/* Joins the modules that measure one thing, as their first principal components show. See "Modules"
 * in docs/blocks.md. */
#ifndef PRC_DIMENSIONS_H
#define PRC_DIMENSIONS_H

#include "base/context.h"
#include "partition/scatters.h"

/* `label` has the module of each of the `count` members of one block, below `count` before and
 * after. `scratch` holds count^2. O(count^2) for each group. */
precisio_status prc_dimensions_join(prc_context *context, const prc_scatters *groups, int count,
                                    const int *members, double *scratch, int *label);

#endif
