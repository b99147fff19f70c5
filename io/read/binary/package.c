/* The files of SPSS and Stata, by ReadStat. Codes that are declared missing become missing, and a
 * column's value labels become its `labels`, one for each row. Nominal codes are `categorical`. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <readstat.h>
#include <utf8proc.h>

#include "base/value.h"
#include "io/read/formats.h"
#include "table/cell.h"

/* Day 0 of each package, in days since 1970. */
enum { SPSS_EPOCH = -141428, STATA_EPOCH = -3653, DAY = 86400 };
enum { LONGEST_NAME = 128 };

typedef struct reader {
    prc_context *context;
    const prc_text *bytes;
    prc_format package;
    size_t at;
    int longest_name; /* of a set of labels, in bytes */
    double size;      /* of the cells so far */
    precisio_status status;
    precisio_value *table;
    /* Of each column: its labels' set; a date's units in a day, or 0; whether it is declared so. */
    precisio_value *sets, *units, *nominal;
    /* Of each label: its set, and the number or the word that it explains. */
    precisio_value *keys, *codes, *words, *labels;
} reader;

static int open_bytes(const char *path, void *user)
{
    (void)path;
    ((reader *)user)->at = 0;
    return 0;
}

static int close_bytes(void *user)
{
    (void)user;
    return 0;
}

static readstat_off_t seek_bytes(readstat_off_t offset, readstat_io_flags_t whence, void *user)
{
    reader *r = user;
    const readstat_off_t size = (readstat_off_t)r->bytes->size;
    const readstat_off_t base = whence == READSTAT_SEEK_SET   ? 0
                                : whence == READSTAT_SEEK_CUR ? (readstat_off_t)r->at
                                                              : size;
    if (offset < -base || offset > size - base) {
        return -1;
    }
    r->at = (size_t)(base + offset);
    return base + offset;
}

static ssize_t read_bytes(void *out, size_t count, void *user)
{
    reader *r = user;
    count = count < r->bytes->size - r->at ? count : r->bytes->size - r->at;
    if (count > 0) {
        memcpy(out, r->bytes->bytes + r->at, count);
    }
    r->at += count;
    return (ssize_t)count;
}

static readstat_error_t ignore_progress(long size, readstat_progress_handler handler, void *user,
                                        void *io)
{
    (void)size, (void)handler, (void)user, (void)io;
    return READSTAT_OK;
}

static bool is_utf8(const char *text)
{
    utf8proc_int32_t point;
    utf8proc_ssize_t size = 1;
    for (; *text && size > 0; text += size > 0 ? size : 0) {
        size = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &point);
    }
    return size > 0;
}

/* Counts what a handler has stored, with its text if it has any, and tells ReadStat how to go on.
 * ReadStat passes on unchecked the text of a file that claims to be UTF-8. */
static int account(reader *r, const char *text)
{
    enum { STEP = 1 << 24 };
    const double before = r->size;
    r->size += (double)(sizeof(double) + (text ? strlen(text) : 0));
    if (r->table->failed || r->keys->parent->failed) {
        r->status = PRC_NO_MEMORY(r->context);
    } else if (text && !is_utf8(text)) {
        r->status = PRC_REFUSE(
            r->context,
            "has text that is not UTF-8: name its encoding, as in --encoding windows-1252");
    } else if (floor(r->size / STEP) > floor(before / STEP)) {
        r->status = prc_check_expansion(r->context, r->bytes->size, r->size);
        r->status = r->status
                        ? r->status
                        : prc_check_first_memory(r->context, 2 * r->size, "use a smaller table");
    }
    return r->status == PRECISIO_OK ? READSTAT_HANDLER_OK : READSTAT_HANDLER_ABORT;
}

static int note_version(readstat_metadata_t *metadata, void *user)
{
    enum { FIRST_WITH_UNICODE = 118 };
    ((reader *)user)->longest_name =
        readstat_get_file_format_version(metadata) >= FIRST_WITH_UNICODE ? LONGEST_NAME : 32;
    return READSTAT_HANDLER_OK;
}

/* ReadStat passes on the name of a set as a Stata file has it, even if no NUL ends its field. */
static void append_set(const reader *r, precisio_value *sets, const char *set)
{
    char name[LONGEST_NAME + 1] = "";
    for (int k = 0; set && k < r->longest_name && set[k]; k++) {
        name[k] = set[k];
    }
    prc_value_append_text(sets, set ? name : NULL);
}

