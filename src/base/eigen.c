#include "base/eigen.h"

#include "base/blas.h"
#include "base/matrix.h"

bool prc_eigen_lowest(const prc_eigen *eigen, int p, int count, bool vectors)
{
    const int first = 1, work = PRC_EIGEN_WORK * p, integers = (PRC_EIGEN_INTEGERS - 2) * p;
    const double unused = 0;
    int found = 0, info = 0;
    dsyevr_(vectors ? "V" : "N", count < p ? "I" : "A", "L", &p, eigen->matrix, &p, &unused,
            &unused, &first, &count, &unused, &found, eigen->values, eigen->vectors, &p,
            eigen->integers + integers, eigen->work, &work, eigen->integers, &integers, &info, 1, 1,
            1);
    return info == 0 && found >= count;
}

precisio_status prc_eigen_leading(prc_context *context, int p, double *matrix, int count,
                                  double *values, double *vectors)
{
    precisio_status status;
    prc_pool pool = {0};
    prc_eigen eigen = {.matrix = matrix,
                       .values = PRC_NEW(&pool, double, p),
                       .work = PRC_NEW(&pool, double, (PRC_EIGEN_WORK * p)),
                       .integers = PRC_NEW(&pool, int, (PRC_EIGEN_INTEGERS * p))};
    eigen.vectors = vectors;
    PRC_TRY(PRC_CHECK(context, &pool));
    for (size_t e = 0; e < prc_square(p); e++) {
        matrix[e] = -matrix[e];
    }
    if (!prc_eigen_lowest(&eigen, p, count, true)) {
        PRC_TRY(PRC_FAIL(context, "the eigenvalues of a correlation matrix did not converge"));
    }
    for (int k = 0; k < count; k++) {
        values[k] = -eigen.values[k];
    }
done:
    prc_pool_free(&pool);
    return status;
}
