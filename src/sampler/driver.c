/* Chains run in rounds of growing length, and are judged after each. */
#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "observe/latent.h"
#include "sampler/merge.h"

enum { SAVED_BY_DEFAULT = 512 };

/* A chain's cap is the draws that take about a minute, within these. A sweep's work grows about as
 * p^2 (p + SCAN_WORK) for each group, times MISFIT_WORK with factors and misfit, and CELL_WORK for
 * each cell that is drawn. */
enum { LEAST_CAP = 4096, MOST_DRAWS = 65536 };
static const double CAP_WORK = 3e11, SCAN_WORK = 300, CELL_WORK = 50, MISFIT_WORK = 2.5;

/* Where sweeps are cheap, the first round is longer than the tests would ask, for the sake of the
 * intervals' ends: it does this much work, within these draws. */
enum { FEWEST_DRAWS = 128, MOST_FIRST_DRAWS = 1024 };
static const double FIRST_WORK = 1.5e8;

/* Each round brings the draws to what the errors ask for, with a margin, and within these factors.
 */
static const double MARGIN = 1.1, LEAST_GROWTH = 1.2, MOST_GROWTH = 1.5;

/* A wide table has so many edges that the tests are sharp from the start. */
enum { WIDE_DRAWS = 100, WIDE_CAP = 2048 };

/* A dense or nearly singular table may have many modes, between which no chain passes. More draws
 * then add nothing, and more chains do. So chains that disagree after three spans of sweeps start
 * afresh, again and again, with one span of warm-up and two of draws, and all starts count alike. A
 * span is the first round, up to this. */
enum { LONGEST_SPAN = 256 };

typedef struct run {
    prc_context *context;
    const prc_target *target;
    const prc_schedule *schedule;
    int count;
    prc_chain **chains;
    prc_posterior *posteriors;
    double *scratch;
    int64_t horizon; /* the sweep that the progress shown leads to */
} run;

static int64_t affordable_draws(const prc_target *target, double work, double least, double most)
{
    const double p = target->groups->p;
    double sweep = 0;
    for (const prc_group *g = target->groups; g < target->groups + target->group_count; g++) {
        sweep += p * p * (p + SCAN_WORK) * (g->hidden.misfit ? MISFIT_WORK : 1) +
                 CELL_WORK * prc_latent_cells(g);
    }
    return (int64_t)fmin(most, fmax(least, work / sweep));
}

static int64_t most_draws(const prc_target *target)
{
    return prc_group_is_wide(target->groups)
               ? WIDE_CAP
               : affordable_draws(target, CAP_WORK, LEAST_CAP, MOST_DRAWS);
}

static int64_t first_draws(const prc_target *target)
{
    return prc_group_is_wide(target->groups)
               ? WIDE_DRAWS
               : affordable_draws(target, FIRST_WORK, FEWEST_DRAWS, MOST_FIRST_DRAWS) / 2 * 2;
}

/* Runs to `stop`, then brings the posteriors and their references up to date. */
static precisio_status advance(run *r, int64_t stop)
{
    const int64_t start = r->chains[0]->sweep;
    for (int c = 0; c < r->count; c++) {
        r->chains[c]->stop = stop;
    }
    precisio_status status =
        prc_chains_run(r->context, &r->target->program, r->count, r->chains,
                       (double)start / (double)r->horizon, (double)stop / (double)r->horizon);
    for (int g = 0; g < r->target->group_count && status == PRECISIO_OK; g++) {
        prc_posterior_merge(&r->posteriors[g]);
        if (!r->chains[0]->indefinite) {
            status = prc_posterior_refer(r->context, &r->posteriors[g], r->scratch);
        }
    }
    return status;
}

/* Counts all the sweeps so far as warm-up. */
static precisio_status restart(run *r)
{
    for (int g = 0; g < r->target->group_count; g++) {
        r->posteriors[g].warmup = r->chains[0]->sweep;
    }
    return prc_posteriors_restart(r->context, r->target->group_count, r->posteriors);
}

/* Counts the last round as warm-up too, if the chains have yet to settle. */
static precisio_status extend_warmup(run *r, bool *extended)
{
    precisio_status status = PRECISIO_OK;
    for (int g = 0; g < r->target->group_count && !*extended; g++) {
        PRC_TRY(prc_posterior_unsettled(r->context, &r->posteriors[g], extended));
    }
    status = *extended ? restart(r) : PRECISIO_OK;
done:
    return status;
}

