#include "partition/moves.h"

#include <math.h>
#include <string.h>

#include "partition/order.h"

/* The closest block by each linkage, and the second closest by the marginal one. */
#define PARTNERS (PRC_LINKAGES + 1)
/* The loosest joins of each hierarchy that are tried as splits. */
#define SPLITS 4
/* Blocks are charged this share of the mean closeness. All of it would leave large ones no turn. */
#define BACKGROUND_SHARE 0.7
/* A variable is plainly at home if its best tie there leads all others by this log likelihood
 * ratio, or if its mean tie there is so many times the best elsewhere, plus one. */
#define CLEAR_LEAD 10.0
#define CLEAR_RATIO 2.0
/* Empty ties added to each block's mean, so that one chance tie does not make a small block close.
 */
#define PRIOR_TIES 3
/* In a block of this size a move is dear, so a variable that is plainly at home is not tried. */
#define DEAR_BLOCK 24

precisio_status prc_moves_init(prc_context *context, prc_pool *pool, prc_partition *partition,
                               prc_moves *moves)
{
    *moves = (prc_moves){.context = context, .partition = partition};
    prc_hierarchy_init(pool, partition->p, &moves->hierarchy);
    moves->set = PRC_NEW(pool, int, partition->p);
    moves->members = PRC_NEW(pool, int, partition->p);
    moves->affinity = PRC_NEW(pool, double, partition->p);
    return PRC_CHECK(context, pool);
}

/* Whether a variable has a strong tie inside its block, or strong ties on average, and none such
 * outside. */
static bool is_settled(prc_moves *moves, int i)
{
    const prc_partition *partition = moves->partition;
    int p = partition->p, own = partition->label[i];
    if (partition->parts[own].size < DEAR_BLOCK) {
        return false;
    }
    const double *information = partition->scorer.pairs->information + i * p;
    double *mean = moves->affinity, inside = 0, outside = log(p), mean_outside = 1;
    memset(mean, 0, (size_t)p * sizeof *mean);
    for (int j = 0; j < p; j++) {
        int b = partition->label[j];
        mean[b] += information[j] / (partition->parts[b].size + PRIOR_TIES);
        if (b == own) {
            inside = information[j] > inside ? information[j] : inside;
        } else {
            outside = information[j] > outside ? information[j] : outside;
            mean_outside = mean[b] > mean_outside ? mean[b] : mean_outside;
        }
    }
    return inside > outside + CLEAR_LEAD || mean[own] > CLEAR_RATIO * mean_outside + 1;
}

/* The other block that is closest to some variables of one block, or -1. A mean closeness is judged
 * by how many standard errors it stands above the rest, so that large blocks get their turn. */
static int closest_block(prc_moves *moves, prc_linkage linkage, int count, const int *members,
                         int skipped)
{
    const prc_partition *partition = moves->partition;
    int p = partition->p, own = partition->label[members[0]];
    double *affinity = moves->affinity, mean = 0;
    memset(affinity, 0, (size_t)p * sizeof *affinity);
    for (int a = 0; a < count; a++) {
        const double *roots =
            prc_closeness_roots(partition->scorer.pairs, linkage) + members[a] * p;
        for (int j = 0; j < p; j++) {
            int b = partition->label[j];
            double x = b == own ? 0 : roots[j] * roots[j];
            affinity[b] = linkage != PRC_LINK_STRONGEST ? affinity[b] + x
                          : x > affinity[b]             ? x
                                                        : affinity[b];
            mean += x;
        }
    }
    mean /= fmax(p - partition->parts[own].size, 1);
    int best = -1;
    for (int b = 0; b < p; b++) {
        int size = partition->parts[b].size;
        if (size == 0 || b == own || b == skipped) {
            continue;
        }
        if (linkage != PRC_LINK_STRONGEST) {
            affinity[b] = (affinity[b] - BACKGROUND_SHARE * mean * size) / sqrt(size);
        }
        best = best < 0 || affinity[b] > affinity[best] ? b : best;
    }
    return best;
}

