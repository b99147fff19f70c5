/* Cells that are below a limit of detection. */
#include "base/phrase.h"
#include "table/cell.h"
#include "table/sheet.h"

/* Among labels, ND may be a place and <18 a band of ages. */
static bool has_limits(const prc_sheet *sheet, const prc_sheet_column *column)
{
    int below = 0, numbers = 0, words = 0;
    for (int i = 0; column->texts && i < sheet->rows; i++) {
        const char *text = column->texts[i];
        const bool limit = text && prc_cell_is_below(text, sheet->mark, &(double){0});
        below += limit;
        numbers += !limit && !isnan(column->numbers[i]);
        words += !limit && prc_sheet_word(column, i) != NULL;
    }
    return below > 0 && words <= numbers && !(column->categorical && numbers == 0);
}

void prc_sheet_read_limits(prc_sheet *sheet)
{
    for (prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        if (c->below || !has_limits(sheet, c)) {
            continue;
        }
        bool *below = PRC_NEW(sheet->pool, bool, sheet->rows);
        double *numbers =
            prc_pool_copy(sheet->pool, c->numbers, (size_t)sheet->rows, sizeof(double));
        for (int i = 0; numbers && i < sheet->rows; i++) {
            double limit;
            below[i] = c->texts[i] && prc_cell_is_below(c->texts[i], sheet->mark, &limit);
            numbers[i] = below[i] ? limit : numbers[i];
        }
        if (numbers) {
            c->below = below;
            c->numbers = numbers;
            c->categorical = false; /* it is these cells that made a factor of it */
        }
    }
}

static void fill_column(const prc_sheet *sheet, prc_sheet_column *column)
{
    double *numbers = (double *)column->numbers, least = NAN; /* copied when `below` was set */
    for (int i = 0; i < sheet->rows; i++) {
        least = sheet->member[i] >= 0 && !column->below[i] ? fmin(least, numbers[i]) : least;
    }
    for (int i = 0; i < sheet->rows; i++) {
        numbers[i] = column->below[i] && isnan(numbers[i]) ? least : numbers[i];
    }
}

precisio_status prc_sheet_fill_limits(prc_sheet *sheet)
{
    const char *example = NULL;
    size_t cells = 0;
    for (int j = 0; j < sheet->width; j++) {
        if (sheet->columns[j].below) {
            fill_column(sheet, &sheet->columns[j]);
        }
    }
    for (int j = 0; j < sheet->p; j++) {
        const prc_sheet_column *column = sheet->variables[j];
        for (int i = 0; column->below && i < sheet->rows; i++) {
            if (column->below[i] && sheet->member[i] >= 0 && cells++ == 0) {
                example = column->texts[i];
            }
        }
    }
    if (example) {
        prc_note(sheet->context, "Read %zu cell%s such as %s as below a limit of detection.", cells,
                 prc_plural(cells), prc_phrase_quote(sheet->pool, example));
    }
    return PRC_CHECK(sheet->context, sheet->pool);
}
