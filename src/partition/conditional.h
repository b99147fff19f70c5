/* The Bayes factor of each edge given those that are plainly there. See "Trees and sparse graphs"
 * in docs/blocks.md. */
#ifndef PRC_CONDITIONAL_H
#define PRC_CONDITIONAL_H

#include "partition/pairs.h"

/* Fills in `conditional`. */
precisio_status prc_pairs_condition(prc_context *context, prc_pool *pool, prc_pairs *pairs);

#endif
