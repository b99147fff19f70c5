#include "io/report/rows.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/sort.h"
#include "io/numbering.h"

/* Sets a score for each row. The rows that score highest are kept, and none with minus infinity. */
typedef void score_rows(prc_pool *pool, const precisio_value *table, size_t rows, double *scores);

/* 0 where the table has no such column, or the cell is missing. */
static double number_at(const precisio_value *table, const char *name, size_t row)
{
    const precisio_value *column = precisio_value_get(table, name);
    return column && column->numbers && !isnan(column->numbers[row]) ? column->numbers[row] : 0;
}

const char *prc_report_text(const precisio_value *table, const char *name, size_t row)
{
    const precisio_value *column = precisio_value_get(table, name);
    return column && column->texts && column->texts[row] ? column->texts[row] : "";
}

/* Whether the row has the same text as the one before it. */
static bool repeats(const precisio_value *table, const char *name, size_t row)
{
    return row > 0 &&
           strcmp(prc_report_text(table, name, row), prc_report_text(table, name, row - 1)) == 0;
}

static void score_first(prc_pool *pool, const precisio_value *table, size_t rows, double *scores)
{
    (void)pool, (void)table;
    for (size_t row = 0; row < rows; row++) {
        scores[row] = -(double)row;
    }
}

/* Equal sizes go by their order, so that some are always kept. */
static void score_largest(prc_pool *pool, const precisio_value *table, size_t rows, double *scores)
{
    (void)pool;
    for (size_t row = 0; row < rows; row++) {
        const double difference = number_at(table, "pcor_a", row) - number_at(table, "pcor_b", row);
        scores[row] = fabs(number_at(table, "pcor", row)) + fabs(difference) +
                      fabs(number_at(table, "effect", row)) + number_at(table, "strength", row) -
                      1e-12 * (double)row;
    }
}

static void score_ranked(prc_pool *pool, const precisio_value *table, size_t rows, double *scores)
{
    (void)pool;
    for (size_t row = 1; row < rows; row++) {
        const bool continues = repeats(table, "rule", row) && repeats(table, "group", row);
        scores[row] = continues ? scores[row - 1] - 1 : 0;
    }
}

typedef struct curve {
    float peak, last;
} curve;

/* Gives each row the number of its pair's curve. */
static size_t *find_curves(prc_pool *pool, const precisio_value *table, size_t rows)
{
    size_t *places = PRC_NEW(pool, size_t, rows);
    prc_numbering names = {.pool = pool}, pairs = {.pool = pool};
    for (size_t row = 0; !pool->failed && row < rows; row++) {
        char pair[32];
        const int source = prc_numbering_add(&names, prc_report_text(table, "source", row));
        const int target = prc_numbering_add(&names, prc_report_text(table, "target", row));
        snprintf(pair, sizeof pair, "%d %d", source, target);
        places[row] = (size_t)prc_numbering_add(&pairs, pair);
    }
    return places;
}

static void score_curves(prc_pool *pool, const precisio_value *table, size_t rows, double *scores)
{
    const size_t *places = find_curves(pool, table, rows);
    curve *curves = PRC_NEW(pool, curve, rows);
    double last_delta = 0;
    for (size_t row = 0; row < rows; row++) {
        last_delta = fmax(last_delta, number_at(table, "delta", row));
    }
    for (size_t row = 0; !pool->failed && row < rows; row++) {
        curve *own = &curves[places[row]];
        const float size = (float)fabs(number_at(table, "pcor", row));
        own->peak = fmaxf(own->peak, size);
        own->last = number_at(table, "delta", row) == last_delta ? size : own->last;
    }
    for (size_t row = 0; !pool->failed && row < rows; row++) {
        const curve *own = &curves[places[row]];
        scores[row] = own->peak + 2 * (own->peak - own->last);
    }
}

