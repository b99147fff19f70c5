/* The estimate within the blocks. The Fiedler prior leaves those entries free, which overfits
 * unless the rows far outnumber a block's variables; a block with fewer rows gets a sparse network.
 */
#include <math.h>
#include <string.h>

#include <gsl/gsl_cdf.h>

#include "analysis/blocks_parts.h"
#include "base/matrix.h"
#include "base/phrase.h"
#include "fiedler/fiedler.h"
#include "prior/priors.h"

#define ROWS_FOR_EACH_VARIABLE 5
#define NORMAL_975 1.959963984540054

typedef struct estimator {
    const prc_blocks *blocks;
    prc_analysis *analysis;
    prc_mode_problem problem; /* of the present group */
    prc_block_estimate *estimate;
    int count, *members; /* of the present block */
    int sampled;
    bool converged;
    /* The sampled block that mixed worst, which the diagnostics describe. */
    prc_pool worst_pool;
    prc_posterior worst;
    prc_group worst_group;
} estimator;

static void set_interval(estimator *e, int a, int b, double lower, double upper, double probability)
{
    int p = e->problem.p, place = e->members[b] * p + e->members[a]; /* above the diagonal */
    e->estimate->lower[place] = lower;
    e->estimate->upper[place] = upper;
    e->estimate->probability[place] = probability;
}

/* With many rows the posterior of a free partial correlation is normal after Fisher's transform. */
static void add_normal_intervals(estimator *e)
{
    const double *precision = e->estimate->precision;
    int p = e->problem.p;
    double error = 1 / sqrt(e->problem.n - e->count);
    for (int a = 0; a < e->count; a++) {
        for (int b = 0; b < a; b++) {
            int i = e->members[a], j = e->members[b];
            double z =
                atanh(-precision[i * p + j] / sqrt(precision[i * p + i] * precision[j * p + j]));
            set_interval(e, a, b, tanh(z - NORMAL_975 * error), tanh(z + NORMAL_975 * error),
                         gsl_cdf_ugaussian_P(fabs(z) / error));
        }
    }
}

static void add_sampled_intervals(estimator *e, const prc_posterior *posterior,
                                  const double *precision, double *draws)
{
    for (int a = 0; a < e->count; a++) {
        for (int b = 0; b < a; b++) {
            int place = b * e->count + a;
            if (precision[place] != 0) {
                double lower = 0, upper = 0;
                prc_posterior_pair(posterior, b, a, draws);
                prc_interval(posterior->chains * posterior->kept, draws, &lower, &upper);
                set_interval(
                    e, a, b, lower + 0.0, upper + 0.0,
                    (precision[place] < 0 ? posterior->negative : posterior->positive)[place]);
            }
        }
    }
}

static bool mixed_worse(const prc_posterior *a, const prc_posterior *b)
{
    return a->converged != b->converged ? b->converged
                                        : prc_mixing_worse(a->fit_mixing, a->edge_mixing).ess <
                                              prc_mixing_worse(b->fit_mixing, b->edge_mixing).ess;
}

/* `whole` is the target of the present group, of which the block is a part. */
static precisio_status select_edges(estimator *e, const prc_target *whole)
{
    precisio_status status = PRECISIO_OK;
    prc_context *context = e->analysis->context;
    const prc_settings *settings = e->analysis->settings;
    prc_pool pool = {0};
    int p = e->problem.p, count = e->count;
    prc_prior prior = *(const prc_prior *)whole->parameters;
    prc_group group = {.p = count,
                       .n = e->problem.n,
                       .scatter = PRC_NEW(&pool, double, prc_square(count)),
                       .scale = PRC_NEW(&pool, double, count)};
    double *rates = PRC_NEW(&pool, double, prior.rates ? prc_square(count) : 0);
    PRC_TRY(PRC_CHECK(context, &pool));
    prc_gather(p, e->problem.scatter, count, e->members, group.scatter);
    for (int a = 0; a < count; a++) {
        group.scale[a] = whole->groups->scale[e->members[a]];
    }
    if (prior.rates) {
        prc_gather(p, prior.rates, count, e->members, rates);
        prior.rates = rates;
    }
    prc_target target = *whole;
    target.parameters = &prior;
    target.groups = &group;
    target.seed = prc_seed_branch(whole->seed, (uint64_t)e->members[0]);
    const prc_network_request request = {settings->rule, settings->select, settings->envelope,
                                         false};
    prc_posterior posterior;
    prc_network network;
    PRC_TRY(prc_posterior_sample(context, &pool, &target, settings, &posterior, NULL));
    PRC_TRY(prc_network_select(context, &pool, &posterior, &request, &network));
    double *draws = PRC_NEW(&pool, double, (posterior.chains * posterior.kept));
    PRC_TRY(PRC_CHECK(context, &pool));
    prc_place(count, network.precision, e->members, p, e->estimate->precision);
    add_sampled_intervals(e, &posterior, network.precision, draws);
    if (e->sampled++ == 0 || mixed_worse(&posterior, &e->worst)) {
        prc_pool_free(&e->worst_pool);
        e->worst_pool = pool;
        e->worst = posterior;
        e->worst_group = group;
        return PRECISIO_OK;
    }
done:
    prc_pool_free(&pool);
    return status;
}

