/* The pairs that may be edges in a table too wide for all pairs to be visited: see docs/wide.md. */
#ifndef PRC_CANDIDATES_H
#define PRC_CANDIDATES_H

#include "base/context.h"
#include "observe/group.h"

/* Gives the groups one layout, from their residuals. It lists each variable's neighbours in sparse
 * regressions, the variables most correlated with it, and those most correlated with what its
 * neighbours leave. O(rows p^2) time, in blocks. */
precisio_status prc_candidates_find(prc_context *context, prc_pool *pool, int count,
                                    prc_group *groups);

/* Gives a group a layout with no pair. Returns false without memory. */
bool prc_candidates_none(prc_pool *pool, prc_group *group);

#endif
