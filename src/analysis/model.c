#include "analysis/model.h"

#include "base/matrix.h"
#include "predict/law.h"

enum { KEEPING_VERBS = PRC_ANALYZE | PRC_NETWORK | PRC_COMPARE };

/* The fewest degrees of freedom that leave a law a variance to speak of. */
static const double FEWEST_DEGREES = 3;

static bool has_single_rows(const prc_dataset *dataset)
{
    return dataset->rows && dataset->level == PRC_LEVEL_ROWS && !dataset->series;
}

static bool can_forecast(const prc_dataset *dataset)
{
    return dataset->rows && dataset->rows->whole && dataset->rows->totals.count == 0;
}

precisio_status prc_analysis_measure_model(void *user, const prc_sheet *sheet,
                                           const prc_dataset *dataset)
{
    precisio_status status;
    prc_analysis *analysis = user;
    const bool series = can_forecast(dataset);
    if (!(analysis->settings->verb & KEEPING_VERBS) || !(series || has_single_rows(dataset)) ||
        dataset->wide || dataset->nominal_count == dataset->p) {
        return PRECISIO_OK;
    }
    prc_dataset single = *dataset;
    prc_rows whole[PRECISIO_MAX_GROUPS];
    for (int g = 0; series && g < dataset->group_count; g++) {
        whole[g] = *dataset->rows[g].whole;
        single.rows = whole;
    }
    analysis->model = PRC_NEW(analysis->pool, prc_kept_model, 1);
    PRC_TRY(PRC_CHECK(analysis->context, analysis->pool));
    PRC_TRY((dataset->nominal_count > 0 ? prc_model_measure_given : prc_model_measure)(
        sheet, &single, analysis->pool, analysis->model));
    if (series) {
        status = prc_dynamics_measure(sheet, &single, analysis->pool, analysis->model);
    }
done:
    return status;
}

/* The relative error of a variable's regression on its neighbours and the factors. */
static double unknown_share(const prc_analysis *analysis, int g)
{
    const prc_group *data = &analysis->dataset.groups[g];
    const double ties = 2.0 * analysis->fit.graphs[g].count / data->p + 2 * analysis->factors.count;
    return (2 + ties) / fmax(data->freedom, 1);
}

/* That of the model's variables, or NULL without memory. */
static const double *covariance_of(const prc_analysis *analysis, int g)
{
    const prc_dataset *dataset = &analysis->dataset;
    const double *covariance = analysis->fit.posteriors[g].covariance;
    if (dataset->nominal_count == 0) {
        return covariance;
    }
    double *given = PRC_NEW(analysis->pool, double, prc_square(dataset->p));
    if (given) {
        prc_matrix_invert(dataset->p, covariance, given, NULL);
        prc_model_leave_nominals(dataset, given);
        prc_matrix_invert(analysis->model->p, given, given, NULL);
    }
    return given;
}

/* Student's law stands for the row weights and for what is unknown of the covariance. The latter
 * gives the rows' own degrees of freedom to a full graph, and more to a sparse one. */
static void finish_group(const prc_analysis *analysis, int g)
{
    const prc_group *data = &analysis->dataset.groups[g];
    const prc_posterior *posterior = &analysis->fit.posteriors[g];
    prc_population *group = &analysis->model->groups[g];
    const size_t p = (size_t)analysis->model->p;
    const double *covariance = covariance_of(analysis, g);
    const double known = fmax(data->p / unknown_share(analysis, g), FEWEST_DEGREES);
    const double tails = posterior->data ? posterior->data->latent.tails : 0;
    const double inflation = (data->latent.weights ? data->n : data->rows) /
                             fmax(data->freedom, 1); /* the means are estimates too */
    group->degrees = fmin(fmax(1 / (1 / known + (tails > 0 ? 1 / tails : 0)), 1), PRC_MOST_DEGREES);
    for (size_t j = 0, own = 0; covariance && j < p; j++, own++) {
        while (analysis->dataset.margins[own] == PRC_MARGIN_NOMINAL) {
            own++;
        }
        const double degrees = fmax(group->degrees, FEWEST_DEGREES);
        group->spreads[j] =
            isnan(group->spreads[j])
                ? data->scale[own] * sqrt(covariance[j * p + j] * inflation * (1 - 2 / known))
                : group->spreads[j] * sqrt(inflation * (1 - 2 / degrees));
    }
}

static const char *reason_for_none(const prc_analysis *analysis)
{
    const prc_dataset *dataset = &analysis->dataset;
    if (!dataset->rows) {
        return "it was not fitted to rows, and so has no means: fit the table itself";
    }
    if (!has_single_rows(dataset) && !can_forecast(dataset)) {
        return "its network is of subjects, or of a series of relative data or with factors held: "
               "fit again with --no-checks, and without --subject, --series and --time, to take "
               "the "
               "rows as independent";
    }
    if (dataset->nominal_count == dataset->p) {
        return "all its variables are nominal, and a model is of the others, given those";
    }
    return analysis->model ? NULL
                           : "it has too many variables for a full covariance matrix: add --exact, "
                             "or fit fewer with --top or "
                             "--keep";
}

precisio_status prc_analysis_keep_model(prc_analysis *analysis)
{
    precisio_status status;
    if (!(analysis->settings->verb & KEEPING_VERBS)) {
        return PRECISIO_OK;
    }
    const char *reason = reason_for_none(analysis);
    const bool has_matrices = precisio_value_get(analysis->result, "predictive_precision") != NULL;
    if (reason) {
        precisio_value_add_text(prc_result_summary(analysis->result), "no_model", reason);
        return PRECISIO_OK;
    }
    for (int g = 0; g < analysis->dataset.group_count; g++) {
        finish_group(analysis, g);
        PRC_TRY(PRC_CHECK(analysis->context, analysis->pool));
        if (!has_matrices) {
            PRC_TRY(prc_analysis_add_predictive(analysis, g));
        }
        PRC_TRY(PRC_CHECK(analysis->context, analysis->result));
        analysis->model->groups[g].precision =
            prc_stored_matrix(analysis->result, "predictive_precision", g, -1)->numbers;
        if (analysis->model->step > 0) {
            const prc_posterior *posterior = &analysis->fit.posteriors[g];
            prc_dynamics_finish(&analysis->dataset.rows[g].trends, posterior->data,
                                posterior->covariance, &analysis->model->groups[g]);
        } else {
            PRC_TRY(prc_model_calibrate(analysis->context, analysis->model, g,
                                        unknown_share(analysis, g)));
        }
    }
    prc_model_store(analysis->model, analysis->result);
    status = PRC_CHECK(analysis->context, analysis->result);
done:
    return status;
}
