/* Cells that are no numbers, where numbers belong. */
#include <string.h>

#include "base/phrase.h"
#include "table/cell.h"
#include "table/checks.h"
#include "table/doubts.h"

/* More different words than this are no codes for missing. */
enum { MOST_WORDS = 8 };

int prc_list_measured(const prc_sheet *sheet, const prc_sheet_column **columns)
{
    int count = 0;
    for (; count < sheet->p; count++) {
        columns[count] = sheet->variables[count];
    }
    for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        if ((c->uses & PRC_ADJUSTS) && c->content == PRC_MEASURES && c->numeric) {
            columns[count++] = c;
        }
    }
    return count;
}

typedef struct findings {
    size_t cells;
    int row; /* of the first */
    const char **columns, *words[MOST_WORDS];
    int column_count, word_count;
    bool too_many, above; /* a cell is above its range, and so is not missing */
} findings;

static void add_word(findings *f, const char *word)
{
    int k = 0;
    while (k < f->word_count && prc_label_compare(f->words[k], word) != 0) {
        k++;
    }
    f->too_many |= k == MOST_WORDS;
    f->above |= *word == '>';
    if (k == f->word_count && k < MOST_WORDS) {
        f->words[f->word_count++] = word;
    }
}

static void read_column(const prc_sheet *sheet, const prc_sheet_column *column, findings *f)
{
    const size_t before = f->cells;
    for (int i = 0; i < sheet->rows; i++) {
        const double x = column->numbers[i];
        const char *word = isinf(x)        ? (x > 0 ? "Inf" : "-Inf")
                           : column->texts ? prc_sheet_word(column, i)
                                           : NULL;
        if (word && sheet->member[i] >= 0 && !prc_cell_is_below(word, sheet->mark, &(double){0})) {
            f->row = f->cells++ == 0 ? i : f->row;
            add_word(f, word);
        }
    }
    f->columns[f->column_count] = column->name;
    f->column_count += f->cells > before;
}

static const char *advise(const prc_sheet *sheet, const findings *f)
{
    const bool one = f->cells == 1;
    const char *codes = "";
    if (f->above) {
        return "Write the limit in place of a value above it";
    }
    for (int k = 0; k < f->word_count; k++) {
        codes = prc_phrase(sheet->pool, "%s --na=%s", codes,
                           prc_argument(sheet->pool, f->words + k, 1));
    }
    return f->too_many ? "Correct them"
                       : prc_phrase(sheet->pool, "Correct %s, give%s if %s for missing",
                                    one ? "it" : "them", codes, one ? "it stands" : "they stand");
}

precisio_status prc_check_words(const prc_sheet *sheet)
{
    prc_pool *pool = sheet->pool;
    const prc_sheet_column **columns = PRC_NEW(pool, const prc_sheet_column *, sheet->width);
    findings f = {.columns = PRC_NEW(pool, const char *, sheet->width)};
    const int count = pool->failed ? 0 : prc_list_measured(sheet, columns);
    for (int j = 0; j < count; j++) {
        read_column(sheet, columns[j], &f);
    }
    if (f.cells == 0) {
        return PRC_CHECK(sheet->context, pool);
    }
    const bool infinite = strcmp(f.words[0] + (*f.words[0] == '-'), "Inf") == 0;
    const char *message = prc_phrase(
        pool, "%s, column %s: %s is not a %snumber%s. %s, or leave the column%s out with --drop %s",
        prc_sheet_place(sheet, f.row), prc_phrase_quote(pool, f.columns[0]),
        prc_phrase_quote(pool, f.words[0]), infinite ? "finite " : "",
        f.cells > 1 ? prc_phrase(pool, ", nor %s %zu more cell%s", f.cells > 2 ? "are" : "is",
                                 f.cells - 1, prc_plural(f.cells - 1))
                    : "",
        advise(sheet, &f), prc_plural((size_t)f.column_count),
        prc_argument(sheet->pool, f.columns, f.column_count));
    const prc_remedy drop = {"drop", prc_list(pool, f.columns, f.column_count)};
    const prc_remedy na = {"na", prc_list(pool, f.words, f.word_count)};
    return prc_sheet_doubt(sheet, f.above || f.too_many
                                      ? (prc_doubt){message, drop.value, {drop}}
                                      : (prc_doubt){message, drop.value, {na, drop}});
}
