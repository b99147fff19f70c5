/* The estimate within the blocks. The Fiedler prior leaves those entries free, which overfits
 * unless the rows far outnumber a block's variables; a block with fewer rows gets the second
 * paper's zeros.
 */
#include <math.h>
#include <string.h>

#include <gsl/gsl_cdf.h>

#include "analysis/blocks_parts.h"
#include "analysis/effects.h"
#include "analysis/fiedler_prior.h"
#include "base/phrase.h"
#include "base/vector.h"
#include "network/refit.h"

enum { ROWS_FOR_EACH_VARIABLE = 5 };

typedef struct estimator {
    const prc_blocks *blocks;
    prc_analysis *analysis;
    int *size; /* of each block */
    bool converged;
    bool separated[PRECISIO_MAX_GROUPS]; /* the group's mode has exactly the blocks */
} estimator;

static bool has_few_rows(const estimator *e, int group, int variable)
{
    const int size = e->size[e->blocks->part[variable]];
    return size > 1 && e->analysis->dataset.groups[group].freedom < ROWS_FOR_EACH_VARIABLE * size;
}

static bool any_has_few_rows(const estimator *e, int group)
{
    bool any = false;
    for (int j = 0; j < e->analysis->dataset.p; j++) {
        any |= has_few_rows(e, group, j);
    }
    return any;
}

static void free_within(const estimator *e, prc_refit *refit, prc_pair ends)
{
    if (e->blocks->part[ends.i] == e->blocks->part[ends.j]) {
        prc_refit_set(refit, ends, 0);
    }
}

static precisio_status free_estimate(const estimator *e, int group, prc_pool *pool,
                                     prc_refit *refit)
{
    precisio_status status;
    const prc_posterior *posterior = &e->analysis->fit.posteriors[group];
    const prc_envelope_request request = prc_analysis_envelope(e->analysis, false);
    prc_sparse_estimate sparse;
    PRC_TRY(prc_envelope_select(e->analysis->context, pool, posterior, &request, &sparse));
    for (const prc_pair *ends = posterior->pairs; ends < posterior->pairs + posterior->pair_count;
         ends++) {
        if (sparse.precision[(size_t)ends->i * posterior->p + ends->j] != 0) {
            free_within(e, refit, *ends);
        }
    }
done:
    return status;
}

/* The sparse estimate is of the observed variables, so given the factors the network stands in. */
static precisio_status free_network(const estimator *e, int group, prc_pool *pool, prc_refit *refit)
{
    const prc_graph *graph = &e->analysis->fit.graphs[group];
    const prc_group *data = &e->analysis->dataset.groups[group];
    double *covariance = PRC_NEW(pool, double, prc_square(data->p));
    if (pool->failed) {
        return PRC_NO_MEMORY(e->analysis->context);
    }
    prc_vector()->axpy(prc_square(data->p), 1 / data->freedom, e->analysis->residual[group],
                       covariance);
    refit->problem.covariance = covariance;
    for (const prc_edge *edge = graph->edges; edge < graph->edges + graph->count; edge++) {
        free_within(e, refit, edge->ends);
    }
    return PRECISIO_OK;
}

/* Refits those blocks on the entries of the group's sparse estimate that lie within them. */
static precisio_status thin_out(const estimator *e, int group, double *precision)
{
    precisio_status status;
    prc_context *context = e->analysis->context;
    const size_t p = (size_t)e->analysis->dataset.p;
    prc_pool pool = {0};
    prc_refit refit;
    prc_refit_new(&pool, &e->analysis->fit.posteriors[group], &refit);
    PRC_TRY((e->analysis->given_factors ? free_network : free_estimate)(e, group, &pool, &refit));
    PRC_TRY(prc_refit_run(context, &refit));
    for (size_t j = 0; j < p; j++) {
        if (has_few_rows(e, group, (int)j)) {
            memcpy(precision + j * p, refit.solution.precision + j * p, p * sizeof *precision);
        }
    }
done:
    prc_pool_free(&pool);
    return status;
}

