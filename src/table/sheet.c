/* Opening a table or matrix: names, numbers that came as text, and missing-value codes. */
#include "table/sheet.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/phrase.h"
#include "table/cell.h"

static const char *trimmed(prc_pool *pool, const char *text)
{
    size_t length;
    const char *start = prc_cell_trim(text ? text : "", &length);
    return start[length] ? prc_phrase(pool, "%.*s", (int)length, start) : start;
}

static precisio_status measure(prc_sheet *sheet, const precisio_value *input)
{
    const bool table = input && input->kind == PRECISIO_TABLE;
    if (!table && !(input && input->numbers && input->rank == 2)) {
        return PRC_REFUSE(sheet->context, "the input must be a table or a matrix of numbers");
    }
    const size_t width = table ? input->count : input->shape[1];
    const size_t rows = !table ? input->shape[0] : width ? input->items[0]->count : 0;
    if (rows == 0 || width == 0) {
        return PRC_REFUSE(sheet->context, "the table has no %s", width ? "rows" : "columns");
    }
    if (rows > PRC_MAX_ROWS || width > PRC_MAX_COLUMNS) {
        return PRC_REFUSE(sheet->context,
                          "the table has %zu rows and %zu columns, and the limits are %d and %d",
                          rows, width, PRC_MAX_ROWS, PRC_MAX_COLUMNS);
    }
    for (size_t j = 0; table && j < width; j++) {
        if (input->items[j]->kind > PRECISIO_TEXTS || input->items[j]->count != rows) {
            return PRC_REFUSE(sheet->context, "column %zu must hold %zu numbers or texts", j + 1,
                              rows);
        }
    }
    sheet->rows = (int)rows;
    sheet->width = (int)width;
    return prc_check_first_memory(sheet->context,
                                  3.0 * sizeof(double) * (double)rows * (double)width,
                                  "use fewer rows or columns");
}

/* Every later step walks down columns, so a row-major matrix is turned once. */
static void view_matrix(prc_sheet *sheet, const precisio_value *matrix)
{
    enum { STRIP = 32 };
    const size_t rows = (size_t)sheet->rows, width = (size_t)sheet->width;
    double *turned = PRC_NEW(sheet->pool, double, matrix->count);
    if (!turned) {
        return;
    }
    for (size_t first = 0; first < rows; first += STRIP) {
        for (size_t j = 0; j < width; j++) {
            for (size_t i = first; i < first + STRIP && i < rows; i++) {
                turned[j * rows + i] = matrix->numbers[i * width + j];
            }
        }
    }
    for (size_t j = 0; j < width; j++) {
        const char *name = matrix->labels ? matrix->labels->texts[j] : NULL;
        sheet->columns[j].name = trimmed(sheet->pool, name);
        sheet->columns[j].numbers = turned + j * rows;
    }
}

static void view_table(prc_sheet *sheet, const precisio_value *table)
{
    for (int j = 0; j < sheet->width; j++) {
        const precisio_value *source = table->items[j];
        prc_sheet_column *column = &sheet->columns[j];
        column->name = trimmed(sheet->pool, source->name);
        const precisio_value *labels = source->labels;
        column->categorical = source->categorical;
        column->aside = source->aside && *column->name;
        sheet->listed |= source->aside;
        column->meanings =
            labels && labels->count == source->count ? (const char *const *)labels->texts : NULL;
        if (source->kind != PRECISIO_TEXTS && source->kind != PRECISIO_FLAGS) {
            column->numbers = source->numbers;
            continue;
        }
        column->texts = PRC_NEW(sheet->pool, const char *, sheet->rows);
        for (int i = 0; column->texts && i < sheet->rows; i++) {
            const char *text = source->texts               ? trimmed(sheet->pool, source->texts[i])
                               : isnan(source->numbers[i]) ? ""
                               : source->numbers[i] != 0   ? "TRUE"
                                                           : "FALSE";
            column->texts[i] = prc_cell_is_missing(text) ? NULL : text;
        }
    }
}

