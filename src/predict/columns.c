/* A new table's columns, matched to a model's by name. */
#include <string.h>

#include "base/phrase.h"
#include "predict/law.h"

static bool has_column(const prc_lookup *names, const precisio_value *input)
{
    const size_t count = input->items ? input->count : input->labels ? input->labels->count : 0;
    for (size_t k = 0; k < count; k++) {
        const char *name = input->items ? input->items[k]->name : input->labels->texts[k];
        if (name && prc_lookup_find(names, name) >= 0) {
            return true;
        }
    }
    return !input->items;
}

static bool has_row(const prc_lookup *names, const precisio_value *input)
{
    for (size_t k = 0; k < input->count; k++) {
        const precisio_value *column = input->items[k];
        size_t found = 0;
        for (size_t i = 0; column->texts && i < column->count; i++) {
            found += column->texts[i] && prc_lookup_find(names, column->texts[i]) >= 0;
        }
        if (2 * found > (size_t)names->count) {
            return true;
        }
    }
    return false;
}

/* The model's names show which way round the table is. */
static precisio_status open_sheet(prc_sheet *sheet, const precisio_value *input,
                                  const prc_kept_model *model)
{
    precisio_status status;
    const prc_lookup names = prc_lookup_make(sheet->pool, model->names, model->p);
    prc_table_options *options = prc_pool_copy(sheet->pool, sheet->options, 1, sizeof *options);
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    if (!options->transpose && !options->no_transpose && !options->long_form &&
        !prc_are_layers(input)) {
        options->transpose = !has_column(&names, input) && has_row(&names, input);
        options->no_transpose = !options->transpose;
    }
    sheet->options = options;
    sheet->expected_names = names;
    PRC_TRY(prc_sheet_open(sheet, input));
    PRC_TRY(prc_sheet_skip_remarks(sheet));
    status = prc_sheet_check_joined(sheet);
done:
    return status;
}

static precisio_status match_variables(const prc_sheet *sheet, const prc_kept_model *model,
                                       int *columns)
{
    const char **absent = PRC_NEW(sheet->pool, const char *, model->p);
    bool *taken = PRC_NEW(sheet->pool, bool, sheet->width);
    size_t count = 0;
    if (sheet->pool->failed) {
        return PRC_NO_MEMORY(sheet->context);
    }
    for (int exact = 1; exact >= 0; exact--) { /* so that 'a' does not take the column of 'A' */
        for (int j = 0; j < model->p; j++) {
            const int found = prc_lookup_find(&sheet->names, model->names[j]);
            const bool same =
                found >= 0 && strcmp(sheet->columns[found].name, model->names[j]) == 0;
            if (same == exact && (found < 0 || taken[found])) {
                absent[count++] = model->names[j];
            } else if (same == exact) {
                taken[columns[j] = found] = true;
            }
        }
    }
    return count == 0
               ? PRECISIO_OK
               : PRC_REFUSE(sheet->context,
                            "the table has no column%s %s: columns are matched by name, and an "
                            "empty one is filled in",
                            prc_plural(count),
                            prc_phrase_names(sheet->pool, absent, count, PRC_NAMES_IN_MESSAGE));
}

/* NaN where the word is none of the scale's labels. */
static double value_of_word(const prc_scale *scale, const char *word)
{
    for (int k = 0; k < scale->count; k++) {
        if (scale->knots[k].label && prc_label_compare(scale->knots[k].label, word) == 0) {
            return scale->knots[k].value;
        }
    }
    return NAN;
}

/* A cell below a limit is at the floor if there is one, and else at half its limit. */
static double value_below(const prc_scale *scale, double limit)
{
    const bool floor = scale->count > 0 && (prc_knot_is_atom(scale->knots) || isnan(limit));
    return floor ? scale->knots->value : limit > 0 ? limit / 2 : limit;
}

static precisio_status refuse_cell(const prc_sheet *sheet, const prc_sheet_column *column, int row,
                                   const char *fault)
{
    return PRC_REFUSE(
        sheet->context, "%s, column %s: %s; correct it, or mark it as missing with --na",
        prc_sheet_place(sheet, row), prc_phrase_quote(sheet->pool, column->name), fault);
}

