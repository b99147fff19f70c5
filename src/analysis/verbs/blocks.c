/* The verb `blocks`: a partition chosen from the data, and the Fiedler prior's estimate around it.
 */
#include <string.h>

#include "analysis/blocks_parts.h"
#include "analysis/effects.h"
#include "analysis/fiedler_prior.h"
#include "solver/components.h"

/* Each point of a path takes many sweeps, and has a row for each pair. */
enum { MOST_ON_PATH = 200 };

precisio_status prc_blocks_check(const prc_analysis *analysis)
{
    int p = analysis->dataset.p, count = 0;
    if (analysis->settings->path && p > MOST_ON_PATH) {
        return PRC_REFUSE(analysis->context,
                          "--path takes up to %d variables, not %d: leave it out, or choose "
                          "variables with --keep",
                          MOST_ON_PATH, p);
    }
    return prc_fiedler_check(analysis->context, analysis->settings, p, &count);
}

static precisio_status fit_partition(prc_blocks *blocks)
{
    precisio_status status;
    prc_analysis *analysis = blocks->analysis;
    prc_context *context = analysis->context;
    prc_pool *pool = analysis->pool;
    const prc_scatters groups = prc_analysis_scatters(analysis);
    const int p = groups.p;
    PRC_TRY(prc_fiedler_check(context, analysis->settings, p, &blocks->count));
    analysis->block = blocks->reported = PRC_NEW(pool, int, p);
    blocks->part = PRC_NEW(pool, int, p);
    blocks->fit.precision = PRC_NEW(pool, double, prc_square(p));
    PRC_TRY(PRC_CHECK(context, pool));
    blocks->choice = &analysis->choice;
    blocks->problem = (prc_mode_problem){p, prc_scatters_total(&groups), analysis->pooled,
                                         analysis->settings->eta, analysis->settings->within};
    blocks->asked = blocks->count > 0;
    blocks->count = blocks->asked ? blocks->count : blocks->choice->count;
    PRC_TRY(prc_choice_cut(context, blocks->choice, blocks->count, blocks->part));
    prc_stage(context, "fitting blocks");
    PRC_TRY(prc_mode_of_blocks(context, &blocks->problem, blocks->part, PRC_BLOCKS_TOLERANCE,
                               &blocks->fit));
    blocks->delta_star =
        prc_delta_star(&blocks->problem, blocks->fit.precision, blocks->part, blocks->choice->work);
    blocks->delta = prc_fiedler_level(analysis->settings, blocks->delta_star);
    blocks->reported_count = blocks->count;
    memcpy(blocks->reported, blocks->part, (size_t)p * sizeof(int));
done:
    return status;
}

precisio_status prc_blocks_choose(prc_blocks *blocks)
{
    const precisio_status status = prc_analysis_find_structure(blocks->analysis);
    blocks->analysis->block = blocks->analysis->choice.block;
    return status != PRECISIO_OK || blocks->analysis->dataset.wide ? status : fit_partition(blocks);
}

/* A given delta need not separate the parts, so the blocks are then what the estimates separate. */
static void report_components(prc_blocks *blocks, const double *const *estimates)
{
    int p = blocks->problem.p;
    prc_components_start(p, blocks->reported);
    for (int g = 0; g < blocks->analysis->dataset.group_count; g++) {
        for (int i = 0; i < p; i++) {
            for (int j = 0; j < i; j++) {
                if (estimates[g][i * p + j] != 0) {
                    prc_components_join(blocks->reported, i, j);
                }
            }
        }
    }
    blocks->reported_count = prc_components_finish(p, blocks->reported, blocks->choice->work);
}

/* The Fiedler mode of a table with nothing latent needs no chains. */
static precisio_status fit(prc_analysis *analysis)
{
    const prc_dataset *dataset = &analysis->dataset;
    bool needed = !prc_settings_want_mode(analysis->settings);
    for (int g = 0; g < dataset->group_count; g++) {
        needed |= prc_group_has_latent(&dataset->groups[g]);
    }
    if (needed) {
        return prc_analysis_fit(analysis);
    }
    analysis->fit.graphs = PRC_NEW(analysis->pool, prc_graph, dataset->group_count);
    return PRC_CHECK(analysis->context, analysis->pool);
}

precisio_status prc_verb_blocks(prc_analysis *analysis)
{
    precisio_status status;
    prc_blocks blocks = {.analysis = analysis};
    const double *estimates[PRECISIO_MAX_GROUPS] = {0};
    PRC_TRY(prc_analysis_prepare(analysis));
    PRC_TRY(prc_blocks_check(analysis));
    PRC_TRY(fit(analysis));
    PRC_TRY(prc_blocks_choose(&blocks));
    if (!analysis->dataset.wide) {
        PRC_TRY(prc_blocks_estimate(&blocks, estimates));
        if (analysis->settings->delta) {
            report_components(&blocks, estimates);
        }
    }
    PRC_TRY(prc_analysis_add_graphs(analysis));
    const size_t earlier = analysis->context->findings->count;
    PRC_TRY(prc_blocks_describe(
        &blocks, analysis->dataset.group_count == 1 ? estimates[0] : blocks.fit.precision));
    prc_findings_lead_with(analysis->context, earlier);
    if (analysis->settings->path) {
        status = prc_blocks_add_path(&blocks, "path");
    }
done:
    return status;
}
