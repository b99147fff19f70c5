/* Files that hold a table of variables by samples between two markers, and the samples' labels on
 * lines of their own: GEO's series matrices and the Metabolomics Workbench's mwTab. */
#include <string.h>

#include "base/phrase.h"
#include "base/value.h"
#include "io/read/formats.h"
#include "table/cell.h"

enum { MOST_LABELS = 200 };

static const struct section {
    const char *begin, *end; /* how the markers end */
} SECTIONS[] = {{"!series_matrix_table_begin", "!series_matrix_table_end"},
                {"_METABOLITE_DATA_START", "_METABOLITE_DATA_END"},
                {"_BINNED_DATA_START", "_BINNED_DATA_END"}};

/* A line of labels, and the column that it becomes. If it has `pairs`, a cell holds "key: value"
 * for a column of that name, several times over if there is a character that parts them. */
static const struct label_line {
    const char *start, *name, *pairs, *channel;
} LABEL_LINES[] = {{"!Sample_title", "title", NULL, ""},
                   {"!Sample_source_name_ch1", "source", NULL, ""},
                   {"!Sample_source_name_ch2", "source", NULL, "_ch2"},
                   {"!Sample_characteristics_ch1", "characteristics", "", ""},
                   {"!Sample_characteristics_ch2", "characteristics", "", "_ch2"},
                   {"Factors", "Factors", NULL, ""},
                   {"Factors", "factor", "|", ""}};

static char *next_line(char *line)
{
    line += strcspn(line, "\r\n");
    return line + strspn(line, "\r\n");
}

static bool is_marker(const char *line, const char *marker)
{
    const size_t length = strcspn(line, "\t,; \r\n"), size = strlen(marker);
    return length >= size && memcmp(line + length - size, marker, size) == 0;
}

typedef struct labeller {
    prc_pool *pool;
    precisio_value *samples;
    const struct label_line *line; /* NULL for the header */
} labeller;

/* A sample's second label of one name goes into the column name_2. */
static void set_label(const labeller *l, const char *name, size_t row, const char *text)
{
    precisio_value *column;
    const char *full = name = prc_phrase(l->pool, "%s%s", name, l->line->channel);
    for (int k = 2;
         (column = precisio_value_get(l->samples, full)) && column->texts[row] && !l->pool->failed;
         k++) {
        full = prc_phrase(l->pool, "%s_%d", name, k);
    }
    if (!column && l->samples->count < MOST_LABELS) {
        column = prc_value_add_texts(l->samples, full, l->samples->items[0]->count, NULL);
    }
    precisio_value_set_text(column, row, text);
}

static void set_pairs(const labeller *l, size_t row, const char *cell)
{
    while (*cell) {
        const int length = (int)strcspn(cell, l->line->pairs);
        const char *pair = prc_phrase(l->pool, "%.*s", length, cell), *colon = strchr(pair, ':');
        size_t size;
        const char *key = prc_cell_trim(
            prc_phrase(l->pool, "%.*s", colon ? (int)(colon - pair) : 0, pair), &size);
        set_label(l, size ? prc_phrase(l->pool, "%.*s", (int)size, key) : l->line->name, row,
                  size ? colon + 1 : pair);
        cell += length + (cell[length] != '\0');
    }
}

static precisio_status add_labels(void *user, const prc_record *record, bool *stop)
{
    const labeller *l = user;
    *stop = true;
    if (!l->line) {
        prc_value_add_texts(l->samples, "", (size_t)record->extent - 1, record->cells + 1);
        return PRECISIO_OK;
    }
    for (size_t row = 0; row + 1 < (size_t)record->extent && row < l->samples->items[0]->count;
         row++) {
        if (l->line->pairs) {
            set_pairs(l, row, record->cells[row + 1]);
        } else {
            set_label(l, l->line->name, row, record->cells[row + 1]);
        }
    }
    return PRECISIO_OK;
}

static precisio_status read_line(prc_context *context, char *line, char delimiter, labeller *l)
{
    const prc_text text = {.bytes = line, .size = strcspn(line, "\r\n")};
    const precisio_status status = prc_text_scan(context, &text, delimiter, add_labels, l);
    return status == PRECISIO_BAD_INPUT ? PRECISIO_OK
                                        : status; /* stray quotes cost only that line */
}

/* Reads the lines of labels up to the first under the header, and blanks them. */
static precisio_status read_labels(prc_context *context, char *start, char *header, labeller *l)
{
    const char delimiter = header[strcspn(header, "\t,;")];
    const char *last = next_line(header);
    precisio_status status = read_line(context, header, delimiter, l);
    for (char *line = start;
         *line && line <= last && status == PRECISIO_OK && l->samples->count > 0;
         line = next_line(line)) {
        bool labels = false;
        for (size_t k = 0; k < sizeof LABEL_LINES / sizeof *LABEL_LINES && line != header; k++) {
            l->line = &LABEL_LINES[k];
            const size_t length = strlen(l->line->start);
            if (strncmp(line, l->line->start, length) == 0 && line[length] == delimiter) {
                status = status ? status : read_line(context, line, delimiter, l);
                labels = true;
            }
        }
        memset(line, ' ', labels ? strcspn(line, "\r\n") : 0);
    }
    return status;
}

static precisio_status cut(prc_context *context, prc_text *text, char *header, const char *marker,
                           precisio_value *origin)
{
    char *end = header;
    while (*end && !is_marker(end, marker)) {
        end = next_line(end);
    }
    if (!*end) {
        return PRC_REFUSE(context, "has no line with %s, so it is cut short: fetch it again",
                          marker);
    }
    *end = '\0';
    text->size = (size_t)(end - text->bytes);
    prc_pool pool = {0};
    labeller l = {.pool = &pool, .samples = prc_value_branch(origin, "samples", PRECISIO_TABLE)};
    precisio_status status =
        l.samples ? read_labels(context, text->bytes, header, &l) : PRECISIO_OK;
    status = pool.failed || origin->failed ? PRC_NO_MEMORY(context) : status;
    prc_pool_free(&pool);
    for (char *line = text->bytes; line < header; line = next_line(line)) {
        memset(line, ' ', strcspn(line, "\r\n"));
    }
    return status;
}

precisio_status prc_section_cut(prc_context *context, prc_text *text, precisio_value *origin)
{
    for (size_t k = 0; k < sizeof SECTIONS / sizeof *SECTIONS; k++) {
        char *marker = strstr(text->bytes, SECTIONS[k].begin);
        if (marker && is_marker(marker, SECTIONS[k].begin)) {
            return cut(context, text, next_line(marker), SECTIONS[k].end, origin);
        }
    }
    return PRECISIO_OK;
}
