/* Variables that others determine. Their partial correlations would be 1 by construction, and
 * would distort those of their neighbours. */
#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/moments.h"
#include "base/phrase.h"
#include "base/sort.h"
#include "table/checks.h"
#include "table/doubts.h"
#include "table/kinds.h"

enum {
    MOST_SEARCHED = 1000, /* variables; the search takes p^3 steps for each combination */
    MOST_COMBINATIONS = 40,
    FEWEST_CLOSED = 5 /* variables whose weights have one sign, and not by chance */
};
/* The 1 - R^2 below which a variable may be a rounded score, and the correlation above which it is
 * rather a near copy of a part, as in a spectrum. */
static const double ROUNDED = 0.02, NEAR_COPY = 0.99;

typedef struct search {
    const prc_sheet *sheet;
    const int *rows;
    int count, p;
    int *variables;      /* the p that are searched */
    double *correlation; /* of those; a variable that is found is made independent */
    double *lengths;     /* of their centred cells */
    double *work, *weights, *misfit;
    const char **names;
} search;

static const prc_sheet_column *column_at(const search *s, int j)
{
    return s->sheet->variables[s->variables[j]];
}

/* The variables other than j that have a weight. */
static const char *list_parts(const search *s, int j, int *count)
{
    *count = 0;
    for (int k = 0; k < s->p; k++) {
        if (k != j && s->weights[k] != 0) {
            s->names[(*count)++] = column_at(s, k)->name;
        }
    }
    return prc_phrase_names(s->sheet->pool, s->names, (size_t)*count, PRC_NAMES_IN_MESSAGE);
}

typedef struct finding {
    int variable; /* or -1 */
    const char *cause;
    bool plain;
    const char *closed;
} finding;

/* Of the variables in a relation, whose weights are in units of their lengths, the total is the one
 * that stands against all others; or else the heaviest. It is plain if the others count alike, or
 * if it stands against several. */
static finding find_total_in(const search *s)
{
    int signs[2] = {0}, ones[2] = {0}, j = 0, parts;
    for (int m = 0; m < s->p; m++) {
        if (s->weights[m] != 0) {
            signs[s->weights[m] < 0]++;
            ones[s->weights[m] < 0] = m;
        }
        j = fabs(s->weights[m]) > (1 - 1e-6) * fabs(s->weights[j]) ? m : j;
    }
    j = signs[0] == 1 ? ones[0] : signs[1] == 1 ? ones[1] : j;
    double low = INFINITY, high = 0;
    for (int m = 0; m < s->p; m++) {
        if (m != j && s->weights[m] != 0) {
            low = fmin(low, fabs(s->weights[m]) / s->lengths[m]);
            high = fmax(high, fabs(s->weights[m]) / s->lengths[m]);
        }
    }
    const bool plain =
        signs[0] > 0 && signs[1] > 0 &&
        (high < 1.001 * low || (signs[0] * signs[1] > 2 && (signs[0] == 1 || signs[1] == 1)));
    const char *list = list_parts(s, j, &parts);
    const bool closed = signs[0] * signs[1] == 0 && parts >= FEWEST_CLOSED;
    return (finding){
        j, prc_phrase(s->sheet->pool, "%s of %s", plain ? "a total" : "an exact combination", list),
        plain, closed ? list : NULL};
}

/* The pivots of a Cholesky factor of the correlations are each variable's 1 - R^2 on those before
 * it. Finds a variable of an exact relation, or leaves the factor in `work`. O(p^3). */
static finding find_exact(const search *s)
{
    const int p = s->p;
    int failed_at = 0, last = 0;
    memcpy(s->work, s->correlation, prc_square(p) * sizeof(double));
    dpotrf_("U", &p, s->work, &p, &failed_at, 1);
    while (last < p && last + 1 != failed_at && s->work[last * p + last] >= sqrt(PRC_EXACT)) {
        last++;
    }
    if (last == p) {
        return (finding){.variable = -1};
    }
    double *solved = s->work + last * p;
    dtrsm_("L", "U", "N", "N", &last, &(int){1}, &(double){1}, s->work, &p, solved, &p, 1, 1, 1, 1);
    for (int j = 0; j < p; j++) {
        s->weights[j] =
            j < last && fabs(solved[j]) > 10 * sqrt(PRC_EXACT) ? solved[j] : -(j == last);
    }
    return find_total_in(s);
}

