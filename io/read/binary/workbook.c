/* An .xlsx workbook (ECMA-376, SpreadsheetML): its list of sheets, its styles and its texts. */
#include <stdlib.h>
#include <string.h>

#include "base/phrase.h"
#include "base/value.h"
#include "io/read/binary/worksheet.h"
#include "table/cell.h"
#include "table/lookup.h"

/* Day 0 of the two systems of dates, in days since 1970. */
enum { EPOCH_1900 = -25569, EPOCH_1904 = -24107 };

typedef struct reader {
    prc_book book;
    precisio_value *ids, *paths, *names; /* of the sheets that hold cells, unlike a chart's */
    prc_lookup known;                    /* the ids */
    precisio_value *formats;             /* those that are dates */
    const char *wanted, *sheet_path, *strings_path, *styles_path;
    bool in_styles;
    prc_rich_text string;
} reader;

static bool is(const char *text, const char *word)
{
    return strcmp(text, word) == 0;
}

static bool is_set(const char **attributes, const char *name)
{
    return prc_cell_is_one_of(prc_part_attribute(attributes, name), "1|true");
}

static precisio_status find_path(void *user, const char *tag, const char **attributes)
{
    reader *r = user;
    const char *type = strrchr(prc_part_attribute(attributes, "Type"), '/');
    const char *target = prc_part_attribute(attributes, "Target");
    if (!type || !is(tag, "Relationship")) {
        return PRECISIO_OK;
    }
    const char *path = *target == '/' ? prc_phrase(r->book.pool, "%s", target + 1)
                                      : prc_phrase(r->book.pool, "xl/%s", target);
    r->strings_path = is(type, "/sharedStrings") ? path : r->strings_path;
    r->styles_path = is(type, "/styles") ? path : r->styles_path;
    if (is(type, "/worksheet")) {
        prc_value_append_text(r->ids, prc_part_attribute(attributes, "Id"));
        prc_value_append_text(r->paths, path);
    }
    return PRC_CHECK(r->book.context, r->ids->parent);
}

static precisio_status list_sheet(void *user, const char *tag, const char **attributes)
{
    reader *r = user;
    const int found =
        is(tag, "sheet") ? prc_lookup_find(&r->known, prc_part_attribute(attributes, "id")) : -1;
    r->book.stale |= is(tag, "calcPr") && is_set(attributes, "fullCalcOnLoad");
    if (is(tag, "workbookPr") && is_set(attributes, "date1904")) {
        r->book.epoch = EPOCH_1904;
    } else if (found >= 0) {
        const char *name = prc_part_attribute(attributes, "name");
        const bool hidden =
            prc_cell_is_one_of(prc_part_attribute(attributes, "state"), "hidden|veryhidden");
        prc_value_append_text(r->names, name);
        if (!r->sheet_path && (r->wanted ? prc_label_compare(name, r->wanted) == 0 : !hidden)) {
            r->sheet_path = r->paths->texts[found];
            r->wanted = prc_phrase(r->book.pool, "%s", name);
        }
    }
    return PRC_CHECK(r->book.context, r->names);
}

/* Whether a format shows a day, a month or a year, outside its quotes, brackets and escapes. Beside
 * hours or seconds, an m is minutes. */
static bool shows_date(const char *code)
{
    bool months = false, clock = false;
    for (; *code && !strchr("dDyY", *code); code++) {
        const char *end = *code == '"'   ? strchr(code + 1, '"')
                          : *code == '[' ? strchr(code, ']')
                                         : NULL;
        const int letter = code[*code == '['] | 32;
        months |= (*code | 32) == 'm';
        clock |= letter == 'h' || letter == 's';
        code = end ? end : code + (strchr("\\_*", *code) && code[1]);
    }
    return *code || (months && !clock);
}

static precisio_status read_style(void *user, const char *tag, const char **attributes)
{
    enum { MOST_FORMATS = 1000 };
    reader *r = user;
    const double id = (double)strtol(prc_part_attribute(attributes, "numFmtId"), NULL, 10);
    r->in_styles |= is(tag, "cellXfs");
    if (is(tag, "numFmt") && shows_date(prc_part_attribute(attributes, "formatCode")) &&
        r->formats->count < MOST_FORMATS) {
        prc_value_append_number(r->formats, id);
    } else if (is(tag, "xf") && r->in_styles) {
        /* The built-in dates: those of every language, and the East Asian ones. */
        bool date = (id >= 14 && id <= 17) || id == 22 || (id >= 27 && id <= 31) || id == 36 ||
                    (id >= 50 && id <= 58);
        for (size_t k = 0; k < r->formats->count; k++) {
            date |= r->formats->numbers[k] == id;
        }
        prc_value_append_number(r->book.styles, date);
    }
    return PRC_CHECK(r->book.context, r->formats->parent);
}

