/* CSV as in RFC 4180, but with plain line feeds. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/decimal.h"
#include "io/formats.h"

enum { ROWS_BETWEEN_REPORTS = 64 };

/* Cells gather here, since a call to the stream for each would cost more than spelling it. */
typedef struct sheet {
    FILE *file;
    size_t used;
    char bytes[8192];
} sheet;

static void flush(sheet *out)
{
    fwrite(out->bytes, 1, out->used, out->file);
    out->used = 0;
}

/* Always leaves room for a number. */
static void put_byte(sheet *out, char byte)
{
    out->bytes[out->used++] = byte;
    if (out->used + PRC_DECIMAL_SIZE >= sizeof out->bytes) {
        flush(out);
    }
}

/* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. Text that
 * already looks so guarded gets one more, so that a reader can always take one off. */
static bool needs_guard(const char *text)
{
    const char first = text[strspn(text, "'")];
    return first && strchr("=+-@\t\r", first);
}

static void put_text(sheet *out, const char *text)
{
    text = text ? text : "";
    const bool quoted = strpbrk(text, ",;\t\"\r\n") || text[0] == ' ';
    if (quoted) {
        put_byte(out, '"');
    }
    if (needs_guard(text)) {
        put_byte(out, '\'');
    }
    for (; *text; text++) {
        if (*text == '"') {
            put_byte(out, '"');
        }
        put_byte(out, *text);
    }
    if (quoted) {
        put_byte(out, '"');
    }
}

static void put_cell(sheet *out, const precisio_value *array, size_t index, bool last)
{
    if (array->kind == PRECISIO_TEXTS) {
        put_text(out, array->texts[index]);
    } else if (array->kind == PRECISIO_FLAGS && !isnan(array->numbers[index])) {
        put_text(out, array->numbers[index] != 0 ? "true" : "false");
    } else if (isfinite(array->numbers[index])) {
        const char *end = prc_decimal(out->bytes + out->used, array->numbers[index]);
        out->used = (size_t)(end - out->bytes);
    }
    put_byte(out, last ? '\n' : ',');
}

static precisio_status report(prc_context *context, size_t row, size_t rows)
{
    return row % ROWS_BETWEEN_REPORTS ? PRECISIO_OK
                                      : prc_progress(context, (double)row / (double)rows);
}

precisio_status prc_write_table(prc_context *context, FILE *file, const precisio_value *table)
{
    precisio_status status = PRECISIO_OK;
    sheet out = {.file = file};
    const size_t columns = table->count, rows = columns ? table->items[0]->count : 0;
    for (size_t j = 0; j < columns; j++) {
        put_text(&out, table->items[j]->name);
        put_byte(&out, j + 1 == columns ? '\n' : ',');
    }
    for (size_t i = 0; i < rows && status == PRECISIO_OK && !ferror(file); i++) {
        for (size_t j = 0; j < columns; j++) {
            put_cell(&out, table->items[j], i, j + 1 == columns);
        }
        status = report(context, i, rows);
    }
    flush(&out);
    return status;
}

precisio_status prc_write_matrix(prc_context *context, FILE *file, const precisio_value *matrix)
{
    precisio_status status = PRECISIO_OK;
    sheet out = {.file = file};
    const size_t rows = matrix->shape[0], columns = matrix->shape[1];
    const bool named_rows = matrix->labels && rows == columns;
    if (named_rows) {
        put_byte(&out, ',');
    }
    for (size_t j = 0; matrix->labels && j < columns; j++) {
        put_cell(&out, matrix->labels, j, j + 1 == columns);
    }
    for (size_t i = 0; i < rows && status == PRECISIO_OK && !ferror(file); i++) {
        if (named_rows) {
            put_cell(&out, matrix->labels, i, false);
        }
        for (size_t j = 0; j < columns; j++) {
            put_cell(&out, matrix, i * columns + j, j + 1 == columns);
        }
        status = report(context, i, rows);
    }
    flush(&out);
    return status;
}
