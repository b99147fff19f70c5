#include "fiedler/spectrum.h"

#include <math.h>

#include "base/matrix.h"

/* Bisection pays only for less than one in so many of the eigenvectors, or of the values alone. */
enum { SMALL_PART_OF_VECTORS = 4, SMALL_PART_OF_VALUES = 32 };

void prc_spectrum_bind(prc_spectrum *spectrum, int p, prc_arena *arena)
{
    spectrum->matrix = PRC_TAKE(arena, double, prc_square(p));
    spectrum->values = PRC_TAKE(arena, double, p);
    spectrum->vectors = PRC_TAKE(arena, double, prc_square(p));
    spectrum->work = PRC_TAKE(arena, double, (PRC_EIGEN_WORK * p));
    spectrum->integers = PRC_TAKE(arena, int, (PRC_EIGEN_INTEGERS * p));
}

bool prc_spectrum_init(prc_pool *pool, int p, prc_spectrum *spectrum)
{
    prc_arena arena = {0};
    prc_spectrum_bind(spectrum, p, &arena);
    if (!prc_arena_allocate(&arena, pool)) {
        return false;
    }
    prc_spectrum_bind(spectrum, p, &arena);
    return true;
}

bool prc_spectrum_solve(prc_spectrum *spectrum, int p, int count, bool vectors)
{
    const bool few = (vectors ? SMALL_PART_OF_VECTORS : SMALL_PART_OF_VALUES) * count < p;
    return prc_eigen_lowest(spectrum, p, few ? count : p, vectors);
}

double prc_spectrum_load(prc_spectrum *spectrum, int p, const double *precision)
{
    double *laplacian = spectrum->matrix, *inverse_scale = spectrum->work;
    double trace = 0, largest = 0;
    for (int i = 0; i < p; i++) {
        inverse_scale[i] = 1 / sqrt(precision[i * p + i]);
    }
    for (int i = 0; i < p; i++) {
        double degree = 0;
        for (int j = 0; j < p; j++) {
            double size = fabs(precision[i * p + j]) * inverse_scale[i] * inverse_scale[j];
            laplacian[i * p + j] = -size;
            degree += j == i ? 0 : size;
        }
        laplacian[i * p + i] = degree;
        trace += degree;
        largest = fmax(largest, degree);
    }
    double shift = (2 * largest + 1) / p; /* no eigenvalue exceeds twice the largest degree */
    for (size_t e = 0; e < prc_square(p); e++) {
        laplacian[e] += shift;
    }
    return trace;
}

int prc_spectrum_rank(int p, const double *delta)
{
    int rank = p - 1;
    while (rank > 0 && delta[rank] == delta[p - 1]) {
        rank--;
    }
    return rank;
}

static void fill_weights(const prc_spectrum *spectrum, int p, int rank, const double *delta,
                         double *weights)
{
    for (size_t e = 0; e < prc_square(p); e++) {
        weights[e] = 2 * delta[p - 1];
    }
    for (int l = 0; l < rank; l++) {
        const double *vector = spectrum->vectors + l * p;
        double extra = delta[l + 1] - delta[p - 1];
        for (int i = 0; i < p; i++) {
            for (int j = 0; j < i; j++) {
                weights[i * p + j] += extra * (vector[i] - vector[j]) * (vector[i] - vector[j]);
            }
        }
    }
    prc_matrix_mirror(p, weights);
}

double prc_spectrum_penalty(prc_spectrum *spectrum, int p, const double *precision,
                            const double *delta, double *weights)
{
    int rank = prc_spectrum_rank(p, delta);
    double penalty = delta[p - 1] * prc_spectrum_load(spectrum, p, precision);
    if (rank > 0 && !prc_spectrum_solve(spectrum, p, rank, weights != NULL)) {
        return NAN;
    }
    for (int l = 0; l < rank; l++) {
        penalty += (delta[l + 1] - delta[p - 1]) * spectrum->values[l];
    }
    if (weights != NULL) {
        fill_weights(spectrum, p, rank, delta, weights);
    }
    return penalty;
}

double prc_weighted_lasso(int p, const double *precision, const double *weights)
{
    double total = 0;
    for (int i = 1; i < p; i++) {
        for (int j = 0; j < i; j++) {
            total += weights[i * p + j] * fabs(precision[i * p + j]) /
                     sqrt(precision[i * p + i] * precision[j * p + j]);
        }
    }
    return total;
}
