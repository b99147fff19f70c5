#include "analysis/verbs/simulate_series.h"

#include "base/phrase.h"

/* Writes 1 for each effect that the result lists, with a row for each target. */
static void mark_listed(const prc_analysis *analysis, const prc_kept_model *model, double *marks)
{
    const precisio_value *table = precisio_value_get(analysis->input, "temporal");
    const prc_lookup names = prc_lookup_make(analysis->pool, model->names, model->p);
    const prc_lookup labels =
        prc_lookup_make(analysis->pool, model->labels, model->labels ? model->group_count : 0);
    size_t count, others, grouped;
    const char *const *sources = precisio_get_texts(table, "source", &count);
    const char *const *targets = precisio_get_texts(table, "target", &others);
    const char *const *groups = precisio_get_texts(table, "group", &grouped);
    for (size_t k = 0; k < count && k < others && sources[k] && targets[k]; k++) {
        const int i = prc_lookup_find(&names, targets[k]), j = prc_lookup_find(&names, sources[k]);
        const int g = k < grouped && groups[k] ? prc_lookup_find(&labels, groups[k]) : 0;
        if (i >= 0 && j >= 0 && g >= 0) {
            marks[((size_t)g * model->p + i) * model->p + j] = 1;
        }
    }
}

/* In the units of standardised news. The subjects' means are independent, since no more is kept. */
static precisio_status follow_result(const prc_analysis *analysis, const prc_design *design,
                                     prc_truth *truth)
{
    const double least_spread = 1e-6;
    const size_t p = (size_t)design->p;
    prc_course *course = &truth->course;
    course->effects = PRC_NEW(analysis->pool, double, p *p * design->groups);
    if (!course->effects) {
        return PRC_NO_MEMORY(analysis->context);
    }
    mark_listed(analysis, truth->series, course->effects);
    for (size_t g = 0; g < (size_t)design->groups; g++) {
        const prc_population *group = &truth->series->groups[g];
        double *const *spreads = group->dynamics.spreads;
        for (size_t e = 0; e < p * p; e++) {
            const size_t i = e / p, j = e % p;
            course->effects[g * p * p + e] *= group->dynamics.lagged[j * p + i] *
                                              spreads[PRC_WITHIN][i] / group->spreads[i] /
                                              spreads[PRC_WITHIN][j] * group->spreads[j];
            if (course->between.precision) {
                const double spread = spreads[PRC_BETWEEN][i] / group->spreads[i];
                course->between.precision[g * p * p + e] =
                    (i == j) * pow(fmax(spread, least_spread), -2);
            }
        }
    }
    truth->model = truth->series;
    return prc_course_settle(analysis->context, analysis->pool, design, course);
}

precisio_status prc_simulation_set_course(const prc_analysis *analysis, prc_random *random,
                                          prc_truth *truth)
{
    const prc_recipe *recipe = &analysis->settings->recipe;
    prc_design design = truth->design;
    design.precision = truth->standardised ? truth->standardised : design.precision;
    if (truth->series && prc_recipe_has_lags(recipe)) {
        return PRC_REFUSE(analysis->context, "this result has lagged effects of its own: leave out "
                                             "--autoregression and --lags");
    }
    if ((double)recipe->n * (double)recipe->subjects > PRC_MAX_ROWS) {
        return PRC_REFUSE(analysis->context, "a group has at most %d rows: lower -n or --subjects",
                          PRC_MAX_ROWS);
    }
    const precisio_status status =
        prc_course_make(analysis->context, analysis->pool, recipe, &design, random, &truth->course);
    return status == PRECISIO_OK && truth->series ? follow_result(analysis, &design, truth)
                                                  : status;
}

precisio_status prc_simulation_add_lags(const prc_analysis *analysis, const prc_truth *truth)
{
    const int p = truth->design.p;
    precisio_value *result = analysis->result;
    if (!truth->course.effects) {
        return PRECISIO_OK;
    }
    precisio_value *table = prc_value_branch(result, "temporal", PRECISIO_TABLE);
    precisio_value *sources = prc_table_column(table, "source", PRECISIO_TEXTS);
    precisio_value *targets = prc_table_column(table, "target", PRECISIO_TEXTS);
    precisio_value *effects = prc_table_column(table, "effect", PRECISIO_NUMBERS);
    precisio_value *groups =
        truth->labels ? prc_table_column(table, "group", PRECISIO_TEXTS) : NULL;
    precisio_value *parent = groups ? prc_value_branch(result, "lagged", PRECISIO_LIST) : result;
    size_t count = 0;
    for (int g = 0; g < truth->design.groups; g++) {
        precisio_value *matrix =
            prc_value_add_matrix(parent, groups ? NULL : "lagged", p, NULL, truth->names);
        if (!matrix) {
            return PRC_NO_MEMORY(analysis->context);
        }
        prc_course_standardize(&truth->course, p, g, matrix->numbers);
        for (size_t e = 0; e < matrix->count; e++) {
            if (matrix->numbers[e] != 0) {
                prc_value_append_text(sources, truth->names[e / p]);
                prc_value_append_text(targets, truth->names[e % p]);
                prc_value_append_number(effects, matrix->numbers[e]);
                prc_value_append_text(groups, groups ? truth->labels[g] : NULL);
                count++;
            }
        }
    }
    precisio_value_add_number(prc_result_summary(result), "lags", PRECISIO_INTEGERS, (double)count);
    prc_claim(analysis->context, "The rows are a series, with %zu lagged effect%s.", count,
              prc_plural(count));
    return PRECISIO_OK;
}
