#include "partition/search.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "partition/moves.h"

/* A climb seldom needs ten rounds. The first few run under a fixed prior. */
#define MAX_ROUNDS 30
#define FIRST_ROUNDS 3
/* Fine and coarse hierarchies, every variable alone, and one block. */
#define STARTS 4
/* A branch is scored when it has grown by one part in so many since the last. */
#define GROWTH 8
/* The moves from a mode that are told apart, for each variable. Few more are ever offered. */
#define MOVES_FOR_EACH 16
/* A smaller difference of scores is rounding error. */
#define LEAST_GAIN 1e-6
/* A start that favours large blocks finds weak ones, but is slow in a wide table. */
#define MOST_FOR_COARSE_START 300
/* A partition whose score is lower by this much is no rival. */
#define FAR_BEHIND 25.0
/* The masses of distant modes are compared only roughly, so their odds are flattened. */
#define TEMPERING 0.5
/* Resizing looks at all moves only within this many steps of its goal. */
#define CAREFUL_STEPS 10
/* The most score that a split may lose. */
#define PLAUSIBLE_LOSS 8.0
/* A move that loses this much changes no probability in its first four places. */
#define NEGLIGIBLE (-12.0)

static precisio_status visit_all(prc_moves *moves, prc_visitor visit, void *state)
{
    precisio_status status = PRECISIO_OK;
    moves->visit = visit;
    moves->state = state;
    PRC_TRY(prc_moves_merge(moves));
    PRC_TRY(prc_moves_split(moves));
    PRC_TRY(prc_moves_transfer(moves));
    PRC_TRY(prc_moves_release(moves));
done:
    return status;
}

static void take_if_better(prc_moves *moves, int count, const int *set)
{
    if (prc_partition_gain(moves->partition, count, set, NULL) > LEAST_GAIN) {
        prc_partition_carve(moves->partition, count, set);
    }
}

static precisio_status climb(prc_moves *moves, int rounds)
{
    precisio_status status = PRECISIO_OK;
    double score = -INFINITY;
    for (int round = 0; round < rounds && prc_partition_score(moves->partition) > score; round++) {
        score = prc_partition_score(moves->partition);
        PRC_TRY(visit_all(moves, take_if_better, NULL));
        prc_partition_assign(moves->partition, moves->partition->label); /* ends any shortcut */
    }
done:
    return status;
}

/* The best way to cut one branch of a hierarchy into blocks. */
typedef struct cut {
    double score;
    bool whole;
    bool covered;    /* by a larger branch that is kept whole */
    prc_part scored; /* the largest branch within it that was scored */
} cut;

/* Cuts a hierarchy of all the variables where the score is highest, by dynamic programming, and
 * adopts each of its blocks that improves the partition. A branch that has grown by little is not
 * scored, which keeps the total at O(p^3). */
static precisio_status adopt_branches(prc_moves *moves, prc_linkage linkage, cut *cuts)
{
    prc_partition *partition = moves->partition;
    prc_hierarchy *hierarchy = &moves->hierarchy;
    precisio_status status = PRECISIO_OK;
    int p = partition->p, root = 2 * p - 2;
    for (int i = 0; i < p; i++) {
        moves->members[i] = i;
        cuts[i] = (cut){partition->bonus, true, false, {.size = 1}};
    }
    prc_hierarchy_build(hierarchy, partition->scorer.pairs, linkage, p, moves->members,
                        partition->scorer.matrix);
    for (int index = p; index <= root; index++) {
        const prc_branch *branch = &hierarchy->branches[index];
        const cut *left = &cuts[branch->left], *right = &cuts[branch->right];
        cut *own = &cuts[index];
        *own = (cut){left->score + right->score, false, false,
                     left->scored.size > right->scored.size ? left->scored : right->scored};
        if (index == root || branch->size >= own->scored.size + own->scored.size / GROWTH) {
            double whole = partition->bonus + prc_partition_worth(partition, branch->size,
                                                                  hierarchy->leaves + branch->first,
                                                                  &own->scored);
            own->whole = whole > own->score;
            own->score = fmax(whole, own->score);
            PRC_TRY(prc_progress(moves->context, moves->progress));
        }
    }
    for (int index = root; index >= p; index--) {
        const prc_branch *branch = &hierarchy->branches[index];
        if (cuts[index].whole && !cuts[index].covered) {
            take_if_better(moves, branch->size, hierarchy->leaves + branch->first);
        }
        cuts[branch->left].covered = cuts[branch->right].covered =
            cuts[index].whole || cuts[index].covered;
    }
done:
    return status;
}

