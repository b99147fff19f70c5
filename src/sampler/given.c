/* Another sampler's draws, in two passes: one for the mean covariance, and one for the fit. */
#include <math.h>

#include "base/matrix.h"
#include "base/threads.h"
#include "sampler/merge.h"

/* Draws that went through single precision or text are symmetric only so far. */
static const double ASYMMETRY = 1e-5;

typedef struct pass {
    const double *draws;
    size_t length;
    const double *scale;
    prc_posterior *posterior;
    const prc_target *target;
} pass;

static const char *fault_of(int p, const double *draw)
{
    for (int i = 0; i < p; i++) {
        for (int j = 0; j <= i; j++) {
            const double size = sqrt(fabs(draw[i * p + i])) * sqrt(fabs(draw[j * p + j]));
            if (!isfinite(draw[i * p + j]) || !isfinite(draw[j * p + i])) {
                return "has a missing or infinite entry";
            }
            if (fabs(draw[i * p + j] - draw[j * p + i]) > ASYMMETRY * size) {
                return "is not symmetric";
            }
        }
    }
    return NULL;
}

static precisio_status tally_chain(prc_context *context, void *shared, int chain)
{
    precisio_status status;
    const pass *all = shared;
    const int p = all->posterior->p;
    prc_pool pool = {0};
    double *precision = PRC_NEW(&pool, double, prc_square(p));
    double *covariance = PRC_NEW(&pool, double, prc_square(p));
    prc_sparse_matrix sparse;
    prc_sparse_matrix_new(&pool, p, prc_square(p), &sparse);
    prc_random random;
    prc_random_seed(&random, prc_seed_branch(all->target->seed, (uint64_t)chain));
    PRC_TRY(PRC_CHECK(context, &pool));
    for (size_t d = 0; d < all->length; d++) {
        prc_matrix_rescale(p, all->draws + (chain * all->length + d) * prc_square(p), all->scale, 1,
                           precision);
        const char *fault = fault_of(p, precision);
        if (fault || !prc_matrix_invert(p, precision, covariance, NULL)) {
            PRC_TRY(PRC_REFUSE(context,
                               "draw %zu of chain %d %s: the draws must be precision matrices",
                               d + 1, chain + 1, fault ? fault : "is not positive definite"));
        }
        prc_tally *tally = all->posterior->tallies[chain];
        const prc_draw draw = {precision, precision, precision, covariance, NULL, true, NULL};
        prc_tally_measure(tally, all->target->program.statistic, &draw, &sparse);
        prc_tally_add(tally, &draw, &random);
        PRC_TRY(prc_progress(context, (double)d / (double)all->length));
    }
done:
    prc_pool_free(&pool);
    return status;
}

static bool new_tallies(prc_pool *pool, const prc_tally_plan *plan, prc_posterior *posterior)
{
    for (int c = 0; c < posterior->chains; c++) {
        prc_tally tally = {.p = posterior->p, .layout.p = posterior->p, .plan = *plan};
        prc_arena arena = {0};
        prc_tally_bind(&tally, &arena);
        if (!prc_arena_allocate(&arena, pool)) {
            return false;
        }
        prc_tally_bind(&tally, &arena);
        prc_tally_clear(&tally);
        posterior->tallies[c] = prc_pool_copy(pool, &tally, 1, sizeof tally);
    }
    return !pool->failed;
}

precisio_status prc_posterior_from_draws(prc_context *context, prc_pool *pool,
                                         const prc_given_draws *draws, const prc_target *target,
                                         double future_n, prc_posterior *posterior, double *scale)
{
    precisio_status status;
    const int p = draws->p, chains = draws->chains;
    const prc_layout layout = {.p = p};
    const prc_statistic *statistic = target->program.statistic;
    const prc_tally_plan plan = {.draws = (int64_t)draws->length,
                                 .future_n = future_n,
                                 .watched = prc_pairs_to_watch(&layout, false),
                                 .figures = statistic ? statistic->figures : 0};
    double *scratch = PRC_NEW(pool, double, 2 * prc_square(p));
    if (!prc_posterior_new(pool, &layout, false, chains, posterior) ||
        !new_tallies(pool, &plan, posterior)) {
        return PRC_NO_MEMORY(context);
    }
    pass all = {draws->matrices, draws->length, scale, posterior, target};
    for (int j = 0; j < p; j++) {
        scale[j] = 1;
    }
    prc_stage(context, "reading the draws");
    PRC_TRY(prc_parallel(context, chains, tally_chain, &all, 0, 0.5));
    prc_posterior_merge(posterior);
    for (int j = 0; j < p; j++) {
        scale[j] = sqrt(posterior->covariance[j * p + j]);
    }
    prc_matrix_rescale(p, posterior->covariance, scale, -1, posterior->covariance);
    PRC_TRY(prc_posterior_refer(context, posterior, scratch));
    PRC_TRY(prc_posteriors_restart(context, 1, posterior));
    PRC_TRY(prc_parallel(context, chains, tally_chain, &all, 0.5, 1));
    prc_posterior_merge(posterior);
    PRC_TRY(prc_posterior_judge(context, posterior, true, true));
    status = prc_posterior_finish(pool, posterior) ? PRECISIO_OK : PRC_NO_MEMORY(context);
done:
    return status;
}
