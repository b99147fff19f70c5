/* Hierarchies of variables, whose branches are the candidates for blocks. See "Choosing the
 * partition" in docs/blocks.md. */
#ifndef PRC_LINKAGE_H
#define PRC_LINKAGE_H

#include "partition/pairs.h"

/* Each is blind to some kind of block. */
typedef enum prc_linkage {
    PRC_LINK_STRONGEST, /* the strongest correlation: trees and chains */
    PRC_LINK_MARGINAL,  /* the mean squared correlation: common factors */
    PRC_LINK_PARTIAL,   /* the mean squared partial correlation: dense blocks */
    PRC_LINKAGES
} prc_linkage;

typedef struct prc_branch {
    int left, right; /* earlier branches; -1 at a leaf */
    int first, size; /* its variables among the hierarchy's `leaves` */
    double closeness;
} prc_branch;

/* Of m variables: m leaves, then m - 1 joins that end with the root. */
typedef struct prc_hierarchy {
    prc_branch *branches;
    int *leaves;
    int *stack, *branch_of; /* workspace */
} prc_hierarchy;

void prc_hierarchy_init(prc_pool *pool, int p, prc_hierarchy *hierarchy);

/* The matrix whose squares say how close two variables are. */
const double *prc_closeness_roots(const prc_pairs *pairs, prc_linkage linkage);

/* Joins the indices below `count` by chains of nearest neighbours (Murtagh 1983), in O(count^2).
 * Two branches are as close as their `strongest` pair, or else as their mean one. Overwrites
 * `closeness`. */
void prc_hierarchy_join(prc_hierarchy *hierarchy, bool strongest, int count, double *closeness);

/* The same for some variables, which become the leaves. `scratch` holds count^2. */
void prc_hierarchy_build(prc_hierarchy *hierarchy, const prc_pairs *pairs, prc_linkage linkage,
                         int count, const int *members, double *scratch);

/* Labels `count` leaves by the branches that remain when the loosest joins are undone. */
void prc_hierarchy_cut(prc_hierarchy *hierarchy, int count, int parts, int *label);

#endif
