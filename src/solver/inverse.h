/* The inverse and determinant of a positive definite matrix that is mostly zeros. */
#ifndef PRC_INVERSE_H
#define PRC_INVERSE_H

#include <stdint.h>

#include "base/memory.h"
#include "solver/kernels.h"

typedef struct prc_inverter {
    int p, words;
    uint64_t *graph; /* a row of bits for each variable */
    int *degree, *variable, *place;
    double *row;
    prc_terms terms;
} prc_inverter;

prc_inverter prc_inverter_new(prc_pool *pool, int p);
/* As prc_matrix_invert, but `inverse` may not be `matrix`. O(p^2) for a tree, O(p^3) at worst. */
bool prc_inverter_run(prc_inverter *inverter, const double *matrix, double *inverse,
                      double *log_det);

#endif
