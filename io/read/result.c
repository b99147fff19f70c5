/* A result's folder or zip, as far as `predict`, `plan` and `simulate` need it. Its files are
 * Precisio's own, so they are read as they were written, with none of a user's table's guesses. */
#include <csv.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/value.h"
#include "io/folder.h"
#include "io/read/formats.h"
#include "table/cell.h"

static const char TABLES[] = "model|model_knots|model_effects|model_cycles|edges|temporal",
                  MATRICES[] = "precision|predictive_precision|lagged",
                  TEXT_COLUMNS[] = "group|name|label|covariate|level|source|target";

/* An open directory, or else the bytes of a zip archive, or neither. */
typedef struct source {
    int directory;
    prc_text zip;
} source;

static precisio_status open_source(prc_context *context, const char *path, source *from)
{
    precisio_status status = PRECISIO_OK;
    *from = (source){.directory = prc_directory_open(PRC_ANYWHERE, path)};
    if (from->directory < 0 && prc_file_look(PRC_ANYWHERE, path).regular) {
        prc_format format;
        status = prc_file_load(context, path, &from->zip, &format);
        from->zip.size = status == PRECISIO_OK && format == PRC_ZIP_FILE ? from->zip.size : 0;
    }
    return status;
}

/* A file that is not there is NULL. The caller closes it, also after a failure. */
static precisio_status open_file(prc_context *context, const source *from, const char *name,
                                 FILE **file)
{
    errno = 0;
    *file = from->directory >= 0 ? prc_folder_stream(from->directory, name) : NULL;
#ifndef PRC_TEXT_ONLY
    if (from->zip.size > 0) {
        return prc_zip_unpack(context, &from->zip, name, file);
    }
#endif
    return !*file && errno == ENOMEM ? PRC_NO_MEMORY(context) : PRECISIO_OK;
}

typedef struct reader {
    precisio_value *table;
    bool square, headed, ragged;
    size_t column;
} reader;

static void take_cell(void *bytes, size_t size, void *user)
{
    reader *r = user;
    const char *text = size ? bytes : "";
    const char guarded = text[strspn(text, "'")];
    text += text[0] == '\'' && guarded && strchr("=+-@\t\r", guarded);
    if (!r->headed) {
        const bool words = r->square ? r->column == 0 : prc_cell_is_one_of(text, TEXT_COLUMNS);
        precisio_value_add(r->table, text, words ? PRECISIO_TEXTS : PRECISIO_NUMBERS, 1,
                           &(size_t){0});
    } else if (r->column < r->table->count) {
        precisio_value *column = r->table->items[r->column];
        char *end;
        const double number = strtod(text, &end);
        if (column->kind == PRECISIO_TEXTS) {
            prc_value_append_text(column, text);
        } else {
            prc_value_append_number(column, end == text || *end ? NAN : number);
        }
    }
    r->column++;
}

static void end_row(int ending, void *user)
{
    (void)ending;
    reader *r = user;
    r->ragged |= r->column != r->table->count;
    r->headed = true;
    r->column = 0;
}

static int is_no_space(unsigned char byte)
{
    (void)byte;
    return 0;
}

static precisio_status read_csv(prc_context *context, FILE *file, const char *name, reader *r)
{
    struct csv_parser parser;
    char bytes[1 << 14];
    if (!file) {
        return PRC_REFUSE(context, "the result's %s is missing or cannot be read", name);
    }
    csv_init(&parser, CSV_APPEND_NULL);
    csv_set_space_func(&parser, is_no_space);
    bool whole = true;
    for (size_t size; whole && (size = fread(bytes, 1, sizeof bytes, file)) > 0;) {
        whole = csv_parse(&parser, bytes, size, take_cell, end_row, r) == size;
    }
    csv_fini(&parser, take_cell, end_row, r);
    csv_free(&parser);
    r->ragged |= ferror(file) || !r->headed;
    if (!whole || r->table->failed) {
        return PRC_NO_MEMORY(context);
    }
    r->ragged |=
        r->square && r->table->count > 0 && r->table->items[0]->count + 1 != r->table->count;
    for (size_t j = 1; r->square && !r->ragged && j < r->table->count; j++) {
        r->ragged = strcmp(r->table->items[j]->name, r->table->items[0]->texts[j - 1]) != 0;
    }
    return r->ragged ? PRC_REFUSE(context, "the result's %s is cut short or has been changed", name)
                     : PRECISIO_OK;
}

