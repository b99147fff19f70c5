/* The penalty on one entry, `at` = i p + j, as a function of its value x_c in each condition:
 *
 *     sum_c a_c |x_c| + sum_{c<d} b_cd |x_c - x_d| */
#ifndef PRC_PENALTY_H
#define PRC_PENALTY_H

#include "base/matrix.h"
#include "solver/problem.h"

static inline double prc_problem_weight(const prc_problem *problem, int c)
{
    return problem->weights ? problem->weights[c] : 1;
}

static inline double prc_penalty_lasso(const prc_problem *problem, int at, int c)
{
    return problem->lasso ? problem->lasso[c * prc_square(problem->p) + at] : 0;
}

static inline double prc_penalty_fuse(const prc_problem *problem, int at, int c, int d)
{
    const size_t matrix = problem->fuse_by_pair ? prc_pair_index(c, d) : 0;
    return problem->fuse ? problem->fuse[matrix * prc_square(problem->p) + at] : 0;
}

/* The entry's value in each condition's matrix. */
static inline void prc_entry_read(const prc_problem *problem, const double *matrices, int at,
                                  double *x)
{
    for (int c = 0; c < problem->conditions; c++) {
        x[c] = matrices[c * prc_square(problem->p) + at];
    }
}

static inline bool prc_penalty_is_zero(const prc_problem *problem, const double *x)
{
    bool zero = true;
    for (int c = 0; c < problem->conditions; c++) {
        zero &= x[c] == 0;
    }
    return zero;
}

/* Infinite where x breaks a forced zero or tie. */
double prc_penalty_value(const prc_problem *problem, int at, const double *x);

/* The derivative with respect to x_c, without the terms that are at a kink. */
double prc_penalty_slope(const prc_problem *problem, int at, const double *x, int c);

/* sum_c (curvature_c x_c^2 / 2 - pull_c x_c) */
typedef struct prc_quadratic {
    double curvature[PRECISIO_MAX_GROUPS], pull[PRECISIO_MAX_GROUPS];
} prc_quadratic;

/* The proximal map: the x that minimises the quadratic plus the penalty, with exact zeros and ties.
 * It overwrites the pulls. */
void prc_penalty_minimise(const prc_problem *problem, int at, prc_quadratic *quadratic, double *x);

/* If x breaks a forced zero or tie, moves it to the nearest point that does not. */
void prc_penalty_enforce(const prc_problem *problem, int at, double *x);

/* Adds `length` times the step to x, but stops exactly on the first kink on the way. Returns the
 * length that it went. */
double prc_penalty_advance(const prc_problem *problem, int at, const double *step, double length,
                           double *x);

#endif
