/* A sheet of an .xlsx workbook (ECMA-376, SpreadsheetML) as text. */
#include <stdlib.h>
#include <string.h>

#include "base/phrase.h"
#include "base/value.h"
#include "io/read/binary/part.h"
#include "table/cell.h"
#include "table/lookup.h"

enum { MOST_ROWS = 1 << 20, MOST_COLUMNS = 1 << 14 }; /* the format's own limits */
/* Day 0 of the two systems of dates, in days since 1970. */
enum { EPOCH_1900 = -25569, EPOCH_1904 = -24107 };

typedef struct book {
    prc_context *context;
    prc_pool *pool;
    const prc_text *zip;
    precisio_value *names, *strings;  /* of the sheets; those that cells share */
    precisio_value *formats, *styles; /* the formats that are dates; whether each style is one */
    const char *wanted, *id;          /* the sheet */
    const char *sheet_path, *strings_path, *styles_path;
    int epoch;
    bool in_styles, in_phonetics;
    prc_text cell, rows;
    char type; /* the first letter of the cell's */
    bool date;
    long row, column, written, width; /* `written` counts the row's tabs */
} book;

static bool is(const char *text, const char *word)
{
    return strcmp(text, word) == 0;
}

static precisio_status list_sheet(void *user, const char *tag, const char **attributes)
{
    book *b = user;
    if (is(tag, "workbookPr") &&
        prc_cell_is_one_of(prc_part_attribute(attributes, "date1904"), "1|true")) {
        b->epoch = EPOCH_1904;
    } else if (is(tag, "sheet")) {
        const char *name = prc_part_attribute(attributes, "name");
        const bool hidden =
            prc_cell_is_one_of(prc_part_attribute(attributes, "state"), "hidden|veryhidden");
        prc_value_append_text(b->names, name);
        if (!b->id && (b->wanted ? prc_label_compare(name, b->wanted) == 0 : !hidden)) {
            b->id = prc_phrase(b->pool, "%s", prc_part_attribute(attributes, "id"));
            b->wanted = prc_phrase(b->pool, "%s", name);
        }
    }
    return PRC_CHECK(b->context, b->names);
}

static precisio_status find_path(void *user, const char *tag, const char **attributes)
{
    book *b = user;
    const char *type = strrchr(prc_part_attribute(attributes, "Type"), '/');
    const char *target = prc_part_attribute(attributes, "Target");
    const char **path = !type || !is(tag, "Relationship")                 ? NULL
                        : is(prc_part_attribute(attributes, "Id"), b->id) ? &b->sheet_path
                        : is(type, "/sharedStrings")                      ? &b->strings_path
                        : is(type, "/styles")                             ? &b->styles_path
                                                                          : NULL;
    if (path && !*path) {
        *path = *target == '/' ? prc_phrase(b->pool, "%s", target + 1)
                               : prc_phrase(b->pool, "xl/%s", target);
    }
    return PRC_CHECK(b->context, b->pool);
}

/* Whether a format shows a day or a year, outside its quotes, brackets and escapes. */
static bool shows_date(const char *code)
{
    for (; *code && !strchr("dDyY", *code); code++) {
        const char *end = *code == '"'   ? strchr(code + 1, '"')
                          : *code == '[' ? strchr(code, ']')
                                         : NULL;
        code = end ? end : code + (strchr("\\_*", *code) && code[1]);
    }
    return *code;
}

static precisio_status read_style(void *user, const char *tag, const char **attributes)
{
    enum { MOST_FORMATS = 1000 };
    book *b = user;
    const double id = (double)strtol(prc_part_attribute(attributes, "numFmtId"), NULL, 10);
    b->in_styles |= is(tag, "cellXfs");
    if (is(tag, "numFmt") && shows_date(prc_part_attribute(attributes, "formatCode")) &&
        b->formats->count < MOST_FORMATS) {
        prc_value_append_number(b->formats, id);
    } else if (is(tag, "xf") && b->in_styles) {
        /* The built-in dates: those of every language, and the East Asian ones. */
        bool date = (id >= 14 && id <= 17) || id == 22 || (id >= 27 && id <= 31) || id == 36 ||
                    (id >= 50 && id <= 58);
        for (size_t k = 0; k < b->formats->count; k++) {
            date |= b->formats->numbers[k] == id;
        }
        prc_value_append_number(b->styles, date);
    }
    return PRC_CHECK(b->context, b->styles->parent);
}

