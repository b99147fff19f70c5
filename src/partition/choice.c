#include "partition/choice.h"

#include <math.h>
#include <string.h>

#include <gsl/gsl_sf_psi.h>

#include "base/matrix.h"
#include "partition/modules.h"
#include "partition/search.h"

/* The p by p matrices that are held at once, at most. */
#define MATRICES 28

static precisio_status link_blocks(prc_context *context, const prc_pairs *pairs, prc_choice *choice)
{
    precisio_status status = prc_link_blocks(context, pairs, &choice->partition, choice->together);
    memcpy(choice->block, choice->partition.label, (size_t)pairs->p * sizeof(int));
    choice->count = prc_labels_sort(pairs->p, choice->block, choice->work);
    return status;
}

precisio_status prc_choice_make(prc_context *context, prc_pool *pool, int p, double n,
                                const double *scatter, prc_choice *choice)
{
    precisio_status status = PRECISIO_OK;
    prc_stage(context, "choosing blocks");
    PRC_TRY(prc_check_memory(context, MATRICES * sizeof(double) * (double)prc_square(p),
                             "use fewer variables"));
    choice->block = PRC_NEW(pool, int, p);
    choice->together = PRC_NEW(pool, double, prc_square(p));
    choice->work = PRC_NEW(pool, int, 3 * p + 1);
    PRC_TRY(prc_pairs_init(context, pool, p, n, scatter, &choice->pairs));
    PRC_TRY(prc_partition_init(context, pool, &choice->pairs, &choice->partition));
    PRC_TRY(prc_search_blocks(context, &choice->partition, choice->together));
    status = link_blocks(context, &choice->pairs, choice);
done:
    return status;
}

precisio_status prc_choice_respect(prc_context *context, prc_choice *choice, double n,
                                   const double *scatter)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    prc_pairs pairs;
    prc_partition_assign(&choice->partition, choice->block);
    PRC_TRY(prc_pairs_init(context, &pool, choice->pairs.p, n, scatter, &pairs));
    status = link_blocks(context, &pairs, choice);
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
    choice->count = prc_labels_sort(choice->pairs.p, choice->block, choice->work);
    prc_partition_assign(&choice->partition, choice->block);
}

precisio_status prc_choice_cut(prc_context *context, prc_choice *choice, int count, bool balanced,
                               int *label)
{
    precisio_status status = PRECISIO_OK;
    prc_partition *partition = &choice->partition;
    int p = partition->p;
    if (count == 1 || count == p) {
        for (int i = 0; i < p; i++) {
            label[i] = count == 1 ? 0 : i;
        }
        return PRECISIO_OK;
    }
    prc_partition_assign(partition, choice->block);
    if (count < choice->count || !balanced) {
        PRC_TRY(prc_search_resize(context, partition, count));
    }
    bool reached = partition->count == count;
    memcpy(label, reached ? partition->label : choice->block, (size_t)p * sizeof *label);
    if (!reached) {
        PRC_TRY(prc_modules_divide(context, &choice->pairs, choice->count, count, label));
    }
    prc_labels_sort(p, label, choice->work);
done:
    return status;
}

double prc_choice_evidence(prc_choice *choice, const int *label)
{
    prc_partition_assign(&choice->partition, label);
    return prc_partition_evidence(&choice->partition);
}

/* From the determinant, less its expectation under independence. NaN if it is singular. */
static double total_correlation(prc_scorer *scorer, int count, const int *members)
{
    double n = scorer->pairs->n, log_det = 0;
    prc_gather(scorer->pairs->p, scorer->pairs->correlation, count, members, scorer->matrix);
    if (!prc_matrix_cholesky(count, scorer->matrix, &log_det)) {
        return NAN;
    }
    for (int a = 1; a < count; a++) {
        log_det -= gsl_sf_psi((n - a) / 2) - gsl_sf_psi(n / 2);
    }
    return -0.5 * log_det;
}

double prc_choice_dependence(prc_choice *choice, const int *label)
{
    const prc_pairs *pairs = &choice->pairs;
    double nats = pairs->n >= 2 * pairs->p ? 0 : NAN;
    for (int b = 0; b < pairs->p && !isnan(nats); b++) {
        int count = prc_labels_members(pairs->p, label, b, choice->work);
        nats += count > 1 ? total_correlation(&choice->partition.scorer, count, choice->work) : 0;
    }
    /* With few rows determinants say little. */
    return (isnan(nats) ? prc_pairs_dependence(pairs, label) : nats) / log(2);
}
