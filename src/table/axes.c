#include "table/axes.h"

#include <string.h>

#include <gsl/gsl_statistics_double.h>

#include "base/moments.h"
#include "base/vector.h"
#include "table/cell.h"
#include "table/exports.h"

enum { ROWS_TO_COUNT = 2000, ROWS_TO_MEASURE = 300, FEWEST_SAMPLES = 3 };

double prc_share_distinct(const prc_sheet *sheet, const prc_sheet_column *column)
{
    prc_pool pool = {0};
    prc_sheet first = *sheet;
    prc_levels levels = {0};
    first.pool = &pool;
    first.rows = sheet->rows < ROWS_TO_COUNT ? sheet->rows : ROWS_TO_COUNT;
    prc_sheet_levels(&first, column, &levels);
    sheet->pool->failed |= pool.failed;
    prc_pool_free(&pool);
    return (double)levels.count / first.rows;
}

/* Whether the first column holds numbers that name the variables. */
static bool starts_with_numbering(const prc_sheet *sheet)
{
    const prc_sheet_column *first = sheet->columns;
    return first->numeric &&
           ((!*first->name && *sheet->columns[sheet->width - 1].name) ||
            prc_names_identifiers(first->name, true) ||
            (prc_names_variables(first->name) && prc_sheet_census(sheet, first).whole) ||
            prc_cell_is_one_of(first->name,
                               "name|samples|peak|bin|mz|m/z|mass|ppm|wavelength|wavenumber"));
}

/* The first column of words that tells the rows apart about as well as any. A description yields to
 * names, and a numbering only to words that stand next to it. */
precisio_status prc_axes_find_names(const prc_sheet *sheet, prc_axes *axes)
{
    const bool numbered = starts_with_numbering(sheet);
    double best = numbered ? 0.5 : 0;
    const int declared = sheet->listed ? 0 : prc_export_find_names(sheet);
    *axes = (prc_axes){.names = declared >= 0 ? declared : numbered ? 0 : -1};
    for (int j = 0; declared < 0 && j < sheet->width && !(numbered && j > 1) && best < 0.8; j++) {
        const prc_sheet_column *column = &sheet->columns[j];
        const double share =
            column->numeric || !column->texts ? 0 : prc_share_distinct(sheet, column);
        const double merit =
            prc_cell_is_one_of(column->name, "taxonomy|description") ? 0.7 * share : share;
        if (merit > 1.25 * best) {
            best = merit;
            axes->names = j;
        }
    }
    return PRC_CHECK(sheet->context, sheet->pool);
}

static bool has_words(const prc_sheet *sheet, const prc_sheet_column *column)
{
    for (int i = 0; !column->numeric && i < sheet->rows; i++) {
        if (prc_sheet_word(column, i)) {
            return true;
        }
    }
    return false;
}

/* The longest run of numbers between columns of words, if it holds most of them; or else all. */
static void choose_run(const prc_sheet *sheet, prc_axes *axes)
{
    const int first = starts_with_numbering(sheet);
    int all = 0, start = 0, end = 0;
    axes->count = 0;
    for (int j = first, from = j, count = 0; j < sheet->width; j++) {
        axes->samples[j] = sheet->columns[j].numeric;
        all += axes->samples[j];
        count += axes->samples[j];
        if (count > axes->count) {
            axes->count = count, start = from, end = j + 1;
        }
        if (has_words(sheet, &sheet->columns[j])) {
            count = 0, from = j + 1;
        }
    }
    const bool most = 2 * axes->count > all || axes->count >= 2 * FEWEST_SAMPLES;
    for (int j = 0; j < sheet->width; j++) {
        axes->samples[j] &= j >= first && (!most || (j >= start && j < end));
    }
    axes->count = most ? axes->count : all;
}

/* Some of the samples' cells, column by column, less each column's mean. */
typedef struct excerpt {
    int rows, first, end; /* the samples from `first` to `end` are still in */
    int *columns;
    double *cells, *means, *consensus, *spare;
} excerpt;

static void take_cells(const prc_sheet *sheet, prc_axes *axes, excerpt *e)
{
    double low = INFINITY, least = INFINITY, high = -INFINITY;
    bool whole = true;
    int zeros = 0;
    for (int j = 0; j < sheet->width; j++) {
        for (int k = 0; k < e->rows && axes->samples[j]; k++) {
            const double x = sheet->columns[j].numbers[(size_t)k * sheet->rows / e->rows];
            e->cells[(size_t)e->end * e->rows + k] = isfinite(x) ? x : NAN;
            low = x < low ? x : low, high = x > high ? x : high;
            least = x > 0 && x < least ? x : least;
            whole &= !(x > floor(x));
            zeros += x == 0;
        }
        e->columns[e->end] = j;
        e->end += axes->samples[j];
    }
    const bool sparse = 2.0 * zeros > (double)e->rows * e->end && high > 1;
    const bool amounts = low >= 0 && (high > PRC_LARGEST_LOG || sparse);
    axes->categories = whole && high - low < PRC_MOST_CATEGORIES && !sparse;
    for (int m = 0; m < e->end; m++) {
        double *x = e->cells + (size_t)m * e->rows, sum = 0, filled = 0;
        for (int k = 0; k < e->rows; k++) {
            x[k] = amounts ? log(x[k] + least) : x[k];
            sum += isnan(x[k]) ? 0 : x[k];
            filled += !isnan(x[k]);
        }
        e->means[m] = sum / fmax(filled, 1);
        for (int k = 0; k < e->rows; k++) {
            x[k] = isnan(x[k]) ? 0 : x[k] - e->means[m];
        }
    }
}

