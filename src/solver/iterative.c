/* A column of any number of conditions. Ties hold between entries of G, not between regression
 * coefficients, so g and h are found together, by proximal Newton steps on the entries in use. */
#include <math.h>
#include <string.h>

#include "base/simd.h"
#include "base/vector.h"
#include "solver/ascent.h"
#include "solver/face.h"

enum { MAX_ROUNDS = 30, MAX_STEPS = 100, MOST = PRECISIO_MAX_GROUPS };

/* The model is exact but for the change in h. These bound that change, as a share of h: the most
 * that a step may take away, and the most that the last step may make. */
static const double LONGEST_FALL = 0.4, LAST_CHANGE = 0.02;

/* Steps that change h less than this, and no longer halve the residuals, are lost in rounding. */
static const double ROUNDED_CHANGE = 1e-10;

/* Lists the diagonal and every entry that some condition uses, and copies their values. */
static void read_column(prc_ascent *a, int j, int *place)
{
    prc_face *f = a->face;
    const int conditions = a->problem->conditions;
    f->row = f->column[0] = j;
    f->count = 1;
    for (int c = 0; c < conditions; c++) {
        const prc_terms *g = &a->layers[c].columns[j];
        for (int t = 0; t < g->count; t++) {
            const int i = g->index[t];
            if (!a->listed[i]) {
                a->listed[i] = true;
                f->column[place[i] = f->count++] = i;
            }
        }
    }
    f->width = prc_padded(f->count);
    memset(f->x, 0, (size_t)conditions * f->width * sizeof *f->x);
    for (int c = 0; c < conditions; c++) {
        const prc_terms *g = &a->layers[c].columns[j];
        f->x[c * f->width] = a->layers[c].diagonal[j];
        for (int t = 0; t < g->count; t++) {
            f->x[c * f->width + place[g->index[t]]] = g->value[t];
            a->listed[g->index[t]] = false;
        }
    }
}

static void gather_block(const prc_layer *layer, const prc_face *f, double *block)
{
    for (int t = 0; t < f->count; t++) {
        prc_strip_refresh(&layer->w, f->column[t]);
        const double *from = layer->w.matrix + f->column[t] * layer->w.stride;
        double *row = block + t * f->width;
        memset(row + f->width - PRC_LANES, 0, PRC_LANES * sizeof *row);
        for (int u = 0; u < f->count; u++) {
            row[u] = from[f->column[u]];
        }
    }
}

/* Expands the objective around x. With b = -g / h and w = W b, its Hessian in (h, g) is n / h
 * times W with a border: w, and b'w + 1 / (2 h) in the corner. Returns false if h has run off. */
static bool expand(prc_ascent *a, int c)
{
    prc_face *f = a->face;
    const prc_layer *layer = &a->layers[c];
    const double *s = layer->covariance + f->row * a->p;
    double *x = f->x + c * f->width, *gradient = f->gradient + c * f->width;
    double *block = prc_face_block(f, c), *stiffness = f->stiffness + c * f->width;
    const double h = x[0];
    double explained = 0;
    x[0] = 0;
    prc_face_multiply(f, c, -1 / h, x, gradient);
    x[0] = h;
    f->gain[c] = layer->n / h;
    for (int t = 1; t < f->count; t++) {
        const double w = block[t] = block[t * f->width] = gradient[t];
        explained -= x[t] * w;
        gradient[t] = layer->n * (s[f->column[t]] - w);
        stiffness[t] = f->gain[c] / layer->diagonal[f->column[t]];
    }
    block[0] = (explained + 0.5) / h;
    gradient[0] = layer->n / 2 * (s[f->row] + layer->ridge[f->row] - (1 + explained) / h);
    stiffness[0] = f->gain[c] / h / 2;
    const double inflation =
        fmax(1 + explained, h * layer->w.matrix[f->row * (layer->w.stride + 1)]);
    return h > 0 && explained > -0.5 && inflation < 1 / PRC_LEAST_PIVOT;
}

static bool minimise(prc_ascent *a, double slack)
{
    prc_face *f = a->face;
    const int conditions = a->problem->conditions, slots = conditions * f->width;
    double before = INFINITY;
    for (int step = 0; step < MAX_STEPS; step++) {
        double change = 0, length = 1;
        for (int c = 0; c < conditions; c++) {
            if (!expand(a, c)) {
                return false;
            }
        }
        memcpy(f->start, f->x, (size_t)slots * sizeof *f->x);
        const double residuals = prc_face_improve(f, slack);
        if (f->indefinite) {
            return false;
        }
        for (int c = 0; c < conditions; c++) {
            const double rise = f->x[c * f->width] / f->start[c * f->width] - 1;
            change = fmax(change, fabs(rise));
            length = rise < 0 ? fmin(length, -LONGEST_FALL / rise) : length;
        }
        for (int s = 0; length < 1 && s < slots; s++) {
            f->x[s] = f->start[s] + length * (f->x[s] - f->start[s]);
        }
        const bool rounded = residuals > before / 2 && change < ROUNDED_CHANGE;
        if (rounded || (residuals <= slack && change < LAST_CHANGE)) {
            break;
        }
        before = residuals;
    }
    return true;
}