/* The power of ten to which the variable was rounded, or 0. */
static double find_unit(const search *s, const double *x)
{
    for (int digits = 0; digits <= 6; digits++) {
        const double scale = pow(10, digits);
        int k = 0;
        while (k < s->count && fabs(x[s->rows[k]] * scale - round(x[s->rows[k]] * scale)) < 1e-6) {
            k++;
        }
        if (k == s->count) {
            return 1 / scale;
        }
    }
    return 0;
}

/* Whether variable j is, but for rounding and a constant, `factor` times the sum of the variables
 * with a weight, each taken with its weight's sign. The parts may have been rounded alike. */
static bool is_score(const search *s, int j, int parts, double factor)
{
    const double *y = column_at(s, j)->numbers, unit = find_unit(s, y);
    double low = INFINITY, high = -INFINITY;
    for (int k = 0; k < s->count; k++) {
        s->misfit[k] = y[s->rows[k]];
    }
    for (int m = 0; m < s->p; m++) {
        for (int k = 0; k < s->count && s->weights[m] != 0; k++) {
            s->misfit[k] -= copysign(factor, s->weights[m]) * column_at(s, m)->numbers[s->rows[k]];
        }
    }
    for (int k = 0; k < s->count; k++) {
        low = fmin(low, s->misfit[k]);
        high = fmax(high, s->misfit[k]);
    }
    return high - low < 1.001 * unit * (1 + parts * factor);
}

/* Keeps the large weights of the regression of variable j on the rest, in the variables' own units.
 * `work` holds the inverse. Returns false if one is that of a near copy. */
static bool find_main_weights(const search *s, int j)
{
    const int p = s->p;
    double largest = 0;
    bool distinct = true;
    for (int m = 0; m < p; m++) {
        s->weights[m] = m == j ? 0 : -s->work[j * p + m] / s->lengths[m];
        largest = fmax(largest, fabs(s->weights[m]));
    }
    for (int m = 0; m < p; m++) {
        s->weights[m] = fabs(s->weights[m]) > largest / 2 ? s->weights[m] : 0;
        distinct &= s->weights[m] == 0 || fabs(s->correlation[j * p + m]) < NEAR_COPY;
    }
    return distinct;
}

/* A few large cells can fit a column that is mostly one value. */
static bool is_sparse(const search *s, int j)
{
    const prc_census census = prc_sheet_census(s->sheet, column_at(s, j));
    return 2 * census.commonest > census.filled;
}

/* Finds a variable that is the rounded mean or sum of others. Of a sum and its parts it is
 * the sum that the others predict best. `work` holds the Cholesky factor. */
static finding find_rounded(const search *s)
{
    const int p = s->p;
    int info, found = -1, parts;
    finding last = {.variable = -1};
    dpotri_("U", &p, s->work, &p, &info, 1);
    prc_matrix_mirror(p, s->work);
    for (int j = 0; j < p; j++) {
        const double precision = s->work[j * p + j];
        if (precision * ROUNDED * (s->count - p) < s->count ||
            (found >= 0 && precision < s->work[found * p + found]) || is_sparse(s, j) ||
            !find_main_weights(s, j)) {
            continue;
        }
        const char *list = list_parts(s, j, &parts);
        int negative = 0;
        for (int m = 0; m < p; m++) {
            negative += s->weights[m] < 0;
        }
        const bool mean = parts > 1 && is_score(s, j, parts, 1.0 / parts);
        if (mean || (parts > 1 && is_score(s, j, parts, 1))) {
            const char *cause = prc_phrase(s->sheet->pool, "but for rounding the %s of %s",
                                           mean ? "mean" : "sum", list);
            last = (finding){found = j, cause, !mean && negative == 0, NULL};
        }
    }
    return last;
}

/* Shares are a combination by nature, and rare counts by chance. */
static void correlate(search *s, const prc_offenders *offenders, double *x)
{
    for (int j = 0; j < s->sheet->p; j++) {
        const prc_sheet_column *column = s->sheet->variables[j];
        if (offenders->causes[j] || column->kind >= PRC_SHARES ||
            !prc_is_distinctive(s->sheet, column)) {
            continue;
        }
        for (int k = 0; k < s->count; k++) {
            s->misfit[k] = column->numbers[s->rows[k]];
        }
        prc_center(s->count, s->misfit);
        s->lengths[s->p] = prc_norm(s->count, s->misfit);
        prc_unit_column(column->numbers, s->rows, s->count, x + (size_t)s->p * (size_t)s->count);
        s->variables[s->p] = j;
        s->p += s->lengths[s->p] > 0;
    }
    if (s->p > 0) {
        prc_matrix_gram(s->p, s->count, x, s->correlation);
    }
}