static void add_matrix(precisio_value *parent, const char *name, const precisio_value *table)
{
    const size_t p = table->count - 1;
    precisio_value *matrix = prc_value_add_matrix(parent, name, (int)p, NULL,
                                                  (const char *const *)table->items[0]->texts);
    for (size_t e = 0; matrix && e < p * p; e++) {
        matrix->numbers[e] = table->items[e % p + 1]->numbers[e / p];
    }
}

/* Reads a listed file if it is wanted. Those of the groups are listed in their order. */
static precisio_status read_listed(prc_context *context, const source *from, const char *name,
                                   precisio_value *result)
{
    char field[64];
    snprintf(field, sizeof field, "%.*s", (int)strcspn(name, ".0123456789"), name);
    for (char *dash = strchr(field, '-'); dash; dash = strchr(dash, '-')) {
        *dash = dash[1] ? '_' : '\0';
    }
    const bool square = prc_cell_is_one_of(field, MATRICES);
    if (strpbrk(name, PRC_SEPARATORS) || (!square && !prc_cell_is_one_of(field, TABLES))) {
        return PRECISIO_OK;
    }
    reader r = {precisio_value_new(PRECISIO_TABLE), .square = square};
    FILE *file = NULL;
    precisio_status status =
        r.table ? open_file(context, from, name, &file) : PRC_NO_MEMORY(context);
    status = status == PRECISIO_OK ? read_csv(context, file, name, &r) : status;
    prc_file_close(file);
    if (status == PRECISIO_OK && !square) {
        precisio_value_adopt(result, field, r.table);
        return status;
    }
    if (status == PRECISIO_OK) {
        const bool numbered = name[strlen(field)] == '-';
        add_matrix(numbered ? prc_value_branch(result, field, PRECISIO_LIST) : result,
                   numbered ? NULL : field, r.table);
    }
    precisio_value_free(r.table);
    return status;
}

static precisio_status read_files(prc_context *context, const source *from, precisio_value *result)
{
    FILE *file;
    precisio_status status = open_file(context, from, PRC_SUMMARY_FILE, &file);
    const bool ours = prc_summary_read(file, result);
    size_t count;
    const char *const *names = precisio_get_texts(result, "summary/files", &count);
    status = status == PRECISIO_OK ? PRC_CHECK(context, result) : status;
    if (status == PRECISIO_OK && !ours) {
        return PRC_REFUSE(
            context,
            "this is not the folder of a result, or a zip of its files: it has no " PRC_SUMMARY_FILE
            " of Precisio's");
    }
    for (size_t k = 0; k < count && status == PRECISIO_OK; k++) {
        status = read_listed(context, from, names[k], result);
    }
    return status == PRECISIO_OK ? PRC_CHECK(context, result) : status;
}

precisio_status precisio_read_result(const char *folder, precisio_value **result,
                                     precisio_error *error)
{
    prc_context context = {.error = error};
    prc_locale locale;
    *result = NULL;
    if (!prc_locale_enter(&locale)) {
        return PRC_NO_MEMORY(&context);
    }
    precisio_value *made = precisio_value_new(PRECISIO_RECORD);
    source from;
    precisio_status status = open_source(&context, folder, &from);
    if (status == PRECISIO_OK) {
        status = made ? read_files(&context, &from, made) : PRC_NO_MEMORY(&context);
    }
    prc_directory_close(from.directory);
    free(from.zip.bytes);
    prc_locale_leave(&locale);
    if (status == PRECISIO_OK) {
        *result = made;
    } else {
        precisio_value_free(made);
    }
    return status;
}
