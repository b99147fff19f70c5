#ifndef PRC_EIGEN_H
#define PRC_EIGEN_H

#include "base/context.h"

/* A symmetric matrix, which a solve spoils, and its eigenvalues, rising, with their vectors, one
 * after another. */
typedef struct prc_eigen {
    double *matrix, *values, *vectors;
    double *work;  /* PRC_EIGEN_WORK for each row */
    int *integers; /* PRC_EIGEN_INTEGERS for each row */
} prc_eigen;

enum { PRC_EIGEN_WORK = 64, PRC_EIGEN_INTEGERS = 12 };

/* The lowest `count` of p eigenvalues, with their vectors if wanted. `values` holds p. */
bool prc_eigen_lowest(const prc_eigen *eigen, int p, int count, bool vectors);

/* The `count` largest eigenvalues of a symmetric p by p matrix, largest first, and their vectors,
 * one after another. The matrix is spoilt. O(p^3). */
precisio_status prc_eigen_leading(prc_context *context, int p, double *matrix, int count,
                                  double *values, double *vectors);

#endif
