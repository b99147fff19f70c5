/* Groups that were made by cutting the variables' own sum. Holding a sum to a range ties its parts
 * negatively, and more so in the narrower group, so their networks would differ by construction. */
#include "base/sort.h"
#include "table/checks.h"

/* Groups that merely lie apart thin out towards each other. At a cut, so many rows on either side
 * lie within one standard deviation of the narrower group. */
enum { NEAREST = 8 };

typedef struct moments {
    double count, mean, squares;
} moments;

static double row_sum(const prc_sheet *sheet, int row)
{
    double sum = 0;
    for (int j = 0; j < sheet->p; j++) {
        sum += sheet->variables[j]->numbers[row];
    }
    return sum;
}

/* `order` has the rows by their sums. */
static bool is_cut(const prc_sheet *sheet, int count, const double *sums, const int *order)
{
    moments groups[PRECISIO_MAX_GROUPS] = {0};
    for (int k = 0; k < count; k++) {
        const int g = sheet->member[order[k]];
        moments *own = &groups[g];
        if (own->count > 0 && sheet->member[order[k - 1]] != g) {
            return false;
        }
        const double gap = sums[order[k]] - own->mean;
        own->mean += gap / ++own->count;
        own->squares += gap * (sums[order[k]] - own->mean);
    }
    for (int k = NEAREST; k + NEAREST <= count; k++) {
        const moments *a = &groups[sheet->member[order[k - 1]]],
                      *b = &groups[sheet->member[order[k]]];
        const double span = sums[order[k + NEAREST - 1]] - sums[order[k - NEAREST]];
        if (a != b && span * span < fmin(a->squares / a->count, b->squares / b->count)) {
            return true;
        }
    }
    return false;
}

precisio_status prc_check_not_cut(const prc_sheet *sheet)
{
    if (sheet->group_count < 2 || sheet->compositions > 0) {
        return PRECISIO_OK;
    }
    double *sums = PRC_NEW(sheet->pool, double, sheet->rows);
    int *order = PRC_NEW(sheet->pool, int, 2 * (size_t)sheet->rows), count = 0;
    if (sheet->pool->failed) {
        return PRC_NO_MEMORY(sheet->context);
    }
    for (int i = 0; i < sheet->rows; i++) {
        const double sum = sheet->member[i] < 0 ? NAN : row_sum(sheet, i);
        sums[i] = isnan(sum) ? INFINITY : sum;
        count += !isnan(sum);
    }
    prc_sort_order((size_t)sheet->rows, sums, order, order + sheet->rows);
    return !is_cut(sheet, count, sums, order)
               ? PRECISIO_OK
               : PRC_REFUSE(sheet->context,
                            "the sum of the variables decides each row's group, and such a cut "
                            "makes the groups' networks differ even in one population; group the "
                            "rows by something that was measured apart from the variables");
}
