/* Rows that are no samples: units and properties under the header, remarks, and summaries. */
#include <string.h>

#include <gsl/gsl_statistics_double.h>

#include "base/moments.h"
#include "base/phrase.h"
#include "table/cell.h"
#include "table/sheet.h"

enum {
    EDGE_ROWS = 12, /* at the head and at the foot, in which such rows are looked for */
    COLUMNS_TO_ASK = 40,
    FEWEST_OTHERS = 5
};

precisio_status prc_sheet_leave_out(prc_sheet *sheet,
                                    bool (*test)(const prc_sheet *, const void *, int row),
                                    const void *argument, const char *reason)
{
    int *rows = PRC_NEW(sheet->pool, int, sheet->rows), count = 0;
    for (int i = 0; rows && i < sheet->rows; i++) {
        if (sheet->member[i] >= 0 && test(sheet, argument, i)) {
            sheet->member[i] = -1;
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

/* The rows in use, in order. Those from `first` to `end` are taken for samples. */
typedef struct body {
    const prc_sheet *sheet;
    int *rows, first, end, count;
    double *x;
} body;

/* The row's first word, if no other row has it in that column. */
static const char *own_title(const body *b, int row, const prc_sheet_column **column)
{
    const prc_sheet *sheet = b->sheet;
    int j = 0;
    while (j < sheet->width &&
           (!prc_sheet_word(&sheet->columns[j], row) || sheet->columns[j].aside)) {
        j++;
    }
    *column = j < sheet->width ? &sheet->columns[j] : NULL;
    for (int k = 0; *column && k < b->count; k++) {
        const char *text = (*column)->texts[b->rows[k]];
        if (text && b->rows[k] != row && prc_label_compare(text, (*column)->texts[row]) == 0) {
            return NULL;
        }
    }
    return *column ? (*column)->texts[row] : NULL;
}

/* Whether the title is unlike the other labels, which themselves come in families: S1, S2, or the
 * names of a few groups. */
static bool is_odd(const body *b, const prc_sheet_column *column, const char *title)
{
    enum { ENOUGH = 60 };
    const char *labels[ENOUGH];
    const int count = b->end - b->first < ENOUGH ? b->end - b->first : ENOUGH;
    int related = 0;
    for (int k = 0; k < count; k++) {
        const char *text =
            column->texts[b->rows[b->first + (int)((size_t)k * (b->end - b->first) / count)]];
        labels[k] = text ? text : "";
        if (prc_names_share_stem(labels[k], title)) {
            return false;
        }
        int m = 0;
        while (m < k && !prc_names_share_stem(labels[m], labels[k])) {
            m++;
        }
        related += m < k;
    }
    return 2 * related > count;
}

enum { SUM, MEAN, MEDIAN, LEAST, MOST, DEVIATION, STATISTICS, OUTSIDE = STATISTICS };

/* How many columns were asked, in how many the row's cell is each statistic of the body or lies
 * outside it, and in how many of those this could hardly be chance. */
typedef struct verdicts {
    int asked, agree[OUTSIDE + 1], telling[OUTSIDE + 1];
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

static void ask_column(const body *b, const double *numbers, int row, verdicts *v)
{
    const double x = numbers[row];
    const double rounding = rounding_of(x);
    double s[STATISTICS] = {[LEAST] = INFINITY, [MOST] = -INFINITY};
    size_t count = 0, ties = 0, lower = 0, higher = 0;
    for (int k = b->first; k < b->end; k++) {
        const double other = numbers[b->rows[k]];
        if (isfinite(other)) {
            b->x[count++] = other;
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
    s[MEDIAN] = central ? gsl_stats_median(b->x, 1, count) : NAN;
    prc_center((int)count, b->x);
    s[DEVIATION] = prc_norm((int)count, b->x) / sqrt((double)count - 1);
    const bool outside = x < s[LEAST] || x > s[MOST];
    for (int k = 0; k < STATISTICS; k++) {
        const bool agrees =
            fabs(x - s[k]) <= (k == SUM ? fmax(rounding, 1e-3 * fabs(x)) : rounding);
        v->agree[k] += agrees;
        v->telling[k] +=
            agrees &&
            (k == SUM ? outside : rounding < 0.05 * s[DEVIATION] && 10 * ties <= count + 10);
    }
    v->agree[OUTSIDE] += outside;
    v->asked++;
}

static bool may_agree(const verdicts *v)
{
    for (int k = 0; k <= OUTSIDE; k++) {
        if (v->asked - v->agree[k] <= (k == OUTSIDE ? 2 + v->asked / 3 : v->asked / 5)) {
            return true;
        }
    }
    return false;
}

/* Whether the row, which lies outside the body, is a statistic of it; or, if it is oddly named,
 * lies beyond it in most columns, as masses and limits do. */
static bool is_made_of_others(const body *b, int row, bool odd)
{
    const prc_sheet *sheet = b->sheet;
    verdicts v = {0};
    for (int j = 0; j < sheet->width && v.asked < COLUMNS_TO_ASK && may_agree(&v); j++) {
        const prc_sheet_column *column = &sheet->columns[j];
        const bool numbering = j == 0 && sheet->width > 3 && !odd;
        if (column->numeric && !column->aside && !numbering && isfinite(column->numbers[row]) &&
            !prc_sheet_is_below(column, row)) {
            ask_column(b, column->numbers, row, &v);
        }
    }
    for (int k = 0; k < STATISTICS; k++) {
        const bool agrees = v.asked - v.agree[k] <= v.asked / 5;
        if (agrees && (v.telling[k] >= (k == SUM ? 2 : 4) || (odd && v.asked >= 3))) {
            return true;
        }
    }
    return odd && v.asked >= 3 && 3 * v.agree[OUTSIDE] >= 2 * v.asked;
}

static bool is_no_sample(const body *b, int row)
{
    const prc_sheet_column *column;
    const char *title = own_title(b, row, &column);
    if (title &&
        prc_cell_is_one_of(
            title, "total|totals|total:|grand total|sum|mean|average|avg|median|sd|std|stdev|std "
                   "dev|sem|minimum|maximum")) {
        return true;
    }
    const bool odd = title && is_odd(b, column, title);
    return (odd && prc_names_properties(title)) || is_made_of_others(b, row, odd);
}

/* Whether the row could belong to a block of summaries, though it is none that is known. */
static bool is_untitled_or_odd(const body *b, int row)
{
    const prc_sheet_column *column;
    const char *title = own_title(b, row, &column);
    return title ? is_odd(b, column, title) : !column;
}

/* The block at the foot starts at the highest row that is no sample of those above it. */
static void trim_foot(body *b)
{
    int end = b->end;
    for (int k = 1, last = b->end; k <= EDGE_ROWS && last - k >= b->first + FEWEST_OTHERS; k++) {
        b->end = last - k;
        if (is_no_sample(b, b->rows[b->end])) {
            end = b->end;
        } else if (!is_untitled_or_odd(b, b->rows[b->end])) {
            break;
        }
    }
    b->end = end;
}

/* The body starts below the rows that are oddly named, so that they do not hide each other. */
static void trim_head(body *b)
{
    const prc_sheet_column *column;
    const char *title;
    const int top = b->first, room = b->end - top - FEWEST_OTHERS;
    int odd = 0;
    b->first += room < 0 ? 0 : room < EDGE_ROWS ? room : EDGE_ROWS;
    while (top + odd < b->first && (title = own_title(b, b->rows[top + odd], &column)) &&
           is_odd(b, column, title)) {
        odd++;
    }
    b->first = top + odd;
    while (odd > 0 && !is_no_sample(b, b->rows[top + odd - 1])) {
        odd--;
    }
    b->first = top + odd;
}

static bool is_outside(const prc_sheet *sheet, const void *argument, int row)
{
    (void)sheet;
    const body *b = argument;
    return row < b->rows[b->first] || row > b->rows[b->end - 1];
}

/* Qualtrics' third header row gives each column's source. What stands before the first question is
 * its record of the response: durations, positions and the like. */
static void set_records_aside(prc_sheet *sheet)
{
    static const char SOURCE[] = "{\"ImportId\":\"", QUESTION[] = "{\"ImportId\":\"QID";
    for (int j = 0; j < sheet->width && sheet->rows > 1; j++) {
        const char *source = prc_sheet_word(&sheet->columns[j], 1);
        if (!source || strncmp(source, SOURCE, strlen(SOURCE)) != 0 ||
            strncmp(source, QUESTION, strlen(QUESTION)) == 0) {
            return;
        }
        sheet->columns[j].aside = true;
    }
}

precisio_status prc_sheet_skip_remarks(prc_sheet *sheet)
{
    precisio_status status;
    body b = {.sheet = sheet,
              .rows = PRC_NEW(sheet->pool, int, sheet->rows),
              .x = PRC_NEW(sheet->pool, double, sheet->rows)};
    PRC_TRY(prc_sheet_leave_out(sheet, is_remark, NULL, "with text in place of every number"));
    set_records_aside(sheet);
    b.end = b.count = prc_sheet_group_rows(sheet, 0, b.rows);
    if (b.count > FEWEST_OTHERS) {
        trim_head(&b);
        trim_foot(&b);
        status =
            prc_sheet_leave_out(sheet, is_outside, &b, "describing the columns, and no sample");
    }
done:
    return status;
}
