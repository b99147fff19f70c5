/* The verb `blocks`: a partition chosen from the data, and the Fiedler prior's estimate around it.
 */
#include "analysis/blocks.h"

#include <string.h>

#include "analysis/blocks_parts.h"
#include "base/matrix.h"
#include "fiedler/fiedler.h"
#include "solver/components.h"

/* Each point of a path takes many sweeps, and has a row for each pair. */
enum { MOST_ON_PATH = 200 };

static precisio_status pose(prc_blocks *blocks, prc_pool *pool, const prc_posterior *posterior)
{
    precisio_status status = PRECISIO_OK;
    prc_analysis *analysis = blocks->analysis;
    const prc_settings *settings = analysis->settings;
    const prc_dataset *dataset = &analysis->dataset;
    prc_group pooled = dataset->groups[0];
    if (dataset->group_count > 1) {
        PRC_TRY(prc_dataset_pool(analysis->context, pool, dataset, &pooled));
    }
    blocks->problem =
        (prc_mode_problem){dataset->p, pooled.n, NULL, settings->eta, settings->within};
    if (posterior && dataset->group_count == 1) {
        blocks->problem.scatter = posterior->scatter;
    } else {
        status = prc_expected_scatter(analysis->context, pool, settings, &pooled,
                                      &blocks->problem.scatter);
    }
done:
    return status;
}

precisio_status prc_analysis_check_blocks(const prc_analysis *analysis)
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

/* The labels that are reported come from the analysis's pool, and the rest from `pool`. */
static precisio_status choose(prc_blocks *blocks, prc_pool *pool, const prc_posterior *posterior)
{
    precisio_status status = PRECISIO_OK;
    prc_analysis *analysis = blocks->analysis;
    prc_context *context = analysis->context;
    int p = analysis->dataset.p;
    PRC_TRY(prc_analysis_check_blocks(analysis));
    PRC_TRY(prc_fiedler_check(context, analysis->settings, p, &blocks->count));
    blocks->reported = PRC_NEW(analysis->pool, int, p);
    blocks->part = PRC_NEW(pool, int, p);
    blocks->fit.precision = PRC_NEW(pool, double, prc_square(p));
    PRC_TRY(PRC_CHECK(context, analysis->pool));
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(pose(blocks, pool, posterior));
    PRC_TRY(prc_choice_make(context, pool, p, blocks->problem.n, blocks->problem.scatter,
                            &blocks->choice));
    for (int g = 0; analysis->dataset.group_count > 1 && g < analysis->dataset.group_count; g++) {
        const prc_group *group = &analysis->dataset.groups[g];
        PRC_TRY(
            prc_expected_scatter(context, pool, analysis->settings, group, &blocks->scatters[g]));
        PRC_TRY(prc_choice_respect(context, &blocks->choice, group->n, blocks->scatters[g]));
    }
    blocks->asked = blocks->count > 0;
    blocks->count = blocks->asked ? blocks->count : blocks->choice.count;
    PRC_TRY(prc_choice_cut(context, &blocks->choice, blocks->count, false, blocks->part));
    prc_stage(context, "fitting blocks");
    PRC_TRY(prc_mode_of_blocks(context, &blocks->problem, blocks->part, PRC_BLOCKS_TOLERANCE,
                               &blocks->fit));
    blocks->delta_star =
        prc_delta_star(&blocks->problem, blocks->fit.precision, blocks->part, blocks->choice.work);
    blocks->delta = prc_fiedler_level(analysis->settings, blocks->delta_star);
    blocks->reported_count = blocks->count;
    memcpy(blocks->reported, blocks->part, (size_t)p * sizeof(int));
done:
    return status;
}

precisio_status prc_analysis_blocks(prc_analysis *analysis, const prc_posterior *posterior,
                                    const prc_graph *graphs)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    prc_blocks blocks = {.analysis = analysis};
    PRC_TRY(choose(&blocks, &pool, posterior));
    PRC_TRY(prc_result_add_graphs(analysis->context, analysis->result, &analysis->dataset, graphs,
                                  blocks.reported));
    PRC_TRY(prc_blocks_describe(&blocks, blocks.fit.precision));
    if (analysis->settings->path) {
        PRC_TRY(prc_blocks_add_path(&blocks, "delta_path"));
    }
done:
    prc_pool_free(&pool);
    return status;
}

/* A given delta need not separate the parts, so the blocks are then what the estimates separate. */
static void report_components(prc_blocks *blocks, const prc_block_estimate *estimates)
{
    int p = blocks->problem.p;
    prc_components_start(p, blocks->reported);
    for (int g = 0; g < blocks->analysis->dataset.group_count; g++) {
        for (int i = 0; i < p; i++) {
            for (int j = 0; j < i; j++) {
                if (estimates[g].precision[i * p + j] != 0) {
                    prc_components_join(blocks->reported, i, j);
                }
            }
        }
    }
    blocks->reported_count = prc_components_finish(p, blocks->reported, blocks->choice.work);
}

precisio_status prc_verb_blocks(prc_analysis *analysis)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    prc_blocks blocks = {.analysis = analysis};
    prc_block_estimate estimates[PRECISIO_MAX_GROUPS] = {0};
    prc_graph graphs[PRECISIO_MAX_GROUPS] = {0};
    PRC_TRY(prc_analysis_prepare(analysis));
    PRC_TRY(choose(&blocks, &pool, NULL));
    PRC_TRY(prc_blocks_estimate(&blocks, estimates));
    if (analysis->settings->delta) {
        report_components(&blocks, estimates);
    }
    for (int g = 0; g < analysis->dataset.group_count; g++) {
        const prc_block_estimate *e = &estimates[g];
        graphs[g] = (prc_graph){.precision = e->precision,
                                .lower = e->lower,
                                .upper = e->upper,
                                .probability = e->probability};
    }
    PRC_TRY(prc_result_add_graphs(analysis->context, analysis->result, &analysis->dataset, graphs,
                                  blocks.reported));
    const size_t earlier = analysis->context->findings->count;
    PRC_TRY(prc_blocks_describe(
        &blocks, analysis->dataset.group_count == 1 ? estimates->precision : blocks.fit.precision));
    prc_findings_lead_with(analysis->context, earlier);
    if (analysis->settings->path) {
        status = prc_blocks_add_path(&blocks, "path");
    }
done:
    prc_pool_free(&pool);
    return status;
}
