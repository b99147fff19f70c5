/* A score is a variable plus noise. In a regression, noise in the response only costs information,
 * but noise in a predictor shrinks its slope, and hands the rest to the predictor's neighbours. So
 * each predictor is replaced by what the scores of all the row's predictors say of it (regression
 * calibration: Carroll et al. 2006). */
#include "observe/products.h"

#include <math.h>

#include "base/blas.h"
#include "base/matrix.h"

/* A score's ties to the others are half trusted when its signal is worth this many rows for each
 * (Staiger and Stock 1997). */
static const double ROWS_EACH = 10;

/* Matrices as large as the longest row's, and vectors. */
typedef struct calibration {
    double *square, *weights, *spare, *lengths, *trust;
} calibration;

/* With C the scores' correlations, N their noise and A^2 = I - N, the predictors are the scores
 * times (I - inv(C) N) inv(A). Where the rows say little of C it is shrunk towards I. The response
 * is on the scale of its own signal, so its slopes are larger by 1 / A. */
static void calibrate(const prc_group *group, const prc_row *row, const calibration *c,
                      float *products)
{
    const int m = row->count;
    const double one = 1, zero = 0;
    for (int k = 0; k < m; k++) {
        const double worth = group->n * pow(group->signal[prc_row_other(row, k)], 2);
        c->lengths[k] = fmax(sqrtf(products[k * m + k]), 1e-100);
        c->trust[k] = k > 0 ? sqrt(worth / (worth + ROWS_EACH * m)) / c->lengths[k] : 0;
    }
    for (int e = 0; e < m * m; e++) {
        c->square[e] = products[e];
        c->weights[e] = e / m == e % m ? 1 : products[e] * c->trust[e / m] * c->trust[e % m];
    }
    prc_matrix_invert(m, c->weights, c->weights, NULL);
    for (int k = 1; k < m; k++) {
        const double share = group->signal[prc_row_other(row, k)];
        const double factor = sqrt(group->signal[row->j] / share) * c->lengths[k];
        for (int l = 1; l < m; l++) {
            double *weight = &c->weights[k * m + l];
            *weight = ((k == l) - *weight * (1 - share)) * factor / c->lengths[l];
        }
    }
    dgemm_("N", "N", &m, &m, &m, &one, c->square, &m, c->weights, &m, &zero, c->spare, &m, 1, 1);
    dgemm_("T", "N", &m, &m, &m, &one, c->weights, &m, c->spare, &m, &zero, c->square, &m, 1, 1);
    for (int e = 0; e < m * m; e++) {
        products[e] = (float)(c->square[e] * (e / m == e % m ? 1 + PRC_PRODUCTS_RIDGE : 1));
    }
}

precisio_status prc_products_new(prc_context *context, prc_pool *pool, prc_group *group)
{
    precisio_status status;
    prc_pool scratch = {0};
    const int p = group->p, longest = group->signal ? group->layout.longest : 0;
    const calibration c = {PRC_NEW(&scratch, double, prc_square(longest)),
                           PRC_NEW(&scratch, double, prc_square(longest)),
                           PRC_NEW(&scratch, double, prc_square(longest)),
                           PRC_NEW(&scratch, double, longest), PRC_NEW(&scratch, double, longest)};
    size_t *first = PRC_NEW(pool, size_t, p + 1);
    PRC_TRY(PRC_CHECK(context, &scratch));
    PRC_TRY(PRC_CHECK(context, pool));
    for (int j = 0; j < p; j++) {
        first[j + 1] = first[j] + prc_square(prc_layout_row(&group->layout, j).count);
    }
    group->products = (prc_products){first[p], first, PRC_NEW(pool, float, first[p])};
    PRC_TRY(PRC_CHECK(context, pool));
    for (int j = 0; j < p; j++) {
        const prc_row row = prc_layout_row(&group->layout, j);
        prc_group_multiply(group, &row);
        if (group->signal) {
            calibrate(group, &row, &c, prc_group_square(group, j));
        }
        PRC_TRY(prc_progress(context, 1));
    }
done:
    prc_pool_free(&scratch);
    return status;
}
