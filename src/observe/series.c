/* Measuring and removing the dependence of rows on the rows before them. */
#include <string.h>

#include "base/blas.h"
#include "base/eigen.h"
#include "base/matrix.h"
#include "base/moments.h"
#include "base/phrase.h"
#include "base/vector.h"
#include "observe/steps.h"

/* A part of the table this large shows what the whole would. */
enum { MOST_ROWS = 2000, MOST_VARIABLES = 100, MOST_KEYS = 100, ROWS_PER_DIRECTION = 4 };
/* Sorting seldom moves half of this many directions; and rows this far apart are far. */
enum { MANY_DIRECTIONS = 10, FAR = 8 };
/* With this many rows for each variable, each is regressed on the whole row before it. */
enum { ROWS_FOR_ALL_LAGS = 5, FEWEST_DEGREES = 3 };
/* A direction with less of the variance than this is rounding. */
static const double NEGLIGIBLE = 1e-10;

static bool follows(const prc_rows *rows, int i)
{
    return i > 0 && rows->subject[i] == rows->subject[i - 1];
}

/* The normal scores of the residuals in each group's first rows, one group after another. */
typedef struct excerpt {
    int rows, p;
    double *scores;
    int *earlier; /* for each row, how many of its subject's come before it */
} excerpt;

/* Whether a column only rises, or only falls, between the rows that are `tied` with the one before.
 * If so it is the next key of a sort, and unties the rows that it tells apart. */
static bool is_sort_key(int count, const double *x, bool *tied)
{
    bool rises = false, falls = false;
    for (int i = 1; i < count && !(rises && falls); i++) {
        rises |= tied[i] && x[i] > x[i - 1];
        falls |= tied[i] && x[i] < x[i - 1];
    }
    for (int i = 1; rises != falls && i < count; i++) {
        tied[i] &= x[i] == x[i - 1];
    }
    return rises != falls;
}

/* Marks the variables by which the rows are sorted. Items in the order of their patterns would
 * otherwise move in every direction, as a series does. */
static const bool *find_sort_keys(prc_pool *pool, const prc_rows *rows)
{
    bool *keys = PRC_NEW(pool, bool, rows->p), *tied = PRC_NEW(pool, bool, rows->count);
    int found = 0;
    for (int i = 0; !pool->failed && i < rows->count; i++) {
        tied[i] = true;
    }
    for (int j = 0; !pool->failed && j < rows->p && found < MOST_KEYS; j++) {
        if (!keys[j] && is_sort_key(rows->count, prc_rows_column(rows, j), tied)) {
            keys[j] = true;
            found++;
            j = -1;
        }
    }
    return keys;
}

