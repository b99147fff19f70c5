#include "predict/law.h"

#include <string.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_gamma.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/threads.h"
#include "base/vector.h"

enum { ROWS_AT_ONCE = 64 };
/* The variance of a composition's log total, so wide that only the ratios in a row count. */
static const double TOTAL_VARIANCE = 1e6;
/* A group less likely than this moves no quantile of a missing cell. */
static const double NEGLIGIBLE = 1e-3;
static const double LEVEL = 0.975, Z = 1.959963984540054;

/* A group's law of the scores, each over its spread, with their noise and totals. */
typedef struct law {
    double *precision, log_det;
    double *log_spreads;
    /* For each number of dimensions that a row shows: the constant of Student's density, and the
     * normal spread that has the interval of Student's law. */
    double *constants, *widths;
} law;

typedef struct job {
    const prc_kept_model *model;
    const prc_new_rows *rows;
    const prc_verdicts *verdicts;
    law *laws;
    double all_rows;
    int tasks;
} job;

/* One group's view of a batch of rows. */
typedef struct view {
    double *means, *residuals, *pulls; /* p for each row; pulls are the precision times residuals */
    double log_jacobians[ROWS_AT_ONCE];
    double *means_given, *spreads_given; /* of the missing cells of the row in hand */
    double *inverse, log_det;            /* of the precision among those cells */
    double distance;                     /* of the row in hand: squared, per dimension */
} view;

typedef struct pattern {
    int count, *missing;
    bool fresh;  /* it is not that of the row before */
    bool *shown; /* for each composition from 1, whether the row has any of it */
    int totals;  /* how many those are */
} pattern;

static precisio_status refuse_indefinite(prc_context *context)
{
    return PRC_REFUSE(context, "this result's predictive precision matrix is not positive "
                               "definite: fit again");
}

precisio_status prc_model_correlations(prc_context *context, int p, const prc_population *group,
                                       double *correlations)
{
    if (!prc_matrix_invert(p, group->precision, correlations, NULL)) {
        return refuse_indefinite(context);
    }
    for (size_t i = 0; i < (size_t)p; i++) {
        const double factor = 1 / sqrt(correlations[i * p + i]);
        for (size_t j = 0; j < (size_t)p; j++) {
            correlations[i * p + j] *= factor;
            correlations[j * p + i] *= factor;
        }
    }
    return PRECISIO_OK;
}

static precisio_status make_law(prc_context *context, prc_pool *pool, const prc_kept_model *model,
                                const prc_population *group, law *made)
{
    const size_t p = (size_t)model->p;
    double *c = PRC_NEW(pool, double, p *p);
    *made = (law){c, 0, PRC_NEW(pool, double, p), PRC_NEW(pool, double, p + 1),
                  PRC_NEW(pool, double, p + 1)};
    if (pool->failed) {
        return PRC_NO_MEMORY(context);
    }
    const bool definite = prc_model_correlations(context, model->p, group, c) == PRECISIO_OK;
    for (size_t i = 0; i < p; i++) {
        const double spread = group->spreads[i];
        made->log_spreads[i] = log(spread);
        c[i * p + i] += prc_scale_noise(&group->scales[i]) / spread / spread;
        for (size_t j = 0; model->composition[i] > 0 && j < p; j++) {
            const bool same = model->composition[j] == model->composition[i];
            c[i * p + j] += same ? TOTAL_VARIANCE / spread / group->spreads[j] : 0;
        }
    }
    for (size_t d = 0; d <= p; d++) {
        const double nu = group->degrees, shown = (double)d;
        made->constants[d] =
            gsl_sf_lngamma((nu + shown) / 2) - gsl_sf_lngamma(nu / 2) - shown / 2 * log(nu * M_PI);
        made->widths[d] = gsl_cdf_tdist_Pinv(LEVEL, nu + shown) / Z;
    }
    return definite && prc_matrix_invert(model->p, c, c, &made->log_det)
               ? PRECISIO_OK
               : refuse_indefinite(context);
}

void prc_model_find_means(const prc_kept_model *model, const prc_population *group,
                          const prc_new_rows *rows, int row, double *means)
{
    memcpy(means, group->means, (size_t)model->p * sizeof *means);
    for (int a = 0; a < model->term_count; a++) {
        const char *const *labels = rows->labels[a];
        const double x =
            prc_term_value(&group->terms[a], rows->numbers[a][row], labels ? labels[row] : NULL);
        prc_vector()->axpy((size_t)model->p, isnan(x) ? 0 : x, group->terms[a].slopes, means);
    }
}

