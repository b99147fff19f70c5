/* The column of survey weights. */
#include "base/phrase.h"
#include "table/sheet.h"

static bool has_none(const prc_sheet *sheet, const void *unused, int row)
{
    (void)unused;
    return !(sheet->weights[row] > 0);
}

static precisio_status read_column(prc_sheet *sheet, const prc_sheet_column *column)
{
    const char *name = prc_phrase_quote(sheet->pool, column->name);
    for (int i = 0; i < sheet->rows; i++) {
        const double weight = column->numbers[i];
        const bool word = prc_sheet_word(column, i) || prc_sheet_is_below(column, i);
        if (sheet->member[i] >= 0 && (word || weight < 0 || isinf(weight))) {
            return PRC_REFUSE(sheet->context,
                              "%s, column %s: %s is no weight, which is a number from 0 up",
                              prc_sheet_place(sheet, i), name,
                              prc_phrase_quote(sheet->pool, prc_sheet_label(sheet, column, i)));
        }
    }
    sheet->weights = column->numbers;
    return prc_sheet_leave_out(sheet, has_none, NULL,
                               prc_phrase(sheet->pool, "with no weight in %s", name));
}

precisio_status prc_sheet_read_weights(prc_sheet *sheet)
{
    for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        if (c->uses & PRC_WEIGHS) {
            return read_column(sheet, c);
        }
    }
    return PRECISIO_OK;
}
