/* Variables whose sum is the same in every row of a group: shares of a whole, or with negative
 * cells centred log-ratios. */
#include <string.h>

#include <gsl/gsl_statistics_double.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/moments.h"
#include "base/sort.h"
#include "table/kinds.h"

enum {
    FEWEST_SUMS = 5,
    FEWEST_PAIRS = 7, /* of complete rows */
    MOST_PAIRS = 256,
    MOST_SWEEPS = 8,
    MOST_FAMILIES = 10
};
/* How far rounding may move a sum: as a share of the sum, and of the parts' own spread. Many rows
 * that sum to about 1 or 100 may be rougher. */
static const double ROUNDING = 0.02, OF_PARTS = 0.03, OF_ROUGH_PARTS = 0.1;

static double amount(const prc_sheet_column *column, int row)
{
    return prc_sheet_is_below(column, row) ? 0 : column->numbers[row];
}

/* Each row's sum, NaN unless the row is complete; but where hardly any is, the sum of what is
 * there. */
static void sum_rows(const prc_span *parts, const int *rows, int count, double *sums, double *spare)
{
    int complete = 0;
    for (int j = 0; j < parts->count; j++) {
        for (int k = 0; k < count; k++) {
            const double x = amount(parts->columns[j], rows[k]);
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

typedef struct search {
    prc_sheet *sheet;
    const prc_span *all;
    prc_kind kind;
    int *rows;
    double *sums, *spare; /* for each row */
    /* Each variable's changes between some pairs of rows. In a set with one sum they cancel. */
    int pairs;
    double *changes, *sizes; /* a size is negative, or 0 for a variable that can be no part */
    int *order;              /* the largest first */
    bool *in;                /* the set that is being tried */
    prc_span parts;
} search;

/* Rounded shares miss their total a little, but by far less than the parts vary. */
static bool has_constant_sum(const search *s, int count, double *sum)
{
    if (count < FEWEST_SUMS) {
        return false;
    }
    sum_rows(&s->parts, s->rows, count, s->sums, s->spare);
    count = trim_rows(s->rows, count, s->sums, s->spare);
    *sum = gsl_stats_mean(s->sums, 1, (size_t)count);
    prc_center(count, s->sums);
    const double spread = prc_norm(count, s->sums);
    const bool shares = s->kind == PRC_SHARES;
    double own = 0;
    if (shares && !(spread < ROUNDING * *sum * sqrt(count))) {
        return false;
    }
    for (int j = 0; j < s->parts.count; j++) {
        for (int k = 0; k < count; k++) {
            s->spare[k] = amount(s->parts.columns[j], s->rows[k]);
        }
        prc_center(count, s->spare);
        own = hypot(own, prc_norm(count, s->spare));
    }
    const bool rough = shares && count >= 20 && fabs(remainder(log10(*sum), 1)) < ROUNDING;
    return spread < (rough ? OF_ROUGH_PARTS : OF_PARTS) * own;
}

/* Lists the set in `parts`. `*sum` is NaN if the groups' sums differ. */
static bool is_closed(search *s, const bool *in, double *sum)
{
    s->parts.count = 0;
    for (int j = 0; j < s->all->count; j++) {
        s->parts.columns[s->parts.count] = s->all->columns[j];
        s->parts.count += in[j];
    }
    bool closed = s->parts.count >= 2;
    for (int g = 0; closed && g < s->sheet->group_count; g++) {
        double own = 0;
        closed = has_constant_sum(s, prc_sheet_group_rows(s->sheet, g, s->rows), &own);
        *sum = g == 0 || fabs(own - *sum) < 0.01 * own ? own : NAN;
    }
    return closed;
}

/* Pairs rows of one group, the complete ones if they are enough. */
static int pair_rows(const search *s, const int *order, bool complete, int pairs[][2])
{
    int last[PRECISIO_MAX_GROUPS], count = 0;
    memset(last, -1, sizeof last);
    for (int k = 0; k < s->sheet->rows && count < MOST_PAIRS; k++) {
        const int i = order[k], g = s->sheet->member[i];
        bool usable = g >= 0;
        for (int j = 0; complete && usable && j < s->all->count; j++) {
            usable = !isnan(s->all->columns[j]->numbers[i]);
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

static bool has_negatives(const prc_sheet *sheet, const prc_sheet_column *column)
{
    for (int i = 0; i < sheet->rows; i++) {
        if (sheet->member[i] >= 0 && amount(column, i) < 0) {
            return true;
        }
    }
    return false;
}

/* Scales a pair that changes more than the average one down to that, since one mistyped cell could
 * else outweigh all other pairs. What cancels still does. */
static void temper_changes(const search *s)
{
    for (int k = 0; k < s->pairs; k++) {
        double share = 0, average = 0;
        for (int j = 0; j < s->all->count; j++) {
            if (s->sizes[j] < 0) {
                share -= fabs(s->changes[(size_t)j * s->pairs + k]) / s->sizes[j];
                average += 1.0 / s->pairs;
            }
        }
        for (int j = 0; share > average && j < s->all->count; j++) {
            s->changes[(size_t)j * s->pairs + k] *= average / share;
        }
    }
}

static void sample_changes(search *s, prc_pool *pool)
{
    int pairs[MOST_PAIRS][2];
    const int *order = prc_sheet_scramble(s->sheet, s->all, pool);
    s->pairs = order ? pair_rows(s, order, true, pairs) : 0;
    s->pairs = order && s->pairs < FEWEST_PAIRS ? pair_rows(s, order, false, pairs) : s->pairs;
    s->changes = PRC_NEW(pool, double, (size_t)s->all->count * s->pairs);
    for (int j = 0; s->changes && j < s->all->count; j++) {
        const prc_sheet_column *column = s->all->columns[j];
        double size = 1e-300; /* a rare part may show no change */
        for (int k = 0; k < s->pairs; k++) {
            const double a = amount(column, pairs[k][0]), b = amount(column, pairs[k][1]);
            s->changes[(size_t)j * s->pairs + k] = (isnan(b) ? 0 : b) - (isnan(a) ? 0 : a);
            size += fabs(s->changes[(size_t)j * s->pairs + k]);
        }
        s->sizes[j] = s->kind == PRC_SHARES && has_negatives(s->sheet, column) ? 0 : -size;
    }
    if (s->changes) {
        temper_changes(s);
        prc_sort_order((size_t)s->all->count, s->sizes, s->order, s->order + s->all->count);
    }
}

/* Takes variables out of the set, or into it, for as long as that steadies its sum. Sizes of
 * changes are added, and not their squares, so that a few mistyped cells hide nothing. Returns
 * whether the pairs are enough to rule out that so many choices found a steady sum by chance. */
static bool steady(const search *s)
{
    double drift[MOST_PAIRS] = {0};
    int size = 0, moves = 0;
    for (int j = 0; j < s->all->count; j++) {
        for (int k = 0; s->in[j] && k < s->pairs; k++) {
            drift[k] += s->changes[(size_t)j * s->pairs + k];
        }
        size += s->in[j];
    }
    for (int sweep = 0, before = -1; sweep < MOST_SWEEPS && moves > before; sweep++) {
        before = moves;
        for (int m = 0; m < s->all->count; m++) {
            const int j = s->order[m], sign = s->in[j] ? -1 : 1;
            const double *changes = s->changes + (size_t)j * s->pairs;
            double gain = 0;
            for (int k = 0; k < s->pairs && s->sizes[j] < 0 && size + sign >= 2; k++) {
                gain += fabs(drift[k]) - fabs(drift[k] + sign * changes[k]);
            }
            if (gain > -1e-9 * s->sizes[j]) {
                for (int k = 0; k < s->pairs; k++) {
                    drift[k] += sign * changes[k];
                }
                s->in[j] = !s->in[j];
                size += sign, moves++;
            }
        }
    }
    return fmin(moves, size) * log(s->all->count) <= s->pairs;
}

/* The inverse of the changes' cross products, among the variables of the set. A part's row of it is
 * its regression on the rest, in which the other parts of its own sum have its weight. */
typedef struct regressions {
    int count, *members; /* the largest first; none if the pairs are too few */
    double *inverse, *squares;
} regressions;

static regressions regress(const search *s, prc_pool *pool)
{
    const int pairs = s->pairs;
    regressions r = {.members = PRC_NEW(pool, int, s->all->count)};
    int count = 0, info;
    for (int m = 0; r.members && m < s->all->count; m++) {
        r.members[count] = s->order[m];
        count += s->in[s->order[m]];
    }
    double *x =
        count > 0 && count < pairs ? PRC_NEW(pool, double, (pairs + count + 1) * count) : NULL;
    if (!x) {
        return r;
    }
    r.inverse = x + pairs * count, r.squares = r.inverse + count * count;
    for (int k = 0; k < count; k++) {
        memcpy(x + pairs * k, s->changes + (size_t)r.members[k] * pairs, pairs * sizeof *x);
    }
    prc_matrix_gram(count, pairs, x, r.inverse);
    for (int k = 0; k < count; k++) {
        r.squares[k] = r.inverse[k * count + k];
        r.inverse[k * count + k] = r.squares[k] > 0 ? (1 + 1e-6) * r.squares[k] : 1;
    }
    if (prc_matrix_cholesky(count, r.inverse, NULL)) {
        dpotri_("U", &count, r.inverse, &count, &info, 1);
        prc_matrix_mirror(count, r.inverse);
        r.count = count;
    }
    return r;
}

/* Tries the set that a member's regression suggests. */
static bool closes_with(search *s, const regressions *r, int member, double *sum)
{
    const double *weights = r->inverse + member * r->count;
    if (!(weights[member] * r->squares[member] * OF_ROUGH_PARTS > 1)) {
        return false; /* the others explain too little of it */
    }
    memset(s->in, 0, (size_t)s->all->count * sizeof *s->in);
    for (int k = 0; k < r->count; k++) {
        s->in[r->members[k]] =
            s->sizes[r->members[k]] < 0 && fabs(weights[k] / weights[member] - 1) < 0.5;
    }
    return steady(s) && is_closed(s, s->in, sum);
}

/* Narrows a closed set to the first of several that it is made of. */
static void split(search *s, prc_pool *pool)
{
    const size_t size = (size_t)s->all->count * sizeof(bool);
    bool *whole = prc_pool_copy(pool, s->in, size, 1), *rest = prc_pool_copy(pool, s->in, size, 1);
    const regressions r = regress(s, pool);
    double sum = 0;
    const bool several = r.count > 0 && closes_with(s, &r, 0, &sum);
    for (int j = 0; several && j < s->all->count; j++) {
        rest[j] &= !s->in[j];
    }
    if (whole && (!several || !is_closed(s, rest, &sum))) {
        memcpy(s->in, whole, size);
    }
}

/* Two that sum to a constant are copies, and parts with two values are indicators. */
static bool is_composition(const search *s)
{
    bool measured = false, negative = false;
    for (int j = 0; j < s->parts.count; j++) {
        measured = measured || prc_sheet_census(s->sheet, s->parts.columns[j]).count > 2;
        negative = negative || has_negatives(s->sheet, s->parts.columns[j]);
    }
    return s->parts.count >= PRC_FEWEST_PARTS && measured &&
           negative == (s->kind == PRC_LOG_RATIOS);
}

/* Takes the closed set out of the search. */
static void settle(search *s)
{
    double sum = 0;
    if (is_closed(s, s->in, &sum) && is_composition(s)) {
        prc_add_composition(s->sheet, &s->parts, s->kind, sum);
    }
    for (int j = 0; j < s->all->count; j++) {
        s->sizes[j] = s->in[j] ? 0 : s->sizes[j];
    }
}

static void start_from(const search *s, int first, int end)
{
    for (int j = 0; j < s->all->count; j++) {
        s->in[j] = j >= first && j < end && s->sizes[j] < 0;
    }
}

static void search_from(search *s, int first, int end, prc_pool *pool)
{
    double sum = 0;
    for (start_from(s, first, end); !pool->failed && steady(s) && is_closed(s, s->in, &sum);
         start_from(s, first, end)) {
        split(s, pool);
        settle(s);
    }
}

/* Starts from each large family of names, from all variables, and from each one's regression. */
static void search_all(search *s, prc_pool *pool)
{
    const int count = s->all->count;
    double sum = 0;
    for (int first = 0, end; first < count; first = end) {
        end = prc_family_end(s->all, first);
        if (end - first >= PRC_FEWEST_PARTS && end - first < count &&
            (end - first) * MOST_FAMILIES >= count) {
            search_from(s, first, end, pool);
        }
    }
    search_from(s, 0, count, pool);
    start_from(s, 0, count);
    const regressions r = regress(s, pool);
    for (int k = 0; k < r.count; k++) {
        if (s->sizes[r.members[k]] < 0 && closes_with(s, &r, k, &sum)) {
            settle(s);
        }
    }
}

precisio_status prc_find_shares(prc_sheet *sheet, const prc_span *all, prc_kind kind)
{
    prc_pool pool = {0};
    const int count = all->count;
    search s = {sheet,
                all,
                kind,
                .rows = PRC_NEW(&pool, int, sheet->rows),
                .sums = PRC_NEW(&pool, double, sheet->rows),
                .spare = PRC_NEW(&pool, double, sheet->rows),
                .sizes = PRC_NEW(&pool, double, count),
                .order = PRC_NEW(&pool, int, 2 * count),
                .in = PRC_NEW(&pool, bool, count),
                .parts = {PRC_NEW(&pool, prc_sheet_column *, count + 1), 0}};
    if (!pool.failed && count >= PRC_FEWEST_PARTS) {
        sample_changes(&s, &pool);
    }
    if (!pool.failed && s.pairs > 0) {
        search_all(&s, &pool);
    }
    const precisio_status status = PRC_CHECK(sheet->context, &pool);
    prc_pool_free(&pool);
    return status;
}
