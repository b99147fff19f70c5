/* Modes of the posterior under the Fiedler prior. With K = T R T, T = diag(tau) and R of unit
 * diagonal, the log density in R and tau is
 *
 *     n/2 log det K - tr(S K)/2 - eta sum tau_j - sum delta_l lambda_l.
 *
 * It has a mode near every partition, and the highest is apt to cut off one variable. So each
 * function here finds the mode near its start, and none chooses between partitions. A sweep is
 * O(p^3). See "The prior" in docs/fiedler.md. */
#ifndef PRC_MODE_H
#define PRC_MODE_H

#include "base/context.h"

typedef struct prc_mode_problem {
    int p;
    double n;
    const double *scatter;
    double eta;
    double within; /* rho, a constant that is part of every delta */
} prc_mode_problem;

/* The caller provides the matrix. */
typedef struct prc_mode {
    double *precision; /* K, with exact zeros */
    bool converged;
} prc_mode;

/* The mode among the matrices with these blocks, which are labelled from 0 without gaps. */
precisio_status prc_mode_of_blocks(prc_context *context, const prc_mode_problem *problem,
                                   const int *block, double tolerance, prc_mode *mode);

/* The mode near the present `precision`, under any p deltas. */
precisio_status prc_mode_climb(prc_context *context, const prc_mode_problem *problem,
                               const double *delta, prc_mode *mode);

/* The least delta at which the entry of two variables in different blocks stays at zero in the fit
 * of prc_mode_of_blocks, when there is one delta for each block but the first. */
double prc_pair_threshold(const prc_mode_problem *problem, const double *precision, int i, int j,
                          int size_i, int size_j);

/* The largest of those, delta*, from which on that fit is a mode. `size` (p) gets the blocks'
 * sizes.
 */
double prc_delta_star(const prc_mode_problem *problem, const double *precision, const int *block,
                      int *size);

#endif
