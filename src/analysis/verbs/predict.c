/* The verb `predict`: a result's model, applied to new rows. */
#include "analysis/model.h"
#include "base/phrase.h"
#include "predict/filter.h"

/* Rows are counted as unusual at this p-value, which is also the share that chance gives. */
static const double UNUSUAL = 0.01;

/* Beside its cells, the result holds these numbers for each row, and these bytes for a filled cell.
 */
static const double ROW_FIGURES = 12, FILLED_BYTES = 80;

typedef struct prediction {
    prc_analysis *analysis;
    prc_kept_model model;
    prc_sheet sheet;
    int *columns;
    prc_new_rows rows;
    prc_verdicts verdicts;
    size_t missing;
} prediction;

/* The rows of a series say which group they are in. */
static bool classifies(const prediction *s)
{
    return s->model.labels && s->model.step == 0;
}

static double *add_numbers(precisio_value *table, const char *name, precisio_kind kind,
                           size_t count)
{
    precisio_value *column = prc_value_add_vector(table, name, kind, count, NULL);
    for (size_t i = 0; column && i < count; i++) {
        column->numbers[i] = NAN;
    }
    return column ? column->numbers : NULL;
}

/* The verdicts are written straight into the result's columns. */
static precisio_status start_tables(prediction *s)
{
    precisio_value *result = s->analysis->result;
    precisio_value *scores = prc_value_branch(result, "scores", PRECISIO_TABLE);
    const size_t rows = (size_t)s->rows.count;
    prc_verdicts *v = &s->verdicts;
    double *numbers = add_numbers(scores, "row", PRECISIO_INTEGERS, rows);
    for (size_t i = 0; numbers && i < rows; i++) {
        numbers[i] = (double)i + 1;
    }
    v->log_density = add_numbers(scores, "log_density", PRECISIO_NUMBERS, rows);
    v->p_value = add_numbers(scores, "p_value", PRECISIO_NUMBERS, rows);
    v->group = PRC_NEW(s->analysis->pool, int, rows);
    if (classifies(s)) {
        precisio_value_add(scores, "group", PRECISIO_TEXTS, 1, &rows);
        add_numbers(scores, "probability", PRECISIO_NUMBERS, rows);
    }
    for (int g = 0; classifies(s) && g < s->model.group_count; g++) {
        const char *name = prc_phrase(s->analysis->pool, "probability_%d", g + 1);
        v->probabilities[g] = add_numbers(scores, name, PRECISIO_NUMBERS, rows);
    }
    prc_value_branch(result, "imputed", PRECISIO_TABLE);
    precisio_value *intervals = prc_value_branch(result, "intervals", PRECISIO_TABLE);
    add_numbers(intervals, "row", PRECISIO_INTEGERS, s->missing);
    precisio_value_add(intervals, "name", PRECISIO_TEXTS, 1, &s->missing);
    v->median = add_numbers(intervals, "value", PRECISIO_NUMBERS, s->missing);
    v->lower = add_numbers(intervals, "lower", PRECISIO_NUMBERS, s->missing);
    v->upper = add_numbers(intervals, "upper", PRECISIO_NUMBERS, s->missing);
    return result->failed ? PRC_NO_MEMORY(s->analysis->context)
                          : PRC_CHECK(s->analysis->context, s->analysis->pool);
}

/* Whether numbers alone would lose a cell of a sample. A column that is only carried along keeps
 * its spelling too, unless it is text only for a row of remarks. */
static bool needs_texts(const prc_sheet *sheet, const prc_sheet_column *column, bool carried)
{
    bool remarked = false;
    for (int i = 0; i < sheet->rows; i++) {
        const bool word = prc_sheet_word(column, i) || prc_sheet_is_below(column, i);
        if (word && sheet->member[i] >= 0) {
            return true;
        }
        remarked |= word;
    }
    return carried && !(remarked && column->numeric);
}

