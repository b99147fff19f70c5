/* Survey weights. Each row's likelihood is raised to its weight, and the weights add up to the
 * number of equal rows that would be as precise. docs/models.md gives the method. */
#include "base/moments.h"
#include "observe/steps.h"

/* The effective rows for the products of a variable with one that the design ignores. Those are
 * about Kish's, unless the weights go with the variable's size. */
static double effective_rows(int count, const double *weights, double *x)
{
    double total = 0, squares = 0, weighted = 0;
    prc_center_weighted(count, weights, x);
    for (int i = 0; i < count; i++) {
        const double term = isnan(x[i]) ? 0 : weights[i] * x[i] * x[i];
        total += weights[i];
        squares += term;
        weighted += weights[i] * term;
    }
    return weighted > 0 ? total * squares / weighted : INFINITY;
}

/* The variable that the design costs most decides, so that the intervals hold for all. */
static void weigh_group(const prc_sheet *sheet, const prc_rows *rows, double *x, prc_group *group)
{
    double *weights = group->latent.weights, largest = 0, total = 0, squares = 0;
    for (int i = 0; i < rows->count; i++) {
        largest = fmax(largest, sheet->weights[rows->origin[i]]);
    }
    for (int i = 0; i < rows->count; i++) {
        total += weights[i] = fmax(sheet->weights[rows->origin[i]] / largest, 1e-100);
        squares += weights[i] * weights[i];
    }
    double least = total * total / squares;
    for (int j = 0; j < rows->p; j++) {
        for (int i = 0; i < rows->count; i++) {
            x[i] = isnan(prc_rows_column(rows, j)[i]) ? NAN : prc_group_residuals(group, j)[i];
        }
        least = fmin(least, effective_rows(rows->count, weights, x));
    }
    for (int i = 0; i < rows->count; i++) {
        weights[i] *= least / total;
    }
    group->n = least;
    group->freedom *= least / rows->count;
}

precisio_status prc_groups_weigh(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset)
{
    /* As few leave a correlation anywhere between -1 and 1. */
    const double fewest = 3;
    precisio_status status = PRECISIO_OK;
    for (int g = 0; sheet->weights && g < dataset->group_count; g++) {
        prc_group *group = &dataset->groups[g];
        double *x = PRC_NEW(sheet->pool, double, group->rows);
        group->latent.weights = PRC_NEW(pool, double, group->rows);
        PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
        PRC_TRY(PRC_CHECK(sheet->context, pool));
        weigh_group(sheet, &dataset->rows[g], x, group);
        if (group->freedom < fewest) {
            return PRC_REFUSE(sheet->context,
                              "too few rows: the weights leave %.1f degrees of freedom%s, and at "
                              "least %.0f are needed; trim the largest weights",
                              group->freedom, prc_sheet_in_group(sheet, g), fewest);
        }
        prc_note(sheet->context,
                 "With their survey weights, the %d rows%s stand for the population, and count as "
                 "%.0f equal ones.",
                 group->rows, prc_sheet_in_group(sheet, g), group->n);
    }
done:
    return status;
}
