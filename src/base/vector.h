/* Loops over arrays of any length and alignment, on the processor's widest vectors. */
#ifndef PRC_VECTOR_H
#define PRC_VECTOR_H

#include <stddef.h>

typedef struct prc_vector_kernels {
    double (*dot)(size_t count, const double *x, const double *y);
    void (*axpy)(size_t count, double a, const double *x, double *y); /* y += a x */
    /* The products of x with the listed columns of a table of `length` rows. */
    void (*dots)(size_t length, const double *x, const double *table, int count, const int *columns,
                 double *out);
} prc_vector_kernels;

const prc_vector_kernels *prc_vector(void);

#endif
