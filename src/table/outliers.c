/* Rows that are far out in most variables. */
#include <gsl/gsl_statistics_double.h>

#include "table/checks.h"

/* Adds 1 for each of the group's rows that is far outside the column's quartiles: about 6 standard
 * deviations out, were the column normal. */
static void count_far_cells(const double *x, const int *rows, int count, int *far)
{
    enum { ENOUGH = 512 };
    double sample[ENOUGH];
    size_t size = 0;
    for (int k = 0; k < count; k += count / ENOUGH + 1) {
        if (!isnan(x[rows[k]])) {
            sample[size++] = x[rows[k]];
        }
    }
    if (size < 8) {
        return;
    }
    const double low = gsl_stats_select(sample, 1, size, size / 4);
    const double high = gsl_stats_select(sample, 1, size, size - 1 - size / 4);
    const double reach = 4 * (high - low);
    for (int k = 0; k < count && reach > 0; k++) {
        far[rows[k]] += x[rows[k]] < low - reach || x[rows[k]] > high + reach;
    }
}

precisio_status prc_find_outliers(const prc_sheet *sheet, bool *outlying)
{
    int *far = PRC_NEW(sheet->pool, int, sheet->rows);
    int *rows = PRC_NEW(sheet->pool, int, sheet->rows), count = 0;
    if (sheet->pool->failed) {
        return PRC_NO_MEMORY(sheet->context);
    }
    for (int g = 0; g < sheet->group_count; g++) {
        const int size = prc_sheet_group_rows(sheet, g, rows);
        for (int j = 0; j < sheet->p; j++) {
            count_far_cells(sheet->variables[j]->numbers, rows, size, far);
        }
    }
    for (int i = 0; i < sheet->rows; i++) {
        outlying[i] = far[i] >= 2 && 2 * far[i] >= sheet->p;
        if (outlying[i]) {
            rows[count++] = i;
        }
    }
    if (count > 0) {
        prc_note(sheet->context, "Outlying in most variables, and kept: %s. Check %s.",
                 prc_sheet_places(sheet, rows, count), count == 1 ? "it" : "them");
    }
    return PRECISIO_OK;
}
