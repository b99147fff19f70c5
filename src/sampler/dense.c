#include "sampler/dense.h"

#include "sampler/column.h"
#include "sampler/pair.h"

/* With this much over-relaxation, single entries mix as well as whole columns do. */
static const double RELAXATION = -0.5;

/* Pairs with an r^2 above this also get steps of their own. */
static const double PAIR_SQUARE = 0.8;

typedef struct scan_vectors {
    double *weights, *scatter, *positive, *negative;
    double *noise, *gain, *step; /* adjacent: they are also the prior's spare vectors */
} scan_vectors;

#define PRC_SIMD_SOURCE "sampler/dense.inc"
#include "base/simd_each.h"

size_t prc_dense_work_size(const prc_chain *chain)
{
    const int p = chain->p;
    return 7 * (size_t)prc_padded(p) * sizeof(double);
}

void prc_laplace_weights(const prc_column *column, prc_random *random, const double *rates,
                         double *spare, double *weights)
{
    prc_random_normals(random, column->stride, spare);
    prc_random_uniforms(random, column->stride, spare + column->stride);
    PRC_SIMD_PICK(laplace)(column, rates, spare, spare + column->stride, weights);
}

precisio_status prc_dense_sweep(prc_context *context, prc_chain *chain, prc_workspace *work,
                                const prc_dense *prior)
{
    prc_lane *lane = chain->lanes;
    prc_column *column = work->columns;
    const int p = chain->p, stride = column->stride;
    double *own = work->own;
    const scan_vectors v = {own,
                            own + stride,
                            own + 2 * stride,
                            own + 3 * stride,
                            own + 4 * stride,
                            own + 5 * stride,
                            own + 6 * stride};
    precisio_status status = prc_chain_refresh(context, chain, work);
    for (int j = 0; j < p && status == PRECISIO_OK; j++) {
        memcpy(v.scatter, lane->data.scatter + j * p, p * sizeof(double));
        const double a = v.scatter[j] + prior->diagonal_rate;
        prc_column_open(column, lane->precision, j);
        prior->draw_scales(chain, column, v.noise, v.weights);
        prc_random_normals(&chain->random, stride, v.noise);
        PRC_SIMD_PICK(scan)(column, a, &v, work->tallying);
        const prc_row row = prc_layout_row(&chain->layout, j);
        prc_chain_tally_signs(lane, work, &row, v.positive, v.negative);
        prc_column_close(column, lane->precision,
                         prc_random_gamma(&chain->random, lane->data.n / 2 + 1) * 2 / a);
        status = prc_chain_heed(context, work, j);
    }
    if (status == PRECISIO_OK) {
        for (int j = 0; j < p; j++) {
            v.weights[j] = prior->diagonal_rate;
        }
        prc_pairs_update(
            chain, 0, column,
            &(prc_pair_prior){PAIR_SQUARE, v.weights, prior->log_density, NULL, chain});
    }
    return status;
}
