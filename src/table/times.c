/* Rows that follow each other in time: the column that says so, and the evidence without one. */
#include "base/phrase.h"
#include "table/cell.h"
#include "table/clock.h"

/* A row remembers the one before it when that correlation is so many standard errors above the
 * least. Sorting gives that too, but seldom a sure one. */
static const double CLEAR = 2, LEAST_MEMORY = 0.2, SURE_MEMORY = 0.75;
enum { MOST_CLOCKS = 4 };
enum { SHORTEST_RUN = 4 }; /* on average, of a label that sorts the rows */

static bool is_clock(const prc_sheet *sheet, const prc_sheet_column *column)
{
    const char *text = column->texts ? column->texts[sheet->rows / 2] : NULL;
    return column->role == PRC_LABEL && !column->uses &&
           (prc_names_occasions(column->name) || prc_names_dates(column->name) ||
            (text && prc_cell_date(text, &(double){0})));
}

/* Numbers the runs of rows that agree in every label by which the table is sorted. */
static const int *find_runs(const prc_sheet *sheet)
{
    int *runs = PRC_NEW(sheet->pool, int, sheet->rows);
    bool *starts = PRC_NEW(sheet->pool, bool, sheet->rows);
    for (const prc_sheet_column *c = sheet->columns; starts && c < sheet->columns + sheet->width;
         c++) {
        int changes = 0;
        if ((c->role != PRC_LABEL && c->role != PRC_COVARIATE) || c->content == PRC_OCCASIONS) {
            continue;
        }
        for (int i = 1; i < sheet->rows; i++) {
            changes += starts[i] = !prc_sheet_agree(c, i - 1, i);
        }
        for (int i = 1; i < sheet->rows && changes * SHORTEST_RUN < sheet->rows; i++) {
            runs[i] |= starts[i];
        }
    }
    for (int i = 1; starts && i < sheet->rows; i++) {
        runs[i] += runs[i - 1];
    }
    return runs;
}

/* `*memory` is the correlation of neighbouring rows, or 0 unless that is clear and the times, which
 * may be NULL, leave no doubt of the order. With no times or subjects the table may be merely
 * sorted, and its rows then scatter afresh about a level; those of a series go on from the last.
 * With times it is enough that some variables remember, as those with a trend or a season do. */
static precisio_status measure_memory(const prc_sheet *sheet, const double *times, double *memory)
{
    precisio_status status;
    prc_arrangement a;
    prc_likeness near;
    *memory = 0;
    PRC_TRY(prc_sheet_arrange(sheet, sheet->subject || times ? sheet->subject : find_runs(sheet),
                              times, &a));
    if (a.tied) {
        return status;
    }
    PRC_TRY(prc_sheet_likeness(sheet, &a, PRC_OF_NEIGHBOURS, &near));
    near.correlation = times ? fmax(near.correlation, near.of_some) : near.correlation;
    *memory = near.correlation > LEAST_MEMORY + CLEAR * near.error ? near.correlation : 0;
    if (*memory > 0 && !times && !sheet->subject) {
        prc_likeness steps;
        PRC_TRY(prc_sheet_likeness(sheet, &a, PRC_OF_STEPS, &steps));
        const double carried = 1 + 2 * steps.correlation; /* of one row into the next */
        const bool moves = carried > LEAST_MEMORY + fmin(LEAST_MEMORY, CLEAR * 2 * steps.error);
        *memory = isfinite(steps.error) && (moves || *memory > SURE_MEMORY) ? *memory : 0;
    }
done:
    return status;
}

/* Tries a column of times alone or, if `days` is another, within those. */
static precisio_status try_clock(prc_sheet *sheet, prc_sheet_column *days, prc_sheet_column *times,
                                 const prc_clock *clock, double *memory)
{
    precisio_status status = PRECISIO_OK;
    const prc_clock tried = {clock->times, days == times ? NULL : clock->days};
    if (prc_clock_read(sheet, times, clock->times) >= 0 ||
        prc_clock_read(sheet, days, clock->days) >= 0) {
        return status;
    }
    PRC_TRY(tried.days ? prc_clock_join(sheet, &tried) : PRECISIO_OK);
    PRC_TRY(measure_memory(sheet, tried.times, memory));
    if (*memory > 0) {
        prc_sheet_cast(days, PRC_TIME, "no lag crosses a change in it");
        prc_sheet_cast(times, PRC_TIME, "the rows are a series in its order");
        sheet->clock = times;
        sheet->days = tried.days ? days : NULL;
    }
done:
    return status;
}

