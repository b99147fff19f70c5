/* Splits a problem into its independent parts, which are solved one by one. */
#include "solver/solver.h"

#include <math.h>
#include <string.h>

#include "base/vector.h"
#include "solver/ascent.h"
#include "solver/components.h"
#include "solver/judge.h"

/* The variables of one component, among all p. */
typedef struct component {
    int p, size;
    int *members;
} component;

static int count_fuse_matrices(const prc_problem *problem)
{
    const int pairs = (int)prc_pair_count(problem->conditions);
    return !problem->fuse ? 0 : problem->fuse_by_pair || pairs == 0 ? pairs : 1;
}

static bool is_unpenalised(const prc_problem *problem)
{
    for (size_t at = 0; at < problem->conditions * prc_square(problem->p); at++) {
        if (problem->lasso[at] != 0) {
            return false;
        }
    }
    return true;
}

/* Inverts the weighted mean of the covariances, unless it is singular to within rounding. */
static bool invert_pooled(const prc_problem *problem, double *inverse)
{
    const int p = problem->p;
    double total = 0;
    for (int c = 0; c < problem->conditions; c++) {
        total += prc_problem_weight(problem, c);
    }
    memset(inverse, 0, prc_square(p) * sizeof *inverse);
    for (int c = 0; c < problem->conditions; c++) {
        prc_vector()->axpy(prc_square(p), prc_problem_weight(problem, c) / total,
                           problem->covariance + c * prc_square(p), inverse);
    }
    bool definite = prc_matrix_invert(p, inverse, inverse, NULL);
    for (int i = 0; definite && i < p; i++) {
        definite = inverse[i * p + i] * problem->covariance[i * p + i] < 1 / PRC_LEAST_PIVOT;
    }
    return definite;
}

/* With no lasso weight there is no minimum unless the pooled covariance has an inverse, and for one
 * condition that inverse is the solution. The ascent would be slow to find either. */
static precisio_status solve_connected(prc_context *context, prc_pool *pool,
                                       const prc_problem *problem, prc_solution *solution)
{
    if (!is_unpenalised(problem)) {
        return prc_solve_by_ascent(context, problem, solution);
    }
    const bool single = problem->conditions == 1;
    double *inverse = single ? solution->precision : PRC_NEW(pool, double, prc_square(problem->p));
    prc_judge judge = prc_judge_new(pool, problem);
    if (pool->failed) {
        return PRC_NO_MEMORY(context);
    }
    if (!invert_pooled(problem, inverse) || (single && !prc_judge_run(&judge, solution))) {
        return prc_refuse_unbounded(context);
    }
    solution->converged |= single && solution->residual <= PRC_MOST_RESIDUAL;
    return single ? PRECISIO_OK : prc_solve_by_ascent(context, problem, solution);
}

static void add_outcome(prc_solution *whole, const prc_solution *piece)
{
    whole->fit += piece->fit;
    whole->residual = fmax(whole->residual, piece->residual);
    whole->iterations =
        piece->iterations > whole->iterations ? piece->iterations : whole->iterations;
    whole->converged &= piece->converged;
}

/* The part's rows and columns of each matrix, or NULL for no matrices. */
static double *gather(prc_pool *pool, const component *part, int count, const double *matrices)
{
    double *out = matrices ? PRC_NEW(pool, double, prc_square(part->size) * count) : NULL;
    for (int row = 0; out && row < count * part->size; row++) {
        const double *from = matrices + row / part->size * prc_square(part->p) +
                             part->members[row % part->size] * part->p;
        for (int k = 0; k < part->size; k++) {
            out[(size_t)row * part->size + k] = from[part->members[k]];
        }
    }
    return out;
}

/* Writes the part's rows whole, with zeros towards the other parts. */
static void scatter(const component *part, int count, const double *pieces, double *matrices)
{
    for (int row = 0; row < count * part->size; row++) {
        double *to = matrices + row / part->size * prc_square(part->p) +
                     part->members[row % part->size] * part->p;
        memset(to, 0, (size_t)part->p * sizeof *to);
        for (int k = 0; k < part->size; k++) {
            to[part->members[k]] = pieces[(size_t)row * part->size + k];
        }
    }
}

