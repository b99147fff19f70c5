/* A prior on graphs that learns how many neighbours a variable tends to have.
 *
 * Degrees follow q, a Conway-Maxwell-Poisson law mixed with a heavy tail. The first ranges from
 * geometric through Poisson (random graphs) to nearly constant (chains, grids); the second allows
 * hubs. Graphs with the same degrees share that probability, and are counted as in the
 * configuration model, so a graph of m edges has weight prod_j q(d_j) d_j! / (2m - 1)!!. */
#ifndef PRC_DEGREES_H
#define PRC_DEGREES_H

#include "base/memory.h"
#include "base/random.h"

typedef struct prc_degree_law {
    int p;
    double *parameters; /* log centre, log regularity, and the log odds of the tail */
    double *odds;       /* (d + 1) q(d + 1) / q(d), as prc_sparse takes them */
    double *q, *log_factorial;
    int *histogram;
} prc_degree_law;

prc_degree_law prc_degree_law_bind(int p, prc_arena *arena);
void prc_degree_law_start(const prc_degree_law *law);
/* Draws the parameters given each variable's degree, and brings `odds` up to date. */
void prc_degree_law_update(const prc_degree_law *law, const int *degree, prc_random *random);

#endif
