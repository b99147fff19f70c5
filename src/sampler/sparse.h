/* A sweep under a prior with a spike at zero and a slab of normal components, for one group or
 * many. docs/sampling.md gives the prior and the steps.
 *
 * Within a column, each entry's component is drawn with the column's other non-zero entries
 * integrated out, and then those entries are drawn together. So one neighbour can take over from a
 * correlated one, which single values could not. With d neighbours the scan costs O(d^2 p) for each
 * group. */
#ifndef PRC_SPARSE_H
#define PRC_SPARSE_H

#include "sampler/chain.h"

#define PRC_SLAB_COMPONENTS 3

/* Component c of K_ij is normal, with the given mean and spread times unit_i unit_j. An edge has
 * one component in all groups, and a value of its own in each. But with probability `separate`,
 * each group draws its own component, or lacks the edge with probability PRC_LACKING. */
typedef struct prc_slab {
    int count; /* 1 or PRC_SLAB_COMPONENTS */
    double weight[PRC_SLAB_COMPONENTS], mean[PRC_SLAB_COMPONENTS], sd[PRC_SLAB_COMPONENTS];
    double separate;
} prc_slab;

#define PRC_LACKING 0.5

/* A label is 0 for the spike, and else a component's number from 1. A pair's pattern is the label
 * that all groups have, or this. */
#define PRC_MIXED (PRC_SLAB_COMPONENTS + 1)

/* The graph and its labels, in a chain's state. */
typedef struct prc_labelling {
    const prc_layout *layout;
    int groups;
    size_t slots;
    uint8_t *patterns; /* for each slot */
    uint8_t *labels;   /* the same, for each group */
    int *degree;       /* in the graph of the pairs that any group has */
} prc_labelling;

prc_labelling prc_labelling_bind(const prc_chain *chain, prc_arena *arena);
/* Gives a row's pair k one label for each group. Returns the change in the number of edges. */
int prc_labelling_set(const prc_labelling *labelling, const prc_row *row, int k,
                      const uint8_t *labels);

/* The prior probability of an edge's labels, which are not all 0: in all, and by the separate way.
 */
double prc_slab_weigh(const prc_slab *slab, int groups, const uint8_t *labels, double *separately);

/* The prior odds of an edge are odds(d_i) odds(d_j) / (base + per_edge m), where the degrees d and
 * the number m of edges are those of the rest of the graph; times the pair's lift. */
typedef struct prc_sparse {
    const prc_slab *slab;
    const double *odds; /* by degree */
    double base, per_edge;
    const float *lifts;                 /* for each slot, or NULL where all are 1 */
    const double *unit, *diagonal_rate; /* for each group, a padded vector */
    prc_labelling labelling;
} prc_sparse;

static inline double prc_sparse_lift(const prc_sparse *prior, size_t slot)
{
    return prior->lifts ? prior->lifts[slot] : 1;
}

size_t prc_sparse_work_size(const prc_chain *chain);
precisio_status prc_sparse_sweep(prc_context *context, prc_chain *chain, prc_workspace *work,
                                 const prc_sparse *prior);

/* With `complete`, starts from the chain's dense matrices, all in the last component. Else it
 * starts from the labelling as it is and diagonal matrices, which the first sweep fills in. */
void prc_sparse_start(prc_chain *chain, const prc_sparse *prior, bool complete);

/* What the slab is learned from. */
typedef struct prc_slab_sums {
    double draws;               /* of this component, from the weights */
    double count, sum, squares; /* of its values, in their units */
} prc_slab_sums;

typedef struct prc_slab_census {
    prc_slab_sums components[PRC_SLAB_COMPONENTS];
    double edges, separate;
} prc_slab_census;

/* An edge with one label in all groups may have come either way, and that is drawn here. */
prc_slab_census prc_sparse_census(prc_chain *chain, const prc_sparse *prior);

#endif