/* Copies the text without one per cent or currency sign, if it has one. */
static bool without_sign(const char *text, char *bare, size_t room)
{
    static const char *const SIGNS[] = {"%", "$", "\u20AC", "\u00A3", "\u00A5"};
    for (size_t k = 0; k < sizeof SIGNS / sizeof *SIGNS && strlen(text) < room; k++) {
        const char *sign = strstr(text, SIGNS[k]);
        if (sign) {
            size_t length;
            snprintf(bare, room, "%.*s%s", (int)(sign - text), text, sign + strlen(SIGNS[k]));
            const char *start = prc_cell_trim(bare, &length);
            memmove(bare, start, length);
            bare[length] = '\0';
            return true;
        }
    }
    return false;
}

typedef struct reading {
    prc_marks marks;
    int plain, signed_cells; /* numbers without and with a sign such as % */
} reading;

/* Reads a column's texts as numbers: those with a sign, or else those without. */
static reading read_numbers(const prc_sheet *sheet, const prc_sheet_column *column, char mark,
                            bool with_sign, double *numbers)
{
    reading found = {0};
    for (int i = 0; i < sheet->rows; i++) {
        const char *text = column->texts[i];
        char bare[64];
        double x = NAN;
        if (text && prc_cell_survey(text, mark, &found.marks, &x)) {
            found.plain++;
            x = with_sign && x != 0 ? NAN : x;
        } else if (text && without_sign(text, bare, sizeof bare) &&
                   prc_cell_survey(bare, mark, &found.marks, &x)) {
            found.signed_cells++;
            x = with_sign ? x : NAN;
        }
        numbers[i] = x;
    }
    return found;
}

/* Gives the columns of texts their numbers. `*mark` is the decimal mark, or 0 until it is known. */
static precisio_status read_texts(prc_sheet *sheet, char *mark)
{
    reading *readings = PRC_NEW(sheet->pool, reading, sheet->width);
    double **numbers = PRC_NEW(sheet->pool, double *, sheet->width);
    prc_marks all = {0};
    int unsure = -1;
    for (int j = 0; j < sheet->width && !sheet->pool->failed; j++) {
        prc_sheet_column *column = &sheet->columns[j];
        numbers[j] = column->texts ? PRC_NEW(sheet->pool, double, sheet->rows) : NULL;
        if (numbers[j]) {
            column->numbers = numbers[j];
            readings[j] = read_numbers(sheet, column, '.', false, numbers[j]);
            prc_marks_add(&all, &readings[j].marks);
            unsure = readings[j].marks.unsure_comma > 1 && !column->categorical ? j : unsure;
        }
    }
    if (sheet->pool->failed) {
        return PRC_NO_MEMORY(sheet->context);
    }
    *mark = (char)(*mark ? *mark : prc_marks_of_table(&all));
    if (!*mark && unsure >= 0) {
        return PRC_REFUSE(sheet->context,
                          "the commas in column %s may mark decimals or thousands: give --decimal "
                          "comma or --decimal point",
                          prc_phrase_quote(sheet->pool, sheet->columns[unsure].name));
    }
    *mark = (char)(*mark ? *mark : '.');
    for (int j = 0; j < sheet->width; j++) {
        const char own = prc_marks_of_column(&readings[j].marks, *mark);
        const bool with_sign = readings[j].signed_cells > readings[j].plain;
        if (numbers[j] && (own != '.' || with_sign)) {
            read_numbers(sheet, &sheet->columns[j], own, with_sign, numbers[j]);
        }
    }
    return PRECISIO_OK;
}

