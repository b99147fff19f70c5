/* Which variables are plainly not normal, and their normal scores. */
#include <string.h>

#include <gsl/gsl_cdf.h>

#include "base/moments.h"
#include "base/sort.h"
#include "observe/steps.h"

/* The chance that any variable of a Gaussian table is taken for another kind, however many. */
static const double FALSE_ALARMS = 0.002;
/* In many rows, any departure is significant; those smaller than these do no harm. */
static const double HARMLESS_SKEW = 0.5, HARMLESS_KURTOSIS = 4;

/* The two-sided p-value of a skewness (D'Agostino 1970). */
static double skew_p(double skew, double n)
{
    const double y = skew * sqrt((n + 1) * (n + 3) / (6 * (n - 2)));
    const double beta =
        3 * (n * n + 27 * n - 70) * (n + 1) * (n + 3) / ((n - 2) * (n + 5) * (n + 7) * (n + 9));
    const double w = sqrt(2 * (beta - 1)) - 1;
    return erfc(fabs(asinh(y * sqrt((w - 1) / 2))) / sqrt(log(w)));
}

/* The p-value of a high kurtosis (Anscombe and Glynn 1983). */
static double kurtosis_p(double kurtosis, double n)
{
    const double variance = 24 * n * (n - 2) * (n - 3) / ((n + 1) * (n + 1) * (n + 3) * (n + 5));
    const double x = (kurtosis - 3 * (n - 1) / (n + 1)) / sqrt(variance);
    const double skew = 6 * (n * n - 5 * n + 2) / ((n + 7) * (n + 9)) *
                        sqrt(6 * (n + 3) * (n + 5) / (n * (n - 2) * (n - 3)));
    const double a = 6 + 8 / skew * (2 / skew + sqrt(1 + 4 / (skew * skew)));
    const double root = cbrt((1 - 2 / a) / (1 + x * sqrt(2 / (a - 4))));
    return erfc((1 - 2 / (9 * a) - root) / sqrt(4 / (9 * a))) / 2;
}

typedef struct shape {
    double count, cubes, fourths;
    double outlier_p;
} shape;

/* Adds a group's residuals. The largest share r^2 that one of them has in their sum of squares is
 * Grubbs's statistic, and (1 - r^2)^(d/2) bounds the tail of each, even in a handful of rows. */
static void add_residuals(shape *s, int rows, const double *x, int degrees, int groups)
{
    const double norm = prc_norm(rows, x);
    double count = 0, cubes = 0, fourths = 0, largest = 0;
    if (norm == 0 || degrees < 3) {
        return;
    }
    for (int i = 0; i < rows; i++) {
        if (!isnan(x[i])) {
            const double r = x[i] / norm, square = r * r;
            count++;
            cubes += square * r;
            fourths += square * square;
            largest = square > largest ? square : largest;
        }
    }
    s->count += count;
    s->cubes += cubes * count * sqrt(count);
    s->fourths += fourths * count * count;
    const double rest = fmax(0, 1 - largest * count / (count - 1));
    s->outlier_p = fmin(s->outlier_p, groups * count * pow(rest, (degrees - 1) / 2.0));
}

static double shape_p(const shape *s)
{
    double p = s->outlier_p;
    if (s->count >= 8 && fabs(s->cubes) > HARMLESS_SKEW * s->count) {
        p = fmin(p, skew_p(s->cubes / s->count, s->count));
    }
    if (s->count >= 20 && s->fourths > HARMLESS_KURTOSIS * s->count) {
        p = fmin(p, kurtosis_p(s->fourths / s->count, s->count));
    }
    return 3 * p;
}

/* Benjamini and Hochberg's rule: where many variables are skewed, less evidence does for the rest.
 */
static void choose(int p, const double *p_values, bool *found)
{
    for (int count = p, before = -1; count != before;) {
        before = count;
        count = 0;
        for (int j = 0; j < p; j++) {
            found[j] = p_values[j] < FALSE_ALARMS * before / p;
            count += found[j];
        }
    }
}

precisio_status prc_find_non_normal(prc_context *context, const prc_rows *rows, int groups,
                                    bool *found)
{
    precisio_status status;
    prc_pool pool = {0};
    size_t longest = 0;
    for (int g = 0; g < groups; g++) {
        longest += (size_t)rows[g].count + prc_rows_work_size(&rows[g]);
    }
    double *x = PRC_NEW(&pool, double, longest), *p_values = PRC_NEW(&pool, double, rows->p);
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int j = 0; j < rows->p; j++) {
        shape s = {.outlier_p = 1};
        bool explained = false;
        for (const prc_rows *own = rows; own < rows + groups; own++) {
            const bool centred = own->predictors.blocks > 0;
            memcpy(x, prc_rows_column(own, j), (size_t)own->count * sizeof(double));
            const prc_residual residual = prc_rows_regress(own, x, x + own->count);
            /* Ranks would hide that from the check to come. */
            explained |= !residual.varies && residual.freedom > 0;
            if (!centred) {
                prc_center(own->count, x);
            }
            add_residuals(&s, own->count, x, residual.freedom - !centred, groups);
        }
        p_values[j] = explained ? 1 : shape_p(&s);
        PRC_TRY(prc_progress(context, 0));
    }
    choose(rows->p, p_values, found);
done:
    prc_pool_free(&pool);
    return status;
}

bool prc_ranker_new(prc_pool *pool, int rows, prc_ranker *ranker)
{
    *ranker = (prc_ranker){.order = PRC_NEW(pool, int, 2 * (size_t)rows),
                           .keys = PRC_NEW(pool, double, rows),
                           .scores = PRC_NEW(pool, double, rows),
                           .below = PRC_NEW(pool, double, (size_t)rows + 1)};
    return !pool->failed;
}

int prc_ranker_sort(prc_ranker *ranker, int rows, const double *x)
{
    int count = 0;
    for (int i = 0; i < rows; i++) {
        ranker->keys[i] = isnan(x[i]) ? INFINITY : x[i];
        count += !isnan(x[i]);
    }
    prc_sort_order((size_t)rows, ranker->keys, ranker->order, ranker->order + rows);
    double *below = ranker->below;
    for (int k = 0; k < count; k++) {
        below[k + 1] =
            below[k] + (ranker->weights ? ranker->weights[ranker->origin[ranker->order[k]]] : 1);
    }
    for (int k = 1; ranker->weights && k <= count; k++) {
        below[k] = below[k] / below[count] * count;
    }
    return count;
}

void prc_ranker_score(prc_ranker *ranker, int count, double *x)
{
    const int *order = ranker->order;
    double *scores = ranker->scores;
    for (int k = 0; (ranker->weights || count != ranker->scored) && k < count; k++) {
        const double middle = (ranker->below[k] + ranker->below[k + 1]) / 2;
        scores[k] = gsl_cdf_ugaussian_Pinv((middle + 0.125) / (count + 0.25));
    }
    ranker->scored = count;
    for (int first = 0, end; first < count; first = end) {
        double sum = 0;
        end = prc_ranker_tie_end(ranker, count, first);
        for (int k = first; k < end; k++) {
            sum += scores[k];
        }
        for (int k = first; k < end; k++) {
            x[order[k]] = sum / (end - first);
        }
    }
}
