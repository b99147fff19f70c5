/* The model of a table with nominal variables is that of the others, given their categories. */
#include "base/phrase.h"
#include "observe/steps.h"
#include "predict/model.h"

/* The variables keep the transforms that the fit chose. */
static void recast(const prc_sheet *sheet, const prc_dataset *dataset, prc_sheet *given,
                   prc_pool *pool, const char **names)
{
    given->p = 0;
    for (int j = 0; j < sheet->p; j++) {
        prc_sheet_column *column = given->columns + (sheet->variables[j] - sheet->columns);
        if (column->kind == PRC_NOMINAL) {
            column->uses = PRC_ADJUSTS | PRC_AS_CATEGORIES;
            continue;
        }
        if (column->transform == PRC_TRANSFORM_AUTO) {
            column->transform = dataset->ranked[j] ? PRC_TRANSFORM_RANK : PRC_TRANSFORM_NONE;
        }
        names[given->p] = prc_phrase(pool, "%s", column->name);
        given->variables[given->p++] = column;
    }
}

precisio_status prc_model_measure_given(const prc_sheet *sheet, const prc_dataset *dataset,
                                        prc_pool *pool, prc_kept_model *model)
{
    precisio_status status;
    prc_pool *scratch = sheet->pool;
    precisio_value *notes = sheet->context->notes;
    const int p = dataset->p - dataset->nominal_count, groups = dataset->group_count;
    prc_sheet given = *sheet;
    prc_dataset others = {.p = p,
                          .names = PRC_NEW(pool, const char *, p),
                          .group_count = groups,
                          .labels = dataset->labels,
                          .groups = PRC_NEW(scratch, prc_group, groups),
                          .rows = PRC_NEW(scratch, prc_rows, groups),
                          .margins = PRC_NEW(scratch, prc_margin, p),
                          .ranked = PRC_NEW(scratch, bool, p)};
    given.columns = prc_pool_copy(scratch, sheet->columns, sheet->width, sizeof *sheet->columns);
    given.variables = PRC_NEW(scratch, prc_sheet_column *, p);
    sheet->context->notes = NULL;
    PRC_TRY(PRC_CHECK(sheet->context, pool));
    PRC_TRY(PRC_CHECK(sheet->context, scratch));
    recast(sheet, dataset, &given, pool, others.names);
    PRC_TRY(prc_rows_gather(&given, scratch, &others));
    PRC_TRY(prc_margins_transform(&given, scratch, &others));
    for (int g = 0; g < groups; g++) {
        PRC_TRY(prc_rows_reduce(sheet->context, scratch, &others.rows[g], true, &others.groups[g],
                                &(int){0}));
        others.groups[g].latent.weights = dataset->groups[g].latent.weights;
        others.groups[g].n = dataset->groups[g].n;
    }
    status = prc_model_measure(&given, &others, pool, model);
done:
    sheet->context->notes = notes;
    return status;
}

void prc_model_leave_nominals(const prc_dataset *dataset, double *matrix)
{
    const size_t p = (size_t)dataset->p;
    for (size_t e = 0, next = 0; dataset->nominal_count > 0 && e < p * p; e++) {
        matrix[next] = matrix[e];
        next += dataset->margins[e / p] != PRC_MARGIN_NOMINAL &&
                dataset->margins[e % p] != PRC_MARGIN_NOMINAL;
    }
}
