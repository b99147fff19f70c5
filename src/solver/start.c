/* The ascent's memory, and the three points that it can start from. */
#include <math.h>
#include <string.h>

#include "base/simd.h"
#include "base/vector.h"
#include "solver/ascent.h"
#include "solver/face.h"

/* The least ridge to start with, as a share of each variance. */
static const double FIRST_RIDGE = 0.1;

static prc_layer layer_new(prc_pool *pool, const prc_problem *problem, int c, int stride)
{
    const int p = problem->p;
    const prc_layer layer = {.n = prc_problem_weight(problem, c),
                             .covariance = problem->covariance + c * prc_square(p),
                             .lasso = problem->lasso + c * prc_square(p),
                             .w = {PRC_NEW(pool, double, (p * stride)), stride, 0, 0},
                             .columns = PRC_NEW(pool, prc_terms, p),
                             .diagonal = PRC_NEW(pool, double, stride),
                             .ridge = PRC_NEW(pool, double, p),
                             .target = PRC_NEW(pool, double, stride)};
    const prc_terms all = prc_terms_new(pool, p * p);
    for (int j = 0; !pool->failed && j < p; j++) {
        layer.columns[j] = (prc_terms){0, all.index + j * p, all.value + j * p};
    }
    return layer;
}

prc_ascent prc_ascent_new(prc_pool *pool, const prc_problem *problem)
{
    const int p = problem->p;
    const int stride = prc_padded(p) | PRC_LANES; /* an odd multiple spreads over the cache */
    prc_ascent a = {.problem = problem,
                    .kernels = prc_solver_kernels_pick(),
                    .p = p,
                    .layers = PRC_NEW(pool, prc_layer, problem->conditions),
                    .screened = PRC_NEW(pool, bool, p),
                    .listed = PRC_NEW(pool, bool, p),
                    .candidates = PRC_NEW(pool, int, p),
                    .terms = prc_terms_new(pool, p),
                    .face = prc_face_new(pool, problem)};
    a.work = a.face ? a.face->blocks : NULL;
    for (int c = 0; !pool->failed && c < problem->conditions; c++) {
        a.layers[c] = layer_new(pool, problem, c, stride);
    }
    return a;
}

/* Shrinks S towards its diagonal as far as the lasso weights allow. That is a feasible W, and it is
 * positive definite if S is, or if no weight is zero. */
static void start_from_covariance(const prc_ascent *a, const prc_layer *layer)
{
    const int p = a->p;
    double shrinkage = layer->n;
    for (int j = 0; j < p && shrinkage > 0; j++) {
        for (int i = 0; i < j; i++) {
            const double size = fabs(layer->covariance[j * p + i]);
            if (layer->lasso[j * p + i] < shrinkage * size) {
                shrinkage = layer->lasso[j * p + i] / size;
            }
        }
    }
    for (int j = 0; j < p; j++) {
        double *row = layer->w.matrix + j * layer->w.stride;
        memset(row, 0, (size_t)p * sizeof *row);
        prc_vector()->axpy((size_t)p, 1 - shrinkage / layer->n, layer->covariance + j * p, row);
        row[j] = layer->covariance[j * p + j] + layer->lasso[j * p + j] / layer->n;
    }
}

double prc_ascent_variance(const prc_ascent *a, const prc_layer *layer, int j)
{
    const double own = layer->w.matrix[j * layer->w.stride + j];
    double unit = own;
    for (int c = 0; own <= 0 && c < a->problem->conditions; c++) {
        unit = fmax(unit, a->layers[c].w.matrix[j * layer->w.stride + j]);
    }
    return unit;
}

/* Raises the diagonal until W is positive definite. `work` holds p by p. */
static bool add_ridge(const prc_ascent *a, const prc_layer *layer, double *work)
{
    const int p = a->p, stride = layer->w.stride;
    for (int doublings = 0; doublings < 40; doublings += 2) {
        for (int j = 0; j < p; j++) {
            layer->ridge[j] = ldexp(FIRST_RIDGE, doublings) * prc_ascent_variance(a, layer, j);
            memcpy(work + j * p, layer->w.matrix + j * stride, (size_t)p * sizeof *work);
            work[j * p + j] += layer->ridge[j] / 2;
        }
        if (prc_matrix_cholesky(p, work, NULL)) {
            for (int j = 0; j < p; j++) {
                layer->w.matrix[j * stride + j] += layer->ridge[j];
            }
            return true;
        }
    }
    return false;
}

/* Marks the entries that column j starts with: those of `precision`, which may be NULL, and for one
 * condition all that have no penalty. */
static void mark_entries(prc_ascent *a, int j, const double *precision)
{
    const int p = a->p, conditions = a->problem->conditions;
    const double *lasso = a->layers->lasso + j * p;
    bool *listed = a->listed, screened = conditions > 1;
    for (int i = 0; conditions == 1 && i < p; i++) {
        listed[i] = lasso[i] == 0;
        screened |= lasso[i] > 0 && lasso[i] < INFINITY;
    }
    a->screened[j] = screened;
    for (int c = 0; precision && c < conditions; c++) {
        a->kernels->compress(p, precision + c * prc_square(p) + j * p, &a->terms);
        for (int t = 0; t < a->terms.count; t++) {
            listed[a->terms.index[t]] |= conditions > 1 || lasso[a->terms.index[t]] < INFINITY;
        }
    }
    listed[j] = true;
}

static void start_entry(const prc_ascent *a, int j, int i, const double *precision)
{
    double x[PRECISIO_MAX_GROUPS];
    for (int c = 0; c < a->problem->conditions; c++) {
        const prc_strip *w = &a->layers[c].w;
        x[c] = precision ? precision[c * prc_square(a->p) + j * a->p + i]
               : i == j  ? 1 / w->matrix[j * w->stride + j]
                         : 0;
    }
    prc_penalty_enforce(a->problem, j * a->p + i, x);
    for (int c = 0; c < a->problem->conditions; c++) {
        prc_terms *g = &a->layers[c].columns[j];
        if (i == j) {
            a->layers[c].diagonal[j] = x[c];
        } else {
            g->index[g->count] = i;
            g->value[g->count++] = x[c];
        }
    }
}

static void start_column(prc_ascent *a, int j, const double *precision)
{
    bool *listed = a->listed;
    for (int c = 0; c < a->problem->conditions; c++) {
        a->layers[c].columns[j].count = 0;
    }
    mark_entries(a, j, precision);
    for (int i = 0, p = a->p; i < p; i++) {
        if (listed[i]) {
            listed[i] = false;
            start_entry(a, j, i, precision);
        }
    }
}

bool prc_ascent_start(prc_ascent *a, prc_origin from, prc_solution *solution)
{
    for (int c = 0; c < a->problem->conditions; c++) {
        const prc_layer *layer = &a->layers[c];
        for (int j = 0; from == PRC_FROM_SOLUTION && j < a->p; j++) {
            memcpy(layer->w.matrix + j * layer->w.stride,
                   solution->covariance + c * prc_square(a->p) + j * a->p, a->p * sizeof(double));
        }
        if (from != PRC_FROM_SOLUTION) {
            start_from_covariance(a, layer);
        }
    }
    for (int c = 0; from == PRC_FROM_RIDGE && c < a->problem->conditions; c++) {
        if (!add_ridge(a, &a->layers[c], solution->covariance)) {
            return false;
        }
    }
    for (int j = 0; j < a->p; j++) {
        start_column(a, j, from == PRC_FROM_SOLUTION ? solution->precision : NULL);
    }
    return true;
}