/* A factor's rows have all variables for one group after another. */
static void score_ties(prc_pool *pool, const precisio_value *table, size_t rows, double *scores)
{
    double *keys = PRC_NEW(pool, double, rows);
    int *order = PRC_NEW(pool, int, 2 * rows);
    for (size_t first = 0, end = 0; !pool->failed && first < rows; first = end) {
        const double factor = number_at(table, "factor", first);
        size_t p = 0;
        for (; end < rows && number_at(table, "factor", end) == factor; end++) {
            p += end == first || (p == end - first && repeats(table, "group", end));
            keys[first + (end - first) % p] -= fabs(number_at(table, "tie", end));
        }
        prc_sort_order(p, keys + first, order, order + p);
        for (size_t rank = 0; rank < p; rank++) {
            for (size_t row = first + (size_t)order[rank]; row < end; row += p) {
                scores[row] = -(double)rank;
            }
        }
    }
}

/* The levels take turns, so that many modules cannot crowd out the variables. */
static void score_tests(prc_pool *pool, const precisio_value *table, size_t rows, double *scores)
{
    int *order = PRC_NEW(pool, int, 2 * rows);
    double places[2] = {0};
    for (size_t row = 0; row < rows; row++) {
        const bool whole = strcmp(prc_report_text(table, "level", row), "network") == 0;
        scores[row] = whole ? -1 : number_at(table, "p_value", row);
    }
    if (order) {
        prc_sort_order(rows, scores, order, order + rows);
    }
    for (size_t k = 0; order && k < rows; k++) {
        const bool variable =
            strcmp(prc_report_text(table, "level", (size_t)order[k]), "variable") == 0;
        scores[order[k]] = places[variable]--;
    }
}

static void score_undecided(prc_pool *pool, const precisio_value *table, size_t rows,
                            double *scores)
{
    (void)pool;
    for (size_t row = 0; row < rows; row++) {
        const double probability = number_at(table, "probability", row);
        const bool undecided = strcmp(prc_report_text(table, "evidence", row), "undecided") == 0;
        scores[row] = undecided && probability > 0 ? probability : -INFINITY;
    }
}

/* Each member is compared in turn with all that follow it. A row goes by the later of its two. */
static void score_leaders(prc_pool *pool, const precisio_value *table, size_t rows, double *scores)
{
    (void)pool;
    for (size_t row = 0, first = 0, second = 0; row < rows; row++) {
        const bool continues = repeats(table, "variable", row) && repeats(table, "source", row) &&
                               repeats(table, "target", row);
        const bool same_group = repeats(table, "group", row);
        first = same_group ? first + !continues : 0;
        second = same_group && continues ? second + 1 : first + 1;
        scores[row] = -(double)second;
    }
}

static int descending(const void *one, const void *other)
{
    const double a = *(const double *)one;
    const double b = *(const double *)other;
    return (a < b) - (a > b);
}

const bool *prc_report_choose(prc_pool *pool, const precisio_value *table, size_t most,
                              prc_preference preference)
{
    static score_rows *const SCORERS[] = {
        [PRC_KEEP_FIRST] = score_first,         [PRC_KEEP_LARGEST] = score_largest,
        [PRC_KEEP_RANKED] = score_ranked,       [PRC_KEEP_CURVES] = score_curves,
        [PRC_KEEP_TIES] = score_ties,           [PRC_KEEP_TESTS] = score_tests,
        [PRC_KEEP_UNDECIDED] = score_undecided, [PRC_KEEP_LEADERS] = score_leaders};
    const size_t rows = prc_report_rows(table);
    if (preference == PRC_KEEP_ALL || (rows <= most && preference != PRC_KEEP_UNDECIDED)) {
        return NULL;
    }
    double *scores = PRC_NEW(pool, double, rows);
    bool *kept = PRC_NEW(pool, bool, rows);
    if (pool->failed) {
        return NULL;
    }
    SCORERS[preference](pool, table, rows, scores);
    double *sorted = PRC_NEW(pool, double, rows + 1);
    size_t count = 0;
    for (size_t row = 0; sorted && row < rows; row++) {
        sorted[count] = scores[row];
        count += scores[row] > -INFINITY;
    }
    if (count > most) {
        qsort(sorted, count, sizeof *sorted, descending);
    }
    for (size_t row = 0; row < rows; row++) {
        kept[row] = scores[row] > (count > most ? sorted[most] : -INFINITY);
    }
    return kept;
}
