/* Loops over arrays of any length and alignment, on the processor's widest vectors. */
#ifndef PRC_VECTOR_H
#define PRC_VECTOR_H

#include <stddef.h>

typedef struct prc_vector_kernels {
    double (*dot)(size_t count, const double *x, const double *y);
    void (*axpy)(size_t count, double a, const double *x, double *y); /* y += a x */
} prc_vector_kernels;

const prc_vector_kernels *prc_vector(void);

#endif
