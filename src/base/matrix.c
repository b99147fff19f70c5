#include "base/matrix.h"

#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/vector.h"

void prc_matrix_mirror(int p, double *matrix)
{
    enum { STRIP = 16 }; /* rows that stay in the cache while their columns are written */
    for (int first = 0; first < p; first += STRIP) {
        const int end = first + STRIP < p ? first + STRIP : p;
        for (int j = 0; j < end; j++) {
            for (int i = j < first ? first : j + 1; i < end; i++) {
                matrix[j * p + i] = matrix[i * p + j];
            }
        }
    }
}

bool prc_matrix_cholesky(int p, double *matrix, double *log_det)
{
    int info = 0;
    if (p > 0) {
        dpotrf_("U", &p, matrix, &p, &info, 1);
    }
    double sum = 0;
    for (int i = 0; info == 0 && i < p; i++) {
        sum += 2 * log(matrix[i * p + i]);
    }
    if (log_det) {
        *log_det = sum;
    }
    return info == 0 && isfinite(sum);
}

bool prc_matrix_invert(int p, const double *matrix, double *inverse, double *log_det)
{
    int info = 0;
    if (inverse != matrix) {
        memcpy(inverse, matrix, prc_square(p) * sizeof(double));
    }
    if (!prc_matrix_cholesky(p, inverse, log_det)) {
        return false;
    }
    if (p > 0) {
        dpotri_("U", &p, inverse, &p, &info, 1);
    }
    prc_matrix_mirror(p, inverse);
    return info == 0;
}

double prc_matrix_trace_product(int p, const double *a, const double *b)
{
    return prc_vector()->dot(prc_square(p), a, b);
}

void prc_matrix_pcor(int p, const double *precision, double *pcor)
{
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < i; j++) {
            const double entry = precision[i * p + j];
            pcor[i * p + j] =
                entry == 0 ? 0 : -entry / sqrt(precision[i * p + i]) / sqrt(precision[j * p + j]);
        }
    }
    for (int i = 0; i < p; i++) {
        pcor[i * p + i] = 1;
    }
    prc_matrix_mirror(p, pcor);
}

void prc_matrix_rescale(int p, const double *matrix, const double *scale, int power, double *out)
{
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < p; j++) {
            const double factor = scale[i] * scale[j];
            out[i * p + j] = power > 0 ? matrix[i * p + j] * factor : matrix[i * p + j] / factor;
        }
    }
}

void prc_matrix_gram(int p, int length, const double *a, double *product)
{
    dsyrk_("U", "T", &p, &length, &(double){1}, a, &length, &(double){0}, product, &p, 1, 1);
    prc_matrix_mirror(p, product);
}

void prc_matrix_scatter(int rows, int p, const double *x, double *scatter)
{
    dsyrk_("U", "N", &p, &rows, &(double){1}, x, &p, &(double){0}, scatter, &p, 1, 1);
    prc_matrix_mirror(p, scatter);
}
