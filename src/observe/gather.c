/* Gathering each group's rows: a subject's together, and in the order of time. */
#include "observe/steps.h"
#include "table/likeness.h"

/* `order` has the group's rows. Within subjects each has a mean of its own. */
static void fill(const prc_sheet *sheet, const int *order, prc_rows *rows)
{
    prc_predictors *predictors = &rows->predictors;
    const bool within = sheet->level == PRC_LEVEL_WITHIN;
    predictors->blocks = !within && !sheet->options->no_center;
    for (int i = 0; i < rows->count; i++) {
        rows->origin[i] = order[i];
        rows->subject[i] = sheet->subject ? sheet->subject[order[i]] : 0;
        if (rows->link) {
            rows->link[i] = sheet->steps[order[i]] == 1 ? PRC_FOLLOWS : PRC_STARTS;
        }
        if (within) {
            predictors->blocks += i == 0 || rows->subject[i] != rows->subject[i - 1];
            predictors->block[i] = predictors->blocks - 1;
        }
    }
    for (int j = 0; j < rows->p; j++) {
        double *x = prc_rows_column(rows, j);
        for (int i = 0; i < rows->count; i++) {
            x[i] = sheet->variables[j]->numbers[order[i]];
        }
    }
}

precisio_status prc_rows_gather(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset)
{
    precisio_status status;
    prc_arrangement arrangement;
    PRC_TRY(prc_sheet_arrange(sheet, sheet->subject, sheet->time, &arrangement));
    for (int k = 0; k < arrangement.count; k++) {
        dataset->table_sizes[sheet->member[arrangement.rows[k]]]++;
    }
    for (int g = 0; g < dataset->group_count; g++) {
        const int count = dataset->table_sizes[g];
        dataset->rows[g] = (prc_rows){.count = count,
                                      .p = sheet->p,
                                      .origin = PRC_NEW(pool, int, count),
                                      .subject = PRC_NEW(pool, int, count),
                                      .link = sheet->series ? PRC_NEW(pool, int, count) : NULL,
                                      .cells = PRC_NEW(pool, double, (size_t)count * sheet->p),
                                      .predictors.block = PRC_NEW(pool, int, count)};
        PRC_TRY(PRC_CHECK(sheet->context, pool));
        fill(sheet, arrangement.rows + dataset->table_rows, &dataset->rows[g]);
        dataset->table_rows += count;
    }
    dataset->subjects = sheet->subject_count;
    dataset->level = sheet->level;
    dataset->series = sheet->series;
    dataset->missed = sheet->missed;
    dataset->breaks = sheet->breaks;
    status = prc_covariates_make(sheet, pool, dataset);
done:
    return status;
}