static void add_combinations(const search *s, prc_offenders *offenders)
{
    for (int found = 0; found < MOST_COMBINATIONS && s->p > 2; found++) {
        finding next = find_exact(s);
        next = next.variable < 0 ? find_rounded(s) : next;
        const int j = next.variable;
        if (j < 0) {
            return;
        }
        prc_offenders_add(offenders, s->variables[j], next.cause, next.plain);
        offenders->closed = next.closed ? next.closed : offenders->closed;
        for (int m = 0; m < s->p; m++) {
            s->correlation[j * s->p + m] = s->correlation[m * s->p + j] = m == j;
        }
    }
}

static precisio_status search_rows(const prc_sheet *sheet, const int *rows, int count,
                                   prc_offenders *offenders)
{
    prc_pool pool = {0};
    const int p = sheet->p;
    search s = {.sheet = sheet,
                .rows = rows,
                .count = count,
                .variables = PRC_NEW(&pool, int, p),
                .correlation = PRC_NEW(&pool, double, prc_square(p)),
                .lengths = PRC_NEW(&pool, double, p),
                .work = PRC_NEW(&pool, double, prc_square(p)),
                .weights = PRC_NEW(&pool, double, p),
                .misfit = PRC_NEW(&pool, double, count),
                .names = PRC_NEW(&pool, const char *, p)};
    double *x = PRC_NEW(&pool, double, (size_t)count *(size_t)p);
    const precisio_status status = PRC_CHECK(sheet->context, &pool);
    if (status == PRECISIO_OK) {
        correlate(&s, offenders, x);
        add_combinations(&s, offenders);
    }
    prc_pool_free(&pool);
    return status;
}

/* A relation holds in any rows, so a few of them clear most tables. */
static precisio_status find_combinations(const prc_sheet *sheet, const int *rows, int count,
                                         prc_offenders *offenders)
{
    const int few = 2 * sheet->p + 100;
    if (few < count) {
        prc_offenders trial = *offenders;
        trial.causes =
            prc_pool_copy(sheet->pool, offenders->causes, (size_t)sheet->p, sizeof(char *));
        const precisio_status status =
            trial.causes ? search_rows(sheet, rows, few, &trial) : PRC_NO_MEMORY(sheet->context);
        if (status != PRECISIO_OK || trial.count == offenders->count) {
            return status;
        }
    }
    return search_rows(sheet, rows, count, offenders);
}

/* A total of all the other variables shows even in few rows, and even if it was rounded. It is half
 * of each row's sum. */
static void find_total(const prc_sheet *sheet, const int *rows, int count, prc_offenders *offenders)
{
    enum { ENOUGH = 200 };
    double sums[ENOUGH] = {0}, x[ENOUGH];
    count = count < ENOUGH ? count : ENOUGH;
    for (int j = 0; j < sheet->p; j++) {
        for (int k = 0; k < count && !offenders->causes[j]; k++) {
            const double cell = sheet->variables[j]->numbers[rows[k]];
            sums[k] += isnan(cell) ? 0 : cell;
        }
    }
    for (int j = 0; j < sheet->p && sheet->p - offenders->count > 2 && count >= 5; j++) {
        for (int k = 0; k < count; k++) {
            const double cell = sheet->variables[j]->numbers[rows[k]];
            x[k] = isnan(cell) ? sums[k] : sums[k] - 2 * cell;
        }
        const double misfit = prc_norm(count, x);
        for (int k = 0; k < count; k++) {
            x[k] = sheet->variables[j]->numbers[rows[k]];
        }
        prc_center(count, x);
        if (misfit < 1e-3 * prc_norm(count, x) && !offenders->causes[j]) {
            prc_offenders_add(offenders, j, "the sum of all the other variables", true);
            return;
        }
    }
}

/* Keeps the rows that lack no variable. */
static int keep_complete(const prc_sheet *sheet, int *rows, int count)
{
    for (int j = 0; j < sheet->p; j++) {
        int kept = 0;
        for (int k = 0; k < count; k++) {
            rows[kept] = rows[k];
            kept += !isnan(sheet->variables[j]->numbers[rows[k]]);
        }
        count = kept;
    }
    return count;
}

/* The variables in the order in which they are kept, whatever the table's: those that were asked
 * for, with fewer missing cells, of a larger family, and then by name. */
