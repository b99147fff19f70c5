/* Whether a covariate's whole numbers are amounts, or the codes of clusters. */
#include "base/sort.h"
#include "table/sheet.h"

enum {
    FEWEST_IN_CLUSTER = 3, /* rows, on average */
    VARIABLES_TO_ASK = 200
};

/* The rows that share one value of a covariate. */
typedef struct level {
    double value, count, mean;
} level;

/* How far each level's mean of x lies from the line through its neighbours': the mean square, in
 * standard errors. It is near 1 if x follows the covariate smoothly. `order` sorts the rows. */
static double roughness(const double *covariate, const double *x, const int *order, int rows,
                        level *levels)
{
    int count = 0, filled = 0;
    double within = 0, sum = 0;
    for (int k = 0; k < rows; k++) {
        const int i = order[k];
        if (isnan(x[i])) {
            continue;
        }
        if (count == 0 || covariate[i] != levels[count - 1].value) {
            levels[count++] = (level){covariate[i], 0, 0};
        }
        level *l = &levels[count - 1];
        const double step = x[i] - l->mean;
        l->mean += step / ++l->count;
        within += step * (x[i] - l->mean);
        filled++;
    }
    for (const level *l = levels + 1; l < levels + count - 1; l++) {
        const double w = (l[1].value - l->value) / (l[1].value - l[-1].value);
        const double miss = l->mean - w * l[-1].mean - (1 - w) * l[1].mean;
        sum += miss * miss / (1 / l->count + w * w / l[-1].count + (1 - w) * (1 - w) / l[1].count);
    }
    return count > 2 && within > 0 ? sum / (count - 2) / (within / (filled - count)) : 1;
}

/* Whether the variables jump from each of the covariate's values to the next, as between clinics.
 */
static bool marks_clusters(const prc_sheet *sheet, const double *covariate, prc_pool *pool)
{
    double *keys = PRC_NEW(pool, double, sheet->rows), mean = 0;
    int *order = PRC_NEW(pool, int, 2 * sheet->rows), rows = 0, values = 0;
    level *levels = PRC_NEW(pool, level, sheet->rows);
    if (pool->failed) {
        sheet->pool->failed = true;
        return false;
    }
    for (int i = 0; i < sheet->rows; i++) {
        keys[i] = sheet->member[i] >= 0 ? covariate[i] : INFINITY;
        rows += sheet->member[i] >= 0;
    }
    prc_sort_order((size_t)sheet->rows, keys, order, order + sheet->rows);
    for (int k = 0; k < rows; k++) {
        values += k == 0 || keys[order[k]] != keys[order[k - 1]];
    }
    if (values < 3 || rows < FEWEST_IN_CLUSTER * values) {
        return false;
    }
    const int asked = sheet->p < VARIABLES_TO_ASK ? sheet->p : VARIABLES_TO_ASK;
    for (int j = 0; j < asked; j++) {
        mean += roughness(covariate, sheet->variables[j]->numbers, order, rows, levels) / asked;
    }
    /* Four standard errors. Neighbouring misses overlap, which doubles their variance of 2, and
     * the variables may be worth only a few independent ones. */
    return mean > 1 + 4 * sqrt(4 / ((values - 2) * fmin(asked, 4)));
}

bool prc_sheet_is_numeric_covariate(const prc_sheet *sheet, const prc_sheet_column *column)
{
    bool finite = true, whole = true;
    for (int i = 0; i < sheet->rows; i++) {
        finite &= sheet->member[i] < 0 || isfinite(column->numbers[i]);
        whole &= sheet->member[i] < 0 || column->numbers[i] == floor(column->numbers[i]);
    }
    if (!finite || (column->uses & PRC_AS_CONTINUOUS)) {
        return finite;
    }
    prc_pool pool = {0};
    const bool numeric = (column->content == PRC_MEASURES || column->content == PRC_COUNTER ||
                          column->content == PRC_OCCASIONS) &&
                         !prc_sheet_is_coded(sheet, column) &&
                         !(whole && marks_clusters(sheet, column->numbers, &pool));
    prc_pool_free(&pool);
    return numeric;
}
