/* The exact likelihood, in which the observed variables' precision is K - BB'.
 *
 * Column j of that matrix is x - B b, where x is the column of K and b is variable j's row of B.
 * Both enter linearly, so b is integrated out while the scan draws x, and is drawn afterwards. No
 * factor has scores, so nothing here depends on the number of rows. With no factors, this is the
 * column kernel alone. */
#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/vector.h"
#include "sampler/likelihood.h"

/* Both tables have a row for each factor: a head with a place for each factor and one more, and
 * then a place for each variable. */
typedef struct exact {
    prc_lane *lane;
    prc_column *column;
    const double *rates;
    int count, head, stride, width;
    double *moments; /* B' Sigma B and B' Sigma; while a column is open, with Q for Sigma */
    /* With R'R the precision of b: R, then the mean of R b at x = 0, then the U of Q - U'U. */
    double *roots;
    double *weights, *products, *update; /* the last is as wide as a row */
} exact;

static void *bind(const prc_lane *lane, prc_arena *arena)
{
    exact *kept = PRC_TAKE(arena, exact, 1);
    exact e = {.count = lane->data.hidden.drawn, .stride = prc_padded(lane->data.p)};
    e.head = prc_padded(e.count + 1);
    e.width = e.head + e.stride;
    e.moments = PRC_TAKE(arena, double, e.count *e.width);
    e.roots = PRC_TAKE(arena, double, e.count *e.width);
    e.weights = PRC_TAKE(arena, double, e.head);
    e.products = PRC_TAKE(arena, double, e.head);
    e.update = PRC_TAKE(arena, double, e.width);
    return kept ? memcpy(kept, &e, sizeof e) : NULL;
}

static void begin(void *shared, prc_chain *chain, prc_workspace *work, int group, prc_scales scales)
{
    exact *e = shared;
    const double one = 1, zero = 0;
    e->lane = &chain->lanes[group];
    e->column = &work->columns[group];
    e->rates = scales.rates;
    if (e->count > 0) {
        const double *loadings = e->lane->background.loadings;
        if (loadings[0] != 0) { /* none has been drawn yet in a chain that has just started */
            prc_background_rescale(&e->lane->background, &chain->random);
        }
        prc_column_lower_covariance(e->column, work->scratch);
        prc_matrix_mirror(chain->p, work->scratch);
        dgemm_("N", "N", &chain->p, &e->count, &chain->p, &one, work->scratch, &chain->p, loadings,
               &e->stride, &zero, e->moments + e->head, &e->width, 1, 1);
        dgemm_("T", "N", &e->count, &e->count, &chain->p, &one, loadings, &e->stride,
               e->moments + e->head, &e->width, &zero, e->moments, &e->width, 1, 1);
    }
}

/* Adds each row's weight times `update` to the moments. */
static void update_moments(const exact *e)
{
    prc_vector()->spread(e->width, e->update, e->count, e->weights, e->moments);
}

/* The first rows of a table, by their weights. */
static prc_weighted rows_of(const exact *e, int count, const double *table)
{
    return (prc_weighted){count, e->weights, table, (size_t)e->width, NULL};
}

/* Adds the rows of U, by their weights, to a vector. */
static void add_roots(const exact *e, double *x)
{
    prc_vector()->combine(e->stride, rows_of(e, e->count, e->roots + e->head), 1, x);
}

/* Writes U x as the products. */
static void project(const exact *e, const double *x)
{
    memset(e->products, 0, e->count * sizeof(double));
    for (int i = 0; i < e->lane->data.p; i++) {
        if (x[i] == 0) {
            continue;
        }
        for (int f = 0; f < e->count; f++) {
            e->products[f] += x[i] * e->roots[f * e->width + e->head + i];
        }
    }
}

/* Cholesky's method, which solves for the rest of each row as it goes. All is divided by a. */
static void factorize(const exact *e, const prc_conditional *open)
{
    const prc_vector_kernels *vector = prc_vector();
    const prc_background *background = &e->lane->background;
    memcpy(e->roots, e->moments, (size_t)e->count * e->width * sizeof(double));
    for (int f = 0; f < e->count; f++) {
        double *row = e->roots + f * e->width;
        const prc_normal law = prc_loading_prior(background, f, open->row.j);
        const double prior = 1 / (open->a * law.variance);
        double pivot = row[f] += prior;
        row[e->count] =
            vector->dot(e->stride, background->loadings + f * e->stride, open->scatter) / open->a +
            prior * law.mean;
        for (int g = 0; g < f; g++) {
            e->weights[g] = -e->roots[g * e->width + f];
            pivot -= e->weights[g] * e->weights[g];
        }
        const double root = sqrt(fmax(pivot, prior));
        vector->combine(e->width, rows_of(e, f, e->roots), 1 / root, row);
        row[f] = root;
    }
}

