#include "sampler/sparse.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "base/vector.h"
#include "sampler/pair.h"

/* In a dense graph a column is cut into ranges with about this many neighbours each, which keeps
 * the sweep at O(p^3). */
enum { NEIGHBOURS_PER_RANGE = 12 };

/* Weights stop falling here, so that their products stay clear of slow subnormal numbers. */
static const double LEAST_EXPONENT = -200;

/* Pairs with an r^2 above this also get steps of their own. */
static const double PAIR_SQUARE = 0.4;

typedef struct scan {
    const prc_sparse *prior;
    prc_column *column;
    prc_random *random;
    int stride, first, end;
    int edges;
    bool signs;
    double a;
    double odds_to_join, odds_to_stay; /* the open column's own factor of the prior odds */
    double slab_precision[PRC_SLAB_COMPONENTS], slab_shift[PRC_SLAB_COMPONENTS];
    double slab_factor[PRC_SLAB_COMPONENTS];
    /* For each entry. */
    double *scatter, *odds, *uniforms, *components, *prior_precision, *prior_shift;
    double *pivots, *targets, *positive, *negative, *spare;
    /* For each active entry of the range. */
    int count, *active;
    double *rows, *swept;
    int fetched; /* the entry whose row of Q is in the first free slot, or -1 */
} scan;

static void bind_scan(scan *s, int p, prc_arena *arena)
{
    double **vectors[] = {&s->scatter,         &s->odds,        &s->uniforms, &s->components,
                          &s->prior_precision, &s->prior_shift, &s->pivots,   &s->targets,
                          &s->positive,        &s->negative,    &s->spare};
    s->stride = prc_padded(p);
    for (size_t v = 0; v < sizeof vectors / sizeof *vectors; v++) {
        *vectors[v] = PRC_TAKE(arena, double, s->stride);
    }
    s->active = PRC_TAKE(arena, int, p);
    s->rows = PRC_TAKE(arena, double, p * s->stride);
    s->swept = PRC_TAKE(arena, double, p * s->stride);
}

size_t prc_sparse_work_size(int p, int groups)
{
    (void)groups;
    prc_arena arena = {0};
    bind_scan(&(scan){0}, p, &arena);
    return arena.used;
}

static void set_component(scan *s, int i, int component)
{
    s->components[i] = component;
    if (component > 0) {
        const double per_unit = 1 / (s->prior->unit[i] * s->prior->unit[s->column->j]);
        s->prior_precision[i] = s->slab_precision[component - 1] * per_unit * per_unit;
        s->prior_shift[i] = s->slab_shift[component - 1] * per_unit;
    }
}

static void set_own_odds(scan *s)
{
    const prc_sparse *prior = s->prior;
    const int degree = prior->degree[s->column->j];
    s->odds_to_join = prior->odds[degree] / (prior->base + prior->per_edge * s->edges);
    s->odds_to_stay =
        degree > 0 ? prior->odds[degree - 1] / (prior->base + prior->per_edge * (s->edges - 1)) : 0;
}

static void set_edge(scan *s, int i, int j, int component)
{
    const prc_sparse *prior = s->prior;
    const int p = s->column->p;
    const int gained = (component > 0) - (prior->component[j * p + i] > 0);
    prior->component[j * p + i] = prior->component[i * p + j] = (unsigned char)component;
    prior->degree[i] += gained;
    prior->degree[j] += gained;
    s->edges += gained;
}

static void set_entry(scan *s, int slot, double value)
{
    prc_column *column = s->column;
    const int i = s->active[slot];
    prc_vector()->axpy(s->stride, value - column->beta[i], s->rows + slot * s->stride, column->z);
    column->beta[i] = value;
    column->z[column->j] = 0;
}

/* Sets the range's entries to zero, and lists the active ones with their rows of Q. */
static int clear_range(scan *s, int end)
{
    const prc_sparse *prior = s->prior;
    const unsigned char *component = prior->component + s->column->j * s->column->p;
    int count = 0;
    for (int i = s->first; i < end; i++) {
        s->components[i] = component[i];
        s->odds[i] = prior->odds[prior->degree[i] - (component[i] > 0)];
        if (component[i]) {
            s->active[count] = i;
            prc_column_row(s->column, i, s->rows + count * s->stride);
            set_entry(s, count++, 0);
        }
    }
    return count;
}

/* Draws the active entries in turn, each given those before it. */
static void draw_active(scan *s)
{
    for (int k = 0; k < s->count; k++) {
        const int i = s->active[k];
        const double *row = s->swept + k * s->stride, variance = fmax(-row[i], 1e-300);
        const double shift = sqrt(variance) * prc_random_normal(s->random);
        set_entry(s, k, s->targets[i] + shift);
        for (int m = k + 1; m < s->count; m++) {
            double *other = s->swept + m * s->stride;
            const double slope = -row[s->active[m]] / variance;
            s->targets[s->active[m]] += slope * shift;
            for (int l = m; l < s->count; l++) {
                other[s->active[l]] -= slope * row[s->active[l]];
            }
        }
    }
}

#define PRC_SIMD_SOURCE "sampler/sparse.inc"
#include "base/simd_each.h"

