#include "observe/latent.h"

#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"

static bool is_latent(const prc_sample *sample, size_t cell)
{
    return isnan(sample->cells[cell]) || (sample->censored && sample->censored[cell]);
}

/* The number of latent cells in each row, or NULL. */
static int *count_cells(prc_pool *pool, const prc_sample *sample)
{
    int *counts = PRC_NEW(pool, int, sample->rows);
    size_t cell = 0;
    for (int j = 0; counts && j < sample->p; j++) {
        for (int i = 0; i < sample->rows; i++) {
            counts[i] += is_latent(sample, cell++);
        }
    }
    return counts;
}

precisio_status prc_latent_measure(prc_context *context, const prc_sample *sample,
                                   prc_latent *latent)
{
    prc_pool pool = {0};
    const int *counts = count_cells(&pool, sample);
    *latent = (prc_latent){.terms = sample->terms, .relative = sample->direction != NULL};
    for (int i = 0; counts && i < sample->rows; i++) {
        latent->rows += counts[i] > 0 || latent->relative;
        latent->cells += (size_t)counts[i];
    }
    prc_pool_free(&pool);
    return counts ? PRECISIO_OK : PRC_NO_MEMORY(context);
}

/* Copies `count` rows from `first` on into `block`, row by row, with 0 in the missing cells. */
static void gather(const prc_sample *sample, int first, int count, double *block)
{
    for (int j = 0; j < sample->p; j++) {
        const double *x = prc_sample_column(sample, j) + first;
        for (int k = 0; k < count; k++) {
            block[k * sample->p + j] = isnan(x[k]) ? 0 : x[k];
        }
    }
}

/* Makes the sample's row i, whose cells are `x`, the latent row `at`. */
static void keep_row(const prc_sample *sample, int i, const double *x, int at, prc_latent *latent)
{
    const size_t p = (size_t)sample->p, rows = (size_t)sample->rows;
    size_t cell = latent->first_cell[at];
    memcpy(latent->x + at * p, x, p * sizeof(double));
    for (int a = 0; a < sample->terms; a++) {
        latent->z[(size_t)at * sample->terms + a] = sample->basis[a * rows + i];
    }
    for (size_t j = 0; j < p; j++) {
        if (is_latent(sample, j * rows + i)) {
            latent->column[cell] = (int)j;
            latent->limit[cell++] = isnan(sample->cells[j * rows + i]) ? INFINITY : x[j];
        }
    }
    latent->first_cell[at + 1] = cell;
}

/* Replaces the zeros in the latent cells by a few rounds of stochastic EM, under a ridge estimate
 * of the precision. The stream is fixed, so a table always starts from the same scatter matrix. */
static void warm_up(prc_group *group, double *precision)
{
    enum { ROUNDS = 8 };
    const int p = group->p;
    const double shrinkage = p / (p + group->n);
    prc_random random;
    prc_random_seed(&random, 1);
    for (int round = 0; round < (group->latent.cells > 0 ? ROUNDS : 1); round++) {
        /* Rows without their totals are singular, so the first round takes the diagonal alone. */
        const double weight = round == 0 && group->latent.relative ? 0 : (1 - shrinkage) / group->n;
        for (int i = 0; i < p; i++) {
            for (int j = 0; j < p; j++) {
                precision[i * p + j] = weight * group->scatter[i * p + j];
            }
            const double variance = group->scatter[i * p + i] / group->n;
            precision[i * p + i] = variance > 0 ? variance : 1;
        }
        if (prc_matrix_invert(p, precision, precision, NULL)) {
            prc_latent_draw_rows(group, precision, 0, group->latent.rows, &random);
        }
    }
}

precisio_status prc_latent_start(prc_context *context, const prc_sample *sample, prc_group *group)
{
    enum { BLOCK = 128 };
    precisio_status status;
    prc_pool pool = {0};
    prc_latent *latent = &group->latent;
    const int p = sample->p, q = sample->terms;
    const double one = 1;
    const int *counts = count_cells(&pool, sample);
    double *block = PRC_NEW(&pool, double, BLOCK *(size_t)p);
    double *precision = PRC_NEW(&pool, double, prc_square(p));
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int first = 0, at = 0; first < sample->rows; first += BLOCK) {
        const int count = sample->rows - first < BLOCK ? sample->rows - first : BLOCK;
        gather(sample, first, count, block);
        dsyrk_("U", "N", &p, &count, &one, block, &p, &one, group->scatter, &p, 1, 1);
        dgemm_("N", "N", &p, &q, &count, &one, block, &p, sample->basis + first, &sample->rows,
               &one, latent->coefficients, &p, 1, 1);
        for (int k = 0; k < count; k++) {
            if (counts[first + k] > 0 || latent->relative) {
                keep_row(sample, first + k, block + k * p, at++, latent);
            }
        }
        PRC_TRY(prc_progress(context, 0));
    }
    dsyrk_("U", "N", &p, &q, &(double){-1}, latent->coefficients, &p, &one, group->scatter, &p, 1,
           1);
    prc_matrix_mirror(p, group->scatter);
    if (sample->direction) {
        memcpy(latent->direction, sample->direction, (size_t)p * sizeof(double));
    }
    warm_up(group, precision);
done:
    prc_pool_free(&pool);
    return status;
}
