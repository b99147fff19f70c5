/* The pairs that may be edges in a table too wide for all pairs to be visited: see docs/wide.md. */
#ifndef PRC_CANDIDATES_H
#define PRC_CANDIDATES_H

#include "base/context.h"
#include "observe/known.h"

/* Gives the groups one layout, from their residuals. It lists each variable's neighbours in sparse
 * regressions, the variables most correlated with it, and those most correlated with what its
 * neighbours leave. Also its partners in the maps of `known`, which may be NULL. O(rows p^2). */
precisio_status prc_candidates_find(prc_context *context, prc_pool *pool, const prc_known *known,
                                    int count, prc_group *groups);

typedef struct prc_row_sets {
    int count;
    int *sizes;
    int *rows; /* of one set after another */
} prc_row_sets;

/* Lists for each variable those whose correlation with it varies most between the sets of rows.
 * O((rows + sets) p^2). */
precisio_status prc_candidates_uneven(prc_context *context, prc_pool *pool, const prc_group *group,
                                      const prc_row_sets *sets, prc_layout *layout);

/* Gives a group a layout with no pair. Returns false without memory. */
bool prc_candidates_none(prc_pool *pool, prc_group *group);

#endif
