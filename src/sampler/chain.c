#include "sampler/chain.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "base/threads.h"
#include "base/vector.h"
#include "observe/latent.h"
#include "sampler/reading.h"

/* Sweeps between fresh inversions, each of which costs about as much as one sweep. */
enum { REFRESH_INTERVAL = 64 };

/* The misfit starts with this many degrees of freedom for each row. So much of it keeps a chain
 * from being trapped by the first structure that it meets. */
static const double FIRST_FREEDOM = 0.3;

static void bind_lane(prc_lane *lane, const prc_group *source, bool tallied, prc_arena *arena)
{
    if (!lane->borrows) {
        prc_group_bind(&lane->data, source, arena);
    }
    lane->tally.layout = prc_group_layout(&lane->data);
    lane->precision = PRC_TAKE(arena, double, prc_layout_slots(&lane->tally.layout));
    prc_background_bind(&lane->background, &lane->data, arena);
    lane->scatter = lane->data.hidden.misfit ? PRC_TAKE(arena, double, prc_square(lane->data.p))
                                             : lane->data.scatter;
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

/* Unless `sources` is NULL, the lanes get their data afresh. */
static void bind_chain(prc_chain *chain, const prc_group *sources)
{
    prc_arena arena = {(char *)chain, 0};
    prc_lane *lanes = bind_head(chain, &arena);
    for (int g = 0; g < chain->groups; g++) {
        bind_lane(&lanes[g], sources ? &sources[g] : NULL, chain->tallied, &arena);
    }
    chain->layout = prc_group_layout(&lanes->data);
}

static prc_lane unbound_lane(const prc_context *context, const prc_target *target,
                             const prc_tally_plan *plan, int g)
{
    const prc_group *group = &target->groups[g];
    prc_lane lane = {.data = *group,
                     .tally = {.p = group->p,
                               .read = group->hidden.misfit,
                               .lagged = prc_group_has_lags(group)}};
    if (plan) {
        lane.tally.plan = *plan;
    }
    if (prc_group_is_fixed(group)) {
        lane.data.latent = (prc_latent){0};
        lane.data.hidden.held = 0;
        lane.borrows = !prc_sends_jobs(context);
    }
    return lane;
}

/* The inverse of the covariance, shrunk to its diagonal wholly or (for `dense`) by p / (n + p). */
static bool start_precision(const prc_group *group, bool dense, double *precision)
{
    const int p = group->p;
    if (prc_group_is_wide(group)) {
        return true; /* its model starts it */
    }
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
                              const prc_tally_plan *plan, int index, int64_t warmup,
                              prc_chain **chain)
{
    const int p = target->groups->p, groups = target->group_count;
    prc_chain head = {.model = target->program.model->id,
                      .p = p,
                      .groups = groups,
                      .index = index,
                      .warmup = warmup,
                      .tallied = plan != NULL,
                      .measured = target->program.statistic != NULL,
                      .layout = prc_group_layout(target->groups),
                      .indefinite = prc_group_is_wide(target->groups)};
    head.state_size = target->program.model->state_size(&head, target->parameters);
    prc_arena arena = {0};
    bind_head(&head, &arena);
    for (int g = 0; g < groups; g++) {
        prc_lane lane = unbound_lane(context, target, plan, g);
        bind_lane(&lane, NULL, head.tallied, &arena);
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
        lanes[g] = unbound_lane(context, target, plan, g);
        bind_lane(&lanes[g], &target->groups[g], made->tallied, &arena);
        prc_partners_find(&lanes[g].data, lanes[g].partners);
        if (made->tallied) {
            prc_tally_clear(&lanes[g].tally);
        }
    }
    made->layout = prc_group_layout(&lanes->data);
    return prc_chain_start(context, target, made);
}

precisio_status prc_chain_start(prc_context *context, const prc_target *target, prc_chain *chain)
{
    bind_chain(chain, target->groups);
    memset(chain->state, 0, chain->state_size);
    for (prc_lane *lane = chain->lanes; lane < chain->lanes + chain->groups; lane++) {
        memset(lane->precision, 0, prc_layout_slots(&chain->layout) * sizeof(double));
        if (!start_precision(&lane->data, chain->index % 2 || target->program.model->sparse,
                             lane->precision)) {
            return PRC_REFUSE(context, "the covariance matrix is not positive semidefinite");
        }
        if (lane->data.hidden.misfit) {
            lane->freedom = chain->p + 1 + FIRST_FREEDOM * lane->data.n;
            memcpy(lane->scatter, lane->data.scatter, prc_square(chain->p) * sizeof(double));
        }
    }
    return target->program.model->start(context, chain, target->parameters);
}

precisio_status prc_chain_refresh(prc_context *context, prc_chain *chain, prc_workspace *work)
{
    for (int g = 0; work->stale && !chain->layout.listed && g < chain->groups; g++) {
        prc_background_subtract(&chain->lanes[g].background, chain->lanes[g].precision,
                                work->scratch);
        if (!prc_column_load(&work->columns[g], work->scratch, work->scratch)) {
            return PRC_FAIL(
                context,
                "the precision matrix became singular to machine precision, so "
                "the posterior may be improper: raise the rate of the prior on the diagonal");
        }
    }
    return PRECISIO_OK;
}

void prc_chain_tally_signs(prc_lane *lane, const prc_workspace *work, const prc_row *row,
                           const double *positive, const double *negative)
{
    if (work->tallying) {
        prc_vector()->axpy(row->count, 1, positive, lane->tally.positive + row->first);
        prc_vector()->axpy(row->count, 1, negative, lane->tally.negative + row->first);
    }
}

precisio_status prc_chain_heed(prc_context *context, const prc_workspace *work, int j)
{
    const int interval = 256;
    return (j + 1) % interval == 0 ? prc_progress(context, work->fraction + j * work->column_share)
                                   : PRECISIO_OK;
}

static void bind_workspace(const prc_model *model, const prc_chain *chain, prc_workspace *work,
                           prc_arena *arena)
{
    work->columns = PRC_TAKE(arena, prc_column, chain->groups);
    for (int g = 0; g < chain->groups; g++) {
        prc_column_bind(work->columns ? &work->columns[g] : &(prc_column){0},
                        prc_layout_longest(&chain->layout), arena);
    }
    size_t observing = 0;
    bool varies = false;
    for (const prc_lane *lane = chain->lanes; lane < chain->lanes + chain->groups; lane++) {
        const size_t own =
            prc_group_has_latent(&lane->data) ? prc_latent_work_size(&lane->data) : 0;
        varies |= prc_scatter_varies(&lane->data);
        observing = own > observing ? own : observing;
    }
    const size_t square = chain->layout.listed ? 0 : prc_square(chain->p);
    work->scratch = PRC_TAKE(arena, double, square);
    work->sparse = prc_sparse_matrix_bind(chain->p, prc_layout_slots(&chain->layout), arena);
    work->observing = PRC_TAKE(arena, double, observing);
    work->moments = PRC_TAKE(arena, double, varies ? square : 0);
    double **loose[] = {&work->observed,    &work->network,      &work->misfit.covariance,
                        &work->misfit.root, &work->misfit.spare, &work->misfit.bartlett};
    for (size_t k = 0; k < sizeof loose / sizeof *loose; k++) {
        *loose[k] = PRC_TAKE(arena, double, chain->lanes->data.hidden.misfit ? square : 0);
    }
    work->own = prc_arena_take(arena, model->work_size(chain), 1);
}

/* A wide table's K need not be definite, so effects that move many variables at once would drift
 * into its edges, as they would into factors that are held. There only the cells are drawn. */
static void observe_lane(prc_chain *chain, prc_workspace *work, prc_lane *lane,
                         const double *precision)
{
    prc_sparse_matrix_load(&work->sparse, &chain->layout, precision);
    prc_latent_draw(&(prc_observation){&lane->data, &work->sparse, &chain->random, work->observing,
                                       chain->indefinite,
                                       chain->indefinite || lane->data.hidden.held > 0});
}

/* The statistic sees the network; the fit and the scatter are of the observed variables. */
static void tally_lane(const prc_program *program, prc_chain *chain, prc_workspace *work, int g,
                       const double *precision)
{
    prc_lane *lane = &chain->lanes[g];
    const prc_group *data = &lane->data;
    prc_draw draw = {.precision = precision,
                     .network = lane->precision,
                     .given = lane->precision,
                     .covariance = chain->indefinite ? NULL : work->scratch,
                     .data = data,
                     .count_signs = !program->model->tallies_signs};
    if (data->hidden.misfit) {
        prc_reading reading = {
            data, 0, lane->freedom, lane->precision, precision, work->misfit.spare, work->network};
        for (int other = 0; other < chain->groups; other++) {
            reading.rows += chain->lanes[other].data.freedom;
        }
        prc_background_subtract(&lane->background, lane->precision, reading.given);
        prc_network_read(&reading, &lane->tally);
        draw.given = reading.given;
        draw.network = reading.network;
    } else if (draw.covariance && program->model->covariance) {
        program->model->covariance(chain, work, g, draw.covariance);
    } else if (draw.covariance) {
        prc_column_lower_covariance(&work->columns[g], draw.covariance);
    }
    prc_tally_measure(&lane->tally, program->statistic, &draw, &work->sparse);
    if (draw.covariance && prc_scatter_varies(data)) {
        draw.scatter = memcpy(work->moments, data->scatter, prc_square(chain->p) * sizeof(double));
        prc_latent_marginalize(data, data->n, work->moments);
        prc_latent_marginalize(data, 1, work->scratch);
    }
    prc_tally_add(&lane->tally, &draw, &chain->random);
}

/* All that follows a sweep in one lane: its misfit, its tally, and what is latent in its rows. */
static void finish_sweep(const prc_program *program, prc_chain *chain, prc_workspace *work, int g)
{
    prc_lane *lane = &chain->lanes[g];
    const bool loose = lane->data.hidden.misfit;
    const bool observing = prc_latent_is_drawn(&lane->data) &&
                           (chain->sweep + 1) % prc_latent_interval(&lane->data) == 0;
    prc_misfit misfit = work->misfit;
    misfit.data = &lane->data;
    misfit.freedom = &lane->freedom;
    misfit.random = &chain->random;
    if (loose) {
        prc_column_lower_covariance(&work->columns[g], misfit.covariance);
        misfit.log_det = work->columns[g].log_det;
        prc_misfit_weigh(&misfit);
    }
    if (loose && (work->tallying || observing)) {
        prc_misfit_draw(&misfit, work->observed, work->tallying ? work->scratch : NULL);
    }
    if (work->tallying) {
        tally_lane(program, chain, work, g, loose ? work->observed : lane->precision);
    }
    if (observing) {
        observe_lane(chain, work, lane, loose ? work->observed : lane->precision);
    }
    if (loose) {
        prc_misfit_scatter(&misfit, observing, lane->scatter);
    }
}

precisio_status prc_chain_resume(prc_context *context, const prc_program *program, prc_chain *chain)
{
    const prc_model *model = program->model;
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    prc_arena arena = {0};
    prc_workspace work = {0};
    bind_chain(chain, NULL);
    bind_workspace(model, chain, &work, &arena);
    if (!prc_arena_allocate(&arena, &pool)) {
        return PRC_NO_MEMORY(context);
    }
    bind_workspace(model, chain, &work, &arena);
    work.column_share = 1 / ((double)(chain->stop - chain->sweep) * chain->p);
    for (const int64_t first = chain->sweep; chain->sweep < chain->stop; chain->sweep++) {
        work.stale = (chain->sweep - first) % REFRESH_INTERVAL == 0;
        work.tallying = chain->tallied && chain->sweep >= chain->tally_from;
        work.fraction = (double)(chain->sweep - first) / (double)(chain->stop - first);
        PRC_TRY(prc_progress(context, work.fraction));
        PRC_TRY(model->sweep(context, chain, &work));
        for (int g = 0; g < chain->groups; g++) {
            finish_sweep(program, chain, &work, g);
        }
    }
done:
    prc_pool_free(&pool);
    return status;
}

typedef struct batch {
    const prc_program *program;
    prc_chain *const *chains;
    int threads; /* for each */
} batch;

static precisio_status resume_task(prc_context *context, void *shared, int index)
{
    const batch *all = shared;
    context->threads = all->threads;
    return prc_chain_resume(context, all->program, all->chains[index]);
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
            bind_chain(chains[c], NULL);
        }
    }
    prc_pool_free(&pool);
    return status;
}

precisio_status prc_chains_run(prc_context *context, const prc_program *program, int count,
                               prc_chain *const *chains, double from, double to)
{
    const double start = prc_seconds();
    precisio_status status;
    if (prc_sends_jobs(context)) {
        status = send_away(context, count, chains);
        status = status == PRECISIO_OK ? prc_progress(context, to) : status;
    } else {
        const int each = context->threads > count ? context->threads / count : 1;
        status =
            prc_parallel(context, count, resume_task, &(batch){program, chains, each}, from, to);
    }
    context->sampling_seconds += prc_seconds() - start;
    return status;
}
