/* The weighted sums of the variables that stand for a table's hidden factors. docs/models.md gives
 * the method. O(p^3) for each factor. */
#ifndef PRC_FACTOR_SEARCH_H
#define PRC_FACTOR_SEARCH_H

#include "base/context.h"
#include "observe/group.h"

/* Finds `*count` sums or, unless `forced`, as many of them as the group needs, and counts them.
 * `weights` gets p for each. The sums are uncorrelated, and those that explain most come first. */
precisio_status prc_factor_search(prc_context *context, const prc_group *group, bool forced,
                                  int *count, double *weights);

#endif
