/* One condition's column is a lasso in b = -g / h: it minimises b'W b / 2 - s'b + sum a_i |b_i| /
 * n. Exact solves on the nonzero terms of b are quick, and strong correlations do not slow them. */
#include <math.h>

#include "base/simd.h"
#include "base/vector.h"
#include "solver/ascent.h"

enum { MAX_ROUNDS = 30 };

/* Solves for b with its signs held, and drops the terms that change sign until none does. */
static bool solve_signed(prc_ascent *a, int j, prc_terms *b)
{
    const prc_layer *layer = a->layers;
    const double *s = layer->covariance + j * a->p, *lasso = layer->lasso + j * a->p;
    double *slope = a->terms.value;
    for (int before = -1; before != b->count;) {
        before = b->count;
        for (int t = 0; t < before; t++) {
            slope[t] = a->screened[j] ? copysign(lasso[b->index[t]], b->value[t]) / layer->n : 0;
            b->value[t] = s[b->index[t]] - slope[t];
        }
        if (!a->kernels->solve(layer->w.matrix, layer->w.stride, b, a->work)) {
            return false;
        }
        b->count = 0;
        for (int t = 0; t < before; t++) {
            if (slope[t] == 0 || (slope[t] > 0) == (b->value[t] > 0)) {
                b->index[b->count] = b->index[t];
                b->value[b->count++] = b->value[t];
            }
        }
    }
    return true;
}

/* Takes a coordinate step in each zero of b that is not optimal. Returns their squared residuals.
 */
static double add_terms(prc_ascent *a, int j, prc_terms *b)
{
    const prc_layer *layer = a->layers;
    const double *s = layer->covariance + j * a->p, *lasso = layer->lasso + j * a->p;
    const int count =
        a->kernels->exceeding(a->p, s, layer->target, 1 / layer->n, lasso, a->candidates);
    double residuals = 0;
    for (int t = 0; t < b->count; t++) {
        a->listed[b->index[t]] = true;
    }
    for (int k = 0; k < count; k++) {
        const int i = a->candidates[k];
        const double gap = s[i] - layer->target[i], excess = fabs(gap) - lasso[i] / layer->n;
        if (i != j && !a->listed[i] && excess > 0) {
            const double *row = layer->w.matrix + i * layer->w.stride;
            const double value = copysign(excess, gap) / row[i];
            prc_strip_refresh(&layer->w, i);
            prc_vector()->axpy((size_t)a->p, value, row, layer->target);
            b->index[b->count] = i;
            b->value[b->count++] = value;
            residuals += excess * layer->diagonal[i] * excess * layer->diagonal[j];
        }
    }
    for (int t = 0; t < b->count; t++) {
        a->listed[b->index[t]] = false;
    }
    return residuals;
}

/* Sets h from the variance that b leaves unexplained. Returns false if it leaves none. */
static bool set_diagonal(const prc_ascent *a, int j, const prc_terms *b)
{
    const prc_layer *layer = a->layers;
    const int at = j * a->p + j;
    const double variance = layer->covariance[at] + layer->lasso[at] / layer->n + layer->ridge[j];
    double pivot = variance;
    for (int t = 0; t < b->count; t++) {
        pivot -= b->value[t] * layer->target[b->index[t]];
    }
    layer->target[j] = variance;
    layer->diagonal[j] = 1 / pivot;
    return pivot > PRC_LEAST_PIVOT * variance;
}

static bool find_coefficients(prc_ascent *a, int j, prc_terms *b)
{
    const prc_layer *layer = a->layers;
    for (int round = 0; round < MAX_ROUNDS && solve_signed(a, j, b); round++) {
        a->kernels->combine(b, layer->w.matrix, layer->w.stride, prc_padded(a->p), layer->target);
        if (!set_diagonal(a, j, b)) {
            return false;
        }
        if (!a->screened[j] || add_terms(a, j, b) <= a->slack) {
            return set_diagonal(a, j, b);
        }
    }
    return false;
}

bool prc_column_solve_directly(prc_ascent *a, int j)
{
    const prc_layer *layer = a->layers;
    const double before = layer->diagonal[j];
    prc_terms *b = &layer->columns[j];
    for (int t = 0; t < b->count; t++) {
        prc_strip_refresh(&layer->w, b->index[t]);
        b->value[t] = -b->value[t]; /* only the signs are read */
    }
    if (!find_coefficients(a, j, b)) {
        layer->diagonal[j] = before;
        b->count = 0;
        return false;
    }
    for (int t = 0; t < b->count; t++) {
        b->value[t] *= -layer->diagonal[j];
    }
    return true;
}
