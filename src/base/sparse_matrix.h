/* A square matrix as its diagonal and, row by row, its other entries that are not zero. */
#ifndef PRC_SPARSE_MATRIX_H
#define PRC_SPARSE_MATRIX_H

#include "base/layout.h"
#include "base/memory.h"

typedef struct prc_sparse_matrix {
    int p;
    size_t *first; /* row j has the entries from first[j] to first[j + 1] */
    int *column;
    double *value, *diagonal;
} prc_sparse_matrix;

/* With room for so many entries off the diagonal. */
prc_sparse_matrix prc_sparse_matrix_bind(int p, size_t entries, prc_arena *arena);
/* Returns false without memory. */
bool prc_sparse_matrix_new(prc_pool *pool, int p, size_t entries, prc_sparse_matrix *matrix);

/* It must have room for all of the layout's slots. */
void prc_sparse_matrix_load(prc_sparse_matrix *matrix, const prc_layout *layout,
                            const double *values);

/* Row j times a vector whose elements are `stride` apart. */
static inline double prc_sparse_matrix_dot(const prc_sparse_matrix *matrix, int j, const double *x,
                                           size_t stride)
{
    double sum = matrix->diagonal[j] * x[j * stride];
    for (size_t e = matrix->first[j]; e < matrix->first[j + 1]; e++) {
        sum += matrix->value[e] * x[matrix->column[e] * stride];
    }
    return sum;
}

/* The columns of a table of `rows` rows, summed with row j as weights. */
void prc_sparse_matrix_combine(const prc_sparse_matrix *matrix, int j, int rows,
                               const double *columns, double *sum);

#endif
