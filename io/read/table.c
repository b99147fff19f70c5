/* From a file to a table value. What the columns mean is left to src/table.
 *
 * The table's `labels` is a record of its origin: `lines` (of each row), `decimal_mark`, `notes`
 * and, if the format has its samples in columns, a table `samples` of their names and labels. */
#include "io/read/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/settings.h"
#include "base/phrase.h"
#include "base/value.h"
#include "io/read/formats.h"
#include "table/cell.h"
#include "table/sheet.h"

/* How a column is being read, and what its cells have shown. */
typedef struct plan {
    bool as_text, has_text, has_numbers;
    char mark;
    prc_marks marks;
    bool has_hundreds; /* a whole number of some size, with no mark */
} plan;

typedef struct builder {
    prc_context *context;
    prc_pool *pool;
    prc_table_format *format;
    prc_layout layout;
    plan *plans;
    char mark;
    const char *unsure; /* the first cell that needs the decimal mark to be known */
    size_t unsure_line;
    size_t short_line; /* a short record of words, which may only stand at the foot */
    int short_count;
    bool mixed; /* a column has cells like 4.297 and like 492 */
    precisio_value *table, *origin, *lines;
} builder;

static precisio_status refuse_width(const builder *b, size_t line, int count)
{
    return PRC_REFUSE(
        b->context, "line %zu has %d cell%s where line %zu has %d: %s", line, count,
        prc_plural((size_t)count), b->layout.first_line, b->layout.width,
        count > b->layout.width
            ? "put quotes around a cell that holds the separator"
            : "a cell is lacking, or the file is cut short; write NA for a missing value");
}

/* A short record is whole if it lacks only words, such as an optional comment. */
static precisio_status check_width(builder *b, const prc_record *record)
{
    if (b->short_line && record->count >= b->layout.width) {
        return refuse_width(b, b->short_line, b->short_count);
    }
    if (record->extent > b->layout.width) {
        return refuse_width(b, record->line, record->extent);
    }
    bool lacks_numbers = false, has_numbers = false;
    for (int j = record->count; j < b->layout.width; j++) {
        lacks_numbers |= b->plans[j].has_numbers && !b->plans[j].as_text;
    }
    if (!lacks_numbers || b->format->header == PRC_HEADER_MATRIX) { /* a triangle is short too */
        return PRECISIO_OK;
    }
    for (int j = 0; j < record->count; j++) {
        has_numbers |= prc_cell_survey(record->cells[j], '.', &(prc_marks){0}, &(double){0});
    }
    if (has_numbers) {
        return refuse_width(b, record->line, record->count);
    }
    if (!b->short_line && *record->cells[0] != '#') {
        b->short_line = record->line;
        b->short_count = record->count;
    }
    return PRECISIO_OK;
}

static double survey_cell(builder *b, const prc_record *record, int j)
{
    plan *column = &b->plans[j];
    const char *cell = j < record->count ? record->cells[j] : "";
    double x;
    if (prc_cell_survey(cell, column->mark, &column->marks, &x)) {
        column->has_numbers = true;
        column->has_hundreds |= fabs(x) >= 20 && x == floor(x) && !strpbrk(cell, ".,");
    } else {
        column->has_text |= !prc_cell_is_missing(cell);
    }
    const bool unsure = column->marks.unsure_comma > 0 ||
                        (column->marks.unsure_point > 0 && b->layout.delimiter != ',');
    b->mixed |= unsure && column->has_hundreds;
    if (unsure && !b->unsure && strpbrk(cell, ".,")) {
        b->unsure = prc_phrase_quote(b->pool, cell);
        b->unsure_line = record->line;
    }
    return x;
}

