/* The spectrum of a graph's Laplacian, and the Fiedler prior's penalty on it (Arbel, Beraha and
 * Bystrova 2021). All of it is O(p^3). See "The prior" in docs/fiedler.md. */
#ifndef PRC_SPECTRUM_H
#define PRC_SPECTRUM_H

#include "base/eigen.h"

/* Its matrix is the Laplacian. */
typedef prc_eigen prc_spectrum;

/* For graphs of up to p nodes. */
void prc_spectrum_bind(prc_spectrum *spectrum, int p, prc_arena *arena);
bool prc_spectrum_init(prc_pool *pool, int p, prc_spectrum *spectrum);

/* The lowest `count` eigenvalues of the p by p `matrix`, with their vectors if wanted. */
bool prc_spectrum_solve(prc_spectrum *spectrum, int p, int count, bool vectors);

/* Sets `matrix` to the Laplacian of the sizes of a precision matrix's partial correlations. The
 * constant vector is moved to the top of the spectrum, so the lowest eigenvalue is the Fiedler
 * value, and the vectors are orthogonal to the constant even where zero repeats. Gives the true
 * trace. */
double prc_spectrum_load(prc_spectrum *spectrum, int p, const double *precision);

/* The index of the last delta that differs from the final one, which is the number of eigenvalues
 * that the penalty needs. With none, the penalty is a lasso. */
int prc_spectrum_rank(int p, const double *delta);

/* sum_l delta_l lambda_l, or NaN if the eigenvalues cannot be had. `weights` may be NULL; else it
 * gets the Rayleigh-quotient weights w, with which the penalty is sum_{i<j} w_ij |pcor_ij|. */
double prc_spectrum_penalty(prc_spectrum *spectrum, int p, const double *precision,
                            const double *delta, double *weights);

/* sum_{i<j} w_ij |pcor_ij| */
double prc_weighted_lasso(int p, const double *precision, const double *weights);

#endif
