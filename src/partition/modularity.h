/* Modularity (Newman and Girvan 2004): the share of a graph's weight that lies within the parts of
 * a partition, less the share expected from their degrees. `ties` is a symmetric p by p matrix of
 * weights, none negative. See "Modules" in docs/blocks.md. */
#ifndef PRC_MODULARITY_H
#define PRC_MODULARITY_H

#include "base/context.h"
#include "base/sparse_matrix.h"

/* `work` holds p. */
double prc_modularity(int p, const double *ties, const int *label, double *work);

/* Labels a partition of high modularity, by the method of Blondel, Guillaume, Lambiotte and
 * Lefebvre (2008), at O(p^2) a pass. Nodes are visited by degree, so their order does not matter.
 * Labels are below p. A `resolution` above 1 gives smaller parts. */
precisio_status prc_modularity_climb(prc_context *context, int p, const double *ties,
                                     double resolution, int *label);

/* The same for ties that are listed, at the cost of their number a pass. */
precisio_status prc_modularity_climb_sparse(prc_context *context, const prc_sparse_matrix *ties,
                                            double resolution, int *label);

#endif
