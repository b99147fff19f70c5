/* The sweeps: where they start, how far each column moves, and when they stop. */
#include "solver/ascent.h"

#include <math.h>
#include <string.h>

#include "base/simd.h"
#include "base/vector.h"
#include "solver/face.h"
#include "solver/judge.h"
#include "solver/relaxation.h"

enum { MAX_SWEEPS = 20000, PATIENCE = 1000, MOST = PRECISIO_MAX_GROUPS };

/* The ridge starts at this share of each variance, or more, and loses this share in a sweep. */
static const double FIRST_RIDGE = 0.1, RIDGE_LOSS = 0.3;
/* If a residual variance falls to this share while the ridge holds it up, there is no minimum. */
static const double LAST_PIVOT = 1e-7;
/* What a column may leave undone, as a share of the last sweep's mean squared move. Errors
 * add up over slow sweeps, so the share falls as the relaxation grows. */
static const double SLACK_SHARE = 0.003, FIRST_SLACK = 1e-4, LEAST_SLACK = 1e-30;

typedef enum origin { FROM_SOLUTION, FROM_COVARIANCE, FROM_RIDGE } origin;

typedef struct run {
    prc_ascent a;
    prc_judge judge;
    bool broken;           /* a column had no minimum, or W is not positive definite */
    bool ridged;           /* some of the ridge is left */
    double total, largest; /* of the squared moves of a sweep's columns */
    prc_relaxation relaxation;
} run;

precisio_status prc_refuse_unbounded(prc_context *context)
{
    return PRC_REFUSE(
        context, "the problem has no solution, because a covariance matrix is singular, nearly "
                 "so, or indefinite, and the penalty is too small to make up "
                 "for it: raise --lambda, or put more zeros in --pattern");
}

static prc_layer layer_new(prc_pool *pool, const prc_problem *problem, int c, int stride)
{
    const int p = problem->p;
    const prc_layer layer = {.n = prc_problem_weight(problem, c),
                             .covariance = problem->covariance + c * prc_square(p),
                             .lasso = problem->lasso + c * prc_square(p),
                             .w = {PRC_NEW(pool, double, (p * stride)), stride, 0, 0},
                             .columns = PRC_NEW(pool, prc_terms, p),
                             .diagonal = PRC_NEW(pool, double, stride),
                             .ridge = PRC_NEW(pool, double, p),
                             .target = PRC_NEW(pool, double, stride)};
    const prc_terms all = prc_terms_new(pool, p * p);
    for (int j = 0; !pool->failed && j < p; j++) {
        layer.columns[j] = (prc_terms){0, all.index + j * p, all.value + j * p};
    }
    return layer;
}

static prc_ascent ascent_new(prc_pool *pool, const prc_problem *problem)
{
    const int p = problem->p, single = problem->conditions == 1;
    const int stride = prc_padded(p) | PRC_LANES; /* an odd multiple spreads over the cache */
    const prc_ascent a = {.problem = problem,
                          .kernels = prc_solver_kernels_pick(),
                          .p = p,
                          .layers = PRC_NEW(pool, prc_layer, problem->conditions),
                          .penalised = PRC_NEW(pool, bool, p),
                          .listed = PRC_NEW(pool, bool, p),
                          .candidates = PRC_NEW(pool, int, p),
                          .terms = prc_terms_new(pool, p),
                          .work = single ? PRC_NEW(pool, double, (p * stride)) : NULL,
                          .face = single ? NULL : prc_face_new(pool, problem)};
    for (int c = 0; !pool->failed && c < problem->conditions; c++) {
        a.layers[c] = layer_new(pool, problem, c, stride);
    }
    return a;
}

/* Shrinks S towards its diagonal as far as the lasso weights allow. That is a feasible W, and it is
 * positive definite if S is, or if no weight is zero. */
static void start_from_covariance(const prc_ascent *a, const prc_layer *layer)
{
    const int p = a->p;
    double shrinkage = layer->n;
    for (int j = 0; j < p && shrinkage > 0; j++) {
        for (int i = 0; i < j; i++) {
            const double size = fabs(layer->covariance[j * p + i]);
            if (layer->lasso[j * p + i] < shrinkage * size) {
                shrinkage = layer->lasso[j * p + i] / size;
            }
        }
    }
    for (int j = 0; j < p; j++) {
        double *row = layer->w.matrix + j * layer->w.stride;
        memset(row, 0, (size_t)p * sizeof *row);
        prc_vector()->axpy((size_t)p, 1 - shrinkage / layer->n, layer->covariance + j * p, row);
        row[j] = layer->covariance[j * p + j] + layer->lasso[j * p + j] / layer->n;
    }
}

/* W_jj, or for a variable that is constant in this condition the largest in any. */
static double variance_unit(const prc_ascent *a, const prc_layer *layer, int j)
{
    const double own = layer->w.matrix[j * layer->w.stride + j];
    double unit = own;
    for (int c = 0; own <= 0 && c < a->problem->conditions; c++) {
        unit = fmax(unit, a->layers[c].w.matrix[j * layer->w.stride + j]);
    }
    return unit;
}

