/* Block ascent on the covariance W (Friedman, Hastie and Tibshirani 2008). Column j becomes W b,
 * where b minimises b'W b / 2 - s'b + sum_i a_i |b_i| / n. Two things make it quick: b comes from
 * exact solves on its nonzero entries, which strong correlations do not slow, and the move is
 * over-relaxed by a factor learned from the rate of convergence (Young 1971).
 * A sweep costs O(p^2 d + p d^3) for d neighbours. */
#include <math.h>
#include <string.h>

#include "base/simd.h"
#include "base/vector.h"
#include "solver/methods.h"

enum { MAX_SWEEPS = 20000, MAX_ROUNDS = 30, PATIENCE = 100 };

/* A variable whose residual variance is a smaller share than this is collinear with others. */
static const double LEAST_PIVOT = 1e-13;

typedef struct ascent {
    const prc_problem *problem;
    const prc_solver_kernels *kernels;
    int p;
    double per_weight;
    prc_strip w;
    prc_terms *columns; /* b */
    double *diagonal;   /* of G */
    bool *penalised;    /* whether a column has a weight other than 0 and infinity */
    bool *active;       /* among the current column's terms */
    double *target, *previous, *work;
    int *candidates;
    double relaxation, slack;
    double total, largest; /* of the squared moves of a sweep's columns */
} ascent;

static ascent ascent_new(prc_pool *pool, const prc_problem *problem)
{
    const int p = problem->p,
              stride = prc_padded(p) | PRC_LANES; /* odd, to spread over the cache */
    ascent a = {.problem = problem,
                .kernels = prc_solver_kernels_pick(),
                .p = p,
                .per_weight = 1 / prc_problem_weight(problem, 0),
                .w = {.matrix = PRC_NEW(pool, double, (p * stride)), .stride = stride},
                .columns = PRC_NEW(pool, prc_terms, p),
                .diagonal = PRC_NEW(pool, double, stride),
                .penalised = PRC_NEW(pool, bool, p),
                .active = PRC_NEW(pool, bool, p),
                .target = PRC_NEW(pool, double, stride),
                .previous = PRC_NEW(pool, double, p),
                .work = PRC_NEW(pool, double, (p * stride)),
                .candidates = PRC_NEW(pool, int, p)};
    int *index = PRC_NEW(pool, int, prc_square(p));
    double *value = PRC_NEW(pool, double, prc_square(p));
    for (int j = 0; value && j < p; j++) {
        a.columns[j] = (prc_terms){0, index + j * p, value + j * p};
    }
    return a;
}

static double bound(const ascent *a, int j, int i)
{
    return a->per_weight * prc_penalty_lasso(a->problem, j * a->p + i, 0);
}

static double variance(const ascent *a, int j)
{
    return a->problem->covariance[j * a->p + j] + bound(a, j, j);
}

/* Starts each b from the unpenalised entries and from those of `precision`, which may be NULL.
 * Returns the largest share by which the bounds let S shrink towards its diagonal. */
static double start_columns(ascent *a, const double *precision)
{
    const int p = a->p;
    double share = 1;
    for (int j = 0; j < p; j++) {
        prc_terms *b = &a->columns[j];
        b->count = 0;
        a->penalised[j] = false;
        a->diagonal[j] = precision ? precision[j * p + j] : 1 / variance(a, j);
        for (int i = 0; i < p; i++) {
            const double limit = bound(a, j, i);
            if (limit == INFINITY || i == j) {
                continue;
            }
            const double entry = precision ? precision[j * p + i] : 0;
            const double size = fabs(a->problem->covariance[j * p + i]);
            a->penalised[j] |= limit > 0;
            if (limit < share * size) {
                share = limit / size;
            }
            if (limit == 0 || entry != 0) {
                b->index[b->count] = i;
                b->value[b->count++] = -entry / a->diagonal[j];
            }
        }
    }
    return share;
}

