/* Loops over arrays of any length and alignment, on the processor's widest vectors. */
#ifndef PRC_VECTOR_H
#define PRC_VECTOR_H

#include <stddef.h>

/* A weighted sum of vectors that start `stride` apart: the first `count`, or those chosen. */
typedef struct prc_weighted {
    int count;
    const double *weights, *vectors;
    size_t stride;
    const int *chosen; /* may be NULL */
} prc_weighted;

typedef struct prc_vector_kernels {
    double (*dot)(size_t count, const double *x, const double *y);
    void (*axpy)(size_t count, double a, const double *x, double *y); /* y += a x */
    /* The products of x with the listed columns of a table of `length` rows. */
    void (*dots)(size_t length, const double *x, const double *table, int count, const int *columns,
                 double *out);
    void (*combine)(size_t length, prc_weighted x, double factor,
                    double *y); /* y = factor (y + x) */
    /* Adds x to each of `count` columns of a table, by its weight. */
    void (*spread)(size_t length, const double *x, int count, const double *weights, double *table);
    void (*lessen)(size_t count, const double *x, double *y); /* y -= x^2 */
} prc_vector_kernels;

const prc_vector_kernels *prc_vector(void);

#endif
