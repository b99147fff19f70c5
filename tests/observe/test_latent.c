/* Given the precision K, the latent cells are jointly normal, with density exp(-tr(K X'MX) / 2) for
 * the residual projection M. That gives the mean of the scatter matrix X'MX in closed form. Each
 * mean and slope that is drawn adds the inverse of K to it. */
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

#include "base/matrix.h"
#include "observe/latent.h"
#include "support/tables.h"

enum { ROWS = 9, P = 3, CELLS = ROWS * P, MOST = 16, SWEEPS = 500000 };
static const double K[P * P] = {2, -0.9, 0.3, -0.9, 1.5, -0.5, 0.3, -0.5, 1};

typedef struct problem {
    precisio_value *table;
    double x[CELLS], m[ROWS * ROWS];
    int count;
    double moves[MOST][CELLS]; /* the directions in which x is unknown */
} problem;

/* The table holds exp(x), and a covariate. */
static problem *make_problem(bool adjusted)
{
    problem *q = NEW(problem, 1);
    q->table = table_of_chains(ROWS, P + 1, 5);
    const double *z = table_column(q->table, P);
    double mean = 0, squares = 0;
    for (int i = 0; i < ROWS; i++) {
        mean += z[i] / ROWS;
    }
    for (int i = 0; i < ROWS; i++) {
        squares += (z[i] - mean) * (z[i] - mean);
    }
    for (int k = 0; k < ROWS * ROWS; k++) {
        q->m[k] = (k / ROWS == k % ROWS) - 1.0 / ROWS -
                  adjusted * (z[k / ROWS] - mean) * (z[k % ROWS] - mean) / squares;
    }
    for (int k = 0; k < CELLS; k++) {
        q->x[k] = table_column(q->table, k % P)[k / P];
        table_column(q->table, k % P)[k / P] = exp(q->x[k]);
    }
    return q;
}

static void hide(problem *q, int row, int column, double cell)
{
    table_column(q->table, column)[row] = cell;
    q->moves[q->count++][row * P + column] = 1;
}

/* Adds weight A'MB to `sum`. */
static void add_product(const problem *q, double weight, const double *a, const double *b,
                        double *sum)
{
    for (int u = 0; u < CELLS; u++) {
        for (int v = 0; v < CELLS; v++) {
            sum[u % P * P + v % P] += weight * a[u] * q->m[u / P * ROWS + v / P] * b[v];
        }
    }
}

static double energy(const problem *q, const double *a, const double *b)
{
    double product[P * P] = {0};
    add_product(q, 1, a, b, product);
    return prc_matrix_trace_product(P, K, product);
}

/* The ridge pins the shifts that M removes, which do not matter. */
static void find_moments(const problem *q, double *mean, double *covariance)
{
    for (int k = 0; k < q->count * q->count; k++) {
        const int a = k / q->count, b = k % q->count;
        covariance[k] = energy(q, q->moves[a], q->moves[b]) + 1e-7 * (a == b);
    }
    assert_true(prc_matrix_invert(q->count, covariance, covariance, NULL));
    for (int k = 0; k < q->count * q->count; k++) {
        mean[k / q->count] -= covariance[k] * energy(q, q->moves[k % q->count], q->x);
    }
}

static void check_mean_scatter(problem *q, const char *options, const double *mean,
                               const double *covariance)
{
    double exact[P * P] = {0}, found[P * P] = {0}, precision[P * P];
    for (int k = 0; k < q->count * CELLS; k++) {
        q->x[k % CELLS] += mean[k / CELLS] * q->moves[k / CELLS][k % CELLS];
    }
    add_product(q, 1, q->x, q->x, exact);
    for (int k = 0; k < q->count * q->count; k++) {
        add_product(q, covariance[k], q->moves[k / q->count], q->moves[k % q->count], exact);
    }
    prc_dataset dataset;
    prc_random random;
    prc_random_seed(&random, 1);
    assert_ok(table_prepare(q->table, options, &dataset));
    prc_group *group = dataset.groups;
    prc_sparse_matrix sparse;
    assert_true(prc_sparse_matrix_new(&pool, P, prc_square(P), &sparse));
    prc_matrix_rescale(P, K, group->scale, 1, precision);
    prc_sparse_matrix_load(&sparse, &(prc_layout){.p = P}, precision);
    assert_true(prc_matrix_invert(P, precision, precision, NULL));
    const prc_observation observation = {
        group, &sparse, &random, NEW(double, prc_latent_work_size(group)), false, false};
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        prc_latent_draw(&observation);
        for (int k = 0; k < P * P; k++) {
            found[k] += (group->scatter[k] - (group->n - group->freedom) * precision[k]) / SWEEPS;
        }
    }
    prc_matrix_rescale(P, found, group->scale, 1, found);
    for (int k = 0; k < P * P; k++) {
        assert_near(found[k], exact[k],
                    0.005 * sqrt(exact[k / P * (P + 1)] * exact[k % P * (P + 1)]));
    }
}

