#include "table/likeness.h"

#include <stdlib.h>
#include <string.h>

#include "base/blas.h"
#include "base/eigen.h"
#include "base/matrix.h"
#include "base/moments.h"
#include "base/quantile.h"
#include "base/vector.h"
#include "table/kinds.h"

/* A part of the table this large shows what the whole would. */
enum { MOST_ROWS = 2000, MOST_VARIABLES = 100, ROWS_PER_DIRECTION = 4 };
/* A direction with less of the variance than this is rounding. */
static const double NEGLIGIBLE = 1e-10;

typedef struct placed_row {
    int group, subject, row;
    double time;
} placed_row;

static int by_place(const void *left, const void *right)
{
    const placed_row *a = left, *b = right;
    return a->group != b->group       ? a->group - b->group
           : a->subject != b->subject ? a->subject - b->subject
           : a->time != b->time       ? (a->time < b->time ? -1 : 1)
                                      : a->row - b->row;
}

precisio_status prc_sheet_arrange(const prc_sheet *sheet, const int *subject, const double *time,
                                  prc_arrangement *arrangement)
{
    prc_pool pool = {0};
    placed_row *placed = PRC_NEW(&pool, placed_row, sheet->rows);
    prc_arrangement made = {.rows = PRC_NEW(sheet->pool, int, sheet->rows),
                            .set = PRC_NEW(sheet->pool, int, sheet->rows)};
    if (!placed || sheet->pool->failed) {
        prc_pool_free(&pool);
        return PRC_NO_MEMORY(sheet->context);
    }
    for (int i = 0; i < sheet->rows; i++) {
        placed[made.count] = (placed_row){sheet->member[i], subject ? subject[i] : 0, i,
                                          time && !isnan(time[i]) ? time[i] : 0};
        made.count += sheet->member[i] >= 0;
    }
    if (subject || time || sheet->labels) {
        qsort(placed, (size_t)made.count, sizeof *placed, by_place);
    }
    for (const placed_row *p = placed; p < placed + made.count; p++) {
        const bool first = p == placed || p->group != p[-1].group || p->subject != p[-1].subject;
        made.sets += first;
        made.tied |= time && !first && p->time == p[-1].time;
        made.set[made.rows[p - placed] = p->row] = made.sets - 1;
    }
    *arrangement = made;
    prc_pool_free(&pool);
    return PRECISIO_OK;
}

/* Scores of some variables in the first rows, column by column. */
typedef struct excerpt {
    int rows, p;
    double *scores;
    bool *follows; /* for each row, whether the one before it is of its set */
} excerpt;

/* Centres each run of rows that share a number in `sets`, and puts 0 for what is missing. */
static void center_runs(int count, const int *rows, const int *sets, double *x)
{
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && sets[rows[end]] == sets[rows[first]]) {
            end++;
        }
        prc_center(end - first, x + first);
    }
    for (int i = 0; i < count; i++) {
        x[i] = isnan(x[i]) ? 0 : x[i];
    }
}

static void take_excerpt(const prc_sheet *sheet, const prc_arrangement *a, prc_likeness_of of,
                         prc_pool *pool, excerpt *e)
{
    const int rows = a->count < MOST_ROWS ? a->count : MOST_ROWS;
    const int p = sheet->p < MOST_VARIABLES ? sheet->p : MOST_VARIABLES;
    *e = (excerpt){rows, p, PRC_NEW(pool, double, rows *p), PRC_NEW(pool, bool, rows)};
    int *order = PRC_NEW(pool, int, 2 * rows);
    const prc_span named = prc_span_by_name(pool, sheet->variables, sheet->p);
    for (int i = 1; i < rows && !pool->failed; i++) {
        e->follows[i] = a->set[a->rows[i]] == a->set[a->rows[i - 1]];
    }
    for (int k = 0; k < p && !pool->failed; k++) {
        double *x = e->scores + k * rows;
        prc_take_ranks(named.columns[(int64_t)k * sheet->p / p]->numbers, a->rows, rows, order, x);
        int changes = 0;
        for (int i = rows - 1; of == PRC_OF_STEPS && i >= 0; i--) {
            x[i] = e->follows[i] ? x[i] - x[i - 1] : NAN;
            changes += isnan(x[i]) ? 0 : x[i] != 0 ? 1 : -1;
        }
        if (changes < 0) { /* it comes in runs, as the keys of a sort do */
            memset(x, 0, (size_t)rows * sizeof *x);
        }
        center_runs(rows, a->rows, of == PRC_OF_NEIGHBOURS ? a->set : sheet->member, x);
    }
    for (int i = rows - 1; of == PRC_OF_STEPS && i > 0 && !pool->failed; i--) {
        e->follows[i] &= e->follows[i - 1];
    }
}

