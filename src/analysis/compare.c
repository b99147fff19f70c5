/* The verb `compare`, and its three methods. */
#include "analysis/compare.h"

#include <math.h>

#include "compare/calibrate.h"
#include "compare/pattern.h"
#include "compare/search.h"

static precisio_status check_groups(prc_analysis *analysis)
{
    const prc_dataset *dataset = &analysis->dataset;
    if (dataset->group_count < 2) {
        return PRC_REFUSE(
            analysis->context,
            "the column '%s' has the single group '%s', and a comparison needs two or "
            "more; give --group another column, or run network or analyze without it",
            analysis->settings->table.group, dataset->labels[0]);
    }
    /* Each chain counts every contrast, and a few arrays of numbers describe them. */
    const double chains = (double)analysis->settings->chains;
    const double contrasts = (double)prc_contrast_count(dataset->p, dataset->group_count);
    return prc_check_memory(analysis->context, contrasts * (4 * chains + 48),
                            "compare fewer groups (--where) or variables (--keep)");
}

static void describe_test(prc_analysis *analysis, const prc_calibration *calibration, int limit)
{
    prc_context *context = analysis->context;
    const double fdr = analysis->settings->fdr, p_value = calibration->p_value;
    const char *plural = calibration->shuffles == 1 ? "" : "s";
    const double lowest = 1.0 / (limit + 1);
    precisio_value_add_number(prc_result_summary(analysis->result), "shuffles", PRECISIO_INTEGERS,
                              calibration->shuffles);
    if (limit == 0) {
        prc_finding(context, "The group labels were not shuffled, so there is no p-value, and the "
                             "q-values hold only for Gaussian data.");
    } else if (lowest > fdr) {
        prc_finding(context,
                    "With --shuffles %d no difference can be declared at --fdr %g (p = %.2g). "
                    "That takes at least %.0f shuffles.",
                    limit, fdr, p_value, ceil(1 / fdr) - 1);
    } else if (p_value <= fdr) {
        prc_finding(context,
                    "The groups' networks %s (p = %.2g, %s %d shuffle%s of the group labels%s).",
                    p_value <= 0.05 ? "differ" : "may differ", p_value,
                    p_value == lowest ? "the lowest that" : "from", calibration->shuffles, plural,
                    p_value == lowest ? " can give" : "");
    } else {
        prc_finding(
            context,
            "The groups' networks do not differ clearly (p = %.2g, from %d shuffle%s of the "
            "group labels).",
            p_value, calibration->shuffles, plural);
    }
}

static precisio_status sample_jointly(prc_analysis *analysis, const prc_target *target,
                                      prc_verdict *verdict)
{
    precisio_status status;
    prc_chain **chains;
    analysis->posteriors = PRC_NEW(analysis->pool, prc_posterior, target->group_count);
    PRC_TRY(PRC_CHECK(analysis->context, analysis->pool));
    if (analysis->settings->prior != PRC_MODEL_MIXTURE) {
        prc_note(analysis->context, "--prior was not used, since the joint method has its own "
                                    "prior. It applies to --method fused and --method tied.");
    }
    PRC_TRY(prc_posterior_sample(analysis->context, analysis->pool, target, analysis->settings,
                                 analysis->posteriors, &chains));
    prc_joint_probabilities(analysis->posteriors->chains, chains, verdict->probabilities,
                            verdict->pair_probabilities);
done:
    return status;
}

/* Adds each group's path. What the selection finds is not about the final graphs, so it is muted.
 */
static precisio_status select_separately(prc_analysis *analysis, prc_graph *graphs)
{
    precisio_value *findings = analysis->context->findings;
    analysis->context->findings = NULL;
    const precisio_status status = prc_analysis_select(analysis, graphs);
    analysis->context->findings = findings;
    return status;
}