static void check_normal_case(bool adjusted, bool relative, const char *options)
{
    problem *q = make_problem(adjusted);
    double mean[MOST] = {0}, covariance[MOST * MOST];
    hide(q, 0, 0, NAN);
    hide(q, 0, 1, NAN);
    hide(q, 4, 1, NAN);
    hide(q, 7, 2, NAN);
    for (int i = 0; relative && i < ROWS; i++, q->count++) {
        for (int j = 0; j < P; j++) {
            q->moves[q->count][i * P + j] = 1;
        }
    }
    find_moments(q, mean, covariance);
    check_mean_scatter(q, options, mean, covariance);
}

TEST(missing_cells_have_their_exact_posterior)
{
    check_normal_case(false, false, "transform=log drop=v4");
    check_normal_case(true, false, "transform=log adjust=v4");
}

TEST(row_totals_have_their_exact_posterior)
{
    check_normal_case(false, true, "transform=log relative drop=v4");
    check_normal_case(true, true, "transform=log relative adjust=v4");
}

/* Only the zero is truncated, so the totals follow it by their regression on it. */
static void check_censored_case(int row, bool relative)
{
    problem *q = make_problem(false);
    double mean[MOST] = {0}, covariance[MOST * MOST], slopes[MOST], limit = INFINITY;
    hide(q, row, 1, 0);
    for (int i = 0; i < ROWS; i++) {
        limit = i == row ? limit : fmin(limit, q->x[i * P + 1] - q->x[row * P + 1]);
        for (int j = 0; relative && j < P; j++) {
            q->moves[q->count][i * P + j] = 1;
        }
        q->count += relative;
    }
    find_moments(q, mean, covariance);
    const double variance = covariance[0], b = (limit - mean[0]) / sqrt(variance);
    const double hazard = gsl_ran_ugaussian_pdf(b) / gsl_cdf_ugaussian_P(b);
    for (int a = 0; a < q->count; a++) {
        slopes[a] = covariance[a] / variance;
        mean[a] -= slopes[a] * sqrt(variance) * hazard;
    }
    for (int k = 0; k < q->count * q->count; k++) {
        covariance[k] -=
            slopes[k / q->count] * slopes[k % q->count] * variance * hazard * (b + hazard);
    }
    check_mean_scatter(q, relative ? "transform=log drop=v4 relative" : "transform=log drop=v4",
                       mean, covariance);
}

TEST(a_zero_is_a_truncated_normal)
{
    for (int row = 0; row < 4; row++) {
        check_censored_case(row, row % 2);
    }
}

TEST(a_long_table_starts_near_its_complete_form)
{
    enum { LONG = 12000 };
    precisio_value *table = table_of_chains(LONG, P, 1);
    prc_dataset complete, dataset;
    assert_ok(table_prepare(table, "", &complete));
    for (int i = 0; i < LONG; i++) {
        table_column(table, i % P)[i] = NAN;
    }
    assert_ok(table_prepare(table, "", &dataset));
    assert_near(table_distance(dataset.groups, complete.groups), 0, 0.05); /* means give 0.33 */
}

RUN_TESTS(CASE(missing_cells_have_their_exact_posterior),
          CASE(row_totals_have_their_exact_posterior), CASE(a_zero_is_a_truncated_normal),
          CASE(a_long_table_starts_near_its_complete_form))
