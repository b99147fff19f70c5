#ifndef PRC_EIGEN_H
#define PRC_EIGEN_H

#include "base/context.h"

/* The `count` largest eigenvalues of a symmetric p by p matrix, largest first, and their vectors,
 * one after another. The matrix is spoilt. O(p^3). */
precisio_status prc_eigen_leading(prc_context *context, int p, double *matrix, int count,
                                  double *values, double *vectors);

#endif
