/* Rows that depend on each other: finding out how, and gathering them in that order. */
#include <stdlib.h>
#include <string.h>

#include "base/phrase.h"
#include "observe/steps.h"

/* Neighbouring rows are alike when their correlation is this many standard errors above zero. In
 * the table's order it must also be large: sorting a table by a few of its columns gives up to 0.2.
 */
static const double CLEAR = 2, LEAST_SERIAL = 0.2;
/* Repeated visits hardly ever agree this well, so such rows are taken for a series unasked. */
static const double SURELY_SERIES = 0.75;

typedef struct placed_row {
    int subject, row;
    double time;
} placed_row;

static int by_subject_and_time(const void *left, const void *right)
{
    const placed_row *a = left, *b = right;
    return a->subject != b->subject ? a->subject - b->subject
           : a->time != b->time     ? (a->time < b->time ? -1 : 1)
                                    : a->row - b->row;
}

/* Fills the arrays of one group, with one block of rows. `subject` may be NULL. */
static void arrange(const prc_sheet *sheet, const int *subject, int g, placed_row *placed,
                    prc_rows *rows)
{
    prc_sheet_group_rows(sheet, g, rows->origin);
    for (int i = 0; i < rows->count; i++) {
        const int row = rows->origin[i];
        placed[i] =
            (placed_row){subject ? subject[row] : 0, row, sheet->time ? sheet->time[row] : 0};
    }
    if (subject || sheet->time) {
        qsort(placed, (size_t)rows->count, sizeof *placed, by_subject_and_time);
    }
    for (int i = 0; i < rows->count; i++) {
        rows->origin[i] = placed[i].row;
        rows->subject[i] = placed[i].subject;
    }
    for (int j = 0; j < rows->p; j++) {
        double *x = prc_rows_column(rows, j);
        for (int i = 0; i < rows->count; i++) {
            x[i] = sheet->variables[j]->numbers[rows->origin[i]];
        }
    }
    rows->predictors.blocks = !sheet->options->no_center;
}

static void arrange_all(const prc_sheet *sheet, const int *subject, placed_row *placed,
                        prc_dataset *dataset)
{
    for (int g = 0; g < dataset->group_count; g++) {
        arrange(sheet, subject, g, placed, &dataset->rows[g]);
    }
}

/* The rows that follow another of the same subject and group. */
static int count_repeats(const prc_dataset *dataset)
{
    int repeats = 0;
    for (const prc_rows *rows = dataset->rows; rows < dataset->rows + dataset->group_count;
         rows++) {
        for (int i = 1; i < rows->count; i++) {
            repeats += rows->subject[i] == rows->subject[i - 1];
        }
    }
    return repeats;
}

/* Takes a column for the subjects if it pairs the groups' rows, or if its rows are alike. */
static precisio_status find_subjects(const prc_sheet *sheet, placed_row *placed,
                                     prc_dataset *dataset)
{
    precisio_status status = PRECISIO_OK;
    const prc_sheet_column *column = prc_sheet_likely_subjects(sheet);
    prc_levels levels;
    prc_serial serial;
    if (!column) {
        return status;
    }
    PRC_TRY(prc_sheet_levels(sheet, column, &levels));
    for (int i = 0, count = levels.count; i < sheet->rows; i++) {
        if (sheet->member[i] >= 0 && levels.of_row[i] < 0) { /* a subject of its own */
            levels.of_row[i] = count++;
            levels.count = count;
        }
    }
    arrange_all(sheet, levels.of_row, placed, dataset);
    PRC_TRY(prc_serial_measure(sheet->context, dataset, &serial));
    if (count_repeats(dataset) == 0 ? levels.count < dataset->table_rows
                                    : serial.correlation * sqrt(serial.pairs) > CLEAR) {
        dataset->subjects = levels.count;
        prc_note(sheet->context, "Took %s to name the subjects, as --subject would.",
                 prc_phrase_quote(sheet->pool, column->name));
    } else {
        arrange_all(sheet, NULL, placed, dataset);
    }
done:
    return status;
}

