/* Records from text, by libcsv. */
#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "io/read/text.h"
#include "table/cell.h"
#include "table/sheet.h"

enum {
    CHUNK = 1 << 14,
    OPTIONS = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_APPEND_NULL | CSV_EMPTY_IS_NULL
};

typedef struct scanner {
    prc_context *context;
    struct csv_parser parser;
    prc_record_visitor visit;
    void *user;
    precisio_status status;
    bool stopped, after_return;
    prc_record record;
    size_t breaks; /* of line, inside the record's quoted cells */
    char *bytes;   /* the record's cells, one after another */
    size_t used, room;
    size_t *starts; /* of the cells in `bytes`, which may move */
    int slots;
} scanner;

static void stop(scanner *s, precisio_status status)
{
    s->status = status;
    s->stopped = true;
}

static bool make_room(scanner *s, size_t length)
{
    if (s->used + length >= s->room) {
        s->room = 2 * (s->used + length) + 256;
        char *bytes = realloc(s->bytes, s->room);
        if (!bytes) {
            return false;
        }
        s->bytes = bytes;
    }
    if (s->record.count == s->slots) {
        s->slots = 2 * s->slots + 64;
        size_t *starts = realloc(s->starts, (size_t)s->slots * sizeof *starts);
        s->starts = starts ? starts : s->starts;
        free(s->record.cells);
        s->record.cells = starts ? malloc((size_t)s->slots * sizeof(char *)) : NULL;
    }
    return s->record.cells != NULL;
}

static precisio_status refuse_long_cell(const scanner *s)
{
    return PRC_REFUSE(
        s->context,
        "line %zu, column %d: a cell is longer than the limit of %d bytes, or a quote "
        "is not closed",
        s->record.line, s->record.count + 1, PRC_MAX_CELL_BYTES);
}

static bool is_plain(char c)
{
    return c > ' ' && c <= '~';
}

/* Our own files put an apostrophe before text that a spreadsheet would take for a formula. */
static bool is_guarded(const char *cell)
{
    const char *after = *cell == '\'' ? cell + strspn(cell, "'") : "";
    return *after && strchr("=+-@\t\r", *after);
}

static void on_cell(void *data, size_t length, void *user)
{
    scanner *s = user;
    const char *cell = data ? data : "";
    /* numpy.savetxt puts "# " before a header. */
    const bool spacing =
        s->parser.delim_char == ' ' && (!data || (s->record.count == 0 && strcmp(cell, "#") == 0));
    s->after_return = false;
    if (s->stopped || spacing) {
        return;
    }
    if (length > PRC_MAX_CELL_BYTES) {
        stop(s, refuse_long_cell(s));
        return;
    }
    if (s->record.count == PRC_MAX_COLUMNS) {
        stop(s, PRC_REFUSE(s->context, "line %zu has more than the limit of %d columns",
                           s->record.line, PRC_MAX_COLUMNS));
        return;
    }
    for (const char *at = memchr(cell, '\n', length); at; at = strchr(at + 1, '\n')) {
        s->breaks++;
    }
    if (length > 0 && !(is_plain(cell[0]) && is_plain(cell[length - 1]))) {
        cell = prc_cell_trim(cell, &length);
    }
    if (length > 1 && is_guarded(cell)) {
        cell++, length--;
    }
    if (!make_room(s, length)) {
        stop(s, PRC_NO_MEMORY(s->context));
        return;
    }
    memcpy(s->bytes + s->used, cell, length);
    s->bytes[s->used + length] = '\0';
    s->starts[s->record.count++] = s->used;
    s->used += length + 1;
    s->record.extent = length > 0 ? s->record.count : s->record.extent;
}

static void on_line_end(int end, void *user)
{
    scanner *s = user;
    prc_record *record = &s->record;
    if (!s->stopped && record->extent > 0) {
        for (int k = 0; k < record->count; k++) {
            record->cells[k] = s->bytes + s->starts[k];
        }
        s->status = s->visit(s->user, record, &s->stopped);
        s->stopped |= s->status != PRECISIO_OK;
    }
    record->line += s->breaks + !(end == '\n' && s->after_return);
    s->after_return = end == '\r';
    record->count = record->extent = 0;
    s->used = s->breaks = 0;
}

static precisio_status refuse_quote(const scanner *s)
{
    return PRC_REFUSE(s->context,
                      "line %zu, column %d: a quote is not closed, or text follows the closing "
                      "quote; inside quotes, write a quote twice",
                      s->record.line, s->record.count + 1);
}

/* Returns the bytes that were used. */
static size_t feed(scanner *s, const char *bytes, size_t size)
{
    size_t used = csv_parse(&s->parser, bytes, size, on_cell, on_line_end, s);
    if (s->stopped) {
        return used;
    }
    if (used < size && csv_error(&s->parser) != CSV_EPARSE) {
        stop(s, PRC_NO_MEMORY(s->context));
    } else if (used < size && s->parser.quoted) {
        stop(s, refuse_quote(s));
    } else if (used < size) {
        /* Strict parsing keeps an open quote from swallowing rows, but it also refuses the harmless
         * quote inside a cell that has none around it, as in 2"-O-methyl. */
        csv_set_opts(&s->parser, OPTIONS & ~CSV_STRICT);
        used += csv_parse(&s->parser, bytes + used, 1, on_cell, on_line_end, s);
        csv_set_opts(&s->parser, OPTIONS);
    } else if (csv_get_buffer_size(&s->parser) > 2 * PRC_MAX_CELL_BYTES) {
        stop(s, refuse_long_cell(s));
    }
    return used;
}

precisio_status prc_text_scan(prc_context *context, const prc_text *text, char delimiter,
                              prc_record_visitor visit, void *user)
{
    scanner s = {.context = context, .visit = visit, .user = user, .record.line = 1};
    csv_init(&s.parser, OPTIONS);
    csv_set_delim(&s.parser, (unsigned char)delimiter);
    csv_set_blk_size(&s.parser, CHUNK);
    for (size_t at = 0; at < text->size && !s.stopped;) {
        at += feed(&s, text->bytes + at, text->size - at < CHUNK ? text->size - at : CHUNK);
        if (!s.stopped) {
            s.status = prc_progress(context, (double)at / (double)text->size);
            s.stopped = s.status != PRECISIO_OK;
        }
    }
    if (!s.stopped && csv_fini(&s.parser, on_cell, on_line_end, &s) != 0) {
        stop(&s, refuse_quote(&s));
    }
    csv_free(&s.parser);
    free(s.bytes);
    free(s.starts);
    free(s.record.cells);
    return s.status;
}
