/* A wide table's counts are not drawn. Each is replaced by a score for its hidden logarithm, and
 * each variable gets the share of its scores' variance that is signal: see docs/wide.md.
 *
 * The score of a count c, where m is expected, is H(c) - log(1 + m) with H the harmonic number: the
 * posterior mean under rates that are exponential. For a Poisson count, Stein's identity makes
 * P(c > 0) the mean slope of H(c) on the logarithm of the rate, and P(c = 1) its mean curvature. */
#include <math.h>
#include <string.h>

#include <gsl/gsl_math.h>

#include "base/random.h"
#include "base/vector.h"
#include "observe/rates.h"
#include "observe/steps.h"

/* Scores are divided by their spreads, but each variance is first raised by this share of the mean
 * one, so that a stray count is no outlier. */
static const double EVEN_SHARE = 0.1;

/* The share of signal is known to about this over the root of the rows, times that of noise, and is
 * kept softly above that. */
static const double SHARE_ERROR = 3;

typedef struct scorer {
    const prc_sheet *sheet;
    prc_rows *rows;
    prc_group *group;
    prc_rates rates;
    double *counts, *work;
    /* For each count: H, and the unbiased estimate of its variance given the rate. */
    double harmonic[PRC_LARGEST_COUNTED + 1], chance[PRC_LARGEST_COUNTED + 1];
} scorer;

static void tabulate(scorer *s)
{
    for (int c = 1; c <= PRC_LARGEST_COUNTED; c++) {
        double term = -1;
        s->harmonic[c] = s->harmonic[c - 1] + 1.0 / c;
        for (int k = 1; k <= c; k++) {
            term *= -(double)k / (c - k + 1);
            s->chance[c] += term / (k * k);
        }
    }
}

/* Fills `counts` if the variable is in the set, and returns their mean. */
static double read_counts(const scorer *s, int j, int set)
{
    const prc_sheet_column *column = s->sheet->variables[j];
    const double *cells = prc_rows_column(s->rows, j);
    double sum = 0, seen = 0;
    for (int i = 0; column->kind == PRC_COUNTS && column->composition == set && i < s->rows->count;
         i++) {
        s->counts[i] = isnan(cells[i]) ? NAN : column->numbers[s->rows->origin[i]];
        sum += isnan(cells[i]) ? 0 : s->counts[i];
        seen += !isnan(cells[i]);
    }
    return sum / fmax(seen, 1);
}

/* A variable counts for less as its own variation outweighs that of counting. */
static void find_depths(const scorer *s, int set, double *depths)
{
    double *expected = s->work;
    for (int i = 0; i < s->rows->count; i++) {
        depths[i] = expected[i] = 1;
    }
    for (int j = 0; j < s->rows->p; j++) {
        const double mean = read_counts(s, j, set), weight = 1 / (1 + mean);
        for (int i = 0; mean > 0 && i < s->rows->count; i++) {
            depths[i] += isnan(s->counts[i]) ? 0 : weight * s->counts[i];
            expected[i] += isnan(s->counts[i]) ? 0 : weight * mean;
        }
    }
    for (int i = 0; i < s->rows->count; i++) {
        depths[i] = log(depths[i] / expected[i]);
    }
}

/* Sums over a variable's scores. */
typedef struct moments {
    double seen, chance, slope, curvature;
} moments;

static moments write_scores(const scorer *s, double mean, double *scores)
{
    const int rows = s->rows->count;
    const double *variances = s->rates.slopes;
    moments sums = {0};
    double even = 0;
    for (int i = 0; i < rows; i++) {
        const double c = s->counts[i];
        scores[i] = c <= PRC_LARGEST_COUNTED ? s->harmonic[(int)c] : M_EULER + log(c + 0.5);
    }
    prc_rates_fit(&s->rates, mean, scores);
    for (int i = 0; i < rows; i++) {
        even += EVEN_SHARE * variances[i] / rows;
    }
    for (int i = 0; i < rows; i++) {
        const double c = s->counts[i];
        const double weight = s->group->latent.roots[i] / sqrt(variances[i] + even);
        scores[i] = weight * (scores[i] - s->rates.fitted[i]);
        if (!isnan(c)) {
            sums.seen++;
            sums.chance += weight * weight * (c <= PRC_LARGEST_COUNTED ? s->chance[(int)c] : 1 / c);
            sums.slope += weight * (c > 0);
            sums.curvature += weight * (c == 1);
        }
    }
    return sums;
}

