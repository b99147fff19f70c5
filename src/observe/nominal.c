/* Nominal variables in the rows. Each has the contrast of its categories that goes most with the
 * other variables, and its other contrasts are covariates. So the other pairs' partial correlations
 * are given the whole category. network/ties.h finds its own edges. */
#include <string.h>

#include "base/eigen.h"
#include "base/matrix.h"
#include "base/moments.h"
#include "base/phrase.h"
#include "observe/steps.h"

enum { FEWEST_DEGREES = 3 };

static precisio_status list_nominal(const prc_sheet *sheet, prc_pool *pool, int j,
                                    prc_nominal *nominal)
{
    precisio_status status;
    prc_levels levels;
    PRC_TRY(prc_sheet_levels(sheet, sheet->variables[j], &levels));
    *nominal = (prc_nominal){j, levels.count, PRC_NEW(pool, const char *, levels.count),
                             prc_pool_copy(pool, levels.of_row, sheet->rows, sizeof(int))};
    for (int c = 0; nominal->labels && c < levels.count; c++) {
        nominal->labels[c] = prc_phrase(pool, "%s", levels.labels[c]);
    }
    prc_note(sheet->context,
             "Modelled %s as one variable of %d categories with no order. Its edges have a size, "
             "and no sign.",
             prc_phrase_quote(sheet->pool, sheet->variables[j]->name), levels.count);
    status = PRC_CHECK(sheet->context, pool);
done:
    return status;
}

/* A subject's mean of different categories is none of them. */
static precisio_status check_subjects(const prc_sheet *sheet, const prc_rows *rows, int j)
{
    const prc_sheet_column *column = sheet->variables[j];
    for (int i = 0; sheet->level == PRC_LEVEL_BETWEEN && i < rows->count; i++) {
        if (fabs(prc_rows_column(rows, j)[i] - column->numbers[rows->origin[i]]) > 0) {
            return PRC_REFUSE(sheet->context,
                              "column %s changes within the subject of %s, so it cannot be nominal "
                              "in a network of the subjects' means: give --level within",
                              prc_phrase_quote(sheet->pool, column->name),
                              prc_sheet_place(sheet, rows->origin[i]));
        }
    }
    return PRECISIO_OK;
}

/* Writes each variable's sum in each category, with the variable at unit variance. */
static void sum_categories(const prc_rows *rows, const prc_nominal *nominal, double *x,
                           double *sums)
{
    memset(sums, 0, (size_t)nominal->count * rows->p * sizeof *sums);
    for (int j = 0; j < rows->p; j++) {
        for (int i = 0; i < rows->count; i++) {
            x[i] = nominal->of_row[rows->origin[i]] < 0 ? NAN : prc_rows_column(rows, j)[i];
        }
        const prc_residual residual = prc_rows_regress(rows, x, x + rows->count);
        for (int i = 0; j != nominal->variable && residual.varies && i < rows->count; i++) {
            if (!isnan(x[i])) {
                sums[(size_t)nominal->of_row[rows->origin[i]] * rows->p + j] +=
                    x[i] * sqrt(rows->count) / residual.norm;
            }
        }
    }
}

/* The categories' scores whose squared correlations with the others add up to most, in all groups.
 */
static precisio_status find_scores(prc_context *context, const prc_dataset *dataset,
                                   const prc_nominal *nominal, double *scores)
{
    precisio_status status;
    prc_pool pool = {0};
    const int k = nominal->count, p = dataset->p;
    double *sums = PRC_NEW(&pool, double, (size_t)k *p), *sizes = PRC_NEW(&pool, double, k);
    double *own = PRC_NEW(&pool, double, prc_square(k)),
           *all = PRC_NEW(&pool, double, prc_square(k));
    for (const prc_rows *rows = dataset->rows; rows < dataset->rows + dataset->group_count;
         rows++) {
        double *x = PRC_NEW(&pool, double, rows->count + prc_rows_work_size(rows));
        PRC_TRY(PRC_CHECK(context, &pool));
        sum_categories(rows, nominal, x, sums);
        prc_matrix_gram(k, p, sums, own);
        for (int e = 0; e < k * k; e++) {
            all[e] += own[e];
        }
        for (int i = 0; i < rows->count; i++) {
            const int c = nominal->of_row[rows->origin[i]];
            sizes[c < 0 ? 0 : c] += c >= 0;
        }
    }
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int c = 0; c < k; c++) {
        sizes[c] = sqrt(fmax(sizes[c], 1));
    }
    prc_matrix_rescale(k, all, sizes, -1, all);
    PRC_TRY(prc_eigen_leading(context, k, all, 1, own, scores));
    for (int c = 0; c < k; c++) {
        scores[c] /= sizes[c];
    }
