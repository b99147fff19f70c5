/* Shares of a whole: neighbouring variables whose sum is the same in every row of a group. */
#include <string.h>

#include <gsl/gsl_statistics_double.h>

#include "base/moments.h"
#include "table/kinds.h"

enum {
    FEWEST_SUMS = 5,
    FEWEST_PAIRS = 7, /* with fewer, some of the many runs would have one sum by chance */
    MOST_PAIRS = 24,
    MOST_BYSTANDERS = 32,
    MOST_STEPS = 4000000 /* runs that are tried: all of them up to 2,800 variables */
};
/* How far rounding may move a sum: as a share of the sum, and of the parts' own spread. */
static const double ROUNDING = 0.02, OF_PARTS = 0.03;
/* Two spreads within this ratio are alike, when a few pairs of rows measure them. */
static const double AS_STEADY = 3;

static double amount(const prc_sheet_column *column, int row)
{
    return prc_sheet_is_below(column, row) ? 0 : column->numbers[row];
}

/* Each row's sum, NaN unless the row is complete; but where hardly any is, the sum of what is
 * there. Returns false at a negative cell. */
static bool sum_rows(const prc_span *parts, const int *rows, int count, double *sums, double *spare)
{
    int complete = 0;
    for (int j = 0; j < parts->count; j++) {
        for (int k = 0; k < count; k++) {
            const double x = amount(parts->columns[j], rows[k]);
            if (x < 0) {
                return false;
            }
            sums[k] = (j ? sums[k] : 0) + x;
            spare[k] = (j ? spare[k] : 0) + (isnan(x) ? 0 : x);
        }
    }
    for (int k = 0; k < count; k++) {
        complete += !isnan(sums[k]);
    }
    if (complete < FEWEST_SUMS) {
        memcpy(sums, spare, (size_t)count * sizeof(double));
    }
    return true;
}

/* Keeps the rows that have a sum, less the tenth whose sums are farthest from the median, so that a
 * few mistyped cells hide nothing. Returns how many are left. */
static int trim_rows(int *rows, int count, double *sums, double *spare)
{
    size_t size = 0;
    int kept = 0;
    for (int k = 0; k < count; k++) {
        if (!isnan(sums[k])) {
            spare[size++] = sums[k];
        }
    }
    const double median = gsl_stats_select(spare, 1, size, size / 2);
    for (size_t k = 0; k < size; k++) {
        spare[k] = fabs(spare[k] - median);
    }
    const double reach = gsl_stats_select(spare, 1, size, size - 1 - size / 10);
    for (int k = 0; k < count; k++) {
        if (fabs(sums[k] - median) <= reach) {
            sums[kept] = sums[k];
            rows[kept++] = rows[k];
        }
    }
    return kept;
}

/* Rounded shares miss their total a little, but by far less than the parts vary. */
static bool has_constant_sum(const prc_span *parts, int *rows, int count, double *sums,
                             double *spare, double *sum)
{
    if (count < FEWEST_SUMS || !sum_rows(parts, rows, count, sums, spare)) {
        return false;
    }
    count = trim_rows(rows, count, sums, spare);
    *sum = gsl_stats_mean(sums, 1, (size_t)count);
    prc_center(count, sums);
    const double spread = prc_norm(count, sums);
    if (!(spread < ROUNDING * *sum * sqrt(count))) {
        return false;
    }
    double own = 0;
    for (int j = 0; j < parts->count; j++) {
        for (int k = 0; k < count; k++) {
            spare[k] = amount(parts->columns[j], rows[k]);
        }
        prc_center(count, spare);
        own = hypot(own, prc_norm(count, spare));
    }
    return spread < (count < 20 ? 0.03 : 0.1) * own;
}

typedef struct search {
    const prc_sheet *sheet;
    int *rows;
    double *sums, *spare;
    /* For each variable and each of a few pairs of rows: the first row's cell, and the change to
     * the second's. A run with one sum has changes that cancel. */
    int pairs;
    double *cells, *changes;
} search;

/* `*sum` is NaN if the groups' sums differ. */
static bool is_closed(const search *s, const prc_span *parts, double *sum)
{
    bool closed = parts->count >= PRC_FEWEST_PARTS, measured = false;
    for (int j = 0; j < parts->count && !measured; j++) {
        measured = prc_sheet_census(s->sheet, parts->columns[j]).count > 2;
    }
    for (int g = 0; closed && g < s->sheet->group_count; g++) {
        double own = 0;
        const int count = prc_sheet_group_rows(s->sheet, g, s->rows);
        closed = has_constant_sum(parts, s->rows, count, s->sums, s->spare, &own);
        *sum = g == 0 || fabs(own - *sum) < 0.01 * own ? own : NAN;
    }
    return closed && measured;
}

