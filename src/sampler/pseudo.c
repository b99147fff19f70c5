/* The likelihood of a wide table: the product of the p regressions that one symmetric K implies,
 * each raised to a power from 1/2 up, since each pair is in two of them. See docs/wide.md.
 *
 * Given the diagonal, a column's entries are normal under it, with products of the residuals in
 * place of Q. Nothing is inverted: a column costs O(rows) for each candidate and each neighbour,
 * and touches only what belongs to the variables of its row. */
#include <math.h>
#include <string.h>

#include "base/vector.h"
#include "observe/latent.h"
#include "sampler/likelihood.h"

/* A pair is in two regressions, whose scores correlate by 1/v where v is the variance inflation.
 * Under the power v / (1 + v) their sum has the variance that the curvature claims. The estimate of
 * v is trusted up to this. */
static const double MOST_INFLATION = 3;

/* The proposal for log K_jj is this much wider than the posterior at its mode, to cover its tails.
 */
static const double WIDENING = 1.1;

/* A longer row's products are not kept, so that memory grows only with the candidates. */
enum { LONGEST_KEPT = 32 };

/* What the columns of a lane share. */
typedef struct regressions {
    prc_lane *lane;
    const double *rates;
    double *errors;  /* the residuals times each column of K */
    double *squares; /* of each variable's residuals */
    double *power;   /* of each regression */
    /* The products among a short row's variables, kept while the residuals stay as they are. */
    double *products;
    size_t *first; /* of each row's */
    bool *known;   /* for each slot: its products are there */
} regressions;

static size_t kept_products(const prc_layout *layout, int j)
{
    const size_t count = layout->first[j + 1] - layout->first[j];
    return count <= LONGEST_KEPT ? count * (count - 1) : 0;
}

static void *bind(const prc_lane *lane, prc_arena *arena)
{
    const prc_group *data = &lane->data;
    regressions unused, *kept = PRC_TAKE(arena, regressions, 1), *all = kept ? kept : &unused;
    size_t products = 0;
    for (int j = 0; j < data->p; j++) {
        products += kept_products(&data->layout, j);
    }
    all->errors = PRC_TAKE(arena, double, (size_t)data->rows * data->p);
    all->squares = PRC_TAKE(arena, double, data->p);
    all->power = PRC_TAKE(arena, double, data->p);
    all->products = PRC_TAKE(arena, double, products);
    all->first = PRC_TAKE(arena, size_t, data->p + 1);
    all->known = PRC_TAKE(arena, bool, data->layout.listed);
    return kept;
}

static double *errors_of(const regressions *all, int j)
{
    return all->errors + (size_t)j * all->lane->data.rows;
}

static double diagonal_of(const prc_lane *lane, int j)
{
    return lane->precision[prc_layout_diagonal(&lane->data.layout, j)];
}

static void begin(void *shared, prc_chain *chain, prc_workspace *work, int group, prc_scales scales)
{
    regressions *all = shared;
    prc_lane *lane = all->lane = &chain->lanes[group];
    prc_sparse_matrix *sparse = &work->sparse;
    const prc_group *data = &lane->data;
    const double *units = scales.units;
    all->rates = scales.rates;
    if (!work->stale && !prc_latent_is_drawn(data)) {
        return;
    }
    memset(all->known, 0, data->layout.listed * sizeof *all->known);
    prc_sparse_matrix_load(sparse, &data->layout, lane->precision);
    for (int j = 0; j < data->p; j++) {
        prc_sparse_matrix_combine(sparse, j, data->rows, data->latent.residuals, errors_of(all, j));
        all->squares[j] = prc_group_squares(data, j);
        const double inflation =
            fmin(fmax(units[j] * units[j] * all->squares[j] / data->n, 1), MOST_INFLATION);
        all->power[j] = inflation / (1 + inflation);
        all->first[j + 1] = all->first[j] + kept_products(&data->layout, j);
    }
}

/* The products of the row's variable k with all but its first. `spare` may be where they are put.
 */
static const double *products_of(const regressions *all, const prc_row *row, int k, double *spare)
{
    const prc_group *data = &all->lane->data;
    const bool kept = row->count <= LONGEST_KEPT;
    double *products =
        kept ? all->products + all->first[row->j] + (size_t)k * (row->count - 1) : spare;
    if (!all->known[row->first + k]) {
        prc_vector()->dots((size_t)data->rows, prc_group_residuals(data, row->others[k]),
                           data->latent.residuals, row->count - 1, row->others + 1, products);
        all->known[row->first + k] = kept;
    }
    return products;
}

