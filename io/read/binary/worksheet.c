/* The cells are gathered first, since what follows them says which are merged. */
#include "io/read/binary/worksheet.h"

#include <stdlib.h>
#include <string.h>

#include "base/phrase.h"
#include "table/cell.h"

enum { MOST_ROWS = 1 << 20, MOST_COLUMNS = 1 << 14 }; /* the format's own limits */

typedef struct place {
    int row, column; /* from 1 */
} place;

typedef struct cell {
    place at;
    bool number, copied;
    size_t text; /* where it starts among the texts */
} cell;

typedef struct sheet {
    const prc_book *book;
    prc_context *context;
    prc_text cells, texts; /* an array of cells; and their texts, each with its NUL */
    size_t stored;         /* how many cells the file itself has */
    place at, last; /* the cell that is being read, and the corner of those that are filled */
    prc_rich_text content;
    char type; /* the first letter of the cell's */
    bool date, formula, hidden;
    prc_marks marks; /* of the numbers that were typed as text */
    cell unsure;     /* the first of those whose comma could be either */
    int hidden_rows;
    bool hidden_columns[MOST_COLUMNS + 1], any_hidden_column;
} sheet;

static bool is(const char *text, const char *word)
{
    return strcmp(text, word) == 0;
}

static bool is_hidden(const char **attributes)
{
    return prc_cell_is_one_of(prc_part_attribute(attributes, "hidden"), "1|true");
}

static cell *cells_of(const sheet *s)
{
    return (cell *)(void *)s->cells.bytes;
}

static int compare_places(const void *left, const void *right)
{
    const place *a = left, *b = right;
    return a->row != b->row ? a->row - b->row : a->column - b->column;
}

static int compare_cells(const void *left, const void *right)
{
    const cell *a = left, *b = right;
    const int order = compare_places(a, b);
    return order ? order : a->copied - b->copied;
}

/* Reads a place such as B7. A part that is absent or past the limits is 0. */
static place read_place(const char *text)
{
    int column = 0;
    for (; *text >= 'A' && *text <= 'Z' && column <= MOST_COLUMNS; text++) {
        column = 26 * column + (*text - 'A' + 1);
    }
    const long row = strtol(text, NULL, 10);
    return (place){row > 0 && row <= MOST_ROWS ? (int)row : 0, column <= MOST_COLUMNS ? column : 0};
}

static const char *spell_place(const sheet *s, place at)
{
    char letters[4] = "", *first = letters + 3;
    for (int column = at.column; column > 0; column = (column - 1) / 26) {
        *--first = (char)('A' + (column - 1) % 26);
    }
    return prc_phrase(s->book->pool, "%s%d", first, at.row);
}

static precisio_status refuse_damage(const sheet *s)
{
    return PRC_REFUSE(s->context, "is a damaged workbook (after row %d): save it again, or as CSV",
                      s->at.row);
}

static precisio_status add_cell(sheet *s, cell c)
{
    const size_t copies = s->cells.size - (s->stored - !c.copied) * sizeof c;
    const precisio_status status =
        prc_check_expansion(s->context, s->book->zip->size, (double)(s->texts.size + copies));
    return status ? status : prc_text_append(s->context, &s->cells, &c, sizeof c);
}

/* A merged cell stands in every place that it covers; but one that is alone in its row is a title
 * or a footnote. */
static precisio_status fill_merged(sheet *s, const char *range)
{
    precisio_status status = PRECISIO_OK;
    const place first = read_place(range), end = read_place(range + strcspn(range, ":") + 1);
    const cell *all = cells_of(s),
               *found = all ? bsearch(&first, all, s->stored, sizeof *all, compare_places) : NULL;
    if (!found || ((found == all || found[-1].at.row < first.row) &&
                   (found + 1 == all + s->stored || found[1].at.row > first.row))) {
        return PRECISIO_OK;
    }
    cell c = *found;
    c.copied = true;
    for (c.at.row = first.row; c.at.row <= end.row && c.at.row <= s->last.row; c.at.row++) {
        for (c.at.column = first.column; c.at.column <= end.column && c.at.column <= s->last.column;
             c.at.column++) {
            PRC_TRY(add_cell(s, c));
        }
    }
done:
    return status;
}

/* Rows and cells may state their places, or just follow each other. */
static precisio_status open_tag(void *user, const char *tag, const char **attributes)
{
    sheet *s = user;
    const char *stated = prc_part_attribute(attributes, "r");
    prc_rich_text_open(&s->content, tag);
    s->formula |= is(tag, "f");
    if (is(tag, "c")) {
        const char *type = prc_part_attribute(attributes, "t");
        const size_t style = strtoul(prc_part_attribute(attributes, "s"), NULL, 10);
        const int column = *stated ? read_place(stated).column : s->at.column + 1;
        if (column <= s->at.column || column > MOST_COLUMNS || s->at.row == 0) {
            return refuse_damage(s);
        }
        s->at.column = column;
        s->type = (char)(!*type ? 'n' : is(type, "str") ? 'i' : *type);
        s->date = style < s->book->styles->count && s->book->styles->numbers[style] != 0;
        s->formula = false;
    } else if (is(tag, "row")) {
        const int row = *stated ? read_place(stated).row : s->at.row + 1;
        if (row <= s->at.row || row > MOST_ROWS) {
            return refuse_damage(s);
        }
        s->at = (place){row, 0};
        s->hidden = is_hidden(attributes);
    } else if (is(tag, "col") && is_hidden(attributes)) {
        const long first = strtol(prc_part_attribute(attributes, "min"), NULL, 10);
        s->hidden_columns[first > 0 && first <= MOST_COLUMNS ? first : 0] = true;
    } else if (is(tag, "mergeCell") && strchr(prc_part_attribute(attributes, "ref"), ':')) {
        return fill_merged(s, prc_part_attribute(attributes, "ref"));
    }
    return PRECISIO_OK;
}