done:
    prc_pool_free(&pool);
    return status;
}

/* Centres the next term, which is 0 where it is missing. */
static void add_term(prc_rows *rows)
{
    double *x = rows->predictors.basis + (size_t)rows->predictors.terms++ * rows->count;
    prc_center(rows->count, x);
    for (int i = 0; i < rows->count; i++) {
        x[i] = isnan(x[i]) ? 0 : x[i];
    }
}

/* The leading contrasts pass through the basis only so that the others are orthogonal to them. */
static precisio_status add_contrasts(prc_context *context, prc_pool *pool,
                                     const prc_dataset *dataset, prc_rows *rows)
{
    precisio_status status;
    prc_predictors *predictors = &rows->predictors;
    const prc_nominal *nominals = dataset->nominals, *end = nominals + dataset->nominal_count;
    const size_t count = (size_t)rows->count, covariates = (size_t)predictors->terms;
    size_t room = covariates;
    for (const prc_nominal *a = nominals; a < end; a++) {
        room += 1 + (size_t)a->count;
    }
    double *basis = PRC_NEW(pool, double, room *count);
    PRC_TRY(PRC_CHECK(context, pool));
    predictors->basis = memcpy(basis, predictors->basis, covariates * count * sizeof *basis);
    for (const prc_nominal *a = nominals; a < end; a++) {
        memcpy(basis + predictors->terms * count, prc_rows_column(rows, a->variable),
               count * sizeof *basis);
        add_term(rows);
    }
    PRC_TRY(prc_rows_orthonormalize(context, rows));
    const int leading = predictors->terms;
    for (const prc_nominal *a = nominals; a < end; a++) {
        for (int c = 0; c < a->count; c++) {
            for (size_t i = 0; i < count; i++) {
                const int own = a->of_row[rows->origin[i]];
                basis[predictors->terms * count + i] = own < 0 ? NAN : (double)(own == c);
            }
            add_term(rows);
        }
    }
    PRC_TRY(prc_rows_orthonormalize(context, rows));
    rows->contrasts = predictors->terms - leading;
    predictors->terms = (int)covariates + rows->contrasts;
    memmove(basis + covariates * count, basis + leading * count,
            rows->contrasts * count * sizeof *basis);
done:
    return status;
}

static precisio_status place_group(const prc_sheet *sheet, prc_pool *pool,
                                   const prc_dataset *dataset, double *const *scores, int g)
{
    precisio_status status;
    prc_rows *rows = &dataset->rows[g];
    for (int a = 0; a < dataset->nominal_count; a++) {
        const prc_nominal *nominal = &dataset->nominals[a];
        double *x = prc_rows_column(rows, nominal->variable);
        PRC_TRY(check_subjects(sheet, rows, nominal->variable));
        for (int i = 0; i < rows->count; i++) { /* it is all missing where it does not vary */
            const int c = nominal->of_row[rows->origin[i]];
            x[i] = c < 0 || isnan(x[i]) ? NAN : scores[a][c];
        }
    }
    PRC_TRY(add_contrasts(sheet->context, pool, dataset, rows));
    if (prc_rows_freedom(rows) - dataset->nominal_count < FEWEST_DEGREES) {
        return PRC_REFUSE(
            sheet->context,
            "too few rows: the nominal variables' categories use up nearly all of the "
            "%d rows%s; join the rare ones",
            rows->count, prc_sheet_in_group(sheet, g));
    }
done:
    return status;
}

precisio_status prc_nominals_place(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset)
{
    precisio_status status;
    double **scores = PRC_NEW(sheet->pool, double *, sheet->p);
    int count = 0;
    for (int j = 0; j < sheet->p; j++) {
        count += sheet->variables[j]->kind == PRC_NOMINAL;
    }
    dataset->nominals = PRC_NEW(pool, prc_nominal, count);
    PRC_TRY(PRC_CHECK(sheet->context, pool));
    for (int j = 0; j < sheet->p; j++) {
        if (sheet->variables[j]->kind == PRC_NOMINAL) {
            const int a = dataset->nominal_count++;
            PRC_TRY(list_nominal(sheet, pool, j, &dataset->nominals[a]));
            double *own = PRC_NEW(sheet->pool, double, dataset->nominals[a].count);
            PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
            PRC_TRY(find_scores(sheet->context, dataset, &dataset->nominals[a], scores[a] = own));
        }
    }
    for (int g = 0; count > 0 && g < dataset->group_count; g++) {
        PRC_TRY(place_group(sheet, pool, dataset, scores, g));
    }
done:
    return status;
}
