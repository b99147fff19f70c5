/* Each variable's way to a normal margin. A cell that the table places only roughly (a category, a
 * value below a limit, one of many ties) gets the interval in which it lies, and a count its level.
 */
#include <string.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

#include "base/moments.h"
#include "base/phrase.h"
#include "observe/steps.h"

/* Until intervals are assigned, this level marks the cells that lie below their value. */
enum { BELOW = PRC_MISSING + 1 };

/* Fewer cells are no tie. */
enum { FEWEST_TIES = 3 };
/* A smaller tie among normal scores does no harm. */
static const double TIE_SHARE = 0.1;
/* Where a count of zero starts: between no read and half of one. */
static const double LIKELY_ZERO = 0.25;
/* The margin of a series that remembers this much says little, and scores would bend its steps. */
static const double PERSISTENT = 0.9;

typedef struct shaper {
    const prc_sheet *sheet;
    prc_pool *pool;
    prc_dataset *dataset;
    prc_ranker ranker;
    size_t missing, censored;
    bool *absent; /* in some group */
} shaper;

static uint8_t *levels_of(shaper *s, prc_rows *rows, int j)
{
    if (!rows->level) {
        rows->level = PRC_NEW(s->pool, uint8_t, (size_t)rows->count * rows->p);
    }
    return rows->level ? rows->level + (size_t)j * rows->count : NULL;
}

static bool is_below(const prc_rows *rows, int j, int i)
{
    return rows->level && rows->level[(size_t)j * rows->count + i] == BELOW;
}

static void censor(shaper *s, prc_rows *rows, int j, int i, double limit)
{
    uint8_t *levels = levels_of(s, rows, j);
    if (levels) {
        s->censored += levels[i] != BELOW;
        levels[i] = BELOW;
        prc_rows_column(rows, j)[i] = nextafter(limit, -INFINITY); /* before its equals in order */
    }
    if (s->dataset->margins[j] == PRC_MARGIN_CONTINUOUS) {
        s->dataset->margins[j] = PRC_MARGIN_CENSORED;
    }
}

typedef struct least_values {
    double least, next; /* infinite where there is none */
    int count, observed;
} least_values;

static least_values find_least(int count, const double *x)
{
    least_values found = {INFINITY, INFINITY, 0, 0};
    for (int i = 0; i < count; i++) {
        if (x[i] < found.least) {
            found = (least_values){x[i], found.least, 0, found.observed};
        } else if (x[i] > found.least && x[i] < found.next) {
            found.next = x[i];
        }
        found.count += x[i] == found.least;
        found.observed += !isnan(x[i]);
    }
    return found;
}

/* Marks what lies below a limit, and empties a variable that does not vary in this group. */
static void find_censored(shaper *s, prc_rows *rows, int j)
{
    const prc_sheet_column *column = s->sheet->variables[j];
    double *x = prc_rows_column(rows, j);
    for (int i = 0; column->below && i < rows->count; i++) {
        if (column->below[rows->origin[i]]) {
            censor(s, rows, j, i, x[i]);
        }
    }
    const least_values low = find_least(rows->count, x);
    const bool floor = (prc_takes_logs(column) && column->kind != PRC_COUNTS && low.least == 0) ||
                       (column->floored && low.count >= FEWEST_TIES);
    s->missing += isinf(low.next) ? 0 : (size_t)(rows->count - low.observed);
    s->absent[j] |= isinf(low.next);
    for (int i = 0; i < rows->count; i++) {
        if (isinf(low.next)) {
            x[i] = NAN;
        } else if (floor && x[i] == low.least) {
            censor(s, rows, j, i, low.next);
        }
    }
    if (column->composition > 0 && !isinf(low.next)) {
        rows->totals.directions[(size_t)(column->composition - 1) * rows->p + j] = 1;
    }
}

static void place_count(shaper *s, prc_rows *rows, int j, int i, double count)
{
    uint8_t *levels = count <= PRC_LARGEST_COUNTED ? levels_of(s, rows, j) : NULL;
    if (levels) {
        levels[i] = (uint8_t)(count + PRC_COUNTED);
    }
}

static precisio_status take_logs(shaper *s, prc_rows *rows, int j)
{
    const prc_sheet *sheet = s->sheet;
    const prc_sheet_column *column = sheet->variables[j];
    double *x = prc_rows_column(rows, j);
    for (int i = 0; i < rows->count; i++) {
        if (x[i] < 0) {
            return PRC_REFUSE(sheet->context, "%s, column %s: %g is negative, and %s",
                              prc_sheet_place(sheet, rows->origin[i]),
                              prc_phrase_quote(sheet->pool, column->name), x[i],
                              column->composition > 0
                                  ? "relative data are amounts, not their logarithms"
                                  : "has no logarithm; use --transform rank");
        }
        if (column->kind == PRC_COUNTS && !is_below(rows, j, i)) {
            place_count(s, rows, j, i, x[i]);
        }
        x[i] = log(x[i] == 0 ? LIKELY_ZERO : x[i]);
        x[i] = is_below(rows, j, i) ? nextafter(x[i], -INFINITY) : x[i];
    }
    return PRECISIO_OK;
}

