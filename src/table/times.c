/* Rows that follow each other in time: the column that says so, and the evidence without one. */
#include <string.h>

#include "base/phrase.h"
#include "table/cell.h"
#include "table/likeness.h"

/* A row remembers the one before it when that correlation is so many standard errors above the
 * least. Sorting gives that too, but seldom a sure one. */
static const double CLEAR = 2, LEAST_MEMORY = 0.2, SURE_MEMORY = 0.75;
enum { SHORTEST_RUN = 4 }; /* on average, of a label that sorts the rows */

/* A number, a date, or a number after a word that every row has, as in T0 and T1. */
static bool read_time(const prc_sheet_column *column, int row, const char **word, double *time)
{
    const char *text = column->texts ? column->texts[row] : NULL;
    *time = column->numbers[row];
    if (!isnan(*time) || !text || prc_cell_date(text, time)) {
        return isfinite(*time);
    }
    const size_t length = strcspn(text, "0123456789");
    *word = *word ? *word : text;
    return length > 0 && length == strcspn(*word, "0123456789") &&
           strncmp(text, *word, length) == 0 && prc_cell_number(text + length, '.', time);
}

/* Returns the first row that has no time, or -1. */
static int read_times(const prc_sheet *sheet, const prc_sheet_column *column, double *times)
{
    const char *word = NULL;
    for (int i = 0; i < sheet->rows; i++) {
        if (sheet->member[i] >= 0 && !read_time(column, i, &word, &times[i])) {
            return i;
        }
    }
    return -1;
}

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
 * sorted, and its rows then scatter afresh about a level; those of a series go on from the last. */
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

static precisio_status guess_series(prc_sheet *sheet, double *times)
{
    precisio_status status = PRECISIO_OK;
    double memory = 0;
    for (prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width && memory == 0;
         c++) {
        if (is_clock(sheet, c) && read_times(sheet, c, times) < 0) {
            PRC_TRY(measure_memory(sheet, times, &memory));
        }
        if (memory > 0) {
            prc_sheet_cast(c, PRC_TIME, "the rows are a series in its order");
            sheet->time = times;
        }
    }
    if (memory == 0) {
        PRC_TRY(measure_memory(sheet, NULL, &memory));
    }
    sheet->series = memory > 0;
    if (sheet->series) {
        prc_note(sheet->context,
                 "Took the rows for a time series, as --%s would, since each resembles the one "
                 "before it (correlation %.2f in most directions).",
                 sheet->time ? "time" : "series", memory);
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
            const double span = sheet->time ? sheet->time[*row] - sheet->time[row[-1]] : 1;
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

precisio_status prc_sheet_find_series(prc_sheet *sheet)
{
    precisio_status status;
    double *times = PRC_NEW(sheet->pool, double, sheet->rows);
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        const int row = c->uses & PRC_TIMES ? read_times(sheet, c, times) : -1;
        if (row >= 0) {
            return PRC_REFUSE(sheet->context,
                              "%s, column %s: %s is not a time. --time takes numbers, or dates "
                              "such as 2024-03-09 and 2024-03-09 14:30",
                              prc_sheet_place(sheet, row), prc_phrase_quote(sheet->pool, c->name),
                              prc_phrase_quote(sheet->pool, prc_sheet_label(sheet, c, row)));
        }
        sheet->time = c->uses & PRC_TIMES ? times : sheet->time;
    }
    sheet->series = sheet->options->series || sheet->time;
    if (!sheet->series && !sheet->options->no_checks && sheet->level != PRC_LEVEL_BETWEEN) {
        PRC_TRY(guess_series(sheet, times));
    }
    if (sheet->series && sheet->level != PRC_LEVEL_BETWEEN) {
        status = drop_calendars(sheet);
    }
done:
    return status;
}
