/* Chains run in rounds of growing length, and are judged after each. */
#include <math.h>
#include <string.h>

#include <gsl/gsl_statistics_double.h>

#include "base/matrix.h"
#include "sampler/merge.h"

enum { SAVED_BY_DEFAULT = 512, MOST_DRAWS = 65536, LEAST_CAP = 4096 };

typedef struct run {
    prc_context *context;
    const prc_target *target;
    const prc_settings *settings;
    int count;
    prc_chain **chains;
    prc_posterior *posteriors;
    double *scratch;
    int64_t horizon; /* the sweep that the progress shown leads to */
} run;

/* Small problems can afford more: a sweep's work grows about as p^2 (p + 300) for each group. */
static int64_t most_draws(const prc_target *target)
{
    const double p = target->groups->p;
    return (int64_t)fmin(MOST_DRAWS,
                         fmax(LEAST_CAP, 3e11 / (p * p * (p + 300) * target->group_count)));
}

static int64_t first_draws(int p)
{
    return p <= 20 ? 1024 : p <= 50 ? 512 : 256;
}

/* Runs to `stop`, then brings the posteriors and their references up to date. */
static precisio_status advance(run *r, int64_t stop)
{
    const int64_t start = r->chains[0]->sweep;
    for (int c = 0; c < r->count; c++) {
        r->chains[c]->stop = stop;
    }
    precisio_status status =
        prc_chains_run(r->context, r->target->model, r->count, r->chains,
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
    precisio_status status = PRECISIO_OK;
    for (int g = 0; g < r->target->group_count && status == PRECISIO_OK; g++) {
        r->posteriors[g].warmup = r->chains[0]->sweep;
        status = prc_posterior_restart(r->context, &r->posteriors[g]);
    }
    return status;
}

/* A clique that no single pair shows forms far more slowly than a false one decays. So chains that
 * stay apart in warm-up go on, each with its own random stream, from the one that has found the
 * most dependence (as Vrugt et al. 2009 move outlying chains). */
static void regroup(run *r)
{
    const prc_chain *leader = r->chains[0];
    double most = 0;
    for (int c = 0; c < r->count; c++) {
        double strength = 0;
        for (int g = 0; g < r->target->group_count; g++) {
            const prc_trace *trace = &r->chains[c]->lanes[g].tally.strength;
            strength += gsl_stats_mean(trace->rows, 1, trace->length);
        }
        leader = strength > most ? r->chains[c] : leader;
        most = fmax(most, strength);
    }
    for (int c = 0; c < r->count; c++) {
        prc_chain *chain = r->chains[c];
        memmove(chain->state, leader->state, leader->state_size);
        for (int g = 0; g < chain->groups; g++) {
            memmove(chain->lanes[g].precision, leader->lanes[g].precision,
                    prc_square(chain->p) * sizeof(double));
        }
    }
}

/* The cut takes refits to find, so it waits until the supported edges have passed. */
static precisio_status judge_group(run *r, prc_posterior *posterior, bool thorough)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    double cut = INFINITY;
    if (!thorough) {
        PRC_TRY(prc_posterior_judge(r->context, posterior, cut, false));
    }
    if (r->target->cut && (thorough || posterior->converged)) {
        prc_posterior so_far = *posterior;
        prc_context aside = *r->context; /* which keeps the stage's name and clock */
        prc_posterior_finish(&pool, &so_far);
        PRC_TRY(PRC_CHECK(r->context, &pool));
        PRC_TRY(r->target->cut(&aside, &so_far, r->settings, &cut));
        r->context->solving_seconds = aside.solving_seconds;
    }
    if (thorough || cut < INFINITY) {
        status = prc_posterior_judge(r->context, posterior, cut, thorough);
    }
done:
    prc_pool_free(&pool);
    return status;
}