static double cut_at(double place, int count)
{
    return gsl_cdf_ugaussian_Pinv(place / count);
}

/* Gives a level to each run of ties that stands for an interval. Limits past the last level share
 * it, since what is below one limit is below a higher one too. */
static void assign_intervals(shaper *s, prc_rows *rows, int j, int count)
{
    const bool ranked = s->dataset->ranked[j];
    const bool ordinal = s->sheet->variables[j]->kind == PRC_ORDINAL;
    const bool ties = ranked && s->sheet->variables[j]->composition == 0;
    const int *order = s->ranker.order;
    prc_interval *intervals = rows->intervals + (size_t)j * PRC_LEVELS;
    for (int first = 0, end, level = PRC_MISSING; first < count; first = end) {
        end = prc_ranker_tie_end(&s->ranker, count, first);
        const bool below = is_below(rows, j, order[first]), room = level + 1 < PRC_LEVELS;
        const bool many = end - first >= fmax(FEWEST_TIES, TIE_SHARE * count);
        if (!below && !(room && ties && (ordinal || many))) {
            continue;
        }
        uint8_t *levels = levels_of(s, rows, j);
        level += room;
        intervals[level] = (prc_interval){below ? -INFINITY : cut_at(s->ranker.below[first], count),
                                          ranked ? cut_at(s->ranker.below[end], count)
                                                 : s->ranker.keys[order[first]]};
        for (int k = first; levels && k < end; k++) {
            levels[order[k]] = (uint8_t)level;
        }
    }
}

/* Scores of relative data keep the variable's spread, so that a row's total still moves all its
 * cells alike. The spread is the values' slope against their scores, which outliers hardly move. */
static void restore_spread(const prc_ranker *ranker, int count, double *x)
{
    double products = 0, squares = 0;
    for (int k = 0; k < count; k++) {
        products += ranker->keys[ranker->order[k]] * ranker->scores[k];
        squares += ranker->scores[k] * ranker->scores[k];
    }
    for (int k = 0; k < count; k++) {
        x[ranker->order[k]] *= products / squares;
    }
}

/* The limit that a cell lies below, or NaN. A count of zero starts as if it were censored. */
static double limit_of(const prc_interval *intervals, int level)
{
    if (level >= PRC_COUNTED) {
        return level == PRC_COUNTED ? log(2 * LIKELY_ZERO) : NAN;
    }
    return isinf(intervals[level].lower) ? intervals[level].upper : NAN;
}

/* On its own scale, a censored cell starts at its mean under the normal law that has the same share
 * below the limit and the same mean above it. Chains would take long to find that spread. */
static void lower_censored(prc_rows *rows, int j)
{
    const uint8_t *levels = rows->level + (size_t)j * rows->count;
    const prc_interval *intervals = rows->intervals + (size_t)j * PRC_LEVELS;
    double *x = prc_rows_column(rows, j), sums[2] = {0};
    int counts[2] = {0}; /* above and below */
    for (int i = 0; i < rows->count; i++) {
        const bool below = !isnan(limit_of(intervals, levels[i]));
        sums[below] += isnan(x[i]) ? 0 : below ? limit_of(intervals, levels[i]) : x[i];
        counts[below] += !isnan(x[i]);
    }
    const int all = counts[0] + counts[1];
    const double cut = cut_at(counts[1], all), density = all * gsl_ran_ugaussian_pdf(cut);
    const double excess = sums[0] / counts[0] - sums[1] / counts[1];
    const bool spread = excess > 1e-12 * fabs(sums[0] / counts[0]);
    const double drop =
        spread ? excess * (density / counts[1] + cut) / (density / counts[0] - cut) : 1;
    for (int i = 0; i < rows->count; i++) {
        const double limit = limit_of(intervals, levels[i]);
        x[i] = isnan(limit) ? x[i] : limit - drop;
    }
}

static bool has_intervals(const prc_dataset *dataset, int j)
{
    for (const prc_rows *rows = dataset->rows; rows < dataset->rows + dataset->group_count;
         rows++) {
        for (size_t i = 0; rows->level && i < (size_t)rows->count; i++) {
            if (rows->level[(size_t)j * rows->count + i] != PRC_KNOWN) {
                return true;
            }
        }
    }
    return false;
}

static void take_scores(shaper *s, prc_rows *rows, int j)
{
    const bool ranked = s->dataset->ranked[j];
    const prc_sheet_column *column = s->sheet->variables[j];
    if (!ranked && !has_intervals(s->dataset, j)) {
        return;
    }
    double *x = prc_rows_column(rows, j);
    s->ranker.weights = s->sheet->weights;
    s->ranker.origin = rows->origin;
    const int count = prc_ranker_sort(&s->ranker, rows->count, x);
    assign_intervals(s, rows, j, count);
    if (ranked) {
        prc_ranker_score(&s->ranker, count, x);
    } else if (rows->level) {
        lower_censored(rows, j);
    }
    if (ranked && column->composition > 0) {
        restore_spread(&s->ranker, count, x);
    }
}

