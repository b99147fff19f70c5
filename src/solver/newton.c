/* Proximal Newton (Hsieh, Sustik, Dhillon and Ravikumar 2014), with the exact proximal map of the
 * fused penalty. Every iterate is positive definite and keeps the forced zeros and ties. */
#include <math.h>
#include <string.h>

#include "solver/model.h"

enum { MAX_ITERATIONS = 500, MAX_HALVINGS = 40, MOST = PRECISIO_MAX_GROUPS };

/* G_ii W_ii, the variance inflation, beyond which a singular S counts as having no solution. */
static const double MOST_INFLATION = 1e7;

typedef struct newton {
    const prc_problem *problem;
    prc_solution *solution;
    prc_judge judge;
    float *violation;
    double *product;
    double penalty; /* at the solution */
    int edges;      /* entries off the diagonal that are nonzero in some condition */
} newton;

static void read_entry(const newton *n, int at, double *x)
{
    for (int c = 0; c < n->problem->conditions; c++) {
        x[c] = n->solution->precision[c * prc_square(n->problem->p) + at];
    }
}

static void write_entry(newton *n, int i, int j, const double *x)
{
    const int p = n->problem->p;
    for (int c = 0; c < n->problem->conditions; c++) {
        double *precision = n->solution->precision + c * prc_square(p);
        precision[i * p + j] = precision[j * p + i] = x[c];
    }
    n->penalty += (i == j ? 1 : 2) * prc_penalty_value(n->problem, i * p + j, x);
    n->edges += i != j && !prc_penalty_is_zero(n->problem, x);
}

/* Moves x to a point near it that keeps the forced zeros and ties. The penalty's finite terms would
 * pull it further, so the curvature is made too large for them to count. */
static void make_feasible(const newton *n, int at, double *x)
{
    prc_quadratic q;
    if (prc_penalty_value(n->problem, at, x) < INFINITY) {
        return;
    }
    for (int c = 0; c < n->problem->conditions; c++) {
        q.curvature[c] = 1e150 * prc_problem_weight(n->problem, c);
        q.pull[c] = q.curvature[c] * x[c];
    }
    prc_penalty_minimise(n->problem, at, &q, x);
}

/* The best diagonal of each condition alone, or of all together where one has no variance. */
static bool start_cold(newton *n)
{
    const prc_problem *problem = n->problem;
    const int p = problem->p;
    memset(n->solution->precision, 0, problem->conditions * prc_square(p) * sizeof(double));
    for (int i = 0; i < p; i++) {
        double own[MOST], x[MOST], weights = 0, pooled = 0;
        for (int c = 0; c < problem->conditions; c++) {
            const double weight = prc_problem_weight(problem, c);
            own[c] = weight * problem->covariance[c * prc_square(p) + i * p + i] +
                     prc_penalty_lasso(problem, i * p + i, c);
            weights += weight;
            pooled += own[c];
        }
        if (!(pooled > 0 && pooled < INFINITY)) {
            return false;
        }
        for (int c = 0; c < problem->conditions; c++) {
            x[c] = own[c] > 0 ? prc_problem_weight(problem, c) / own[c] : weights / pooled;
        }
        write_entry(n, i, i, x);
    }
    return true;
}

/* New zeros and ties can leave G indefinite; shrinking it towards its diagonal keeps them. */
static bool start(newton *n)
{
    const int p = n->problem->p;
    if (!n->solution->warm && !start_cold(n)) {
        return false;
    }
    for (int k = 0; k < MAX_HALVINGS; k++) {
        const double keep = k == 0 ? 1 : k < 3 ? 0.9 : 0.5;
        n->penalty = n->edges = 0;
        for (int i = 0; i < p; i++) {
            for (int j = 0; j <= i; j++) {
                double x[MOST];
                read_entry(n, i * p + j, x);
                for (int c = 0; c < n->problem->conditions; c++) {
                    x[c] *= i == j ? 1 : keep;
                }
                if (!prc_penalty_is_zero(n->problem, x)) {
                    make_feasible(n, i * p + j, x);
                    write_entry(n, i, j, x);
                }
            }
        }
        if (prc_judge_invert(&n->judge, n->problem, n->solution)) {
            return true;
        }
    }
    return false;
}

static void move_to(newton *n, const prc_newton_model *m, double length)
{
    const int conditions = n->problem->conditions;
    n->penalty = n->edges = 0;
    for (int e = 0; e < m->set.count; e++) {
        const double *from = m->start + e * conditions, *to = m->point + e * conditions;
        double x[MOST];
        for (int c = 0; c < conditions; c++) {
            x[c] = length == 1 ? to[c] : from[c] + length * (to[c] - from[c]);
        }
        write_entry(n, m->set.row[e], m->set.column[e], x);
    }
}

