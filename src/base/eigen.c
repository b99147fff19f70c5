#include "base/eigen.h"

#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"

/* dsyevr's workspaces for each variable, with room for its blocked reduction. */
enum { WORK = 64, INTEGER_WORK = 10 };

precisio_status prc_eigen_leading(prc_context *context, int p, double *matrix, int count,
                                  double *values, double *vectors)
{
    precisio_status status;
    prc_pool pool = {0};
    const int work = WORK * p, integer_work = INTEGER_WORK * p, first = 1;
    const double unused = 0;
    double *numbers = PRC_NEW(&pool, double, work + p);
    int *integers = PRC_NEW(&pool, int, integer_work + 2 * p), found = 0, info = 0;
    PRC_TRY(PRC_CHECK(context, &pool));
    for (size_t e = 0; e < prc_square(p); e++) { /* LAPACK counts from the least */
        matrix[e] = -matrix[e];
    }
    dsyevr_("V", "I", "L", &p, matrix, &p, &unused, &unused, &first, &count, &unused, &found,
            numbers + work, vectors, &p, integers + integer_work, numbers, &work, integers,
            &integer_work, &info, 1, 1, 1);
    if (info != 0 || found < count) {
        PRC_TRY(PRC_FAIL(context, "the eigenvalues of a correlation matrix did not converge"));
    }
    for (int k = 0; k < count; k++) {
        values[k] = -numbers[work + k];
    }
done:
    prc_pool_free(&pool);
    return status;
}
