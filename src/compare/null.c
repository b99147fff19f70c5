#include "compare/null.h"

#include <math.h>
#include <string.h>

#include "base/vector.h"
#include "observe/latent.h"

/* Enough for the cells of strongly linked items to forget where they were. */
enum { ROUNDS = 30 };

/* Steps of subspace iteration, from factors that are already close to the components. */
enum { ITERATIONS = 3 };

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
        sum += weight * own->pcor[pair];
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

/* Gives the matrix the posterior's diagonal, and keeps its partial correlations. */
static void take_diagonal(const prc_posterior *posterior, prc_sparse_matrix *k)
{
    for (int j = 0; j < k->p; j++) {
        for (size_t e = k->first[j]; e < k->first[j + 1]; e++) {
            const int i = k->column[e];
            k->value[e] *= sqrt(posterior->diagonal[i] / k->diagonal[i]) *
                           sqrt(posterior->diagonal[j] / k->diagonal[j]);
        }
    }
    for (int j = 0; j < k->p; j++) {
        k->diagonal[j] = posterior->diagonal[j];
    }
}

static void copy_group(prc_pool *pool, const prc_group *source, prc_group *group)
{
    prc_arena arena = {0};
    *group = *source;
    prc_group_bind(group, source, &arena);
    if (prc_arena_allocate(&arena, pool)) {
        *group = *source;
        prc_group_bind(group, source, &arena);
    }
}

/* Adds `sign` times a factor's part to the residuals. Its scores are weighted as they are. */
static void add_factor(prc_group *group, size_t f, double sign)
{
    const prc_factors *factors = &group->latent.factors;
    const size_t rows = (size_t)group->rows;
    for (int j = 0; j < group->p; j++) {
        prc_vector()->axpy(rows, sign * factors->loadings[f * group->p + j],
                           factors->scores + f * rows, prc_group_residuals(group, j));
    }
}

/* Takes the earlier vectors out of vector f, and returns its sum of squares. */
static double orthogonalize(size_t length, size_t f, double *vectors)
{
    const prc_vector_kernels *vector = prc_vector();
    double *own = vectors + f * length;
    for (const double *earlier = vectors; earlier < own; earlier += length) {
        const double overlap = vector->dot(length, earlier, own);
        vector->axpy(length, -overlap / vector->dot(length, earlier, earlier), earlier, own);
    }
    return vector->dot(length, own, own);
}

/* Puts the factors back into the residuals, and leaves their weighted anchors as the scores. */
static void restore_factors(prc_group *group)
{
    const prc_factors *factors = &group->latent.factors;
    const size_t rows = (size_t)group->rows;
    for (size_t f = 0; f < (size_t)factors->count; f++) {
        for (size_t i = 0; i < rows; i++) {
            factors->scores[f * rows + i] *= group->latent.roots[i];
        }
        add_factor(group, f, 1);
        for (size_t i = 0; i < rows; i++) {
            factors->scores[f * rows + i] = factors->anchors[f * rows + i] * group->latent.roots[i];
        }
    }
}

/* One step of factor f towards a principal component of all rows. `weights` has p for each. */
static void iterate_factor(int count, const prc_group *groups, size_t f, double *weights)
{
    const prc_vector_kernels *vector = prc_vector();
    const int p = groups->p;
    double *own = memset(weights + f * p, 0, p * sizeof *own);
    for (const prc_group *group = groups; group < groups + count; group++) {
        const size_t rows = (size_t)group->rows;
        for (int j = 0; j < p; j++) {
            own[j] += vector->dot(rows, group->latent.factors.scores + f * rows,
                                  prc_group_residuals(group, j));
        }
    }
    const double unit = 1 / sqrt(orthogonalize((size_t)p, f, weights));
    for (const prc_group *group = groups; group < groups + count; group++) {
        const size_t rows = (size_t)group->rows;
        double *scores = memset(group->latent.factors.scores + f * rows, 0, rows * sizeof *scores);
        for (int j = 0; j < p; j++) {
            vector->axpy(rows, unit * own[j], prc_group_residuals(group, j), scores);
        }
    }
}

/* Regresses the residuals on the weighted scores, and takes the weights out of those. */
static void remove_factors(prc_group *group)
{
    const prc_factors *factors = &group->latent.factors;
    const size_t rows = (size_t)group->rows, count = (size_t)factors->count;
    for (size_t f = 0; f < count; f++) {
        const double squares = orthogonalize(rows, f, factors->scores);
        for (int j = 0; j < group->p; j++) {
            factors->loadings[f * group->p + j] =
                prc_vector()->dot(rows, factors->scores + f * rows, prc_group_residuals(group, j)) /
                squares;
        }
        add_factor(group, f, -1);
    }
    for (size_t cell = 0; cell < count * rows; cell++) {
        factors->scores[cell] /= group->latent.roots[cell % rows];
    }
}

/* A wide group's factors are held as its own pilot left them, with what they took from its edges by
 * chance. Principal components of all rows are the same sums of the variables in every group, so
 * regressions on those leave rows that are alike. */
static void share_factors(int count, prc_group *groups, double *weights)
{
    const size_t factors = (size_t)groups->latent.factors.count;
    for (int g = 0; g < count; g++) {
        restore_factors(&groups[g]);
    }
    for (size_t step = 0; step < ITERATIONS * factors; step++) {
        iterate_factor(count, groups, step % factors, weights);
    }
    for (int g = 0; g < count; g++) {
        remove_factors(&groups[g]);
    }
}

static bool changes(const prc_group *group)
{
    return prc_latent_is_drawn(group) || group->latent.factors.count > 0;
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
        if (changes(&groups[g])) {
            copy_group(pool, posteriors[g].data, &groups[g]);
        }
    }
    PRC_TRY(PRC_CHECK(context, pool));
    if (dataset->wide) {
        double *weights =
            PRC_NEW(&scratch, double, (size_t)dataset->p *prc_dataset_hidden(dataset));
        PRC_TRY(PRC_CHECK(context, &scratch));
        share_factors(dataset->group_count, groups, weights);
    }
    for (int g = 0; g < dataset->group_count; g++) {
        if (!prc_latent_is_drawn(&groups[g])) {
            continue;
        }
        double *work = PRC_NEW(&scratch, double, prc_latent_work_size(&groups[g]));
        PRC_TRY(PRC_CHECK(context, &scratch));
        take_diagonal(&posteriors[g], &k);
        for (int round = 0; round < ROUNDS; round++) {
            prc_latent_draw(
                &(prc_observation){&groups[g], &k, &random, work, prc_group_is_wide(&groups[g])});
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
        any |= changes(&groups[g]);
    }
    return any ? draw_groups(context, pool, dataset, posteriors, seed, groups) : PRECISIO_OK;
}
