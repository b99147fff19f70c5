/* Raw counts, as from sequencing, and how they differ from other whole numbers. Scores have a
 * ceiling and little skew. Intensities do not come down to a few units. */
#include <gsl/gsl_statistics_double.h>

#include "base/moments.h"
#include "base/phrase.h"
#include "base/vector.h"
#include "table/doubts.h"
#include "table/kinds.h"

enum {
    FEWEST_TAXA = 5,
    MANY_TAXA = 20,     /* so many counts with zeros share a depth, whether or not it shows */
    FEWEST_READS = 500, /* in a row; fewer that only move together may as well be events */
    MOST_SCORES = 50,   /* more are counts that happen to vary little */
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
    int used;  /* rows */
    double *x; /* for each row */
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

/* The column's logarithms, centred and of length 1. */
static void take_logs(const finder *f, int j, double *logs)
{
    const int rows = f->sheet->rows;
    for (int i = 0; i < rows; i++) {
        f->x[i] = f->sheet->member[i] < 0 ? NAN : log1p(f->columns[j]->numbers[i]);
    }
    prc_center(rows, f->x);
    const double factor = 1 / prc_norm(rows, f->x);
    for (int i = 0; i < rows; i++) {
        logs[i] = isnan(f->x[i]) ? 0 : factor * f->x[i];
    }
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
        take_logs(f, first + a * (end - first) / count, logs + a * rows);
        for (int b = 0; b < a; b++) {
            correlations[pairs++] = prc_vector()->dot(rows, logs + a * rows, logs + b * rows);
        }
    }
    f->sheet->pool->failed |= pool.failed;
    prc_pool_free(&pool);
    return pairs ? gsl_stats_select(correlations, 1, pairs, pairs / 4) : 0;
}

/* Shares of the columns, but for the highest cell and the mean total. */
typedef struct shape {
    double high, total, zeros, odd, small, skewed, very_skewed, near_top;
} shape;

static shape find_shape(const finder *f, int first, int end)
{
    const double count = end - first;
    shape s = {0};
    for (int j = first; j < end; j++) {
        s.high = fmax(s.high, f->profiles[j].high);
    }
    for (const profile *p = f->profiles + first; p < f->profiles + end; p++) {
        s.total += p->mean;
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

typedef enum verdict { NO_DEPTH, MAYBE_DEPTH, DEPTH } verdict;

static verdict find_depth(const finder *f, int first, int end)
{
    if (end - first < FEWEST_TAXA || are_no_counts(f, first, end)) {
        return NO_DEPTH;
    }
    const shape s = find_shape(f, first, end);
    const double chance = 1 / sqrt(f->used);                /* a correlation's standard error */
    const double even = fmin(EVEN_DEPTH, exp(-6 * chance)); /* four standard errors of its log */
    const bool low = s.small >= 0.25, many = end - first >= MANY_TAXA;
    if ((many && low && s.zeros > 0.05) ||
        ((many ? low : s.small > 0) && dispersion_of_totals(f, first, end) < even)) {
        return DEPTH;
    }
    if ((low || s.very_skewed >= 0.5) &&
        least_correlation(f, first, end) > (low ? SOME_DEPTH : PLAIN_DEPTH) + chance) {
        return s.total >= FEWEST_READS || f->sheet->options->relative ? DEPTH : MAYBE_DEPTH;
    }
    return NO_DEPTH;
}

static precisio_status add_counts(const finder *f, int first, int end)
{
    const verdict found = find_depth(f, first, end);
    const prc_span parts = {f->columns + first, end - first};
    prc_pool *pool = f->sheet->pool;
    if (found == DEPTH) {
        prc_add_composition(f->sheet, &parts, PRC_COUNTS, 0);
    }
    if (found != MAYBE_DEPTH) {
        return PRC_CHECK(f->sheet->context, pool);
    }
    const char **names = PRC_NEW(pool, const char *, parts.count);
    if (!names) {
        return PRC_NO_MEMORY(f->sheet->context);
    }
    for (int j = 0; j < parts.count; j++) {
        names[j] = parts.columns[j]->name;
    }
    const char *list = prc_list(pool, names, parts.count);
    const char *message = prc_phrase(
        pool,
        "%d counts all rise and fall together, which a common cause and a depth of sequencing both "
        "explain: give --continuous %s to keep that in the network, or --relative if only their "
        "ratios count",
        parts.count, prc_argument(pool, names, parts.count));
    return prc_sheet_doubt(f->sheet,
                           (prc_doubt){message, list, {{"continuous", list}, {"relative", NULL}}});
}

/* Keeps the marked columns, with their profiles. */
static void keep_marked(const finder *f, prc_span *span, const bool *marked)
{
    int kept = 0;
    for (int j = 0; j < span->count; j++) {
        f->columns[kept] = f->columns[j];
        f->profiles[kept] = f->profiles[j];
        kept += marked[j];
    }
    span->count = kept;
}

/* Takes out the families of items, and the ages and marks that stand alone. */
static void drop_scores(const finder *f, prc_span *span, bool *marked)
{
    int all = 0;
    for (int first = 0, end; first < span->count; first = end) {
        int scores = 0;
        end = prc_family_end(span, first);
        for (int j = first; j < end; j++) {
            scores += is_score(&f->profiles[j]);
        }
        for (int j = first; j < end; j++) {
            marked[j] = end - first >= PRC_FEWEST_PARTS
                            ? 2 * scores <= end - first
                            : !is_score(&f->profiles[j]) || f->profiles[j].zeros > 0;
            all += !marked[j];
        }
    }
    if (all <= MOST_SCORES) {
        keep_marked(f, span, marked);
    }
}

/* Where a few large families of names make up the table, the rest is something else, unless it is
 * rare. Returns how many they are, or 0. */
static int keep_families(const finder *f, prc_span *span, bool *marked)
{
    int families = 0, members = 0;
    for (int first = 0, end; first < span->count; first = end) {
        end = prc_family_end(span, first);
        const bool large = end - first >= FEWEST_TAXA && 5 * (end - first) >= span->count;
        families += large;
        for (int j = first; j < end; j++) {
            members += large;
            marked[j] = large || f->profiles[j].zeros > 0.5;
        }
    }
    if (3 * members < 2 * span->count) {
        return 0;
    }
    keep_marked(f, span, marked);
    return families;
}

precisio_status prc_find_counts(prc_sheet *sheet, const prc_span *all)
{
    precisio_status status;
    prc_span span = {PRC_NEW(sheet->pool, prc_sheet_column *, all->count), 0};
    bool *marked = PRC_NEW(sheet->pool, bool, all->count);
    finder f = {.sheet = sheet,
                .columns = span.columns,
                .profiles = PRC_NEW(sheet->pool, profile, all->count),
                .x = PRC_NEW(sheet->pool, double, sheet->rows)};
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    for (int i = 0; i < sheet->rows; i++) {
        f.used += sheet->member[i] >= 0;
    }
    for (int j = 0; j < all->count; j++) {
        span.columns[span.count] = all->columns[j];
        span.count += take_profile(sheet, all->columns[j], &f.profiles[span.count]);
    }
    drop_scores(&f, &span, marked);
    /* Families that do not move together, such as bacteria and fungi, have a depth each. */
    const bool apart = keep_families(&f, &span, marked) > 1 &&
                       least_correlation(&f, 0, span.count) < SOME_DEPTH + 1 / sqrt(f.used);
    for (int first = 0, end; first < span.count; first = end) {
        end = apart ? prc_family_end(&span, first) : span.count;
        PRC_TRY(add_counts(&f, first, end));
    }
done:
    return status;
}
