#include "observe/group.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "base/moments.h"
#include "base/vector.h"

static void *take(prc_arena *arena, const void *source, size_t count, size_t size)
{
    void *array = prc_arena_take(arena, count, size);
    return array && source && count > 0 ? memcpy(array, source, count * size) : array;
}

#define BIND_IN(owner, field, count)                                                               \
    (owner)->field = take(arena, source ? source->field : NULL, count, sizeof *(owner)->field)

static void bind_cells(prc_cells *cells, const prc_cells *source, size_t p, prc_arena *arena)
{
    BIND_IN(cells, first, p + 1);
    BIND_IN(cells, row, cells->count);
    BIND_IN(cells, level, cells->count);
    BIND_IN(cells, value, cells->count);
    BIND_IN(cells, intervals, cells->count > 0 ? p * PRC_LEVELS : 0);
    BIND_IN(cells, unitless, p);
}

static void bind_panel(prc_panel *panel, const prc_panel *source, size_t p, prc_arena *arena)
{
    const size_t rows = (size_t)panel->rows, subjects = (size_t)panel->subjects;
    BIND_IN(panel, subject, rows);
    BIND_IN(panel, follows, rows);
    BIND_IN(panel, departures, rows * p);
    BIND_IN(panel, means, subjects * p);
    BIND_IN(panel, units, p);
    bind_cells(&panel->cells, source ? &source->cells : NULL, p, arena);
    BIND_IN(panel, totals.directions, p * panel->totals.count);
    BIND_IN(panel, within.basis, rows * panel->within.terms);
    BIND_IN(panel, within.slopes, p * panel->within.terms);
    BIND_IN(panel, between.basis, subjects * panel->between.terms);
    BIND_IN(panel, between.slopes, p * panel->between.terms);
    BIND_IN(panel, lags.effects, p * p);
    BIND_IN(panel, lags.chances, p * p);
    BIND_IN(panel, lags.units, p);
    BIND_IN(panel, lags.spreads, p);
    for (int level = 0; level < PRC_PANEL_LEVELS; level++) {
        BIND_IN(panel, priors[level].variances, p);
    }
}

void prc_group_bind(prc_group *group, const prc_group *source, prc_arena *arena)
{
#define BIND(field, count) BIND_IN(group, field, count)
    const prc_latent *latent = &group->latent;
    const size_t p = (size_t)group->p, rows = (size_t)latent->rows;
    const size_t listed = group->layout.listed;
    if (listed > 0) {
        BIND(layout.first, p + 1);
        BIND(layout.other, listed);
        BIND(layout.twin, listed);
        BIND(products.first, group->products.count > 0 ? p + 1 : 0);
        BIND(products.values, group->products.count);
    } else {
        BIND(scatter, prc_square(group->p));
    }
    BIND(scale, p);
    BIND(hidden.loadings, p * group->hidden.held);
    BIND(hidden.told, group->hidden.held);
    BIND(hidden.scores, (size_t)group->rows * group->hidden.held);
    if (group->unseen) {
        BIND(unseen, listed > 0 ? listed : prc_square(group->p));
    }
    if (rows > 0) {
        BIND(latent.residuals, rows * p);
        BIND(latent.roots, rows);
        if (latent->weights) {
            BIND(latent.weights, rows);
        }
        bind_cells(&group->latent.cells, source ? &source->latent.cells : NULL, p, arena);
        BIND(latent.predictors.block, rows);
        BIND(latent.predictors.basis, rows * latent->predictors.terms);
        BIND(latent.totals.directions, p * latent->totals.count);
    }
    if (latent->panel.rows > 0) {
        bind_panel(&group->latent.panel, source ? &source->latent.panel : NULL, p, arena);
    }
#undef BIND
}

void prc_group_copy(prc_pool *pool, prc_group source, prc_group *group)
{
    prc_arena arena = {0};
    source.products.count = 0;
    *group = source;
    prc_group_bind(group, &source, &arena);
    if (prc_arena_allocate(&arena, pool)) {
        *group = source;
        prc_group_bind(group, &source, &arena);
    }
}

/* Multiplies each row by the root of its survey weight, or divides it again. */
static void weigh(prc_group *group, bool back)
{
    enum { BLOCK = 256 };
    double roots[BLOCK];
    for (int first = 0; group->latent.weights && first < group->rows; first += BLOCK) {
        const int count = group->rows - first < BLOCK ? group->rows - first : BLOCK;
        for (int i = 0; i < count; i++) {
            const double weight = group->latent.weights[first + i];
            roots[i] = sqrt(back ? 1 / weight : weight);
        }
        for (int j = 0; j < group->p; j++) {
            double *residuals = prc_group_residuals(group, j) + first;
            for (int i = 0; i < count; i++) {
                residuals[i] *= roots[i];
            }
        }
    }
}

void prc_group_multiply(const prc_group *group, const prc_row *row)
{
    const size_t count = (size_t)row->count;
    float *square = prc_group_square(group, row->j);
    double products[PRC_LONGEST_ROW];
    for (size_t k = 0; k < count; k++) {
        prc_vector()->dots((size_t)group->rows, prc_group_residuals(group, prc_row_other(row, k)),
                           group->latent.residuals, (int)k + 1, row->others, products);
        products[k] *= 1 + PRC_PRODUCTS_RIDGE;
        for (size_t l = 0; l <= k; l++) {
            square[k * count + l] = square[l * count + k] = (float)products[l];
        }
    }
}

void prc_group_rescatter(prc_group *group)
{
    if (group->scatter) {
        weigh(group, false);
        prc_matrix_gram(group->p, group->rows, group->latent.residuals, group->scatter);
        weigh(group, true);
    }
    for (size_t e = 0; group->scatter && prc_group_has_lags(group) && e < prc_square(group->p);
         e++) {
        group->scatter[e] *= group->latent.panel.worth;
    }
    for (int j = 0; group->products.count > 0 && j < group->p; j++) {
        const prc_row row = prc_layout_row(&group->layout, j);
        prc_group_multiply(group, &row);
    }
}

double prc_group_squares(const prc_group *group, int j)
{
    return group->scatter ? group->scatter[(size_t)j * (group->p + 1)]
           : group->products.count > 0
               ? *prc_group_square(group, j)
               : prc_vector()->dot((size_t)group->rows, prc_group_residuals(group, j),
                                   prc_group_residuals(group, j));
}

void prc_group_products(const prc_group *group, const prc_row *row, int k, double *products)
{
    if (group->scatter) {
        memcpy(products, group->scatter + (size_t)k * group->p,
               (size_t)group->p * sizeof *products);
    } else if (group->products.count > 0) {
        const float *own = prc_group_square(group, row->j) + k * row->count;
        for (int l = 0; l < row->count; l++) {
            products[l] = own[l];
        }
    } else {
        prc_vector()->dots((size_t)group->rows, prc_group_residuals(group, row->others[k]),
                           group->latent.residuals, row->count, row->others, products);
    }
}

int prc_center_blocks(const prc_predictors *predictors, int count, double *x)
{
    const int *block = predictors->block;
    int filled = 0;
    for (int first = 0, end = 0; predictors->blocks > 0 && first < count; first = end) {
        bool any = false;
        for (; end < count && block[end] == block[first]; end++) {
            any |= !isnan(x[end]);
        }
        prc_center(end - first, x + first);
        filled += any;
    }
    return filled;
}