/* Offers some variables of one block to the closest blocks, until a move is made. */
static precisio_status offer(prc_moves *moves, int count, const int *members)
{
    const prc_partition *partition = moves->partition;
    const prc_part *home = &partition->parts[partition->label[members[0]]];
    uint64_t key = home->key;
    int partners[PARTNERS];
    for (int t = 0; t < PARTNERS && home->key == key; t++) {
        partners[t] = t < PRC_LINKAGES ? closest_block(moves, (prc_linkage)t, count, members, -1)
                                       : closest_block(moves, PRC_LINK_MARGINAL, count, members,
                                                       partners[PRC_LINK_MARGINAL]);
        if (partners[t] < 0) {
            continue;
        }
        int size = prc_partition_members(partition, partners[t], moves->set);
        for (int a = 0; a < count; a++) {
            moves->set[size++] = members[a];
        }
        moves->visit(moves, size, moves->set);
    }
    return prc_progress(moves->context, moves->progress);
}

precisio_status prc_moves_release(prc_moves *moves)
{
    const prc_partition *partition = moves->partition;
    precisio_status status = PRECISIO_OK;
    for (int i = 0; i < partition->p && status == PRECISIO_OK; i++) {
        if (partition->parts[partition->label[i]].size > 1 && !is_settled(moves, i)) {
            moves->visit(moves, 1, &i);
            status = prc_progress(moves->context, moves->progress);
        }
    }
    return status;
}

precisio_status prc_moves_transfer(prc_moves *moves)
{
    precisio_status status = PRECISIO_OK;
    for (int i = 0; i < moves->partition->p && status == PRECISIO_OK; i++) {
        if (!is_settled(moves, i)) {
            status = offer(moves, 1, &i);
        }
    }
    return status;
}

precisio_status prc_moves_merge_one(prc_moves *moves, int label)
{
    int count = prc_partition_members(moves->partition, label, moves->members);
    return count > 0 ? offer(moves, count, moves->members) : PRECISIO_OK;
}

precisio_status prc_moves_merge(prc_moves *moves)
{
    precisio_status status = PRECISIO_OK;
    for (int b = 0; b < moves->partition->p && status == PRECISIO_OK; b++) {
        status = prc_moves_merge_one(moves, b);
    }
    return status;
}

/* The smaller side of the loosest join that parts two or more variables from as many, which is then
 * struck off; or NULL. */
static const prc_branch *take_loosest(prc_hierarchy *hierarchy, int count)
{
    prc_branch *branches = hierarchy->branches, *loosest = NULL;
    const prc_branch *side = NULL;
    for (int index = count; index < 2 * count - 1; index++) {
        const prc_branch *left = &branches[branches[index].left];
        const prc_branch *right = &branches[branches[index].right];
        const prc_branch *smaller = left->size < right->size ? left : right;
        if (smaller->size > 1 &&
            branches[index].closeness < (side ? loosest->closeness : INFINITY)) {
            loosest = &branches[index];
            side = smaller;
        }
    }
    if (side != NULL) {
        loosest->closeness = INFINITY;
    }
    return side;
}

/* Cuts a chain at its weakest step. No hierarchy has that cut where chance ties between the middles
 * of its pieces are stronger. */
static void cut_chain(prc_moves *moves, int label)
{
    const prc_pairs *pairs = moves->partition->scorer.pairs;
    const int count = prc_partition_members(moves->partition, label, moves->members);
    int *order = moves->partition->scorer.order;
    prc_order_chain(pairs, count, moves->members, order);
    const int length = prc_order_weakest(pairs, count, order) + 1;
    memcpy(moves->set, order, (size_t)length * sizeof *order);
    moves->visit(moves, length, moves->set);
}

precisio_status prc_moves_split(prc_moves *moves)
{
    prc_partition *partition = moves->partition;
    prc_hierarchy *hierarchy = &moves->hierarchy;
    precisio_status status = PRECISIO_OK;
    for (int b = 0; b < partition->p; b++) {
        if (partition->parts[b].size > 3 &&
            partition->parts[b].evidence.best / PRC_STRENGTHS == PRC_BLOCK_CHAIN) {
            cut_chain(moves, b);
        }
        for (int linkage = 0; linkage < PRC_LINKAGES && partition->parts[b].size > 3; linkage++) {
            int count = prc_partition_members(partition, b, moves->members);
            prc_hierarchy_build(hierarchy, partition->scorer.pairs, (prc_linkage)linkage, count,
                                moves->members, partition->scorer.matrix);
            for (int t = 0; t < SPLITS; t++) {
                const prc_branch *side = take_loosest(hierarchy, count);
                if (side != NULL) {
                    moves->visit(moves, side->size, hierarchy->leaves + side->first);
                }
                PRC_TRY(prc_progress(moves->context, moves->progress));
            }
        }
    }
done:
    return status;
}
