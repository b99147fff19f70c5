/* Variables that repeat another. Each is projected on two random directions, and only those whose
 * projections agree are compared in full: O(rows p + p log p). */
#include <string.h>

#include <gsl/gsl_sf_gamma.h>

#include "base/moments.h"
#include "base/phrase.h"
#include "base/random.h"
#include "base/sort.h"
#include "base/vector.h"
#include "table/checks.h"
#include "table/kinds.h"

/* Ranks are projected in this many rows, so that long tables need not be sorted. */
enum { RANKED_ROWS = 256 };

/* The logarithm of the number of ways to arrange the cells. */
static double log_arrangements(const prc_census *census)
{
    double sum = gsl_sf_lnfact((unsigned)census->filled);
    for (int k = 0; k < census->count; k++) {
        sum -= gsl_sf_lnfact((unsigned)census->cells[k]);
    }
    return sum;
}

/* A chance match must put the same cells in the same rows, and each value past the two that units
 * can match has about one chance in 50. All pairs together get one chance in 20,000. */
bool prc_is_distinctive(const prc_sheet *sheet, const prc_sheet_column *column)
{
    const prc_census census = prc_sheet_census(sheet, column);
    return log_arrangements(&census) + 4 * (census.count - 2) > 2 * log(sheet->p) + 10;
}

/* Related variables often share their ranks in fewer rows, or where most cells are tied. */
static bool has_distinctive_ranks(const prc_sheet *sheet, const prc_sheet_column *column)
{
    return prc_sheet_census(sheet, column).count == PRC_CENSUS_SIZE;
}

static void make_unit(int count, double *x)
{
    prc_center(count, x);
    const double norm = prc_norm(count, x);
    for (int k = 0; k < count; k++) {
        x[k] = isnan(x[k]) || norm == 0 ? 0 : x[k] / norm;
    }
}

void prc_unit_column(const double *x, const int *rows, int count, double *out)
{
    for (int k = 0; k < count; k++) {
        out[k] = x[rows[k]];
    }
    make_unit(count, out);
}

typedef struct finder {
    const prc_sheet *sheet;
    const int *rows;
    int count;
    bool ranks;
    double *x, *y, *directions; /* for each row; two directions */
    double *keys, *checks;      /* each variable's projections */
    int *order, *row_order;
} finder;

/* The variable's first `count` cells, or their ranks, centred and of length 1. */
static void take(const finder *f, int j, int count, double *out)
{
    const double *x = f->sheet->variables[j]->numbers;
    if (!f->ranks) {
        prc_unit_column(x, f->rows, count, out);
        return;
    }
    prc_take_ranks(x, f->rows, count, f->row_order, out);
    make_unit(count, out);
}

static bool are_same(const finder *f, int a, int b)
{
    take(f, a, f->count, f->x);
    take(f, b, f->count, f->y);
    const double r = prc_vector()->dot((size_t)f->count, f->x, f->y);
    return r * r > 1 - PRC_EXACT;
}

/* Variables that are not to be compared get an infinite key. */
static void project(const finder *f, const prc_offenders *offenders)
{
    const size_t count = f->ranks && f->count > RANKED_ROWS ? RANKED_ROWS : (size_t)f->count;
    for (int j = 0; j < f->sheet->p; j++) {
        f->keys[j] = INFINITY;
        if (!offenders->causes[j] && (f->ranks ? has_distinctive_ranks : prc_is_distinctive)(
                                         f->sheet, f->sheet->variables[j])) {
            take(f, j, (int)count, f->x);
            const double key = fabs(prc_vector()->dot(count, f->x, f->directions));
            f->keys[j] = key > 0 ? key : INFINITY;
            f->checks[j] = fabs(prc_vector()->dot(count, f->x, f->directions + f->count));
        }
    }
}

/* Sets each variable's original: the first that it repeats, or itself. */
static void match(const finder *f, int *originals)
{
    /* Copies are within sqrt(PRC_EXACT) of each other, and the directions are standard normal. */
    const double reach = 6 * sqrt(PRC_EXACT);
    const int p = f->sheet->p;
    prc_sort_order((size_t)p, f->keys, f->order, f->order + p);
    for (int j = 0; j < p; j++) {
        originals[j] = j;
    }
    for (int k = 0; k < p; k++) {
        const int a = f->order[k];
        for (int m = k + 1; m < p && originals[a] == a && f->keys[f->order[m]] - f->keys[a] < reach;
             m++) {
            const int b = f->order[m];
            if (originals[b] == b && fabs(f->checks[a] - f->checks[b]) < reach &&
                are_same(f, a, b)) {
                originals[a > b ? a : b] = a > b ? b : a;
            }
        }
    }
}

static void add_copies(const finder *f, int *originals, prc_offenders *offenders)
{
    prc_pool *pool = f->sheet->pool;
    project(f, offenders);
    match(f, originals);
    for (int j = 0; j < f->sheet->p; j++) {
        if (originals[j] != j) {
            const char *original = prc_phrase_quote(pool, f->sheet->variables[originals[j]]->name);
            prc_offenders_add(
                offenders, j,
                prc_phrase(pool, "%s %s",
                           f->ranks ? "a copy, in its ranks, of" : "a copy, up to units, of",
                           original),
                true);
        }
    }
}

precisio_status prc_find_copies(const prc_sheet *sheet, const int *rows, int count,
                                prc_offenders *offenders)
{
    prc_pool pool = {0};
    prc_random random;
    finder f = {.sheet = sheet,
                .rows = rows,
                .count = count,
                .x = PRC_NEW(&pool, double, count),
                .y = PRC_NEW(&pool, double, count),
                .directions = PRC_NEW(&pool, double, 2 * count + PRC_LANES),
                .keys = PRC_NEW(&pool, double, sheet->p),
                .checks = PRC_NEW(&pool, double, sheet->p),
                .order = PRC_NEW(&pool, int, 2 * sheet->p),
                .row_order = PRC_NEW(&pool, int, 2 * count)};
    int *originals = PRC_NEW(&pool, int, sheet->p);
    const precisio_status status = PRC_CHECK(sheet->context, &pool);
    const int transform = sheet->options->transform;
    if (status == PRECISIO_OK && count >= 3) {
        prc_random_seed(&random, 0);
        prc_random_normals(&random, 2 * (size_t)count, f.directions);
        add_copies(&f, originals, offenders);
        /* Normal scores would make copies of x and its logarithm. Trends share their ranks
         * too, but get no scores. */
        f.ranks =
            (transform == PRC_TRANSFORM_AUTO && !sheet->series) || transform == PRC_TRANSFORM_RANK;
        if (f.ranks && count >= PRC_CENSUS_SIZE) {
            add_copies(&f, originals, offenders);
        }
    }
    prc_pool_free(&pool);
    return status;
}