/* Replaces the scores by their leading components, each of length 1. `work` holds two matrices and
 * a vector. */
static precisio_status whiten(prc_context *context, prc_pool *pool, excerpt *e, double *work)
{
    precisio_status status;
    int count = e->rows / ROWS_PER_DIRECTION < e->p ? e->rows / ROWS_PER_DIRECTION : e->p;
    double *vectors = work + prc_square(e->p), *values = vectors + prc_square(e->p);
    double *white = PRC_NEW(pool, double, e->rows *count);
    PRC_TRY(PRC_CHECK(context, pool));
    prc_matrix_gram(e->p, e->rows, e->scores, work);
    PRC_TRY(prc_eigen_leading(context, e->p, work, count, values, vectors));
    while (count > 0 && !(values[count - 1] > NEGLIGIBLE * values[0])) {
        count--;
    }
    for (int k = 0; k < count * e->p; k++) {
        vectors[k] /= sqrt(values[k / e->p]);
    }
    dgemm_("N", "N", &e->rows, &count, &e->p, &(double){1}, e->scores, &e->rows, vectors, &e->p,
           &(double){0}, white, &e->rows, 1, 1);
    e->scores = white;
    e->p = count;
done:
    return status;
}

/* The median of the eigenvalues of the whitened scores' symmetrised covariance with the row
 * before, or with `all` the rows before it in the set. */
static precisio_status find_median(prc_context *context, const excerpt *e, bool all, double *work,
                                   prc_likeness *likeness)
{
    const int p = e->p;
    double *vectors = work + prc_square(p), *values = vectors + prc_square(p);
    double before[MOST_ROWS] = {0}, pairs = 0;
    for (int i = 0, earlier = 0; i < e->rows; i++) {
        pairs += earlier = e->follows[i] ? all * earlier + 1 : 0;
    }
    if (pairs == 0 || p < 2) {
        return PRECISIO_OK;
    }
    memset(work, 0, prc_square(p) * sizeof *work);
    for (int a = 0; a < p; a++) {
        for (int i = 1; i < e->rows; i++) {
            before[i] = e->follows[i] ? all * before[i - 1] + e->scores[a * e->rows + i - 1] : 0;
        }
        for (int b = 0; b < p; b++) {
            const double half =
                prc_vector()->dot((size_t)e->rows, before, e->scores + b * e->rows) * e->rows /
                pairs / 2;
            work[a * p + b] += half;
            work[b * p + a] += half;
        }
    }
    const precisio_status status = prc_eigen_leading(context, p, work, p / 2 + 1, values, vectors);
    likeness->correlation = values[all ? (p - 1) / 2 : p / 2];
    likeness->error = 1 / sqrt(pairs);
    return status;
}

static double find_own(const excerpt *e, double *correlations)
{
    for (int k = 0; k < e->p; k++) {
        const double *x = e->scores + k * e->rows;
        double products = 0, squares = 0;
        for (int i = 1; i < e->rows; i++) {
            products += e->follows[i] * x[i] * x[i - 1];
            squares += e->follows[i] * (x[i] * x[i] + x[i - 1] * x[i - 1]) / 2;
        }
        correlations[k] = squares > 0 ? products / squares : 0;
    }
    return prc_quantile(e->p, correlations, 0.75);
}

precisio_status prc_sheet_likeness(const prc_sheet *sheet, const prc_arrangement *arrangement,
                                   prc_likeness_of of, prc_likeness *likeness)
{
    precisio_status status;
    prc_pool pool = {0};
    excerpt e;
    take_excerpt(sheet, arrangement, of, &pool, &e);
    double *work = PRC_NEW(&pool, double, 2 * prc_square(e.p) + e.p);
    *likeness = (prc_likeness){.error = INFINITY};
    PRC_TRY(PRC_CHECK(sheet->context, &pool));
    if (e.rows >= 2 * ROWS_PER_DIRECTION) {
        likeness->of_some = find_own(&e, work);
        PRC_TRY(whiten(sheet->context, &pool, &e, work));
        status = find_median(sheet->context, &e, of == PRC_OF_SETS, work, likeness);
    }
done:
    prc_pool_free(&pool);
    return status;
}
