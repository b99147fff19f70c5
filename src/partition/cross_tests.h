/* Tests for correlation between blocks. Two blocks can each fit a model well and still depend on
 * one another, as two correlated factors do, in a way that no model of their union describes. So
 * each block is summed up in a few linear features, and those of different blocks are tested. Under
 * independence the mean of their Bayes factors has expectation one, whatever goes on inside the
 * blocks. A round is O(p sum size^2). See "Between blocks" in docs/blocks.md. */
#ifndef PRC_CROSS_TESTS_H
#define PRC_CROSS_TESTS_H

#include "partition/partition.h"

/* Merges the blocks between which the tests find dependence in `pairs`, which need not be the
 * partition's own, and raises `together` to match. */
precisio_status prc_merge_correlated(prc_context *context, const prc_pairs *pairs,
                                     prc_partition *partition, double *together);

#endif
