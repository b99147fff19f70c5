/* The steps of a sparse sweep that change one column, or one pair: see sparse.h. */
#ifndef PRC_SCAN_H
#define PRC_SCAN_H

#include "sampler/likelihood.h"
#include "sampler/sparse.h"

/* One group's side of the open column. */
typedef struct prc_scan_side {
    prc_conditional open;
    const double *units; /* of every variable */
    const double *unit;  /* of each entry */
    const bool *unseen;  /* NULL, or for each entry: it has a label, but stays zero */
    /* For each entry. The prior's precision is zero unless the entry is active. */
    double *seen, *listed_units, *prior_precision, *prior_shift;
    double *pivots, *targets, *positive, *negative;
    /* For each active entry of the range. */
    int count, *active;
    double *rows, *swept;
    int fetched; /* the entry whose row of Q is in the first free slot, or -1 */
    /* Of the entries last weighed: the posterior shares of the spike and each component, were the
     * groups separate; and the part of each component that is above zero. */
    double shares[PRC_SLAB_COMPONENTS + 1][PRC_LANES], above[PRC_SLAB_COMPONENTS][PRC_LANES];
} prc_scan_side;

typedef struct prc_scan {
    const prc_sparse *prior;
    const prc_likelihood *likelihood;
    prc_random *random;
    int p, groups;
    prc_row row; /* the open column; its entries are numbered as its slots are */
    int j;       /* the entry of its diagonal */
    int stride, first, end;
    int edges;
    bool signs;
    double odds_to_join, odds_to_stay; /* the open column's own factor of the prior odds */
    double slab_precision[PRC_SLAB_COMPONENTS], slab_shift[PRC_SLAB_COMPONENTS];
    double slab_factor[PRC_SLAB_COMPONENTS];
    double separate; /* the slab's probability of that, over that of any group having the edge */
    double *odds, *uniforms, *patterns, *spare; /* for each entry */
    prc_scan_side *sides;
    int group; /* whose pairs are being stepped */
} prc_scan;

/* `shared` has what the likelihood took for each group. */
void prc_scan_bind(prc_scan *s, const prc_chain *chain, void *const *shared, prc_arena *arena);
/* At the start of a sweep. The caller sets `edges` and `signs`. */
void prc_scan_start(prc_scan *s, const prc_sparse *prior, prc_random *random);
void prc_scan_column(prc_chain *chain, const prc_workspace *work, prc_scan *s, int j);
/* The steps of pair.h, in every group. */
void prc_scan_pairs(prc_scan *s, prc_chain *chain, prc_workspace *work);

#endif