/* Halves the step until the objective falls. A step that is short in the local norm needs no such
 * test (the objective is self-concordant), which matters once the fall is lost in rounding. */
static bool search_line(newton *n, const prc_newton_model *m)
{
    const int conditions = n->problem->conditions;
    const double before = n->penalty - n->solution->fit;
    double norm = 0, slope = -n->penalty;
    for (int e = 0; e < m->set.count; e++) {
        const double copies = prc_entry_copies(&m->set, e);
        for (int c = 0; c < conditions; c++) {
            const int slot = e * conditions + c;
            const double step = copies * (m->point[slot] - m->start[slot]);
            norm += step * m->curved[slot] / prc_problem_weight(n->problem, c);
            slope += step * prc_newton_model_slope(m, e, c);
        }
    }
    move_to(n, m, 1);
    slope += n->penalty;
    for (int k = 0; k < MAX_HALVINGS && norm > 0; k++) {
        const double length = ldexp(1, -k);
        if (prc_judge_invert(&n->judge, n->problem, n->solution) &&
            (norm < 1e-2 || n->penalty - n->solution->fit <= before + 1e-3 * length * slope)) {
            return true;
        }
        move_to(n, m, length / 2);
    }
    move_to(n, m, 0);
    prc_judge_invert(&n->judge, n->problem, n->solution);
    return false;
}

static precisio_status take_step(prc_context *context, newton *n, bool *moved)
{
    precisio_status status;
    prc_pool pool = {0};
    const double residual = n->solution->residual;
    const double accuracy = fmin(0.3, fmax(sqrt(residual), 0.3 * n->problem->tolerance / residual));
    prc_newton_model model =
        prc_newton_model_new(&pool, n->problem, n->solution, n->violation, 0, n->product);
    PRC_TRY(PRC_CHECK(context, &pool));
    PRC_TRY(prc_newton_model_minimise(context, &model, accuracy));
    *moved = search_line(n, &model);
done:
    prc_pool_free(&pool);
    return status;
}

/* Positive definite covariances guarantee a minimum, however large G grows. */
static bool is_surely_bounded(const newton *n)
{
    const int p = n->problem->p;
    bool definite = true;
    for (int c = 0; definite && c < n->problem->conditions; c++) {
        const double *s = n->problem->covariance + c * prc_square(p);
        memcpy(n->product, s, prc_square(p) * sizeof *s);
        definite = prc_matrix_cholesky(p, n->product, NULL);
        for (int i = 0; definite && i < p; i++) {
            definite = pow(n->product[i * p + i], 2) > 1e-12 * s[i * p + i];
        }
    }
    return definite;
}

/* Whether G is running off to infinity: it is huge, or scaling it up gains without end. */
static bool is_diverging(const newton *n)
{
    const int p = n->problem->p;
    bool diverging = n->judge.log_det - n->solution->fit + n->penalty <= 0;
    for (int i = 0; i < p; i++) {
        double variance = 0, least = INFINITY;
        for (int c = 0; c < n->problem->conditions; c++) {
            const size_t cell = c * prc_square(p) + i * p + i;
            const double own = n->problem->covariance[cell];
            variance = fmax(variance, own);
            least = fmin(least, own);
        }
        for (int c = 0; c < n->problem->conditions; c++) {
            const size_t cell = c * prc_square(p) + i * p + i;
            const double own = least > 0 ? n->solution->covariance[cell] : variance;
            diverging |= n->solution->precision[cell] * own > MOST_INFLATION;
        }
    }
    return diverging;
}

precisio_status prc_solve_by_newton(prc_context *context, const prc_problem *problem,
                                    prc_solution *solution)
{
    precisio_status status;
    prc_pool pool = {0};
    newton n = {.problem = problem,
                .solution = solution,
                .judge = prc_judge_new(&pool, problem),
                .violation = PRC_NEW(&pool, float, prc_pair_count(problem->p)),
                .product = PRC_NEW(&pool, double, prc_square(problem->p) * problem->conditions)};
    bool moved = true, bounded = false;
    PRC_TRY(PRC_CHECK(context, &pool));
    if (!start(&n)) {
        PRC_TRY(prc_refuse_unbounded(context));
    }
    for (int k = 0; moved; k++) {
        if (!bounded && is_diverging(&n) && !(bounded = is_surely_bounded(&n))) {
            PRC_TRY(prc_refuse_unbounded(context));
        }
        prc_judge_measure(&n.judge, problem, solution, n.violation);
        solution->converged |= n.judge.at_rounding && (bounded || solution->residual < 1e-3);
        if (solution->converged || k == MAX_ITERATIONS) {
            break;
        }
        PRC_TRY(take_step(context, &n, &moved));
        solution->iterations++;
    }
done:
    prc_pool_free(&pool);
    return status;
}
