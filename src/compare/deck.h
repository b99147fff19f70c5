/* The rows that shuffles are dealt from. */
#ifndef PRC_DECK_H
#define PRC_DECK_H

#include "observe/dataset.h"

/* A copy of the dataset for prc_dataset_shuffle. Treating each group by itself before pooling makes
 * the shuffles show fewer chance differences than the real groups do, in two ways:
 *
 * - Separate normal scores blur strong correlations. So where the groups' margins are alike, the
 * raw rows are dealt instead, which is exact.
 * - A standard deviation grows with an outlier, and so tames it. So else each group's variables are
 *   scaled by the spread of their bulk. */
precisio_status prc_deck_make(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                              prc_dataset *deck);

#endif
