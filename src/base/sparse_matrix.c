#include "base/sparse_matrix.h"

#include <string.h>

#include "base/vector.h"

prc_sparse_matrix prc_sparse_matrix_bind(int p, size_t entries, prc_arena *arena)
{
    prc_sparse_matrix matrix = {.p = p};
    matrix.first = PRC_TAKE(arena, size_t, p + 1);
    matrix.diagonal = PRC_TAKE(arena, double, p);
    matrix.column = PRC_TAKE(arena, int, entries);
    matrix.value = PRC_TAKE(arena, double, entries);
    return matrix;
}

bool prc_sparse_matrix_new(prc_pool *pool, int p, size_t entries, prc_sparse_matrix *matrix)
{
    prc_arena arena = {0};
    prc_sparse_matrix_bind(p, entries, &arena);
    const bool allocated = prc_arena_allocate(&arena, pool);
    *matrix = prc_sparse_matrix_bind(p, entries, &arena);
    return allocated;
}

void prc_sparse_matrix_load(prc_sparse_matrix *matrix, const prc_layout *layout,
                            const double *values)
{
    size_t count = 0;
    for (int j = 0; j < matrix->p; j++) {
        const prc_row row = prc_layout_row(layout, j);
        const double *own = values + row.first;
        for (int k = 0; k < row.count; k++) { /* with no branch, which would be hard to foresee */
            matrix->column[count] = prc_row_other(&row, k);
            matrix->value[count] = own[k];
            count += (own[k] != 0) & (k != row.diagonal);
        }
        matrix->diagonal[j] = own[row.diagonal];
        matrix->first[j + 1] = count;
    }
}

void prc_sparse_matrix_combine(const prc_sparse_matrix *matrix, int j, int rows,
                               const double *columns, double *sum)
{
    const prc_vector_kernels *vector = prc_vector();
    memset(sum, 0, (size_t)rows * sizeof *sum);
    vector->axpy(rows, matrix->diagonal[j], columns + (size_t)j * rows, sum);
    const size_t first = matrix->first[j];
    vector->combine(rows,
                    (prc_weighted){(int)(matrix->first[j + 1] - first), matrix->value + first,
                                   columns, (size_t)rows, matrix->column + first},
                    1, sum);
}
