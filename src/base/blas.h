/* The BLAS and LAPACK routines in use, by their Fortran symbols. Each `char *` argument has a
 * hidden length at the end. Fortran sees a row-major matrix as its transpose. */
#ifndef PRC_BLAS_H
#define PRC_BLAS_H

#include <stddef.h>

#include "base/platform.h"

void dgemm_(const char *transa, const char *transb, const int *m, const int *n, const int *k,
            const double *alpha, const double *a, const int *lda, const double *b, const int *ldb,
            const double *beta, double *c, const int *ldc, size_t, size_t);
void sgemm_(const char *transa, const char *transb, const int *m, const int *n, const int *k,
            const float *alpha, const float *a, const int *lda, const float *b, const int *ldb,
            const float *beta, float *c, const int *ldc, size_t, size_t);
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

/* The addresses that OpenBLAS reserves for each thread that calls it. If it cannot have them it
 * tries for ever, so they are set aside under `ulimit`. */
#define PRC_BLAS_BUFFER_BYTES 0x1.1p27
/* prc_address_allowance, with one such buffer counted as taken. */
prc_allowance prc_addresses_beside_blas(void);

/* A BLAS must keep to one thread, since its threads would fight ours and would make results depend
 * on their number. Some take that setting for the process, and have it between these calls, which
 * nest and may come from any thread. */
void prc_blas_enter(void);
void prc_blas_leave(void);

/* Others take it for each thread, and a serial OpenBLAS cannot serve two threads at once. So each
 * routine above has a macro below, which sees to both for the length of the call. */
enum { PRC_BLAS_CONTROLS = 4 };
typedef struct prc_blas_settings {
    int threads[PRC_BLAS_CONTROLS];
} prc_blas_settings;
prc_blas_settings prc_blas_before_routine(void);
void prc_blas_after_routine(const prc_blas_settings *before);

#define PRC_BLAS(call)                                                                             \
    do {                                                                                           \
        const prc_blas_settings before_routine = prc_blas_before_routine();                        \
        call;                                                                                      \
        prc_blas_after_routine(&before_routine);                                                   \
    } while (0)

#define dgemm_(...) PRC_BLAS(dgemm_(__VA_ARGS__))
#define sgemm_(...) PRC_BLAS(sgemm_(__VA_ARGS__))
#define dsyrk_(...) PRC_BLAS(dsyrk_(__VA_ARGS__))
#define dtrmm_(...) PRC_BLAS(dtrmm_(__VA_ARGS__))
#define dtrsm_(...) PRC_BLAS(dtrsm_(__VA_ARGS__))
#define dpotrf_(...) PRC_BLAS(dpotrf_(__VA_ARGS__))
#define dpotri_(...) PRC_BLAS(dpotri_(__VA_ARGS__))
#define dpotrs_(...) PRC_BLAS(dpotrs_(__VA_ARGS__))
#define dsyevr_(...) PRC_BLAS(dsyevr_(__VA_ARGS__))

#endif