/* Sets `converged` when every group has. */
static precisio_status judge(run *r, bool thorough, bool *converged)
{
    precisio_status status = PRECISIO_OK;
    *converged = true;
    for (int g = 0; g < r->target->group_count && (thorough || *converged); g++) {
        PRC_TRY(judge_group(r, &r->posteriors[g], thorough));
        *converged = *converged && r->posteriors[g].converged;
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

static precisio_status run_until_converged(run *r, bool extend_warmup)
{
    precisio_status status;
    const int p = r->posteriors->p;
    const int64_t cap = most_draws(r->target);
    int64_t draws = first_draws(p);
    int restarts = 0;
    for (bool finished = false; !finished;) {
        r->horizon = r->posteriors->warmup + draws;
        PRC_TRY(advance(r, r->horizon));
        bool unsettled = false;
        for (int g = 0; extend_warmup && !unsettled && g < r->target->group_count; g++) {
            PRC_TRY(prc_posterior_unsettled(r->context, &r->posteriors[g], &unsettled));
        }
        if (unsettled && r->horizon <= cap / 2) {
            if (++restarts == 2 && r->count > 1) {
                regroup(r);
                prc_note(r->context, "The chains stayed apart in warm-up, so all went on from the "
                                     "one that had found the most dependence. The posterior may "
                                     "have another mode with fewer edges.");
            }
            PRC_TRY(restart(r));
        } else {
            PRC_TRY(judge(r, draws == cap, &finished));
            finished = finished || draws == cap;
        }
        draws = draws * 3 / 2 < cap ? draws * 3 / 2 : cap;
    }
    for (int g = 0; g < r->target->group_count; g++) {
        r->posteriors[g].capped = !r->posteriors[g].converged;
    }
done:
    return status;
}

static precisio_status start_chains(run *r, prc_pool *pool, int64_t warmup)
{
    precisio_status status;
    const prc_target *target = r->target;
    const int p = target->groups->p;
    for (int c = 0; c < r->count; c++) {
        PRC_TRY(prc_chain_new(r->context, pool, target, c, warmup, &r->chains[c]));
        r->chains[c]->tally_from = warmup / 2; /* for the reference and the pairs to trace */
        if (c == 0) {                          /* its pages are still mostly untouched */
            const double bytes = (double)r->chains[0]->size * r->count +
                                 12.0 * sizeof(double) * prc_square(p) * target->group_count;
            PRC_TRY(prc_check_memory(r->context, bytes,
                                     "use fewer --chains or variables, or save fewer draws"));
        }
    }
    status = PRECISIO_OK;
    for (int g = 0; g < target->group_count; g++) {
        prc_posterior *posterior = &r->posteriors[g];
        const prc_group *group = &target->groups[g];
        prc_posterior_new(pool, p, r->count, posterior);
        posterior->n = group->n;
        posterior->latent = prc_group_has_latent(group);
        posterior->scatter = prc_pool_copy(pool, group->scatter, prc_square(p), sizeof(double));
        PRC_TRY(PRC_CHECK(r->context, pool));
        for (int c = 0; c < r->count; c++) {
            posterior->tallies[c] = &r->chains[c]->lanes[g].tally;
            memcpy(r->scratch, r->chains[0]->lanes[g].precision, prc_square(p) * sizeof(double));
            prc_tally_refer(posterior->tallies[c], r->scratch);
        }
    }
done:
    return status;
}

precisio_status prc_posterior_sample(prc_context *context, prc_pool *pool, const prc_target *target,
                                     const prc_settings *settings, prc_posterior *posteriors,
                                     prc_chain ***chains)
{
    precisio_status status;
    const int p = target->groups->p;
    const bool fixed = settings->draws > 0;
    const int64_t warmup = settings->warmup >= 0 ? settings->warmup : first_draws(p) / 2;
    const prc_tally_plan plan = {.draws = fixed ? settings->draws : most_draws(target),
                                 .saved = !settings->save_draws ? 0
                                          : fixed               ? (int)settings->draws
                                                                : SAVED_BY_DEFAULT,
                                 .future_n = fmax((double)settings->future_n, 0)};
    prc_target tallied = *target;
    tallied.plan = &plan;
    prc_pool scratch = {0};
    run r = {.context = context,
             .target = &tallied,
             .settings = settings,
             .count = (int)settings->chains,
             .chains = PRC_NEW(pool, prc_chain *, settings->chains),
             .posteriors = posteriors,
             .scratch = PRC_NEW(&scratch, double, 2 * prc_square(p)),
             .horizon = warmup + (fixed ? settings->draws : first_draws(p))};
    const double saved = (double)plan.saved * r.count * target->group_count * prc_square(p);
    PRC_TRY(prc_check_memory(context, 1.5 * sizeof(double) * saved, "save fewer --draws"));
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(PRC_CHECK(context, &scratch));
    prc_stage(context, "sampling");
    PRC_TRY(start_chains(&r, pool, warmup));
    if (warmup > 0) {
        PRC_TRY(advance(&r, warmup));
        PRC_TRY(restart(&r));
    }
    PRC_TRY(fixed ? run_fixed(&r, settings->draws) : run_until_converged(&r, settings->warmup < 0));
    for (int g = 0; g < target->group_count; g++) {
        prc_posterior_finish(pool, &posteriors[g]);
    }
    if (chains) {
        *chains = r.chains;
    }
    status = PRC_CHECK(context, pool);
done:
    prc_pool_free(&scratch);
    return status;
}
