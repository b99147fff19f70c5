/* The second paper's sparse estimate of each group, with its path. */
#include <math.h>
#include <string.h>

#include "analysis/effects.h"
#include "analysis/model.h"
#include "base/matrix.h"
#include "predict/model.h"

typedef struct path_writer {
    precisio_value *table;
    const prc_dataset *dataset;
    int group;
    const prc_sparse_estimate *network;
    double best, offset;
} path_writer;

static void add_point(const path_writer *w, prc_rule rule, prc_path_point point, bool selected)
{
    prc_result_group_cell(w->table, w->dataset, w->group);
    prc_table_text(w->table, "rule", prc_rule_name(rule));
    prc_table_number(w->table, "threshold", PRECISIO_NUMBERS, point.threshold);
    prc_table_number(w->table, "edges", PRECISIO_INTEGERS, point.edges);
    prc_table_number(w->table, "fit", PRECISIO_NUMBERS, point.fit + w->offset);
    prc_table_number(w->table, "floor", PRECISIO_NUMBERS, w->network->floor + w->offset);
    prc_table_number(w->table, "best", PRECISIO_NUMBERS, w->best + w->offset);
    prc_table_number(w->table, "inside", PRECISIO_FLAGS, point.fit >= w->network->floor);
    prc_table_number(w->table, "selected", PRECISIO_FLAGS, selected);
}

/* The chosen graph goes into its rule's path, in place of any point with as many edges. */
static void add_path(const path_writer *w, prc_rule rule)
{
    const prc_sparse_estimate *network = w->network;
    const prc_path *path = &network->paths[rule];
    const prc_path_point chosen = {network->threshold, network->edges, network->fit};
    bool due = rule == network->rule;
    for (int k = 0; k <= path->length; k++) {
        if (due && (k == path->length || path->points[k].edges >= chosen.edges)) {
            add_point(w, rule, chosen, true);
            due = false;
        }
        if (k < path->length && (rule != network->rule || path->points[k].edges != chosen.edges)) {
            add_point(w, rule, path->points[k], false);
        }
    }
}

static void add_paths(prc_analysis *analysis, int group, const prc_sparse_estimate *network)
{
    const prc_dataset *dataset = &analysis->dataset;
    const prc_posterior *posterior = &analysis->fit.posteriors[group];
    const path_writer writer = {prc_value_branch(analysis->result, "path", PRECISIO_TABLE),
                                dataset,
                                group,
                                network,
                                posterior->best_fit,
                                prc_result_fit_offset(&dataset->groups[group])};
    precisio_value *ranking =
        prc_value_branch(prc_result_details(analysis->result), "ranking", PRECISIO_TABLE);
    for (prc_rule rule = PRC_RULE_CREDIBLE; rule < PRC_RULE_ALL; rule++) {
        add_path(&writer, rule);
        for (int k = 0; k < network->paths[rule].ranked; k++) {
            const prc_pair pair = network->paths[rule].ranking[k];
            prc_result_group_cell(ranking, dataset, group);
            prc_table_text(ranking, "rule", prc_rule_name(rule));
            prc_table_number(ranking, "source", PRECISIO_INTEGERS, pair.i);
            prc_table_number(ranking, "target", PRECISIO_INTEGERS, pair.j);
            prc_table_number(ranking, "pcor", PRECISIO_NUMBERS,
                             posterior->pcor[prc_pair_index(pair.i, pair.j)]);
        }
    }
}

precisio_status prc_analysis_add_predictive(prc_analysis *analysis, int group)
{
    const prc_dataset *dataset = &analysis->dataset;
    const prc_posterior *posterior = &analysis->fit.posteriors[group];
    const prc_kept_model *model = analysis->model;
    prc_pool pool = {0};
    double *matrix = PRC_NEW(&pool, double, prc_square(dataset->p));
    if (!matrix) {
        return PRC_NO_MEMORY(analysis->context);
    }
    /* The posterior has already inverted its covariance, so this cannot fail. */
    prc_matrix_invert(dataset->p, posterior->covariance, matrix, NULL);
    prc_matrix_rescale(dataset->p, matrix, dataset->groups[group].scale, -1, matrix);
    prc_dataset shown = *dataset;
    if (model) {
        prc_model_leave_nominals(dataset, matrix);
        shown.p = model->p;
        shown.names = (const char **)model->names;
    }
    prc_result_add_matrix(analysis->result, "predictive_precision", &shown, matrix);
    prc_pool_free(&pool);
    return PRC_CHECK(analysis->context, analysis->result);
}

/* The credible intervals are given the hidden factors, and so say little of the observed variables'
 * own precision matrix. */
prc_envelope_request prc_analysis_envelope(const prc_analysis *analysis, bool path)
{
    const prc_settings *settings = analysis->settings;
    const prc_hidden *hidden = &analysis->dataset.groups->hidden;
    const prc_rule usual = hidden->misfit || hidden->held > 0 ? PRC_RULE_PCOR : PRC_RULE_CREDIBLE;
    return (prc_envelope_request){settings->rule >= 0 ? (prc_rule)settings->rule : usual,
                                  settings->select >= 0 ? (prc_selection)settings->select
                                                        : PRC_SELECT_SUPPORTED,
                                  settings->envelope, path};
}

precisio_status prc_analysis_select(prc_analysis *analysis, const double **estimates)
{
    precisio_status status = PRECISIO_OK;
    const prc_envelope_request request = prc_analysis_envelope(analysis, true);
    for (int g = 0; g < analysis->dataset.group_count; g++) {
        prc_sparse_estimate estimate;
        PRC_TRY(prc_envelope_select(analysis->context, analysis->pool, &analysis->fit.posteriors[g],
                                    &request, &estimate));
        estimates[g] = estimate.precision;
        add_paths(analysis, g, &estimate);
        PRC_TRY(prc_analysis_add_predictive(analysis, g));
    }
done:
    return status;
}

precisio_status prc_analysis_add_estimates(prc_analysis *analysis, const double *const *estimates)
{
    precisio_status status = PRECISIO_OK;
    const prc_dataset *dataset = &analysis->dataset;
    const prc_posterior *posteriors =
        prc_settings_want_mode(analysis->settings) ? NULL : analysis->fit.posteriors;
    for (int g = 0; g < dataset->group_count; g++) {
        prc_result_add_estimate(analysis->result, dataset, g, estimates[g]);
        if (prc_settings_want_estimate(analysis->settings)) {
            PRC_TRY(prc_graph_of_precision(analysis->context, analysis->pool, dataset->p,
                                           estimates[g], posteriors ? &posteriors[g] : NULL,
                                           &analysis->fit.graphs[g]));
        }
    }
done:
    return status;
}