/* Sets `converged` when every group has. */
static precisio_status judge(run *r, bool thorough, bool *converged)
{
    precisio_status status = PRECISIO_OK;
    *converged = true;
    for (int g = 0; g < r->target->group_count && (thorough || *converged); g++) {
        PRC_TRY(prc_posterior_judge(r->context, &r->posteriors[g], r->schedule->strict, thorough));
        *converged = *converged && !r->posteriors[g].convergence.failed;
    }
done:
    return status;
}

static precisio_status run_fixed(run *r, int64_t draws)
{
    precisio_status status = PRECISIO_OK;
    const int64_t start = r->chains[0]->sweep;
    bool converged;
    /* The fit's reference comes from the rounds before, so the first round is short. */
    for (int shift = draws >= 256 ? 4 : 0; shift >= 0; shift -= 2) {
        PRC_TRY(advance(r, start + (draws >> shift)));
    }
    status = judge(r, true, &converged);
done:
    return status;
}

/* Chains that have all but converged need only a short round. */
static double growth(const run *r)
{
    const prc_convergence *c = &r->posteriors->convergence;
    return c->shortfall > 1 ? fmin(fmax(MARGIN * c->shortfall, LEAST_GROWTH), MOST_GROWTH)
                            : MOST_GROWTH;
}

static precisio_status start_afresh(run *r, int64_t span)
{
    precisio_status status = PRECISIO_OK;
    for (int c = 0; c < r->count && status == PRECISIO_OK; c++) {
        r->chains[c]->warmup = r->chains[c]->tally_from = r->chains[c]->sweep + span;
        status = prc_chain_start(r->context, r->target, r->chains[c]);
    }
    for (int g = 0; g < r->target->group_count; g++) {
        r->posteriors[g].starts++;
    }
    r->horizon += 3 * span;
    return status;
}

/* Moves the horizon to the end of the next round. The strict tests ask that each chain mixes. */
static precisio_status plan_round(run *r, int64_t cap)
{
    precisio_status status = PRECISIO_OK;
    const prc_schedule *schedule = r->schedule;
    const double draws = (double)r->posteriors->draws;
    const int64_t span = (int64_t)fmin((double)first_draws(r->target), LONGEST_SPAN);
    bool extended = false;
    bool close = r->horizon < 5 * span; /* then a few more draws are the quickest way */
    for (int g = 0; g < r->target->group_count; g++) {
        close &= r->posteriors[g].convergence.shortfall < MOST_GROWTH * MOST_GROWTH;
    }
    const bool adapts = schedule->warmup < 0 && (schedule->strict || !close);
    if (adapts && !schedule->strict && r->count > 1 && r->horizon >= 3 * span) {
        return start_afresh(r, span);
    }
    if (adapts && r->horizon <= cap / 2) {
        status = extend_warmup(r, &extended);
    }
    r->horizon = r->posteriors->warmup +
                 (int64_t)fmin(draws * (extended ? MOST_GROWTH : growth(r)), (double)cap);
    return status;
}

static precisio_status run_until_converged(run *r)
{
    precisio_status status;
    const int64_t cap = most_draws(r->target);
    bool converged;
    for (;;) {
        PRC_TRY(advance(r, r->horizon));
        PRC_TRY(judge(r, false, &converged));
        if (converged || r->posteriors->draws >= cap) {
            break;
        }
        PRC_TRY(plan_round(r, cap));
        r->context->stage = "sampling on to the next test of convergence"; /* at the same pace */
    }
    PRC_TRY(judge(r, true, &converged));
    for (int g = 0; g < r->target->group_count; g++) {
        r->posteriors[g].convergence.capped = r->posteriors[g].convergence.failed != NULL;
    }
done:
    return status;
}