/* Pairs rows of one group, the complete ones if they are enough. */
static int pair_rows(const search *s, const prc_span *all, bool complete, int pairs[][2])
{
    int last[PRECISIO_MAX_GROUPS], count = 0;
    memset(last, -1, sizeof last);
    for (int i = 0; i < s->sheet->rows && count < MOST_PAIRS; i++) {
        const int g = s->sheet->member[i];
        bool usable = g >= 0;
        for (int j = 0; complete && usable && j < all->count; j++) {
            usable = !isnan(all->columns[j]->numbers[i]);
        }
        if (usable && last[g] >= 0) {
            pairs[count][0] = last[g];
            pairs[count++][1] = i;
        }
        if (usable) {
            last[g] = i;
        }
    }
    return count;
}

static void sample_changes(search *s, const prc_span *all)
{
    int pairs[MOST_PAIRS][2];
    s->pairs = pair_rows(s, all, true, pairs);
    s->pairs = s->pairs < FEWEST_PAIRS ? pair_rows(s, all, false, pairs) : s->pairs;
    for (int j = 0; j < all->count; j++) {
        for (int k = 0; k < s->pairs; k++) {
            const double a = amount(all->columns[j], pairs[k][0]);
            const double b = amount(all->columns[j], pairs[k][1]);
            s->cells[j * MOST_PAIRS + k] = isnan(a) ? 0 : a;
            s->changes[j * MOST_PAIRS + k] = (isnan(b) ? 0 : b) - s->cells[j * MOST_PAIRS + k];
        }
    }
}

/* Returns the variable before `stop` up to which the sum from `start` is steadiest, or -1. Rare
 * parts change a sum little, so the run goes on while the sum stays about as steady. */
static int find_end(const search *s, int start, int stop, double *least)
{
    double sums[MOST_PAIRS] = {0}, drift[MOST_PAIRS] = {0}, sizes[MOST_PAIRS];
    double squares = 0, best = INFINITY;
    const int quorum = s->pairs - s->pairs / 4; /* a few rows may hold mistakes */
    int end = -1;
    for (int j = start; j < stop; j++) {
        int steady = 0;
        const double *changes = s->changes + j * MOST_PAIRS;
        for (int k = 0; k < s->pairs; k++) {
            sums[k] += s->cells[j * MOST_PAIRS + k];
            drift[k] += changes[k];
            squares += changes[k] * changes[k];
        }
        const double reach = OF_PARTS * sqrt(squares / s->pairs);
        for (int k = 0; k < s->pairs; k++) {
            sizes[k] = fabs(drift[k]);
            steady += sizes[k] < reach && sizes[k] < ROUNDING * sums[k];
        }
        const double spread = steady < quorum
                                  ? INFINITY
                                  : fmax(1e-9 * reach, gsl_stats_select(sizes, 1, (size_t)s->pairs,
                                                                        (size_t)quorum - 1));
        if (steady >= quorum && spread < (end == j - 1 ? AS_STEADY : 0.5) * best) {
            best = fmin(best, spread);
            end = j;
        } else if (end >= 0 && spread > 10 * best) {
            break;
        }
    }
    *least = best;
    return end;
}

/* The same, but -1 if the first variables only stand beside a steadier run, and vary little. */
static int find_run(const search *s, int start, int stop)
{
    double spread, inner;
    const int end = find_end(s, start, stop, &spread);
    for (int j = start + 1; j < end && j <= start + MOST_BYSTANDERS; j++) {
        if (find_end(s, j, end + 1, &inner) >= 0 && AS_STEADY * inner < spread) {
            return -1;
        }
    }
    return end;
}

precisio_status prc_find_shares(prc_sheet *sheet, const prc_span *all)
{
    search s = {.sheet = sheet,
                .rows = PRC_NEW(sheet->pool, int, sheet->rows),
                .sums = PRC_NEW(sheet->pool, double, sheet->rows),
                .spare = PRC_NEW(sheet->pool, double, sheet->rows),
                .cells = PRC_NEW(sheet->pool, double, all->count *MOST_PAIRS),
                .changes = PRC_NEW(sheet->pool, double, all->count *MOST_PAIRS)};
    if (sheet->pool->failed) {
        return PRC_NO_MEMORY(sheet->context);
    }
    double sum = 0;
    sample_changes(&s, all);
    for (int j = 0, steps = 0; j < all->count && s.pairs >= FEWEST_PAIRS && steps < MOST_STEPS;
         j++) {
        const int last = find_run(&s, j, all->count);
        const prc_span parts = {all->columns + j, last - j + 1};
        if (last >= 0 && is_closed(&s, &parts, &sum)) {
            prc_add_composition(sheet, &parts, PRC_SHARES, sum);
            j = last;
        } else {
            steps += all->count - j;
        }
    }
    if (sheet->compositions == 0 && is_closed(&s, all, &sum)) {
        prc_add_composition(sheet, all, PRC_SHARES, sum);
    }
    return PRC_CHECK(sheet->context, sheet->pool);
}