static void take_excerpt(prc_pool *pool, const prc_dataset *dataset, excerpt *e)
{
    const int most = MOST_ROWS / dataset->group_count;
    *e = (excerpt){.p = dataset->p < MOST_VARIABLES ? dataset->p : MOST_VARIABLES};
    for (int g = 0; g < dataset->group_count; g++) {
        e->rows += dataset->rows[g].count < most ? dataset->rows[g].count : most;
    }
    e->scores = PRC_NEW(pool, double, e->rows * e->p);
    e->earlier = PRC_NEW(pool, int, e->rows);
    prc_ranker ranker;
    prc_ranker_new(pool, most, &ranker);
    for (int g = 0, first = 0; g < dataset->group_count; g++) {
        const prc_rows *rows = &dataset->rows[g];
        const int count = rows->count < most ? rows->count : most;
        double *x = PRC_NEW(pool, double, rows->count + prc_rows_work_size(rows));
        const bool *keys = find_sort_keys(pool, rows);
        for (int k = 0; k < e->p && !pool->failed; k++) {
            const int j = (int)((int64_t)k * dataset->p / e->p);
            memcpy(x, prc_rows_column(rows, j), (size_t)rows->count * sizeof *x);
            prc_rows_regress(rows, x, x + rows->count);
            prc_ranker_score(&ranker, prc_ranker_sort(&ranker, count, x), x);
            for (int i = 0; i < count; i++) {
                e->scores[k * e->rows + first + i] = isnan(x[i]) || keys[j] ? 0 : x[i];
                e->earlier[first + i] = follows(rows, i) ? e->earlier[first + i - 1] + 1 : 0;
            }
        }
        first += count;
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

/* The lower median of the eigenvalues of the whitened scores' symmetrised covariance at a lag. */
static precisio_status median_correlation(prc_context *context, const excerpt *e, int lag,
                                          double *work, double *correlation, int *pairs)
{
    const int p = e->p;
    double *vectors = work + prc_square(p), *values = vectors + prc_square(p);
    double before[MOST_ROWS];
    memset(work, 0, prc_square(p) * sizeof *work);
    *correlation = *pairs = 0;
    for (int i = 0; i < e->rows; i++) {
        *pairs += e->earlier[i] >= lag;
    }
    if (*pairs == 0 || p < 2) {
        return PRECISIO_OK;
    }
    for (int a = 0; a < p; a++) {
        for (int i = 0; i < e->rows; i++) {
            before[i] = e->earlier[i] >= lag ? e->scores[a * e->rows + i - lag] : 0;
        }
        for (int b = 0; b < p; b++) {
            const double half =
                prc_vector()->dot((size_t)e->rows, before, e->scores + b * e->rows) * e->rows /
                *pairs / 2;
            work[a * p + b] += half;
            work[b * p + a] += half;
        }
    }
    const precisio_status status = prc_eigen_leading(context, p, work, p / 2 + 1, values, vectors);
    *correlation = values[p / 2];
    return status;
}

/* Sorting moves a few directions of the whitened table, and a series moves them all. But a few may
 * be all that there are; then what tells a series is that far rows are less alike than near ones.
 */
precisio_status prc_serial_measure(prc_context *context, const prc_dataset *dataset,
                                   prc_serial *serial)
{
    precisio_status status;
    prc_pool pool = {0};
    excerpt e;
    double far = 0;
    int far_pairs;
    take_excerpt(&pool, dataset, &e);
    double *work = PRC_NEW(&pool, double, 2 * prc_square(e.p) + e.p);
    *serial = (prc_serial){0};
    PRC_TRY(PRC_CHECK(context, &pool));
    if (e.rows >= 2 * ROWS_PER_DIRECTION) {
        PRC_TRY(whiten(context, &pool, &e, work));
        PRC_TRY(median_correlation(context, &e, 1, work, &serial->correlation, &serial->pairs));
        if (e.p < MANY_DIRECTIONS) {
            PRC_TRY(median_correlation(context, &e, FAR, work, &far, &far_pairs));
        }
    }
    serial->local =
        far > 0 && far < 1 ? (serial->correlation - far) / (1 - far) : serial->correlation;
done:
    prc_pool_free(&pool);
    return status;
}

/* Least squares about each subject's own means. */
double prc_own_lag(const prc_rows *rows, int j)
{
    const double *x = prc_rows_column(rows, j);
    double products = 0, squares = 0;
    for (int first = 0, end; first < rows->count; first = end) {
        double count = 0, now = 0, before = 0;
        for (end = first + 1; end < rows->count && follows(rows, end); end++) {
            if (!isnan(x[end] + x[end - 1])) { /* Welford's updates */
                const double step = x[end - 1] - before;
                before += step / ++count;
                now += (x[end] - now) / count;
                products += step * (x[end] - now);
                squares += step * (x[end - 1] - before);
            }
        }
    }
    return squares > 0 ? products / squares : 0;
}

/* Adds each variable's value in the row before as a covariate. */
static void add_lags(prc_pool *pool, prc_rows *rows)
{
    prc_predictors *predictors = &rows->predictors;
    const size_t count = (size_t)rows->count, terms = (size_t)predictors->terms;
    double *basis = PRC_NEW(pool, double, (terms + rows->p) * count);
    if (!basis) {
        return;
    }
    predictors->basis = memcpy(basis, predictors->basis, terms * count * sizeof *basis);
    predictors->terms += rows->p;
    for (int j = 0; j < rows->p; j++) {
        double *lag = basis + (terms + j) * count;
        memcpy(lag + 1, prc_rows_column(rows, j), (count - 1) * sizeof *lag);
        prc_center(rows->count - 1, lag + 1);
        for (size_t i = 1; i < count; i++) {
            lag[i] = isnan(lag[i]) ? 0 : lag[i];
        }
    }
}

/* Returns the number of rows that have one before them, which `target` numbers. */
static int take_innovations(prc_pool *pool, prc_rows *rows, bool all_lags, int *target)
{
    int count = 0;
    for (int i = 0; i < rows->count; i++) {
        target[i] = follows(rows, i) ? count++ : -1;
    }
    if (all_lags) {
        add_lags(pool, rows);
    }
    for (int j = 0; j < rows->p; j++) {
        const double lag = prc_own_lag(rows, j);
        double *x = prc_rows_column(rows, j);
        for (int i = rows->count - 1; i > 0; i--) {
            x[i] -= lag * x[i - 1];
        }
    }
    return count;
}

static int number_subjects(const prc_rows *rows, int *target)
{
    int count = 0;
    for (int i = 0; i < rows->count; i++) {
        count += !follows(rows, i);
        target[i] = count - 1;
    }
    return count;
}

precisio_status prc_rows_decouple(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset)
{
    int *target = PRC_NEW(sheet->pool, int, sheet->rows);
    const bool between = dataset->level == PRC_LEVEL_BETWEEN, series = dataset->series && !between;
    bool all_lags = true;
    precisio_status status = PRC_CHECK(sheet->context, sheet->pool);
    for (int g = 0; g < dataset->group_count; g++) {
        all_lags &= prc_rows_freedom(&dataset->rows[g]) >= ROWS_FOR_ALL_LAGS * dataset->p;
    }
    for (int g = 0; status == PRECISIO_OK && g < dataset->group_count; g++) {
        prc_rows *rows = &dataset->rows[g];
        if (between || series) {
            const int count = between ? number_subjects(rows, target)
                                      : take_innovations(pool, rows, all_lags, target);
            PRC_TRY(PRC_CHECK(sheet->context, pool));
            PRC_TRY(prc_rows_collapse(sheet->context, rows, target, count));
            PRC_TRY(prc_rows_orthonormalize(sheet->context, rows));
        }
        if (prc_rows_freedom(rows) < FEWEST_DEGREES &&
            (series || dataset->level != PRC_LEVEL_ROWS)) {
            return PRC_REFUSE(
                sheet->context,
                "too few rows: %s leaves %d degrees of freedom%s, and at least %d are "
                "needed%s",
                between  ? "taking the subjects' means"
                : series ? "conditioning each row on the one before it"
                         : "removing the subjects' means",
                prc_rows_freedom(rows), prc_sheet_in_group(sheet, g), FEWEST_DEGREES,
                series ? "" : "; try the other --level");
        }
    }
    if (series) {
        prc_note(sheet->context, "The network is of what is new in each row, given %s.",
                 all_lags ? "the whole row before it"
                          : "each variable's own value in the row before");
    }
done:
    return status;
}
