/* Nearly independent modules, for blocks that the data show to be connected. The cheapest cut of
 * such a block frees single variables, so these cuts are normalised by the weight on either side
 * (Shi and Malik 2000). The weights are fourth powers of the correlations, less chance, so that the
 * many weak ones, from noise or a common factor, do not outweigh the strong. */
#ifndef PRC_MODULES_H
#define PRC_MODULES_H

#include "partition/pairs.h"

/* Divides the blocks in `label`, which run from 0 to `count` - 1, until there are `wanted`. */
precisio_status prc_modules_divide(prc_context *context, const prc_pairs *pairs, int count,
                                   int wanted, int *label);

/* The share of all weight that lies within modules, less the share expected by chance (Newman and
 * Girvan 2004). `work` holds p. */
double prc_modularity(const prc_pairs *pairs, const int *label, double *work);

#endif
