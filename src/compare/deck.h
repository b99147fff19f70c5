/* The rows that shuffles are dealt from. */
#ifndef PRC_DECK_H
#define PRC_DECK_H

#include "prepare/dataset.h"

/* A copy of the dataset for prc_dataset_shuffle, in which each group's variables are scaled by the
 * spread of their bulk. A standard deviation grows with an outlier, so pooling on that scale tames
 * the outliers: the shuffles would show fewer chance differences than the real groups do. */
precisio_status prc_deck_make(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                              prc_dataset *deck);

#endif
