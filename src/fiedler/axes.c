#include "fiedler/axes.h"

#include <math.h>
#include <string.h>

#include "base/eigen.h"
#include "base/matrix.h"
#include "base/vector.h"
#include "fiedler/slice.h"

/* Of the matrix with a unit diagonal: a smaller eigenvalue mixes well, and a smaller entry of its
 * vector is rounding in another block. */
static const double LEAST_VALUE = 1.5, ROUNDING = 1e-8;

precisio_status prc_axes_find(prc_context *context, int p, const double *mode, double *axes,
                              int *count)
{
    precisio_status status;
    prc_pool pool = {0};
    double *unit = PRC_NEW(&pool, double, prc_square(p)), *values = PRC_NEW(&pool, double, p);
    double *scale = PRC_NEW(&pool, double, p);
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int j = 0; j < p; j++) {
        scale[j] = sqrt(mode[j * p + j]);
    }
    prc_matrix_rescale(p, mode, scale, -1, unit);
    PRC_TRY(prc_eigen_leading(context, p, unit, prc_most_axes(p), values, axes));
    for (*count = 0; *count < prc_most_axes(p) && values[*count] > LEAST_VALUE; ++*count) {
        double *axis = axes + *count * p;
        for (int j = 0; j < p; j++) {
            axis[j] *= fabs(axis[j]) > ROUNDING ? scale[j] : 0;
        }
    }
done:
    prc_pool_free(&pool);
    return status;
}

typedef struct line {
    const prc_proposal *proposal;
    const double *axis;
    double variance, squares; /* of the rows along it: under K, and as their sum */
} line;

/* x is the logarithm of the factor by which that variance falls. */
static double line_density(const void *user, double x)
{
    const line *l = user;
    const prc_proposal *proposal = l->proposal;
    const int p = proposal->data->p;
    const double t = expm1(x) / l->variance, *v = l->axis;
    double *inverse = proposal->rates, sum = (proposal->data->n / 2 + 1) * x - t * l->squares / 2;
    for (int j = 0; j < p; j++) {
        inverse[j] = 1 / sqrt(proposal->precision[j * p + j] + t * v[j] * v[j]);
    }
    for (int j = 0; j < p; j++) {
        const double *row = proposal->precision + j * p, *weights = proposal->weights + j * p;
        double lasso = 0;
        for (int i = 0; v[j] != 0 && i < p; i++) {
            lasso +=
                i < j || v[i] == 0 ? weights[i] * fabs(row[i] + t * v[j] * v[i]) * inverse[i] : 0;
        }
        sum +=
            v[j] != 0 ? p * log(inverse[j]) - proposal->eta / inverse[j] - lasso * inverse[j] : 0;
    }
    return sum;
}

/* `work` gets Sigma times each axis, which the later steps keep current. */
void prc_propose_along(const prc_proposal *proposal, int count, const double *axes, double *work)
{
    const prc_vector_kernels *vector = prc_vector();
    const int p = proposal->data->p;
    double *row = proposal->rates;
    for (int j = 0; j < p; j++) {
        prc_column_row(proposal->column, j, row);
        for (int a = 0; a < count; a++) {
            work[a * p + j] = vector->dot(p, row, axes + a * p);
        }
    }
    const bool forwards = prc_random_uniform(proposal->random) < 0.5;
    for (int k = 0; k < count; k++) {
        const int a = forwards ? k : count - 1 - k;
        const double *v = axes + a * p, *image = work + a * p;
        line l = {proposal, v, vector->dot(p, v, image), 0};
        for (int j = 0; j < p; j++) {
            l.squares += v[j] != 0 ? v[j] * vector->dot(p, v, proposal->data->scatter + j * p) : 0;
        }
        const double x =
            prc_slice(proposal->random, line_density, &l, 0, 1 / sqrt(proposal->data->n / 2 + 1));
        const double t = expm1(x) / l.variance;
        for (int j = 0; j < p; j++) {
            for (int i = 0; v[j] != 0 && i < p; i++) {
                proposal->precision[j * p + i] += t * (v[j] * v[i]);
            }
        }
        for (int b = 0; b < count; b++) {
            const double shared = b == a ? 0 : vector->dot(p, image, axes + b * p);
            vector->axpy(p, -t * exp(-x) * shared, image, work + b * p);
        }
    }
}