static void blank_code(prc_sheet *sheet, const char *code, char mark, bool *copied)
{
    double number;
    prc_cell_number(code, mark, &number);
    if (isnan(number) && !strchr(code, ',')) {
        prc_cell_number(code, '.', &number);
    }
    for (int j = 0; j < sheet->width; j++) {
        prc_sheet_column *column = &sheet->columns[j];
        for (int i = 0; i < sheet->rows; i++) {
            const char *text = column->texts ? column->texts[i] : NULL;
            if (column->numbers[i] != number && !(text && prc_label_compare(text, code) == 0)) {
                continue;
            }
            double *own = copied[j] ? (double *)column->numbers
                                    : prc_pool_copy(sheet->pool, column->numbers,
                                                    (size_t)sheet->rows, sizeof(double));
            if (!own) {
                return;
            }
            own[i] = NAN;
            column->numbers = own;
            copied[j] = true;
            if (text) {
                column->texts[i] = NULL;
            }
        }
    }
}

/* The table's words that hold a comma. */
static prc_lookup list_words(const prc_sheet *sheet)
{
    enum { MOST = 10000 };
    const char **words = PRC_NEW(sheet->pool, const char *, MOST);
    int count = 0;
    for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        for (int i = 0; words && c->texts && i < sheet->rows && count < MOST; i++) {
            words[count] = c->texts[i];
            count += c->texts[i] && isnan(c->numbers[i]) && strchr(c->texts[i], ',');
        }
    }
    return prc_lookup_make(sheet->pool, words, count);
}

/* Commas part the codes, unless they belong to a number or to a word of the table. */
static void blank_codes(prc_sheet *sheet, char mark)
{
    const precisio_value *codes = sheet->options->na;
    const prc_lookup words = codes ? list_words(sheet) : (prc_lookup){0};
    bool *copied = PRC_NEW(sheet->pool, bool, sheet->width);
    for (size_t k = 0; codes && copied && k < codes->count; k++) {
        const char *list = trimmed(sheet->pool, codes->texts[k]), *code;
        if (mark == ',' && prc_cell_number(list, mark, &(double){0})) {
            blank_code(sheet, list, mark, copied);
            continue;
        }
        while (*list) {
            prc_lookup_next(sheet->pool, &words, &list, &code);
            blank_code(sheet, code, mark, copied);
        }
    }
}

static int compare_exactly(const void *left, const void *right)
{
    const prc_lookup_entry *a = left, *b = right;
    const int order = strcmp(a->text, b->text);
    return order ? order : a->index - b->index;
}

/* Names the columns that have no name, and numbers those that share one. */
static void make_names(prc_sheet *sheet)
{
    prc_pool *pool = sheet->pool;
    const char **names = PRC_NEW(pool, const char *, sheet->width);
    const char **renamed = PRC_NEW(pool, const char *, sheet->width);
    if (pool->failed) {
        return;
    }
    for (int j = 0; j < sheet->width; j++) {
        prc_sheet_column *column = &sheet->columns[j];
        column->unnamed = !*column->name;
        names[j] = column->unnamed ? prc_phrase(pool, "V%d", j + !sheet->transposed) : column->name;
    }
    const prc_lookup given = prc_lookup_make(pool, names, sheet->width);
    prc_lookup_entry *sorted =
        prc_pool_copy(pool, given.entries, (size_t)given.count, sizeof *sorted);
    if (!sorted) {
        return;
    }
    for (int k = 0; k < given.count; k++) { /* a name that was made up yields to a real one */
        sorted[k].index += sheet->columns[sorted[k].index].unnamed ? sheet->width : 0;
    }
    qsort(sorted, (size_t)given.count, sizeof *sorted, compare_exactly);
    size_t count = 0;
    for (int k = 1, number = 1; k < given.count; k++) {
        if (strcmp(sorted[k].text, sorted[k - 1].text) != 0) {
            number = 1;
            continue;
        }
        const char **name = &names[sorted[k].index % sheet->width];
        do {
            *name = prc_phrase(pool, "%s_%d", sorted[k].text, ++number);
        } while (!pool->failed && prc_lookup_find(&given, *name) >= 0);
        renamed[count] = *name;
        count += sorted[k].index < sheet->width;
    }
    if (count > 0) {
        prc_note(sheet->context, "Columns that repeat an earlier name are now called %s.",
                 prc_phrase_columns(pool, renamed, count));
    }
    for (int j = 0; j < sheet->width; j++) {
        sheet->columns[j].name = names[j];
    }
    sheet->names = prc_lookup_make(pool, names, sheet->width);
}

