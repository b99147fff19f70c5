#include "sampler/column.h"

#include "base/matrix.h"
#include "base/vector.h"

#define PRC_SIMD_SOURCE "sampler/column.inc"
#include "base/simd_each.h"

void prc_column_bind(prc_column *column, int p, prc_arena *arena)
{
    const int stride = prc_padded(p);
    *column = (prc_column){.p = p, .stride = stride, .kernels = PRC_SIMD_PICK(kernels)};
    column->beta = PRC_TAKE(arena, double, stride);
    column->z = PRC_TAKE(arena, double, stride);
    column->diagonal = PRC_TAKE(arena, double, stride);
    column->work = PRC_TAKE(arena, double, stride);
    column->vectors = PRC_TAKE(arena, double, PRC_COLUMN_PENDING *stride);
    column->tiles = PRC_TAKE(arena, double, (size_t)stride *(stride + PRC_LANES) / 2);
}

bool prc_column_load(prc_column *column, const double *precision, double *scratch)
{
    if (!prc_matrix_invert(column->p, precision, scratch, &column->log_det)) {
        return false;
    }
    column->kernels->pack(column, scratch);
    column->pending = 0;
    for (int i = 0; i < column->p; i++) {
        column->diagonal[i] = scratch[i * column->p + i];
    }
    return true;
}

void prc_column_lower_covariance(prc_column *column, double *covariance)
{
    column->kernels->flush(column);
    column->kernels->unpack(column, covariance);
}

void prc_column_row(const prc_column *column, int i, double *row)
{
    column->kernels->row(column, i, row);
}

double prc_column_entry(const prc_column *column, int i, int k)
{
    return column->kernels->entry(column, i > k ? i : k, i > k ? k : i);
}

static double *next_vector(const prc_column *column)
{
    return column->vectors + column->pending * column->stride;
}

static void make_room_for_two(prc_column *column)
{
    if (column->pending + 2 > prc_column_most_pending(column)) {
        column->kernels->flush(column);
    }
}

/* Subtracting sigma sigma' / Sigma_jj turns Sigma into Q, bordered by zeros. */
void prc_column_open(prc_column *column, const double *precision, int j)
{
    make_room_for_two(column);
    double *sigma = next_vector(column);
    prc_column_row(column, j, sigma);
    column->j = j;
    column->gamma = 1 / sigma[j];
    column->log_det -= log(column->gamma);
    column->kernels->push(column, -column->gamma);
    memcpy(column->beta, precision + j * column->p, column->p * sizeof(double));
    memset(column->z, 0, column->stride * sizeof(double));
    prc_vector()->axpy(column->stride, -column->gamma, sigma, column->z);
    column->beta[j] = column->z[j] = column->diagonal[j] = 0;
}

void prc_column_move(prc_column *column, int i, double step)
{
    prc_column_row(column, i, column->work);
    prc_vector()->axpy(column->stride, step, column->work, column->z);
    column->z[column->j] = 0;
    column->beta[i] += step;
}

double prc_column_quadratic(const prc_column *column)
{
    return prc_vector()->dot(column->stride, column->beta, column->z);
}

/* Adding u u' / gamma, where u is z with -1 at j, turns Q into the new Sigma. */
void prc_column_close(prc_column *column, double *precision, double gamma)
{
    const int p = column->p, j = column->j;
    const double *beta = column->beta;
    double *row = precision + j * p;
    row[j] = 0;
    for (int i = 0; i < p; i++) {
        if (row[i] != beta[i]) { /* most zeros stay, and a write down the column misses the cache */
            row[i] = precision[i * p + j] = beta[i];
        }
    }
    row[j] = gamma + prc_column_quadratic(column);
    double *u = memcpy(next_vector(column), column->z, column->stride * sizeof(double));
    u[j] = -1;
    column->kernels->push(column, 1 / gamma);
    column->log_det += log(gamma);
}

prc_entries prc_column_marginal(const prc_column *column, int i, int j)
{
    const double ii = column->diagonal[i], jj = column->diagonal[j];
    const double ij = prc_column_entry(column, i, j);
    const double inverse = 1 / (ii * jj - ij * ij);
    return (prc_entries){jj * inverse, -ij * inverse, ii * inverse};
}

/* With Sigma's block as L L' and its two columns as V L', Sigma gains V (inv(L' A L) - I) V' for
 * the new marginal precision A. A rotation makes that two rank-one changes. */
void prc_column_set_marginal(prc_column *column, double *precision, int i, int j, prc_entries next,
                             double entry)
{
    const int p = column->p;
    const prc_entries old = prc_column_marginal(column, i, j);
    precision[i * p + i] += next.ii - old.ii;
    precision[j * p + j] += next.jj - old.jj;
    precision[i * p + j] = precision[j * p + i] = entry;

    make_room_for_two(column);
    double *first = next_vector(column), *second = first + column->stride;
    prc_column_row(column, i, first);
    prc_column_row(column, j, second);
    const double l11 = sqrt(first[i]), l21 = first[j] / l11, l22 = 1 / sqrt(old.jj);
    const double lower = next.ij * l11 + next.jj * l21;
    const prc_entries g = {l11 * (next.ii * l11 + next.ij * l21) + l21 * lower, l22 * lower,
                           l22 * l22 * next.jj};
    const double angle = atan2(2 * g.ij, g.ii - g.jj) / 2, cosine = cos(angle), sine = sin(angle);
    const double larger = (g.ii + g.jj) / 2 + hypot((g.ii - g.jj) / 2, g.ij);
    const double smaller = (g.ii * g.jj - g.ij * g.ij) / larger;
    const double per_first = 1 / l11, per_second = 1 / l22;
    for (int l = 0; l < p; l++) {
        const double x = first[l] * per_first, y = (second[l] - l21 * x) * per_second;
        first[l] = cosine * x + sine * y;
        second[l] = cosine * y - sine * x;
    }
    column->kernels->push(column, 1 / larger - 1);
    column->kernels->push(column, 1 / smaller - 1);
    column->log_det += log(larger * smaller);
}