/* A text may come in runs, with its pronunciation beside it. */
static precisio_status open_text(void *user, const char *tag, const char **attributes)
{
    book *b = user;
    (void)attributes;
    b->in_phonetics |= is(tag, "rPh");
    b->cell.size = is(tag, "si") || is(tag, "c") ? 0 : b->cell.size;
    return PRECISIO_OK;
}

static precisio_status close_text(void *user, const char *tag, const char *text)
{
    book *b = user;
    b->in_phonetics &= !is(tag, "rPh");
    if (is(tag, "si")) {
        prc_value_append_text(b->strings, b->cell.size ? b->cell.bytes : "");
        return PRC_CHECK(b->context, b->strings);
    }
    const bool content = is(tag, "v") || (is(tag, "t") && !b->in_phonetics);
    return content ? prc_text_append(b->context, &b->cell, text, strlen(text)) : PRECISIO_OK;
}

static precisio_status repeat(prc_context *context, prc_text *text, char byte, long count)
{
    precisio_status status = PRECISIO_OK;
    for (long k = 0; k < count && status == PRECISIO_OK; k++) {
        status = prc_text_append(context, text, &byte, 1);
    }
    return status;
}

static precisio_status refuse_cell(const book *b)
{
    return PRC_REFUSE(b->context, "is a damaged workbook (after row %ld): save it again, or as CSV",
                      b->row);
}

/* Rows and cells may state their places, or just follow each other. */
static precisio_status open_cell(void *user, const char *tag, const char **attributes)
{
    book *b = user;
    const char *place = prc_part_attribute(attributes, "r");
    if (is(tag, "row")) {
        const long row = *place ? strtol(place, NULL, 10) : b->row + 1;
        if (row <= b->row || row > MOST_ROWS) {
            return refuse_cell(b);
        }
        const long breaks = row - (b->row ? b->row : 1);
        b->row = row;
        b->column = b->written = 0;
        return repeat(b->context, &b->rows, '\n', breaks);
    }
    if (is(tag, "c")) {
        const char *type = prc_part_attribute(attributes, "t");
        const size_t style = strtoul(prc_part_attribute(attributes, "s"), NULL, 10);
        long column = *place ? 0 : b->column + 1;
        for (; *place >= 'A' && *place <= 'Z' && column <= MOST_COLUMNS; place++) {
            column = 26 * column + (*place - 'A' + 1);
        }
        if (column <= b->column || column > MOST_COLUMNS) {
            return refuse_cell(b);
        }
        b->column = column;
        b->type = (char)(!*type ? 'n' : is(type, "str") ? 'i' : *type);
        b->date = style < b->styles->count && b->styles->numbers[style] != 0;
    }
    return open_text(user, tag, attributes);
}

static precisio_status close_cell(void *user, const char *tag, const char *text)
{
    precisio_status status;
    book *b = user;
    char date[PRC_DATE_SIZE];
    double days;
    if (!is(tag, "c") || b->cell.size == 0) {
        return close_text(user, tag, text);
    }
    text = b->cell.bytes;
    if (b->type == 's') {
        const size_t index = strtoul(text, NULL, 10);
        if (index >= b->strings->count) {
            return refuse_cell(b);
        }
        text = b->strings->texts[index];
    } else if (b->type == 'b') {
        text = is(text, "1") ? "TRUE" : "FALSE";
    } else if (b->type == 'n' && b->date && prc_cell_number(text, '.', &days)) {
        prc_spell_date(days + b->epoch, date);
        text = date;
    }
    PRC_TRY(repeat(b->context, &b->rows, '\t', b->column - 1 - b->written));
    b->written = b->column - 1;
    b->width = b->written > b->width ? b->written : b->width;
    PRC_TRY(prc_text_append_cell(b->context, &b->rows, text, strlen(text)));
    status = prc_check_expansion(b->context, b->zip->size, (double)b->rows.size);
done:
    return status;
}

