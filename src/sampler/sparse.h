/* A sweep under a prior with a spike at zero and a slab of normal components.
 *
 * Within a column, each entry's component is drawn with the column's other non-zero entries
 * integrated out, and then those entries are drawn together. So one neighbour can take over from a
 * correlated one, which single values could not. With d neighbours the scan costs O(d^2 p). */
#ifndef PRC_SPARSE_H
#define PRC_SPARSE_H

#include "sampler/chain.h"

#define PRC_SLAB_COMPONENTS 3

/* Component c of K_ij is normal, with the given mean and spread times unit_i unit_j. */
typedef struct prc_slab {
    int count; /* 1 or PRC_SLAB_COMPONENTS */
    double weight[PRC_SLAB_COMPONENTS], mean[PRC_SLAB_COMPONENTS], sd[PRC_SLAB_COMPONENTS];
} prc_slab;

/* The prior odds of an edge are odds(d_i) odds(d_j) / (base + per_edge m), where the degrees d and
 * the number m of edges are those of the rest of the graph. */
typedef struct prc_sparse {
    const prc_slab *slab;
    const double *odds; /* by degree */
    double base, per_edge;
    const double *unit;          /* padded */
    const double *diagonal_rate; /* for each variable */
    unsigned char *component;    /* p by p: 0 for the spike, else c + 1 */
    int *degree;
    const int *extra_visits; /* to each column in a sweep, or NULL */
} prc_sparse;

size_t prc_sparse_work_size(int p, int groups);
precisio_status prc_sparse_sweep(prc_context *context, prc_chain *chain, prc_workspace *work,
                                 const prc_sparse *prior);

/* With `complete`, starts from the chain's dense matrix, all of it in the last component. Else it
 * starts from the graph in `component` and a diagonal matrix, which the first sweep fills in. */
void prc_sparse_start(prc_chain *chain, const prc_sparse *prior, bool complete);

/* The count, sum and sum of squares of each component's entries, in their units. */
typedef struct prc_slab_sums {
    double count, sum, squares;
} prc_slab_sums;

void prc_sparse_sums(const prc_chain *chain, const prc_sparse *prior,
                     prc_slab_sums sums[PRC_SLAB_COMPONENTS]);

#endif