static void take_residuals(const job *t, int g, int first, int count, view *v)
{
    const prc_population *group = &t->model->groups[g];
    const int p = t->model->p;
    for (int r = 0; r < count; r++) {
        prc_model_find_means(t->model, group, t->rows, first + r, v->means + (size_t)r * p);
        v->log_jacobians[r] = 0;
    }
    for (int j = 0; j < p; j++) {
        const double *values = t->rows->values[j] + first, factor = 1 / group->spreads[j];
        for (int r = 0; r < count; r++) {
            const size_t cell = (size_t)r * p + j;
            double log_jacobian = 0;
            v->residuals[cell] = 0;
            if (!isnan(values[r])) {
                const double score = prc_scale_score(&group->scales[j], values[r], &log_jacobian);
                v->residuals[cell] = (score - v->means[cell]) * factor;
                v->log_jacobians[r] +=
                    (t->model->composition[j] > 0 ? 0 : log_jacobian) - t->laws[g].log_spreads[j];
            }
        }
    }
    dgemm_("N", "N", &p, &count, &p, &(double){1}, t->laws[g].precision, &p, v->residuals, &p,
           &(double){0}, v->pulls, &p, 1, 1);
}

static void find_pattern(const job *t, int row, pattern *m)
{
    const int before = m->count;
    m->fresh = false;
    m->count = m->totals = 0;
    memset(m->shown, 0, (size_t)t->model->compositions + 1);
    for (int j = 0; j < t->model->p; j++) {
        const int composition = t->model->composition[j];
        if (isnan(t->rows->values[j][row])) {
            m->fresh |= m->missing[m->count] != j;
            m->missing[m->count++] = j;
        } else if (composition > 0 && !m->shown[composition]) {
            m->shown[composition] = true;
            m->totals++;
        }
    }
    m->fresh |= m->count != before;
}

static void invert_missing(int p, const double *precision, const pattern *m, view *v)
{
    const size_t count = (size_t)m->count;
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < count; b++) {
            v->inverse[a * count + b] = precision[(size_t)m->missing[a] * p + m->missing[b]];
        }
    }
    v->log_det = 0;
    if (count > 0) { /* part of a definite matrix */
        prc_matrix_invert(m->count, v->inverse, v->inverse, &v->log_det);
    }
}

/* Sets the forecasts of the missing cells, and returns the log density of the others. */
static double condition(const job *t, int g, int r, const pattern *m, view *v)
{
    const prc_population *group = &t->model->groups[g];
    const law *own = &t->laws[g];
    const size_t p = (size_t)t->model->p, count = (size_t)m->count;
    const double *pulls = v->pulls + r * p, nu = group->degrees;
    const int shown = t->model->p - m->count - m->totals;
    double distance = prc_vector()->dot(p, v->residuals + r * p, pulls);
    if (m->fresh) {
        invert_missing(t->model->p, own->precision, m, v);
    }
    for (size_t a = 0; a < count; a++) {
        const int j = m->missing[a];
        double shift = 0;
        for (size_t b = 0; b < count; b++) {
            shift -= v->inverse[a * count + b] * pulls[m->missing[b]];
        }
        distance += shift * pulls[j];
        v->means_given[a] = v->means[r * p + j] + shift * group->spreads[j];
    }
    distance = isnan(distance) ? INFINITY : fmax(distance, 0);
    for (size_t a = 0; a < count; a++) {
        const double spread = group->spreads[m->missing[a]];
        const double noise = prc_scale_noise(&group->scales[m->missing[a]]) / spread / spread;
        v->spreads_given[a] =
            own->widths[shown] * spread *
            sqrt((v->inverse[a * count + a] - noise) * (nu + distance) / (nu + shown));
    }
    v->distance = shown == 0 ? NAN : distance / shown;
    return own->constants[shown] - (nu + shown) / 2 * log1p(distance / nu) + v->log_jacobians[r] +
           (m->totals * log(TOTAL_VARIANCE) - own->log_det - v->log_det) / 2;
}

static void forecast(const job *t, int row, const pattern *m, const view *views,
                     const double *weights)
{
    const prc_verdicts *out = t->verdicts;
    for (int a = 0; a < m->count; a++) {
        const int j = m->missing[a], composition = t->model->composition[j];
        const size_t cell = out->first_missing[row] + a;
        prc_forecast forecasts[PRECISIO_MAX_GROUPS];
        int count = 0;
        for (int g = 0; g < t->model->group_count && (!composition || m->shown[composition]); g++) {
            forecasts[count] = (prc_forecast){&t->model->groups[g].scales[j], weights[g],
                                              views[g].means_given[a], views[g].spreads_given[a]};
            count += weights[g] > NEGLIGIBLE;
        }
        out->median[cell] = prc_forecasts_quantile(count, forecasts, 0);
        out->lower[cell] = prc_forecasts_quantile(count, forecasts, -Z);
        out->upper[cell] = prc_forecasts_quantile(count, forecasts, Z);
    }
}

