/* An entry's residual is the length of its proximal gradient step, on the scale of partial
 * correlations. For one condition and away from the kink that is
 *
 *     |S_ij - W_ij + a_ij sign(G_ij) / n| sqrt(G_ii G_jj),    where W is the inverse of G.
 *
 * Scaling by G, not by S, keeps it close to the relative error of G when S is nearly singular. */
#include <float.h>
#include <math.h>

#include "solver/methods.h"

precisio_status prc_refuse_unbounded(prc_context *context)
{
    return PRC_REFUSE(context,
                      "the problem has no solution, because a covariance matrix is singular "
                      "or not positive definite and the penalty is too small to make up "
                      "for it: raise --lambda, or put more zeros in --pattern");
}

prc_judge prc_judge_new(prc_pool *pool, const prc_problem *problem)
{
    const int count = problem->conditions * problem->p;
    return (prc_judge){.inverter = prc_inverter_new(pool, problem->p),
                       .root = PRC_NEW(pool, double, count),
                       .noise = PRC_NEW(pool, double, count)};
}

bool prc_judge_invert(prc_judge *judge, const prc_problem *problem, prc_solution *solution)
{
    const size_t size = prc_square(problem->p);
    solution->fit = judge->log_det = 0;
    for (int c = 0; c < problem->conditions; c++) {
        const double *precision = solution->precision + c * size;
        const double n = prc_problem_weight(problem, c);
        double log_det;
        if (!prc_inverter_run(&judge->inverter, precision, solution->covariance + c * size,
                              &log_det)) {
            return false;
        }
        judge->log_det += n * log_det;
        solution->fit += n * (log_det - prc_matrix_trace_product(
                                            problem->p, problem->covariance + c * size, precision));
    }
    return true;
}

/* Rounding G moves W_ij by about DBL_EPSILON u_i u_j, where u_i^2 = sum_k W_ik^2 G_kk. */
static void measure_scales(prc_judge *judge, int p, int c, const prc_solution *solution)
{
    double *root = judge->root + c * p, *diagonal = judge->inverter.row;
    double *zeros = judge->inverter.terms.value;
    for (int i = 0; i < p; i++) {
        diagonal[i] = solution->precision[c * prc_square(p) + i * p + i];
        root[i] = sqrt(diagonal[i]);
        zeros[i] = 0;
    }
    for (int i = 0; i < p; i++) {
        const double *row = solution->covariance + c * prc_square(p) + i * p;
        const double square = prc_solver_kernels_pick()->relax(p, row, 0, diagonal, zeros);
        judge->noise[c * p + i] = root[i] * sqrt(16 * DBL_EPSILON * square);
    }
}

static double measure_entry(prc_judge *judge, const prc_problem *problem,
                            const prc_solution *solution, int i, int j)
{
    const int p = problem->p, at = i * p + j;
    prc_quadratic q;
    double x[PRECISIO_MAX_GROUPS];
    double scale[PRECISIO_MAX_GROUPS], residual = 0, noise = 0;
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
        residual = step <= residual ? residual : step;
    }
    judge->at_rounding &= residual <= problem->tolerance + noise;
    return residual;
}

/* Marks the entries of row i's lower triangle that are not plainly optimal zeros. */
static void mark_suspects(prc_judge *judge, const prc_problem *problem,
                          const prc_solution *solution, int i, int *marks)
{
    const prc_solver_kernels *kernels = prc_solver_kernels_pick();
    prc_terms *terms = &judge->inverter.terms;
    for (int j = 0; j <= i; j++) {
        marks[j] = !problem->lasso;
    }
    for (int c = 0; problem->lasso && c < problem->conditions; c++) {
        const size_t row = c * prc_square(problem->p) + (size_t)i * problem->p;
        const int count = kernels->exceeding(
            i, problem->covariance + row, solution->covariance + row,
            1 / prc_problem_weight(problem, c), problem->lasso + row, terms->index);
        for (int t = 0; t < count; t++) {
            marks[terms->index[t]] = true;
        }
        kernels->compress(i + 1, solution->precision + row, terms);
        for (int t = 0; t < terms->count; t++) {
            marks[terms->index[t]] = true;
        }
    }
}

void prc_judge_measure(prc_judge *judge, const prc_problem *problem, prc_solution *solution,
                       float *violation)
{
    int *marks = judge->inverter.degree;
    for (int c = 0; c < problem->conditions; c++) {
        measure_scales(judge, problem->p, c, solution);
    }
    solution->residual = 0;
    judge->at_rounding = true;
    for (int i = 0; i < problem->p; i++) {
        mark_suspects(judge, problem, solution, i, marks);
        for (int j = 0; j <= i; j++) {
            const double residual = marks[j] ? measure_entry(judge, problem, solution, i, j) : 0;
            if (residual > solution->residual || isnan(residual)) {
                solution->residual = residual;
            }
            if (violation && j < i) {
                violation[prc_pair_index(i, j)] = (float)residual;
            }
        }
    }
    solution->converged = solution->residual <= problem->tolerance;
}
