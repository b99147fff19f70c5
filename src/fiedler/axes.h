/* Steps from K to K + t v v', for a few fixed axes v. A large eigenvalue of K needs all its
 * variables' columns to move together, which they do only as a random walk. Like those of
 * proposal.h, the steps are reversible under the weighted lasso. */
#ifndef PRC_AXES_H
#define PRC_AXES_H

#include "fiedler/proposal.h"

static inline int prc_most_axes(int p)
{
    return p / 8 + 1;
}

/* Writes p for each axis, from the leading eigenvectors of a mode. */
precisio_status prc_axes_find(prc_context *context, int p, const double *mode, double *axes,
                              int *count);

/* One step along each, after which the proposal's column is stale. `work` holds p by p. */
void prc_propose_along(const prc_proposal *proposal, int count, const double *axes, double *work);

#endif
