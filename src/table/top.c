/* --top, and the limit on variables. */
#include "base/moments.h"
#include "base/sort.h"
#include "table/layers.h"

/* What to add before taking logarithms: the table's least positive value if it holds amounts, whose
 * variance would say only how large they are; or else 0. Amounts are skewed and never negative. */
static double find_offset(const prc_sheet *sheet)
{
    double least = INFINITY, largest = 0;
    int skewed = 0;
    for (int j = 0; j < sheet->p; j++) {
        const double *x = sheet->variables[j]->numbers;
        double sum = 0, filled = 0, under = 0;
        for (int i = 0; i < sheet->rows; i++) {
            if (sheet->member[i] < 0 || isnan(x[i])) {
                continue;
            }
            if (x[i] < 0) {
                return 0;
            }
            least = x[i] > 0 && x[i] < least ? x[i] : least;
            largest = x[i] > largest ? x[i] : largest;
            sum += x[i], filled++;
        }
        for (int i = 0; i < sheet->rows; i++) {
            under += sheet->member[i] >= 0 && x[i] < sum / filled;
        }
        skewed += under > filled / 2;
    }
    const bool amounts = largest > PRC_LARGEST_LOG && 3 * skewed > 2 * sheet->p;
    return amounts || sheet->compositions > 0 ? least : 0;
}

static double find_spread(const prc_sheet *sheet, const prc_sheet_column *column, double offset,
                          double *x)
{
    int count = 0;
    for (int i = 0; i < sheet->rows; i++) {
        if (sheet->member[i] >= 0 && !isnan(column->numbers[i])) {
            x[count++] = offset > 0 ? log(column->numbers[i] + offset) : column->numbers[i];
        }
    }
    prc_center(count, x);
    return prc_norm(count, x) / sqrt(count - 1);
}

/* The groups play no part in the choice, so that it favours no difference between them. */
static precisio_status keep_most_variable(prc_sheet *sheet)
{
    const int p = sheet->p, top = (int)sheet->options->top;
    if (top <= 0 || top >= p) {
        return PRECISIO_OK;
    }
    double *keys = PRC_NEW(sheet->pool, double, p), *x = PRC_NEW(sheet->pool, double, sheet->rows);
    int *order = PRC_NEW(sheet->pool, int, 2 * p);
    if (sheet->pool->failed) {
        return PRC_NO_MEMORY(sheet->context);
    }
    const double offset = find_offset(sheet);
    for (int j = 0; j < p; j++) {
        const prc_sheet_column *column = sheet->variables[j];
        const bool added = column->content != PRC_MEASURES || column->aside;
        keys[j] = added ? -INFINITY : -find_spread(sheet, column, offset, x);
    }
    prc_sort_order((size_t)p, keys, order, order + p);
    for (int k = top; k < p; k++) {
        sheet->variables[order[k]]->role = PRC_IGNORED;
        sheet->variables[order[k]]->reason = "not among the --top";
        sheet->variables[order[k]]->noted = sheet->variables[order[k]]->uses & PRC_KIND_GIVEN;
    }
    prc_sheet_close_gaps(sheet);
    prc_note(sheet->context, "Kept the %d of %d variables %s most.", top, p,
             offset > 0 ? "whose logarithms vary" : "that vary");
    return PRECISIO_OK;
}

precisio_status prc_sheet_keep_top(prc_sheet *sheet)
{
    return prc_sheet_each_layer(sheet, keep_most_variable);
}
