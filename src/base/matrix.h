/* Dense symmetric matrices: p by p, row-major, with both triangles filled. */
#ifndef PRC_MATRIX_H
#define PRC_MATRIX_H

#include <stdbool.h>
#include <stddef.h>

static inline size_t prc_square(int p)
{
    return (size_t)p * (size_t)p;
}

static inline size_t prc_pair_count(int p)
{
    return (size_t)p * (size_t)(p - 1) / 2;
}

/* The place of the pair i != j in a packed triangle without its diagonal. */
static inline size_t prc_pair_index(int i, int j)
{
    return i > j ? prc_pair_count(i) + (size_t)j : prc_pair_count(j) + (size_t)i;
}

typedef struct prc_pair {
    int i, j; /* i < j */
} prc_pair;

/* Copies the lower triangle onto the upper. */
void prc_matrix_mirror(int p, double *matrix);
/* Overwrites the lower triangle with L, where matrix = L L'; the upper is left alone. Returns false
 * unless the matrix is positive definite. `log_det` may be NULL. */
bool prc_matrix_cholesky(int p, double *matrix, double *log_det);
/* The same test and `log_det`, with the inverse. `inverse` may be `matrix`. */
bool prc_matrix_invert(int p, const double *matrix, double *inverse, double *log_det);
/* tr(A B) */
double prc_matrix_trace_product(int p, const double *a, const double *b);
/* Partial correlations, with ones on the diagonal. */
void prc_matrix_pcor(int p, const double *precision, double *pcor);
/* out_ij = matrix_ij (scale_i scale_j)^power, for a power of 1 or -1. `out` may be `matrix`. */
void prc_matrix_rescale(int p, const double *matrix, const double *scale, int power, double *out);
/* A A' for p rows of `length`. */
void prc_matrix_gram(int p, int length, const double *a, double *product);
/* X'X for a row-major X. */
void prc_matrix_scatter(int rows, int p, const double *x, double *scatter);

#endif