/* How often a column changes from one row to the next. Days do so less than their prompts. */
static int count_changes(const prc_sheet *sheet, const prc_sheet_column *column)
{
    int changes = 0;
    for (int i = 1; i < sheet->rows; i++) {
        changes += !prc_sheet_agree(column, i - 1, i);
    }
    return changes;
}

/* A year and its months are no such pair, since nothing is lost between them. */
static bool are_days(const prc_sheet *sheet, const prc_sheet_column *days,
                     const prc_sheet_column *times)
{
    return (prc_names_days(days->name) || prc_names_dates(days->name)) &&
           count_changes(sheet, days) < count_changes(sheet, times);
}

static precisio_status guess_series(prc_sheet *sheet, const prc_clock *clock)
{
    precisio_status status = PRECISIO_OK;
    prc_sheet_column *clocks[MOST_CLOCKS];
    int count = 0;
    double memory = 0;
    for (int k = 0; k < sheet->width && count < MOST_CLOCKS; k++) {
        clocks[count] = &sheet->columns[k];
        count += is_clock(sheet, clocks[count]);
    }
    for (int d = 0; d < count; d++) {
        for (int k = 0; k < count && memory == 0; k++) {
            if (are_days(sheet, clocks[d], clocks[k])) {
                PRC_TRY(try_clock(sheet, clocks[d], clocks[k], clock, &memory));
            }
        }
    }
    for (int k = 0; k < count && memory == 0; k++) {
        PRC_TRY(try_clock(sheet, clocks[k], clocks[k], clock, &memory));
    }
    if (memory == 0) {
        PRC_TRY(measure_memory(sheet, NULL, &memory));
    }
    sheet->series = memory > 0;
    if (sheet->series) {
        prc_note(sheet->context,
                 "Took the rows for a time series, as --%s would, since each resembles the one "
                 "before it (correlation %.2f).",
                 sheet->clock ? "time" : "series", memory);
    }
done:
    return status;
}

/* What keeps step with time, as an age does, has nothing new in any row. */
static precisio_status drop_calendars(prc_sheet *sheet)
{
    prc_arrangement a;
    const precisio_status status = prc_sheet_arrange(sheet, sheet->subject, sheet->time, &a);
    for (int j = 0; status == PRECISIO_OK && j < sheet->p; j++) {
        const double *x = sheet->variables[j]->numbers;
        double low = INFINITY, high = -INFINITY;
        for (const int *row = a.rows + 1; row < a.rows + a.count; row++) {
            const double span = sheet->time[*row] - sheet->time[row[-1]];
            const double step =
                a.set[*row] == a.set[row[-1]] && span > 0 ? (x[*row] - x[row[-1]]) / span : NAN;
            low = fmin(low, step), high = fmax(high, step);
        }
        if (low <= high && high - low < 1e-9 * fabs(high)) {
            prc_sheet_cast(sheet->variables[j], PRC_LABEL, "keeping step with time");
        }
    }
    prc_sheet_close_gaps(sheet);
    return status;
}

/* Finds the columns that are said to hold times. --columns does not say which has the days. */
static precisio_status find_clock(prc_sheet *sheet)
{
    for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        if (!(c->uses & PRC_TIMES)) {
            continue;
        }
        if (sheet->days) {
            return PRC_REFUSE(sheet->context, "--time takes one column, or two as in DAY,PROMPT");
        }
        const bool days =
            sheet->clock &&
            (sheet->options->time ? c->uses & PRC_DAYS
                                  : count_changes(sheet, c) < count_changes(sheet, sheet->clock));
        sheet->days = days ? c : sheet->clock;
        sheet->clock = days ? sheet->clock : c;
    }
    return PRECISIO_OK;
}

precisio_status prc_sheet_find_series(prc_sheet *sheet)
{
    precisio_status status;
    prc_clock clock = {PRC_NEW(sheet->pool, double, sheet->rows),
                       PRC_NEW(sheet->pool, double, sheet->rows)};
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    PRC_TRY(find_clock(sheet));
    sheet->series = sheet->options->series || sheet->clock;
    if (!sheet->series && !sheet->options->no_checks) {
        PRC_TRY(guess_series(sheet, &clock));
    }
    if (sheet->series) {
        PRC_TRY(prc_clock_set(sheet, &clock));
        PRC_TRY(prc_clock_find_steps(sheet, &clock));
        status = sheet->level == PRC_LEVEL_BETWEEN ? PRECISIO_OK : drop_calendars(sheet);
    }
done:
    return status;
}
