/* Variables that others determine exactly. Their partial correlations would be 1 by construction,
 * and would distort those of their neighbours. */

#include "base/blas.h"
#include "base/matrix.h"
#include "base/moments.h"
#include "base/phrase.h"
#include "table/checks.h"

/* The share of variance, 1 - R^2, below which a fit is exact. Real tables come down to 1e-4. */
static const double EXACT = 1e-8;

/* Variables of which the last is a combination of the others. */
typedef struct relation {
    int count;
    const char **names;
} relation;

/* A missing cell counts as the mean, so a copy is found when it lacks the same cells. */
static void standardize(const double *x, const int *rows, int count, double *out)
{
    for (int k = 0; k < count; k++) {
        out[k] = x[rows[k]];
    }
    prc_center(count, out);
    const double norm = prc_norm(count, out);
    for (int k = 0; k < count; k++) {
        out[k] = isnan(out[k]) || norm == 0 ? 0 : out[k] / norm;
    }
}

static void find_copy(const prc_sheet *sheet, const double *scatter, const bool *among,
                      relation *found)
{
    const int p = sheet->p;
    for (int i = 1; i < p; i++) {
        for (int j = 0; j < i && (!among || among[i]); j++) {
            const double square = scatter[i * p + j] * scatter[i * p + j];
            if (square > (1 - EXACT) * scatter[i * p + i] * scatter[j * p + j]) {
                found->names[0] = sheet->variables[j]->name;
                found->names[1] = sheet->variables[i]->name;
                found->count = 2;
                return;
            }
        }
    }
}

/* The pivots of a Cholesky factor of the correlations are each variable's 1 - R^2 on those before
 * it. A tiny ridge lets the factorisation go on past an exact fit. O(p^3). */
static void find_combination(const prc_sheet *sheet, double *correlation, relation *found)
{
    const int p = sheet->p;
    for (int j = 0; j < p; j++) {
        correlation[j * p + j] = 1 + 1e-12;
    }
    int failed_at = 0, last = 0;
    dpotrf_("U", &p, correlation, &p, &failed_at, 1);
    while (last < p && last + 1 != failed_at && correlation[last * p + last] >= sqrt(EXACT)) {
        last++;
    }
    if (last == p) {
        return;
    }
    double *weights = correlation + last * p;
    dtrsm_("L", "U", "N", "N", &last, &(int){1}, &(double){1}, correlation, &p, weights, &p, 1, 1,
           1, 1);
    for (int j = 0; j <= last; j++) {
        if (j == last || fabs(weights[j]) > 10 * sqrt(EXACT)) {
            found->names[found->count++] = sheet->variables[j]->name;
        }
    }
}

static precisio_status search(const prc_sheet *sheet, const int *rows, int count, bool combinations,
                              relation *found)
{
    prc_pool pool = {0};
    double *x = PRC_NEW(&pool, double, (size_t)count *(size_t)sheet->p);
    double *correlation = PRC_NEW(&pool, double, prc_square(sheet->p));
    const precisio_status status = PRC_CHECK(sheet->context, &pool);
    found->count = 0;
    if (status == PRECISIO_OK && count >= 3) {
        for (int j = 0; j < sheet->p; j++) {
            standardize(sheet->variables[j]->numbers, rows, count, x + (size_t)j * (size_t)count);
        }
        prc_matrix_gram(sheet->p, count, x, correlation);
        find_copy(sheet, correlation, NULL, found);
        if (found->count == 0 && combinations) {
            find_combination(sheet, correlation, found);
        }
    }
    prc_pool_free(&pool);
    return status;
}

/* A total of all the other variables shows even in few rows, and even if it was rounded. It is half
 * of each row's sum. */