static void scan_column(scan *s)
{
    const int p = s->column->p;
    /* The ranges may depend on the rest of the graph, which this step leaves alone. */
    const int ranges =
        1 + 2 * (s->edges - s->prior->degree[s->column->j]) / p / NEIGHBOURS_PER_RANGE;
    const int length = prc_padded((p + ranges - 1) / ranges);
    prc_random_uniforms(s->random, s->stride, s->uniforms);
    set_own_odds(s);
    for (s->first = 0; s->first < p; s->first = s->end) {
        s->end = s->first + length < s->stride ? s->first + length : s->stride;
        PRC_SIMD_PICK(scan_range)(s);
    }
}

/* Each component's share of the slab's density at K_ij = value; returns their sum. */
static double slab_shares(const scan *s, int i, int j, double value, double *shares)
{
    const prc_slab *slab = s->prior->slab;
    const double unit = s->prior->unit[i] * s->prior->unit[j];
    double sum = 0;
    for (int c = 0; c < slab->count; c++) {
        const double z = (value / unit - slab->mean[c]) / slab->sd[c];
        shares[c] = slab->weight[c] * exp(fmax(-z * z / 2, LEAST_EXPONENT)) / (slab->sd[c] * unit);
        sum += shares[c];
    }
    return sum / sqrt(2 * M_PI);
}

static double pair_density(void *user, int i, int j, double value)
{
    const scan *s = user;
    const prc_sparse *prior = s->prior;
    const int own = prior->component[i * s->column->p + j] > 0;
    double shares[PRC_SLAB_COMPONENTS];
    return log(slab_shares(s, i, j, value, shares) * prior->odds[prior->degree[i] - own] *
               prior->odds[prior->degree[j] - own] /
               (prior->base + prior->per_edge * (s->edges - own)));
}

static void pair_changed(void *user, int i, int j, double value)
{
    scan *s = user;
    double shares[PRC_SLAB_COMPONENTS];
    slab_shares(s, i, j, value, shares);
    set_edge(s, i, j,
             value == 0 ? 0 : 1 + prc_random_choice(s->random, s->prior->slab->count, shares));
}

precisio_status prc_sparse_sweep(prc_context *context, prc_chain *chain, prc_workspace *work,
                                 const prc_sparse *prior)
{
    const int p = chain->p;
    const prc_slab *slab = prior->slab;
    prc_lane *lane = chain->lanes;
    scan s = {
        .prior = prior, .column = work->columns, .random = &chain->random, .signs = work->tallying};
    bind_scan(&s, p, &(prc_arena){work->own, 0});
    for (int c = 0; c < slab->count; c++) {
        const double z = slab->mean[c] / slab->sd[c];
        s.slab_precision[c] = 1 / (slab->sd[c] * slab->sd[c]);
        s.slab_shift[c] = z / slab->sd[c];
        s.slab_factor[c] = slab->weight[c] * exp(-z * z / 2) / slab->sd[c];
    }
    for (int j = 0; j < p; j++) {
        s.edges += prior->degree[j];
    }
    s.edges /= 2;
    precisio_status status = prc_chain_refresh(context, chain, work);
    for (int round = 0, visits = 1; visits > 0; round++) {
        prc_workspace pass = *work;
        s.signs = pass.tallying = work->tallying && round == 0;
        visits = 0;
        for (int j = 0; j < p && status == PRECISIO_OK; j++) {
            if (round <= (prior->extra_visits ? prior->extra_visits[j] : 0)) {
                memcpy(s.scatter, lane->data.scatter + j * p, p * sizeof(double));
                s.a = s.scatter[j] + prior->diagonal_rate[j];
                prc_column_open(s.column, lane->precision, j);
                scan_column(&s);
                status = prc_chain_close_column(context, chain, &pass, s.a, s.positive, s.negative);
                visits++;
            }
        }
    }
    if (status == PRECISIO_OK) {
        prc_pairs_update(
            chain, s.column,
            &(prc_pair_prior){PAIR_SQUARE, prior->diagonal_rate, pair_density, pair_changed, &s});
    }
    return status;
}

void prc_sparse_start(prc_chain *chain, const prc_sparse *prior, bool complete)
{
    const int p = chain->p;
    const prc_group *data = &chain->lanes->data;
    double *precision = chain->lanes->precision;
    for (int j = 0; j < p; j++) {
        for (int i = 0; i < p; i++) {
            const int e = j * p + i;
            if (complete) {
                prior->component[e] = i != j && precision[e] != 0 ? prior->slab->count : 0;
            } else {
                precision[e] =
                    i == j ? (data->n + 2) / (data->scatter[e] + prior->diagonal_rate[j]) : 0;
            }
            prior->degree[j] += prior->component[e] > 0;
        }
    }
}

void prc_sparse_sums(const prc_chain *chain, const prc_sparse *prior,
                     prc_slab_sums sums[PRC_SLAB_COMPONENTS])
{
    const int p = chain->p;
    memset(sums, 0, PRC_SLAB_COMPONENTS * sizeof *sums);
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < i; j++) {
            if (prior->component[i * p + j]) {
                prc_slab_sums *own = &sums[prior->component[i * p + j] - 1];
                const double x =
                    chain->lanes->precision[i * p + j] / prior->unit[i] / prior->unit[j];
                *own = (prc_slab_sums){own->count + 1, own->sum + x, own->squares + x * x};
            }
        }
    }
}
