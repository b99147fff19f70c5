/* Rows that are no samples: units, remarks, properties and summaries. A row that the user or the
 * file lists as a sample is one, and a row is a summary only if its numbers show it. */
#include <string.h>

#include <gsl/gsl_statistics_double.h>

#include "base/moments.h"
#include "base/phrase.h"
#include "table/cell.h"
#include "table/doubts.h"
#include "table/exports.h"

enum {
    EDGE_ROWS = 12, /* at the head and at the foot, where a summary needs no known title */
    COLUMNS_TO_ASK = 40,
    FEWEST_OTHERS = 5
};

static const char PROPERTIES[] = "m/z|mass to charge|retention time|retention index|rt (min)|lod|"
                                 "loq|lloq|limit of detection|detection limit";

enum { SUM, MEAN, MEDIAN, LEAST, MOST, DEVIATION, STATISTICS };
/* Those of each statistic, and then of the ones that are not worked out. */
static const char *const TITLES[STATISTICS + 1] = {"total|totals|total:|grand total|sum",
                                                   "mean|average|avg",
                                                   "median",
                                                   "min|minimum",
                                                   "max|maximum",
                                                   "sd|std|stdev|std dev",
                                                   "subtotal|variance|se|sem|cv|rsd|n|rt|mz"};

precisio_status prc_sheet_leave_out(prc_sheet *sheet,
                                    bool (*test)(const prc_sheet *, const void *, int row),
                                    const void *argument, const char *reason)
{
    int *rows = PRC_NEW(sheet->pool, int, sheet->rows), count = 0;
    for (int i = 0; rows && i < sheet->rows; i++) {
        if (sheet->member[i] >= 0 && test(sheet, argument, i)) {
            sheet->member[i] = -1;
            sheet->reasons[i] = reason;
            rows[count++] = i;
        }
    }
    if (count > 0) {
        prc_note(sheet->context, "Left out %d %s%s %s: %s.", count,
                 sheet->transposed ? "sample" : "row", prc_plural((size_t)count), reason,
                 prc_sheet_places(sheet, rows, count));
    }
    return PRC_CHECK(sheet->context, sheet->pool);
}

/* Whether the row has words where numbers belong, and no number. */
static bool is_remark(const prc_sheet *sheet, const void *unused, int row)
{
    (void)unused;
    int words = 0;
    for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        if (!c->numeric || c->aside) {
            continue;
        }
        const char *word = prc_sheet_word(c, row);
        /* A unit can be 1, but a row of units has few such cells. */
        const bool unit = c->numbers[row] == 1 && row == 0 && c->texts;
        /* A word may be a number with the other decimal mark, which is reported later. */
        if (prc_sheet_is_below(c, row) || (!isnan(c->numbers[row]) && !unit) ||
            (word && prc_cell_survey(word, '.', &(prc_marks){0}, &(double){0}))) {
            return false;
        }
        words += unit ? -2 : word != NULL;
    }
    return words > 0;
}

/* What is known of a row. A suspect is no part of the body, whose summary it may be. */
typedef enum standing { DECLARED, UNKNOWN, SUSPECT, NO_SAMPLE } standing;

typedef struct search {
    const prc_sheet *sheet;
    standing *standings;
    int *rows, count; /* of the body */
    double *x;
} search;

/* How many columns were asked, in how many the row's cell is each statistic of the body, and in how
 * many of those this could hardly be chance. */
typedef struct verdicts {
    int asked, agree[STATISTICS], telling[STATISTICS];
} verdicts;

/* Half a unit in the last decimal place, or the error of adding up. */
static double rounding_of(double x)
{
    double unit = 1;
    while (unit > 1e-9 * fabs(x) && fabs(x / unit - round(x / unit)) > 1e-6) {
        unit /= 10;
    }
    return 0.51 * unit;
}

