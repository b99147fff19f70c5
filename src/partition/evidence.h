/* The evidence that a set of variables is one block: its log Bayes factor against independence.
 *
 * No one cheap model fits every kind of block, and a model that fits badly either tears a block
 * apart or lets strangers in. So the factor is averaged over six, each at several strengths: a
 * dense matrix, a common factor, a shared total, a sparse graph, a tree and a chain. Their closed
 * forms are derived in docs/blocks.md. */
#ifndef PRC_EVIDENCE_H
#define PRC_EVIDENCE_H

#include <stdint.h>

#include "fiedler/labels.h"
#include "partition/pairs.h"

enum {
    PRC_BLOCK_DENSE,
    PRC_BLOCK_FACTOR,
    PRC_BLOCK_BALANCE,
    PRC_BLOCK_SPARSE,
    PRC_BLOCK_TREE,
    PRC_BLOCK_CHAIN,
    PRC_BLOCK_MODELS
};

/* What the log of the sum of the models' factors is lowered by. The blocks of one table tend to be
 * of one kind, so each pays only a part of the price of naming its model; the full price would
 * reward merging them. */
#define PRC_MODEL_PRICE 1.0

/* One bit for each model at each strength: model * PRC_STRENGTHS + strength. */
typedef uint32_t prc_model_set;
#define PRC_EVERY_MODEL UINT32_MAX

typedef struct prc_evidence {
    double value;
    int best;                /* the bit of the model that fits best */
    prc_model_set plausible; /* the models that could matter for a block much like this one */
} prc_evidence;

typedef struct prc_scorer {
    const prc_pairs *pairs;
    double *matrix, *vectors;
    int *order;
} prc_scorer;

void prc_scorer_init(prc_pool *pool, const prc_pairs *pairs, prc_scorer *scorer);

/* O(count^3). Only the given models are tried. */
prc_evidence prc_block_evidence(prc_scorer *scorer, int count, const int *members,
                                prc_model_set models);

/* The same models at all their strengths. */
prc_model_set prc_models_widen(prc_model_set models);

/* Whether the best model is a graph, for which prc_graft_evidence holds. */
bool prc_evidence_is_graph(const prc_evidence *evidence);

/* About how much more evidence there is for a large graph with a small branch joined to it than for
 * the two apart. O(count * branch_count). */
double prc_graft_evidence(const prc_pairs *pairs, const prc_evidence *graph, int count,
                          const int *members, int branch_count, const int *branch);

#endif
