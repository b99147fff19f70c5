/* Logarithms, normal scores, and the choice of the variables that need scores. */
#include <string.h>

#include <gsl/gsl_cdf.h>

#include "base/matrix.h"
#include "base/phrase.h"
#include "base/sort.h"
#include "observe/sample.h"

/* The chance that any variable of a Gaussian table is taken for another kind, however many. */
static const double FALSE_ALARMS = 0.002;
/* In many rows, any departure is significant; those smaller than these do no harm. */
static const double HARMLESS_SKEW = 0.5, HARMLESS_KURTOSIS = 4;

static precisio_status find_smallest(const prc_sheet *sheet, const prc_sheet_column *column,
                                     double *smallest)
{
    *smallest = INFINITY;
    for (int i = 0; i < sheet->rows; i++) {
        const double x = sheet->member[i] >= 0 ? column->numbers[i] : NAN;
        if (x < 0) {
            return PRC_REFUSE(
                sheet->context, "%s, column %s: %g is negative, and %s", prc_sheet_place(sheet, i),
                prc_phrase_quote(sheet->pool, column->name), x,
                sheet->options->relative ? "--relative needs amounts, not their logarithms"
                                         : "has no logarithm; use --transform rank");
        }
        *smallest = x > 0 && x < *smallest ? x : *smallest;
    }
    return PRECISIO_OK;
}

precisio_status prc_take_logs(const prc_sheet *sheet, prc_pool *pool, prc_sample *samples)
{
    precisio_status status = PRECISIO_OK;
    size_t zeros = 0;
    for (int j = 0; j < sheet->p; j++) {
        double smallest;
        PRC_TRY(find_smallest(sheet, sheet->variables[j], &smallest));
        for (prc_sample *sample = samples; sample < samples + sheet->group_count; sample++) {
            double *x = prc_sample_column(sample, j);
            for (int i = 0; i < sample->rows; i++) {
                if (x[i] == 0) {
                    if (!sample->censored) {
                        sample->censored = prc_pool_take(pool, sample->rows, sample->p);
                        PRC_TRY(PRC_CHECK(sheet->context, pool));
                    }
                    sample->censored[x + i - sample->cells] = true;
                    zeros++;
                }
                x[i] = log(x[i] == 0 ? smallest : x[i]);
            }
        }
        PRC_TRY(prc_progress(sheet->context, 0));
    }
    if (zeros > 0) {
        prc_note(sheet->context, "Took %zu zero%s to lie below the smallest value in the column.",
                 zeros, prc_plural(zeros));
    }
done:
    return status;
}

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

precisio_status prc_find_non_normal(prc_context *context, const prc_sample *samples, int count,
                                    bool *found)
{
    precisio_status status;
    prc_pool pool = {0};
    int rows = 0, terms = 0;
    for (int g = 0; g < count; g++) {
        rows = samples[g].rows > rows ? samples[g].rows : rows;
        terms = samples[g].terms > terms ? samples[g].terms : terms;
    }
    double *x = PRC_NEW(&pool, double, rows), *p_values = PRC_NEW(&pool, double, samples->p);
    double *work = PRC_NEW(&pool, double, prc_square(terms + 1));
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int j = 0; j < samples->p; j++) {
        shape s = {.outlier_p = 1};
        bool censored = false, explained = false;
        for (const prc_sample *sample = samples; sample < samples + count; sample++) {
            memcpy(x, prc_sample_column(sample, j), (size_t)sample->rows * sizeof(double));
            censored |= sample->censored && memchr(sample->censored + (size_t)j * sample->rows,
                                                   true, (size_t)sample->rows);
            const prc_residual residual = prc_residualize(sample, x, work);
            explained |= !residual.varies; /* ranks would hide that from the check to come */
            if (!sample->centred) {
                prc_center(sample->rows, x);
            }
            add_residuals(&s, sample->rows, x, residual.degrees - !sample->centred, count);
        }
        p_values[j] = censored || explained ? 1 : shape_p(&s);
        PRC_TRY(prc_progress(context, 0));
    }
    choose(samples->p, p_values, found);
done:
    prc_pool_free(&pool);
    return status;
}

/* Blom's (1958) scores for the ranks from 1 to `count`. */
static void fill_scores(int count, double *scores)
{
    for (int k = 0; k < (count + 1) / 2; k++) {
        scores[k] = gsl_cdf_ugaussian_Pinv((k + 0.625) / (count + 0.25));
        scores[count - 1 - k] = -scores[k];
    }
}

/* The slope of the values against their scores, which a few outliers hardly move. */
static double spread_of(int count, const int *order, const double *x, const double *scores)
{
    double products = 0, squares = 0;
    for (int k = 0; k < count; k++) {
        products += x[order[k]] * scores[k];
        squares += scores[k] * scores[k];
    }
    return squares > 0 ? products / squares : 1;
}

/* Ties share the mean of their scores. */
static void assign_scores(int count, const int *order, const double *scores, double unit, double *x)
{
    for (int first = 0, end = 0; first < count; first = end) {
        double sum = 0;
        for (; end < count && x[order[end]] == x[order[first]]; end++) {
            sum += scores[end];
        }
        for (int k = first; k < end; k++) {
            x[order[k]] = unit * sum / (end - first);
        }
    }
}

precisio_status prc_take_scores(prc_context *context, prc_sample *sample, const bool *marked)
{
    precisio_status status;
    prc_pool pool = {0};
    int *order = PRC_NEW(&pool, int, sample->rows), *spare = PRC_NEW(&pool, int, sample->rows);
    double *keys = PRC_NEW(&pool, double, sample->rows);
    double *scores = PRC_NEW(&pool, double, sample->rows);
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int j = 0, scored = 0; j < sample->p; j++) {
        double *x = prc_sample_column(sample, j);
        int count = 0;
        if (!marked[j]) {
            continue;
        }
        for (int i = 0; i < sample->rows; i++) {
            keys[i] = isnan(x[i]) ? INFINITY : x[i]; /* missing cells go last */
            count += !isnan(x[i]);
        }
        if (count != scored) {
            fill_scores(scored = count, scores);
        }
        prc_sort_order((size_t)sample->rows, keys, order, spare);
        assign_scores(count, order, scores,
                      sample->direction ? spread_of(count, order, x, scores) : 1, x);
        PRC_TRY(prc_progress(context, 0));
    }
done:
    prc_pool_free(&pool);
    return status;
}
