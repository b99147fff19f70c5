/* Quick partial correlations, for the statistics of a shuffle. Each variable is regressed on the
 * neighbours that it has in all rows together, which no labels change. Each regression estimates a
 * row of the precision matrix, and so the partial correlations of neighbours. Any other pair gets
 * the correlation of its errors. */
#ifndef PRC_LOCAL_H
#define PRC_LOCAL_H

#include "compare/dealer.h"

#define PRC_MOST_LOCAL 12

typedef struct prc_neighbourhood {
    int count, members[PRC_MOST_LOCAL];
    int edges[PRC_MOST_LOCAL]; /* each one's place in the list of edges */
} prc_neighbourhood;

typedef struct prc_local_edge {
    prc_pair ends;
    int regressions; /* that hold it: 1 or 2 */
    double sign;     /* in all rows together */
} prc_local_edge;

typedef struct prc_local {
    int p, edge_count;
    prc_neighbourhood *neighbourhoods;
    prc_local_edge *edges;
    /* The edges, and then the other pairs that are weighed: all of them, but in a wide table. */
    size_t pair_count;
    prc_pair *pairs;
} prc_local;

/* No shuffle of the bundles would change what is chosen here. */
precisio_status prc_local_new(prc_context *context, prc_pool *pool, const prc_dealer *dealer,
                              const prc_bundles *bundles, prc_local *local);

/* A pair's place in the list of edges, or -1. */
int prc_local_find(const prc_local *local, prc_pair ends);

/* Close to Fisher's transform for most correlations, but quick, and finite past 1. */
static inline double prc_nearly_fisher(double r)
{
    return r * (1 + r * r / 3);
}

/* For a table of a deal: writes that transform of each edge's partial correlation, each variable's
 * errors, of length 1, and in `units` (p) their length before. */
void prc_local_regress(const prc_local *local, int rows, const double *table, double *z,
                       double *errors, double *units);

/* Writes the product of each pair's columns. `square` is p by p, or NULL in a wide table. */
void prc_local_multiply(const prc_local *local, int rows, const double *table, double *square,
                        double *products);

#endif