/* Adds `sign` times the totals to the variables that are wholly known. A limit is in its row's own
 * units, so the others stay as they are. */
static void shift(const prc_dataset *dataset, double *const *shifts, double sign)
{
    for (int j = 0; j < dataset->p; j++) {
        const bool known = !has_intervals(dataset, j);
        for (int g = 0; known && g < dataset->group_count; g++) {
            double *x = prc_rows_column(&dataset->rows[g], j);
            for (int i = 0; shifts[g] && i < dataset->rows[g].count; i++) {
                x[i] += sign * shifts[g][(size_t)j * dataset->rows[g].count + i];
            }
        }
    }
}

/* The shape of a censored variable is not seen, so it gets scores, which suit any. */
static precisio_status choose_ranked(const shaper *s)
{
    precisio_status status = PRECISIO_OK;
    prc_dataset *dataset = s->dataset;
    if (s->sheet->options->transform == PRC_TRANSFORM_AUTO) {
        status = prc_find_non_normal(s->sheet->context, dataset->rows, dataset->group_count,
                                     dataset->ranked);
    }
    for (int j = 0; j < dataset->p; j++) {
        const prc_sheet_column *column = s->sheet->variables[j];
        const bool rough = has_intervals(dataset, j);
        const int choice = column->transform;
        dataset->ranked[j] &=
            choice == PRC_TRANSFORM_AUTO &&
            !(dataset->series &&
              prc_own_lag(dataset->rows, prc_rows_column(dataset->rows, j)) >= PERSISTENT);
        dataset->ranked[j] |= choice == PRC_TRANSFORM_RANK || column->kind == PRC_ORDINAL ||
                              (choice == PRC_TRANSFORM_AUTO && rough);
        dataset->ranked[j] &= !(rough && column->composition > 0);
    }
    return status;
}

static precisio_status score_all(shaper *s)
{
    precisio_status status = PRECISIO_OK;
    const prc_sheet *sheet = s->sheet;
    prc_dataset *dataset = s->dataset;
    double *shifts[PRECISIO_MAX_GROUPS] = {0};
    for (int g = 0; sheet->compositions > 0 && g < dataset->group_count; g++) {
        shifts[g] = PRC_NEW(sheet->pool, double, (size_t)dataset->rows[g].count * dataset->p);
        PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
        PRC_TRY(prc_rows_find_totals(sheet->context, &dataset->rows[g], shifts[g]));
    }
    shift(dataset, shifts, -1);
    PRC_TRY(choose_ranked(s));
    for (int j = 0; j < dataset->p; j++) {
        for (int g = 0; g < dataset->group_count; g++) {
            take_scores(s, &dataset->rows[g], j);
        }
        PRC_TRY(prc_progress(sheet->context, 0));
    }
    shift(dataset, shifts, 1);
done:
    return status;
}

static prc_margin margin_of(const prc_sheet *sheet, const prc_sheet_column *column)
{
    if (column->kind != PRC_ORDINAL) {
        return column->kind == PRC_NOMINAL  ? PRC_MARGIN_NOMINAL
               : column->kind == PRC_COUNTS ? PRC_MARGIN_COUNT
               : column->composition > 0    ? PRC_MARGIN_RELATIVE
                                            : PRC_MARGIN_CONTINUOUS;
    }
    const least_values low = find_least(sheet->rows, column->numbers);
    for (int i = 0; i < sheet->rows; i++) {
        if (column->numbers[i] > low.next) {
            return PRC_MARGIN_ORDINAL;
        }
    }
    return PRC_MARGIN_BINARY;
}

precisio_status prc_margins_transform(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset)
{
    precisio_status status;
    const int p = dataset->p;
    shaper s = {sheet, pool, dataset, .absent = PRC_NEW(sheet->pool, bool, p)};
    prc_ranker_new(sheet->pool, sheet->rows, &s.ranker);
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    for (int j = 0; j < p; j++) {
        dataset->margins[j] = margin_of(sheet, sheet->variables[j]);
    }
    for (prc_rows *rows = dataset->rows; rows < dataset->rows + dataset->group_count; rows++) {
        rows->intervals = PRC_NEW(pool, prc_interval, (size_t)p * PRC_LEVELS);
        rows->totals = (prc_totals){sheet->compositions,
                                    PRC_NEW(pool, double, (size_t)p * sheet->compositions)};
        for (int j = 0; j < p; j++) {
            PRC_TRY(PRC_CHECK(sheet->context, pool));
            find_censored(&s, rows, j);
            if (prc_takes_logs(sheet->variables[j])) {
                PRC_TRY(take_logs(&s, rows, j));
            }
            PRC_TRY(prc_progress(sheet->context, 0));
        }
    }
    PRC_TRY(score_all(&s));
    PRC_TRY(PRC_CHECK(sheet->context, pool));
    status =
        prc_margins_describe(sheet, dataset, &(prc_cell_counts){s.missing, s.censored, s.absent});
done:
    return status;
}
