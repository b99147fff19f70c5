#include "partition/partition.h"

#include <math.h>
#include <string.h>

#include <gsl/gsl_sf_gamma.h>

#include "base/random.h"

/* From this size on, a block that differs little from a known one is scored by that one's plausible
 * models alone. */
#define LARGE_BLOCK 24
/* From this size on, a small change to a graph is scored by a formula instead, at O(p). */
#define HUGE_BLOCK 128
/* Two sets that share so many variables, and half of each, are of one kind. Only its strength is
 * then left to try. */
#define VAST_OVERLAP 200

/* A change is slight if the block is so many times larger. */
#define SLIGHT 16
/* Slots for scored sets, for each variable. A climb scores a few dozen sets for each. */
#define MEMOS_FOR_EACH 256

/* Departures from the prior on partitions, in log odds, which simulation set (bench/blocks.R). It
 * leans towards more blocks, and keeps single variables single once there are more than a few,
 * since a link too weak to show is no link. */
#define FOR_EACH_BLOCK 0.5
#define FOR_EACH_SINGLE 0.3
#define FEW_SINGLES 4
/* It favours the two plain answers: no dependence at all, by e^2 sqrt(p), and one block, by a power
 * of p over the size at which that needs no favour. */
#define FOR_NO_DEPENDENCE 2.0
#define ONE_BLOCK_POWER 1.6
#define ONE_BLOCK_SIZE 8.0
/* It takes back some of the reward for merging blocks above a small size, which chance links would
 * collect. */
#define SIZE_POWER 2.0
#define SMALL_SIZE 3.0

/* The evidence of sets already scored. A new entry replaces whatever had its slot. */
typedef struct prc_memo {
    uint64_t key;
    prc_evidence evidence;
} prc_memo;

precisio_status prc_partition_init(prc_context *context, prc_pool *pool, const prc_pairs *pairs,
                                   prc_partition *partition)
{
    int p = pairs->p;
    *partition = (prc_partition){
        .p = p, .count = p, .singles = p, .bonus = NAN, .memo_count = MEMOS_FOR_EACH * (size_t)p};
    partition->label = PRC_NEW(pool, int, p);
    partition->parts = PRC_NEW(pool, prc_part, p);
    partition->keys = PRC_NEW(pool, uint64_t, p);
    partition->memos = PRC_NEW(pool, prc_memo, partition->memo_count);
    partition->taken = PRC_NEW(pool, int, p);
    partition->members = PRC_NEW(pool, int, p);
    partition->touched = PRC_NEW(pool, int, p);
    partition->moving = PRC_NEW(pool, bool, p);
    prc_scorer_init(pool, pairs, &partition->scorer);
    if (pool->failed) {
        return PRC_NO_MEMORY(context);
    }
    for (int i = 0; i < p; i++) {
        partition->label[i] = i;
        partition->keys[i] = prc_seed_branch(0, (uint64_t)i);
        partition->parts[i] = (prc_part){1, partition->keys[i], {0, 0, PRC_EVERY_MODEL}};
    }
    return PRECISIO_OK;
}

int prc_partition_members(const prc_partition *partition, int label, int *members)
{
    return prc_labels_members(partition->p, partition->label, label, members);
}

static prc_memo *memo_of(const prc_partition *partition, uint64_t key)
{
    return &partition->memos[key % partition->memo_count];
}

/* Scores the first `count` of the partition's `members`. */
static prc_part score_members(prc_partition *partition, int count, prc_model_set models)
{
    prc_part part = {.size = count};
    for (int a = 0; a < count; a++) {
        part.key += partition->keys[partition->members[a]];
    }
    if (count < 2) {
        part.evidence.plausible = PRC_EVERY_MODEL;
        return part;
    }
    prc_memo *memo = memo_of(partition, part.key);
    if (memo->key != part.key) {
        memo->key = part.key;
        memo->evidence = prc_block_evidence(&partition->scorer, count, partition->members, models);
    }
    part.evidence = memo->evidence;
    return part;
}

/* The prior takes any number of single variables and, for the rest, follows Miller and Harrison
 * (2018): any number of blocks, and any list of sizes given their number. Both numbers are thus
 * learned, so noise is not pressed into blocks nor a few large blocks torn up. */
