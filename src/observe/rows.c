#include "observe/rows.h"

#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/moments.h"
#include "base/vector.h"

/* What is left of a column is rounding when it is this small a share of it. */
static const double NEGLIGIBLE = 1e-7;
/* Row and column effects are found in turn, since missing cells tie them together. */
enum { TOTAL_ROUNDS = 4 };

/* Writes the means of the values that go to each target, which is never past its sources. */
static void average(int count, const double *x, const int *target, int means, double *work,
                    double *out)
{
    double *sums = memset(work, 0, 2 * (size_t)means * sizeof *work), *sizes = work + means;
    for (int i = 0; i < count; i++) {
        if (target[i] >= 0 && !isnan(x[i])) {
            sums[target[i]] += x[i];
            sizes[target[i]]++;
        }
    }
    for (int k = 0; k < means; k++) {
        out[k] = sizes[k] > 0 ? sums[k] / sizes[k] : NAN;
    }
}

static void pick(int count, const int *target, int *labels)
{
    for (int i = 0; labels && i < count; i++) {
        if (target[i] >= 0) {
            labels[target[i]] = labels[i];
        }
    }
}

precisio_status prc_rows_collapse(prc_context *context, prc_rows *rows, const int *target,
                                  int count)
{
    prc_pool pool = {0};
    prc_predictors *predictors = &rows->predictors;
    double *work = PRC_NEW(&pool, double, 2 * count);
    if (!work) {
        return PRC_NO_MEMORY(context);
    }
    for (size_t j = 0; j < (size_t)rows->p; j++) {
        average(rows->count, rows->cells + j * rows->count, target, count, work,
                rows->cells + j * count);
    }
    for (size_t a = 0; a < (size_t)predictors->terms; a++) {
        average(rows->count, predictors->basis + a * rows->count, target, count, work,
                predictors->basis + a * count);
    }
    pick(rows->count, target, rows->origin);
    pick(rows->count, target, rows->subject);
    pick(rows->count, target, rows->link);
    pick(rows->count, target, predictors->block);
    for (int i = 0, last = -1, blocks = 0; predictors->blocks > 0 && i < count; i++) {
        blocks += predictors->block[i] != last; /* a block's rows are together; some have gone */
        last = predictors->block[i];
        predictors->block[i] = blocks - 1;
        predictors->blocks = blocks;
    }
    rows->count = count;
    rows->level = NULL;
    prc_pool_free(&pool);
    return PRECISIO_OK;
}

int prc_rows_freedom(const prc_rows *rows)
{
    int freedom = rows->count - rows->predictors.blocks - rows->predictors.terms;
    for (int i = 0; rows->link && i < rows->count; i++) {
        freedom -= prc_rows_is_missed(rows, i);
    }
    return freedom;
}

size_t prc_rows_work_size(const prc_rows *rows)
{
    return prc_square(rows->predictors.terms + 1);
}

/* Two rounds of Gram-Schmidt leave a column orthogonal to working precision. */
precisio_status prc_rows_orthonormalize(prc_context *context, prc_rows *rows)
{
    precisio_status status = PRECISIO_OK;
    const size_t count = (size_t)rows->count;
    double *basis = rows->predictors.basis;
    int kept = 0;
    for (int a = 0; a < rows->predictors.terms; a++) {
        double *x = memmove(basis + kept * count, basis + a * count, count * sizeof *x);
        if (rows->predictors.blocks > 0) {
            prc_center(rows->count, x);
        }
        const double before = prc_norm(rows->count, x);
        prc_center_blocks(&rows->predictors, rows->count, x);
        for (int k = 0; k < 2 * kept; k++) {
            const double *z = basis + (size_t)(k % kept) * count;
            prc_vector()->axpy(count, -prc_vector()->dot(count, z, x), z, x);
        }
        const double after = prc_norm(rows->count, x);
        for (size_t i = 0; i < count; i++) {
            x[i] /= after;
        }
        kept += after > NEGLIGIBLE * before;
        PRC_TRY(prc_progress(context, 0));
    }
    rows->predictors.terms = kept;
done:
    return status;
}

/* Takes the missing rows' part out of the normal equations, which start as the identity. The basis
 * is then no longer centred in its blocks, and that part goes too. `sums` holds one for each term.
 */