static prc_sheet_column **order_by_claim(const prc_sheet *sheet)
{
    const prc_span named = prc_span_by_name(sheet->pool, sheet->variables, sheet->p);
    prc_sheet_column **sorted = PRC_NEW(sheet->pool, prc_sheet_column *, sheet->p);
    double *keys = PRC_NEW(sheet->pool, double, sheet->p);
    int *order = PRC_NEW(sheet->pool, int, 2 * sheet->p);
    if (sheet->pool->failed) {
        return NULL;
    }
    for (int j = 0, first = 0, end = 0; j < sheet->p; j++) {
        double missing = named.columns[j]->uses & PRC_ASKED_FOR ? -sheet->rows : 0;
        first = j == end ? j : first;
        end = j == end ? prc_family_end(&named, j) : end;
        for (int i = 0; i < sheet->rows; i++) {
            missing += sheet->member[i] >= 0 && isnan(named.columns[j]->numbers[i]);
        }
        keys[j] = missing * sheet->p - (end - first);
    }
    prc_sort_order((size_t)sheet->p, keys, order, order + sheet->p);
    for (int j = 0; j < sheet->p; j++) {
        sorted[j] = named.columns[order[j]];
    }
    return sorted;
}

/* What was asked for is never left out unasked. */
static precisio_status settle(const prc_sheet *sheet, const prc_offenders *offenders)
{
    prc_pool *pool = sheet->pool;
    const char **names = PRC_NEW(pool, const char *, sheet->p), *cause = NULL;
    int count = 0;
    if (offenders->closed) { /* without one of them, the rest would still be tied */
        return prc_sheet_doubt(
            sheet, (prc_doubt){.message = prc_phrase(
                                   pool,
                                   "%s are collinear: with another column they have one weighted "
                                   "sum, as shares or centred log-ratios have once each is scaled. "
                                   "Give them unscaled, and not as --continuous",
                                   offenders->closed)});
    }
    for (int j = 0; names && j < sheet->p; j++) {
        prc_sheet_column *column = sheet->variables[j];
        if (offenders->causes[j] && offenders->plain[j] &&
            !(column->uses & (PRC_KEPT | PRC_AS_VARIABLE))) {
            prc_sheet_cast(column, PRC_IGNORED, "copies or totals of other variables");
            column->detail = offenders->causes[j];
        } else if (offenders->causes[j]) {
            cause = cause ? cause : offenders->causes[j];
            names[count++] = column->name;
        }
    }
    if (count == 0) {
        return PRC_CHECK(sheet->context, pool);
    }
    const char *list = prc_list(pool, names, count);
    const char *message = prc_phrase(
        pool, "column %s is collinear: it is %s%s out with --drop %s",
        prc_phrase_quote(pool, names[0]), cause,
        count > 1 ? prc_phrase(pool, ", and others determine %d more column%s too: leave them",
                               count - 1, prc_plural((size_t)count - 1))
                  : ": leave it",
        prc_argument(pool, names, count));
    return prc_sheet_doubt(sheet, (prc_doubt){message, list, {{"drop", list}}});
}

precisio_status prc_check_collinear(prc_sheet *sheet, const bool *outlying)
{
    precisio_status status;
    prc_sheet sorted = *sheet;
    int *rows = PRC_NEW(sheet->pool, int, sheet->rows), count = 0;
    prc_offenders offenders = {.causes = PRC_NEW(sheet->pool, const char *, sheet->p),
                               .plain = PRC_NEW(sheet->pool, bool, sheet->p)};
    sorted.variables = order_by_claim(sheet);
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    for (int i = 0; i < sheet->rows; i++) {
        rows[count] = i;
        count += sheet->member[i] >= 0 && !outlying[i];
    }
    int *complete = prc_pool_copy(sheet->pool, rows, (size_t)count, sizeof *rows);
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    const int completes = keep_complete(sheet, complete, count);
    const bool enough = completes >= sheet->p + 5;
    PRC_TRY(
        prc_find_copies(&sorted, enough ? complete : rows, enough ? completes : count, &offenders));
    find_total(&sorted, enough ? complete : rows, enough ? completes : count, &offenders);
    if (enough && sheet->p <= MOST_SEARCHED) {
        PRC_TRY(find_combinations(&sorted, complete, completes, &offenders));
    }
    status = settle(&sorted, &offenders);
    prc_sheet_close_gaps(sheet);
done:
    return status;
}
