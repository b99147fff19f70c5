#include "sampler/chain.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "base/threads.h"
#include "base/vector.h"
#include "sampler/pair.h"

/* Sweeps between fresh inversions, each of which costs about as much as one sweep. */
enum { REFRESH_INTERVAL = 64 };

static void bind_lane(prc_lane *lane, bool tallied, prc_arena *arena)
{
    prc_group_bind(&lane->data, arena);
    lane->precision = PRC_TAKE(arena, double, prc_square(lane->data.p));
    lane->partners = PRC_TAKE(arena, prc_partner, lane->data.p * PRC_PARTNERS);
    if (tallied) {
        prc_tally_bind(&lane->tally, arena);
    }
}

/* Takes the chain's head from the arena, and returns where its lanes are. */
static prc_lane *bind_head(prc_chain *chain, prc_arena *arena)
{
    prc_arena_take(arena, 1, sizeof *chain);
    chain->lanes = PRC_TAKE(arena, prc_lane, chain->groups);
    chain->state = prc_arena_take(arena, chain->state_size, 1);
    return chain->lanes;
}

static void bind_chain(prc_chain *chain)
{
    prc_arena arena = {(char *)chain, 0};
    prc_lane *lanes = bind_head(chain, &arena);
    for (int g = 0; g < chain->groups; g++) {
        bind_lane(&lanes[g], chain->tallied, &arena);
    }
}

static prc_lane unbound_lane(const prc_target *target, int g)
{
    prc_lane lane = {.data = target->groups[g], .tally.p = target->groups[g].p};
    if (target->plan) {
        lane.tally.plan = *target->plan;
    }
    return lane;
}

/* The inverse of the covariance, shrunk to its diagonal wholly or (for `dense`) by p / (n + p). */
static bool start_precision(const prc_group *group, bool dense, double *precision)
{
    const int p = group->p;
    const double kept = dense ? fmin(0.999, group->n / (group->n + p)) : 0;
    for (int i = 0; i < p; i++) {
        for (int j = 0; dense && j < i; j++) {
            precision[i * p + j] = kept * group->scatter[i * p + j] / fmax(group->n, 1);
        }
        const double sum = group->scatter[i * p + i];
        const double variance = sum > 0 ? sum / group->n : 1;
        precision[i * p + i] = dense ? variance : 1 / variance;
    }
    return !dense || prc_matrix_invert(p, precision, precision, NULL);
}

precisio_status prc_chain_new(prc_context *context, prc_pool *pool, const prc_target *target,
                              int index, int64_t warmup, prc_chain **chain)
{
    const int p = target->groups->p, groups = target->group_count;
    prc_chain head = {.model = target->model->id,
                      .p = p,
                      .groups = groups,
                      .index = index,
                      .warmup = warmup,
                      .tallied = target->plan != NULL,
                      .state_size = target->model->state_size(p, groups)};
    prc_arena arena = {0};
    bind_head(&head, &arena);
    for (int g = 0; g < groups; g++) {
        prc_lane lane = unbound_lane(target, g);
        bind_lane(&lane, head.tallied, &arena);
    }
    head.size = arena.used;
    if (!prc_arena_allocate(&arena, pool)) {
        return PRC_NO_MEMORY(context);
    }
    prc_chain *made = *chain = (prc_chain *)arena.base;
    *made = head;
    prc_lane *lanes = bind_head(made, &arena);
    prc_random_seed(&made->random, prc_seed_branch(target->seed, (uint64_t)index));
    for (int g = 0; g < groups; g++) {
        lanes[g] = unbound_lane(target, g);
        bind_lane(&lanes[g], made->tallied, &arena);
        prc_group_copy(&target->groups[g], &lanes[g].data);
        if (!start_precision(&lanes[g].data, index % 2, lanes[g].precision)) {
            return PRC_REFUSE(context, "the covariance matrix is not positive semidefinite");
        }
        prc_pairs_find(&lanes[g]);
        if (made->tallied) {
            prc_tally_clear(&lanes[g].tally);
        }
    }
    return target->model->start(context, made, target->parameters);
}

precisio_status prc_chain_refresh(prc_context *context, prc_chain *chain, prc_workspace *work)
{
    for (int g = 0; work->stale && g < chain->groups; g++) {
        if (!prc_column_load(&work->columns[g], chain->lanes[g].precision, work->scratch)) {
            return PRC_FAIL(context,
                            "the precision matrix became singular to machine precision, so "
                            "the posterior may be improper: raise --diagonal-rate");
        }
    }
    return PRECISIO_OK;
}