/* Raises the diagonal until W is positive definite. `work` holds p by p. */
static bool add_ridge(const prc_ascent *a, const prc_layer *layer, double *work)
{
    const int p = a->p, stride = layer->w.stride;
    for (int doublings = 0; doublings < 40; doublings += 2) {
        for (int j = 0; j < p; j++) {
            layer->ridge[j] = ldexp(FIRST_RIDGE, doublings) * variance_unit(a, layer, j);
            memcpy(work + j * p, layer->w.matrix + j * stride, (size_t)p * sizeof *work);
            work[j * p + j] += layer->ridge[j] / 2;
        }
        if (prc_matrix_cholesky(p, work, NULL)) {
            for (int j = 0; j < p; j++) {
                layer->w.matrix[j * stride + j] += layer->ridge[j];
            }
            return true;
        }
    }
    return false;
}

/* Lists the entries that column j starts with: those of `precision`, which may be NULL, and for one
 * condition all that have no penalty. */
static void start_column(prc_ascent *a, int j, const double *precision)
{
    const int p = a->p, conditions = a->problem->conditions;
    double x[MOST];
    bool penalised = false;
    for (int c = 0; c < conditions; c++) {
        a->layers[c].columns[j].count = 0;
        x[c] = precision ? precision[c * prc_square(p) + j * p + j]
                         : 1 / a->layers[c].w.matrix[j * a->layers[c].w.stride + j];
    }
    prc_penalty_enforce(a->problem, j * p + j, x);
    for (int c = 0; c < conditions; c++) {
        a->layers[c].diagonal[j] = x[c];
    }
    for (int i = 0; i < p; i++) {
        const double lasso = conditions == 1 ? a->layers->lasso[j * p + i] : 1;
        if (lasso == INFINITY || i == j) {
            continue;
        }
        penalised |= lasso > 0;
        for (int c = 0; c < conditions; c++) {
            x[c] = precision ? precision[c * prc_square(p) + j * p + i] : 0;
        }
        if (lasso > 0 && prc_penalty_is_zero(a->problem, x)) {
            continue;
        }
        prc_penalty_enforce(a->problem, j * p + i, x);
        for (int c = 0; c < conditions; c++) {
            prc_terms *g = &a->layers[c].columns[j];
            g->index[g->count] = i;
            g->value[g->count++] = x[c];
        }
    }
    a->penalised[j] = penalised;
}

static void start(run *r, origin from, prc_solution *solution)
{
    prc_ascent *a = &r->a;
    *r = (run){*a, r->judge, .ridged = from == FROM_RIDGE, .relaxation = {.factor = 1}};
    a->slack = FIRST_SLACK;
    for (int c = 0; c < a->problem->conditions; c++) {
        const prc_layer *layer = &a->layers[c];
        for (int j = 0; from == FROM_SOLUTION && j < a->p; j++) {
            memcpy(layer->w.matrix + j * layer->w.stride,
                   solution->covariance + c * prc_square(a->p) + j * a->p, a->p * sizeof(double));
        }
        if (from != FROM_SOLUTION) {
            start_from_covariance(a, layer);
        }
    }
    for (int c = 0; from == FROM_RIDGE && c < a->problem->conditions; c++) {
        r->broken |= !add_ridge(a, &a->layers[c], solution->covariance);
    }
    for (int j = 0; j < a->p; j++) {
        start_column(a, j, from == FROM_SOLUTION ? solution->precision : NULL);
    }
}

/* Whether moving past the target keeps W positive definite, with room to spare. */
static bool may_overshoot(const run *r, const prc_layer *layer, int j)
{
    const prc_terms *g = &layer->columns[j];
    const double *row = layer->w.matrix + j * layer->w.stride;
    double outward = layer->diagonal[j] * (row[j] - layer->target[j]) / 2;
    for (int t = 0; t < g->count; t++) {
        outward += g->value[t] * (row[g->index[t]] - layer->target[g->index[t]]);
    }
    return 4 * outward < 2 - r->relaxation.factor;
}

/* Taking less than the residual variance from W_jj leaves W feasible and positive definite. */
static void lower_ridge(run *r, const prc_layer *layer, int j)
{
    double *variance = &layer->w.matrix[j * layer->w.stride + j];
    const double pivot = 1 / layer->diagonal[j], ridge = layer->ridge[j];
    const double loss = ridge < 1e-4 * pivot ? ridge : fmin(RIDGE_LOSS * ridge, pivot / 2);
    layer->ridge[j] -= loss;
    *variance -= loss;
    r->ridged |= layer->ridge[j] > 0;
    r->broken |= pivot < LAST_PIVOT * variance_unit(&r->a, layer, j);
}