/* A sheet stores no empty cells, so each row that has any cell is filled up to the widest. */
static precisio_status pad_rows(const book *b, prc_text *text)
{
    precisio_status status = prc_text_append(b->context, text, "", 0);
    for (size_t at = 0, length; at < b->rows.size && status == PRECISIO_OK; at += length + 1) {
        const char *line = b->rows.bytes + at;
        long tabs = 0;
        for (length = 0; line[length] && line[length] != '\n'; length++) {
            tabs += line[length] == '\t';
        }
        PRC_TRY(prc_text_append(b->context, text, line, length));
        PRC_TRY(repeat(b->context, text, '\t', length ? b->width - tabs : 0));
        PRC_TRY(repeat(b->context, text, '\n', 1));
        status = prc_check_expansion(b->context, b->zip->size, (double)text->size);
    }
done:
    return status;
}

static precisio_status read_part(book *b, const char *path, prc_part_visitor visitor)
{
    visitor.user = b;
    return path ? prc_part_read(b->context, b->zip, path, &visitor) : PRECISIO_OK;
}

static precisio_status choose_sheet(book *b)
{
    precisio_status status;
    const char *asked = b->wanted;
    PRC_TRY(read_part(b, "xl/workbook.xml", (prc_part_visitor){.open = list_sheet}));
    const char *names = prc_phrase_names(b->pool, (const char *const *)b->names->texts,
                                         b->names->count, PRC_NAMES_IN_MESSAGE);
    if (b->id) {
        PRC_TRY(read_part(b, "xl/_rels/workbook.xml.rels", (prc_part_visitor){.open = find_path}));
    }
    if (!b->sheet_path) {
        return PRC_REFUSE(b->context, "has no %s%s%s%s", asked ? "sheet " : "visible sheet",
                          asked ? prc_phrase_quote(b->pool, asked) : "",
                          *names ? "; --sheet takes one of " : "", names);
    }
    if (b->names->count > 1 && !asked) {
        prc_note(b->context, "Read the sheet %s; --sheet chooses among %s.",
                 prc_phrase_quote(b->pool, b->wanted), names);
    }
done:
    return status;
}

precisio_status prc_workbook_read(prc_context *context, const prc_text *bytes, const char *sheet,
                                  prc_text *text)
{
    precisio_status status;
    prc_pool pool = {0};
    precisio_value *lists = precisio_value_new(PRECISIO_LIST);
    book b = {.context = context,
              .pool = &pool,
              .zip = bytes,
              .wanted = sheet,
              .epoch = EPOCH_1900,
              .names = prc_value_add_texts(lists, NULL, 0, NULL),
              .strings = prc_value_add_texts(lists, NULL, 0, NULL),
              .formats = prc_value_add_vector(lists, NULL, PRECISIO_INTEGERS, 0, NULL),
              .styles = prc_value_add_vector(lists, NULL, PRECISIO_FLAGS, 0, NULL)};
    PRC_TRY(lists ? PRC_CHECK(context, lists) : PRC_NO_MEMORY(context));
    PRC_TRY(choose_sheet(&b));
    PRC_TRY(read_part(&b, b.styles_path, (prc_part_visitor){.open = read_style}));
    PRC_TRY(
        read_part(&b, b.strings_path, (prc_part_visitor){.open = open_text, .close = close_text}));
    PRC_TRY(
        read_part(&b, b.sheet_path, (prc_part_visitor){.open = open_cell, .close = close_cell}));
    status = pad_rows(&b, text);
done:
    status = pool.failed ? PRC_NO_MEMORY(context) : status;
    free(b.cell.bytes);
    free(b.rows.bytes);
    precisio_value_free(lists);
    prc_pool_free(&pool);
    return status;
}
