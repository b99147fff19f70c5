/* Text that is aligned in columns, where a space may also stand inside a name or a label. Columns
 * end at the places that are blank in every line. */
#include <stdlib.h>
#include <string.h>

#include "io/read/formats.h"

enum { WIDEST = 1 << 16, IN_HEADER = 1, IN_BODY = 2, STARTS = 4 };

typedef struct ruler {
    unsigned char marks[WIDEST]; /* for each place, counted in characters */
    int width, columns;
    int cells;  /* between spaces in each line under the header, or -1 if that varies */
    int flush;  /* names that start or end where their cells do */
    bool right; /* most of them end there */
} ruler;

static size_t character_size(const char *text)
{
    size_t size = 1;
    while ((text[size] & 0xC0) == 0x80) {
        size++;
    }
    return size;
}

static bool ends_line(char c)
{
    return !c || c == '\n' || c == '\r';
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\r\n");
    return line + (*line != '\0') + (line[0] == '\r' && line[1] == '\n');
}

/* Returns false at a line that cannot be aligned. */
static bool mark_lines(const char *header, ruler *r)
{
    for (const char *line = header; *line; line = next_line(line)) {
        int place = 0, words = 0;
        for (const char *c = line; !ends_line(*c); c += character_size(c), place++) {
            if (place == WIDEST - 2 || *c == '"' || *c == '\t') {
                return false;
            }
            r->marks[place] |= *c == ' ' ? 0 : line == header ? IN_HEADER : IN_BODY;
            words += *c != ' ' && (c == line || c[-1] == ' ');
        }
        r->width = place > r->width ? place : r->width;
        r->cells = line == header || words == 0         ? r->cells
                   : r->cells == 0 || r->cells == words ? words
                                                        : -1;
    }
    return true;
}

/* The places from `start` that are not blank: returns their end, and which lines fill them. */
static int find_stretch(const ruler *r, int start, int *lines)
{
    for (*lines = 0; r->marks[start]; start++) {
        *lines |= r->marks[start];
    }
    return start;
}

static int skip_blanks(const ruler *r, int place)
{
    while (place < r->width && !r->marks[place]) {
        place++;
    }
    return place;
}

/* A word with no cells under it belongs to the nearer name, and cells with no name above them to
 * the column before. */
static void mark_columns(ruler *r)
{
    int lines, votes = 0;
    for (int start = skip_blanks(r, 0), end; start < r->width; start = skip_blanks(r, end)) {
        end = find_stretch(r, start, &lines);
        const bool starts = r->marks[start] == (IN_HEADER | IN_BODY),
                   ends = r->marks[end - 1] == (IN_HEADER | IN_BODY);
        votes += ends - starts;
        r->flush += starts || ends;
    }
    r->right = votes >= 0;
    bool pending = false;
    for (int start = skip_blanks(r, 0), end = 0, next; start < r->width; start = next) {
        const int before = r->columns ? start - end : WIDEST;
        end = find_stretch(r, start, &lines);
        next = skip_blanks(r, end);
        const int after = next < r->width ? next - end : WIDEST;
        const bool forward = lines == IN_HEADER && after == 1 && (before > 1 || r->right);
        const bool backward =
            !forward && (lines == IN_BODY ? r->columns > 0 : lines == IN_HEADER && before == 1);
        if (!pending && !backward) {
            r->marks[start] |= STARTS;
            r->columns++;
        }
        pending = forward;
    }
}

/* Two numbers in one cell show that the lines only seemed to be aligned. */
static bool has_two_numbers(const char *cell, const char *end)
{
    int numbers = 0;
    for (const char *c = cell; c < end; c++) {
        numbers += (c == cell || c[-1] == ' ') && strchr("0123456789-.", *c);
    }
    return numbers > 1;
}

static precisio_status write_line(prc_context *context, const ruler *r, const char *line,
                                  bool header, prc_text *out, bool *sound)
{
    precisio_status status = PRECISIO_OK;
    const char *cell = line, *c = line;
    for (int place = 0, column = 0; place <= r->width; place++) {
        const bool starts = (r->marks[place] & STARTS) && column++ > 0;
        if (starts || place == r->width) {
            *sound &= header || !has_two_numbers(cell, c);
            PRC_TRY(prc_text_append(context, out, cell, (size_t)(c - cell)));
            PRC_TRY(prc_text_append(context, out, starts ? "\t" : "\n", 1));
            cell = c;
        }
        c += ends_line(*c) ? 0 : character_size(c);
    }
done:
    return status;
}

precisio_status prc_text_align(prc_context *context, prc_text *text, size_t first_line,
                               bool *aligned)
{
    precisio_status status = PRECISIO_OK;
    ruler *r = calloc(1, sizeof *r);
    prc_text out = {0};
    const char *header = text->bytes;
    size_t lines = 0;
    if (!r) {
        return PRC_NO_MEMORY(context);
    }
    for (size_t line = 1; line < first_line; line++) {
        header = next_line(header);
    }
    for (const char *line = header; *line; line = next_line(line)) {
        lines++;
    }
    *aligned = *header != '#' && mark_lines(header, r) &&
               (double)lines * r->width < 4.0 * (double)text->size;
    if (*aligned) {
        mark_columns(r);
        *aligned = r->columns > 1 && (r->flush >= r->columns - 1 || r->columns == r->cells);
    }
    if (*aligned) {
        PRC_TRY(prc_text_append(context, &out, text->bytes, (size_t)(header - text->bytes)));
    }
    for (const char *line = header; *line && *aligned; line = next_line(line)) {
        PRC_TRY(write_line(context, r, line, line == header, &out, aligned));
    }
    if (*aligned) {
        const prc_text old = *text;
        *text = out;
        out = old;
    }
done:
    free(out.bytes);
    free(r);
    return status;
}
