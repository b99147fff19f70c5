/* From rows that depend on those before them, or on their subject, to independent ones. */
#include <string.h>

#include "base/phrase.h"
#include "observe/panel/start.h"
#include "observe/steps.h"

enum { FEWEST_DEGREES = 3 };

/* Least squares about each block's own means. */
double prc_own_lag(const prc_rows *rows, const double *x)
{
    const int *block = rows->predictors.block;
    double products = 0, squares = 0;
    for (int first = 0, end; first < rows->count; first = end) {
        double count = 0, now = 0, before = 0;
        for (end = first + 1; end < rows->count && block[end] == block[first]; end++) {
            if (rows->link[end] == PRC_FOLLOWS && !isnan(x[end] + x[end - 1])) {
                const double step = x[end - 1] - before; /* Welford's updates */
                before += step / ++count;
                now += (x[end] - now) / count;
                products += step * (x[end] - now);
                squares += step * (x[end - 1] - before);
            }
        }
    }
    return squares > 0 ? products / squares : 0;
}

/* A copy of a table's rows at `sources`. */
static void *take(prc_pool *pool, const void *table, size_t size, int columns, int rows,
                  const int *sources, int count)
{
    char *copy = table ? prc_pool_take(pool, (size_t)columns * count, size) : NULL;
    for (size_t j = 0; copy && j < (size_t)columns; j++) {
        for (size_t i = 0; i < (size_t)count; i++) {
            const size_t source = j * rows + sources[i];
            memcpy(copy + (j * count + i) * size, (const char *)table + source * size, size);
        }
    }
    return copy;
}

/* Gives the rows arrays of their own, with the rows at `sources`. Returns false without memory. */
static bool take_rows(prc_pool *pool, const int *sources, int count, prc_rows *rows)
{
#define TAKE(field, columns)                                                                       \
    rows->field = take(pool, rows->field, sizeof *rows->field, columns, rows->count, sources, count)
    TAKE(origin, 1), TAKE(subject, 1), TAKE(link, 1), TAKE(predictors.block, 1);
    TAKE(cells, rows->p), TAKE(level, rows->p), TAKE(predictors.basis, rows->predictors.terms);
#undef TAKE
    rows->count = count;
    return !pool->failed;
}

/* Gives each missed prompt a row, with the covariates of the one before it. */
static precisio_status fill_gaps(const prc_sheet *sheet, prc_pool *pool, prc_rows *rows)
{
    int count = 0;
    for (int i = 0; i < rows->count; i++) {
        count += (int)fmax(sheet->steps[rows->origin[i]], 1);
    }
    if (count == rows->count) {
        return PRECISIO_OK;
    }
    int *sources = PRC_NEW(sheet->pool, int, count), *link = PRC_NEW(pool, int, count);
    if (!sources || !link) {
        return PRC_NO_MEMORY(sheet->context);
    }
    for (int i = 0, k = 0; i < rows->count; i++, k++) {
        const int steps = sheet->steps[rows->origin[i]];
        for (int step = 1; step < steps; step++, k++) {
            sources[k] = i - 1, link[k] = PRC_MISSED;
        }
        sources[k] = i, link[k] = steps > 0 ? PRC_FOLLOWS : PRC_STARTS;
    }
    if (!take_rows(pool, sources, count, rows)) {
        return PRC_NO_MEMORY(sheet->context);
    }
    rows->link = link;
    for (size_t cell = 0; cell < (size_t)count * rows->p; cell++) {
        rows->cells[cell] = link[cell % count] == PRC_MISSED ? NAN : rows->cells[cell];
    }
    return prc_rows_orthonormalize(sheet->context, rows);
}

/* `sources` is room for the rows. */
static precisio_status keep_whole(const prc_sheet *sheet, prc_pool *pool, int *sources,
                                  prc_rows *rows)
{
    prc_rows *whole = rows->whole = prc_pool_copy(pool, rows, 1, sizeof *rows);
    int count = 0;
    for (int i = 0; i < rows->count; i++) {
        sources[count] = i;
        count += !prc_rows_is_missed(rows, i);
    }
    if (!whole || !take_rows(pool, sources, count, whole)) {
        return PRC_NO_MEMORY(sheet->context);
    }
    for (int i = 1; i < count; i++) {
        whole->link[i] = sources[i] > sources[i - 1] + 1 ? PRC_STARTS : whole->link[i];
    }
    return prc_rows_orthonormalize(sheet->context, whole);
}

/* Returns the number of rows that have one before them, which `target` numbers. */
static int take_news(prc_rows *rows, int *target)
{
    int count = 0;
    for (int i = 0; i < rows->count; i++) {
        target[i] = rows->link[i] != PRC_STARTS ? count++ : -1;
    }
    for (int j = 0; j < rows->p; j++) {
        double *x = prc_rows_column(rows, j);
        const double lag = prc_own_lag(rows, x);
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
        count += i == 0 || rows->subject[i] != rows->subject[i - 1];
        target[i] = count - 1;
    }
    return count;
}

/* The same rows, with a mean for each subject. */
static precisio_status look_within(const prc_sheet *sheet, prc_rows *rows)
{
    prc_predictors *own = &rows->predictors;
    own->block = PRC_NEW(sheet->pool, int, rows->count);
    own->basis =
        prc_pool_copy(sheet->pool, own->basis, (size_t)own->terms * rows->count, sizeof(double));
    if (sheet->pool->failed) {
        return PRC_NO_MEMORY(sheet->context);
    }
    own->blocks = number_subjects(rows, own->block);
    return prc_rows_orthonormalize(sheet->context, rows);
}

static precisio_status decouple(const prc_sheet *sheet, prc_pool *pool, bool drawn, int g,
                                prc_rows *rows)
{
    precisio_status status = PRECISIO_OK;
    const bool between = sheet->level == PRC_LEVEL_BETWEEN;
    if (sheet->series) {
        PRC_TRY(fill_gaps(sheet, pool, rows));
    }
    prc_rows copy = *rows, *within = between ? &copy : rows;
    int *target = PRC_NEW(sheet->pool, int, rows->count);
    PRC_TRY(between ? look_within(sheet, within) : PRC_CHECK(sheet->context, sheet->pool));
    if (sheet->series) {
        PRC_TRY(prc_trends_add(sheet, pool, g, within));
    }
    if (drawn) {
        PRC_TRY(prc_panel_make(sheet->context, pool, within, between ? PRC_OF_MEANS : PRC_OF_NEWS,
                               &rows->panel));
    }
    if (drawn && !between) {
        PRC_TRY(keep_whole(sheet, pool, target, rows));
    }
    const int count = between ? number_subjects(rows, target) : take_news(rows, target);
    PRC_TRY(prc_rows_collapse(sheet->context, rows, target, count));
    status = prc_rows_orthonormalize(sheet->context, rows);
done:
    return status;
}

precisio_status prc_rows_decouple(const prc_sheet *sheet, prc_pool *pool, bool drawn,
                                  prc_dataset *dataset)
{
    precisio_status status = PRECISIO_OK;
    const bool between = dataset->level == PRC_LEVEL_BETWEEN, series = dataset->series && !between;
    for (int g = 0; g < dataset->group_count; g++) {
        prc_rows *rows = &dataset->rows[g];
        if (between || series) {
            PRC_TRY(decouple(sheet, pool, drawn, g, rows));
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
                 drawn ? "the row before it"
                       : "each variable's own value in the row before. In a wide table, and with "
                         "nominal variables or hidden factors held fixed, lagged "
                         "effects are not estimated");
    }
done:
    return status;
}