static void start(ascent *a, const prc_solution *warm)
{
    const int p = a->p;
    const double keep = 1 - start_columns(a, warm ? warm->precision : NULL);
    for (int j = 0; j < p; j++) {
        double *row = a->w.matrix + j * a->w.stride;
        if (warm) {
            memcpy(row, warm->covariance + j * p, (size_t)p * sizeof *row);
        } else {
            memset(row, 0, (size_t)p * sizeof *row);
            prc_vector()->axpy((size_t)p, keep, a->problem->covariance + j * p, row);
            row[j] = variance(a, j);
        }
    }
    a->relaxation = 1;
    a->slack = 0;
}

/* Solves for b with its signs held, and drops the terms that change sign until none does. */
static bool solve_signed(ascent *a, int j, prc_terms *b)
{
    for (int before = -1; before != b->count;) {
        before = b->count;
        for (int t = 0; t < before; t++) {
            const int i = b->index[t];
            a->previous[t] = a->penalised[j] ? copysign(bound(a, j, i), b->value[t]) : 0;
            b->value[t] = a->problem->covariance[j * a->p + i] - a->previous[t];
        }
        if (!a->kernels->solve(a->w.matrix, a->w.stride, b, a->work)) {
            return false;
        }
        b->count = 0;
        for (int t = 0; t < before; t++) {
            if (a->previous[t] == 0 || a->previous[t] * b->value[t] > 0) {
                b->index[b->count] = b->index[t];
                b->value[b->count++] = b->value[t];
            }
        }
    }
    return true;
}

/* Takes a coordinate step in each zero of b that breaks its bound. Returns the largest breach. */
static double add_terms(ascent *a, int j, prc_terms *b)
{
    const double *s = a->problem->covariance + j * a->p;
    const int count = a->kernels->exceeding(a->p, s, a->target, a->per_weight,
                                            a->problem->lasso + j * a->p, a->candidates);
    double largest = 0;
    for (int t = 0; t < b->count; t++) {
        a->active[b->index[t]] = true;
    }
    for (int k = 0; k < count; k++) {
        const int i = a->candidates[k];
        const double gap = s[i] - a->target[i], breach = fabs(gap) - bound(a, j, i);
        if (i != j && !a->active[i] && breach > 0) {
            const double *row = a->w.matrix + i * a->w.stride;
            const double value = copysign(breach, gap) / row[i];
            prc_strip_refresh(&a->w, i);
            prc_vector()->axpy((size_t)a->p, value, row, a->target);
            b->index[b->count] = i;
            b->value[b->count++] = value;
            largest = fmax(largest, breach * breach * a->diagonal[i] * a->diagonal[j]);
        }
    }
    for (int t = 0; t < b->count; t++) {
        a->active[b->index[t]] = false;
    }
    return largest;
}

/* Brings b up to date, and leaves W b in `target`. */
static bool solve_column(ascent *a, int j, prc_terms *b)
{
    for (int t = 0; t < b->count; t++) {
        prc_strip_refresh(&a->w, b->index[t]);
    }
    for (int round = 0; round < MAX_ROUNDS; round++) {
        if (!solve_signed(a, j, b)) {
            return false;
        }
        a->kernels->combine(b, a->w.matrix, a->w.stride, prc_padded(a->p), a->target);
        if (!a->penalised[j] || add_terms(a, j, b) <= a->slack) {
            break;
        }
    }
    return true;
}

static bool update_column(ascent *a, int j)
{
    prc_terms *b = &a->columns[j];
    double *row = a->w.matrix + j * a->w.stride;
    if (!solve_column(a, j, b)) {
        return false;
    }
    prc_strip_refresh(&a->w, j);
    double pivot = a->target[j] = row[j] = variance(a, j), outward = 0;
    for (int t = 0; t < b->count; t++) {
        pivot -= b->value[t] * a->target[b->index[t]];
        outward += b->value[t] * (a->target[b->index[t]] - row[b->index[t]]);
    }
    if (!(pivot > LEAST_PIVOT * row[j])) {
        return false;
    }
    a->diagonal[j] = 1 / pivot;
    /* Under this condition the longer move keeps W positive definite too. */
    const double factor = 4 * outward < (2 - a->relaxation) * pivot ? a->relaxation : 1;
    const double move =
        a->kernels->relax(prc_padded(a->p), a->target, factor, a->diagonal, row) / pivot;
    a->total += move;
    a->largest = fmax(a->largest, move);
    prc_strip_push(&a->w, a->p, j + 1 == a->p);
    return true;
}

