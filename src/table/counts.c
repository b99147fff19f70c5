/* Raw counts, as from sequencing, and how they differ from other whole numbers. Scores have a
 * ceiling and little skew. Intensities do not come down to a few units. */
#include <string.h>

#include <gsl/gsl_statistics_double.h>

#include "base/moments.h"
#include "base/vector.h"
#include "table/kinds.h"

enum {
    FEWEST_TAXA = 5,
    MANY_TAXA = 20, /* so many counts with zeros share a depth, whether or not it shows */
    SMALL_COUNT = 10,
    HIGHEST_SCORE = 200 /* above marks, ages, percentages and the sums of most scales */
};
/* Standard deviations over means: most counts exceed the first, and few scores the second. */
static const double SKEWED = 0.4, VERY_SKEWED = 0.6;
/* Correlations of the logarithms that show an uneven depth: beside small counts, and alone. */
static const double SOME_DEPTH = 0.05, PLAIN_DEPTH = 0.3;
/* Half of all counts are odd. Prices and sizes are round. */
static const double FEWEST_ODD = 0.35;
/* Totals that vary this much less than independent counts would were drawn to one depth. */
static const double EVEN_DEPTH = 0.3;

typedef struct profile {
    double least, high; /* `least` is positive */
    double mean, variance, zeros;
    double odd; /* among the cells that are not 0 */
} profile;

typedef struct finder {
    prc_sheet *sheet;
    prc_sheet_column **columns;
    profile *profiles;
    int used;                 /* rows */
    double *x, *left, *right; /* for each row */
} finder;

/* Returns false unless the column holds whole numbers from 0 up. */
static bool take_profile(const prc_sheet *sheet, const prc_sheet_column *column, profile *out)
{
    double filled = 0, sum = 0, squares = 0, zeros = 0, odd = 0;
    *out = (profile){.least = INFINITY};
    for (int i = 0; i < sheet->rows; i++) {
        const double x = column->numbers[i];
        if (sheet->member[i] < 0 || isnan(x)) {
            continue;
        }
        if (x < 0 || x != floor(x)) {
            return false;
        }
        filled++, sum += x, squares += x * x, zeros += x == 0, odd += x != 2 * floor(x / 2);
        out->least = x > 0 && x < out->least ? x : out->least;
        out->high = x > out->high ? x : out->high;
    }
    out->mean = sum / filled;
    out->variance = squares / filled - out->mean * out->mean;
    out->zeros = zeros / filled;
    out->odd = odd / (filled - zeros);
    return !column->below && !column->meanings;
}

static bool is_spread_beyond(const profile *p, double ratio)
{
    return p->variance > ratio * ratio * p->mean * p->mean;
}

/* An age, a mark or an item that stands beside the counts. */
static bool is_score(const profile *p)
{
    return p->high <= HIGHEST_SCORE && p->zeros < 0.5 &&
           (!is_spread_beyond(p, SKEWED) || p->variance < p->mean);
}

/* Adds the column's logarithms, centred and of length 1, to `sums`. */
static void add_logs(const finder *f, int j, double sign, double *sums)
{
    const int rows = f->sheet->rows;
    for (int i = 0; i < rows; i++) {
        f->x[i] = f->sheet->member[i] < 0 ? NAN : log1p(f->columns[j]->numbers[i]);
    }
    prc_center(rows, f->x);
    const double factor = sign / prc_norm(rows, f->x);
    for (int i = 0; i < rows; i++) {
        sums[i] += isnan(f->x[i]) ? 0 : factor * f->x[i];
    }
}

static double mean_correlation(const finder *f, const double *sums, int count)
{
    return (prc_vector()->dot((size_t)f->sheet->rows, sums, sums) - count) / count / (count - 1);
}

/* The variance of the rows' totals, over what independent columns would give. */
static double dispersion_of_totals(const finder *f, int first, int end)
{
    double variance = 0;
    for (int i = 0; i < f->sheet->rows; i++) {
        f->x[i] = f->sheet->member[i] < 0 ? NAN : 0;
    }
    for (int j = first; j < end; j++) {
        for (int i = 0; i < f->sheet->rows; i++) {
            const double x = f->columns[j]->numbers[i];
            f->x[i] += isnan(x) ? f->profiles[j].mean : x;
        }
        variance += f->profiles[j].variance;
    }
    prc_center(f->sheet->rows, f->x);
    return pow(prc_norm(f->sheet->rows, f->x), 2) / f->used / variance;
}

/* The lower quartile of the correlations among a few of the columns. A depth raises every one, and
 * a network only some. */
static double least_correlation(const finder *f, int first, int end)
{
    const size_t rows = (size_t)f->sheet->rows;
    const int count = end - first < MANY_TAXA ? end - first : MANY_TAXA;
    double correlations[MANY_TAXA * MANY_TAXA / 2];
    size_t pairs = 0;
    prc_pool pool = {0};
    double *logs = PRC_NEW(&pool, double, rows *count);
    for (int a = 0; logs && a < count; a++) {
        add_logs(f, first + a * (end - first) / count, 1, logs + a * rows);
        for (int b = 0; b < a; b++) {
            correlations[pairs++] = prc_vector()->dot(rows, logs + a * rows, logs + b * rows);
        }
    }
    f->sheet->pool->failed |= pool.failed;
    prc_pool_free(&pool);
    return pairs ? gsl_stats_select(correlations, 1, pairs, pairs / 4) : 0;
}