static precisio_status read_values(const prc_sheet *sheet, const prc_sheet_column *column,
                                   const prc_scale *scale, const double **values)
{
    const bool plain = !column->texts && !column->meanings && !column->below;
    const bool amounts = scale->count == 0 && scale->log_floor > 0;
    double *own =
        plain ? NULL : prc_pool_copy(sheet->pool, column->numbers, sheet->rows, sizeof(double));
    *values = plain ? column->numbers : own;
    for (int i = 0; *values && i < sheet->rows; i++) {
        const char *word = plain ? NULL : prc_sheet_word(column, i);
        const char *label = column->meanings && column->meanings[i] && *column->meanings[i]
                                ? column->meanings[i]
                            : column->texts ? column->texts[i]
                                            : NULL;
        const double meant = label ? value_of_word(scale, label) : NAN;
        if (own && !isnan(meant)) {
            own[i] = meant;
        } else if (own && prc_sheet_is_below(column, i)) {
            own[i] = value_below(scale, own[i]);
        }
        const double x = (*values)[i];
        if (sheet->member[i] >= 0 && (isinf(x) || (amounts && x < 0) || (word && isnan(x)))) {
            return refuse_cell(
                sheet, column, i,
                word       ? prc_phrase(sheet->pool, "%s is not a value that the model knows",
                                        prc_phrase_quote(sheet->pool, word))
                : isinf(x) ? "the number is infinite"
                           : "the number is negative, and the model takes logarithms");
        }
    }
    return PRC_CHECK(sheet->context, sheet->pool);
}

/* Keeps the labels that are among the covariate's categories, which are the next `count` terms. */
static const char *const *read_labels(const prc_sheet *sheet, const prc_sheet_column *column,
                                      const prc_term *terms, int count)
{
    const char **levels = PRC_NEW(sheet->pool, const char *, count);
    const char **labels = PRC_NEW(sheet->pool, const char *, sheet->rows);
    for (int a = 0; levels && a < count; a++) {
        levels[a] = terms[a].level;
    }
    const prc_lookup known = prc_lookup_make(sheet->pool, levels, levels ? count : 0);
    for (int i = 0; labels && i < sheet->rows; i++) {
        const char *label = prc_sheet_label(sheet, column, i);
        const int found = label ? prc_lookup_find(&known, label) : -1;
        labels[i] = found < 0 ? NULL : levels[found];
    }
    return labels;
}

static precisio_status read_covariate(const prc_sheet *sheet, const prc_term *terms, int count,
                                      const double **numbers, const char *const **labels)
{
    precisio_status status = PRECISIO_OK;
    const int found = prc_lookup_find(&sheet->names, terms->covariate);
    const char *name = prc_phrase_quote(sheet->pool, terms->covariate);
    if (found < 0) {
        return PRC_REFUSE(sheet->context, "the table has no column %s, which the model adjusts for",
                          name);
    }
    const prc_sheet_column *column = &sheet->columns[found];
    if (terms->level) {
        *numbers = column->numbers;
        *labels = read_labels(sheet, column, terms, count);
    } else {
        PRC_TRY(read_values(sheet, column, &terms->scale, numbers));
    }
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    size_t unknown = 0;
    for (int i = 0; i < sheet->rows; i++) {
        unknown += sheet->member[i] >= 0 && (*labels ? !(*labels)[i] : isnan(column->numbers[i]));
    }
    if (unknown > 0) {
        prc_note(sheet->context,
                 "In %zu row%s, %s is missing or is a new category. Its average effect was taken, "
                 "so p-values there may be too small.",
                 unknown, prc_plural(unknown), name);
    }
    for (int a = 1; a < count; a++) {
        numbers[a] = *numbers;
        labels[a] = *labels;
    }
done:
    return status;
}

precisio_status prc_new_rows_read(prc_sheet *sheet, const precisio_value *input,
                                  const prc_kept_model *model, int *columns, prc_new_rows *rows)
{
    precisio_status status;
    const prc_term *terms = model->groups->terms;
    PRC_TRY(open_sheet(sheet, input, model));
    PRC_TRY(match_variables(sheet, model, columns));
    *rows =
        (prc_new_rows){sheet->rows, sheet->member, PRC_NEW(sheet->pool, const double *, model->p),
                       PRC_NEW(sheet->pool, const double *, model->term_count),
                       PRC_NEW(sheet->pool, const char *const *, model->term_count)};
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    for (int j = 0; j < model->p; j++) {
        PRC_TRY(read_values(sheet, &sheet->columns[columns[j]], &model->groups->scales[j],
                            &rows->values[j]));
    }
    for (int first = 0, end = 0; first < model->term_count; first = end) {
        while (end < model->term_count &&
               strcmp(terms[end].covariate, terms[first].covariate) == 0) {
            end++;
        }
        PRC_TRY(read_covariate(sheet, terms + first, end - first, rows->numbers + first,
                               rows->labels + first));
    }
done:
    return status;
}

const size_t *prc_new_rows_count_missing(prc_pool *pool, const prc_new_rows *rows, int p)
{
    size_t *first = PRC_NEW(pool, size_t, rows->count + 1);
    for (int j = 0; first && j < p; j++) {
        for (int i = 0; i < rows->count; i++) {
            first[i + 1] += isnan(rows->values[j][i]) && rows->member[i] >= 0;
        }
    }
    for (int i = 0; first && i < rows->count; i++) {
        first[i + 1] += first[i];
    }
    return first;
}
