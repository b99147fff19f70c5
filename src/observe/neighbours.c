#include "observe/neighbours.h"

#include <math.h>
#include <string.h>

#include "base/forward.h"
#include "base/matrix.h"

/* With this many more rows than variables, the full regression gives K_jj to within 15%. */
enum { SPARE_ROWS = 100, ROWS_PER_NEIGHBOUR = 4 };

/* A residual this small a share of its variable counts as none. Through the prior's scales this
 * also keeps the precision of an exact copy within what doubles can invert. */
static const double NEGLIGIBLE = 1e-5;

/* The candidates are the response's row of the layout, and it is among them. */
typedef struct regression {
    const prc_group *group;
    prc_layout layout;
    prc_row row;
    double *squares; /* of every variable */
    prc_forward fit;
    int neighbours[PRC_MOST_NEIGHBOURS];
    double slopes[PRC_MOST_NEIGHBOURS];
} regression;

static bool new_regression(prc_pool *pool, const prc_group *group, regression *r)
{
    const prc_layout layout = prc_group_layout(group);
    const size_t longest = (size_t)prc_layout_longest(&layout);
    *r = (regression){.group = group,
                      .layout = layout,
                      .squares = PRC_NEW(pool, double, group->p),
                      .fit = {.left = PRC_NEW(pool, double, longest),
                              .cross = PRC_NEW(pool, double, longest),
                              .least = PRC_NEW(pool, double, longest),
                              .basis = PRC_NEW(pool, double, PRC_MOST_NEIGHBOURS *longest)}};
    for (int j = 0; !pool->failed && j < group->p; j++) {
        r->squares[j] = prc_group_squares(group, j);
    }
    return !pool->failed;
}

static void open_regression(regression *r, int j)
{
    const prc_group *group = r->group;
    const prc_row *row = &r->row;
    r->row = prc_layout_row(&r->layout, j);
    r->fit.count = row->count;
    r->fit.chosen = 0;
    r->fit.residual = r->squares[j];
    for (int k = 0; k < row->count; k++) {
        const bool barred = k == row->diagonal || (group->unseen && group->unseen[row->first + k]);
        r->fit.left[k] = group->products.count > 0
                             ? prc_group_square(group, j)[k * (row->count + 1)]
                             : r->squares[prc_row_other(row, k)];
        r->fit.least[k] = barred ? INFINITY : NEGLIGIBLE * r->fit.left[k];
    }
    prc_group_products(group, row, row->diagonal, r->fit.cross);
}

/* Among p variables of noise, one passes 2 log p + 2 about once in ten regressions. With few rows
 * such a neighbour would seem to explain nearly all, so the threshold rises to that for all pairs.
 */
static double threshold(const prc_group *group)
{
    const double usual = 2 * log(group->p) + 2, share = fmin(usual / fmax(group->freedom, 1), 1);
    return usual + 2 * log(group->p) * share * share;
}

/* Returns what is left of the response. */
static double add_neighbours(regression *r)
{
    const prc_group *group = r->group;
    prc_forward *fit = &r->fit;
    const double least = NEGLIGIBLE * fit->residual;
    while (fit->chosen < PRC_MOST_NEIGHBOURS && fit->chosen < group->freedom / ROWS_PER_NEIGHBOUR) {
        double gain;
        const int k = prc_forward_best(fit, &gain);
        const double ratio = fit->residual / fmax(fit->residual - gain, least);
        if (k < 0 || !((group->freedom - fit->chosen - 2) * log(ratio) >= threshold(group))) {
            break;
        }
        prc_group_products(group, &r->row, k, prc_forward_next(fit));
        r->neighbours[fit->chosen] = k;
        prc_forward_add(fit, k);
    }
    return fmax(fit->residual, least);
}

/* Selects variable j's neighbours, and finds all slopes from the last one back.
 * Returns the precision of the errors. */
static double regress(regression *r, int j)
{
    open_regression(r, j);
    const double left = add_neighbours(r);
    for (int m = r->fit.chosen - 1; m >= 0; m--) {
        const double *basis = r->fit.basis + (size_t)m * r->row.count;
        double rest = basis[r->row.diagonal];
        for (int k = m + 1; k < r->fit.chosen; k++) {
            rest -= basis[r->neighbours[k]] * r->slopes[k];
        }
        r->slopes[m] = rest / basis[r->neighbours[m]];
    }
    return left > 0 ? (r->group->n - r->fit.chosen) / left : 1;
}

static void write_row(const regression *r, double precision, prc_sparse_matrix *matrix)
{
    const size_t first = matrix->first[r->row.j];
    for (int m = 0; m < r->fit.chosen; m++) {
        matrix->value[first + m] = -precision * r->slopes[m];
        matrix->column[first + m] = prc_row_other(&r->row, r->neighbours[m]);
    }
    matrix->diagonal[r->row.j] = precision;
    matrix->first[r->row.j + 1] = first + r->fit.chosen;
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