static precisio_status finish_blocks(estimator *e, int group)
{
    precisio_status status = PRECISIO_OK;
    prc_analysis *analysis = e->analysis;
    const prc_settings *settings = analysis->settings;
    const bool may_select = !settings->delta && settings->prior != PRC_MODEL_FIEDLER;
    prc_target whole = {0};
    if (may_select) {
        PRC_TRY(prc_prior_target(analysis->context, analysis->pool, settings,
                                 analysis->dataset.names, &analysis->dataset.groups[group],
                                 prc_seed_branch((uint64_t)settings->seed, (uint64_t)group),
                                 &whole));
    }
    for (int b = 0; b < e->blocks->count; b++) {
        e->count = prc_labels_members(e->problem.p, e->blocks->part, b, e->members);
        if (e->problem.n >= ROWS_FOR_EACH_VARIABLE * e->count && settings->within == 0) {
            add_normal_intervals(e);
        } else if (e->problem.n < ROWS_FOR_EACH_VARIABLE * e->count && e->count > 1 && may_select) {
            PRC_TRY(select_edges(e, &whole));
        }
    }
done:
    return status;
}

static precisio_status estimate_group(estimator *e, prc_pool *pool, int group)
{
    precisio_status status = PRECISIO_OK;
    const prc_blocks *blocks = e->blocks;
    prc_context *context = e->analysis->context;
    const prc_settings *settings = e->analysis->settings;
    const prc_dataset *dataset = &e->analysis->dataset;
    int p = dataset->p;
    prc_mode mode = {e->estimate->precision, blocks->fit.converged};
    double *deltas = PRC_NEW(pool, double, p);
    PRC_TRY(PRC_CHECK(context, pool));
    e->problem = blocks->problem;
    if (dataset->group_count == 1) {
        memcpy(mode.precision, blocks->fit.precision, prc_square(p) * sizeof(double));
    } else {
        e->problem.n = dataset->groups[group].n;
        e->problem.scatter = blocks->scatters[group];
        PRC_TRY(
            prc_mode_of_blocks(context, &e->problem, blocks->part, PRC_BLOCKS_TOLERANCE, &mode));
    }
    bool separates =
        !settings->delta ||
        (settings->delta->count == 1 && settings->within == 0 &&
         blocks->delta >= prc_delta_star(&e->problem, mode.precision, blocks->part, e->members));
    if (separates) {
        PRC_TRY(finish_blocks(e, group));
    } else {
        prc_stage(context, "fitting blocks");
        prc_fiedler_deltas(settings, p, blocks->count, blocks->delta, deltas);
        PRC_TRY(prc_mode_climb(context, &e->problem, deltas, &mode));
    }
    e->converged = e->converged && mode.converged;
done:
    return status;
}

static precisio_status describe_estimates(const estimator *e)
{
    prc_analysis *analysis = e->analysis;
    const prc_settings *settings = analysis->settings;
    int largest = prc_labels_members(e->problem.p, e->blocks->part, 0, e->members);
    if (!e->converged) {
        prc_result_mark_unconverged(analysis->result);
        prc_finding(analysis->context, "The estimate had not converged by its cap.");
    }
    if (e->sampled == 0) {
        if (largest > 1 && settings->within == 0) {
            prc_note(analysis->context,
                     "The Fiedler prior keeps every edge within a block%s; `network` gives the "
                     "edges that the data support.",
                     e->problem.n < ROWS_FOR_EACH_VARIABLE * largest
                         ? ", which overfits with so few rows"
                         : "");
        }
        return PRECISIO_OK;
    }
    prc_note(analysis->context,
             "In %d block%s with fewer than %d rows for each variable, the edges were selected as "
             "by `network`; any other block keeps every edge.",
             e->sampled, prc_plural((size_t)e->sampled), ROWS_FOR_EACH_VARIABLE);
    prc_group group = e->worst_group;
    const prc_dataset one = {.p = group.p, .group_count = 1, .groups = &group};
    return prc_result_add_diagnostics(analysis->context, analysis->result, &one, &e->worst);
}

static void new_estimate(prc_pool *pool, int p, prc_block_estimate *estimate)
{
    estimate->precision = PRC_NEW(pool, double, prc_square(p));
    estimate->lower = PRC_NEW(pool, double, prc_square(p));
    estimate->upper = PRC_NEW(pool, double, prc_square(p));
    estimate->probability = PRC_NEW(pool, double, prc_square(p));
    for (size_t place = 0; !pool->failed && place < prc_square(p); place++) {
        estimate->lower[place] = estimate->upper[place] = estimate->probability[place] = NAN;
    }
}

precisio_status prc_blocks_estimate(const prc_blocks *blocks, prc_block_estimate *estimates)
{
    precisio_status status = PRECISIO_OK;
    prc_analysis *analysis = blocks->analysis;
    prc_pool pool = {0};
    estimator e = {.blocks = blocks,
                   .analysis = analysis,
                   .members = PRC_NEW(&pool, int, blocks->problem.p),
                   .converged = true};
    for (int g = 0; g < analysis->dataset.group_count; g++) {
        e.estimate = &estimates[g];
        new_estimate(analysis->pool, blocks->problem.p, e.estimate);
        PRC_TRY(PRC_CHECK(analysis->context, analysis->pool));
        PRC_TRY(estimate_group(&e, &pool, g));
    }
    status = describe_estimates(&e);
done:
    prc_pool_free(&e.worst_pool);
    prc_pool_free(&pool);
    return status;
}
