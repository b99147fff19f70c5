/* The solver's inner loops, on the processor's widest vectors. */
#ifndef PRC_SOLVER_KERNELS_H
#define PRC_SOLVER_KERNELS_H

#include "base/memory.h"

/* A sparse vector. */
typedef struct prc_terms {
    int count;
    int *index;
    double *value;
} prc_terms;

static inline prc_terms prc_terms_new(prc_pool *pool, int room)
{
    return (prc_terms){0, PRC_NEW(pool, int, room), PRC_NEW(pool, double, room)};
}

typedef struct prc_solver_kernels {
    /* out = the sum of the matrix's rows that the terms name, each times its value. */
    void (*combine)(const prc_terms *terms, const double *matrix, int stride, int length,
                    double *out);
    /* Lists the entries that are not zero. */
    void (*compress)(int length, const double *row, prc_terms *terms);
    /* Lists the indices at which |x - y| > factor limit, and returns their number. */
    int (*exceeding)(int length, const double *x, const double *y, double factor,
                     const double *limit, int *index);
    /* row += factor (target - row). Returns the sum of weight (target - row)^2 before the move. */
    double (*relax)(int length, const double *target, double factor, const double *weight,
                    double *row);
    /* Solves A x = b, where A is the part of the matrix that x's indices name and b is in x on
     * entry. Returns 0 unless A is positive definite. `work` holds (count + 1) rows of
     * prc_padded(count + 1) numbers. O(count^3). */
    int (*solve)(const double *matrix, int stride, prc_terms *x, double *work);
} prc_solver_kernels;

const prc_solver_kernels *prc_solver_kernels_pick(void);

/* Writing a column of a symmetric matrix misses the cache in every row. So new rows are mirrored a
 * strip at a time, and until then any other row must be refreshed before it is read. */
typedef struct prc_strip {
    double *matrix;
    int stride;
    int first, end; /* the rows that have not been mirrored */
} prc_strip;

static inline void prc_strip_refresh(const prc_strip *strip, int row)
{
    for (int k = strip->first; k < strip->end; k++) {
        strip->matrix[row * strip->stride + k] = strip->matrix[k * strip->stride + row];
    }
}

/* Takes in the row at `end`. A full strip, or the `last`, is mirrored into the first `rows`. */
void prc_strip_push(prc_strip *strip, int rows, int last);

#endif
