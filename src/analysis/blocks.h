/* The part of `blocks` that `analyze` shares. */
#ifndef PRC_ANALYSIS_BLOCKS_H
#define PRC_ANALYSIS_BLOCKS_H

#include "analysis/verbs.h"

/* Refuses options that do not fit the dataset. Call it before any long step. */
precisio_status prc_analysis_check_blocks(const prc_analysis *analysis);

/* Chooses the blocks of the analysis's dataset, with its groups pooled, and adds the graphs and the
 * blocks' tables, summary figures and findings to the result. `posterior` may be NULL; it is used
 * only when the dataset has one group. */
precisio_status prc_analysis_blocks(prc_analysis *analysis, const prc_posterior *posterior,
                                    const prc_graph *graphs);

#endif