/* What the scores vary beyond chance is (slope s)^2 + (curvature s^2)^2 / 2, where s is the spread
 * of the hidden logarithms. Only the first term is signal. Returns s. */
static double measure_signal(moments m, double variance, double rows, double *share)
{
    const double slope = pow(m.slope / m.seen, 2), bend = pow(m.curvature / m.seen, 2);
    const double noise = m.chance / m.seen, error = SHARE_ERROR * noise / sqrt(m.seen);
    const double beyond = (variance - noise + hypot(variance - noise, 2 * error)) / 2;
    const double square = 2 * beyond / (slope + sqrt(slope * slope + 2 * bend * beyond));
    *share = fmin(square * slope / variance, 1) * m.seen / rows;
    return sqrt(square);
}

/* The residuals keep their length. The cells get values from which they can be drawn. */
static void score_variable(const scorer *s, int j, double mean)
{
    prc_group *group = s->group;
    const size_t rows = (size_t)group->rows;
    double *scores = prc_group_residuals(group, j), *logs = prc_rows_column(s->rows, j);
    const double length = sqrt(prc_vector()->dot(rows, scores, scores));
    const moments m = write_scores(s, mean, scores);
    const prc_residual left = prc_rows_regress(s->rows, scores, s->work);
    const double norm = fmax(left.norm, 1e-50), variance = norm * norm / fmax(left.freedom, 1);
    const double spread = measure_signal(m, variance, (double)rows, &group->signal[j]);
    const double scale = spread * sqrt(group->freedom) / length;
    for (size_t i = 0; i < rows; i++) {
        scores[i] = isnan(scores[i]) ? 0 : scores[i] * length / norm;
        logs[i] *= group->scale[j] / scale;
    }
    const prc_cells *cells = &group->latent.cells;
    for (size_t c = cells->first[j]; c < cells->first[j + 1]; c++) {
        const int i = cells->row[c];
        cells->value[c] = (s->rates.logs[i] - M_EULER) / scale + scores[i] / group->latent.roots[i];
    }
    group->scale[j] = scale;
}

/* No cell is drawn later, so a variable that the group never saw gets its only draw here. */
static void draw_if_empty(const scorer *s, int j, prc_random *random)
{
    const prc_cells *cells = &s->group->latent.cells;
    int missing = 0;
    for (size_t c = cells->first[j]; c < cells->first[j + 1]; c++) {
        missing += cells->level[c] == PRC_MISSING;
    }
    for (size_t c = cells->first[j]; missing == s->rows->count && c < cells->first[j + 1]; c++) {
        const int i = cells->row[c];
        cells->value[c] = prc_random_normal(random);
        prc_group_residuals(s->group, j)[i] = s->group->latent.roots[i] * cells->value[c];
    }
}

precisio_status prc_scores_take(const prc_sheet *sheet, prc_pool *pool, prc_rows *rows,
                                prc_group *group)
{
    precisio_status status;
    prc_pool scratch = {0};
    scorer s = {sheet, rows, group, .counts = PRC_NEW(&scratch, double, rows->count),
                .work = PRC_NEW(&scratch, double, prc_rows_work_size(rows) + rows->count)};
    prc_rates_new(&scratch, group, &s.rates);
    group->signal = PRC_NEW(pool, double, group->p);
    PRC_TRY(PRC_CHECK(sheet->context, pool));
    PRC_TRY(PRC_CHECK(sheet->context, &scratch));
    tabulate(&s);
    prc_random random;
    prc_random_seed(&random, 1);
    for (int j = 0; j < group->p; j++) {
        group->signal[j] = 1;
        draw_if_empty(&s, j, &random);
    }
    for (int set = 1; set <= sheet->compositions; set++) {
        find_depths(&s, set, s.rates.depths);
        for (int j = 0; j < group->p; j++) {
            const double mean = read_counts(&s, j, set);
            if (mean > 0) {
                score_variable(&s, j, mean);
            }
            PRC_TRY(prc_progress(sheet->context, 0));
        }
    }
done:
    prc_pool_free(&scratch);
    return status;
}
