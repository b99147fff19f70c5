/* The first or last principal component, by the power method at O(count^2) a step. See "One sum"
 * in docs/blocks.md. */
#ifndef PRC_EIGENVECTOR_H
#define PRC_EIGENVECTOR_H

#include <stdbool.h>

/* Turns `vector` into the leading unit eigenvector of a positive semidefinite matrix, and gives its
 * eigenvalue. With `inverse`, the matrix is a Cholesky factor and both are those of the inverse.
 * The iteration ends when the eigenvalue settles; where several nearly tie, the vector is then a
 * mixture of theirs. `work` holds `count`. */
double prc_leading_eigenvector(int count, const double *matrix, bool inverse, double *vector,
                               double *work);

/* The row with the largest sum of squares, which is a good start. */
const double *prc_central_row(int count, const double *correlation);

/* The leading eigenvector of a correlation matrix, from that start. */
double prc_first_component(int count, const double *correlation, double *vector, double *work);

#endif