/* `variable` is -1 for a column that is only carried along. */
static precisio_value *copy_column(const prediction *s, const prc_sheet_column *column,
                                   int variable)
{
    precisio_value *imputed = precisio_value_get(s->analysis->result, "imputed");
    const size_t rows = (size_t)s->rows.count;
    const prc_scale *scale = variable < 0 ? NULL : &s->model.groups->scales[variable];
    const bool worded = scale && scale->discrete && scale->knots->label && !column->numeric;
    if (column->texts && (worded || needs_texts(&s->sheet, column, !scale))) {
        precisio_value *copy = prc_value_add_texts(imputed, column->name, rows, column->texts);
        for (size_t i = 0; copy && i < rows; i++) {
            if (!column->texts[i] && !isnan(column->numbers[i])) {
                precisio_value_set_text(copy, i, prc_sheet_label(&s->sheet, column, (int)i));
            }
        }
        return copy;
    }
    return prc_value_add_vector(imputed, column->name, PRECISIO_NUMBERS, rows,
                                scale ? s->rows.values[variable] : column->numbers);
}

static void fill_cell(const prediction *s, precisio_value *column, int j, int row, double value)
{
    if (column->numbers) {
        column->numbers[row] = value;
    } else if (!isnan(value)) {
        const prc_knot *knot = prc_scale_knot(&s->model.groups->scales[j], value);
        precisio_value_set_text(column, (size_t)row,
                                knot && knot->label ? knot->label
                                                    : prc_phrase(s->sheet.pool, "%.15g", value));
    }
}

static precisio_status add_imputed(const prediction *s)
{
    precisio_status status;
    prc_analysis *analysis = s->analysis;
    const precisio_value *intervals = precisio_value_get(analysis->result, "intervals");
    int *variable = PRC_NEW(analysis->pool, int, s->sheet.width);
    size_t *next = prc_pool_copy(analysis->pool, s->verdicts.first_missing, (size_t)s->rows.count,
                                 sizeof *next);
    PRC_TRY(PRC_CHECK(analysis->context, analysis->pool));
    for (int j = 0; j < s->model.p; j++) {
        variable[s->columns[j]] = j + 1;
    }
    for (int k = 0; k < s->sheet.width; k++) {
        copy_column(s, &s->sheet.columns[k], variable[k] - 1);
    }
    PRC_TRY(PRC_CHECK(analysis->context, analysis->result));
    for (int j = 0; j < s->model.p && s->missing > 0; j++) {
        precisio_value *column =
            precisio_value_get(analysis->result, "imputed")->items[s->columns[j]];
        for (int i = 0; i < s->rows.count; i++) {
            if (isnan(s->rows.values[j][i]) && s->rows.member[i] >= 0) {
                const size_t cell = next[i]++;
                fill_cell(s, column, j, i, s->verdicts.median[cell]);
                intervals->items[0]->numbers[cell] = i + 1;
                precisio_value_set_text(intervals->items[1], cell, column->name);
            }
        }
        PRC_TRY(prc_progress(analysis->context, 0));
    }
done:
    return status;
}

/* The table's own column of groups is never used, so it can check the verdicts. */
static void add_groups(const prediction *s, const char *group_column)
{
    const precisio_value *scores = precisio_value_get(s->analysis->result, "scores");
    precisio_value *groups = precisio_value_get(scores, "group");
    double *probability = precisio_value_get(scores, "probability")->numbers;
    const int found = group_column ? prc_lookup_find(&s->sheet.names, group_column) : -1;
    int labelled = 0, agreeing = 0;
    for (int i = 0; i < s->rows.count; i++) {
        const int g = s->verdicts.group[i];
        probability[i] = s->verdicts.probabilities[g][i];
        if (!isnan(probability[i])) {
            const char *own =
                found < 0 ? NULL : prc_sheet_label(&s->sheet, &s->sheet.columns[found], i);
            precisio_value_set_text(groups, (size_t)i, s->model.labels[g]);
            labelled += own != NULL;
            agreeing += own && prc_label_compare(own, s->model.labels[g]) == 0;
        }
    }
    if (labelled > 0) {
        prc_finding(s->analysis->context,
                    "The likeliest group is the one in column %s, which was not used, in %d of %d "
                    "row%s.",
                    prc_phrase_quote(s->sheet.pool, group_column), agreeing, labelled,
                    prc_plural((size_t)labelled));
    }
}