static precisio_status sweep(prc_context *context, ascent *a, bool *sound)
{
    precisio_status status = PRECISIO_OK;
    a->w.first = a->w.end = 0;
    a->total = a->largest = 0;
    *sound = true;
    for (int j = 0; j < a->p && *sound && status == PRECISIO_OK; j++) {
        *sound = update_column(a, j);
        status = j % 32 == 0 ? prc_solver_poll(context) : PRECISIO_OK;
    }
    a->slack = 0.01 * a->total / a->p / a->p;
    return status;
}

/* The sizes of the moves since the relaxation last changed. */
typedef struct history {
    int sweeps;
    double last, rate;
} history;

/* Young's relation gives the best factor from the rate that a smaller one settles at. */
static void tune_relaxation(ascent *a, history *h)
{
    const double rate = sqrt(a->total / h->last), omega = a->relaxation;
    const bool settled = ++h->sweeps >= 3 && fabs(rate - h->rate) < 0.2 * (1 - rate);
    h->last = a->total;
    h->rate = rate;
    if (settled && rate > pow(omega - 1, 0.75)) {
        const double jacobi = pow(rate + omega - 1, 2) / (rate * omega * omega);
        a->relaxation = 2 / (1 + sqrt(1 - jacobi));
        h->sweeps = 0;
    }
}

/* Each pair takes its value from the later of its two columns. */
static void assemble(const ascent *a, double *precision)
{
    const int p = a->p;
    memset(precision, 0, prc_square(p) * sizeof *precision);
    for (int j = 0; j < p; j++) {
        const prc_terms *b = &a->columns[j];
        precision[j * p + j] = a->diagonal[j];
        for (int t = 0; t < b->count; t++) {
            const int i = b->index[t];
            if (i < j && b->value[t] != 0) {
                precision[j * p + i] = precision[i * p + j] = -b->value[t] * a->diagonal[j];
            }
        }
    }
}

static void judge_columns(const ascent *a, prc_judge *judge, prc_solution *solution)
{
    assemble(a, solution->precision);
    solution->warm = prc_judge_invert(judge, a->problem, solution);
    solution->residual = 1;
    if (solution->warm) {
        prc_judge_measure(judge, a->problem, solution, NULL);
    }
}

/* Sweeps until the solution converges, the moves stop shrinking, or W breaks down. Judging costs an
 * inverse, so it waits until the moves are small enough to promise success. */
static precisio_status ascend(prc_context *context, ascent *a, prc_judge *judge,
                              prc_solution *solution)
{
    precisio_status status = PRECISIO_OK;
    const double tolerance = a->problem->tolerance;
    double goal = tolerance, least = INFINITY;
    history h = {0, INFINITY, 0};
    bool sound = true, stuck = false;
    for (int count = 1, best = 0; !stuck && !solution->converged; count++) {
        PRC_TRY(sweep(context, a, &sound));
        solution->iterations++;
        if (!sound) {
            solution->warm = false;
            break;
        }
        if (a->total < 0.9 * least) {
            least = a->total;
            best = count;
        }
        const double move = sqrt(a->largest);
        stuck = count == MAX_SWEEPS || count > 2 * best + PATIENCE || move == 0;
        if (move <= goal || stuck) {
            judge_columns(a, judge, solution);
            solution->converged |= solution->warm && judge->at_rounding;
            goal = move * fmin(0.5, 0.7 * tolerance / solution->residual);
        }
        tune_relaxation(a, &h);
    }
done:
    return status;
}

precisio_status prc_solve_by_ascent(prc_context *context, const prc_problem *problem,
                                    prc_solution *solution)
{
    precisio_status status;
    prc_pool pool = {0};
    ascent a = ascent_new(&pool, problem);
    prc_judge judge = prc_judge_new(&pool, problem);
    PRC_TRY(PRC_CHECK(context, &pool));
    if (solution->warm) { /* its W may lie too far outside the new bounds */
        start(&a, solution);
        PRC_TRY(ascend(context, &a, &judge, solution));
    }
    if (!solution->warm) {
        start(&a, NULL);
        PRC_TRY(ascend(context, &a, &judge, solution));
    }
done:
    prc_pool_free(&pool);
    return status;
}