static void remove_missing(const prc_rows *rows, const double *x, double *sums, double *normal)
{
    const size_t count = (size_t)rows->count;
    const int q = rows->predictors.terms, *block = rows->predictors.block;
    const double *basis = rows->predictors.basis;
    memset(sums, 0, (size_t)q * sizeof *sums);
    for (size_t i = 0, observed = 0; i < count; i++) {
        observed += !isnan(x[i]);
        for (int a = 0; a < q && isnan(x[i]); a++) {
            sums[a] += basis[a * count + i];
            for (int b = 0; b <= a; b++) {
                normal[a * q + b] -= basis[a * count + i] * basis[b * count + i];
            }
        }
        if (rows->predictors.blocks > 0 && (i + 1 == count || block[i + 1] != block[i])) {
            for (int e = 0; observed > 0 && e < q * q; e++) {
                normal[e] -= sums[e / q] * sums[e % q] / (double)observed;
            }
            memset(sums, 0, (size_t)q * sizeof *sums);
            observed = 0;
        }
    }
}

/* Least squares on the observed rows. A tiny ridge covers a category in which the variable was
 * never observed. */
static void remove_covariates(const prc_rows *rows, bool complete, double *x, double *work)
{
    const double ridge = 1e-10;
    const size_t count = (size_t)rows->count;
    const int q = rows->predictors.terms;
    const double *basis = rows->predictors.basis;
    double *slopes = work, *normal = work + q;
    for (int a = 0; a < q; a++) {
        slopes[a] = 0;
        for (size_t i = 0; i < count; i++) {
            slopes[a] += isnan(x[i]) ? 0 : basis[a * count + i] * x[i];
        }
    }
    if (!complete) {
        int info;
        memset(normal, 0, prc_square(q) * sizeof(double));
        remove_missing(rows, x, normal + prc_square(q), normal);
        for (int a = 0; a < q; a++) {
            normal[a * q + a] += 1 + ridge;
        }
        prc_matrix_cholesky(q, normal, NULL);
        dpotrs_("U", &q, &(int){1}, normal, &q, slopes, &q, &info, 1);
    }
    for (int a = 0; a < q; a++) {
        prc_vector()->axpy(count, -slopes[a], basis + a * count, x);
    }
}

prc_residual prc_rows_regress(const prc_rows *rows, double *x, double *work)
{
    const prc_predictors *predictors = &rows->predictors;
    double before = 0;
    int observed = 0;
    for (int i = 0; i < rows->count; i++) {
        observed += !isnan(x[i]);
    }
    if (predictors->blocks > 1 || predictors->terms > 0) {
        if (predictors->blocks > 0) {
            prc_center(rows->count, x);
        }
        before = prc_norm(rows->count, x);
    }
    const int blocks = prc_center_blocks(&rows->predictors, rows->count, x);
    if (predictors->terms > 0) {
        remove_covariates(rows, observed == rows->count, x, work);
        prc_center_blocks(&rows->predictors, rows->count, x);
    }
    const double norm = prc_norm(rows->count, x);
    return (prc_residual){observed - blocks - predictors->terms, norm, norm > NEGLIGIBLE * before};
}

/* Moves each row's least-squares multiple of `direction` from the residuals to the shifts. */
static void move_total(const prc_rows *rows, const double *direction, double *residuals,
                       double *shifts, double *work)
{
    const size_t count = (size_t)rows->count;
    double *sums = memset(work, 0, 2 * count * sizeof *work), *weights = work + count;
    for (size_t j = 0; j < (size_t)rows->p; j++) {
        for (size_t i = 0; i < count; i++) {
            const double x = residuals[j * count + i];
            sums[i] += isnan(x) ? 0 : direction[j] * x;
            weights[i] += isnan(x) ? 0 : direction[j] * direction[j];
        }
    }
    for (size_t j = 0; j < (size_t)rows->p; j++) {
        for (size_t i = 0; i < count; i++) {
            const double shift = weights[i] > 0 ? direction[j] * sums[i] / weights[i] : 0;
            residuals[j * count + i] -= shift;
            shifts[j * count + i] += shift;
        }
    }
}

precisio_status prc_rows_find_totals(prc_context *context, const prc_rows *rows, double *shifts)
{
    prc_pool pool = {0};
    const size_t count = (size_t)rows->count, p = (size_t)rows->p;
    double *residuals = prc_pool_copy(&pool, rows->cells, count * p, sizeof(double));
    double *work = PRC_NEW(&pool, double, prc_rows_work_size(rows) + 2 * count);
    const precisio_status status = PRC_CHECK(context, &pool);
    memset(shifts, 0, count * p * sizeof *shifts);
    for (int round = 0; round < TOTAL_ROUNDS && status == PRECISIO_OK; round++) {
        for (size_t j = 0; j < p; j++) {
            prc_rows_regress(rows, residuals + j * count, work);
        }
        for (size_t t = 0; t < (size_t)rows->totals.count; t++) {
            move_total(rows, rows->totals.directions + t * p, residuals, shifts, work);
        }
    }
    prc_pool_free(&pool);
    return status;
}
