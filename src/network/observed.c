#include "network/observed.h"

#include <math.h>

#include "base/blas.h"
#include "base/vector.h"

/* Two variables' vectors, p apart, for `count` factors. */
static double product(const prc_group *data, const double *x, const double *y, int i, int j)
{
    double sum = 0;
    for (size_t f = 0; f < (size_t)data->hidden.held; f++) {
        sum += x[f * data->p + i] * y[f * data->p + j];
    }
    return sum;
}

/* By Woodbury's identity, with the network's mean for K and L for the loadings: the observed
 * precision is K - BB', where B = K L inv(R) and R'R = I + L'KL. */
static precisio_status add_factors(prc_context *context, prc_pool *pool, prc_pool *scratch,
                                   prc_posterior *posterior)
{
    const prc_group *data = posterior->data;
    const int p = data->p, count = data->hidden.held;
    const double *loadings = data->hidden.loadings, *diagonal = posterior->diagonal, one = 1;
    double *b = PRC_NEW(scratch, double, (size_t)count *p);
    double *root = PRC_NEW(scratch, double, prc_square(count));
    posterior->observed = PRC_NEW(pool, double, posterior->pair_count);
    if (pool->failed || scratch->failed) {
        return PRC_NO_MEMORY(context);
    }
    for (size_t e = 0; e < (size_t)count * p; e++) {
        b[e] = diagonal[e % p] * loadings[e];
    }
    for (size_t pair = 0; pair < posterior->pair_count; pair++) {
        const int i = posterior->pairs[pair].i, j = posterior->pairs[pair].j;
        const double entry = -posterior->pcor[pair] * sqrt(diagonal[i] * diagonal[j]);
        for (size_t first = 0; first < (size_t)count * p; first += p) {
            b[first + i] += entry * loadings[first + j];
            b[first + j] += entry * loadings[first + i];
        }
    }
    for (int f = 0; f < count; f++) {
        root[f * count + f] = 1;
    }
    dgemm_("T", "N", &count, &count, &p, &one, loadings, &p, b, &p, &one, root, &count, 1, 1);
    const bool definite = prc_matrix_cholesky(count, root, NULL); /* a wide K need not be */
    dtrsm_("R", "U", "N", "N", &p, &count, &one, root, &count, b, &p, 1, 1, 1, 1);
    for (size_t pair = 0; pair < posterior->pair_count; pair++) {
        const int i = posterior->pairs[pair].i, j = posterior->pairs[pair].j;
        const double left_i = diagonal[i] - product(data, b, b, i, i);
        const double left_j = diagonal[j] - product(data, b, b, j, j);
        posterior->observed[pair] = definite && left_i > 0 && left_j > 0
                                        ? (posterior->pcor[pair] * sqrt(diagonal[i] * diagonal[j]) +
                                           product(data, b, b, i, j)) /
                                              sqrt(left_i * left_j)
                                        : NAN;
    }
    return PRECISIO_OK;
}

/* The rows are the residuals E plus the scores T times L', so with G = E'T + L T'T / 2 their
 * scatter is E'E + LG' + GL'. */
static double scatter_of(const prc_group *data, const double *g, int i, int j)
{
    const double *loadings = data->hidden.loadings;
    return prc_vector()->dot(data->rows, prc_group_residuals(data, i),
                             prc_group_residuals(data, j)) +
           product(data, loadings, g, i, j) + product(data, loadings, g, j, i);
}

static precisio_status correlate_rows(prc_context *context, prc_pool *scratch,
                                      prc_posterior *posterior)
{
    const prc_group *data = posterior->data;
    const int p = data->p, count = data->hidden.held, rows = data->rows;
    const double *scores = data->hidden.scores, one = 1, half = 0.5;
    double *g = PRC_NEW(scratch, double, (size_t)count *p), *squares = PRC_NEW(scratch, double, p);
    double *among = PRC_NEW(scratch, double, prc_square(count));
    if (scratch->failed) {
        return PRC_NO_MEMORY(context);
    }
    if (count > 0) {
        prc_matrix_gram(count, rows, scores, among);
        dgemm_("N", "N", &p, &count, &count, &half, data->hidden.loadings, &p, among, &count, &one,
               g, &p, 1, 1);
        dgemm_("T", "N", &p, &count, &rows, &one, data->latent.residuals, &rows, scores, &rows,
               &one, g, &p, 1, 1);
    }
    for (int j = 0; j < p; j++) {
        squares[j] = scatter_of(data, g, j, j);
        squares[j] -= data->signal ? (1 - data->signal[j]) * prc_group_squares(data, j) : 0;
    }
    for (size_t pair = 0; pair < posterior->pair_count; pair++) {
        const int i = posterior->pairs[pair].i, j = posterior->pairs[pair].j;
        posterior->correlation[pair] =
            fmax(fmin(scatter_of(data, g, i, j) / sqrt(squares[i] * squares[j]), 1), -1);
    }
    return PRECISIO_OK;
}

precisio_status prc_observed_pairs(prc_context *context, prc_pool *pool, prc_posterior *posterior)
{
    precisio_status status;
    prc_pool scratch = {0};
    const double *s = posterior->scatter ? posterior->scatter : posterior->covariance;
    const size_t p = (size_t)posterior->p;
    posterior->correlation = PRC_NEW(pool, double, posterior->pair_count);
    PRC_TRY(PRC_CHECK(context, pool));
    for (size_t pair = 0; s && pair < posterior->pair_count; pair++) {
        const size_t i = (size_t)posterior->pairs[pair].i, j = (size_t)posterior->pairs[pair].j;
        posterior->correlation[pair] = s[i * p + j] / sqrt(s[i * p + i] * s[j * p + j]);
    }
    if (!s) {
        PRC_TRY(correlate_rows(context, &scratch, posterior));
    }
    if (posterior->data && posterior->data->hidden.held > 0) {
        status = add_factors(context, pool, &scratch, posterior);
    }
done:
    prc_pool_free(&scratch);
    return status;
}