static precisio_status add_record(void *user, const prc_record *record, bool *stop)
{
    builder *b = user;
    (void)stop;
    if (record->line < b->layout.first_line + b->layout.has_header) {
        return PRECISIO_OK;
    }
    const precisio_status status = check_width(b, record);
    if (status != PRECISIO_OK) {
        return status;
    }
    for (int j = 0; j < b->layout.width; j++) {
        const double x = survey_cell(b, record, j);
        if (b->plans[j].as_text) {
            const char *cell = j < record->count && *record->cells[j] ? record->cells[j] : NULL;
            prc_value_append_text(b->table->items[j], cell);
        } else {
            prc_value_append_number(b->table->items[j], x);
        }
    }
    prc_value_append_number(b->lines, (double)record->line);
    const size_t rows = b->lines->count;
    if ((rows & (rows - 1)) == 0 && !b->table->failed) { /* the columns are about to double */
        return prc_check_first_memory(b->context, 16.0 * rows * b->layout.width,
                                      "use a smaller table");
    }
    return b->origin->failed ? PRC_NO_MEMORY(b->context) : PRC_CHECK(b->context, b->table);
}

/* Plans each column by what its cells have shown. Returns whether any was read wrongly. */
static bool revise(builder *b, prc_marks *all)
{
    *all = (prc_marks){0};
    for (int j = 0; j < b->layout.width; j++) {
        prc_marks_add(all, &b->plans[j].marks);
    }
    b->mark = (char)(b->format->mark ? b->format->mark : prc_marks_of_table(all));
    /* With nothing to go by, semicolons come with decimal commas. */
    const char usual = b->layout.delimiter == ';' && all->point == 0 ? ',' : '.';
    bool changed = false;
    for (plan *column = b->plans; column < b->plans + b->layout.width; column++) {
        const prc_marks *seen = &column->marks;
        const char mark = prc_marks_of_column(seen, (char)(b->mark ? b->mark : usual));
        const bool as_text = column->has_text || (mark == '.' ? seen->comma : seen->point) > 0;
        const bool marked = seen->point || seen->comma || seen->unsure_point || seen->unsure_comma;
        changed |= as_text != column->as_text || (!as_text && marked && mark != column->mark);
        *column = (plan){.as_text = as_text, .has_numbers = column->has_numbers, .mark = mark};
    }
    return changed;
}

static precisio_status start_table(builder *b)
{
    precisio_value_free(b->table);
    b->short_line = b->lines->count = b->lines->shape[0] = 0;
    b->table = precisio_value_new(PRECISIO_TABLE);
    if (!b->table) {
        return PRC_NO_MEMORY(b->context);
    }
    for (int j = 0; j < b->layout.width; j++) {
        precisio_value_add(b->table, b->layout.names[j],
                           b->plans[j].as_text ? PRECISIO_TEXTS : PRECISIO_NUMBERS, 1,
                           &(size_t){0});
    }
    return PRC_CHECK(b->context, b->table);
}

static precisio_status settle_mark(builder *b, const prc_marks *all)
{
    if (b->mark) {
        return PRECISIO_OK;
    }
    const bool semicolons = b->layout.delimiter == ';';
    /* A program that writes three decimals writes them for every number. */
    const bool points = all->unsure_point > 0 && all->comma == 0 && (semicolons || b->mixed);
    if (all->point == 0 && (points || (!semicolons && all->unsure_comma > 0))) {
        return PRC_REFUSE(b->context,
                          "line %zu: %s may have a decimal mark or a mark between thousands: give "
                          "--decimal point or --decimal comma",
                          b->unsure_line, b->unsure);
    }
    b->mark = semicolons && all->point == 0 ? ',' : '.';
    return PRECISIO_OK;
}

static void describe_origin(const builder *b)
{
    precisio_value_add_text(b->origin, "decimal_mark", (char[]){b->mark, '\0'});
    if (b->layout.has_title) {
        prc_note(b->context, "Skipped the text above line %zu.", b->layout.first_line);
    }
    if (!b->layout.has_header && b->format->header == PRC_HEADER_AUTO) {
        prc_note(b->context,
                 "The file has no header, so the columns are called V1, V2 and so on (--header yes "
                 "takes line %zu for one).",
                 b->layout.first_line);
    }
}

