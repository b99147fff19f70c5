/* The Fiedler posterior as the paper writes it, with none of the library's code. */
#ifndef TEST_FIEDLER_REFERENCE_H
#define TEST_FIEDLER_REFERENCE_H

#include "support/check.h"

#include <gsl/gsl_eigen.h>
#include <gsl/gsl_sort.h>

enum { MOST = 8 };

static inline void eigenvalues(int p, double *matrix, double *values)
{
    double diagonal[MOST], below[MOST];
    gsl_eigen_symm_workspace work = {(size_t)p, diagonal, below};
    gsl_matrix_view view = gsl_matrix_view_array(matrix, (size_t)p, (size_t)p);
    gsl_vector_view out = gsl_vector_view_array(values, (size_t)p);
    gsl_eigen_symm(&view.matrix, &out.vector, &work);
    gsl_sort(values, 1, (size_t)p);
}

static inline double pcor_of(int p, const double *precision, int i, int j)
{
    return -precision[i * p + j] / sqrt(precision[i * p + i] * precision[j * p + j]);
}

static inline double reference_penalty(int p, const double *precision, const double *delta)
{
    double laplacian[MOST * MOST] = {0}, values[MOST], penalty = 0;
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < p; j++) {
            double size = i == j ? 0 : fabs(pcor_of(p, precision, i, j));
            laplacian[i * p + j] -= size;
            laplacian[i * p + i] += size;
        }
    }
    eigenvalues(p, laplacian, values);
    for (int l = 0; l < p; l++) {
        penalty += delta[l] * values[l];
    }
    return penalty;
}

/* The log density in R and tau, or minus infinity unless the matrix is positive definite. */
static inline double reference_density(int p, double n, const double *scatter, double eta,
                                       const double *delta, const double *precision)
{
    double copy[MOST * MOST], values[MOST], density = 0;
    memcpy(copy, precision, (size_t)(p * p) * sizeof(double));
    eigenvalues(p, copy, values);
    if (values[0] <= 0) {
        return -INFINITY;
    }
    for (int i = 0; i < p; i++) {
        density += n / 2 * log(values[i]) - eta * sqrt(precision[i * p + i]);
        for (int j = 0; j < p; j++) {
            density -= scatter[i * p + j] * precision[i * p + j] / 2;
        }
    }
    return density - reference_penalty(p, precision, delta);
}

#endif
