#include "partition/eigenvector.h"

#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/vector.h"

/* Far below an eigenvalue's sampling error. The estimate never falls and is bounded, so it gets
 * there. */
#define SETTLED 1e-3

double prc_leading_eigenvector(int count, const double *matrix, bool inverse, double *vector,
                               double *work)
{
    const prc_vector_kernels *kernels = prc_vector();
    double value = 0, before = -1;
    while (value > before * (1 + SETTLED)) {
        if (inverse) {
            int info = 0;
            memcpy(work, vector, (size_t)count * sizeof *work);
            dpotrs_("U", &count, &(int){1}, matrix, &count, work, &count, &info, 1);
        } else {
            for (int a = 0; a < count; a++) {
                work[a] = kernels->dot((size_t)count, matrix + a * count, vector);
            }
        }
        double length = sqrt(kernels->dot((size_t)count, work, work));
        before = value;
        value = length / sqrt(kernels->dot((size_t)count, vector, vector));
        for (int a = 0; a < count; a++) {
            vector[a] = work[a] / length;
        }
    }
    return value;
}

const double *prc_central_row(int count, const double *correlation)
{
    const double *central = correlation;
    double most = 0;
    for (const double *row = correlation; row < correlation + count * count; row += count) {
        const double squares = prc_vector()->dot((size_t)count, row, row);
        central = squares > most ? row : central;
        most = fmax(most, squares);
    }
    return central;
}

double prc_first_component(int count, const double *correlation, double *vector, double *work)
{
    memcpy(vector, prc_central_row(count, correlation), (size_t)count * sizeof *vector);
    return prc_leading_eigenvector(count, correlation, false, vector, work);
}