static precisio_status start_chains(run *r, prc_pool *pool, const prc_tally_plan *plan,
                                    int64_t warmup)
{
    precisio_status status;
    const prc_target *target = r->target;
    const int p = target->groups->p;
    const double other_matrices = 12; /* of a group, outside the chains */
    for (int c = 0; c < r->count; c++) {
        PRC_TRY(prc_chain_new(r->context, pool, target, plan, c, warmup, &r->chains[c]));
        r->chains[c]->tally_from = warmup / 2; /* for the reference and the pairs to trace */
        if (c == 0) { /* only now is it known whether chains hold the rows */
            const double bytes = (double)r->chains[0]->size * (r->count - 1) +
                                 other_matrices * sizeof(double) *
                                     (double)prc_layout_slots(&r->chains[0]->layout) *
                                     target->group_count;
            PRC_TRY(prc_check_memory(r->context, bytes,
                                     "use fewer chains or variables, or save fewer draws"));
        }
    }
    status = PRECISIO_OK;
    for (int g = 0; g < target->group_count; g++) {
        prc_posterior *posterior = &r->posteriors[g];
        const prc_group *group = prc_group_is_fixed(&target->groups[g])
                                     ? &target->groups[g]
                                     : &r->chains[0]->lanes[g].data;
        prc_posterior_new(pool, &r->chains[0]->layout, prc_group_has_lags(group), r->count,
                          posterior);
        posterior->n = group->freedom;
        posterior->data = group;
        posterior->scatter =
            group->scatter ? prc_pool_copy(pool, group->scatter, prc_square(p), sizeof(double))
                           : NULL;
        if (group->hidden.misfit) {
            posterior->observed = PRC_NEW(pool, double, posterior->pair_count);
            posterior->given = PRC_NEW(pool, double, prc_square(p));
        }
        PRC_TRY(PRC_CHECK(r->context, pool));
        for (int c = 0; c < r->count; c++) {
            posterior->tallies[c] = &r->chains[c]->lanes[g].tally;
            if (group->scatter) {
                memcpy(r->scratch, r->chains[0]->lanes[g].precision,
                       prc_square(p) * sizeof(double));
                prc_tally_refer(posterior->tallies[c], r->scratch);
            }
        }
    }
done:
    return status;
}

precisio_status prc_posterior_sample(prc_context *context, prc_pool *pool, const prc_target *target,
                                     const prc_schedule *schedule, prc_posterior *posteriors)
{
    precisio_status status;
    const int p = target->groups->p;
    const prc_program *program = &target->program;
    const prc_layout layout = prc_group_layout(target->groups);
    const bool fixed = schedule->draws > 0;
    const int64_t warmup = schedule->warmup >= 0 ? schedule->warmup : first_draws(target) / 2;
    const prc_tally_plan plan = {.draws = fixed ? schedule->draws : most_draws(target),
                                 .saved = !schedule->save_draws ? 0
                                          : fixed               ? (int)schedule->draws
                                                                : SAVED_BY_DEFAULT,
                                 .future_n = schedule->future_n,
                                 .watched = prc_pairs_to_watch(&layout, program->model->sparse),
                                 .figures = program->statistic ? program->statistic->figures : 0};
    prc_pool scratch = {0};
    run r = {.context = context,
             .target = target,
             .schedule = schedule,
             .count = schedule->chains,
             .chains = PRC_NEW(pool, prc_chain *, schedule->chains),
             .posteriors = posteriors,
             .scratch = PRC_NEW(&scratch, double, layout.listed ? 0 : 2 * prc_square(p)),
             .horizon = warmup + (fixed ? schedule->draws : first_draws(target))};
    /* A saved draw is a triangle in its chain and a whole matrix in the result. */
    const double saved = (double)plan.saved * r.count * target->group_count * prc_square(p);
    PRC_TRY(prc_check_memory(context, 1.5 * sizeof(double) * saved, "save fewer draws"));
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(PRC_CHECK(context, &scratch));
    prc_stage(context, "sampling");
    PRC_TRY(start_chains(&r, pool, &plan, warmup));
    if (warmup > 0) {
        PRC_TRY(advance(&r, warmup));
        PRC_TRY(restart(&r));
    }
    PRC_TRY(fixed ? run_fixed(&r, schedule->draws) : run_until_converged(&r));
    for (int g = 0; g < target->group_count; g++) {
        prc_posterior_finish(pool, &posteriors[g]);
    }
    status = PRC_CHECK(context, pool);
done:
    prc_pool_free(&scratch);
    return status;
}