static double count_prior(const prc_partition *partition, int count, int singles)
{
    if (!isnan(partition->bonus)) {
        return partition->bonus * count;
    }
    int blocks = count - singles, joined = partition->p - singles;
    double prior = gsl_sf_lnfact((unsigned)singles) + FOR_EACH_BLOCK * blocks +
                   FOR_EACH_SINGLE * fmax(singles - FEW_SINGLES, 0);
    if (blocks == 0) {
        return prior + FOR_NO_DEPENDENCE + 0.5 * log(partition->p);
    }
    return prior + gsl_sf_lnfact((unsigned)blocks) -
           gsl_sf_lnchoose((unsigned)(joined - blocks - 1), (unsigned)blocks - 1) +
           (count == 1 ? ONE_BLOCK_POWER * log(partition->p / ONE_BLOCK_SIZE) : 0);
}

static double worth(const prc_part *part)
{
    return part->evidence.value + gsl_sf_lnfact((unsigned)part->size) +
           SIZE_POWER * log(fmax(part->size / SMALL_SIZE, 1));
}

/* Replaces the block of a label, and keeps the counts. */
static void set_part(prc_partition *partition, int label, prc_part part)
{
    int before = partition->parts[label].size;
    partition->count += (part.size > 0) - (before > 0);
    partition->singles += (part.size == 1) - (before == 1);
    partition->parts[label] = part;
}

void prc_partition_assign(prc_partition *partition, const int *label)
{
    memmove(partition->label, label, (size_t)partition->p * sizeof *label);
    for (int b = 0; b < partition->p; b++) {
        int count = prc_partition_members(partition, b, partition->members);
        set_part(partition, b, score_members(partition, count, PRC_EVERY_MODEL));
    }
}

double prc_partition_score(const prc_partition *partition)
{
    double score = count_prior(partition, partition->count, partition->singles);
    for (int b = 0; b < partition->p; b++) {
        score += worth(&partition->parts[b]);
    }
    return score;
}

double prc_partition_evidence(const prc_partition *partition)
{
    double evidence = 0;
    for (int b = 0; b < partition->p; b++) {
        evidence += partition->parts[b].evidence.value;
    }
    return evidence;
}

/* Marks the set as moving, and lists the labels that it draws on. Gives their number. */
static int begin_move(prc_partition *partition, int count, const int *set)
{
    int touched = 0;
    memset(partition->moving, 0, (size_t)partition->p * sizeof *partition->moving);
    memset(partition->taken, 0, (size_t)partition->p * sizeof *partition->taken);
    for (int a = 0; a < count; a++) {
        int label = partition->label[set[a]];
        partition->moving[set[a]] = true;
        if (partition->taken[label]++ == 0) {
            partition->touched[touched++] = label;
        }
    }
    return touched;
}

static bool is_slight(int change, int size)
{
    return SLIGHT * change <= size;
}

static prc_model_set models_like(const prc_part *known, int shared, int size)
{
    bool alike = shared >= LARGE_BLOCK && is_slight(known->size + size - 2 * shared, shared);
    bool akin = shared >= VAST_OVERLAP && 2 * shared >= size && 2 * shared >= known->size;
    return alike  ? known->evidence.plausible
           : akin ? prc_models_widen(known->evidence.plausible)
                  : PRC_EVERY_MODEL;
}

/* Lists the variables that are moving or not, and in that block or not. */
static int select_members(const prc_partition *partition, bool moving, int label, bool inside,
                          int *members)
{
    int count = 0;
    for (int i = 0; i < partition->p; i++) {
        if (partition->moving[i] == moving && (partition->label[i] == label) == inside) {
            members[count++] = i;
        }
    }
    return count;
}

static bool takes_graft(const prc_part *part, int branch_size)
{
    return part->size >= HUGE_BLOCK && prc_evidence_is_graph(&part->evidence) &&
           is_slight(branch_size, part->size);
}

