/* Newton's method, on a loss that is convex. */
#include "observe/rates.h"

#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/vector.h"

#define PRC_SIMD_SOURCE "observe/rates.inc"
#include "base/simd_each.h"

enum { MEAN, DEPTH, FIRST_TERM, MOST_STEPS = 20 };

/* A step moves the logarithms by at most 1 in root mean square, and leaves an error of about its
 * square. */
static const double SETTLED = 0.01;

/* Writes a column with a mean square of 1. */
static void add_term(prc_rates *rates, const double *column, double ridge)
{
    const size_t rows = (size_t)rates->rows;
    const double squares = prc_vector()->dot(rows, column, column);
    if (squares > 0) {
        prc_vector()->axpy(rows, sqrt((double)rows / squares), column,
                           rates->design + rates->terms * rows);
        rates->ridges[rates->terms++] = ridge;
    }
}

/* A factor's ridge takes out the share of it that is beyond noise. */
bool prc_rates_new(prc_pool *pool, const prc_group *group, prc_rates *rates)
{
    const prc_predictors *predictors = &group->latent.predictors;
    const size_t rows = (size_t)group->rows, padded = (size_t)prc_padded(group->rows);
    const size_t most = (size_t)FIRST_TERM + predictors->terms + group->hidden.held;
    *rates = (prc_rates){group->rows,
                         FIRST_TERM,
                         PRC_NEW(pool, double, most *rows),
                         .ridges = PRC_NEW(pool, double, most),
                         .logs = PRC_NEW(pool, double, padded),
                         .fitted = PRC_NEW(pool, double, padded),
                         .slopes = PRC_NEW(pool, double, padded),
                         .work = PRC_NEW(pool, double, (most + 2) * (rows + most))};
    if (pool->failed) {
        return false;
    }
    rates->depths = rates->design + DEPTH * rows;
    for (size_t i = 0; i < rows; i++) {
        rates->design[i] = 1;
    }
    for (int a = 0; a < predictors->terms; a++) {
        add_term(rates, predictors->basis + a * rows, 0);
    }
    for (int f = 0; f < group->hidden.held; f++) {
        const double told = group->hidden.told[f];
        add_term(rates, group->hidden.scores + f * rows, (1 - told) / told);
    }
    return true;
}

/* Each effect also has a standard normal prior about its start, which bounds it where a variable
 * has few counts. `effects` are the changes since then. */
static void find_step(const prc_rates *r, const double *values, const double *effects, double *step)
{
    const int terms = r->terms;
    const size_t rows = (size_t)r->rows;
    double *normal = step + terms, *gaps = normal + prc_square(terms), *roots = gaps + rows;
    double *weighted = roots + rows;
    int info;
    for (size_t i = 0; i < rows; i++) {
        gaps[i] = isnan(values[i]) ? 0 : values[i] - r->fitted[i];
        roots[i] = isnan(values[i]) ? 0 : sqrt(r->slopes[i]);
    }
    for (size_t a = 0; a < (size_t)terms; a++) {
        for (size_t i = 0; i < rows; i++) {
            weighted[a * rows + i] = roots[i] * r->design[a * rows + i];
        }
    }
    prc_matrix_gram(terms, r->rows, weighted, normal);
    const double information = *normal;
    for (size_t a = 0; a < (size_t)terms; a++) {
        const double ridge = 1 + r->ridges[a] * information;
        normal[a * (terms + 1)] += ridge;
        step[a] = prc_vector()->dot(rows, r->design + a * rows, gaps) - ridge * effects[a];
    }
    prc_matrix_cholesky(terms, normal, NULL);
    dpotrs_("U", &terms, &(int){1}, normal, &terms, step, &terms, &info, 1);
}

void prc_rates_fit(const prc_rates *rates, double mean, const double *values)
{
    const prc_vector_kernels *vector = prc_vector();
    const size_t rows = (size_t)rates->rows;
    double *effects = memset(rates->work, 0, rates->terms * sizeof(double));
    double *step = effects + rates->terms, *moves = step + rates->terms, size = INFINITY;
    const double level = log(mean);
    for (size_t i = 0; i < rows; i++) {
        rates->logs[i] = level + rates->depths[i];
    }
    PRC_SIMD_PICK(soften)(rows, rates->logs, rates->fitted, rates->slopes);
    for (int k = 0; k < MOST_STEPS && size * size > SETTLED; k++) {
        find_step(rates, values, effects, step);
        vector->combine(rows, (prc_weighted){rates->terms, step, rates->design, rows, NULL}, 1,
                        memset(moves, 0, rows * sizeof *moves));
        size = sqrt(vector->dot(rows, moves, moves) / (double)rows);
        const double share = fmin(1 / size, 1);
        vector->axpy((size_t)rates->terms, share, step, effects);
        vector->axpy(rows, share, moves, rates->logs);
        PRC_SIMD_PICK(soften)(rows, rates->logs, rates->fitted, rates->slopes);
    }
}