static precisio_status estimate_group(estimator *e, int group, double *precision)
{
    precisio_status status;
    const prc_blocks *blocks = e->blocks;
    prc_analysis *analysis = e->analysis;
    const prc_settings *settings = analysis->settings;
    const prc_scatters groups = prc_analysis_scatters(analysis);
    prc_mode_problem problem = blocks->problem;
    prc_mode mode = {precision, blocks->fit.converged};
    double *deltas = PRC_NEW(analysis->pool, double, groups.p);
    PRC_TRY(PRC_CHECK(analysis->context, analysis->pool));
    problem.n = groups.n[group];
    problem.scatter = groups.scatter[group];
    if (groups.count == 1) {
        memcpy(precision, blocks->fit.precision, prc_square(groups.p) * sizeof *precision);
    } else {
        PRC_TRY(prc_mode_of_blocks(analysis->context, &problem, blocks->part, PRC_BLOCKS_TOLERANCE,
                                   &mode));
    }
    const double delta_star = prc_delta_star(&problem, precision, blocks->part, e->size);
    e->separated[group] =
        !settings->delta ||
        (settings->delta->count == 1 && settings->within == 0 && blocks->delta >= delta_star);
    if (!e->separated[group]) {
        prc_stage(analysis->context, "fitting blocks");
        prc_fiedler_deltas(settings, groups.p, blocks->count, blocks->delta, deltas);
        PRC_TRY(prc_mode_climb(analysis->context, &problem, deltas, &mode));
    }
    e->converged &= mode.converged;
    if (!prc_settings_want_mode(settings) && any_has_few_rows(e, group)) {
        status = thin_out(e, group, precision);
    }
done:
    return status;
}

/* With many rows the posterior of a free partial correlation is normal after Fisher's transform.
 * That would overstate what latent cells say. */
static void add_normal_intervals(const estimator *e, int group, prc_graph *graph)
{
    const prc_group *data = &e->analysis->dataset.groups[group];
    const double reach = gsl_cdf_ugaussian_Pinv(0.975);
    for (prc_edge *edge = graph->edges; edge < graph->edges + graph->count; edge++) {
        if (!has_few_rows(e, group, edge->ends.i) && data->latent.cells.count == 0) {
            const double error = 1 / sqrt(data->freedom - e->size[e->blocks->part[edge->ends.i]]);
            const double z = atanh(edge->pcor.value);
            edge->pcor.lower = tanh(z - reach * error);
            edge->pcor.upper = tanh(z + reach * error);
            edge->probability = gsl_cdf_ugaussian_P(fabs(z) / error);
        }
    }
}

static void describe_estimates(const estimator *e, bool few_rows)
{
    prc_analysis *analysis = e->analysis;
    if (!e->converged) {
        prc_result_mark_unconverged(analysis->result);
        prc_finding(analysis->context, "The estimate had not converged by its cap.");
    }
    if (!prc_settings_want_mode(analysis->settings)) {
        prc_result_set_flag(analysis->result, "blocks_refitted", few_rows);
        prc_note(
            analysis->context, "The estimate (precision.csv) keeps every entry within a block%s.",
            few_rows
                ? prc_phrase(analysis->pool,
                             " that has %d rows for each variable, and is sparse within any other",
                             ROWS_FOR_EACH_VARIABLE)
                : "");
    } else if (e->size[0] > 1 && analysis->settings->within == 0) {
        prc_note(analysis->context,
                 "The Fiedler prior keeps every edge within a block%s; `network` gives the edges "
                 "that the data support.",
                 few_rows ? ", which overfits with so few rows" : "");
    }
}

precisio_status prc_blocks_estimate(const prc_blocks *blocks, const double **estimates)
{
    precisio_status status = PRECISIO_OK;
    prc_analysis *analysis = blocks->analysis;
    const int p = blocks->problem.p, groups = analysis->dataset.group_count;
    const bool mode = prc_settings_want_mode(analysis->settings);
    estimator e = {blocks, analysis, PRC_NEW(analysis->pool, int, p), .converged = true};
    bool few_rows = false;
    for (int g = 0; g < groups; g++) {
        double *precision = PRC_NEW(analysis->pool, double, prc_square(p));
        PRC_TRY(estimate_group(&e, g, precision));
        estimates[g] = precision;
        few_rows |= any_has_few_rows(&e, g);
    }
    PRC_TRY(prc_analysis_add_estimates(analysis, estimates));
    for (int g = 0; mode && g < groups; g++) {
        if (e.separated[g] && analysis->settings->within == 0) {
            add_normal_intervals(&e, g, &analysis->fit.graphs[g]);
        }
    }
    describe_estimates(&e, few_rows);
done:
    return status;
}
