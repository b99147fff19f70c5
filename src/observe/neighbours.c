#include "observe/neighbours.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "base/vector.h"

/* With this many more rows than variables, the full regression gives K_jj to within 15%. */
enum { SPARE_ROWS = 100, ROWS_PER_NEIGHBOUR = 4 };

/* A residual this small a share of its variable counts as none. Through the prior's scales this
 * also keeps the precision of an exact copy within what doubles can invert. */
static const double NEGLIGIBLE = 1e-5;

/* Its vectors run over the response's row of the layout. */
typedef struct regression {
    const prc_group *group;
    prc_layout layout;
    prc_row row;
    int j;           /* the response's place in the row */
    double *squares; /* of every variable */
    double *total;   /* each one's sum of squares */
    double *left;    /* of that, after the predictors so far */
    double *cross;   /* the same, of its product with the response */
    double *basis;   /* each one's product with the orthonormalised predictors */
    /* Row k of the triangle has predictor k's products with the orthonormalised ones up to it. */
    double triangle[PRC_MOST_NEIGHBOURS][PRC_MOST_NEIGHBOURS], slopes[PRC_MOST_NEIGHBOURS];
    int predictors, neighbours[PRC_MOST_NEIGHBOURS];
} regression;

static bool new_regression(prc_pool *pool, const prc_group *group, regression *r)
{
    const prc_layout layout = prc_group_layout(group);
    const size_t longest = (size_t)prc_layout_longest(&layout);
    *r = (regression){.group = group,
                      .layout = layout,
                      .squares = PRC_NEW(pool, double, group->p),
                      .total = PRC_NEW(pool, double, longest),
                      .left = PRC_NEW(pool, double, longest),
                      .cross = PRC_NEW(pool, double, longest),
                      .basis = PRC_NEW(pool, double, PRC_MOST_NEIGHBOURS *longest)};
    for (int j = 0; !pool->failed && j < group->p; j++) {
        r->squares[j] = prc_group_squares(group, j);
    }
    return !pool->failed;
}

static void open_regression(regression *r, int j)
{
    r->row = prc_layout_row(&r->layout, j);
    r->j = r->row.diagonal;
    r->predictors = 0;
    for (int k = 0; k < r->row.count; k++) {
        r->left[k] = r->total[k] = r->squares[prc_row_other(&r->row, k)];
    }
    prc_group_products(r->group, j, &r->row, r->cross);
}

/* The next row of the basis holds a new predictor's products, with the others taken out. */
static void add_predictor(regression *r, double squares)
{
    const int p = r->row.count;
    r->triangle[r->predictors][r->predictors] = sqrt(squares);
    double *row = r->basis + (size_t)r->predictors++ * p;
    const double factor = 1 / sqrt(squares), response = row[r->j] * factor;
    for (int l = 0; l < p; l++) {
        row[l] *= factor;
        r->left[l] -= row[l] * row[l];
        r->cross[l] -= row[l] * response;
    }
    r->left[r->j] = fmax(r->left[r->j], NEGLIGIBLE * r->total[r->j]);
}

static int best_candidate(const regression *r, double *gain)
{
    int best = -1;
    *gain = 0;
    for (int i = 0; i < r->row.count; i++) {
        if (r->cross[i] * r->cross[i] > *gain * r->left[i] && i != r->j &&
            r->left[i] > NEGLIGIBLE * r->total[i] &&
            !(r->group->unseen && r->group->unseen[r->row.first + i])) {
            *gain = r->cross[i] * r->cross[i] / r->left[i];
            best = i;
        }
    }
    return best;
}

/* Among p variables of noise, one passes 2 log p + 2 about once in ten regressions. With few rows
 * such a neighbour would seem to explain nearly all, so the threshold rises to that for all pairs.
 */
static double threshold(const prc_group *group)
{
    const double usual = 2 * log(group->p) + 2, share = fmin(usual / fmax(group->freedom, 1), 1);
    return usual + 2 * log(group->p) * share * share;
}

static void add_neighbours(regression *r)
{
    const prc_group *group = r->group;
    const size_t p = (size_t)r->row.count;
    while (r->predictors < PRC_MOST_NEIGHBOURS &&
           r->predictors < group->freedom / ROWS_PER_NEIGHBOUR) {
        double gain;
        const int i = best_candidate(r, &gain);
        const double now = r->left[r->j], rest = fmax(now - gain, NEGLIGIBLE * r->total[r->j]);
        if (i < 0 ||
            !((group->freedom - r->predictors - 2) * log(now / rest) >= threshold(group))) {
            break;
        }
        double *row = r->basis + r->predictors * p;
        prc_group_products(group, prc_row_other(&r->row, i), &r->row, row);
        double *overlap = r->triangle[r->predictors];
        for (const double *earlier = r->basis; earlier < row; earlier += p) {
            *overlap++ = earlier[i];
            prc_vector()->axpy(p, -earlier[i], earlier, row);
        }
        r->neighbours[r->predictors] = i;
        add_predictor(r, r->left[i]);
    }
}

/* Selects variable j's neighbours, and finds all slopes from the last one back.
 * Returns the precision of the errors. */
static double regress(regression *r, int j)
{
    open_regression(r, j);
    const size_t p = (size_t)r->row.count;
    add_neighbours(r);
    for (int m = r->predictors - 1; m >= 0; m--) {
        double rest = r->basis[m * p + r->j];
        for (int k = m + 1; k < r->predictors; k++) {
            rest -= r->triangle[k][m] * r->slopes[k];
        }
        r->slopes[m] = rest / r->triangle[m][m];
    }
    return r->total[r->j] > 0 ? (r->group->n - r->predictors) / r->left[r->j] : 1;
}

static void write_row(const regression *r, double precision, prc_sparse_matrix *matrix)
{
    const size_t first = matrix->first[r->row.j];
    for (int m = 0; m < r->predictors; m++) {
        matrix->value[first + m] = -precision * r->slopes[m];
        matrix->column[first + m] = prc_row_other(&r->row, r->neighbours[m]);
    }
    matrix->diagonal[r->row.j] = precision;
    matrix->first[r->row.j + 1] = first + r->predictors;
}

precisio_status prc_neighbours_select(prc_context *context, const prc_group *group,
                                      prc_sparse_matrix *regressions)
{
    prc_pool pool = {0};
    regression r;
    const bool ready = new_regression(&pool, group, &r);
    for (int j = 0; ready && j < group->p; j++) {
        write_row(&r, regress(&r, j), regressions);
    }
    prc_pool_free(&pool);
    return ready ? prc_progress(context, 0) : PRC_NO_MEMORY(context);
}

precisio_status prc_neighbours_complete(prc_context *context, const prc_group *group,
                                        double *diagonal)
{
    const int p = group->p;
    if (group->freedom - p < SPARE_ROWS || prc_group_is_wide(group)) {
        return PRECISIO_OK;
    }
    prc_pool pool = {0};
    double *inverse = PRC_NEW(&pool, double, prc_square(p));
    const bool inverted = inverse && prc_matrix_invert(p, group->scatter, inverse, NULL);
    for (size_t j = 0; inverted && j < (size_t)p; j++) {
        diagonal[j] = (group->n - p + 1) *
                      fmin(inverse[j * p + j], 1 / (NEGLIGIBLE * group->scatter[j * p + j]));
    }
    prc_pool_free(&pool);
    return inverse ? PRECISIO_OK : PRC_NO_MEMORY(context);
}
