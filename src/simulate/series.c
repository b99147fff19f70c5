#include "simulate/series.h"

#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/vector.h"

static const double USUAL_LAG = 0.25;
/* A series has settled when this little is left of a row, after at most 2^16 steps. */
static const double FORGOTTEN = 1e-12;
enum { MOST_DOUBLINGS = 16 };

static void draw_lags(const prc_recipe *recipe, int p, int *entries, prc_random *random,
                      double *effects)
{
    const double size = isnan(recipe->lag_size) ? USUAL_LAG : recipe->lag_size;
    int count = 0;
    for (int e = 0; e < p * p; e++) {
        entries[count] = e;
        count += e / p != e % p;
        effects[e] = e / p == e % p && !isnan(recipe->autoregression) ? recipe->autoregression : 0;
    }
    prc_random_shuffle(random, count, entries);
    for (int k = 0; k < recipe->lags; k++) {
        effects[entries[k]] = prc_random_uniform(random) < 0.5 ? -size : size;
    }
}

/* The design's network, among its variables in another order. */
static void draw_between(const prc_design *design, int *order, prc_random *random, double *between)
{
    const size_t p = (size_t)design->p;
    for (int j = 0; j < design->p; j++) {
        order[j] = j;
    }
    prc_random_shuffle(random, design->p, order);
    for (size_t e = 0; e < p * p * design->groups; e++) {
        between[e] = design->precision[e - e % (p * p) + order[e / p % p] * p + order[e % p]];
    }
}

precisio_status prc_course_make(prc_context *context, prc_pool *pool, const prc_recipe *recipe,
                                const prc_design *design, prc_random *random, prc_course *course)
{
    const int p = design->p;
    const size_t size = prc_square(p) * design->groups;
    const bool lagged = prc_recipe_has_lags(recipe);
    if (recipe->lags > (int64_t)p * (p - 1)) {
        return PRC_REFUSE(context, "%d variables have %d lags on each other: lower --lags", p,
                          p * (p - 1));
    }
    if (!isnan(recipe->lag_size) && recipe->lags == 0) {
        return PRC_REFUSE(context, "--lag-size would have no effect without --lags");
    }
    *course = (prc_course){(int)recipe->subjects, lagged ? PRC_NEW(pool, double, size) : NULL,
                           .between = *design};
    course->between.precision = recipe->subjects > 1 ? PRC_NEW(pool, double, size) : NULL;
    int *order = PRC_NEW(pool, int, lagged ? p *p : p);
    if (pool->failed) {
        return PRC_NO_MEMORY(context);
    }
    if (course->between.precision) {
        draw_between(design, order, random, course->between.precision);
    }
    if (lagged) {
        draw_lags(recipe, p, order, random, course->effects);
    }
    for (size_t e = prc_square(p); lagged && e < size; e++) {
        course->effects[e] = course->effects[e - prc_square(p)];
    }
    return lagged ? prc_course_settle(context, pool, design, course) : PRECISIO_OK;
}

/* Each round doubles the steps behind the covariance: it gains A S A', and A is squared. */
static bool sum_steps(int p, double *power, double *covariance, double *work)
{
    const double one = 1, zero = 0;
    for (int round = 0; round < MOST_DOUBLINGS; round++) {
        dgemm_("T", "N", &p, &p, &p, &one, power, &p, covariance, &p, &zero, work, &p, 1, 1);
        dgemm_("N", "N", &p, &p, &p, &one, work, &p, power, &p, &one, covariance, &p, 1, 1);
        dgemm_("N", "N", &p, &p, &p, &one, power, &p, power, &p, &zero, work, &p, 1, 1);
        memcpy(power, work, prc_square(p) * sizeof *work);
        if (prc_vector()->dot(prc_square(p), power, power) < FORGOTTEN) {
            return true;
        }
    }
    return false;
}

precisio_status prc_course_settle(prc_context *context, prc_pool *pool, const prc_design *design,
                                  prc_course *course)
{
    const int p = design->p;
    course->stationary = PRC_NEW(pool, double, prc_square(p) * design->groups);
    double *power = PRC_NEW(pool, double, 2 * prc_square(p));
    for (size_t at = 0; power && at < prc_square(p) * design->groups; at += prc_square(p)) {
        double *own = course->stationary + at;
        memcpy(power, course->effects + at, prc_square(p) * sizeof *power);
        if (!prc_matrix_invert(p, design->precision + at, own, NULL)) {
            return PRC_REFUSE(context, "the model is not positive definite: lower --strength");
        }
        if (!sum_steps(p, power, own, power + prc_square(p)) ||
            !prc_matrix_invert(p, own, own, NULL)) {
            return PRC_REFUSE(context, "with these lagged effects a series would grow without end: "
                                       "lower --autoregression, --lags or --lag-size");
        }
    }
    return PRC_CHECK(context, pool);
}

void prc_course_standardize(const prc_course *course, int p, int group, double *lagged)
{
    const size_t size = prc_square(p), step = (size_t)p + 1;
    const double *effects = course->effects + group * size;
    prc_matrix_invert(p, course->stationary + group * size, lagged, NULL);
    for (size_t e = 0; e < size; e++) { /* the variances stay on the diagonal until the end */
        const size_t source = e / p, target = e % p;
        if (source != target) {
            lagged[e] =
                effects[target * p + source] * sqrt(lagged[source * step] / lagged[target * step]);
        }
    }
    for (size_t e = 0; e < size; e += step) {
        lagged[e] = effects[e];
    }
}

/* One row for each subject of each group. */
static precisio_status draw_subjects(prc_context *context, prc_pool *pool, prc_design design,
                                     int subjects, prc_random *random, double **columns)
{
    for (int j = 0; j < design.p; j++) {
        columns[j] = PRC_NEW(pool, double, (size_t)subjects *design.groups);
    }
    return pool->failed       ? PRC_NO_MEMORY(context)
           : design.precision ? prc_design_draw(context, &design, subjects, random, columns)
                              : PRECISIO_OK;
}

precisio_status prc_course_run(prc_context *context, const prc_course *course,
                               const prc_design *design, int n, prc_random *random,
                               double *const *columns)
{
    precisio_status status;
    prc_pool pool = {0};
    const size_t p = (size_t)design->p, rows = (size_t)n * course->subjects * design->groups;
    const prc_design stationary = {design->p, design->groups, course->stationary};
    double **firsts = PRC_NEW(&pool, double *, p), **means = PRC_NEW(&pool, double *, p);
    double *before = PRC_NEW(&pool, double, p);
    PRC_TRY(PRC_CHECK(context, &pool));
    PRC_TRY(draw_subjects(context, &pool, stationary, course->subjects, random, firsts));
    PRC_TRY(draw_subjects(context, &pool, course->between, course->subjects, random, means));
    for (size_t r = 0; r < rows; r++) {
        const size_t subject = r / n, group = subject / course->subjects;
        for (size_t j = 0; course->effects && j < p; j++) {
            const double *effects = course->effects + (group * p + j) * p;
            columns[j][r] = r % n == 0 ? firsts[j][subject]
                                       : columns[j][r] + prc_vector()->dot(p, effects, before);
        }
        for (size_t j = 0; j < p; j++) {
            before[j] = columns[j][r];
            columns[j][r] += means[j][subject];
        }
        PRC_TRY(prc_progress(context, 0));
    }
done:
    prc_pool_free(&pool);
    return status;
}