static void write_column(prc_ascent *a, int c, int j)
{
    const prc_face *f = a->face;
    const prc_layer *layer = &a->layers[c];
    const double *x = f->x + c * f->width;
    prc_terms *g = &layer->columns[j];
    g->count = 0;
    for (int t = 1; t < f->count; t++) {
        g->index[g->count] = f->column[t];
        g->value[g->count] = x[t];
        a->terms.value[g->count] = -x[t] / x[0];
        g->count += x[t] != 0;
    }
    layer->diagonal[j] = x[0];
    a->kernels->combine(&(prc_terms){g->count, g->index, a->terms.value}, layer->w.matrix,
                        layer->w.stride, prc_padded(a->p), layer->target);
}

/* A coordinate step in an entry that is zero in every condition. Returns its squared residual. */
static double add_entry(prc_ascent *a, int j, int i)
{
    prc_quadratic q;
    double x[MOST], residuals = 0;
    for (int c = 0; c < a->problem->conditions; c++) {
        const prc_layer *layer = &a->layers[c];
        q.curvature[c] = layer->n * layer->w.matrix[i * layer->w.stride + i] / layer->diagonal[j];
        q.pull[c] = layer->n * (layer->target[i] - layer->covariance[j * a->p + i]);
    }
    prc_penalty_minimise(a->problem, j * a->p + i, &q, x);
    for (int c = 0; c < a->problem->conditions; c++) {
        const prc_layer *layer = &a->layers[c];
        prc_terms *g = &layer->columns[j];
        if (x[c] != 0) {
            const double excess = x[c] * q.curvature[c] / layer->n;
            prc_strip_refresh(&layer->w, i);
            prc_vector()->axpy((size_t)a->p, -x[c] / layer->diagonal[j],
                               layer->w.matrix + i * layer->w.stride, layer->target);
            g->index[g->count] = i;
            g->value[g->count++] = x[c];
            residuals += excess * layer->diagonal[i] * excess * layer->diagonal[j];
        }
    }
    return residuals;
}

/* Only an entry that some condition's lasso weight does not hold can leave zero. */
static double add_entries(prc_ascent *a, int j)
{
    const prc_face *f = a->face;
    double residuals = 0;
    for (int t = 0; t < f->count; t++) {
        a->listed[f->column[t]] = true;
    }
    for (int c = 0; c < a->problem->conditions; c++) {
        const prc_layer *layer = &a->layers[c];
        const int count =
            a->kernels->exceeding(a->p, layer->covariance + j * a->p, layer->target, 1 / layer->n,
                                  layer->lasso + j * a->p, a->candidates);
        for (int k = 0; k < count; k++) {
            if (!a->listed[a->candidates[k]]) {
                a->listed[a->candidates[k]] = true;
                residuals += add_entry(a, j, a->candidates[k]);
            }
        }
    }
    memset(a->listed, 0, (size_t)a->p * sizeof *a->listed);
    return residuals;
}

bool prc_column_solve_iteratively(prc_ascent *a, int j)
{
    const int conditions = a->problem->conditions;
    double least = INFINITY;
    for (int c = 0; c < conditions; c++) {
        least = fmin(least, a->layers[c].n);
    }
    for (int round = 0; round < MAX_ROUNDS; round++) {
        read_column(a, j, a->candidates);
        for (int c = 0; c < conditions; c++) {
            gather_block(&a->layers[c], a->face, prc_face_block(a->face, c));
        }
        if (!minimise(a, least * a->slack)) {
            return false;
        }
        for (int c = 0; c < conditions; c++) {
            write_column(a, c, j);
        }
        if (add_entries(a, j) <= a->slack) {
            break;
        }
    }
    for (int c = 0; c < conditions; c++) {
        const prc_layer *layer = &a->layers[c];
        const prc_terms *g = &layer->columns[j];
        double inflation = 1;
        for (int t = 0; t < g->count; t++) {
            inflation -= g->value[t] * layer->target[g->index[t]];
        }
        layer->target[j] = inflation / layer->diagonal[j];
    }
    return true;
}
