#include "fiedler/mode.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "fiedler/labels.h"
#include "fiedler/rises.h"
#include "sampler/column.h"

/* The largest step, in a partial correlation or the logarithm of a scale, at which a climb ends. */
#define TOLERANCE 1e-9
/* The scales of a free block are found this much more closely, as delta* multiplies their errors.
 */
#define SCALE_MARGIN 100
/* Newton's method needs about five steps, unless rounding keeps it from the tolerance. Each term of
 * its linear solve halves that solve's error. */
enum { MOST_NEWTON_STEPS = 20, NEWTON_TERMS = 12 };
/* A climb may take about so many operations, within these numbers of sweeps. */
#define MOST_WORK 2e10
enum { FEWEST_SWEEPS = 300, MOST_SWEEPS = 20000 };
/* The relative rounding error of a log density. */
#define ROUNDING 1e-13
/* Of its first size, the step at which a change in the weights counts as answered. */
#define ANSWERED 0.1
/* Keeps an entry at zero when its weight matches its gradient to rounding, as at delta*. */
#define WEIGHT_SLACK (1 + 1e-8)

/* A point is R with tau on its diagonal. */
typedef struct ascent {
    const prc_mode_problem *problem;
    const double *delta;       /* NULL keeps the weights as they are */
    double *weights, *falling; /* the latter are those of the deltas' falls alone */
    double *point, *previous, *trial;
    double *unit, *scratch; /* R itself, and room to factor it */
    double *scale;
    prc_column column;
    prc_spectrum spectrum;
    prc_rises rises;
    bool rising, held; /* the falls' weights stay until the rises' have answered them */
    double unrest;     /* the last change in the rises' weights, over the rows */
} ascent;

static void bind_ascent(ascent *a, prc_arena *arena)
{
    int p = a->problem->p;
    double **matrices[] = {&a->weights, &a->falling, &a->point,  &a->previous,
                           &a->trial,   &a->unit,    &a->scratch};
    for (size_t m = 0; m < sizeof matrices / sizeof *matrices; m++) {
        *matrices[m] = PRC_TAKE(arena, double, prc_square(p));
    }
    a->scale = PRC_TAKE(arena, double, p);
    prc_column_bind(&a->column, p, arena);
    prc_spectrum_bind(&a->spectrum, p, arena);
    prc_rises_bind(&a->rises, p, arena);
}

static bool start_ascent(prc_pool *pool, ascent *a)
{
    prc_arena arena = {0};
    bind_ascent(a, &arena);
    if (!prc_arena_allocate(&arena, pool)) {
        return false;
    }
    bind_ascent(a, &arena);
    return true;
}

/* Splits a point into `unit` and `scale`. False unless every tau is positive. */
static bool unpack(ascent *a, const double *point)
{
    int p = a->problem->p;
    bool positive = true;
    memcpy(a->unit, point, prc_square(p) * sizeof *point);
    for (int j = 0; j < p; j++) {
        a->scale[j] = point[j * p + j];
        a->unit[j * p + j] = 1;
        positive = positive && a->scale[j] > 0;
    }
    return positive;
}

static void pack(const ascent *a, double *point)
{
    int p = a->problem->p;
    memcpy(point, a->unit, prc_square(p) * sizeof *point);
    for (int j = 0; j < p; j++) {
        point[j * p + j] = a->scale[j];
    }
}

static double log_density(ascent *a, const double *point)
{
    const prc_mode_problem *problem = a->problem;
    int p = problem->p;
    double log_det = 0;
    unpack(a, point);
    prc_matrix_rescale(p, a->unit, a->scale, 1, a->scratch);
    double density = -0.5 * prc_matrix_trace_product(p, problem->scatter, a->scratch);
    if (!prc_matrix_cholesky(p, a->scratch, &log_det)) {
        return -INFINITY;
    }
    for (int j = 0; j < p; j++) {
        density -= problem->eta * a->scale[j];
    }
    return density + 0.5 * problem->n * log_det -
           (a->delta ? prc_spectrum_penalty(&a->spectrum, p, a->unit, a->delta, NULL)
                     : prc_weighted_lasso(p, a->unit, a->weights));
}

