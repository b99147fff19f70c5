/* The sweeps: how far each column moves, and when they stop. */
#include "solver/ascent.h"

#include <math.h>
#include <string.h>

#include "base/simd.h"
#include "solver/judge.h"
#include "solver/relaxation.h"

enum { MAX_SWEEPS = 50000, PATIENCE = 500 };

/* Beyond this many neighbours, factoring a column's system costs more than iterating on it. But
 * the iterations grow with the square root of the variance inflation, and then so does the limit.
 */
static const double MOST_DIRECT = 110, MILD_INFLATION = 3;

/* The ridge loses this share in a sweep. */
static const double RIDGE_LOSS = 0.3;
/* If a residual variance falls to this share while the ridge holds it up, there is no minimum. */
static const double LAST_PIVOT = 1e-7;
/* What a column may leave undone, as a share of the last sweep's mean squared move. Errors
 * add up over slow sweeps, so the share falls as the relaxation grows. */
static const double SLACK_SHARE = 0.01, FIRST_SLACK = 2e-3, LEAST_SLACK = 1e-30;

/* Rounding may keep the moves above a tolerance that is smaller than this. */
static const double FIRST_GOAL = 1e-8;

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
    r->broken |= pivot < LAST_PIVOT * prc_ascent_variance(&r->a, layer, j);
    /* If there is a minimum, these ratios add up to less than p at each ridge's own solution. */
    r->broken |= layer->ridge[j] / pivot > 4.0 * r->a.p * r->a.problem->conditions;
}

/* A direct solve can fail by cycling through sets of entries, but only if it has to choose them. */
static bool solve_column(prc_ascent *a, int j)
{
    const prc_layer *layer = a->layers;
    const double inflation = layer->diagonal[j] * layer->w.matrix[j * layer->w.stride + j];
    if (a->problem->conditions == 1 &&
        layer->columns[j].count <= MOST_DIRECT * sqrt(fmax(1, inflation / MILD_INFLATION))) {
        const bool solved = prc_column_solve_directly(a, j);
        if (solved || !a->screened[j]) {
            return solved;
        }
    }
    a->screened[j] = true; /* the iterative way lists only the entries that are not zero */
    return prc_column_solve_iteratively(a, j);
}

static void update_column(run *r, int j)
{
    prc_ascent *a = &r->a;
    const int conditions = a->problem->conditions;
    if (!solve_column(a, j)) {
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
        /* Residuals are scaled by the diagonal of G, which starts too small by up to this much. */
        a->slack = fmin(a->slack, FIRST_SLACK / (layer->diagonal[j] * layer->target[j]));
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

/* When to judge next, which costs an inverse, and when to give up. */
typedef struct schedule {
    double goal;     /* for the largest move: one that promises success */
    int deadline;    /* a sweep to judge at even if the moves are larger */
    double residual; /* at the last judgement */
    double least;    /* of the sweeps' totals */
    int best;        /* the sweep that had it */
} schedule;

static bool is_stuck(const run *r, int count, schedule *s)
{
    if (r->total < 0.9 * s->least) {
        s->least = r->total;
        s->best = count;
    }
    return count >= MAX_SWEEPS || count > 2 * s->best + PATIENCE / (2 - r->relaxation.factor);
}

/* Returns true if rounding could explain the residual and it has stopped falling. */
static bool judge_progress(run *r, int count, bool last, schedule *s, prc_solution *solution)
{
    judge_columns(r, last, solution);
    const double share = 0.7 * r->a.problem->tolerance / solution->residual;
    const bool on_floor = r->judge.near_floor && solution->residual > 0.8 * s->residual;
    solution->converged |= on_floor && solution->residual <= PRC_MOST_RESIDUAL;
    s->goal = sqrt(r->largest) * fmax(1e-3, fmin(0.5, share));
    s->deadline = r->judge.near_floor ? count + 2 + count / 4 : 2 * count + 10;
    s->residual = solution->residual;
    return on_floor;
}

/* Sweeps until the solution converges, the moves stop shrinking, or W breaks down. */
static precisio_status ascend(prc_context *context, run *r, prc_solution *solution)
{
    precisio_status status = PRECISIO_OK;
    schedule s = {fmax(r->a.problem->tolerance, FIRST_GOAL), MAX_SWEEPS, INFINITY, INFINITY, 0};
    bool stuck = false;
    for (int count = 1; !stuck && !r->broken && !solution->converged; count++) {
        PRC_TRY(sweep(context, r));
        solution->iterations++;
        if (r->broken || r->ridged) {
            r->broken |= count == MAX_SWEEPS;
            continue;
        }
        stuck = is_stuck(r, count, &s);
        if (sqrt(r->largest) <= s.goal || count >= s.deadline || stuck) {
            stuck |= judge_progress(r, count, stuck, &s, solution);
        }
        prc_relaxation_tune(&r->relaxation, sqrt(r->total));
    }
done:
    return status;
}

/* Positive definite covariances guarantee a minimum, however hard it is to reach. */
static bool is_definite(const prc_ascent *a)
{
    bool definite = true;
    for (int c = 0; definite && c < a->problem->conditions; c++) {
        memcpy(a->work, a->layers[c].covariance, prc_square(a->p) * sizeof *a->work);
        for (int j = 0; j < a->p; j++) {
            a->work[j * a->p + j] *= 1 - PRC_LEAST_PIVOT;
        }
        definite = prc_matrix_cholesky(a->p, a->work, NULL);
    }
    return definite;
}

/* An earlier solution may lie too far outside the new bounds, and S may be singular. Testing for
 * either would cost more than most solves, so each start is simply tried. */
precisio_status prc_solve_by_ascent(prc_context *context, const prc_problem *problem,
                                    prc_solution *solution)
{
    precisio_status status;
    prc_pool pool = {0};
    run r = {.a = prc_ascent_new(&pool, problem), .judge = prc_judge_new(&pool, problem)};
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int from = solution->warm ? PRC_FROM_SOLUTION : PRC_FROM_COVARIANCE;
         from <= PRC_FROM_RIDGE; from++) {
        r = (run){r.a, r.judge, .relaxation = {.factor = 1}};
        r.a.slack = FIRST_SLACK;
        r.broken = !prc_ascent_start(&r.a, from, solution);
        PRC_TRY(ascend(context, &r, solution));
        if (solution->converged || (!r.broken && (solution->residual < 1 || is_definite(&r.a)))) {
            break;
        }
    }
    status = r.broken ? prc_refuse_unbounded(context) : PRECISIO_OK;
done:
    prc_pool_free(&pool);
    return status;
}
