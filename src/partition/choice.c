#include "partition/choice.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "partition/conditional.h"
#include "partition/cross_tests.h"
#include "partition/modules.h"
#include "partition/search.h"

/* The p by p matrices that a run holds at once: about ten here, and the rest for the estimate, the
 * description and the result. */
#define MATRICES 22
/* The probability of a pair that the sum over partitions and the best one disagree on is this far
 * from one half, on the side of the best one. */
#define TOSS_UP 0.01

/* Renumbers the blocks, and brings the co-membership into line with them. */
static void settle(prc_choice *choice)
{
    int p = choice->pairs.p;
    choice->count = prc_labels_sort(p, choice->block, choice->work);
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < p; j++) {
            double *together = &choice->together[i * p + j];
            double side = choice->block[i] == choice->block[j] ? 1 : -1;
            if (side * (*together - 0.5) < TOSS_UP) {
                *together = 0.5 + side * TOSS_UP;
            }
        }
    }
}

static precisio_status merge_correlated(prc_context *context, const prc_pairs *pairs,
                                        prc_choice *choice)
{
    precisio_status status =
        prc_merge_correlated(context, pairs, &choice->partition, choice->together);
    memcpy(choice->block, choice->partition.label, (size_t)pairs->p * sizeof(int));
    settle(choice);
    return status;
}

precisio_status prc_choice_make(prc_context *context, prc_pool *pool, int p, double n,
                                const double *scatter, prc_choice *choice)
{
    precisio_status status = PRECISIO_OK;
    prc_stage(context, "choosing blocks");
    PRC_TRY(prc_check_memory(context, MATRICES * sizeof(double) * (double)prc_square(p),
                             "use fewer variables"));
    choice->groups = (prc_scatters){p, 1, {n}, {scatter}};
    choice->pooled = true;
    choice->block = PRC_NEW(pool, int, p);
    choice->together = PRC_NEW(pool, double, prc_square(p));
    choice->work = PRC_NEW(pool, int, 3 * p + 1);
    PRC_TRY(prc_pairs_init(context, pool, p, n, scatter, &choice->pairs));
    PRC_TRY(prc_pairs_condition(context, pool, &choice->pairs));
    PRC_TRY(prc_partition_init(context, pool, &choice->pairs, &choice->partition));
    PRC_TRY(prc_search_blocks(context, &choice->partition, choice->together));
    status = merge_correlated(context, &choice->pairs, choice);
done:
    return status;
}

precisio_status prc_choice_respect(prc_context *context, prc_choice *choice, double n,
                                   const double *scatter)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    prc_pairs pairs;
    const int group = choice->pooled ? 0 : choice->groups.count;
    choice->pooled = false;
    choice->groups.count = group + 1;
    choice->groups.n[group] = n;
    choice->groups.scatter[group] = scatter;
    prc_partition_assign(&choice->partition, choice->block);
    PRC_TRY(prc_pairs_start(context, &pool, &choice->groups, group, &pairs));
    status = merge_correlated(context, &pairs, choice);
done:
    prc_pool_free(&pool);
    return status;
}

/* Two variables on either side of the pair are as surely together as each is with its end. */
static void join_pair(prc_choice *choice, int a, int b)
{
    int p = choice->pairs.p, *first = choice->work, *second = choice->work + p;
    int first_count = prc_labels_members(p, choice->block, choice->block[a], first);
    int second_count = prc_labels_members(p, choice->block, choice->block[b], second);
    double *together = choice->together;
    for (int t = 0; t < second_count; t++) {
        int j = second[t];
        for (int s = 0; s < first_count; s++) {
            int i = first[s];
            double route = fmin(together[i * p + a], together[b * p + j]);
            together[i * p + j] = together[j * p + i] = fmax(together[i * p + j], route);
        }
        choice->block[j] = choice->block[a];
    }
}

void prc_choice_join(prc_choice *choice, int count, const int *ends)
{
    for (int pair = 0; pair < count; pair++) {
        int a = ends[2 * pair], b = ends[2 * pair + 1];
        if (choice->block[a] != choice->block[b]) {
            join_pair(choice, a, b);
        }
    }
    settle(choice);
    prc_partition_assign(&choice->partition, choice->block);
}

precisio_status prc_choice_resize(prc_context *context, prc_choice *choice, int count, int *label,
                                  bool *found)
{
    precisio_status status = PRECISIO_OK;
    prc_partition *partition = &choice->partition;
    int p = partition->p;
    *found = true;
    if (count == 1 || count == p) {
        for (int i = 0; i < p; i++) {
            label[i] = count == 1 ? 0 : i;
        }
        return PRECISIO_OK;
    }
    prc_partition_assign(partition, choice->block);
    PRC_TRY(prc_search_resize(context, partition, count));
    *found = partition->count == count;
    memcpy(label, partition->label, (size_t)p * sizeof *label);
    prc_labels_sort(p, label, choice->work);
done:
    return status;
}

precisio_status prc_choice_cut(prc_context *context, prc_choice *choice, int count, int *label)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    prc_modules modules;
    bool found = false;
    PRC_TRY(prc_choice_resize(context, choice, count, label, &found));
    if (!found) {
        PRC_TRY(prc_modules_find(context, &pool, &choice->groups, choice->block, &modules));
        status = prc_modules_cut(context, &modules, choice->block, count, label);
    }
done:
    prc_pool_free(&pool);
    return status;
}

double prc_choice_evidence(prc_choice *choice, const int *label)
{
    prc_partition_assign(&choice->partition, label);
    return prc_partition_evidence(&choice->partition);
}