/* The maximum of n/2 log(room - u^2) - slope u. */
static double best_offset(double n, double room, double slope)
{
    return -2 * slope * room / (n + sqrt(n * n + 4 * slope * slope * room));
}

/* Maximises over each entry of a column in turn, then over its scale. */
static void improve_column(ascent *a, int j)
{
    const prc_mode_problem *problem = a->problem;
    prc_column *column = &a->column;
    int p = problem->p;
    const double *scatter = problem->scatter + j * p;
    prc_column_open(column, a->unit, j);
    double gamma = column->gamma, pull = problem->eta;
    for (int i = 0; i < p; i++) {
        double weight = a->weights[j * p + i] * WEIGHT_SLACK;
        if (i == j) {
            continue;
        }
        double curvature = column->diagonal[i], offset = column->z[i] / curvature;
        double centre = column->beta[i] - offset, room = gamma / curvature + offset * offset;
        double slope = a->scale[i] * a->scale[j] * scatter[i];
        double next = fmax(centre + best_offset(problem->n, room, slope + weight), 0) +
                      fmin(centre + best_offset(problem->n, room, slope - weight), 0);
        if (next != column->beta[i]) {
            prc_column_move(column, i, next - column->beta[i]);
            gamma = curvature * (room - (next - centre) * (next - centre));
        }
        pull += scatter[i] * a->scale[i] * next;
    }
    prc_column_close(column, a->unit, gamma);
    a->unit[j * p + j] = 1;
    a->scale[j] = 2 * problem->n / (pull + sqrt(pull * pull + 4 * problem->n * scatter[j]));
}

/* A weight moves an entry by about 1 / n, and the entries move the Laplacian by up to 2 p times as
 * much in square, so at this pace the two do not overshoot each other. */
static bool find_weights(ascent *a)
{
    const int p = a->problem->p;
    const double n = a->problem->n;
    if (!a->held &&
        isnan(prc_spectrum_penalty(&a->spectrum, p, a->unit, a->rises.falls, a->falling))) {
        return false;
    }
    memcpy(a->weights, a->falling, prc_square(p) * sizeof(double));
    if (a->rising) {
        a->unrest = prc_rises_follow(&a->rises, &a->spectrum, a->unit, n / (2 * p), a->weights) / n;
    }
    return !isnan(a->unrest);
}

/* One sweep of the weighted lasso, from past `point` by `momentum` times the last step, into
 * `trial`. False if that start is no valid matrix. */
static bool sweep(ascent *a, double momentum)
{
    int p = a->problem->p;
    for (size_t e = 0; e < prc_square(p); e++) {
        a->trial[e] = a->point[e] + momentum * (a->point[e] - a->previous[e]);
    }
    if (!unpack(a, a->trial) || !prc_column_load(&a->column, a->unit, a->scratch) ||
        (a->delta && !find_weights(a))) {
        return false;
    }
    for (int j = 0; j < p; j++) {
        improve_column(a, j);
    }
    pack(a, a->trial);
    return true;
}

static double step_size(const ascent *a)
{
    int p = a->problem->p;
    double largest = 0;
    for (int i = 0; i < p; i++) {
        for (int j = 0; j <= i; j++) {
            double change = fabs(a->trial[i * p + j] - a->point[i * p + j]);
            largest = fmax(largest, i == j ? change / a->point[i * p + i] : change);
        }
    }
    return largest;
}

/* Alternates the eigenvectors with sweeps, under Nesterov's momentum, which is dropped whenever it
 * lowers the density (O'Donoghue and Candes 2015). Under rising deltas a step need not raise it, so
 * they get none. */