/* Each group's own selection says which edges there are, and all is tied that is not declared. */
static precisio_status estimate_jointly(prc_analysis *analysis, prc_verdict *verdict)
{
    precisio_status status;
    const int groups = analysis->dataset.group_count;
    prc_graph selected[PRECISIO_MAX_GROUPS];
    const double *graphs[PRECISIO_MAX_GROUPS];
    double fit;
    uint8_t *labels =
        PRC_NEW(analysis->pool, uint8_t, prc_pair_count(analysis->dataset.p) * groups);
    PRC_TRY(PRC_CHECK(analysis->context, analysis->pool));
    PRC_TRY(select_separately(analysis, selected));
    for (int c = 0; c < groups; c++) {
        graphs[c] = selected[c].precision;
    }
    prc_pattern_make(&(prc_pattern_request){.groups = groups,
                                            .posteriors = analysis->posteriors,
                                            .graphs = graphs,
                                            .quorum = 2,
                                            .distance = verdict->probabilities,
                                            .apart = verdict->comparison.declared},
                     labels);
    prc_stage(analysis->context, "fitting the groups' networks");
    PRC_TRY(prc_pattern_fit(analysis->context, groups, analysis->posteriors, labels,
                            &verdict->comparison, &fit));
done:
    return status;
}

static precisio_status compare_jointly(prc_analysis *analysis, prc_graph *graphs)
{
    precisio_status status;
    prc_pool *pool = analysis->pool;
    const prc_settings *settings = analysis->settings;
    const prc_dataset *dataset = &analysis->dataset;
    const int p = dataset->p, groups = dataset->group_count;
    const size_t contrasts = prc_contrast_count(p, groups);
    const int limit = settings->shuffles >= 0 ? (int)settings->shuffles
                                              : prc_shuffle_limit(p, groups, settings->fdr);
    const prc_joint_prior prior = {isnan(settings->diagonal_rate) ? 1 : settings->diagonal_rate};
    const prc_target target = {.model = &prc_joint_model,
                               .parameters = &prior,
                               .group_count = groups,
                               .groups = dataset->groups,
                               .seed = (uint64_t)settings->seed};
    prc_calibration calibration;
    prc_verdict verdict = {.comparison = prc_comparison_new(pool, p, groups),
                           .probabilities = PRC_NEW(pool, double, contrasts),
                           .q_values = PRC_NEW(pool, double, contrasts),
                           .pair_probabilities = PRC_NEW(pool, double, prc_pair_count(p))};
    PRC_TRY(sample_jointly(analysis, &target, &verdict));
    PRC_TRY(prc_calibrate(analysis->context, dataset, &target, limit, &calibration));
    describe_test(analysis, &calibration, limit);
    verdict.p_value = calibration.p_value;
    prc_q_values(&calibration, contrasts, verdict.probabilities, verdict.q_values);
    for (size_t k = 0; k < contrasts; k++) {
        verdict.comparison.declared[k] =
            verdict.q_values[k] <= settings->fdr && verdict.q_values[k] < 1;
    }
    PRC_TRY(estimate_jointly(analysis, &verdict));
    PRC_TRY(prc_analysis_add_verdict(analysis, &verdict, graphs));
    PRC_TRY(prc_analysis_add_posteriors(analysis));
done:
    return status;
}