/* A sweep waits mostly on memory, and these arrive while the first products are taken. */
static void prefetch(const regressions *all, const prc_row *row)
{
    const size_t line = 64 / sizeof(double);
    for (size_t e = all->first[row->j]; e < all->first[row->j + 1]; e += line) {
        __builtin_prefetch(all->products + e);
    }
    for (int k = 1; k < row->count; k++) {
        __builtin_prefetch(all->lane->precision + all->lane->data.layout.first[row->others[k]]);
    }
}

/* `spare` gets what the other regressions add to the diagonal of Q. */
static void open_column(prc_conditional *column)
{
    const regressions *all = column->shared;
    const prc_row *row = &column->row;
    double *scatter = column->scatter;
    const prc_lane *lane = all->lane;
    const size_t rows = (size_t)lane->data.rows, padded = (size_t)prc_padded(row->count);
    const double *x = prc_group_residuals(&lane->data, row->j), *old = lane->precision + row->first;
    const double power = all->power[row->j], own = power / old[0], squares = all->squares[row->j];
    prefetch(all, row);
    double *vectors[] = {column->beta, column->z, column->diagonal, scatter};
    for (size_t v = 0; v < sizeof vectors / sizeof *vectors; v++) {
        memset(vectors[v], 0, padded * sizeof(double));
    }
    column->a = 1;
    const double *products = products_of(all, row, 0, scatter + 1);
    prc_vector()->dots(rows, x, all->errors, row->count - 1, row->others + 1, column->diagonal + 1);
    for (int k = 1; k < row->count; k++) {
        const double other = all->power[row->others[k]] / diagonal_of(lane, row->others[k]);
        scatter[k] = power * products[k - 1] + other * (column->diagonal[k] - old[k] * squares);
        column->spare[k] = other * squares;
        column->diagonal[k] = own * all->squares[row->others[k]] + column->spare[k];
    }
}

static void write_row(const prc_conditional *column, int k, double *row)
{
    const regressions *all = column->shared;
    const prc_row *open = &column->row;
    const double own = all->power[open->j] / diagonal_of(all->lane, open->j);
    memset(row, 0, (size_t)prc_padded(open->count) * sizeof *row);
    const double *products = products_of(all, open, k, row + 1);
    for (int l = 1; l < open->count; l++) {
        row[l] = own * products[l - 1];
    }
    row[k] += column->spare[k];
}

/* One Metropolis step on t = log K_jj, whose log density is shape t - (a e^t + b e^-t) / 2. */
static double draw_diagonal(double now, double shape, double a, double b, prc_random *random)
{
    const double mode = (shape + sqrt(shape * shape + a * b)) / a;
    const double spread = WIDENING * sqrt(2 / (a * mode + b / mode));
    const double z = prc_random_normal(random), next = mode * exp(spread * z);
    const double before = log(now / mode) / spread;
    const double gain = shape * spread * (z - before) -
                        (a * (next - now) + b / next - b / now) / 2 + (z * z - before * before) / 2;
    return gain > -prc_random_exponential(random) ? next : now;
}

static void close_column(prc_conditional *column, prc_random *random)
{
    const prc_vector_kernels *vector = prc_vector();
    const regressions *all = column->shared;
    const prc_group *data = &all->lane->data;
    const prc_row *row = &column->row;
    const size_t rows = (size_t)data->rows;
    const double *x = prc_group_residuals(data, row->j), *beta = column->beta;
    double *precision = all->lane->precision, *errors = errors_of(all, row->j);
    memset(errors, 0, rows * sizeof *errors);
    for (int k = 1; k < row->count; k++) {
        double *entry = precision + row->first + k;
        if (beta[k] != *entry) {
            vector->axpy(rows, beta[k] - *entry, x, errors_of(all, row->others[k]));
            *entry = precision[prc_layout_twin(&data->layout, row, k)] = beta[k];
        }
        if (beta[k] != 0) {
            vector->axpy(rows, beta[k], prc_group_residuals(data, row->others[k]), errors);
        }
    }
    const double power = all->power[row->j];
    precision[row->first] = draw_diagonal(precision[row->first], power * data->n / 2 + 1,
                                          power * all->squares[row->j] + all->rates[row->j],
                                          power * vector->dot(rows, errors, errors), random);
    vector->axpy(rows, precision[row->first], x, errors);
}

const prc_likelihood prc_pseudo_likelihood = {true,        bind,      begin,
                                              open_column, write_row, close_column};