/* A graph that gains the other moving variables (`sign` 1), or loses its own (-1). */
static prc_part score_graft(prc_partition *partition, int label, int sign)
{
    prc_part part = partition->parts[label];
    int *members = partition->members;
    int size = select_members(partition, true, label, sign < 0, members);
    int rest = select_members(partition, sign > 0, label, true, members + size);
    if (size > 0) {
        prc_part branch = score_members(partition, size, PRC_EVERY_MODEL);
        double graft = prc_graft_evidence(partition->scorer.pairs, &part.evidence, rest,
                                          members + size, size, members);
        part.size += sign * size;
        part.key += (uint64_t)sign * branch.key;
        part.evidence.value += sign * (branch.evidence.value + graft);
    }
    return part;
}

static prc_part score_moving(prc_partition *partition, int count, int touched, prc_model_set models)
{
    for (int t = 0; t < touched; t++) {
        int label = partition->touched[t];
        const prc_part *part = &partition->parts[label];
        if (partition->taken[label] == part->size && takes_graft(part, count - part->size)) {
            return score_graft(partition, label, 1);
        }
        prc_model_set like = models_like(part, partition->taken[label], count);
        models = like == PRC_EVERY_MODEL ? models : like;
    }
    select_members(partition, true, -1, false, partition->members);
    return score_members(partition, count, models);
}

static prc_part score_remainder(prc_partition *partition, int label)
{
    const prc_part *part = &partition->parts[label];
    if (takes_graft(part, partition->taken[label])) {
        return score_graft(partition, label, -1);
    }
    int count = partition->taken[label] < part->size
                    ? select_members(partition, false, label, true, partition->members)
                    : 0;
    return score_members(partition, count, models_like(part, count, count));
}

double prc_partition_worth(prc_partition *partition, int count, const int *set, prc_part *part)
{
    /* One block of all is always a rival, so it gets every model. */
    prc_model_set models =
        count < partition->p ? models_like(part, part->size, count) : PRC_EVERY_MODEL;
    *part = score_moving(partition, count, begin_move(partition, count, set), models);
    return worth(part);
}

static uint64_t scramble(const prc_part *part)
{
    return part->size > 0 ? prc_seed_branch(part->key, 0) : 0;
}

double prc_partition_gain(prc_partition *partition, int count, const int *set, uint64_t *outcome)
{
    int touched = begin_move(partition, count, set);
    prc_part formed = score_moving(partition, count, touched, PRC_EVERY_MODEL);
    double gain = worth(&formed);
    uint64_t key = scramble(&formed);
    int blocks = partition->count + 1, singles = partition->singles + (count == 1);
    for (int t = 0; t < touched; t++) {
        const prc_part *before = &partition->parts[partition->touched[t]];
        prc_part after = score_remainder(partition, partition->touched[t]);
        gain += worth(&after) - worth(before);
        key += scramble(&after) - scramble(before);
        blocks -= after.size == 0;
        singles += (after.size == 1) - (before->size == 1);
    }
    if (outcome != NULL) {
        *outcome = key;
    }
    return key == 0 ? 0
                    : gain + count_prior(partition, blocks, singles) -
                          count_prior(partition, partition->count, partition->singles);
}

void prc_partition_carve(prc_partition *partition, int count, const int *set)
{
    int touched = begin_move(partition, count, set);
    prc_part formed = score_moving(partition, count, touched, PRC_EVERY_MODEL);
    for (int t = 0; t < touched; t++) {
        int label = partition->touched[t];
        set_part(partition, label, score_remainder(partition, label));
    }
    int label = 0;
    while (partition->parts[label].size > 0) {
        label++;
    }
    set_part(partition, label, formed);
    for (int i = 0; i < partition->p; i++) {
        partition->label[i] = partition->moving[i] ? label : partition->label[i];
    }
}

void prc_partition_unite(prc_partition *partition, int count, const int *set, double gain)
{
    double wanted = prc_partition_score(partition) + gain;
    prc_partition_carve(partition, count, set);
    prc_part *merged = &partition->parts[partition->label[set[0]]];
    merged->evidence.value += fmax(0, wanted - prc_partition_score(partition));
    *memo_of(partition, merged->key) = (prc_memo){merged->key, merged->evidence};
}
