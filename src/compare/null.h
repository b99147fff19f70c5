/* The groups' latent rows, were there one network. Rows from a group's own posterior carry its
 * chance differences into the cells that it did not observe, and so are not exchangeable. */
#ifndef PRC_NULL_H
#define PRC_NULL_H

#include "observe/dataset.h"
#include "sampler/posterior.h"

/* Writes each group with its latent state drawn again, at the groups' mean partial correlations. */
precisio_status prc_null_draw(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                              const prc_posterior *posteriors, uint64_t seed, prc_group *groups);

#endif
