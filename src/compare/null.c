#include "compare/null.h"

#include <math.h>
#include <string.h>

#include "base/moments.h"
#include "network/ties.h"
#include "observe/latent.h"

/* Enough for the cells of strongly linked items to forget where they were. */
enum { ROUNDS = 30 };

/* A mean partial correlation below this many standard errors is left out, to keep draws quick. */
static const double NEGLIGIBLE = 0.1;

/* Keeps these streams apart from those of the chains and the shuffles. */
static const uint64_t NULL_BRANCH = UINT64_C(3) << 32;

static double common_pcor(int groups, const prc_posterior *posteriors, size_t pair)
{
    const prc_pair ends = posteriors->pairs[pair];
    double sum = 0, rows = 0;
    for (const prc_posterior *own = posteriors; own < posteriors + groups; own++) {
        const double weight = prc_group_sees(own->data, ends.i, ends.j) ? own->data->freedom : 0;
        const double pcor = (own->data->hidden.misfit ? own->observed : own->pcor)[pair];
        sum += weight * pcor * prc_ties_sign(own, pair);
        rows += weight;
    }
    return fabs(sum) > NEGLIGIBLE * sqrt(rows) ? sum / rows : 0;
}

/* With a unit diagonal. */
static bool list_common(prc_pool *pool, int groups, const prc_posterior *posteriors,
                        prc_sparse_matrix *k)
{
    const int p = posteriors->p;
    size_t *next = PRC_NEW(pool, size_t, p + 1);
    for (size_t pair = 0; next && pair < posteriors->pair_count; pair++) {
        const bool kept = common_pcor(groups, posteriors, pair) != 0;
        next[posteriors->pairs[pair].i + 1] += kept;
        next[posteriors->pairs[pair].j + 1] += kept;
    }
    for (int j = 0; next && j < p; j++) {
        next[j + 1] += next[j];
    }
    if (!next || !prc_sparse_matrix_new(pool, p, next[p], k)) {
        return false;
    }
    memcpy(k->first, next, (p + 1) * sizeof *next);
    for (size_t pair = 0; pair < posteriors->pair_count; pair++) {
        const prc_pair ends = posteriors->pairs[pair];
        const double pcor = common_pcor(groups, posteriors, pair);
        if (pcor != 0) {
            k->value[next[ends.i]] = k->value[next[ends.j]] = -pcor;
            k->column[next[ends.i]++] = ends.j;
            k->column[next[ends.j]++] = ends.i;
        }
    }
    for (int j = 0; j < p; j++) {
        k->diagonal[j] = 1;
    }
    return true;
}

/* Gives the matrix a diagonal, and keeps its partial correlations. */
static void take_diagonal(const double *diagonal, prc_sparse_matrix *k)
{
    for (int j = 0; j < k->p; j++) {
        for (size_t e = k->first[j]; e < k->first[j + 1]; e++) {
            const int i = k->column[e];
            k->value[e] *= sqrt(diagonal[i] / k->diagonal[i]) * sqrt(diagonal[j] / k->diagonal[j]);
        }
    }
    memcpy(k->diagonal, diagonal, (size_t)k->p * sizeof *diagonal);
}

/* A fit to scores gives the rates no diagonal of their own. So each variable's moves until what is
 * drawn varies as its scores do, whose unit is the spread of the rates. */
static void match_scores(const prc_group *scored, prc_group *drawn, double *diagonal,
                         prc_sparse_matrix *k)
{
    for (int j = 0; j < k->p; j++) {
        prc_center(drawn->rows, prc_group_residuals(drawn, j));
        diagonal[j] =
            k->diagonal[j] * sqrt(prc_group_squares(drawn, j) / prc_group_squares(scored, j));
    }
    take_diagonal(diagonal, k);
}

static precisio_status draw_groups(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                                   const prc_posterior *posteriors, uint64_t seed,
                                   prc_group *groups)
{
    precisio_status status;
    prc_pool scratch = {0};
    prc_sparse_matrix k;
    prc_random random;
    prc_random_seed(&random, prc_seed_branch(seed, NULL_BRANCH));
    PRC_TRY(list_common(&scratch, dataset->group_count, posteriors, &k) ? PRECISIO_OK
                                                                        : PRC_NO_MEMORY(context));
    for (int g = 0; g < dataset->group_count; g++) {
        if (prc_latent_can_be_drawn(&groups[g])) {
            prc_group_copy(pool, *posteriors[g].data, &groups[g]);
        }
    }
    PRC_TRY(PRC_CHECK(context, pool));
    for (int g = 0; g < dataset->group_count; g++) {
        if (!prc_latent_can_be_drawn(&groups[g])) {
            continue;
        }
        double *work = PRC_NEW(&scratch, double, prc_latent_work_size(&groups[g]));
        PRC_TRY(PRC_CHECK(context, &scratch));
        take_diagonal(posteriors[g].diagonal, &k);
        for (int round = 0; round < ROUNDS; round++) {
            prc_latent_draw(&(prc_observation){&groups[g], &k, &random, work, dataset->wide,
                                               dataset->wide || groups[g].hidden.held > 0});
            if (groups[g].signal) {
                match_scores(posteriors[g].data, &groups[g], work, &k);
            }
            PRC_TRY(prc_progress(context, 0));
        }
    }
done:
    prc_pool_free(&scratch);
    return status;
}

precisio_status prc_null_draw(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                              const prc_posterior *posteriors, uint64_t seed, prc_group *groups)
{
    bool any = false;
    for (int g = 0; g < dataset->group_count; g++) {
        groups[g] = dataset->groups[g];
        any |= prc_latent_can_be_drawn(&groups[g]);
    }
    return any ? draw_groups(context, pool, dataset, posteriors, seed, groups) : PRECISIO_OK;
}