static double p_value_of(const prc_population *group, double distance, int shown)
{
    return isfinite(distance)
               ? gsl_cdf_fdist_Q(distance / group->distance_scale, shown, group->distance_degrees)
           : isnan(distance) ? NAN
                             : 0;
}

/* A row is as far out as it is in the group that suits it best. */
static void judge_row(const job *t, int row, int r, const pattern *m, view *views)
{
    const prc_verdicts *out = t->verdicts;
    const int groups = t->model->group_count;
    double logs[PRECISIO_MAX_GROUPS] = {0}, weights[PRECISIO_MAX_GROUPS], p_value = NAN, sum = 0;
    int best = 0;
    for (int g = 0; g < groups; g++) {
        logs[g] = condition(t, g, r, m, &views[g]) + log(t->model->groups[g].rows / t->all_rows);
        p_value = fmax(p_value, p_value_of(&t->model->groups[g], views[g].distance,
                                           t->model->p - m->count - m->totals));
        best = logs[g] > logs[best] ? g : best;
    }
    for (int g = 0; g < groups; g++) {
        sum += weights[g] = exp(logs[g] - logs[best]);
    }
    for (int g = 0; g < groups; g++) {
        weights[g] /= sum;
        if (out->probabilities[g]) {
            out->probabilities[g][row] = weights[g];
        }
    }
    out->group[row] = best;
    out->p_value[row] = p_value;
    out->log_density[row] = isnan(p_value) ? NAN : isnan(sum) ? -INFINITY : logs[best] + log(sum);
    forecast(t, row, m, views, weights);
}

static size_t most_missing(const job *t, int from, int to)
{
    size_t most = 0;
    for (const size_t *first = t->verdicts->first_missing + from; from < to; from++, first++) {
        most = first[1] - first[0] > most ? first[1] - first[0] : most;
    }
    return most;
}

/* Batches start at fixed rows, so that no figure depends on the number of threads. */
static int task_start(const job *t, int task)
{
    const int64_t batches = (t->rows->count + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE;
    return task == t->tasks ? t->rows->count : (int)(batches * task / t->tasks) * ROWS_AT_ONCE;
}

static precisio_status judge_rows(prc_context *context, void *shared, int task)
{
    precisio_status status;
    const job *t = shared;
    const int from = task_start(t, task), to = task_start(t, task + 1);
    const size_t p = (size_t)t->model->p, most = most_missing(t, from, to);
    prc_pool pool = {0};
    view *views = PRC_NEW(&pool, view, t->model->group_count);
    pattern m = {-1, PRC_NEW(&pool, int, p),
                 .shown = PRC_NEW(&pool, bool, t->model->compositions + 1)};
    for (int g = 0; views && g < t->model->group_count; g++) {
        views[g] = (view){.means = PRC_NEW(&pool, double, p *ROWS_AT_ONCE),
                          .residuals = PRC_NEW(&pool, double, p *ROWS_AT_ONCE),
                          .pulls = PRC_NEW(&pool, double, p *ROWS_AT_ONCE),
                          .means_given = PRC_NEW(&pool, double, most),
                          .spreads_given = PRC_NEW(&pool, double, most),
                          .inverse = PRC_NEW(&pool, double, most *most)};
    }
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int first = from; first < to; first += ROWS_AT_ONCE) {
        const int count = to - first < ROWS_AT_ONCE ? to - first : ROWS_AT_ONCE;
        for (int g = 0; g < t->model->group_count; g++) {
            take_residuals(t, g, first, count, &views[g]);
        }
        for (int r = 0; r < count; r++) {
            if (t->rows->member[first + r] < 0) {
                continue;
            }
            find_pattern(t, first + r, &m);
            if (t->verdicts->distance) {
                condition(t, 0, r, &m, views);
                t->verdicts->distance[first + r] = views->distance;
            } else {
                judge_row(t, first + r, r, &m, views);
            }
        }
        PRC_TRY(prc_progress(context, (double)(first + count - from) / (to - from)));
    }
done:
    prc_pool_free(&pool);
    return status;
}

precisio_status prc_model_judge(prc_context *context, const prc_kept_model *model,
                                const prc_new_rows *rows, const prc_verdicts *verdicts)
{
    precisio_status status;
    prc_pool pool = {0};
    const int batches = (rows->count + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE;
    const int threads = context->threads > 1 ? context->threads : 1;
    job t = {model, rows, verdicts, PRC_NEW(&pool, law, model->group_count),
             .tasks = threads < batches ? threads : batches};
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int g = 0; g < model->group_count; g++) {
        PRC_TRY(make_law(context, &pool, model, &model->groups[g], &t.laws[g]));
        t.all_rows += model->groups[g].rows;
    }
    status = prc_parallel(context, t.tasks, judge_rows, &t, 0, 1);
done:
    prc_pool_free(&pool);
    return status;
}