precisio_status prc_chain_close_column(prc_context *context, prc_chain *chain, prc_workspace *work,
                                       double a, const double *positive, const double *negative)
{
    prc_lane *lane = chain->lanes;
    const int p = chain->p, j = work->columns->j;
    if (work->tallying) {
        prc_vector()->axpy(p, 1, positive, lane->tally.positive + j * p);
        prc_vector()->axpy(p, 1, negative, lane->tally.negative + j * p);
    }
    const double gamma = prc_random_gamma(&chain->random, lane->data.n / 2 + 1) * 2 / a;
    prc_column_close(work->columns, lane->precision, gamma);
    return j % 256 == 255 ? prc_progress(context, work->fraction) : PRECISIO_OK;
}

static void bind_workspace(const prc_model *model, const prc_chain *chain, prc_workspace *work,
                           prc_arena *arena)
{
    work->columns = PRC_TAKE(arena, prc_column, chain->groups);
    for (int g = 0; g < chain->groups; g++) {
        prc_column_bind(work->columns ? &work->columns[g] : &(prc_column){0}, chain->p, arena);
    }
    work->scratch = PRC_TAKE(arena, double, prc_square(chain->p));
    work->own = prc_arena_take(arena, model->work_size(chain->p, chain->groups), 1);
}

static void tally_lane(const prc_model *model, prc_chain *chain, prc_workspace *work, int g)
{
    prc_lane *lane = &chain->lanes[g];
    const prc_draw draw = {.precision = lane->precision,
                           .covariance = chain->indefinite ? NULL : work->scratch,
                           .scatter = prc_group_has_latent(&lane->data) ? lane->data.scatter : NULL,
                           .count_signs = !model->tallies_signs};
    if (draw.covariance && model->covariance) {
        model->covariance(chain, work, g, draw.covariance);
    } else if (draw.covariance) {
        prc_column_lower_covariance(&work->columns[g], draw.covariance);
    }
    prc_tally_add(&lane->tally, &draw, &chain->random);
}

precisio_status prc_chain_resume(prc_context *context, const prc_model *model, prc_chain *chain)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    prc_arena arena = {0};
    prc_workspace work = {0};
    bind_chain(chain);
    bind_workspace(model, chain, &work, &arena);
    if (!prc_arena_allocate(&arena, &pool)) {
        return PRC_NO_MEMORY(context);
    }
    bind_workspace(model, chain, &work, &arena);
    for (const int64_t first = chain->sweep; chain->sweep < chain->stop; chain->sweep++) {
        work.stale = (chain->sweep - first) % REFRESH_INTERVAL == 0;
        work.tallying = chain->tallied && chain->sweep >= chain->tally_from;
        work.fraction = (double)(chain->sweep - first) / (double)(chain->stop - first);
        PRC_TRY(prc_progress(context, work.fraction));
        for (int g = 0; g < chain->groups; g++) {
            prc_lane *lane = &chain->lanes[g];
            if (prc_group_has_latent(&lane->data)) {
                prc_group_draw_latent(&lane->data, lane->precision, chain->sweep, &chain->random);
            }
        }
        PRC_TRY(model->sweep(context, chain, &work));
        for (int g = 0; work.tallying && g < chain->groups; g++) {
            tally_lane(model, chain, &work, g);
        }
    }
done:
    prc_pool_free(&pool);
    return status;
}

typedef struct batch {
    const prc_model *model;
    prc_chain *const *chains;
} batch;

static precisio_status resume_task(prc_context *context, void *shared, int index)
{
    const batch *all = shared;
    return prc_chain_resume(context, all->model, all->chains[index]);
}

static precisio_status send_away(prc_context *context, int count, prc_chain *const *chains)
{
    prc_pool pool = {0};
    precisio_job *jobs = PRC_NEW(&pool, precisio_job, count);
    if (!jobs) {
        return PRC_NO_MEMORY(context);
    }
    for (int c = 0; c < count; c++) {
        jobs[c] = (precisio_job){chains[c], chains[c]->size};
    }
    precisio_status status =
        context->host->execute(context->host->user, jobs, (size_t)count, context->error);
    for (int c = 0; c < count && status == PRECISIO_OK; c++) {
        if (chains[c]->size != jobs[c].size || chains[c]->sweep != chains[c]->stop) {
            status = PRC_FAIL(context, "the executor returned a job that it had not run");
        } else {
            bind_chain(chains[c]);
        }
    }
    prc_pool_free(&pool);
    return status;
}

precisio_status prc_chains_run(prc_context *context, const prc_model *model, int count,
                               prc_chain *const *chains, double from, double to)
{
    const double start = prc_seconds();
    precisio_status status;
    if (context->host && context->host->execute) {
        status = send_away(context, count, chains);
        status = status == PRECISIO_OK ? prc_progress(context, to) : status;
    } else {
        status = prc_parallel(context, count, resume_task, &(batch){model, chains}, from, to);
    }
    context->sampling_seconds += prc_seconds() - start;
    return status;
}
