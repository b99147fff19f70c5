/* The verb `compare`, and its joint method. */
#include "analysis/compare.h"

#include <math.h>

#include "compare/pattern.h"

precisio_status prc_analysis_check_groups(const prc_analysis *analysis)
{
    const prc_dataset *dataset = &analysis->dataset;
    if (dataset->group_count < 2) {
        return PRC_REFUSE(
            analysis->context,
            "the column '%s' has the single group '%s', and a comparison needs two or "
            "more; give --group another column, or run network or analyze without it",
            analysis->settings->table.group, dataset->labels[0]);
    }
    return PRECISIO_OK;
}

precisio_status prc_analysis_contrast(prc_analysis *analysis, const double *precision,
                                      prc_contrasts *contrasts)
{
    const int groups = analysis->dataset.group_count;
    prc_graph all;
    precisio_status status;
    PRC_TRY(prc_graph_union(analysis->context, analysis->pool, groups, analysis->fit.graphs, &all));
    status = prc_contrasts_make(analysis->context, analysis->pool, groups, analysis->fit.posteriors,
                                &all, precision, analysis->settings->equivalence, contrasts);
    contrasts->labels = analysis->dataset.labels;
done:
    return status;
}

precisio_status prc_analysis_add_comparison(prc_analysis *analysis,
                                            const prc_comparison *comparison)
{
    const double *estimates[PRECISIO_MAX_GROUPS];
    for (int g = 0; g < analysis->dataset.group_count; g++) {
        estimates[g] = comparison->precision + g * prc_square(analysis->dataset.p);
    }
    if (!comparison->converged) {
        prc_finding(analysis->context, "The fit of the groups' estimates did not converge.");
        prc_result_mark_unconverged(analysis->result);
    }
    return prc_analysis_add_estimates(analysis, estimates);
}

/* Each group's own estimate says which entries there are, and all is tied that is not declared. */
static precisio_status estimate_jointly(prc_analysis *analysis, const prc_contrasts *contrasts)
{
    precisio_status status;
    prc_pool *pool = analysis->pool;
    const int p = analysis->dataset.p, groups = analysis->dataset.group_count;
    const double *separate[PRECISIO_MAX_GROUPS];
    prc_comparison comparison = prc_comparison_new(pool, p, groups);
    double *distance = PRC_NEW(pool, double, prc_contrast_count(p, groups)), fit;
    uint8_t *labels = PRC_NEW(pool, uint8_t, prc_pair_count(p) * groups);
    PRC_TRY(PRC_CHECK(analysis->context, pool));
    PRC_TRY(prc_analysis_select(analysis, separate));
    for (const prc_contrast *c = contrasts->items; c < contrasts->items + contrasts->count; c++) {
        const size_t at = prc_contrast_index(c->pair, groups, c->a, c->b);
        distance[at] = fabs(c->errors);
        comparison.declared[at] = c->declared;
    }
    prc_pattern_make(&(prc_pattern_request){.groups = groups,
                                            .posteriors = analysis->fit.posteriors,
                                            .graphs = separate,
                                            .quorum = 2,
                                            .distance = distance,
                                            .apart = comparison.declared},
                     labels);
    prc_stage(analysis->context, "fitting the groups' estimates");
    PRC_TRY(prc_pattern_fit(analysis->context, groups, analysis->fit.posteriors, labels,
                            &comparison, &fit));
    status = prc_analysis_add_comparison(analysis, &comparison);
done:
    return status;
}

prc_shuffle_request prc_analysis_shuffle_request(const prc_analysis *analysis)
{
    const prc_settings *settings = analysis->settings;
    return (prc_shuffle_request){
        .limit = settings->shuffles >= 0
                     ? (int)settings->shuffles
                     : prc_shuffle_limit(&analysis->dataset, fmin(settings->alpha, settings->fdr)),
        .seed = (uint64_t)settings->seed};
}

static precisio_status compare_jointly(prc_analysis *analysis)
{
    precisio_status status;
    prc_context *context = analysis->context;
    const prc_settings *settings = analysis->settings;
    const prc_shuffle_request request = prc_analysis_shuffle_request(analysis);
    prc_shuffling made;
    prc_shuffling *shuffling = request.limit > 0 ? &made : NULL;
    prc_contrasts contrasts;
    if (shuffling) {
        PRC_TRY(prc_shuffle(context, analysis->pool, &analysis->dataset, analysis->fit.posteriors,
                            &request, &made));
    }
    PRC_TRY(prc_analysis_contrast(analysis, NULL, &contrasts));
    prc_contrasts_test(shuffling, &contrasts);
    PRC_TRY(prc_verdict_declare(context, shuffling, settings->alpha, settings->fdr, &contrasts));
    if (!analysis->dataset.wide) {
        PRC_TRY(estimate_jointly(analysis, &contrasts));
    }
    PRC_TRY(prc_analysis_add_tests(analysis, shuffling, request.limit, &contrasts));
    status = prc_analysis_add_contrasts(analysis, &contrasts,
                                        shuffling ? made.tests[PRC_TEST_STRUCTURE].p_value : NAN);
done:
    return status;
}

precisio_status prc_analysis_compare(prc_analysis *analysis)
{
    const size_t earlier = analysis->context->findings->count;
    const precisio_status status = analysis->settings->method == PRC_METHOD_JOINT
                                       ? compare_jointly(analysis)
                                       : prc_analysis_search(analysis);
    prc_findings_lead_with(analysis->context, earlier);
    return status;
}

precisio_status prc_verb_compare(prc_analysis *analysis)
{
    precisio_status status;
    const bool grouped = analysis->settings->table.group != NULL;
    if (!grouped && !analysis->settings->table.moderator) {
        return PRC_REFUSE(analysis->context, "compare needs --group, the name of the column that "
                                             "says which group each row is in, or --moderator");
    }
    PRC_TRY(prc_analysis_prepare(analysis));
    if (grouped) {
        PRC_TRY(prc_analysis_check_groups(analysis));
    }
    PRC_TRY(prc_analysis_fit(analysis));
    PRC_TRY(prc_analysis_find_structure(analysis));
    PRC_TRY(grouped ? prc_analysis_compare(analysis) : prc_analysis_network(analysis));
    if (!grouped) {
        PRC_TRY(prc_analysis_moderate(analysis));
    }
    status = prc_analysis_add_graphs(analysis);
done:
    return status;
}