static void ask_column(const search *body, const double *numbers, int row, verdicts *v)
{
    const double x = numbers[row];
    const double rounding = rounding_of(x);
    double s[STATISTICS] = {[LEAST] = INFINITY, [MOST] = -INFINITY};
    size_t count = 0, ties = 0, lower = 0, higher = 0;
    for (int k = 0; k < body->count; k++) {
        const double other = numbers[body->rows[k]];
        if (isfinite(other)) {
            body->x[count++] = other;
            s[SUM] += other;
            s[LEAST] = other < s[LEAST] ? other : s[LEAST];
            s[MOST] = other > s[MOST] ? other : s[MOST];
            ties += other == x;
            lower += x - other > rounding;
            higher += other - x > rounding;
        }
    }
    if (count < FEWEST_OTHERS) {
        return;
    }
    s[MEAN] = s[SUM] / (double)count;
    const bool central = 2 * lower <= count && 2 * higher <= count; /* else it is not the median */
    s[MEDIAN] = central ? gsl_stats_median(body->x, 1, count) : NAN;
    prc_center((int)count, body->x);
    s[DEVIATION] = prc_norm((int)count, body->x) / sqrt((double)count - 1);
    const bool outside = x < s[LEAST] || x > s[MOST];
    for (int k = 0; k < STATISTICS; k++) {
        const bool agrees =
            fabs(x - s[k]) <= (k == SUM ? fmax(rounding, 1e-3 * fabs(x)) : rounding);
        v->agree[k] += agrees;
        v->telling[k] +=
            agrees &&
            (k == SUM ? outside : rounding < 0.05 * s[DEVIATION] && 10 * ties <= count + 10);
    }
    v->asked++;
}

/* The place in TITLES of the row's title, or -1. */
static int titled_as(const prc_sheet *sheet, int row)
{
    const char *title = prc_sheet_title(sheet, row);
    int k = title ? STATISTICS : -1;
    while (k >= 0 && !prc_cell_is_one_of(title, TITLES[k])) {
        k--;
    }
    return k;
}

static bool is_property(const prc_sheet *sheet, int row)
{
    const char *title = prc_sheet_title(sheet, row);
    return title && prc_cell_is_one_of(title, PROPERTIES);
}

/* A short title may also be a person's or a place's. */
static bool is_plainly_titled(const prc_sheet *sheet, int row)
{
    return titled_as(sheet, row) >= 0 && strlen(prc_sheet_title(sheet, row)) > 3;
}

/* Whether the row is one statistic of the body in four columns of five. Unless its title names that
 * statistic, several of those must be beyond chance. */
static bool is_summary(const search *body, int row)
{
    const prc_sheet *sheet = body->sheet;
    const int named = titled_as(sheet, row);
    verdicts v = {0};
    bool possible = true, sure = false;
    for (int j = 0; j < sheet->width && v.asked < COLUMNS_TO_ASK && possible; j++) {
        const prc_sheet_column *column = &sheet->columns[j];
        if (column->numeric && !column->aside && isfinite(column->numbers[row]) &&
            !prc_sheet_is_below(column, row)) {
            ask_column(body, column->numbers, row, &v);
        }
        possible = sure = false;
        for (int k = 0; k < STATISTICS; k++) {
            const int misses = v.asked - v.agree[k] - v.asked / 5;
            possible |= misses <= 1; /* a column may number the rows */
            sure |= (misses <= 1 && v.telling[k] >= (k == SUM ? 2 : 4)) ||
                    (k == named && misses <= 0 && v.asked >= 2);
        }
    }
    return sure;
}

/* A row with a row in --samples, or with a group that it shares, is a sample. */
static precisio_status find_declared(const prc_sheet *sheet, standing *standings)
{
    precisio_status status = PRECISIO_OK;
    for (int i = 0; i < sheet->rows; i++) {
        standings[i] =
            sheet->listed || (sheet->joined && sheet->joined[i] >= 0) ? DECLARED : UNKNOWN;
    }
    for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        prc_levels levels;
        if (!(c->uses & (PRC_GROUPS | PRC_SUBJECTS))) {
            continue;
        }
        PRC_TRY(prc_sheet_levels(sheet, c, &levels));
        for (int i = 0; i < sheet->rows; i++) {
            if (levels.of_row[i] >= 0 && levels.sizes[levels.of_row[i]] > 1) {
                standings[i] = DECLARED;
            }
        }
    }
done:
    return status;
}

/* Suspects the rows with such a title, unless they are so many that it is a label. The rest are the
 * body. */
