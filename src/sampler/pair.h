/* A step that draws K_ij together with K_ii and K_jj. When two variables have correlation r, those
 * three entries lie on a ridge that column steps take about 1 / (1 - r^2) sweeps to cross. */
#ifndef PRC_PAIR_H
#define PRC_PAIR_H

#include "sampler/chain.h"

typedef struct prc_pair_prior {
    double least_square;         /* only pairs whose r^2 is above this are visited */
    const double *diagonal_rate; /* for each variable */
    /* Of a value other than zero, up to a constant; with a spike, as a ratio to the spike's mass.
     */
    double (*log_density)(void *user, int i, int j, double value);
    /* Hears of each new value. Without it, the prior has no spike and entries are never zero. */
    void (*changed)(void *user, int i, int j, double value);
    void *user;
} prc_pair_prior;

/* One Metropolis step for each listed pair of a lane: O(p^2) when it is accepted. */
void prc_pairs_update(prc_chain *chain, int group, prc_column *column, const prc_pair_prior *prior);

#endif