static void add_search(prc_analysis *analysis, const prc_search *search, bool fused)
{
    precisio_value *table = prc_value_branch(analysis->result, "search", PRECISIO_TABLE);
    for (int k = 0; k < search->step_count; k++) {
        const prc_search_step *step = &search->steps[k];
        const bool consensus = isinf(step->lambda2) || isinf(step->separation);
        prc_table_text(table, "estimate", k == 0 ? "start" : consensus ? "consensus" : "partial");
        if (fused) {
            prc_table_number(table, "lambda1", PRECISIO_NUMBERS, step->lambda1);
            prc_table_number(table, "lambda2", PRECISIO_NUMBERS, step->lambda2);
            prc_table_number(table, "zeros_held", PRECISIO_FLAGS, step->zeros_held);
        } else {
            prc_table_number(table, "separation", PRECISIO_NUMBERS, step->separation);
        }
        prc_table_number(table, "differences", PRECISIO_INTEGERS, (double)step->differences);
        prc_table_number(table, "edges", PRECISIO_INTEGERS, (double)step->edges);
        prc_table_number(table, "fit", PRECISIO_NUMBERS, step->fit);
        prc_table_number(table, "floor", PRECISIO_NUMBERS, search->floor);
        prc_table_number(table, "inside", PRECISIO_FLAGS, step->inside);
        prc_table_number(table, "selected", PRECISIO_FLAGS, k == search->selected);
    }
}

static void describe_search(prc_analysis *analysis, const prc_search_step *selected)
{
    prc_context *context = analysis->context;
    const double percent = 100 * analysis->settings->envelope;
    const bool consensus = selected->inside && selected->differences == 0;
    precisio_value_add_number(prc_result_summary(analysis->result), "consensus", PRECISIO_FLAGS,
                              consensus);
    if (consensus) {
        prc_finding(context, "One consensus network for all groups is inside the %g%% envelope.",
                    percent);
    } else if (selected->inside) {
        prc_finding(context,
                    "No consensus network is inside the %g%% envelope. That often happens with "
                    "shuffled labels too: to test for differences, use --method joint.",
                    percent);
    } else {
        prc_finding(
            context,
            "Not even the groups' starting graphs are inside the %g%% envelope, so they are "
            "reported as they are. Raise --envelope.",
            percent);
    }
}

static precisio_status compare_by_search(prc_analysis *analysis, prc_graph *graphs)
{
    precisio_status status;
    prc_context *context = analysis->context;
    const bool fused = analysis->settings->method == PRC_METHOD_FUSED;
    prc_search *search = PRC_NEW(analysis->pool, prc_search, 1);
    PRC_TRY(PRC_CHECK(context, analysis->pool));
    if (analysis->settings->shuffles > 0) {
        prc_note(context, "--shuffles was not used, since it applies to --method joint alone.");
    }
    PRC_TRY(prc_analysis_sample(analysis));
    if (analysis->settings->verb == PRC_ANALYZE) {
        PRC_TRY(select_separately(analysis, graphs));
    }
    PRC_TRY(prc_search_start(context, analysis->pool, analysis->dataset.group_count,
                             analysis->posteriors, analysis->settings->envelope, search));
    PRC_TRY(fused ? prc_search_fused(context, search) : prc_search_tied(context, search));
    add_search(analysis, search, fused);
    describe_search(analysis, &search->steps[search->selected]);
    PRC_TRY(prc_analysis_add_verdict(
        analysis, &(prc_verdict){.comparison = search->best, .p_value = NAN}, graphs));
done:
    return status;
}

precisio_status prc_analysis_compare(prc_analysis *analysis, prc_graph *graphs)
{
    precisio_status status;
    PRC_TRY(check_groups(analysis));
    PRC_TRY(analysis->settings->method == PRC_METHOD_JOINT ? compare_jointly(analysis, graphs)
                                                           : compare_by_search(analysis, graphs));
done:
    return status;
}

precisio_status prc_verb_compare(prc_analysis *analysis)
{
    precisio_status status;
    prc_graph graphs[PRECISIO_MAX_GROUPS];
    if (!analysis->settings->table.group) {
        return PRC_REFUSE(analysis->context, "compare needs --group, the name of the column that "
                                             "says which group each row is in");
    }
    PRC_TRY(prc_analysis_prepare(analysis));
    PRC_TRY(prc_analysis_compare(analysis, graphs));
    PRC_TRY(prc_result_add_graphs(analysis->context, analysis->result, &analysis->dataset, graphs,
                                  NULL));
done:
    return status;
}