/* Each row's mean over the middle half of the samples, which are surely no annotations. */
static void find_consensus(const excerpt *e, int margin)
{
    memset(e->consensus, 0, (size_t)e->rows * sizeof(double));
    for (int m = e->first + margin; m < e->end - margin; m++) {
        prc_vector()->axpy((size_t)e->rows, 1.0 / (e->end - e->first - 2 * margin),
                           e->cells + (size_t)m * e->rows, e->consensus);
    }
}

static double distance_from_consensus(const excerpt *e, int m, double centre)
{
    double sum = 0;
    for (int k = 0; k < e->rows; k++) {
        sum += pow(e->cells[(size_t)m * e->rows + k] + e->means[m] - centre - e->consensus[k], 2);
    }
    return sqrt(sum / e->rows);
}

/* A column at either end whose name is like no neighbour's, and that is called a property or lies
 * three times as far from the samples' mean as they do. */
static bool is_annotation(const prc_sheet *sheet, const excerpt *e, int m, int step, double centre,
                          double usual)
{
    const char *name = sheet->columns[e->columns[m]].name;
    return e->end - e->first > FEWEST_SAMPLES &&
           (prc_names_properties(name) ||
            (!prc_names_share_stem(name, sheet->columns[e->columns[m + step]].name) &&
             e->rows >= 2 * FEWEST_SAMPLES && distance_from_consensus(e, m, centre) > 3 * usual));
}

static void trim_annotations(const prc_sheet *sheet, excerpt *e, prc_axes *axes)
{
    const size_t count = (size_t)e->end;
    find_consensus(e, e->end / 4);
    memcpy(e->spare, e->means, count * sizeof(double));
    const double centre = gsl_stats_select(e->spare, 1, count, count / 2);
    for (int m = 0; m < e->end; m++) {
        e->spare[m] = distance_from_consensus(e, m, centre);
    }
    const double usual = gsl_stats_select(e->spare, 1, count, count / 2);
    while (is_annotation(sheet, e, e->first, 1, centre, usual)) {
        axes->samples[e->columns[e->first++]] = false;
    }
    while (is_annotation(sheet, e, e->end - 1, -1, centre, usual)) {
        axes->samples[e->columns[--e->end]] = false;
    }
    axes->count = e->end - e->first;
}

static void split_variance(const excerpt *e, prc_axes *axes)
{
    const int count = e->end - e->first;
    double squares = 0;
    find_consensus(e, 0);
    for (int m = e->first; m < e->end; m++) {
        squares += pow(distance_from_consensus(e, m, e->means[m]), 2);
    }
    axes->residual = squares / (count - 1) * e->rows / (e->rows - 1);
    axes->between_rows =
        gsl_stats_variance(e->consensus, 1, (size_t)e->rows) - axes->residual / count;
    axes->between_columns =
        gsl_stats_variance(e->means + e->first, 1, (size_t)count) - axes->residual / e->rows;
}

precisio_status prc_axes_find_samples(const prc_sheet *sheet, prc_axes *axes)
{
    axes->samples = PRC_NEW(sheet->pool, bool, sheet->width);
    if (!axes->samples) {
        return PRC_NO_MEMORY(sheet->context);
    }
    if (sheet->listed) {
        for (int j = 1; j < sheet->width; j++) {
            axes->samples[j] = true;
        }
        axes->count = sheet->width - 1;
        return PRECISIO_OK;
    }
    axes->count = prc_export_find_quantities(sheet, axes->samples);
    axes->quantities =
        axes->count >= (prc_export_has_samples_in_columns(sheet) ? 1 : FEWEST_SAMPLES);
    if (!axes->quantities) {
        choose_run(sheet, axes);
    }
    prc_pool pool = {0};
    const int rows = sheet->rows < ROWS_TO_MEASURE ? sheet->rows : ROWS_TO_MEASURE;
    excerpt e = {.rows = rows,
                 .columns = PRC_NEW(&pool, int, axes->count + 1),
                 .cells = PRC_NEW(&pool, double, (size_t)rows * axes->count),
                 .means = PRC_NEW(&pool, double, axes->count),
                 .consensus = PRC_NEW(&pool, double, rows),
                 .spare = PRC_NEW(&pool, double, axes->count)};
    const precisio_status status = PRC_CHECK(sheet->context, &pool);
    if (status == PRECISIO_OK && axes->count >= FEWEST_SAMPLES && rows >= 2) {
        take_cells(sheet, axes, &e);
        if (axes->names >= 0 && !axes->quantities) {
            trim_annotations(sheet, &e, axes);
        }
        if (!axes->categories && rows >= 2 * FEWEST_SAMPLES) {
            split_variance(&e, axes);
        }
    }
    prc_pool_free(&pool);
    return status;
}
