/* The choice of blocks from the data, which the Fiedler prior leaves to its user. See
 * "Choosing the partition" in docs/blocks.md. */
#ifndef PRC_CHOICE_H
#define PRC_CHOICE_H

#include "partition/partition.h"

/* Labels run from 0, largest block first. It points into itself, so it must not be copied. */
typedef struct prc_choice {
    int count;        /* of independent blocks */
    int *block;       /* the most probable partition */
    double *together; /* p by p: the probability that two variables share a block. It is above one
                         half where they do. */
    prc_scatters groups; /* those that were respected or, while `pooled`, all rows as one */
    bool pooled;
    prc_pairs pairs;
    prc_partition partition;
    int *work;
} prc_choice;

/* The choice keeps a pointer to each scatter matrix that it is given. */
precisio_status prc_choice_make(prc_context *context, prc_pool *pool, int p, double n,
                                const double *scatter, prc_choice *choice);

/* Merges the blocks that some of the rows show to be dependent. Pooling would hide an edge that has
 * opposite signs in two groups. */
precisio_status prc_choice_respect(prc_context *context, prc_choice *choice, double n,
                                   const double *scatter);

/* Merges the blocks that `count` pairs of variables join, on evidence from elsewhere that is taken
 * as certain. `ends` holds the two variables of each pair in turn. */
void prc_choice_join(prc_choice *choice, int count, const int *ends);

/* The best partition into `count` parts that the data allow to be independent. `found` is false if
 * there is none. */
precisio_status prc_choice_resize(prc_context *context, prc_choice *choice, int count, int *label,
                                  bool *found);

/* The best partition into `count` parts. Those that the data allow to be independent come first;
 * failing that, connected blocks are divided into modules. */
precisio_status prc_choice_cut(prc_context *context, prc_choice *choice, int count, int *label);

/* A partition's log Bayes factor against independence. */
double prc_choice_evidence(prc_choice *choice, const int *label);

#endif
