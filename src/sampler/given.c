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
    uint64_t seed;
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
    prc_random random;
    prc_random_seed(&random, prc_seed_branch(all->seed, (uint64_t)chain));
    PRC_TRY(PRC_CHECK(context, &pool));
    for (size_t d = 0; d < all->length; d++) {
        prc_matrix_rescale(p, all->draws + (chain * all->length + d) * prc_square(p), all->scale, 1,
                           precision);
        const char *fault = fault_of(p, precision);
        if (fault || !prc_matrix_invert(p, precision, covariance, NULL)) {
            PRC_TRY(PRC_REFUSE(context,
                               "draw %zu of chain %d %s: --from-draws takes precision matrices",
                               d + 1, chain + 1, fault ? fault : "is not positive definite"));
        }
        prc_tally_add(all->posterior->tallies[chain],
                      &(prc_draw){precision, covariance, NULL, true}, &random);
        PRC_TRY(prc_progress(context, (double)d / (double)all->length));
    }
done:
    prc_pool_free(&pool);
    return status;
}

static precisio_status check_shape(prc_context *context, const precisio_value *draws)
{
    const int rank = draws->rank;
    if (!draws->numbers || rank < 3 || draws->shape[rank - 1] != draws->shape[rank - 2]) {
        return PRC_REFUSE(context, "--from-draws takes an array shaped (draws, p, p) or (chains, "
                                   "draws, p, p), with the two matrix dimensions last");
    }
    if (draws->shape[rank - 1] < 2 || draws->shape[rank - 1] > PRECISIO_MAX_VARIABLES) {
        return PRC_REFUSE(context, "the draws have %zu variables, but there must be 2 to %d",
                          draws->shape[rank - 1], PRECISIO_MAX_VARIABLES);
    }
    if (draws->count == 0 || draws->shape[rank - 3] < 2) {
        return PRC_REFUSE(context, "--from-draws needs at least 2 draws in each chain");
    }
    if (rank == 4 && draws->shape[0] > 256) {
        return PRC_REFUSE(context,
                          "the draws have %zu chains, but the limit is 256: chains are the "
                          "first dimension and draws the second",
                          draws->shape[0]);
    }
    return PRECISIO_OK;
}

static bool new_tallies(prc_pool *pool, const prc_tally_plan *plan, prc_posterior *posterior)
{
    for (int c = 0; c < posterior->chains; c++) {
        prc_tally tally = {.p = posterior->p, .plan = *plan};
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
                                         const prc_settings *settings, prc_posterior *posterior,
                                         double **scale)
{
    const precisio_value *draws = settings->from_draws;
    precisio_status status = check_shape(context, draws);
    if (status != PRECISIO_OK) {
        return status;
    }
    const int p = (int)draws->shape[draws->rank - 1];
    const int chains = draws->rank == 4 ? (int)draws->shape[0] : 1;
    const size_t length = draws->shape[draws->rank - 3];
    const prc_tally_plan plan = {(int64_t)length, 0, fmax((double)settings->future_n, 0)};
    double *scratch = PRC_NEW(pool, double, 2 * prc_square(p));
    double *units = *scale = PRC_NEW(pool, double, p);
    if (!prc_posterior_new(pool, p, chains, posterior) || !new_tallies(pool, &plan, posterior)) {
        return PRC_NO_MEMORY(context);
    }
    pass all = {draws->numbers, length, units, posterior, (uint64_t)settings->seed};
    for (int j = 0; j < p; j++) {
        units[j] = 1;
    }
    prc_stage(context, "reading the draws");
    PRC_TRY(prc_parallel(context, chains, tally_chain, &all, 0, 0.5));
    prc_posterior_merge(posterior);
    for (int j = 0; j < p; j++) {
        units[j] = sqrt(posterior->covariance[j * p + j]);
    }
    prc_matrix_rescale(p, posterior->covariance, units, -1, posterior->covariance);
    PRC_TRY(prc_posterior_refer(context, posterior, scratch));
    PRC_TRY(prc_posterior_restart(context, posterior));
    PRC_TRY(prc_parallel(context, chains, tally_chain, &all, 0.5, 1));
    prc_posterior_merge(posterior);
    PRC_TRY(prc_posterior_judge(context, posterior, INFINITY, true));
    status = prc_posterior_finish(pool, posterior) ? PRECISIO_OK : PRC_NO_MEMORY(context);
done:
    return status;
}