static void find_titled(search *body)
{
    const prc_sheet *sheet = body->sheet;
    int titled[EDGE_ROWS + 1], count = 0;
    for (int i = 0; i < sheet->rows && count <= EDGE_ROWS; i++) {
        titled[count] = i;
        count += sheet->member[i] >= 0 && body->standings[i] == UNKNOWN &&
                 (is_property(sheet, i) || titled_as(sheet, i) >= 0);
    }
    for (int k = 0; k < count && count <= EDGE_ROWS; k++) {
        int alike = 0;
        for (int m = 0; m < count; m++) {
            alike += prc_label_compare(prc_sheet_title(sheet, titled[k]),
                                       prc_sheet_title(sheet, titled[m])) == 0;
        }
        const bool label = alike > 1 && !is_plainly_titled(sheet, titled[k]);
        body->standings[titled[k]] = label ? UNKNOWN : SUSPECT;
    }
    for (int i = 0; i < sheet->rows; i++) {
        body->rows[body->count] = i;
        body->count += sheet->member[i] >= 0 && body->standings[i] != SUSPECT;
    }
}

/* Takes a block of rows off one end of the body, if its innermost is a summary of the rest. */
static void trim_block(search *body, bool head)
{
    int block = 0;
    for (int k = 1; k <= EDGE_ROWS && body->count - k >= FEWEST_OTHERS; k++) {
        const search rest = {body->sheet, NULL, body->rows + (head ? k : 0), body->count - k,
                             body->x};
        const int row = body->rows[head ? k - 1 : rest.count];
        if (body->standings[row] == DECLARED) {
            break;
        }
        block = is_summary(&rest, row) ? k : block;
    }
    for (int k = 0; k < block; k++) {
        body->standings[body->rows[head ? k : body->count - 1 - k]] = SUSPECT;
    }
    body->rows += head ? block : 0;
    body->count -= block;
}

static bool is_no_sample(const prc_sheet *sheet, const void *standings, int row)
{
    (void)sheet;
    return ((const standing *)standings)[row] == NO_SAMPLE;
}

/* A suspect that is no summary stays, unless its title or its company speaks against it. */
static precisio_status judge_suspects(const search *body)
{
    const prc_sheet *sheet = body->sheet;
    const char **titles = PRC_NEW(sheet->pool, const char *, sheet->rows);
    int summaries = 0, count = 0;
    for (int i = 0; i < sheet->rows; i++) {
        if (body->standings[i] == SUSPECT && (is_property(sheet, i) || is_summary(body, i))) {
            body->standings[i] = NO_SAMPLE;
            summaries++;
        }
    }
    for (int i = 0; titles && i < sheet->rows && !sheet->options->no_checks; i++) {
        titles[count] = prc_sheet_title(sheet, i);
        count += body->standings[i] == SUSPECT && titles[count] &&
                 (summaries > 0 || is_plainly_titled(sheet, i));
    }
    if (count == 0) {
        return PRC_CHECK(sheet->context, sheet->pool);
    }
    const char *message = prc_phrase(
        sheet->pool,
        "the row%s %s may describe the columns, but no statistic of the others gives %s numbers: "
        "give --drop %s, or --no-checks for samples",
        prc_plural((size_t)count), prc_phrase_names(sheet->pool, titles, (size_t)count, 4),
        count == 1 ? "its" : "their", prc_argument(sheet->pool, titles, count));
    return prc_sheet_doubt(
        sheet, (prc_doubt){message,
                           NULL,
                           {{"drop", prc_list(sheet->pool, titles, count)}, {"no-checks", NULL}}});
}

precisio_status prc_sheet_skip_remarks(prc_sheet *sheet)
{
    precisio_status status;
    search body = {.sheet = sheet,
                   .standings = PRC_NEW(sheet->pool, standing, sheet->rows),
                   .rows = PRC_NEW(sheet->pool, int, sheet->rows),
                   .x = PRC_NEW(sheet->pool, double, sheet->rows)};
    PRC_TRY(prc_sheet_leave_out(sheet, is_remark, NULL, "with text in place of every number"));
    PRC_TRY(prc_export_read_survey(sheet));
    PRC_TRY(find_declared(sheet, body.standings));
    find_titled(&body);
    trim_block(&body, false);
    trim_block(&body, true);
    PRC_TRY(judge_suspects(&body));
    status = prc_sheet_leave_out(sheet, is_no_sample, body.standings,
                                 "describing the columns, and no sample");
done:
    return status;
}