/* The odds against the present partition, summed for each pair over the moves that would join or
 * part it. */
typedef struct neighbourhood {
    double *odds;
    double
        log_mass; /* of the neighbourhood over that of the partition, were the moves independent */
    uint64_t *seen; /* outcomes, since several moves can lead to one partition */
    int seen_count, capacity;
    bool *moving;
} neighbourhood;

static void add_odds(prc_moves *moves, int count, const int *set)
{
    neighbourhood *near = moves->state;
    prc_partition *partition = moves->partition;
    uint64_t outcome = 0;
    double gain = prc_partition_gain(partition, count, set, &outcome);
    if (gain < NEGLIGIBLE || near->seen_count == near->capacity) {
        return;
    }
    for (int s = 0; s < near->seen_count; s++) {
        if (near->seen[s] == outcome) {
            return;
        }
    }
    near->seen[near->seen_count++] = outcome;
    int p = partition->p;
    double odds = exp(fmin(gain, 0));
    near->log_mass += log1p(odds);
    memset(near->moving, 0, (size_t)p * sizeof *near->moving);
    for (int a = 0; a < count; a++) {
        near->moving[set[a]] = true;
    }
    for (int a = 0; a < count; a++) {
        int i = set[a];
        for (int j = 0; j < p; j++) {
            bool joined = partition->label[i] == partition->label[j];
            if (joined != near->moving[j] && (joined || j < i)) {
                near->odds[i * p + j] += odds;
                near->odds[j * p + i] += odds;
            }
        }
    }
}

/* The local modes found so far. */
typedef struct modes {
    int count;
    double scores[STARTS];
    double best_score, log_mass;
    int *best;
    double *together;
    neighbourhood near;
    cut *cuts;
} modes;

/* Mixes the present partition and its neighbours into `together`, by their posterior mass. */
static precisio_status add_mode(prc_moves *moves, modes *found)
{
    const prc_partition *partition = moves->partition;
    neighbourhood *near = &found->near;
    int p = partition->p;
    double score = prc_partition_score(partition);
    for (int m = 0; m < found->count; m++) {
        if (fabs(score - found->scores[m]) < LEAST_GAIN || score < found->scores[m] - FAR_BEHIND) {
            return PRECISIO_OK;
        }
    }
    memset(near->odds, 0, prc_square(p) * sizeof *near->odds);
    near->seen_count = 0;
    near->log_mass = score;
    precisio_status status = visit_all(moves, add_odds, near);
    found->scores[found->count++] = score;
    found->log_mass = prc_log_add(found->log_mass, TEMPERING * near->log_mass);
    double share = exp(TEMPERING * near->log_mass - found->log_mass);
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < p; j++) {
            double stays = 1 / (1 + near->odds[i * p + j]);
            double joined = partition->label[i] == partition->label[j] ? stays : 1 - stays;
            found->together[i * p + j] += share * (joined - found->together[i * p + j]);
        }
    }
    if (score > found->best_score) {
        found->best_score = score;
        memcpy(found->best, partition->label, (size_t)p * sizeof *found->best);
    }
    return status;
}

/* Under the learned prior the first block is the hardest to form, so no climb from single variables
 * would reach many weak blocks. This one begins under a fixed prior. */
static precisio_status start_from_hierarchies(prc_moves *moves, modes *found, const int *alone,
                                              double bonus)
{
    precisio_status status = PRECISIO_OK;
    prc_partition_assign(moves->partition, alone);
    moves->partition->bonus = bonus;
    for (int linkage = PRC_LINKAGES - 1; linkage >= 0; linkage--) {
        PRC_TRY(adopt_branches(moves, (prc_linkage)linkage, found->cuts));
        moves->progress += 0.05;
    }
    PRC_TRY(climb(moves, FIRST_ROUNDS));
    moves->progress += 0.2;
    moves->partition->bonus = NAN;
    PRC_TRY(climb(moves, MAX_ROUNDS));
    status = add_mode(moves, found);
done:
    return status;
}