static void block_by_subject(prc_rows *rows)
{
    prc_predictors *predictors = &rows->predictors;
    predictors->blocks = 0;
    for (int i = 0; i < rows->count; i++) {
        predictors->blocks += i == 0 || rows->subject[i] != rows->subject[i - 1];
        predictors->block[i] = predictors->blocks - 1;
    }
}

/* Unless told, the level is within subjects where that leaves at least half as many rows. */
static precisio_status choose_level(const prc_sheet *sheet, prc_dataset *dataset)
{
    const int repeats = dataset->subjects > 0 ? count_repeats(dataset) : 0;
    const int asked = sheet->options->level;
    dataset->level = PRC_LEVEL_ROWS;
    if (repeats == 0) {
        return asked < 0
                   ? PRECISIO_OK
                   : PRC_REFUSE(sheet->context,
                                "--level would have no effect, since no subject has two rows%s",
                                sheet->labels ? " in one group" : "");
    }
    const bool within = dataset->series || 2 * repeats >= dataset->table_rows - repeats;
    dataset->level = asked >= 0 ? asked : within ? PRC_LEVEL_WITHIN : PRC_LEVEL_BETWEEN;
    for (int g = 0; dataset->level == PRC_LEVEL_WITHIN && g < dataset->group_count; g++) {
        block_by_subject(&dataset->rows[g]);
    }
    prc_note(
        sheet->context,
        dataset->level == PRC_LEVEL_WITHIN
            ? "The network is within subjects: the mean of each of the %d was removed. --level "
              "between gives that of their means."
            : "The network is between subjects: it is of the means of the %d. --level within "
              "gives that within them.",
        dataset->subjects);
    return PRECISIO_OK;
}

static precisio_status find_series(const prc_sheet *sheet, prc_dataset *dataset)
{
    prc_serial serial;
    const precisio_status status = prc_serial_measure(sheet->context, dataset, &serial);
    if (status != PRECISIO_OK || (serial.local - LEAST_SERIAL) * sqrt(serial.pairs) <= CLEAR) {
        return status;
    }
    if (serial.correlation < SURELY_SERIES && dataset->subjects == 0) {
        return PRC_REFUSE(sheet->context,
                          "each row resembles the one before it (correlation %.2f in most "
                          "directions), which would give false edges: give --series if the rows "
                          "follow each other in time, --subject COL if they share subjects, or "
                          "--no-checks to take them as independent",
                          serial.correlation);
    }
    dataset->series = true;
    prc_note(sheet->context,
             "Took the rows for a time series, as --series would, since each resembles the one "
             "before it (correlation %.2f in most directions).",
             serial.correlation);
    return status;
}

precisio_status prc_rows_gather(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset)
{
    precisio_status status;
    const bool searching = !sheet->options->no_checks;
    placed_row *placed = PRC_NEW(sheet->pool, placed_row, sheet->rows);
    for (int i = 0; i < sheet->rows; i++) {
        if (sheet->member[i] >= 0) {
            dataset->table_sizes[sheet->member[i]]++;
            dataset->table_rows++;
        }
    }
    for (int g = 0; g < dataset->group_count; g++) {
        const int count = dataset->table_sizes[g];
        dataset->rows[g] = (prc_rows){.count = count,
                                      .p = sheet->p,
                                      .origin = PRC_NEW(pool, int, count),
                                      .subject = PRC_NEW(pool, int, count),
                                      .cells = PRC_NEW(pool, double, (size_t)count * sheet->p),
                                      .predictors.block = PRC_NEW(pool, int, count)};
    }
    PRC_TRY(PRC_CHECK(sheet->context, pool));
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    dataset->subjects = sheet->subject_count;
    dataset->series = sheet->options->series || sheet->time;
    arrange_all(sheet, sheet->subject, placed, dataset);
    if (!sheet->subject && searching) {
        PRC_TRY(find_subjects(sheet, placed, dataset));
    }
    PRC_TRY(choose_level(sheet, dataset));
    PRC_TRY(prc_covariates_make(sheet, pool, dataset));
    if (!dataset->series && dataset->level != PRC_LEVEL_BETWEEN && searching) {
        status = find_series(sheet, dataset);
    }
done:
    return status;
}
