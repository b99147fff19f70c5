/* Rows that are no samples: units under the header, remarks, and totals at the foot. */
#include <string.h>
#include <strings.h>

#include "base/phrase.h"
#include "table/cell.h"
#include "table/sheet.h"

precisio_status prc_sheet_leave_out(prc_sheet *sheet,
                                    bool (*test)(const prc_sheet *, const void *, int row),
                                    const void *argument, const char *reason)
{
    int *rows = PRC_NEW(sheet->pool, int, sheet->rows), count = 0;
    for (int i = sheet->rows - 1; rows && i >= 0; i--) { /* totals are known from the foot up */
        if (sheet->member[i] >= 0 && test(sheet, argument, i)) {
            sheet->member[i] = -1;
            rows[sheet->rows - ++count] = i;
        }
    }
    if (count > 0) {
        prc_note(sheet->context, "Left out %d %s%s %s: %s.", count,
                 sheet->transposed ? "sample" : "row", prc_plural((size_t)count), reason,
                 prc_sheet_places(sheet, rows + sheet->rows - count, count));
    }
    return PRC_CHECK(sheet->context, sheet->pool);
}

/* How many of the row's cells are words where numbers belong; 0 if any is a number. */
static int words_for_numbers(const prc_sheet *sheet, int row)
{
    int words = 0;
    for (int j = 0; j < sheet->width; j++) {
        const prc_sheet_column *column = &sheet->columns[j];
        if (column->numeric && prc_sheet_is_below(column, row)) {
            return 0;
        }
        if (column->numeric && !isnan(column->numbers[row])) {
            /* A unit can be 1, but a row of units has few such cells. */
            if (column->numbers[row] != 1 || row > 0 || !column->texts) {
                return 0;
            }
            words -= 2;
        }
        const char *word = column->numeric ? prc_sheet_word(column, row) : NULL;
        if (word && prc_cell_survey(word, '.', &(prc_marks){0}, &(double){0})) {
            return 0; /* a number with the other decimal mark, which is reported later */
        }
        words += word != NULL;
    }
    return words > 0 ? words : 0;
}

static bool is_remark(const prc_sheet *sheet, const void *unused, int row)
{
    (void)unused;
    return words_for_numbers(sheet, row) > 0;
}

static bool is_only(const prc_sheet_column *column, int row)
{
    for (int i = 0; i < row; i++) {
        if (column->texts[i] && prc_label_compare(column->texts[i], column->texts[row]) == 0) {
            return false;
        }
    }
    return true;
}

/* Why the samples seem to be in columns, or NULL: the first row gives their groups, or the first
 * column names the variables. A row of units has no title, or says that it holds units. */
static const char *sign_of_transposition(const prc_sheet *sheet)
{
    const prc_sheet_column *first = &sheet->columns[0];
    const char *title =
        first->numeric || (first->uses & PRC_DROPPED) ? NULL : prc_sheet_word(first, 0);
    if (!title || sheet->transposed || strncasecmp(title, "unit", 4) == 0 ||
        strchr("([#", *title) || prc_cell_is_one_of(title, "text|string|id|name") ||
        strcmp(title, first->name) == 0) {
        return NULL;
    }
    if (words_for_numbers(sheet, 0) > sheet->width / 2 ||
        prc_cell_is_one_of(title, "group|groups|class|label|condition")) {
        return prc_phrase(sheet->pool, "%s, %s, seems to give each column's group",
                          prc_sheet_place(sheet, 0), prc_phrase_quote(sheet->pool, title));
    }
    if (prc_cell_is_one_of(
            first->name, "variable|feature|gene|gene "
                         "symbol|probe|otu|taxon|analyte|metabolite|metabolites|metabolite name") &&
        !first->uses && first->texts[sheet->rows - 1] && is_only(first, sheet->rows - 1)) {
        return prc_phrase(sheet->pool, "column %s seems to name the variables",
                          prc_phrase_quote(sheet->pool, first->name));
    }
    return NULL;
}

static bool is_called_summary(const prc_sheet *sheet, int row)
{
    for (int j = 0; j < sheet->width; j++) {
        const char *word = prc_sheet_word(&sheet->columns[j], row);
        if (word) {
            return prc_cell_is_one_of(word, "total|totals|total:|grand total|sum|mean|average|avg|"
                                            "median|sd|std|stdev|std dev|sem|minimum|maximum") &&
                   is_only(&sheet->columns[j], row);
        }
    }
    return false;
}

static bool adds_up(const prc_sheet *sheet, int row)
{
    int sums = 0;
    for (int j = 0; j < sheet->width; j++) {
        const double *x = sheet->columns[j].numbers;
        double sum = 0, largest = 0;
        for (int i = 0; i < row && !isnan(x[row]); i++) {
            sum += isnan(x[i]) ? 0 : x[i];
            largest = fmax(largest, fabs(x[i]));
        }
        if (fabs(sum - x[row]) > 1e-3 * fabs(sum) && j > 0) { /* the first may number the rows */
            return false;
        }
        sums += j > 0 && fabs(sum) > largest;
    }
    return sums >= 2 && row >= 5;
}

static bool is_summary(const prc_sheet *sheet, const void *unused, int row)
{
    (void)unused;
    const bool last = row + 1 == sheet->rows || sheet->member[row + 1] < 0;
    return last && row >= sheet->rows - 12 &&
           (is_called_summary(sheet, row) || adds_up(sheet, row));
}

precisio_status prc_sheet_skip_remarks(prc_sheet *sheet)
{
    const char *sign = sheet->options->no_checks ? NULL : sign_of_transposition(sheet);
    if (sign) {
        return PRC_REFUSE(sheet->context,
                          "%s: give --transpose if the samples are in columns, or else --drop %s",
                          sign, prc_phrase_quote(sheet->pool, sheet->columns[0].name));
    }
    const precisio_status status =
        prc_sheet_leave_out(sheet, is_remark, NULL, "with text in place of every number");
    return status ? status : prc_sheet_leave_out(sheet, is_summary, NULL, "summing up the others");
}