/* Climbs from the labels only if they are a rival as they stand. */
static precisio_status start_from_labels(prc_moves *moves, modes *found, const int *labels)
{
    prc_partition_assign(moves->partition, labels);
    if (prc_partition_score(moves->partition) < found->best_score - FAR_BEHIND) {
        return PRECISIO_OK;
    }
    precisio_status status = climb(moves, MAX_ROUNDS);
    return status == PRECISIO_OK ? add_mode(moves, found) : status;
}

precisio_status prc_search_blocks(prc_context *context, prc_partition *partition, double *together)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    prc_moves moves;
    int p = partition->p;
    modes found = {.best_score = -INFINITY,
                   .log_mass = -INFINITY,
                   .best = PRC_NEW(&pool, int, p),
                   .together = together,
                   .near = {.odds = PRC_NEW(&pool, double, prc_square(p)),
                            .seen = PRC_NEW(&pool, uint64_t, MOVES_FOR_EACH * p),
                            .capacity = MOVES_FOR_EACH * p,
                            .moving = PRC_NEW(&pool, bool, p)},
                   .cuts = PRC_NEW(&pool, cut, 2 * p)};
    int *alone = prc_pool_copy(&pool, partition->label, (size_t)p, sizeof *alone);
    int *whole = PRC_NEW(&pool, int, p);
    PRC_TRY(prc_moves_init(context, &pool, partition, &moves));
    memset(together, 0, prc_square(p) * sizeof *together);
    PRC_TRY(start_from_hierarchies(&moves, &found, alone, log(p)));
    if (p <= MOST_FOR_COARSE_START) {
        PRC_TRY(start_from_hierarchies(&moves, &found, alone, 0.5 * log(p)));
    }
    PRC_TRY(start_from_labels(&moves, &found, alone));
    PRC_TRY(start_from_labels(&moves, &found, whole));
    prc_partition_assign(partition, found.best);
done:
    prc_pool_free(&pool);
    return status;
}

typedef struct best_move {
    double gain;
    int count;
    int *set;
} best_move;

static void keep_best(prc_moves *moves, int count, const int *set)
{
    best_move *best = moves->state;
    double gain = prc_partition_gain(moves->partition, count, set, NULL);
    if (gain > best->gain) {
        best->gain = gain;
        best->count = count;
        memcpy(best->set, set, (size_t)count * sizeof *set);
    }
}

static int smallest_block(const prc_partition *partition)
{
    int smallest = partition->label[0];
    for (int b = 0; b < partition->p; b++) {
        int size = partition->parts[b].size;
        smallest = size > 0 && size < partition->parts[smallest].size ? b : smallest;
    }
    return smallest;
}

precisio_status prc_search_resize(prc_context *context, prc_partition *partition, int count)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    prc_moves moves;
    best_move best = {.set = PRC_NEW(&pool, int, partition->p)};
    PRC_TRY(prc_moves_init(context, &pool, partition, &moves));
    moves.visit = keep_best;
    moves.state = &best;
    moves.progress = 0.9;
    while (partition->count != count && partition->count + CAREFUL_STEPS >= count) {
        best.count = 0;
        best.gain = partition->count < count ? -PLAUSIBLE_LOSS : -INFINITY;
        if (partition->count < count) {
            PRC_TRY(prc_moves_split(&moves));
            PRC_TRY(prc_moves_release(&moves));
        } else if (partition->count > count + CAREFUL_STEPS) {
            PRC_TRY(prc_moves_merge_one(&moves, smallest_block(partition)));
        } else {
            PRC_TRY(prc_moves_merge(&moves));
        }
        if (best.count == 0) {
            break;
        }
        prc_partition_carve(partition, best.count, best.set);
    }
done:
    prc_pool_free(&pool);
    return status;
}
