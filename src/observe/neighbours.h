/* A first guess at the graph, by forward selection in each variable's regression on the others. */
#ifndef PRC_NEIGHBOURS_H
#define PRC_NEIGHBOURS_H

#include "observe/dataset.h"

/* Writes each variable's residual precision, an estimate of K_jj; with rows to spare, it is from
 * the regression on all the others. `signs` may be NULL; else it is
 * p by p and gets the sign of K_ij for the pairs that either variable selects. O(p^2 d^2) for d
 * neighbours. */
precisio_status prc_neighbours_select(prc_context *context, const prc_group *group,
                                      double *residual_precision, signed char *signs);

#endif