static void integrate_loadings(const exact *e, prc_conditional *open)
{
    const prc_vector_kernels *vector = prc_vector();
    const int j = open->row.j;
    double *loadings = e->lane->background.loadings;
    memset(e->update, 0, e->head * sizeof(double));
    memcpy(e->update + e->head, open->z, e->stride * sizeof(double));
    e->update[e->head + j] = -1;
    for (int f = 0; f < e->count; f++) {
        e->weights[f] = e->moments[f * e->width + e->head + j];
        e->update[f] = -e->column->gamma * e->weights[f];
    }
    update_moments(e);
    for (int f = 0; f < e->count; f++) {
        e->weights[f] = loadings[f * e->stride + j];
        loadings[f * e->stride + j] = 0;
    }
    vector->combine(e->stride, rows_of(e, e->count, e->moments + e->head), 1, open->z);
    factorize(e, open);
    project(e, open->beta);
    for (int f = 0; f < e->count; f++) {
        e->weights[f] = -e->products[f];
    }
    add_roots(e, open->z);
    for (int f = 0; f < e->count; f++) {
        e->weights[f] = -open->a * e->roots[f * e->width + e->count];
        vector->lessen(e->stride, e->roots + f * e->width + e->head, open->diagonal);
    }
    add_roots(e, open->scatter);
}

static void open_column(prc_conditional *open)
{
    const exact *e = open->shared;
    const size_t size = e->stride * sizeof(double);
    const int j = open->row.j;
    prc_column_open(e->column, e->lane->precision, j);
    memcpy(open->scatter, e->lane->scatter + open->row.first, open->row.count * sizeof(double));
    memcpy(open->beta, e->column->beta, size);
    memcpy(open->z, e->column->z, size);
    memcpy(open->diagonal, e->column->diagonal, size);
    open->a = open->scatter[j] + e->rates[j];
    if (e->count > 0) {
        integrate_loadings(e, open);
    }
}

static void write_row(const prc_conditional *open, int k, double *row)
{
    const exact *e = open->shared;
    prc_column_row(e->column, k, row);
    for (int f = 0; f < e->count; f++) {
        e->weights[f] = -e->roots[f * e->width + e->head + k];
    }
    if (e->count > 0) {
        add_roots(e, row);
    }
}

/* Draws b, and makes z the product of Q with x - B b. Returns what b adds to K_jj beyond x'z. */
static double draw_loadings(const exact *e, prc_conditional *open, double gamma, prc_random *random)
{
    const int j = open->row.j;
    const double spread = 1 / sqrt(open->a);
    double *loadings = e->lane->background.loadings, *b = e->products, added = 0;
    project(e, open->beta);
    for (int f = e->count - 1; f >= 0; f--) {
        const double *row = e->roots + f * e->width;
        e->weights[f] = -row[e->count] - spread * prc_random_normal(random);
        b[f] -= e->weights[f];
        for (int g = f + 1; g < e->count; g++) {
            b[f] -= row[g] * b[g];
        }
        b[f] /= row[f];
    }
    add_roots(e, open->z);
    memcpy(e->update + e->head, open->z, e->stride * sizeof(double));
    e->update[e->head + j] = -1;
    for (int f = 0; f < e->count; f++) {
        loadings[f * e->stride + j] = b[f];
        e->update[f] = prc_vector()->dot(e->stride, loadings + f * e->stride, e->update + e->head);
        e->weights[f] = e->update[f] / gamma;
        added -= b[f] * e->update[f];
    }
    update_moments(e);
    return added;
}

static void close_column(prc_conditional *open, prc_random *random)
{
    const exact *e = open->shared;
    const double gamma = prc_random_gamma(random, e->lane->data.n / 2 + 1) * 2 / open->a;
    const double added = e->count > 0 ? draw_loadings(e, open, gamma, random) : 0;
    memcpy(e->column->beta, open->beta, e->stride * sizeof(double));
    memcpy(e->column->z, open->z, e->stride * sizeof(double));
    prc_column_close(e->column, e->lane->precision, gamma);
    e->lane->precision[open->row.first + open->row.j] += added;
}

const prc_likelihood prc_exact_likelihood = {false,     bind,         begin, open_column,
                                             write_row, close_column, NULL};
