/* Variables whose values are categories with no order. */
#include "base/phrase.h"
#include "table/sheet.h"

/* More are identifiers or free text. */
enum { MOST_CATEGORIES = 100 };

/* A variable of words, or of codes that its file calls nominal, can be nothing else. */
static bool holds_categories(const prc_sheet *sheet, const prc_sheet_column *column)
{
    return column->content == PRC_WORDS ? prc_sheet_census(sheet, column).filled == 0
                                        : column->categorical && prc_sheet_is_coded(sheet, column);
}

/* The numbers follow the rows alone, so no later step can depend on the codes. */
static precisio_status number(const prc_sheet *sheet, const prc_levels *levels,
                              prc_sheet_column *column)
{
    if (levels->count > MOST_CATEGORIES) {
        return PRC_REFUSE(
            sheet->context, "column %s has %d different values, and a nominal variable can have %d",
            prc_phrase_quote(sheet->pool, column->name), levels->count, MOST_CATEGORIES);
    }
    double *numbers = PRC_NEW(sheet->pool, double, sheet->rows);
    const char **meanings = PRC_NEW(sheet->pool, const char *, sheet->rows);
    if (sheet->pool->failed) {
        return PRC_NO_MEMORY(sheet->context);
    }
    for (int i = 0; i < sheet->rows; i++) {
        const int level = levels->of_row[i];
        numbers[i] = level < 0 ? NAN : (double)level;
        meanings[i] = level < 0 ? NULL : levels->labels[level];
    }
    column->numbers = numbers;
    column->meanings = meanings;
    column->texts = NULL;
    column->below = NULL;
    column->numeric = true;
    column->content = PRC_CODES;
    column->kind = PRC_NOMINAL;
    column->transform = PRC_TRANSFORM_NONE;
    return PRECISIO_OK;
}

precisio_status prc_sheet_number_categories(prc_sheet *sheet)
{
    precisio_status status = PRECISIO_OK;
    for (prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        const bool named = c->uses & PRC_AS_NOMINAL, variable = c->role == PRC_VARIABLE;
        prc_levels levels;
        if (named && !variable && c->role < PRC_LABEL) {
            return PRC_REFUSE(sheet->context,
                              "--nominal makes %s a variable, and another option gives it another "
                              "role: leave out one of them",
                              prc_phrase_quote(sheet->pool, c->name));
        }
        if (variable && (named || (!(c->uses & PRC_KIND_GIVEN) && holds_categories(sheet, c)))) {
            PRC_TRY(prc_sheet_levels(sheet, c, &levels));
            PRC_TRY(named || levels.count > 2 ? number(sheet, &levels, c) : PRECISIO_OK);
        }
    }
done:
    return status;
}
