/* A partition of the variables under search, scored by its log posterior: the evidence of its
 * blocks and a prior. Every change to it is one move: some variables leave their blocks to form a
 * new one. See "The prior on partitions" in docs/blocks.md. */
#ifndef PRC_PARTITION_H
#define PRC_PARTITION_H

#include "partition/evidence.h"

typedef struct prc_part {
    int size; /* 0 for a label that is not in use */
    uint64_t key;
    prc_evidence evidence;
} prc_part;

typedef struct prc_partition {
    int p, count;
    int singles;     /* blocks of one variable */
    int *label;      /* of each variable, below p */
    prc_part *parts; /* of each label */
    double bonus;    /* a fixed log prior for each block; NaN to let their number be learned */
    prc_scorer scorer;
    uint64_t *keys; /* of each variable; that of a set is their sum */
    struct prc_memo *memos;
    size_t memo_count;
    int *taken, *members, *touched; /* workspace */
    bool *moving;
} prc_partition;

/* Starts with every variable alone. */
precisio_status prc_partition_init(prc_context *context, prc_pool *pool, const prc_pairs *pairs,
                                   prc_partition *partition);

/* Labels are below p. */
void prc_partition_assign(prc_partition *partition, const int *label);

/* Writes a block's variables in order, and gives their number. */
int prc_partition_members(const prc_partition *partition, int label, int *members);

double prc_partition_score(const prc_partition *partition);

/* The sum of the blocks' evidence alone. */
double prc_partition_evidence(const prc_partition *partition);

/* What a set would add to the score as a block, but for the prior on the number of blocks. `part`
 * holds a subset that was scored, or zeros, and gets the set. */
double prc_partition_worth(prc_partition *partition, int count, const int *set, prc_part *part);

/* The change in score if the set became a block. `outcome` may be NULL; else it gets a key of the
 * partition that would result. */
double prc_partition_gain(prc_partition *partition, int count, const int *set, uint64_t *outcome);

/* Makes the set a block. */
void prc_partition_carve(prc_partition *partition, int count, const int *set);

/* Makes one block of a set of whole blocks, and raises its evidence so that the score gains at
 * least `gain`: for dependence that no model of a whole block describes. */
void prc_partition_unite(prc_partition *partition, int count, const int *set, double gain);

#endif
