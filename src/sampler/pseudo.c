#include "sampler/pseudo.h"

#include <math.h>
#include <string.h>

#include "base/vector.h"

/* A pair is in two regressions, whose scores correlate by 1/v where v is the variance inflation.
 * Under the power v / (1 + v) their sum has the variance that the curvature claims. The estimate of
 * v is trusted up to this. */
static const double MOST_INFLATION = 3;

/* The proposal for log K_jj is this much wider than the posterior at its mode, to cover its tails.
 */
static const double WIDENING = 1.1;

void prc_pseudo_bind(prc_pseudo *pseudo, const prc_group *data, prc_arena *arena)
{
    pseudo->errors = PRC_TAKE(arena, double, (size_t)data->rows * data->p);
    pseudo->squares = PRC_TAKE(arena, double, data->p);
    pseudo->power = PRC_TAKE(arena, double, data->p);
    pseudo->ridge = PRC_TAKE(arena, double, data->layout.longest);
}

static double *errors_of(const prc_pseudo *pseudo, int j)
{
    return pseudo->errors + (size_t)j * pseudo->lane->data.rows;
}

static double diagonal_of(const prc_lane *lane, int j)
{
    return lane->precision[prc_layout_diagonal(&lane->data.layout, j)];
}

void prc_pseudo_load(prc_pseudo *pseudo, prc_lane *lane, const double *units,
                     prc_sparse_matrix *sparse)
{
    const prc_group *data = &lane->data;
    pseudo->lane = lane;
    prc_sparse_matrix_load(sparse, &data->layout, lane->precision);
    for (int j = 0; j < data->p; j++) {
        prc_sparse_matrix_combine(sparse, j, data->rows, data->latent.residuals,
                                  errors_of(pseudo, j));
        pseudo->squares[j] = prc_group_squares(data, j);
        const double inflation =
            fmin(fmax(units[j] * units[j] * pseudo->squares[j] / data->n, 1), MOST_INFLATION);
        pseudo->power[j] = inflation / (1 + inflation);
    }
}

void prc_pseudo_open(prc_pseudo *pseudo, const prc_row *row, prc_column *column, double *scatter)
{
    const prc_vector_kernels *vector = prc_vector();
    const prc_lane *lane = pseudo->lane;
    const size_t rows = (size_t)lane->data.rows, padded = (size_t)prc_padded(row->count);
    const double *x = prc_group_residuals(&lane->data, row->j), *old = lane->precision + row->first;
    const double power = pseudo->power[row->j], own = power / old[0],
                 squares = pseudo->squares[row->j];
    pseudo->row = *row;
    double *vectors[] = {column->beta, column->z, column->diagonal, scatter};
    for (size_t v = 0; v < sizeof vectors / sizeof *vectors; v++) {
        memset(vectors[v], 0, padded * sizeof(double));
    }
    column->j = 0;
    vector->dots(rows, x, lane->data.latent.residuals, row->count - 1, row->others + 1,
                 scatter + 1);
    vector->dots(rows, x, pseudo->errors, row->count - 1, row->others + 1, column->diagonal + 1);
    for (int k = 1; k < row->count; k++) {
        const double other = pseudo->power[row->others[k]] / diagonal_of(lane, row->others[k]);
        scatter[k] = power * scatter[k] + other * (column->diagonal[k] - old[k] * squares);
        pseudo->ridge[k] = other * squares;
        column->diagonal[k] = own * pseudo->squares[row->others[k]] + pseudo->ridge[k];
    }
}

void prc_pseudo_row(const prc_pseudo *pseudo, int k, double *row)
{
    const prc_group *data = &pseudo->lane->data;
    const prc_row *open = &pseudo->row;
    const double own = pseudo->power[open->j] / diagonal_of(pseudo->lane, open->j);
    memset(row, 0, (size_t)prc_padded(open->count) * sizeof *row);
    prc_vector()->dots((size_t)data->rows, prc_group_residuals(data, open->others[k]),
                       data->latent.residuals, open->count - 1, open->others + 1, row + 1);
    for (int l = 1; l < open->count; l++) {
        row[l] *= own;
    }
    row[k] += pseudo->ridge[k];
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

void prc_pseudo_close(prc_pseudo *pseudo, const double *beta, double rate, prc_random *random)
{
    const prc_vector_kernels *vector = prc_vector();
    const prc_group *data = &pseudo->lane->data;
    const prc_row *row = &pseudo->row;
    const size_t rows = (size_t)data->rows;
    const double *x = prc_group_residuals(data, row->j);
    double *precision = pseudo->lane->precision, *errors = errors_of(pseudo, row->j);
    memset(errors, 0, rows * sizeof *errors);
    for (int k = 1; k < row->count; k++) {
        double *entry = precision + row->first + k;
        if (beta[k] != *entry) {
            vector->axpy(rows, beta[k] - *entry, x, errors_of(pseudo, row->others[k]));
            *entry = precision[prc_layout_twin(&data->layout, row, k)] = beta[k];
        }
        if (beta[k] != 0) {
            vector->axpy(rows, beta[k], prc_group_residuals(data, row->others[k]), errors);
        }
    }
    const double power = pseudo->power[row->j];
    precision[row->first] = draw_diagonal(precision[row->first], power * data->n / 2 + 1,
                                          power * pseudo->squares[row->j] + rate,
                                          power * vector->dot(rows, errors, errors), random);
    vector->axpy(rows, precision[row->first], x, errors);
}
