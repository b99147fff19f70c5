/* The intercept and covariates, as an orthonormal basis for each group. */
#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/phrase.h"
#include "base/vector.h"
#include "observe/sample.h"

enum { MOST_TERMS = 1000, FEWEST_DEGREES = 3 };

typedef struct covariate {
    const prc_sheet_column *column;
    prc_levels levels; /* none for a numeric covariate */
} covariate;

/* Makes the column that follows the basis a part of it, unless the basis spans it already. Two
 * rounds of Gram-Schmidt leave it orthogonal to working precision. */
static void extend(prc_sample *sample, double *basis)
{
    const size_t rows = (size_t)sample->rows;
    double *x = basis + (size_t)sample->terms * rows;
    const double before = prc_norm(sample->rows, x);
    for (int k = 0; k < 2 * sample->terms; k++) {
        const double *z = basis + (size_t)(k % sample->terms) * rows;
        prc_vector()->axpy(rows, -prc_vector()->dot(rows, z, x), z, x);
    }
    const double after = prc_norm(sample->rows, x);
    if (after > 1e-8 * before) {
        for (size_t i = 0; i < rows; i++) {
            x[i] /= after;
        }
        sample->terms++;
    }
}

static void add_covariate(const covariate *c, const int *rows, bool centred, prc_sample *sample,
                          double *basis)
{
    for (int level = 0; level < (c->levels.count ? c->levels.count : 1); level++) {
        double *x = basis + (size_t)sample->terms * (size_t)sample->rows;
        for (int k = 0; k < sample->rows; k++) {
            x[k] =
                c->levels.count ? c->levels.of_row[rows[k]] == level : c->column->numbers[rows[k]];
        }
        if (centred) {
            prc_center(sample->rows, x);
        }
        extend(sample, basis);
    }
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
        const bool numeric = prc_sheet_is_numeric_covariate(sheet, column);
        if (numeric) {
            prc_note(sheet->context, "Adjusted for %s, as a number.", name);
        } else {
            PRC_TRY(prc_sheet_levels(sheet, column, &c->levels));
            prc_note(sheet->context, "Adjusted for %s, as %d categor%s.", name, c->levels.count,
                     c->levels.count == 1 ? "y" : "ies");
        }
        *terms += numeric ? 1 : c->levels.count;
        if (*terms > MOST_TERMS + 1) {
            return PRC_REFUSE(sheet->context,
                              "with %s, --adjust has %d categories and numbers; the limit is %d",
                              name, *terms - 1, MOST_TERMS);
        }
    }
done:
    return status;
}

precisio_status prc_covariates_make(const prc_sheet *sheet, prc_pool *pool, prc_sample *samples)
{
    precisio_status status;
    const bool centred = !sheet->options->no_center;
    covariate *covariates = PRC_NEW(sheet->pool, covariate, sheet->width);
    int *rows = PRC_NEW(sheet->pool, int, sheet->rows), count = 0, terms = 1;
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    PRC_TRY(list_covariates(sheet, covariates, &count, &terms));
    for (int g = 0; g < sheet->group_count; g++) {
        prc_sample *sample = &samples[g];
        double *basis = PRC_NEW(pool, double, (size_t)terms *(size_t)sample->rows);
        PRC_TRY(PRC_CHECK(sheet->context, pool));
        prc_sheet_group_rows(sheet, g, rows);
        sample->basis = basis;
        sample->terms = centred;
        sample->centred = centred;
        for (int k = 0; k < sample->rows; k++) {
            basis[k] = 1 / sqrt(sample->rows);
        }
        for (int c = 0; c < count; c++) {
            add_covariate(&covariates[c], rows, centred, sample, basis);
            PRC_TRY(prc_progress(sheet->context, 0));
        }
        if (count > 0 && sample->rows - sample->terms < FEWEST_DEGREES) {
            return PRC_REFUSE(sheet->context,
                              "too few rows: --adjust uses up %d of the %d rows%s; adjust for less",
                              sample->terms, sample->rows, prc_sheet_in_group(sheet, g));
        }
    }
done:
    return status;
}

/* Least squares on the observed rows, whose normal equations are the identity less the missing
 * rows' part. A tiny ridge covers a category in which the variable was never observed. */
int prc_regress(const prc_sample *sample, double *x, double *work)
{
    const size_t rows = (size_t)sample->rows;
    const int q = sample->terms;
    const double *basis = sample->basis;
    double *slopes = work, *normal = work + q;
    int observed = 0, info;
    if (sample->centred) {
        prc_center(sample->rows, x);
    }
    for (size_t i = 0; i < rows; i++) {
        observed += !isnan(x[i]);
    }
    if (q == sample->centred) {
        return observed - q;
    }
    for (int a = 0; a < q; a++) {
        slopes[a] = 0;
        for (size_t i = 0; i < rows; i++) {
            slopes[a] += isnan(x[i]) ? 0 : basis[a * rows + i] * x[i];
        }
    }
    if (observed < sample->rows) {
        memset(normal, 0, prc_square(q) * sizeof(double));
        for (size_t i = 0; i < rows; i++) {
            for (int a = 0; a < q && isnan(x[i]); a++) {
                for (int b = 0; b <= a; b++) {
                    normal[a * q + b] -= basis[a * rows + i] * basis[b * rows + i];
                }
            }
        }
        for (int a = 0; a < q; a++) {
            normal[a * q + a] += 1 + 1e-10;
        }
        prc_matrix_cholesky(q, normal, NULL);
        dpotrs_("U", &q, &(int){1}, normal, &q, slopes, &q, &info, 1);
    }
    for (int a = 0; a < q; a++) {
        prc_vector()->axpy(rows, -slopes[a], basis + a * rows, x);
    }
    return observed - q;
}
