/* A sweep under a prior that makes each entry normal given a scale of its own (Wang 2012). Entries
 * are drawn one at a time, so a sweep costs O(p^3). */
#ifndef PRC_DENSE_H
#define PRC_DENSE_H

#include "sampler/chain.h"

/* Draws the scales of the open column and writes the prior precision of each entry. It has `spare`
 * for three vectors. */
typedef void (*prc_scale_step)(prc_chain *chain, const prc_column *column, double *spare,
                               double *weights);

typedef struct prc_dense {
    double diagonal_rate;
    prc_scale_step draw_scales;
    /* The log density of K_ij, up to a constant, given what the chain's state holds. */
    double (*log_density)(void *chain, int i, int j, double value);
} prc_dense;

size_t prc_dense_work_size(const prc_chain *chain);
precisio_status prc_dense_sweep(prc_context *context, prc_chain *chain, prc_workspace *work,
                                const prc_dense *prior);

/* The prior precisions of entries that are Laplace with the given rates. `spare` holds two vectors,
 * and `weights` may be `rates`. */
void prc_laplace_weights(const prc_column *column, prc_random *random, const double *rates,
                         double *spare, double *weights);

#endif