static precisio_status check_total(const prc_sheet *sheet, const int *rows, int count)
{
    double *sums = PRC_NEW(sheet->pool, double, count), *x = PRC_NEW(sheet->pool, double, count);
    if (sheet->pool->failed) {
        return PRC_NO_MEMORY(sheet->context);
    }
    for (int j = 0; j < sheet->p; j++) {
        for (int k = 0; k < count; k++) {
            const double cell = sheet->variables[j]->numbers[rows[k]];
            sums[k] += isnan(cell) ? 0 : cell;
        }
    }
    for (int j = 0; j < sheet->p && sheet->p > 2 && count >= 5; j++) {
        double misfit = 0;
        for (int k = 0; k < count; k++) {
            x[k] = sheet->variables[j]->numbers[rows[k]];
            misfit = hypot(misfit, isnan(x[k]) ? sums[k] : sums[k] - 2 * x[k]);
        }
        prc_center(count, x);
        if (misfit < 1e-3 * prc_norm(count, x)) {
            const char *name = prc_phrase_quote(sheet->pool, sheet->variables[j]->name);
            return PRC_REFUSE(sheet->context,
                              "column %s is collinear: it is the sum of all the other variables; "
                              "leave it out with --drop %s",
                              name, name);
        }
    }
    return PRECISIO_OK;
}

/* The rows to search: the complete ones if they are enough to show a combination, or else all. */
static int choose_rows(const prc_sheet *sheet, const bool *outlying, int *rows, bool *complete)
{
    int count = 0;
    for (int j = 0; j < sheet->p; j++) {
        for (int i = 0; i < sheet->rows; i++) {
            rows[i] |= isnan(sheet->variables[j]->numbers[i]) != 0;
        }
    }
    for (int i = 0; i < sheet->rows; i++) {
        count += sheet->member[i] >= 0 && !outlying[i] && !rows[i];
    }
    *complete = count >= sheet->p + 5;
    count = 0;
    for (int i = 0; i < sheet->rows; i++) {
        if (sheet->member[i] >= 0 && !outlying[i] && !(*complete && rows[i])) {
            rows[count++] = i;
        }
    }
    return count;
}

precisio_status prc_check_collinear(const prc_sheet *sheet, const bool *outlying, bool combinations)
{
    precisio_status status;
    prc_pool *pool = sheet->pool;
    int *rows = PRC_NEW(pool, int, sheet->rows);
    relation found = {0, PRC_NEW(pool, const char *, sheet->p)};
    bool complete;
    PRC_TRY(PRC_CHECK(sheet->context, pool));
    const int count = choose_rows(sheet, outlying, rows, &complete);
    /* An exact relation holds in any rows, so a few of them clear most tables. */
    const int few = count < 2 * sheet->p + 100 ? count : 2 * sheet->p + 100;
    PRC_TRY(search(sheet, rows, few, complete && combinations, &found));
    if (found.count > 0 && few < count) {
        PRC_TRY(search(sheet, rows, count, complete && combinations, &found));
    }
    if (found.count >= 2) {
        const char *last = prc_phrase_quote(pool, found.names[found.count - 1]);
        const char *others =
            prc_phrase_names(pool, found.names, (size_t)found.count - 1, PRC_NAMES_IN_MESSAGE);
        return PRC_REFUSE(sheet->context,
                          "column %s %s %s: leave one of them out, as with --drop %s%s", last,
                          found.count == 2 ? "is a duplicate, up to units, of"
                                           : "is collinear: it is an exact combination of",
                          others, last,
                          found.count > 2 && found.count == sheet->p
                              ? "; for centred log-ratios, give the amounts with --relative instead"
                              : "");
    }
    status = check_total(sheet, rows, count < 200 ? count : 200);
done:
    return status;
}

precisio_status prc_check_same_ranks(const prc_sheet *sheet, int rows, const double *scatter,
                                     const bool *ranked)
{
    relation found = {0, (const char *[2]){NULL, NULL}};
    /* In a few rows the same ranks come by chance. */
    if (rows >= 30) {
        find_copy(sheet, scatter, ranked, &found);
    }
    if (found.count == 0) {
        return PRECISIO_OK;
    }
    const char *last = prc_phrase_quote(sheet->pool, found.names[1]);
    return PRC_REFUSE(sheet->context,
                      "column %s has the same ranks as %s%s, so one is a function of the other: "
                      "leave one of them out, as with --drop %s",
                      last, prc_phrase_quote(sheet->pool, found.names[0]),
                      prc_sheet_in_group(sheet, 0), last);
}