static precisio_status keep_cell(sheet *s, const char *text, bool number)
{
    const cell c = {.at = s->at, .number = number, .text = s->texts.size};
    if (!number) {
        prc_cell_survey(text, '.', &s->marks, &(double){0});
        s->unsure = s->marks.unsure_comma > 0 && s->unsure.at.row == 0 ? c : s->unsure;
    }
    s->hidden_rows += s->hidden && s->last.row < s->at.row;
    s->any_hidden_column |= s->hidden_columns[s->at.column];
    s->last = (place){s->at.row, s->at.column > s->last.column ? s->at.column : s->last.column};
    s->stored++;
    const precisio_status status = add_cell(s, c);
    return status ? status : prc_text_append(s->context, &s->texts, text, strlen(text) + 1);
}

static precisio_status close_tag(void *user, const char *tag, const char *text)
{
    sheet *s = user;
    const prc_book *book = s->book;
    char date[PRC_DATE_SIZE];
    double days;
    if (!is(tag, "c")) {
        return prc_rich_text_close(s->context, &s->content, tag, text);
    }
    text = s->content.text.size ? s->content.text.bytes : "";
    /* A program that cannot calculate leaves a formula's value out, or writes 0 for it. */
    if (s->formula && s->type == 'n' && (!*text || (book->stale && is(text, "0")))) {
        return PRC_REFUSE(s->context,
                          "the formula in cell %s was never calculated: open the workbook in a "
                          "spreadsheet, recalculate it and save it",
                          spell_place(s, s->at));
    }
    if (!*text) {
        return PRECISIO_OK;
    }
    if (s->type == 's') {
        const size_t index = strtoul(text, NULL, 10);
        return index < book->strings->count ? keep_cell(s, book->strings->texts[index], false)
                                            : refuse_damage(s);
    }
    if (s->type == 'n' && s->date && prc_cell_number(text, '.', &days)) {
        prc_spell_date(days + book->epoch, date);
        return keep_cell(s, date, false);
    }
    return keep_cell(s, s->type != 'b' ? text : is(text, "1") ? "TRUE" : "FALSE", s->type == 'n');
}

/* Stored numbers say nothing of the mark in those that were typed as text. */
static precisio_status settle_mark(const sheet *s, char *mark)
{
    *mark = (char)(*mark ? *mark : prc_marks_of_table(&s->marks));
    if (!*mark && s->unsure.at.row > 0) {
        return PRC_REFUSE(s->context,
                          "cell %s: the text %s may have a decimal mark or a mark between "
                          "thousands: give --decimal point or --decimal comma",
                          spell_place(s, s->unsure.at),
                          prc_phrase_quote(s->book->pool, s->texts.bytes + s->unsure.text));
    }
    *mark = (char)(*mark ? *mark : '.');
    return PRECISIO_OK;
}

static precisio_status repeat(prc_context *context, prc_text *text, char byte, int count)
{
    precisio_status status = PRECISIO_OK;
    for (int k = 0; k < count && status == PRECISIO_OK; k++) {
        status = prc_text_append(context, text, &byte, 1);
    }
    return status;
}

/* A sheet stores no empty cells, so each row that has any cell is filled up to the widest. */
static precisio_status write_rows(const sheet *s, char mark, prc_text *text)
{
    precisio_status status = PRECISIO_OK;
    const size_t count = s->cells.size / sizeof(cell);
    cell *all = cells_of(s);
    place at = {1, 1};
    if (count > s->stored) {
        qsort(all, count, sizeof *all, compare_cells);
    }
    for (size_t k = 0; k < count; k++) {
        const cell *c = &all[k];
        char *own = s->texts.bytes + c->text, *point = c->number ? strchr(own, '.') : NULL;
        if (point) {
            *point = mark;
        }
        PRC_TRY(repeat(s->context, text, '\n', c->at.row - at.row));
        PRC_TRY(repeat(s->context, text, '\t', c->at.column - at.column));
        PRC_TRY(prc_text_append_cell(s->context, text, own, strlen(own)));
        at = c->at;
        while (k + 1 < count && compare_places(c, &all[k + 1]) == 0) {
            k++;
        }
        if (k + 1 == count || all[k + 1].at.row > at.row) {
            PRC_TRY(repeat(s->context, text, '\t', s->last.column - at.column));
            at.column = 1;
        }
        PRC_TRY(prc_check_expansion(s->context, s->book->zip->size, (double)text->size));
    }
done:
    return status;
}

static void note_hidden(const sheet *s)
{
    if (s->hidden_rows > 0) {
        prc_note(s->context,
                 "Read %d row%s that the sheet hides or filters out: delete them, or give --where, "
                 "to leave them out.",
                 s->hidden_rows, prc_plural((size_t)s->hidden_rows));
    }
    if (s->any_hidden_column) {
        prc_note(s->context, "Read the columns that the sheet hides; --drop leaves columns out.");
    }
}

precisio_status prc_worksheet_read(const prc_book *book, const char *path, char *mark,
                                   prc_text *text)
{
    precisio_status status;
    sheet s = {.book = book, .context = book->context};
    PRC_TRY(
        prc_part_read(s.context, book->zip, path, &(prc_part_visitor){open_tag, close_tag, &s}));
    PRC_TRY(settle_mark(&s, mark));
    PRC_TRY(write_rows(&s, *mark, text));
    note_hidden(&s);
done:
    free(s.cells.bytes);
    free(s.texts.bytes);
    free(s.content.text.bytes);
    return status;
}
