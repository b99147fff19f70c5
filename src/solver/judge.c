/* An entry's residual is the length of its proximal gradient step, on the scale of partial
 * correlations. For one condition and away from the kink that is
 *
 *     |S_ij - W_ij + a_ij sign(G_ij) / n| sqrt(G_ii G_jj),    where W is the inverse of G.
 *
 * Scaling by G, not by S, keeps it above the relative error of G when S is nearly singular. */
#include "solver/judge.h"

#include <float.h>
#include <math.h>

#include "solver/penalty.h"

/* The largest error in a correlation that may be put down to rounding. */
static const double MOST_NOISE = 1e-4;

prc_judge prc_judge_new(prc_pool *pool, const prc_problem *problem)
{
    const int p = problem->p;
    return (prc_judge){.problem = problem,
                       .inverter = prc_inverter_new(pool, p),
                       .root = PRC_NEW(pool, double, (problem->conditions * p)),
                       .noise = PRC_NEW(pool, double, (problem->conditions * p)),
                       .diagonal = PRC_NEW(pool, double, p),
                       .zeros = PRC_NEW(pool, double, p),
                       .suspect = PRC_NEW(pool, bool, p),
                       .terms = prc_terms_new(pool, p)};
}

/* Rounding leaves G with a relative error of DBL_EPSILON times the largest variance inflation. That
 * moves W_ij by as much times u_i u_j, where u_i^2 = sum_k W_ik^2 G_kk: a floor under the residual.
 */
static void measure_scales(prc_judge *judge, int c, const double *precision,
                           const double *covariance)
{
    const int p = judge->problem->p;
    double inflation = 1;
    for (int i = 0; i < p; i++) {
        judge->diagonal[i] = precision[i * p + i];
        inflation = fmax(inflation, precision[i * p + i] * covariance[i * p + i]);
        judge->root[c * p + i] = sqrt(judge->diagonal[i]);
    }
    for (int i = 0; i < p; i++) {
        const double square = prc_solver_kernels_pick()->relax(p, covariance + i * p, 0,
                                                               judge->diagonal, judge->zeros);
        judge->noise[c * p + i] =
            judge->root[i + c * p] *
            sqrt(fmin(4 * DBL_EPSILON * inflation * square, MOST_NOISE * covariance[i * p + i]));
    }
}

static void measure_entry(prc_judge *judge, prc_solution *solution, int i, int j)
{
    const prc_problem *problem = judge->problem;
    const int p = problem->p, at = i * p + j;
    prc_quadratic q;
    double x[PRECISIO_MAX_GROUPS], scale[PRECISIO_MAX_GROUPS], noise = 0;
    for (int c = 0; c < problem->conditions; c++) {
        const size_t cell = c * prc_square(p) + at;
        const double n = prc_problem_weight(problem, c);
        scale[c] = 1 / (judge->root[c * p + i] * judge->root[c * p + j]);
        q.curvature[c] = n * scale[c] * scale[c];
        q.pull[c] = q.curvature[c] * solution->precision[cell] +
                    n * (solution->covariance[cell] - problem->covariance[cell]);
        noise += judge->noise[c * p + i] * judge->noise[c * p + j];
    }
    prc_penalty_minimise(problem, at, &q, x);
    for (int c = 0; c < problem->conditions; c++) {
        const double step = fabs(x[c] - solution->precision[c * prc_square(p) + at]) * scale[c];
        solution->residual = step > solution->residual ? step : solution->residual;
        judge->near_floor &= step <= problem->tolerance + noise;
    }
}

static void mark(prc_judge *judge, int count)
{
    for (int t = 0; t < count; t++) {
        judge->suspect[judge->terms.index[t]] = true;
    }
}

/* Most entries are zeros whose slope is within their lasso weight, and need no closer look. */
static void measure_row(prc_judge *judge, prc_solution *solution, int i)
{
    const prc_problem *problem = judge->problem;
    const prc_solver_kernels *kernels = prc_solver_kernels_pick();
    for (int c = 0; c < problem->conditions; c++) {
        const size_t row = c * prc_square(problem->p) + (size_t)i * problem->p;
        mark(judge, kernels->exceeding(i, problem->covariance + row, solution->covariance + row,
                                       1 / prc_problem_weight(problem, c), problem->lasso + row,
                                       judge->terms.index));
        kernels->compress(i + 1, solution->precision + row, &judge->terms);
        mark(judge, judge->terms.count);
    }
    for (int j = 0; j <= i; j++) {
        if (judge->suspect[j]) {
            judge->suspect[j] = false;
            measure_entry(judge, solution, i, j);
        }
    }
}

bool prc_judge_run(prc_judge *judge, prc_solution *solution)
{
    const prc_problem *problem = judge->problem;
    const size_t size = prc_square(problem->p);
    solution->fit = 0;
    solution->residual = INFINITY;
    solution->converged = judge->near_floor = false;
    for (int c = 0; c < problem->conditions; c++) {
        const double *precision = solution->precision + c * size;
        double *covariance = solution->covariance + c * size, log_det;
        if (!prc_inverter_run(&judge->inverter, precision, covariance, &log_det)) {
            return false;
        }
        const double trace =
            prc_matrix_trace_product(problem->p, problem->covariance + c * size, precision);
        solution->fit += prc_problem_weight(problem, c) * (log_det - trace);
        measure_scales(judge, c, precision, covariance);
    }
    solution->residual = 0;
    judge->near_floor = true;
    for (int i = 0; i < problem->p; i++) {
        measure_row(judge, solution, i);
    }
    solution->converged = judge->near_floor && solution->residual <= problem->tolerance;
    return true;
}
