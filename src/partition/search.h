/* The search for the most probable partition: hierarchies give the starts, and moves climb from
 * them. See "Choosing the partition" in docs/blocks.md. */
#ifndef PRC_SEARCH_H
#define PRC_SEARCH_H

#include "partition/partition.h"

/* From a new partition, leaves the best partition found. `together` (p by p) gets the probability
 * that two variables share a block, from the odds of the partitions that are one move away from a
 * local mode. */
precisio_status prc_search_blocks(prc_context *context, prc_partition *partition, double *together);

/* Splits or merges blocks, by the best move at each step, until there are `count`. Merging always
 * gets there. Splitting stops where the data plainly speak against every move. */
precisio_status prc_search_resize(prc_context *context, prc_partition *partition, int count);

#endif
