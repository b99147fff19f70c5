/* The BLAS and LAPACK routines in use, by their Fortran symbols. Each `char *` argument has a
 * hidden length at the end. Fortran sees a row-major matrix as its transpose. */
#ifndef PRC_BLAS_H
#define PRC_BLAS_H

#include <stddef.h>

void dgemm_(const char *transa, const char *transb, const int *m, const int *n, const int *k,
            const double *alpha, const double *a, const int *lda, const double *b, const int *ldb,
            const double *beta, double *c, const int *ldc, size_t, size_t);
void dsyrk_(const char *uplo, const char *trans, const int *n, const int *k, const double *alpha,
            const double *a, const int *lda, const double *beta, double *c, const int *ldc, size_t,
            size_t);
void dtrmm_(const char *side, const char *uplo, const char *trans, const char *diag, const int *m,
            const int *n, const double *alpha, const double *a, const int *lda, double *b,
            const int *ldb, size_t, size_t, size_t, size_t);
void dtrsm_(const char *side, const char *uplo, const char *trans, const char *diag, const int *m,
            const int *n, const double *alpha, const double *a, const int *lda, double *b,
            const int *ldb, size_t, size_t, size_t, size_t);
void dpotrf_(const char *uplo, const int *n, double *a, const int *lda, int *info, size_t);
void dpotri_(const char *uplo, const int *n, double *a, const int *lda, int *info, size_t);
void dpotrs_(const char *uplo, const int *n, const int *nrhs, const double *a, const int *lda,
             double *b, const int *ldb, int *info, size_t);
void dsyevr_(const char *job, const char *range, const char *uplo, const int *n, double *a,
             const int *lda, const double *vl, const double *vu, const int *il, const int *iu,
             const double *tolerance, int *found, double *values, double *vectors, const int *ldz,
             int *support, double *work, const int *lwork, int *iwork, const int *liwork, int *info,
             size_t, size_t, size_t);

/* Between these calls OpenBLAS keeps to one thread, since its threads would fight ours and would
 * make results depend on their number. They nest, and may come from any thread. */
void prc_blas_enter(void);
void prc_blas_leave(void);

#endif
