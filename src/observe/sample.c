#include "observe/sample.h"

#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "observe/latent.h"

prc_sample *prc_samples_copy(prc_pool *pool, const prc_sample *samples, int count)
{
    prc_sample *copies = prc_pool_copy(pool, samples, (size_t)count, sizeof *samples);
    for (prc_sample *copy = copies; copies && copy < copies + count; copy++) {
        const size_t p = (size_t)copy->p;
        copy->cells = prc_pool_copy(pool, copy->cells, p * (size_t)copy->rows, sizeof(double));
        if (copy->direction) {
            copy->direction = prc_pool_copy(pool, copy->direction, p, sizeof(double));
        }
    }
    return copies;
}

/* Takes from each row its least-squares multiple of `direction`: for logarithms, their mean. */
static void center_rows(prc_sample *sample, double *sums, double *weights)
{
    memset(sums, 0, (size_t)sample->rows * sizeof(double));
    memset(weights, 0, (size_t)sample->rows * sizeof(double));
    for (int j = 0; j < sample->p; j++) {
        const double *x = prc_sample_column(sample, j), d = sample->direction[j];
        for (int i = 0; i < sample->rows; i++) {
            sums[i] += isnan(x[i]) ? 0 : d * x[i];
            weights[i] += isnan(x[i]) ? 0 : d * d;
        }
    }
    for (int j = 0; j < sample->p; j++) {
        double *x = prc_sample_column(sample, j);
        for (int i = 0; i < sample->rows; i++) {
            x[i] -= sample->direction[j] * sums[i] / weights[i];
        }
    }
}

/* Row and column effects are found in turn, since missing cells tie them together. */
precisio_status prc_remove_totals(prc_context *context, prc_sample *sample)
{
    enum { ROUNDS = 4 };
    prc_pool pool = {0};
    double *work = PRC_NEW(&pool, double, prc_square(sample->terms + 1));
    double *sums = PRC_NEW(&pool, double, sample->rows),
           *weights = PRC_NEW(&pool, double, sample->rows);
    const precisio_status status = PRC_CHECK(context, &pool);
    for (int round = 0; round < ROUNDS && status == PRECISIO_OK; round++) {
        for (int j = 0; round > 0 && j < sample->p; j++) {
            prc_regress(sample, prc_sample_column(sample, j), work);
        }
        center_rows(sample, sums, weights);
    }
    prc_pool_free(&pool);
    return status;
}

prc_residual prc_residualize(const prc_sample *sample, double *x, double *work)
{
    double before = 0;
    if (sample->terms > sample->centred) {
        if (sample->centred) {
            prc_center(sample->rows, x);
        }
        before = prc_norm(sample->rows, x);
    }
    const int degrees = prc_regress(sample, x, work);
    const double norm = prc_norm(sample->rows, x);
    return (prc_residual){degrees, norm, norm > 1e-7 * before};
}

precisio_status prc_sample_standardize(prc_context *context, prc_sample *sample, bool scaled,
                                       double *scale, int *explained)
{
    precisio_status status;
    prc_pool pool = {0};
    const int rows = sample->rows, p = sample->p;
    double *work = PRC_NEW(&pool, double, prc_square(sample->terms + 1));

    PRC_TRY(PRC_CHECK(context, &pool));
    if (sample->direction) {
        PRC_TRY(prc_remove_totals(context, sample));
    }
    *explained = -1;
    for (int j = 0; j < p; j++) {
        double *x = prc_sample_column(sample, j);
        const prc_residual residual = prc_residualize(sample, x, work);
        /* Removing the rows' totals took one part in p of the variance. */
        const double kept = sample->direction ? (p - 1.0) / p : 1;
        *explained = residual.varies ? *explained : j;
        scale[j] =
            scaled && residual.varies ? residual.norm / sqrt(fmax(residual.degrees, 1) * kept) : 1;
        const double factor = 1 / scale[j];
        for (int i = 0; i < rows; i++) {
            x[i] *= factor;
        }
        if (sample->direction) {
            sample->direction[j] *= factor;
        }
    }
done:
    prc_pool_free(&pool);
    return status;
}

precisio_status prc_sample_reduce(prc_context *context, prc_pool *pool, const prc_sample *sample,
                                  const double *scale, prc_group *group)
{
    precisio_status status;
    prc_arena arena = {0};
    *group = (prc_group){.p = sample->p, .rows = sample->rows, .n = sample->rows - sample->terms};
    PRC_TRY(prc_latent_measure(context, sample, &group->latent));
    prc_group_bind(group, &arena);
    if (!prc_arena_allocate(&arena, pool)) {
        return PRC_NO_MEMORY(context);
    }
    prc_group_bind(group, &arena);
    memcpy(group->scale, scale, (size_t)sample->p * sizeof(double));
    if (prc_group_has_latent(group)) {
        return prc_latent_start(context, sample, group);
    }
    prc_matrix_gram(sample->p, sample->rows, sample->cells, group->scatter);
done:
    return status;
}