static precisio_status open_string(void *user, const char *tag, const char **attributes)
{
    (void)attributes;
    prc_rich_text_open(&((reader *)user)->string, tag);
    return PRECISIO_OK;
}

static precisio_status close_string(void *user, const char *tag, const char *text)
{
    reader *r = user;
    if (!is(tag, "si")) {
        return prc_rich_text_close(r->book.context, &r->string, tag, text);
    }
    prc_value_append_text(r->book.strings, r->string.text.size ? r->string.text.bytes : "");
    return PRC_CHECK(r->book.context, r->book.strings);
}

static precisio_status read_part(reader *r, const char *path, prc_part_visitor visitor)
{
    visitor.user = r;
    return path ? prc_part_read(r->book.context, r->book.zip, path, &visitor) : PRECISIO_OK;
}

static precisio_status read_sheet(reader *r, char *mark, prc_text *text)
{
    precisio_status status;
    prc_context *context = r->book.context;
    prc_pool *pool = r->book.pool;
    const char *asked = r->wanted;
    PRC_TRY(read_part(r, "xl/_rels/workbook.xml.rels", (prc_part_visitor){.open = find_path}));
    r->known = prc_lookup_make(pool, (const char *const *)r->ids->texts, (int)r->ids->count);
    PRC_TRY(read_part(r, "xl/workbook.xml", (prc_part_visitor){.open = list_sheet}));
    const char *names = prc_phrase_names(pool, (const char *const *)r->names->texts,
                                         r->names->count, PRC_NAMES_IN_MESSAGE);
    if (!r->sheet_path) {
        return PRC_REFUSE(context, "has no %s%s%s%s", asked ? "sheet " : "visible sheet",
                          asked ? prc_phrase_quote(pool, asked) : "",
                          *names ? "; --sheet takes one of " : "", names);
    }
    if (r->names->count > 1 && !asked) {
        prc_note(context, "Read the sheet %s; --sheet chooses among %s.",
                 prc_phrase_quote(pool, r->wanted), names);
    }
    PRC_TRY(read_part(r, r->styles_path, (prc_part_visitor){.open = read_style}));
    PRC_TRY(read_part(r, r->strings_path,
                      (prc_part_visitor){.open = open_string, .close = close_string}));
    PRC_TRY(prc_worksheet_read(&r->book, r->sheet_path, mark, text));
    if (text->size == 0) {
        return PRC_REFUSE(context, "the sheet %s is empty; --sheet takes one of %s",
                          prc_phrase_quote(pool, r->wanted), names);
    }
done:
    return status;
}

precisio_status prc_workbook_read(prc_context *context, const prc_text *bytes, const char *sheet,
                                  char *mark, prc_text *text)
{
    prc_pool pool = {0};
    precisio_value *lists = precisio_value_new(PRECISIO_LIST);
    reader r = {.book = {.context = context,
                         .pool = &pool,
                         .zip = bytes,
                         .strings = prc_value_add_texts(lists, NULL, 0, NULL),
                         .styles = prc_value_add_vector(lists, NULL, PRECISIO_FLAGS, 0, NULL),
                         .epoch = EPOCH_1900},
                .wanted = sheet,
                .ids = prc_value_add_texts(lists, NULL, 0, NULL),
                .paths = prc_value_add_texts(lists, NULL, 0, NULL),
                .names = prc_value_add_texts(lists, NULL, 0, NULL),
                .formats = prc_value_add_vector(lists, NULL, PRECISIO_INTEGERS, 0, NULL)};
    precisio_status status =
        lists && !lists->failed ? read_sheet(&r, mark, text) : PRC_NO_MEMORY(context);
    status = pool.failed ? PRC_NO_MEMORY(context) : status;
    free(r.string.text.bytes);
    precisio_value_free(lists);
    prc_pool_free(&pool);
    return status;
}
