/* A first guess at the network, by forward selection in each variable's regression on the others.
 * O(p^2 d^2) for d neighbours. */
#ifndef PRC_NEIGHBOURS_H
#define PRC_NEIGHBOURS_H

#include "base/context.h"
#include "base/sparse_matrix.h"
#include "observe/group.h"

#define PRC_MOST_NEIGHBOURS 16

/* Row j of `regressions` estimates row j of the precision matrix, but the two rows of a pair need
 * not agree. It must have room for PRC_MOST_NEIGHBOURS in each. */
precisio_status prc_neighbours_select(prc_context *context, const prc_group *group,
                                      prc_sparse_matrix *regressions);

/* With rows to spare, replaces the estimates of K_jj by those of the regressions on all others. */
precisio_status prc_neighbours_complete(prc_context *context, const prc_group *group,
                                        double *diagonal);

#endif
