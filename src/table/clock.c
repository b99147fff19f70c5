#include "table/clock.h"

#include <string.h>

#include "base/phrase.h"
#include "base/quantile.h"
#include "base/sort.h"
#include "table/cell.h"
#include "table/doubts.h"

/* After more missed prompts than this, little is left of the row before, and a new run starts. */
enum { MOST_MISSED = 2 };

/* Words for waves, in their order. */
static const char *const WAVES[] = {"first|pre|pretest|pre-test|before|baseline",
                                    "second|post|posttest|post-test|after",
                                    "third|followup|follow-up|follow up", "fourth", "fifth"};

/* A number, a date, a time of day, a word for a wave, or a number after a word that every row has,
 * as in T0 and T1. */
static bool read_time(const prc_sheet_column *column, int row, const char **word, double *time)
{
    const char *text = column->texts ? column->texts[row] : NULL;
    char dated[32] = "1970-01-01 ";
    *time = column->numbers[row];
    if (!isnan(*time) || !text || prc_cell_date(text, time) ||
        prc_cell_date(strncat(dated, text, sizeof dated - strlen(dated) - 1), time)) {
        return isfinite(*time);
    }
    for (size_t k = 0; k < sizeof WAVES / sizeof *WAVES; k++) {
        if (prc_cell_is_one_of(text, WAVES[k])) {
            *time = (double)k;
            return true;
        }
    }
    const size_t length = strcspn(text, "0123456789");
    *word = *word ? *word : text;
    return length > 0 && length == strcspn(*word, "0123456789") &&
           strncmp(text, *word, length) == 0 && prc_cell_number(text + length, '.', time);
}

int prc_clock_read(const prc_sheet *sheet, const prc_sheet_column *column, double *times)
{
    const char *word = NULL;
    for (int i = 0; i < sheet->rows; i++) {
        if (sheet->member[i] >= 0 && !read_time(column, i, &word, &times[i])) {
            return i;
        }
    }
    return -1;
}

typedef struct extent {
    double low, high, least_gap;
} extent;

/* Of the numbers in the rows in use. `keys` holds one for each row, and `order` two. */
static extent measure(const prc_sheet *sheet, const double *x, double *keys, int *order)
{
    size_t count = 0;
    for (int i = 0; i < sheet->rows; i++) {
        keys[count] = x[i];
        count += sheet->member[i] >= 0;
    }
    prc_sort_order(count, keys, order, order + count);
    extent e = {keys[order[0]], keys[order[count - 1]], INFINITY};
    for (size_t k = 1; k < count; k++) {
        const double gap = keys[order[k]] - keys[order[k - 1]];
        e.least_gap = gap > 0 ? fmin(e.least_gap, gap) : e.least_gap;
    }
    e.least_gap = isinf(e.least_gap) ? 1 : e.least_gap;
    return e;
}

precisio_status prc_clock_join(const prc_sheet *sheet, const prc_clock *clock)
{
    double *keys = PRC_NEW(sheet->pool, double, sheet->rows);
    int *order = PRC_NEW(sheet->pool, int, 2 * (size_t)sheet->rows);
    if (!order) {
        return PRC_NO_MEMORY(sheet->context);
    }
    const extent days = measure(sheet, clock->days, keys, order);
    const extent within = measure(sheet, clock->times, keys, order);
    const double length = (within.high - within.low + within.least_gap) / days.least_gap;
    for (int i = 0; i < sheet->rows; i++) {
        clock->times[i] += (clock->days[i] - days.low) * length - within.low;
    }
    return PRECISIO_OK;
}

/* Writes each row's place among those of its subject. One that is left out keeps its place. */
static precisio_status count_rows(const prc_sheet *sheet, double *times)
{
    double *counts = PRC_NEW(sheet->pool, double, sheet->subject_count + 1);
    for (int i = 0, passed = 0; counts && i < sheet->rows; i++) {
        passed++;
        if (sheet->member[i] >= 0) {
            double *count = &counts[sheet->subject ? sheet->subject[i] + 1 : 0];
            times[i] = *count += *count > 0 ? passed : 1;
            passed = 0;
        }
    }
    return PRC_CHECK(sheet->context, sheet->pool);
}

