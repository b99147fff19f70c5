/* The convex problem behind every point estimate, for C conditions:
 *
 *     minimise  sum_c n_c [tr(S_c G_c) - log det G_c] + sum_c sum_ij a_cij |G_cij|
 *               + sum_{c<d} sum_ij b_cdij |G_cij - G_dij|
 *
 * Matrices are p by p and symmetric; those of several conditions follow one another in memory. */
#ifndef PRC_PROBLEM_H
#define PRC_PROBLEM_H

#include "base/context.h"

typedef struct prc_problem {
    int p, conditions;
    const double *covariance; /* S, one for each condition */
    const double *weights;    /* n, or NULL for ones */
    const double *lasso;      /* a, one for each condition, or NULL; INFINITY forces a zero */
    const double *fuse;       /* b, or NULL; INFINITY forces a tie */
    bool fuse_by_pair;        /* one b for each pair of conditions, by prc_pair_index; else one b */
    double tolerance;         /* of the optimality residual */
} prc_problem;

/* The caller provides the arrays. */
typedef struct prc_solution {
    double *precision;  /* G, positive definite, with exact zeros and ties */
    double *covariance; /* the inverses of G */
    bool warm;          /* on entry: both hold the solution of a problem with the same S */
    double fit;         /* sum_c n_c [log det G_c - tr(S_c G_c)] */
    double residual;    /* the largest violation of optimality, free of units */
    int iterations;
    bool converged; /* the residual is within the tolerance, or small and held up by rounding */
} prc_solution;

#endif
