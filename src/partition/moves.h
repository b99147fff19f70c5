/* The moves worth scoring from a partition. Each is shown to a visitor as the set of variables that
 * would become a block; the visitor may make the move. See "Choosing the partition" in
 * docs/blocks.md. */
#ifndef PRC_MOVES_H
#define PRC_MOVES_H

#include "partition/linkage.h"
#include "partition/partition.h"

typedef struct prc_moves prc_moves;
typedef void (*prc_visitor)(prc_moves *moves, int count, const int *set);

struct prc_moves {
    prc_context *context;
    prc_partition *partition;
    prc_visitor visit;
    void *state;     /* the visitor's own */
    double progress; /* to report meanwhile */
    prc_hierarchy hierarchy;
    int *set, *members;
    double *affinity;
};

precisio_status prc_moves_init(prc_context *context, prc_pool *pool, prc_partition *partition,
                               prc_moves *moves);

/* Each variable alone. */
precisio_status prc_moves_release(prc_moves *moves);
/* Each variable with the blocks closest to it. */
precisio_status prc_moves_transfer(prc_moves *moves);
/* One block, or each, with the blocks closest to it. */
precisio_status prc_moves_merge_one(prc_moves *moves, int label);
precisio_status prc_moves_merge(prc_moves *moves);
/* The loosest branches of each block's hierarchies. */
precisio_status prc_moves_split(prc_moves *moves);

#endif