/* The first records give each column its plan. The file is read once if they were right, and once
 * more if a later cell shows otherwise, so numbers are never held as text on the way. */
static precisio_status build(builder *b, const prc_text *text)
{
    precisio_status status;
    prc_marks all;
    if (b->layout.in_doubt) {
        return PRC_REFUSE(b->context,
                          "line %zu is mostly numbers, and may be the header or data: give "
                          "--header yes or --header no",
                          b->layout.first_line);
    }
    b->lines = prc_value_add_vector(b->origin, "lines", PRECISIO_INTEGERS, 0, NULL);
    PRC_TRY(PRC_CHECK(b->context, b->origin));
    b->plans = PRC_NEW(b->pool, plan, b->layout.width);
    PRC_TRY(PRC_CHECK(b->context, b->pool));
    for (int j = 0; j < b->layout.width; j++) {
        b->plans[j].mark = '.';
    }
    for (const prc_record *r = b->layout.head; r < b->layout.head + b->layout.head_count; r++) {
        for (int j = 0; j < r->count && j < b->layout.width; j++) {
            survey_cell(b, r, j);
        }
    }
    revise(b, &all);
    do {
        prc_stage(b->context, "reading the table");
        PRC_TRY(start_table(b));
        PRC_TRY(prc_text_scan(b->context, text, b->layout.delimiter, add_record, b));
    } while (revise(b, &all));
    if (b->lines->count == 0) {
        return PRC_REFUSE(b->context, "has a header but no rows");
    }
    PRC_TRY(settle_mark(b, &all));
    describe_origin(b);
    status = PRC_CHECK(b->context, b->table);
done:
    return status;
}

/* Split at every space, a name with a space in it would shift all later names. */
static precisio_status settle_spaces(builder *b, prc_text *text)
{
    precisio_status status;
    bool aligned, short_rows = b->layout.head_count > 0;
    PRC_TRY(prc_text_align(b->context, text, b->layout.first_line, &aligned));
    if (aligned) {
        return prc_layout_find(b->context, b->pool, text, b->format->header, '\t', &b->layout);
    }
    for (int r = 0; r < b->layout.head_count; r++) {
        short_rows &= b->layout.head[r].count < b->layout.width;
    }
    if (short_rows) {
        return PRC_REFUSE(b->context,
                          "line %zu has %d names, and every row has fewer cells: put quotes around "
                          "a name that holds a space, or remove a name that has no column",
                          b->layout.first_line, b->layout.width);
    }
done:
    return status;
}

static precisio_status read_text(builder *b, prc_text *text)
{
    precisio_status status;
    PRC_TRY(prc_text_decode(b->context, b->format->encoding, text));
    PRC_TRY(prc_section_cut(b->context, text, b->origin));
    if (precisio_value_get(b->origin, "samples")) {
        b->format->header = PRC_HEADER_YES;
    }
    PRC_TRY(prc_layout_find(b->context, b->pool, text, b->format->header, 0, &b->layout));
    if (b->layout.delimiter == ' ' && b->layout.has_header &&
        b->format->header != PRC_HEADER_MATRIX) {
        PRC_TRY(settle_spaces(b, text));
    }
    status = build(b, text);
done:
    return status;
}

#ifndef PRC_TEXT_ONLY
static precisio_status read_binary(builder *b, const prc_text *bytes, prc_format format)
{
    precisio_status status;
    prc_text text = {0};
    if (format != PRC_ZIP_FILE) {
        b->table = precisio_value_new(PRECISIO_TABLE);
        return b->table ? prc_package_read(b->context, bytes, format, b->format->encoding, b->table)
                        : PRC_NO_MEMORY(b->context);
    }
    PRC_TRY(prc_workbook_read(b->context, bytes, b->format->sheet, &b->format->mark, &text));
    PRC_TRY(prc_layout_find(b->context, b->pool, &text, b->format->header, '\t', &b->layout));
    status = build(b, &text);
done:
    free(text.bytes);
    return status;
}
#endif

