/* The covariates, as an orthonormal basis for each group. */
#include "observe/covariates.h"

#include <string.h>

#include "base/phrase.h"
#include "observe/steps.h"

enum { FEWEST_DEGREES = 3 };

typedef struct covariate {
    const prc_sheet_column *column;
    prc_levels levels; /* none for a numeric covariate */
    int terms;
} covariate;

precisio_status prc_covariate_count_forms(const prc_sheet *sheet, const prc_sheet_column *column,
                                          int *forms)
{
    prc_rows rows = {.p = 1, .cells = PRC_NEW(sheet->pool, double, sheet->rows)};
    bool positive = true, skewed = column->transform == PRC_TRANSFORM_RANK &&
                                   sheet->options->transform == PRC_TRANSFORM_AUTO;
    for (int i = 0; rows.cells && i < sheet->rows; i++) {
        if (sheet->member[i] >= 0) {
            positive &= column->numbers[i] > 0;
            rows.cells[rows.count++] = column->numbers[i];
        }
    }
    precisio_status status = PRC_CHECK(sheet->context, sheet->pool);
    if (status == PRECISIO_OK && !skewed && column->transform != PRC_TRANSFORM_NONE) {
        status = prc_find_non_normal(sheet->context, &rows, 1, &skewed);
    }
    *forms = !skewed ? 1 : positive ? PRC_FORMS : PRC_AS_LOGARITHMS;
    return status;
}

static precisio_status list_covariates(const prc_sheet *sheet, covariate *covariates, int *count,
                                       int *terms)
{
    precisio_status status = PRECISIO_OK;
    for (int j = 0; j < sheet->width; j++) {
        const prc_sheet_column *column = &sheet->columns[j];
        if (!(column->uses & PRC_ADJUSTS)) {
            continue;
        }
        const char *name = prc_phrase_quote(sheet->pool, column->name);
        covariate *c = &covariates[(*count)++];
        c->column = column;
        if (prc_sheet_is_numeric_covariate(sheet, column)) {
            PRC_TRY(prc_covariate_count_forms(sheet, column, &c->terms));
            prc_note(sheet->context, "Adjusted for %s, as a number%s.", name,
                     c->terms == 1 ? ""
                     : c->terms == PRC_FORMS
                         ? ", its normal score and its logarithm, since it is skewed"
                         : " and its normal score, since it is skewed");
        } else {
            PRC_TRY(prc_sheet_levels(sheet, column, &c->levels));
            c->terms = c->levels.count;
            prc_note(sheet->context, "Adjusted for %s, as %d categor%s.", name, c->terms,
                     c->terms == 1 ? "y" : "ies");
        }
        *terms += c->terms;
        if (*terms > PRC_MOST_TERMS) {
            return PRC_REFUSE(sheet->context,
                              "with %s, --adjust has %d categories and numbers; the limit is %d",
                              name, *terms, PRC_MOST_TERMS);
        }
    }
done:
    return status;
}

static void add_covariate(const covariate *c, prc_ranker *ranker, prc_rows *rows)
{
    for (int term = 0; term < c->terms; term++) {
        double *x = rows->predictors.basis + (size_t)rows->predictors.terms++ * rows->count;
        for (int i = 0; i < rows->count; i++) {
            const double number = c->column->numbers[rows->origin[i]];
            x[i] = c->levels.count             ? c->levels.of_row[rows->origin[i]] == term
                   : term == PRC_AS_LOGARITHMS ? log(number)
                                               : number;
        }
        if (!c->levels.count && term == PRC_AS_SCORES) {
            prc_ranker_score(ranker, prc_ranker_sort(ranker, rows->count, x), x);
        }
    }
}

precisio_status prc_covariates_make(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset)
{
    precisio_status status;
    covariate *covariates = PRC_NEW(sheet->pool, covariate, sheet->width);
    int count = 0, terms = 0;
    prc_ranker ranker;
    prc_ranker_new(sheet->pool, sheet->rows, &ranker);
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    PRC_TRY(list_covariates(sheet, covariates, &count, &terms));
    for (int g = 0; g < sheet->group_count; g++) {
        prc_rows *rows = &dataset->rows[g];
        rows->predictors.basis = PRC_NEW(pool, double, (size_t)terms * rows->count);
        PRC_TRY(PRC_CHECK(sheet->context, pool));
        for (int c = 0; c < count; c++) {
            add_covariate(&covariates[c], &ranker, rows);
        }
        PRC_TRY(prc_rows_orthonormalize(sheet->context, rows));
        if (count > 0 && prc_rows_freedom(rows) < FEWEST_DEGREES) {
            return PRC_REFUSE(sheet->context,
                              "too few rows: --adjust uses up %d of the %d rows%s; adjust for less",
                              rows->count - prc_rows_freedom(rows), rows->count,
                              prc_sheet_in_group(sheet, g));
        }
    }
done:
    return status;
}