/* Shares of the columns, but for `high`. */
typedef struct shape {
    double high, zeros, odd, small, skewed, very_skewed, near_top;
} shape;

static shape find_shape(const finder *f, int first, int end)
{
    const double count = end - first;
    shape s = {0};
    for (int j = first; j < end; j++) {
        s.high = fmax(s.high, f->profiles[j].high);
    }
    for (const profile *p = f->profiles + first; p < f->profiles + end; p++) {
        s.zeros += p->zeros / count;
        s.odd += p->odd / count;
        s.small += (p->least <= SMALL_COUNT) / count;
        s.skewed += is_spread_beyond(p, SKEWED) / count;
        s.very_skewed += is_spread_beyond(p, VERY_SKEWED) / count;
        s.near_top += (p->high >= 0.9 * s.high) / count;
    }
    return s;
}

static bool are_no_counts(const finder *f, int first, int end)
{
    const shape s = find_shape(f, first, end);
    const bool sparse = s.zeros > 0.5 && end - first >= MANY_TAXA && s.high > 2 * SMALL_COUNT;
    return s.odd < FEWEST_ODD || s.near_top > 0.5 || s.skewed < 0.5 ||
           !(s.high > HIGHEST_SCORE || sparse);
}

static bool share_a_depth(const finder *f, int first, int end)
{
    const shape s = find_shape(f, first, end);
    const double chance = 1 / sqrt(f->used); /* a correlation's standard error */
    const bool low = s.small >= 0.25, many = end - first >= MANY_TAXA;
    if (many && low && s.zeros > 0.05) {
        return true;
    }
    const double even = fmin(EVEN_DEPTH, exp(-6 * chance)); /* four standard errors of its log */
    if ((many ? low : s.small > 0) && dispersion_of_totals(f, first, end) < even) {
        return true;
    }
    return (low || s.very_skewed >= 0.5) &&
           least_correlation(f, first, end) > (low ? SOME_DEPTH : PLAIN_DEPTH) + chance;
}

/* Where a second set of counts starts, or `end`. Each set's logarithms move together, and far less
 * with the other's; a change in the names makes a smaller contrast enough. O(rows columns). */
static int find_second_set(const finder *f, int first, int end)
{
    const size_t rows = (size_t)f->sheet->rows;
    double best = 0;
    int second = end;
    memset(f->left, 0, rows * sizeof(double));
    memset(f->right, 0, rows * sizeof(double));
    for (int j = first; j < end; j++) {
        add_logs(f, j, 1, f->right);
    }
    for (int j = first + 1; j + FEWEST_TAXA <= end; j++) {
        add_logs(f, j - 1, 1, f->left);
        add_logs(f, j - 1, -1, f->right);
        if (j - first < FEWEST_TAXA) {
            continue;
        }
        const double within =
            fmin(mean_correlation(f, f->left, j - first), mean_correlation(f, f->right, end - j));
        const double between = prc_vector()->dot(rows, f->left, f->right) / (j - first) / (end - j);
        const bool renamed =
            prc_names_share_stem(f->columns[first]->name, f->columns[j - 1]->name) &&
            !prc_names_share_stem(f->columns[j - 1]->name, f->columns[j]->name);
        const double contrast =
            within - (renamed ? 1 : 3) * fabs(between) - SOME_DEPTH - 2 / sqrt(f->used);
        if (contrast > best) {
            best = contrast;
            second = j;
        }
    }
    return second;
}

static void judge_run(const finder *f, int first, int end)
{
    while (first < end && is_score(&f->profiles[first])) {
        first++;
    }
    while (first < end && is_score(&f->profiles[end - 1])) {
        end--;
    }
    if (end - first < FEWEST_TAXA || are_no_counts(f, first, end)) {
        return;
    }
    while (first < end) {
        int stop = end;
        for (int split = find_second_set(f, first, stop); split < stop;) {
            stop = split;
            split = find_second_set(f, first, stop);
        }
        if (share_a_depth(f, first, stop)) {
            prc_add_composition(f->sheet, &(prc_span){f->columns + first, stop - first}, PRC_COUNTS,
                                0);
        }
        first = stop;
    }
}

precisio_status prc_find_counts(prc_sheet *sheet, const prc_span *all)
{
    finder f = {.sheet = sheet,
                .columns = all->columns,
                .profiles = PRC_NEW(sheet->pool, profile, all->count),
                .x = PRC_NEW(sheet->pool, double, sheet->rows),
                .left = PRC_NEW(sheet->pool, double, sheet->rows),
                .right = PRC_NEW(sheet->pool, double, sheet->rows)};
    for (int i = 0; i < sheet->rows; i++) {
        f.used += sheet->member[i] >= 0;
    }
    for (int j = 0, first = 0; j <= all->count && !sheet->pool->failed; j++) {
        if (j == all->count || !take_profile(sheet, all->columns[j], &f.profiles[j])) {
            judge_run(&f, first, j);
            first = j + 1;
        }
    }
    return PRC_CHECK(sheet->context, sheet->pool);
}