static bool is_spss_format(const char *format, const char *names)
{
    char name[16];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(format, "0123456789"), format);
    return prc_cell_is_one_of(name, names);
}

/* The letter for the unit of a date in Stata, such as the d of %td; or 0. */
static char stata_unit(const char *format)
{
    format += strspn(format, "%-");
    return (char)(format[0] == 'd' ? 'd' : format[0] == 't' ? format[1] : 0);
}

/* How many of the column's units make a day, or 0 unless it holds days or moments. */
static double units_in_day(const reader *r, const char *format)
{
    if (r->package == PRC_STATA_FILE) {
        return stata_unit(format) == 'd' ? 1 : (stata_unit(format) | 32) == 'c' ? 1000.0 * DAY : 0;
    }
    return is_spss_format(format, "date|adate|edate|jdate|sdate|datetime|ymdhms|qyr|moyr|wkyr")
               ? DAY
               : 0;
}

/* Whether the column numbers weeks, months, years or the like. */
static bool counts_periods(const reader *r, const char *format)
{
    return r->package == PRC_STATA_FILE ? stata_unit(format) != 0
                                        : is_spss_format(format, "wkday|month");
}

static int add_column(int index, readstat_variable_t *variable, const char *set, void *user)
{
    reader *r = user;
    const char *name = readstat_variable_get_name(variable),
               *format = readstat_variable_get_format(variable);
    const bool words = readstat_variable_get_type_class(variable) == READSTAT_TYPE_CLASS_STRING;
    const double units = format && !words ? units_in_day(r, format) : 0;
    (void)index;
    precisio_value *column =
        precisio_value_add(r->table, name ? name : "",
                           words || units > 0 ? PRECISIO_TEXTS : PRECISIO_NUMBERS, 1, &(size_t){0});
    if (column && column->kind == PRECISIO_NUMBERS) {
        column->categorical = format && counts_periods(r, format);
    }
    prc_value_append_number(r->nominal,
                            readstat_variable_get_measure(variable) == READSTAT_MEASURE_NOMINAL);
    append_set(r, r->sets, set);
    prc_value_append_number(r->units, units);
    return account(r, name);
}

static int add_cell(int row, readstat_variable_t *variable, readstat_value_t value, void *user)
{
    reader *r = user;
    const size_t j = (size_t)readstat_variable_get_index(variable);
    const bool missing = readstat_value_is_missing(value, variable);
    char date[PRC_DATE_SIZE];
    const char *text = NULL;
    if (j >= r->table->count || r->table->items[j]->count != (size_t)row) {
        return READSTAT_HANDLER_ABORT;
    }
    precisio_value *column = r->table->items[j];
    if (column->kind == PRECISIO_NUMBERS) {
        prc_value_append_number(column, missing ? NAN : readstat_double_value(value));
        return account(r, NULL);
    }
    if (!missing && r->units->numbers[j] > 0) {
        const int epoch = r->package == PRC_SPSS_FILE ? SPSS_EPOCH : STATA_EPOCH;
        prc_spell_date(readstat_double_value(value) / r->units->numbers[j] + epoch, date);
        text = date;
    } else if (!missing) {
        text = readstat_string_value(value);
    }
    prc_value_append_text(column, text);
    return account(r, text);
}

static int add_label(const char *set, readstat_value_t value, const char *label, void *user)
{
    reader *r = user;
    if (set && label) {
        const bool word = readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING;
        append_set(r, r->keys, set);
        prc_value_append_number(r->codes, word ? NAN : readstat_double_value(value));
        prc_value_append_text(r->words, word ? readstat_string_value(value) : NULL);
        prc_value_append_text(r->labels, label);
    }
    return account(r, label);
}

static bool explains(const reader *r, size_t label, const precisio_value *column, size_t row)
{
    const char *word = r->words->texts[label];
    return column->kind == PRECISIO_NUMBERS
               ? r->codes->numbers[label] == column->numbers[row]
               : word && column->texts[row] && strcmp(word, column->texts[row]) == 0;
}

/* Two categories are in order whichever comes first, so they may still be an item's answers. */
static bool has_three_values(const precisio_value *column)
{
    double seen[2];
    int count = 0;
    for (size_t i = 0; i < column->count; i++) {
        const double x = column->numbers[i];
        if (!isnan(x) && (count < 1 || x != seen[0]) && (count < 2 || x != seen[1])) {
            if (count == 2) {
                return true;
            }
            seen[count++] = x;
        }
    }
    return false;
}

