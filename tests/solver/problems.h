/* Random problems, and a check of their solutions that shares no code with the solver. */
#ifndef TEST_SOLVER_PROBLEMS_H
#define TEST_SOLVER_PROBLEMS_H

#include "base/matrix.h"
#include "base/random.h"
#include "solver/solver.h"
#include "support/check.h"

static inline prc_random *new_random(uint64_t seed)
{
    prc_random *random = NEW(prc_random, 1);
    prc_random_seed(random, seed);
    return random;
}

/* Covariances of rows in which each variable leans on the one before and on a common factor. */
static inline double *random_covariances(prc_random *random, int count, int p, int rows,
                                         double lean)
{
    double *covariance = NEW(double, prc_square(p) * count), *x = NEW(double, (rows * p));
    for (int c = 0; c < count; c++) {
        for (int r = 0; r < rows; r++) {
            const double factor = prc_random_normal(random);
            double chain = 0;
            for (int j = 0; j < p; j++) {
                chain = lean * chain + prc_random_normal(random);
                x[r * p + j] = (chain + 2 * lean * factor) * sqrt((1 - lean) / rows);
            }
        }
        prc_matrix_scatter(rows, p, x, covariance + c * prc_square(p));
    }
    return covariance;
}

/* Symmetric weights around `size`, of which some shares are zero and infinite. */
static inline double *random_weights(prc_random *random, int count, int p, double size, double zero,
                                     double infinite, bool diagonal)
{
    double *weights = NEW(double, prc_square(p) * count);
    for (int c = 0; c < count; c++) {
        double *matrix = weights + c * prc_square(p);
        for (int i = 0; i < p; i++) {
            for (int j = 0; j < i + diagonal; j++) {
                const double u = prc_random_uniform(random);
                matrix[i * p + j] = u < zero           ? 0
                                    : u > 1 - infinite ? INFINITY
                                                       : size * (0.5 + prc_random_uniform(random));
            }
        }
        prc_matrix_mirror(p, matrix);
    }
    return weights;
}

static inline prc_solution new_solution(const prc_problem *problem)
{
    const size_t size = prc_square(problem->p) * problem->conditions;
    return (prc_solution){.precision = NEW(double, size), .covariance = NEW(double, size)};
}

/* The slope of weight |x| as x moves in this direction. */
static inline double kink_slope(double weight, double x, double direction)
{
    return direction == 0 ? 0 : weight * (x == 0 || (x > 0) == (direction > 0) ? 1 : -1);
}

/* The slope of the objective when the conditions in a subset move together, up or down. */
static inline double subset_slope(const prc_problem *problem, int at, const double *x,
                                  const double *gradient, unsigned subset, double sign)
{
    const size_t size = prc_square(problem->p);
    double slope = 0;
    for (int c = 0; c < problem->conditions; c++) {
        const double move = sign * (subset >> c & 1);
        slope += move * gradient[c];
        slope += problem->lasso ? kink_slope(problem->lasso[c * size + at], x[c], move) : 0;
        for (int d = 0; problem->fuse && d < c; d++) {
            const size_t pair = problem->fuse_by_pair ? prc_pair_index(c, d) : 0;
            slope += kink_slope(problem->fuse[pair * size + at], x[c] - x[d],
                                move - sign * (subset >> d & 1));
        }
    }
    return slope;
}

/* Every direction is a sum of such moves, so at a minimum none of them leads down. A forced zero or
 * tie that is not exact gives a slope of minus infinity, or NaN. */
static inline void assert_entry_optimal(const prc_problem *problem, int at, const double *x,
                                        const double *gradient, double slack)
{
    for (unsigned subset = 1; subset < 1U << problem->conditions; subset++) {
        assert_between(subset_slope(problem, at, x, gradient, subset, 1), -slack, INFINITY);
        assert_between(subset_slope(problem, at, x, gradient, subset, -1), -slack, INFINITY);
    }
}

static inline void assert_optimal(const prc_problem *problem, const prc_solution *solution)
{
    const int p = problem->p, conditions = problem->conditions;
    const size_t size = prc_square(p);
    double *inverse = NEW(double, (size * conditions)), fit = 0, total = 0;
    double *n = NEW(double, conditions), *x = NEW(double, conditions);
    double *gradient = NEW(double, conditions);
    assert_true(solution->converged);
    assert_between(solution->residual, 0, problem->tolerance);
    for (int c = 0; c < conditions; c++) {
        const double *precision = solution->precision + c * size;
        double log_det;
        total += n[c] = problem->weights ? problem->weights[c] : 1;
        assert_true(prc_matrix_invert(p, precision, inverse + c * size, &log_det));
        fit += n[c] *
               (log_det - prc_matrix_trace_product(p, problem->covariance + c * size, precision));
    }
    assert_near(solution->fit, fit, 1e-9 * total * p);
    for (int at = 0; at < p * p; at++) {
        const int i = at / p, j = at % p;
        double slack = 0;
        for (int c = 0; c < conditions; c++) {
            const double *w = inverse + c * size, scale = sqrt(w[i * p + i] * w[j * p + j]);
            x[c] = solution->precision[c * size + at];
            assert_true(x[c] == solution->precision[c * size + j * p + i]);
            assert_near(solution->covariance[c * size + at], w[at], 1e-9 * scale);
            gradient[c] = n[c] * (problem->covariance[c * size + at] - w[at]);
            slack += 2 * problem->tolerance * n[c] * scale;
        }
        if (j <= i) {
            assert_entry_optimal(problem, at, x, gradient, slack);
        }
    }
}

static inline prc_solution solve_and_check(const prc_problem *problem)
{
    prc_solution solution = new_solution(problem);
    assert_ok(prc_solve(&context, problem, &solution));
    assert_optimal(problem, &solution);
    return solution;
}

#endif