static precisio_status ascend(prc_context *context, ascent *a, double tolerance, prc_mode *mode)
{
    precisio_status status = PRECISIO_OK;
    int p = a->problem->p,
        most = (int)fmin(MOST_SWEEPS, fmax(FEWEST_SWEEPS, MOST_WORK / pow(p, 3))), run = 0;
    double start = prc_seconds(), answered = 0;
    for (int j = 0; j < p; j++) {
        a->scale[j] = sqrt(mode->precision[j * p + j]);
    }
    prc_matrix_rescale(p, mode->precision, a->scale, -1, a->unit);
    pack(a, a->point);
    double density = log_density(a, a->point);
    a->rising = a->delta && prc_rises_split(&a->rises, a->delta);
    mode->converged = false;
    for (int step = 0; step < most && !mode->converged; step++) {
        PRC_TRY(prc_progress(context, (double)step / most));
        double floor = density - ROUNDING * (fabs(density) + a->problem->n * p);
        bool swept = sweep(a, run / (run + 3.0));
        if (!swept && run == 0) {
            PRC_TRY(PRC_FAIL(context, "the estimate became singular to machine precision: raise "
                                      "--eta, or drop variables that nearly repeat others"));
        }
        double next = swept ? log_density(a, a->trial) : -INFINITY;
        if (run > 0 && !(next >= floor)) {
            run = 0;
            continue;
        }
        const double size = fmax(step_size(a), a->unrest);
        mode->converged = size < tolerance && !a->held;
        answered = a->held ? answered : ANSWERED * size;
        a->held = a->rising && size > fmax(answered, tolerance);
        double *spare = a->previous;
        a->previous = a->point;
        a->point = a->trial;
        a->trial = spare;
        run = next > density && !a->rising ? run + 1 : 0;
        density = next;
    }
    unpack(a, a->point);
    prc_matrix_rescale(p, a->unit, a->scale, 1, mode->precision);
done:
    context->solving_seconds += prc_seconds() - start;
    return status;
}

precisio_status prc_mode_climb(prc_context *context, const prc_mode_problem *problem,
                               const double *delta, prc_mode *mode)
{
    prc_pool pool = {0};
    ascent a = {.problem = problem, .delta = delta};
    precisio_status status =
        start_ascent(&pool, &a) ? ascend(context, &a, TOLERANCE, mode) : PRC_NO_MEMORY(context);
    prc_pool_free(&pool);
    return status;
}

/* Moves the scales by Newton's step towards tau_j^2 = K_jj, and gives the largest error before it,
 * both in logarithms. The derivative of log sqrt(K_ii) by log tau_j is K_ij^2 ridge_j / (2 K_ii).
 * Its rows sum to at most one half, so the step is found by iteration. `work` holds 3 p. */
static double improve_scales(const prc_mode_problem *problem, const double *precision,
                             double *scale, double *work)
{
    int p = problem->p;
    double *error = work, *step = work + p, *pull = work + 2 * p, largest = 0;
    for (int j = 0; j < p; j++) {
        step[j] = error[j] = log(sqrt(precision[j * p + j]) / scale[j]);
        largest = fmax(largest, fabs(error[j]));
    }
    for (int term = 0; term < NEWTON_TERMS; term++) {
        for (int j = 0; j < p; j++) {
            pull[j] = step[j] * problem->eta / (2 * problem->n * scale[j]);
        }
        for (int i = 0; i < p; i++) {
            const double *row = precision + i * p;
            double sum = 0;
            for (int j = 0; j < p; j++) {
                sum += row[j] * row[j] * pull[j];
            }
            step[i] = error[i] + sum / row[i];
        }
    }
    for (int j = 0; j < p; j++) {
        scale[j] *= exp(step[j]);
    }
    return largest;
}

/* With no penalty the mode solves K = (S / n + diag(ridge))^-1, with ridge_j = eta / (n tau_j).
 * `scale` holds 4 p. */