static void find_numeric(prc_sheet *sheet)
{
    prc_sheet_read_limits(sheet);
    for (int j = 0; j < sheet->width; j++) {
        prc_sheet_column *column = &sheet->columns[j];
        int numbers = 0, words = 0;
        for (int i = 0; i < sheet->rows && (column->texts || numbers == 0); i++) {
            numbers += !isnan(column->numbers[i]) || prc_sheet_is_below(column, i);
            words += prc_sheet_word(column, i) != NULL;
        }
        column->numeric = numbers > 0 && numbers >= words && !column->categorical;
    }
}

/* A table that came from a file carries a record of its origin: see io/read/table.c. */
static char read_origin(prc_sheet *sheet, const precisio_value *input)
{
    const precisio_value *lines = precisio_value_get(input->labels, "lines");
    const precisio_value *notes = precisio_value_get(input->labels, "notes");
    const precisio_value *mark = precisio_value_get(input->labels, "decimal_mark");
    const char chosen = prc_decimal_mark(sheet->options->decimal);
    sheet->lines = lines && lines->count == (size_t)sheet->rows ? lines->numbers : NULL;
    for (size_t k = 0; notes && k < notes->count; k++) {
        prc_note(sheet->context, "%s", notes->texts[k]);
    }
    return (char)(chosen || !mark ? chosen : mark->texts[0][0]);
}

precisio_status prc_sheet_load(prc_sheet *sheet, const precisio_value *input)
{
    precisio_status status;
    PRC_TRY(measure(sheet, input));
    sheet->mark = read_origin(sheet, input);
    sheet->columns = PRC_NEW(sheet->pool, prc_sheet_column, sheet->width);
    sheet->member = PRC_NEW(sheet->pool, int, sheet->rows);
    sheet->reasons = PRC_NEW(sheet->pool, const char *, sheet->rows);
    sheet->group_count = 1;
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    (input->kind == PRECISIO_TABLE ? view_table : view_matrix)(sheet, input);
    PRC_TRY(read_texts(sheet, &sheet->mark));
    blank_codes(sheet, sheet->mark);
    find_numeric(sheet);
    status = PRC_CHECK(sheet->context, sheet->pool);
done:
    return status;
}

precisio_status prc_sheet_turn(prc_sheet *sheet, const precisio_value *input)
{
    precisio_status status;
    const precisio_value *samples = precisio_value_get(input->labels, "samples");
    const bool upright = sheet->listed;
    sheet->listed |= samples && !sheet->options->no_transpose;
    if (upright && (sheet->options->transpose || sheet->options->no_transpose)) {
        prc_note(sheet->context,
                 "The input says itself which are its samples, so --%stranspose has no effect.",
                 sheet->options->transpose ? "" : "no-");
    }
    PRC_TRY(prc_sheet_read_declared(sheet));
    PRC_TRY(sheet->options->long_form ? prc_sheet_widen(sheet)
            : upright                 ? PRECISIO_OK
                                      : prc_sheet_orient(sheet));
    if (samples && sheet->listed && samples->count > 1) {
        PRC_TRY(prc_sheet_join(sheet, samples));
    }
    if (sheet->transposed || sheet->listed || sheet->options->long_form) {
        find_numeric(sheet);
    }
done:
    return status;
}

precisio_status prc_sheet_open(prc_sheet *sheet, const precisio_value *input)
{
    precisio_status status;
    if (prc_are_layers(input)) {
        PRC_TRY(prc_sheet_stack(sheet, input));
        find_numeric(sheet);
    } else {
        PRC_TRY(prc_sheet_load(sheet, input));
        PRC_TRY(prc_sheet_turn(sheet, input));
    }
    if (sheet->options->samples) {
        PRC_TRY(prc_sheet_join(sheet, sheet->options->samples));
        find_numeric(sheet);
    }
    make_names(sheet);
    status = PRC_CHECK(sheet->context, sheet->pool);
done:
    return status;
}