static precisio_status read_column(const prc_sheet *sheet, const prc_sheet_column *column,
                                   double *times)
{
    const int row = prc_clock_read(sheet, column, times);
    return row < 0 ? PRECISIO_OK
                   : PRC_REFUSE(sheet->context,
                                "%s, column %s: %s is not a time. --time takes numbers, or dates "
                                "such as 2024-03-09 and 2024-03-09 14:30",
                                prc_sheet_place(sheet, row),
                                prc_phrase_quote(sheet->pool, column->name),
                                prc_phrase_quote(sheet->pool, prc_sheet_label(sheet, column, row)));
}

precisio_status prc_clock_set(prc_sheet *sheet, prc_clock *clock)
{
    precisio_status status;
    sheet->time = clock->times;
    clock->days = sheet->days ? clock->days : NULL;
    PRC_TRY(sheet->clock ? read_column(sheet, sheet->clock, clock->times)
                         : count_rows(sheet, clock->times));
    if (sheet->days) {
        PRC_TRY(read_column(sheet, sheet->days, clock->days));
        status = prc_clock_join(sheet, clock);
    }
done:
    return status;
}

static precisio_status refuse_tie(const prc_sheet *sheet, const prc_clock *clock, const int *rows)
{
    const char *name = prc_sheet_title(sheet, *rows);
    return PRC_REFUSE(
        sheet->context, "%s have the same time, so their order is not known: %scorrect it%s",
        prc_sheet_places(sheet, rows, 2),
        clock->days ? "" : "name the prompts within a day too, as in --time DAY,PROMPT; or ",
        !sheet->subject ? "; or if they are of different people, give --subject"
        : name ? prc_phrase(sheet->pool, "; or leave out the rows of that name with --drop %s",
                            prc_argument(sheet->pool, &name, 1))
               : "");
}

static void note_gaps(const prc_sheet *sheet, size_t missed, size_t breaks)
{
    if (missed > 0) {
        prc_note(sheet->context, "Took the gaps in time for %zu missed row%s, which %s drawn.",
                 missed, prc_plural(missed), missed == 1 ? "is" : "are");
    }
    if (breaks > 0) {
        prc_note(sheet->context, "No lag crosses the %zu night%s or long gap%s.", breaks,
                 prc_plural(breaks), prc_plural(breaks));
    }
}

/* The usual gap between rows that follow each other directly: the mean of those below twice the
 * lower quartile. That holds with most prompts missed, and with times that are drawn at random. */
static double find_step(int count, double *gaps)
{
    const double limit = 1.99 * prc_quantile(count, gaps, 0.25);
    double sum = 0, close = 0;
    for (int k = 0; k < count; k++) {
        sum += gaps[k] < limit ? gaps[k] : 0;
        close += gaps[k] < limit;
    }
    return sum / close;
}

precisio_status prc_clock_find_steps(prc_sheet *sheet, const prc_clock *clock)
{
    precisio_status status;
    prc_arrangement a;
    const double *times = clock->times, *days = clock->days;
    int *steps = PRC_NEW(sheet->pool, int, sheet->rows), count = 0;
    double *gaps = PRC_NEW(sheet->pool, double, sheet->rows);
    size_t missed = 0, breaks = 0;
    PRC_TRY(prc_sheet_arrange(sheet, sheet->subject, times, &a));
    for (const int *row = a.rows + 1; row < a.rows + a.count; row++) {
        if (a.set[*row] == a.set[row[-1]] && times[*row] == times[row[-1]]) {
            return refuse_tie(sheet, clock, row - 1);
        }
        if (a.set[*row] == a.set[row[-1]] && (!days || days[*row] == days[row[-1]])) {
            gaps[count++] = times[*row] - times[row[-1]];
            steps[*row] = 1;
        }
    }
    sheet->step = count > 0 ? find_step(count, gaps) : 1;
    for (const int *row = a.rows + 1; row < a.rows + a.count; row++) {
        const double gap = fmax(round((times[*row] - times[row[-1]]) / sheet->step), 1);
        steps[*row] = steps[*row] && gap <= MOST_MISSED + 1 ? (int)gap : 0;
        missed += steps[*row] > 1 ? steps[*row] - 1 : 0;
        breaks += steps[*row] == 0 && a.set[*row] == a.set[row[-1]];
    }
    sheet->steps = steps;
    sheet->missed = missed;
    sheet->breaks = breaks;
    note_gaps(sheet, missed, breaks);
done:
    return status;
}