static precisio_status fit_unpenalised(prc_context *context, const prc_mode_problem *problem,
                                       double tolerance, double *scale, prc_mode *mode)
{
    precisio_status status = PRECISIO_OK;
    int p = problem->p;
    double *precision = mode->precision;
    for (int j = 0; j < p; j++) {
        scale[j] = sqrt(problem->n / problem->scatter[j * p + j]);
    }
    double error = INFINITY;
    for (int step = 0; step < MOST_NEWTON_STEPS && error > tolerance / SCALE_MARGIN; step++) {
        for (size_t e = 0; e < prc_square(p); e++) {
            precision[e] = problem->scatter[e] / problem->n;
        }
        for (int j = 0; j < p; j++) {
            precision[j * p + j] += problem->eta / (problem->n * scale[j]);
        }
        if ((problem->eta == 0 && p > problem->n) ||
            !prc_matrix_invert(p, precision, precision, NULL)) {
            return PRC_REFUSE(context,
                              "a block of %d variables has no estimate with --eta %g, as its "
                              "covariance is singular: raise --eta",
                              p, problem->eta);
        }
        error = improve_scales(problem, precision, scale, scale + p);
        PRC_TRY(prc_progress(context, (double)step / MOST_NEWTON_STEPS));
    }
    mode->converged = true;
done:
    return status;
}

static precisio_status fit_block(prc_context *context, const prc_mode_problem *problem,
                                 double tolerance, prc_mode *mode)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    ascent a = {.problem = problem};
    bool shrunk = problem->within > 0 && problem->p > 1;
    double *scale = PRC_NEW(&pool, double, 4 * problem->p);
    if (!scale || (shrunk && !start_ascent(&pool, &a))) {
        PRC_TRY(PRC_NO_MEMORY(context));
    }
    PRC_TRY(fit_unpenalised(context, problem, shrunk ? 1 : tolerance, scale, mode));
    if (shrunk) {
        for (size_t e = 0; e < prc_square(problem->p); e++) {
            a.weights[e] = 2 * problem->within;
        }
        status = ascend(context, &a, tolerance, mode);
    }
done:
    prc_pool_free(&pool);
    return status;
}

precisio_status prc_mode_of_blocks(prc_context *context, const prc_mode_problem *problem,
                                   const int *block, double tolerance, prc_mode *mode)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    int p = problem->p;
    int *members = PRC_NEW(&pool, int, p);
    double *scatter = PRC_NEW(&pool, double, prc_square(p));
    prc_mode part = {.precision = PRC_NEW(&pool, double, prc_square(p))};
    prc_mode_problem own = *problem;
    own.scatter = scatter;
    PRC_TRY(PRC_CHECK(context, &pool));
    memset(mode->precision, 0, prc_square(p) * sizeof(double));
    mode->converged = true;
    for (int b = 0; (own.p = prc_labels_members(p, block, b, members)) > 0; b++) {
        prc_gather(p, problem->scatter, own.p, members, scatter);
        PRC_TRY(fit_block(context, &own, tolerance, &part));
        prc_place(own.p, part.precision, members, p, mode->precision);
        mode->converged = mode->converged && part.converged;
    }
done:
    prc_pool_free(&pool);
    return status;
}

double prc_pair_threshold(const prc_mode_problem *problem, const double *precision, int i, int j,
                          int size_i, int size_j)
{
    int p = problem->p;
    double gradient =
        sqrt(precision[i * p + i] * precision[j * p + j]) * fabs(problem->scatter[i * p + j]);
    return fmax(gradient - 2 * problem->within, 0) / (1.0 / size_i + 1.0 / size_j);
}

double prc_delta_star(const prc_mode_problem *problem, const double *precision, const int *block,
                      int *size)
{
    int p = problem->p;
    double largest = 0;
    memset(size, 0, (size_t)p * sizeof *size);
    for (int i = 0; i < p; i++) {
        size[block[i]]++;
    }
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < i; j++) {
            if (block[i] != block[j]) {
                largest = fmax(largest, prc_pair_threshold(problem, precision, i, j, size[block[i]],
                                                           size[block[j]]));
            }
        }
    }
    return largest;
}