static void add_summary(const prediction *s)
{
    precisio_value *summary = prc_result_summary(s->analysis->result);
    size_t scored = 0, unusual = 0, filled = 0;
    for (int i = 0; i < s->rows.count; i++) {
        scored += !isnan(s->verdicts.p_value[i]);
        unusual += s->verdicts.p_value[i] < UNUSUAL;
    }
    for (size_t cell = 0; cell < s->missing; cell++) {
        filled += !isnan(s->verdicts.median[cell]);
    }
    precisio_value_add_number(summary, "n", PRECISIO_INTEGERS, (double)scored);
    precisio_value_add_number(summary, "p", PRECISIO_INTEGERS, s->model.p);
    prc_value_add_texts(summary, "groups", s->model.labels ? (size_t)s->model.group_count : 0,
                        s->model.labels);
    precisio_value_add_number(summary, "unusual", PRECISIO_INTEGERS, (double)unusual);
    precisio_value_add_number(summary, "imputed", PRECISIO_INTEGERS, (double)filled);
    prc_claim(s->analysis->context,
              "Scored %zu row%s: %zu %s a p-value below %g, where chance gives about %.0f.", scored,
              prc_plural(scored), unusual, unusual == 1 ? "has" : "have", UNUSUAL,
              UNUSUAL * (double)scored);
    if (filled > 0) {
        prc_claim(s->analysis->context, "Filled in %zu missing cell%s, with 95%% intervals.",
                  filled, prc_plural(filled));
    }
}

precisio_status prc_verb_predict(prc_analysis *analysis)
{
    precisio_status status;
    prc_context *context = analysis->context;
    const precisio_value *input = analysis->input;
    if (!input || !input->items || input->kind == PRECISIO_TABLE || input->count != 2) {
        return PRC_REFUSE(context, "predict takes a result and then a table of new rows");
    }
    const precisio_value *fitted = input->items[0],
                         *codes = precisio_get(fitted, "summary/settings/na");
    prc_table_options options = analysis->settings->table;
    options.na = options.na || !codes || !codes->texts ? options.na : codes;
    prediction s = {analysis, .sheet = {context, analysis->pool, &options}};
    const precisio_value *layers = precisio_get(fitted, "summary/layers");
    s.sheet.expected_layers = layers && layers->texts ? layers : NULL;
    PRC_TRY(prc_model_load(context, analysis->pool, fitted, &s.model));
    s.columns = PRC_NEW(analysis->pool, int, s.model.p);
    PRC_TRY(PRC_CHECK(context, analysis->pool));
    prc_stage(context, "predicting");
    PRC_TRY(prc_new_rows_read(&s.sheet, input->items[1], &s.model, s.columns, &s.rows));
    s.verdicts.first_missing = prc_new_rows_count_missing(analysis->pool, &s.rows, s.model.p);
    PRC_TRY(PRC_CHECK(context, analysis->pool));
    s.missing = s.verdicts.first_missing[s.rows.count];
    PRC_TRY(prc_check_memory(context,
                             sizeof(double) * (double)s.rows.count *
                                     (s.sheet.width + s.model.group_count + ROW_FIGURES) +
                                 FILLED_BYTES * (double)s.missing,
                             "predict fewer rows at a time"));
    PRC_TRY(start_tables(&s));
    const char *group_column = precisio_get_text(fitted, "summary/settings/group");
    PRC_TRY(s.model.step > 0 ? prc_series_judge(&s.sheet, &s.model, group_column, &s.rows,
                                                &s.verdicts, analysis->result)
                             : prc_model_judge(context, &s.model, &s.rows, &s.verdicts));
    PRC_TRY(add_imputed(&s));
    add_summary(&s);
    if (classifies(&s)) {
        add_groups(&s, group_column);
    }
    status = PRC_CHECK(context, analysis->pool);
done:
    return status;
}