static void update_column(run *r, int j)
{
    prc_ascent *a = &r->a;
    const int conditions = a->problem->conditions;
    if (!(conditions == 1 ? prc_column_solve_single(a, j) : prc_column_solve_fused(a, j))) {
        r->broken = true;
        return;
    }
    bool overshoot = true;
    for (int c = 0; c < conditions; c++) {
        prc_strip_refresh(&a->layers[c].w, j);
        overshoot &= may_overshoot(r, &a->layers[c], j);
    }
    for (int c = 0; c < conditions; c++) {
        prc_layer *layer = &a->layers[c];
        const double move =
            layer->diagonal[j] *
            a->kernels->relax(prc_padded(a->p), layer->target, overshoot ? r->relaxation.factor : 1,
                              layer->diagonal, layer->w.matrix + j * layer->w.stride);
        r->broken |= !isfinite(move);
        r->total += move;
        r->largest = fmax(r->largest, move);
        if (layer->ridge[j] > 0) {
            lower_ridge(r, layer, j);
        }
        prc_strip_push(&layer->w, a->p, j + 1 == a->p);
    }
}

static precisio_status sweep(prc_context *context, run *r)
{
    precisio_status status = PRECISIO_OK;
    prc_ascent *a = &r->a;
    for (int c = 0; c < a->problem->conditions; c++) {
        a->layers[c].w.first = a->layers[c].w.end = 0;
    }
    r->total = r->largest = 0;
    r->ridged = false;
    for (int j = 0; j < a->p && !r->broken && status == PRECISIO_OK; j++) {
        update_column(r, j);
        /* This only lets the user cancel: how much work is left cannot be told. */
        status = j % 8 == 0 ? prc_progress(context, 0) : PRECISIO_OK;
    }
    a->slack = fmin(FIRST_SLACK, fmax(LEAST_SLACK, SLACK_SHARE * pow(2 - r->relaxation.factor, 3) *
                                                       r->total / a->p));
    return status;
}

/* Each pair takes its value from the later of its two columns. */
static void assemble(const prc_layer *layer, int p, double share, double *precision)
{
    memset(precision, 0, prc_square(p) * sizeof *precision);
    for (int j = 0; j < p; j++) {
        const prc_terms *g = &layer->columns[j];
        precision[j * p + j] = layer->diagonal[j];
        for (int t = 0; t < g->count; t++) {
            if (g->index[t] < j && g->value[t] != 0) {
                precision[j * p + g->index[t]] = precision[g->index[t] * p + j] =
                    share * g->value[t];
            }
        }
    }
}

/* Columns that still disagree may not make a positive definite G. If they are the last, G shrinks
 * towards its diagonal until they do, which keeps its zeros and ties. */
static void judge_columns(run *r, bool last, prc_solution *solution)
{
    static const double SHARES[] = {1, 0.9999, 0.999, 0.99, 0.9, 0.5, 0};
    const int p = r->a.p;
    for (size_t k = 0; k < sizeof SHARES / sizeof *SHARES; k++) {
        for (int c = 0; c < r->a.problem->conditions; c++) {
            assemble(&r->a.layers[c], p, SHARES[k], solution->precision + c * prc_square(p));
        }
        if (prc_judge_run(&r->judge, solution) || !last) {
            break;
        }
    }
}

/* Sweeps until the solution converges, the moves stop shrinking, or W breaks down. Judging costs an
 * inverse, so it waits until the moves are small enough to promise success. */
static precisio_status ascend(prc_context *context, run *r, prc_solution *solution)
{
    precisio_status status = PRECISIO_OK;
    const prc_problem *problem = r->a.problem;
    double goal = problem->tolerance, least = INFINITY;
    bool stuck = false;
    for (int count = 1, best = 0; !stuck && !r->broken && !solution->converged; count++) {
        PRC_TRY(sweep(context, r));
        solution->iterations++;
        if (r->broken || r->ridged) {
            r->broken |= count == MAX_SWEEPS;
            best = count;
            continue;
        }
        if (r->total < 0.9 * least) {
            least = r->total;
            best = count;
        }
        const double move = sqrt(r->largest);
        stuck = count >= MAX_SWEEPS || count > 2 * best + PATIENCE;
        if (move <= goal || stuck) {
            judge_columns(r, stuck, solution);
            goal = move * fmax(1e-3, fmin(0.5, 0.7 * problem->tolerance / solution->residual));
        }
        prc_relaxation_tune(&r->relaxation, sqrt(r->total));
    }
done:
    return status;
}

/* An earlier solution may lie too far outside the new bounds, and S may be singular. Testing for
 * either would cost more than most solves, so each start is simply tried. */
precisio_status prc_solve_by_ascent(prc_context *context, const prc_problem *problem,
                                    prc_solution *solution)
{
    precisio_status status;
    prc_pool pool = {0};
    run r = {.a = ascent_new(&pool, problem), .judge = prc_judge_new(&pool, problem)};
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int from = solution->warm ? FROM_SOLUTION : FROM_COVARIANCE; from <= FROM_RIDGE; from++) {
        start(&r, from, solution);
        PRC_TRY(ascend(context, &r, solution));
        if (solution->converged || (!r.broken && solution->residual < 1)) {
            break;
        }
    }
    status = r.broken ? prc_refuse_unbounded(context) : PRECISIO_OK;
done:
    prc_pool_free(&pool);
    return status;
}
