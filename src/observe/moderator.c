/* The number along which the network may change. The fit takes it for a covariate. */
#include "base/phrase.h"
#include "observe/steps.h"

static const prc_sheet_column *find_moderator(const prc_sheet *sheet)
{
    for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        if (c->uses & PRC_MODERATES) {
            return c;
        }
    }
    return NULL;
}

precisio_status prc_moderator_check(const prc_sheet *sheet, bool wide)
{
    const prc_sheet_column *column = find_moderator(sheet);
    if (!column) {
        return PRECISIO_OK;
    }
    const char *name = prc_phrase_quote(sheet->pool, column->name);
    if (!prc_sheet_is_numeric_covariate(sheet, column)) {
        return PRC_REFUSE(
            sheet->context,
            "--moderator needs a number in every row, and %s holds labels; to compare "
            "its categories, use --group",
            name);
    }
    if (prc_sheet_census(sheet, column).count < 2) {
        return PRC_REFUSE(sheet->context, "the moderator %s is the same in every row", name);
    }
    return !wide ? PRECISIO_OK
                 : PRC_REFUSE(sheet->context,
                              "--moderator weighs every pair, and %d variables make a wide table: "
                              "add --exact, or use fewer with --top or --keep",
                              sheet->p);
}

/* A row that is a subject's mean gets that subject's mean. */
precisio_status prc_moderator_take(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset)
{
    const prc_sheet_column *column = find_moderator(sheet);
    if (!column) {
        return PRECISIO_OK;
    }
    const prc_rows *rows = dataset->rows;
    const bool between = dataset->level == PRC_LEVEL_BETWEEN;
    double *means = PRC_NEW(sheet->pool, double, sheet->subject_count);
    double *sizes = PRC_NEW(sheet->pool, double, sheet->subject_count);
    dataset->moderator = PRC_NEW(pool, double, rows->count);
    if (pool->failed || sheet->pool->failed) {
        return PRC_NO_MEMORY(sheet->context);
    }
    for (int i = 0; between && i < sheet->rows; i++) {
        if (sheet->member[i] >= 0) {
            const int s = sheet->subject[i];
            means[s] += (column->numbers[i] - means[s]) / ++sizes[s];
        }
    }
    for (int i = 0; i < rows->count; i++) {
        dataset->moderator[i] =
            between ? means[rows->subject[i]] : column->numbers[rows->origin[i]];
    }
    return PRECISIO_OK;
}