/* A set's labels stand together. Only a set of a few can name groups or categories. */
static void label_column(const reader *r, precisio_value *column, const char *set,
                         const char **labels)
{
    enum { MOST_LABELS = 1000 };
    size_t first = 0, end;
    while (first < r->keys->count && strcmp(r->keys->texts[first], set) != 0) {
        first++;
    }
    for (end = first; end < r->keys->count && strcmp(r->keys->texts[end], set) == 0;) {
        end++;
    }
    if (end == first || end - first > MOST_LABELS) {
        return;
    }
    for (size_t i = 0; i < column->count; i++) {
        size_t k = first;
        while (k < end && !explains(r, k, column, i)) {
            k++;
        }
        labels[i] = k < end ? r->labels->texts[k] : NULL;
    }
    precisio_value_set_labels(column, labels);
}

static precisio_status label_columns(const reader *r)
{
    const size_t rows = r->table->count ? r->table->items[0]->count : 0;
    const char **labels = malloc((rows + 1) * sizeof *labels);
    for (size_t j = 0; labels && j < r->table->count; j++) {
        precisio_value *column = r->table->items[j];
        column->categorical |= r->nominal->numbers[j] != 0 && column->kind == PRECISIO_NUMBERS &&
                               has_three_values(column);
        if (r->sets->texts[j] && column->count == rows) {
            label_column(r, column, r->sets->texts[j], labels);
        }
    }
    const precisio_status status =
        labels ? PRC_CHECK(r->context, r->table) : PRC_NO_MEMORY(r->context);
    free(labels);
    return status;
}

static precisio_status parse(reader *r, readstat_parser_t *parser, const char *encoding)
{
    readstat_set_open_handler(parser, open_bytes);
    readstat_set_close_handler(parser, close_bytes);
    readstat_set_seek_handler(parser, seek_bytes);
    readstat_set_read_handler(parser, read_bytes);
    readstat_set_update_handler(parser, ignore_progress);
    readstat_set_io_ctx(parser, r);
    readstat_set_metadata_handler(parser, note_version);
    readstat_set_variable_handler(parser, add_column);
    readstat_set_value_handler(parser, add_cell);
    readstat_set_value_label_handler(parser, add_label);
    readstat_set_file_character_encoding(parser, encoding);
    const readstat_error_t error =
        (r->package == PRC_SPSS_FILE ? readstat_parse_sav : readstat_parse_dta)(parser, "", r);
    if (r->status != PRECISIO_OK || error == READSTAT_OK) {
        return r->status ? r->status : label_columns(r);
    }
    const bool text = error == READSTAT_ERROR_CONVERT ||
                      error == READSTAT_ERROR_CONVERT_BAD_STRING ||
                      error == READSTAT_ERROR_UNSUPPORTED_CHARSET;
    return PRC_REFUSE(r->context, "cannot be read as a file of %s (%s): %s",
                      r->package == PRC_SPSS_FILE ? "SPSS" : "Stata", readstat_error_message(error),
                      text ? "name its encoding with --encoding" : "save it again, or as CSV");
}

precisio_status prc_package_read(prc_context *context, const prc_text *bytes, prc_format package,
                                 const char *encoding, precisio_value *table)
{
    precisio_value *lists = precisio_value_new(PRECISIO_LIST);
    readstat_parser_t *parser = readstat_parser_init();
    reader r = {.context = context,
                .bytes = bytes,
                .package = package,
                .longest_name = 32,
                .table = table,
                .sets = prc_value_add_texts(lists, NULL, 0, NULL),
                .units = prc_value_add_vector(lists, NULL, PRECISIO_NUMBERS, 0, NULL),
                .nominal = prc_value_add_vector(lists, NULL, PRECISIO_FLAGS, 0, NULL),
                .words = prc_value_add_texts(lists, NULL, 0, NULL),
                .keys = prc_value_add_texts(lists, NULL, 0, NULL),
                .codes = prc_value_add_vector(lists, NULL, PRECISIO_NUMBERS, 0, NULL),
                .labels = prc_value_add_texts(lists, NULL, 0, NULL)};
    const precisio_status status =
        lists && !lists->failed && parser ? parse(&r, parser, encoding) : PRC_NO_MEMORY(context);
    readstat_parser_free(parser);
    precisio_value_free(lists);
    return status;
}
