/* Removing the dependence of rows on the rows before them, or on their subject. */
#include <string.h>

#include "base/moments.h"
#include "base/phrase.h"
#include "observe/steps.h"

/* With this many rows for each variable, each is regressed on the whole row before it. */
enum { ROWS_FOR_ALL_LAGS = 5, FEWEST_DEGREES = 3 };

static bool follows(const prc_rows *rows, int i)
{
    return i > 0 && rows->subject[i] == rows->subject[i - 1];
}

/* Least squares about each subject's own means. */
double prc_own_lag(const prc_rows *rows, int j)
{
    const double *x = prc_rows_column(rows, j);
    double products = 0, squares = 0;
    for (int first = 0, end; first < rows->count; first = end) {
        double count = 0, now = 0, before = 0;
        for (end = first + 1; end < rows->count && follows(rows, end); end++) {
            if (!isnan(x[end] + x[end - 1])) { /* Welford's updates */
                const double step = x[end - 1] - before;
                before += step / ++count;
                now += (x[end] - now) / count;
                products += step * (x[end] - now);
                squares += step * (x[end - 1] - before);
            }
        }
    }
    return squares > 0 ? products / squares : 0;
}

/* Adds each variable's value in the row before as a covariate. */
static void add_lags(prc_pool *pool, prc_rows *rows)
{
    prc_predictors *predictors = &rows->predictors;
    const size_t count = (size_t)rows->count, terms = (size_t)predictors->terms;
    double *basis = PRC_NEW(pool, double, (terms + rows->p) * count);
    if (!basis) {
        return;
    }
    predictors->basis = memcpy(basis, predictors->basis, terms * count * sizeof *basis);
    predictors->terms += rows->p;
    for (int j = 0; j < rows->p; j++) {
        double *lag = basis + (terms + j) * count;
        memcpy(lag + 1, prc_rows_column(rows, j), (count - 1) * sizeof *lag);
        prc_center(rows->count - 1, lag + 1);
        for (size_t i = 1; i < count; i++) {
            lag[i] = isnan(lag[i]) ? 0 : lag[i];
        }
    }
}

/* Returns the number of rows that have one before them, which `target` numbers. */
static int take_innovations(prc_pool *pool, prc_rows *rows, bool all_lags, int *target)
{
    int count = 0;
    for (int i = 0; i < rows->count; i++) {
        target[i] = follows(rows, i) ? count++ : -1;
    }
    if (all_lags) {
        add_lags(pool, rows);
    }
    for (int j = 0; j < rows->p; j++) {
        const double lag = prc_own_lag(rows, j);
        double *x = prc_rows_column(rows, j);
        for (int i = rows->count - 1; i > 0; i--) {
            x[i] -= lag * x[i - 1];
        }
    }
    return count;
}

static int number_subjects(const prc_rows *rows, int *target)
{
    int count = 0;
    for (int i = 0; i < rows->count; i++) {
        count += !follows(rows, i);
        target[i] = count - 1;
    }
    return count;
}

precisio_status prc_rows_decouple(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset)
{
    int *target = PRC_NEW(sheet->pool, int, sheet->rows);
    const bool between = dataset->level == PRC_LEVEL_BETWEEN, series = dataset->series && !between;
    bool all_lags = true;
    precisio_status status = PRC_CHECK(sheet->context, sheet->pool);
    for (int g = 0; g < dataset->group_count; g++) {
        all_lags &= prc_rows_freedom(&dataset->rows[g]) >= ROWS_FOR_ALL_LAGS * dataset->p;
    }
    for (int g = 0; status == PRECISIO_OK && g < dataset->group_count; g++) {
        prc_rows *rows = &dataset->rows[g];
        if (between || series) {
            const int count = between ? number_subjects(rows, target)
                                      : take_innovations(pool, rows, all_lags, target);
            PRC_TRY(PRC_CHECK(sheet->context, pool));
            PRC_TRY(prc_rows_collapse(sheet->context, rows, target, count));
            PRC_TRY(prc_rows_orthonormalize(sheet->context, rows));
        }
        if (prc_rows_freedom(rows) < FEWEST_DEGREES &&
            (series || dataset->level != PRC_LEVEL_ROWS)) {
            return PRC_REFUSE(
                sheet->context,
                "too few rows: %s leaves %d degrees of freedom%s, and at least %d are "
                "needed%s",
                between  ? "taking the subjects' means"
                : series ? "conditioning each row on the one before it"
                         : "removing the subjects' means",
                prc_rows_freedom(rows), prc_sheet_in_group(sheet, g), FEWEST_DEGREES,
                series ? "" : "; try the other --level");
        }
    }
    if (series) {
        prc_note(sheet->context, "The network is of what is new in each row, given %s.",
                 all_lags ? "the whole row before it"
                          : "each variable's own value in the row before");
    }
done:
    return status;
}