static precisio_status read_file(builder *b, const char *path, prc_text *bytes)
{
    prc_format format;
    const char *matrix = prc_market_in_folder(b->pool, path);
    path = matrix ? matrix : path;
    const precisio_status status = prc_file_load(b->context, path, bytes, &format);
    if (status != PRECISIO_OK) {
        return status;
    }
    if (b->format->sheet && format != PRC_ZIP_FILE) {
        return PRC_REFUSE(b->context, "is no workbook, so leave out --sheet");
    }
    if (prc_is_market(bytes)) {
        b->table = precisio_value_new(PRECISIO_TABLE);
        return b->table ? prc_market_read(b->context, b->pool, path, bytes, b->format->encoding,
                                          b->format->oriented, b->table)
                        : PRC_NO_MEMORY(b->context);
    }
#ifndef PRC_TEXT_ONLY
    if (format != PRC_PLAIN_FILE) {
        return read_binary(b, bytes, format);
    }
#endif
    return read_text(b, bytes);
}

precisio_status prc_table_read(prc_context *context, const char *path,
                               const prc_table_format *format, precisio_value **table)
{
    prc_pool pool = {0};
    prc_text bytes = {0};
    prc_table_format own = *format;
    precisio_value *origin = precisio_value_new(PRECISIO_RECORD);
    prc_context noting = {.error = context->error,
                          .host = context->host,
                          .stage = "opening the table",
                          .last_report = prc_seconds(),
                          .notes = prc_value_add_texts(origin, "notes", 0, NULL)};
    builder b = {.context = &noting, .pool = &pool, .format = &own, .origin = origin};
    precisio_status status = noting.notes ? read_file(&b, path, &bytes) : PRECISIO_OK;
    if (!noting.notes || origin->failed || pool.failed) {
        status = PRC_NO_MEMORY(context);
    }
    *table = status == PRECISIO_OK ? b.table : NULL;
    if (*table) {
        b.table->labels = origin;
        origin->parent = b.table;
    } else {
        precisio_value_free(b.table);
        precisio_value_free(origin);
    }
    free(bytes.bytes);
    prc_pool_free(&pool);
    return status;
}

precisio_status prc_table_read_as_given(prc_context *context, const char *path,
                                        const precisio_value *options, precisio_value **table)
{
    static const char *const FILE_OPTIONS[] = {"encoding",     "sheet",       "header",
                                               "decimal",      "covariance",  "transpose",
                                               "no-transpose", "no_transpose"};
    precisio_status status;
    prc_settings settings;
    precisio_value *both = precisio_value_new(PRECISIO_RECORD);
    precisio_value *given = prc_value_branch(both, "given", PRECISIO_RECORD);
    precisio_value *record = prc_value_branch(both, "record", PRECISIO_RECORD);
    *table = NULL;
    for (size_t k = 0; k < sizeof FILE_OPTIONS / sizeof *FILE_OPTIONS; k++) {
        precisio_value_add_copy(given, FILE_OPTIONS[k],
                                precisio_value_get(options, FILE_OPTIONS[k]));
    }
    PRC_TRY(both ? PRC_CHECK(context, both) : PRC_NO_MEMORY(context));
    PRC_TRY(prc_settings_read(context, PRC_NETWORK, given, record, &settings));
    const bool matrix = settings.table.covariance && settings.table.header == PRC_HEADER_AUTO;
    const prc_table_format format = {
        .encoding = settings.table.encoding,
        .sheet = settings.table.sheet,
        .header = matrix ? PRC_HEADER_MATRIX : (prc_header)settings.table.header,
        .mark = prc_decimal_mark(settings.table.decimal),
        .oriented = settings.table.transpose || settings.table.no_transpose};
    status = prc_table_read(context, path, &format, table);
done:
    precisio_value_free(both);
    return status;
}

precisio_status precisio_read_table(const char *path, const precisio_value *options,
                                    precisio_value **table, precisio_error *error)
{
    return prc_table_read_as_given(&(prc_context){.error = error}, path, options, table);
}