static precisio_status solve_part(prc_context *context, const prc_problem *problem,
                                  const component *part, prc_solution *solution)
{
    precisio_status status;
    prc_pool pool = {0};
    const int conditions = problem->conditions;
    prc_problem small = *problem;
    prc_solution piece = {solution->precision, solution->covariance, .warm = solution->warm};
    if (part->size < part->p) {
        small.p = part->size;
        small.covariance = gather(&pool, part, conditions, problem->covariance);
        small.lasso = gather(&pool, part, conditions, problem->lasso);
        small.fuse = gather(&pool, part, count_fuse_matrices(problem), problem->fuse);
        piece.precision = gather(&pool, part, conditions, solution->precision);
        piece.covariance = gather(&pool, part, conditions, solution->covariance);
    }
    if (!small.lasso) {
        small.lasso = PRC_NEW(&pool, double, prc_square(small.p) * conditions);
    }
    PRC_TRY(PRC_CHECK(context, &pool));
    PRC_TRY(solve_connected(context, &pool, &small, &piece));
    if (part->size < part->p) {
        scatter(part, conditions, piece.precision, solution->precision);
        scatter(part, conditions, piece.covariance, solution->covariance);
    }
    add_outcome(solution, &piece);
done:
    prc_pool_free(&pool);
    return status;
}

/* Whether the penalty holds the entry at zero while its variables are independent. Such entries
 * separate the solution's blocks exactly (Witten, Friedman and Simon 2011). */
static bool stays_zero(const prc_problem *problem, int at)
{
    prc_quadratic q;
    double x[PRECISIO_MAX_GROUPS];
    for (int c = 0; c < problem->conditions; c++) {
        q.curvature[c] = prc_problem_weight(problem, c);
        q.pull[c] = -q.curvature[c] * problem->covariance[c * prc_square(problem->p) + at];
    }
    prc_penalty_minimise(problem, at, &q, x);
    return prc_penalty_is_zero(problem, x);
}

/* Only an entry that some condition's lasso weight does not hold can join two components. */
static void join_row(const prc_problem *problem, int i, int *label, int *candidates,
                     const double *zeros)
{
    for (int c = 0; c < problem->conditions; c++) {
        const size_t row = c * prc_square(problem->p) + (size_t)i * problem->p;
        const int count = prc_solver_kernels_pick()->exceeding(
            i, problem->covariance + row, zeros, 1 / prc_problem_weight(problem, c),
            problem->lasso ? problem->lasso + row : zeros, candidates);
        for (int k = 0; k < count; k++) {
            const int j = candidates[k];
            if (label[i] != label[j] && !stays_zero(problem, i * problem->p + j)) {
                prc_components_join(label, i, j);
            }
        }
    }
}

static precisio_status solve_coupled(prc_context *context, const prc_problem *problem,
                                     prc_solution *solution)
{
    precisio_status status;
    prc_pool pool = {0};
    const int p = problem->p;
    int *label = PRC_NEW(&pool, int, 3 * p + 1);
    const double *zeros = PRC_NEW(&pool, double, p);
    PRC_TRY(PRC_CHECK(context, &pool));
    prc_components_start(p, label);
    for (int i = 0; i < p; i++) {
        join_row(problem, i, label, label + p, zeros);
    }
    const int count = prc_components_finish(p, label, label + p);
    for (int k = 0; k < count; k++) {
        component part = {p, 0, label + p};
        for (int i = 0; i < p; i++) {
            part.members[part.size] = i;
            part.size += label[i] == k;
        }
        PRC_TRY(solve_part(context, problem, &part, solution));
    }
done:
    prc_pool_free(&pool);
    return status;
}

static precisio_status solve_separately(prc_context *context, const prc_problem *problem,
                                        prc_solution *solution)
{
    precisio_status status = PRECISIO_OK;
    for (int c = 0; c < problem->conditions && status == PRECISIO_OK; c++) {
        const size_t offset = c * prc_square(problem->p);
        const prc_problem one = {.p = problem->p,
                                 .conditions = 1,
                                 .covariance = problem->covariance + offset,
                                 .weights = problem->weights ? problem->weights + c : NULL,
                                 .lasso = problem->lasso ? problem->lasso + offset : NULL,
                                 .tolerance = problem->tolerance};
        prc_solution piece = {solution->precision + offset, solution->covariance + offset,
                              .warm = solution->warm, .converged = true};
        status = solve_coupled(context, &one, &piece);
        add_outcome(solution, &piece);
    }
    return status;
}

static bool is_coupled(const prc_problem *problem)
{
    const size_t count = count_fuse_matrices(problem) * prc_square(problem->p);
    for (size_t at = 0; at < count; at++) {
        if (problem->fuse[at] != 0) {
            return true;
        }
    }
    return false;
}

precisio_status prc_solve(prc_context *context, const prc_problem *problem, prc_solution *solution)
{
    const double start = prc_seconds();
    *solution = (prc_solution){solution->precision, solution->covariance, .warm = solution->warm,
                               .converged = true};
    const precisio_status status = is_coupled(problem)
                                       ? solve_coupled(context, problem, solution)
                                       : solve_separately(context, problem, solution);
    context->solving_seconds += prc_seconds() - start;
    return status;
}
