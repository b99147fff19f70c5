/* How many hidden factors a table's model has room for, and those that are not sampled. */
#include "observe/hidden.h"

#include <math.h>
#include <string.h>

#include "base/eigen.h"
#include "base/matrix.h"
#include "base/vector.h"

/* Unasked, there is room for so many factors, with so many variables and rows for each. Those that
 * the table does not need shrink away. */
enum { USUAL_FACTORS = 15, VARIABLES_EACH = 3, ROWS_EACH = 4 };

/* What a few variables share is their network, and so is what items share. It turns into a nuisance
 * as the measured variables, less the items, rise from the first number to the second. */
static const double ALL_NETWORK = 10, ALL_NUISANCE = 20;

precisio_status prc_hidden_allow(prc_context *context, int asked, int items, int count,
                                 prc_group *groups)
{
    const int p = groups->p;
    double rows = INFINITY;
    for (int g = 0; g < count; g++) {
        rows = fmin(rows, groups[g].freedom);
    }
    if (asked > fmin(p, rows) / 2) {
        return PRC_REFUSE(context,
                          "--hidden is %d, but it can be at most half the variables and half the "
                          "rows of a group: give at most %d",
                          asked, (int)(fmin(p, rows) / 2));
    }
    const double usual = fmin(USUAL_FACTORS, fmin((double)p / VARIABLES_EACH, rows / ROWS_EACH));
    const double share = (p - 2 * items - ALL_NETWORK) / (ALL_NUISANCE - ALL_NETWORK);
    const bool given = asked != PRC_HIDDEN_AUTO;
    for (int g = 0; g < count; g++) {
        groups[g].hidden = (prc_hidden){.drawn = given ? asked : (int)usual,
                                        .misfit = asked != 0,
                                        .nuisance = given ? 1 : fmin(fmax(share, 0), 1)};
    }
    return PRECISIO_OK;
}

/* The leading principal components of all rows: their sums of squares, and p weights for each. The
 * eigenvalues are those of X'X or XX', whichever is smaller. */
static precisio_status find_components(prc_context *context, int group_count,
                                       const prc_group *groups, int count, double *squares,
                                       double *weights)
{
    precisio_status status;
    prc_pool pool = {0};
    const int p = groups->p;
    int rows = 0;
    for (int g = 0; g < group_count; g++) {
        rows += groups[g].rows;
    }
    const int size = rows < p ? rows : p;
    double *x = PRC_NEW(&pool, double, (size_t)rows *p);
    double *products = PRC_NEW(&pool, double, prc_square(size));
    double *vectors = rows < p ? PRC_NEW(&pool, double, count *rows) : weights;
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int g = 0, first = 0; g < group_count; first += groups[g++].rows) {
        for (int j = 0; j < p; j++) {
            memcpy(x + (size_t)j * rows + first, prc_group_residuals(&groups[g], j),
                   groups[g].rows * sizeof *x);
        }
    }
    if (rows < p) {
        prc_matrix_scatter(p, rows, x, products);
    } else {
        prc_matrix_gram(p, rows, x, products);
    }
    PRC_TRY(prc_eigen_leading(context, size, products, count, squares, vectors));
    for (int f = 0; rows < p && f < count; f++) {
        for (int j = 0; squares[f] > 0 && j < p; j++) {
            weights[f * p + j] = prc_vector()->dot(rows, x + (size_t)j * rows, vectors + f * rows) /
                                 sqrt(squares[f]);
        }
    }
done:
    prc_pool_free(&pool);
    return status;
}

/* Scales a component of the residuals by `kept`, and makes the rest a factor. */
static void hold_factor(prc_group *group, const double *weights, double kept)
{
    const prc_vector_kernels *vector = prc_vector();
    const size_t p = (size_t)group->p, rows = (size_t)group->rows, f = (size_t)group->hidden.held++;
    double *scores = group->hidden.scores + f * rows;
    vector->combine(rows, (prc_weighted){group->p, weights, group->latent.residuals, rows, NULL}, 1,
                    scores);
    const double spread =
        sqrt(vector->dot(rows, scores, scores) / prc_group_plain_rows(group) * (1 - kept * kept));
    for (size_t i = 0; i < rows; i++) {
        scores[i] *= spread > 0 ? (1 - kept) / spread : 0;
    }
    for (size_t j = 0; j < p; j++) {
        group->hidden.loadings[f * p + j] = spread * weights[j];
        vector->axpy(rows, -spread * weights[j], scores, prc_group_residuals(group, (int)j));
    }
}

precisio_status prc_hidden_hold(prc_context *context, prc_pool *pool, int group_count,
                                prc_group *groups)
{
    precisio_status status;
    const int p = groups->p, count = groups->hidden.drawn;
    prc_pool scratch = {0};
    double *squares = PRC_NEW(&scratch, double, count + 1);
    double *weights = PRC_NEW(&scratch, double, (size_t)(count + 1) * p);
    PRC_TRY(PRC_CHECK(context, &scratch));
    PRC_TRY(find_components(context, group_count, groups, count + 1, squares, weights));
    for (prc_group *group = groups; group < groups + group_count; group++) {
        group->hidden =
            (prc_hidden){.nuisance = group->hidden.nuisance, .told = PRC_NEW(pool, double, count)};
        group->hidden.loadings = PRC_NEW(pool, double, (size_t)count *p);
        group->hidden.scores = PRC_NEW(pool, double, (size_t)count * group->rows);
        PRC_TRY(PRC_CHECK(context, pool));
        for (int f = 0; f < count; f++) {
            const double told = squares[f] > 0 ? 1 - fmax(squares[count], 0) / squares[f] : 0;
            group->hidden.told[f] = told;
            hold_factor(group, weights + (size_t)f * p, sqrt(1 - told));
        }
        prc_group_rescatter(group);
    }
done:
    prc_pool_free(&scratch);
    return status;
}

void prc_hidden_release(prc_group *group)
{
    const size_t p = (size_t)group->p, rows = (size_t)group->rows;
    for (size_t f = 0; f < (size_t)group->hidden.held; f++) {
        prc_vector()->spread(rows, group->hidden.scores + f * rows, group->p,
                             group->hidden.loadings + f * p, group->latent.residuals);
    }
    group->hidden.drawn = group->hidden.held;
    group->hidden.held = 0;
}
