/* Telling measurements from labels. A column of numbers is a variable unless there is good evidence
 * against it: whole numbers alone are none, and nor is the order of the rows. */
#include <string.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>

#include "table/cell.h"
#include "table/sheet.h"

enum { YEAR_FIRST, YEAR_LAST, SHORT_YEAR, MONTH, DATE_FORMS };

static bool is_day(long month, long day)
{
    return month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

/* Counts the forms of date that the number spells: 20240309 with or without a time, 09032024 or
 * 03092024, 240309, and the month 03.2024. */
static void count_dates(double x, int *dates)
{
    const double stamp = x > 1e13 ? x / 1e6 : x > 1e11 ? x / 1e4 : x;
    const long n = stamp >= 1e5 && stamp < 1e8 ? (long)stamp : 0;
    const long head = n / 1000000, next = n / 10000 % 100;
    const bool ends_in_day = is_day(n / 100 % 100, n % 100);
    dates[YEAR_FIRST] += ends_in_day && (head == 19 || head == 20);
    dates[YEAR_LAST] +=
        (n / 100 % 100 == 19 || n / 100 % 100 == 20) && (is_day(head, next) || is_day(next, head));
    dates[SHORT_YEAR] += ends_in_day && head == 0;
    const double year = 1e4 * (x - floor(x));
    dates[MONTH] +=
        x > 1 && x < 13 && year > 1900 && year < 2100 && fabs(year - round(year)) < 1e-6;
}

/* What one pass over a column's numbers shows. */
typedef struct survey {
    int count, words, bounds; /* `bounds` are words such as >500 */
    int fractions, lowest;    /* `lowest` are the cells at `low` */
    int dates[DATE_FORMS];
    int values; /* different ones, counted up to 3 */
    double low, high;
} survey;

/* Also copies the numbers to `x`. Stops early at a column that can only be measurements. */
static survey survey_column(const prc_sheet *sheet, const prc_sheet_column *column, double *x)
{
    survey s = {.low = INFINITY, .high = -INFINITY};
    for (int i = 0; i < sheet->rows; i++) {
        const double value = column->numbers[i];
        if (sheet->member[i] < 0 || prc_sheet_is_below(column, i)) {
            continue;
        }
        if (isnan(value)) {
            const char *word = prc_sheet_word(column, i);
            s.words += word != NULL;
            s.bounds += word && *word == '>';
            continue;
        }
        s.values += s.values < 3 && value != s.low && value != s.high;
        s.fractions += value != floor(value);
        count_dates(value, s.dates);
        s.lowest = value < s.low ? 1 : s.lowest + (value == s.low);
        s.low = value < s.low ? value : s.low;
        s.high = value > s.high ? value : s.high;
        x[s.count++] = value;
        if (s.fractions - s.dates[MONTH] >= 3 && s.values == 3 && column->numeric) {
            break;
        }
    }
    return s;
}

/* Sorts them. */
static int count_distinct(double *x, int count)
{
    int distinct = count > 0;
    gsl_sort(x, 1, (size_t)count);
    for (int i = 1; i < count; i++) {
        distinct += x[i] != x[i - 1];
    }
    return distinct;
}

/* Whether the whole numbers fill their range more evenly than chance would, even if it favoured
 * none. So do the numbers of rows, of rows within groups, and of subjects. `cells` holds two for
 * each row. */
static bool is_numbering(const survey *s, const double *x, int columns, int *cells)
{
    const double places = s->high - s->low + 1, each = s->count / places;
    if (s->count < (s->low == 1 ? 5 : 10) || !(each >= 0.5) ||
        places < fmin(s->count, PRC_MOST_CATEGORIES + 1)) {
        return false;
    }
    double misfit = 0;
    memset(cells, 0, (size_t)places * sizeof *cells);
    for (int i = 0; i < s->count; i++) {
        cells[(size_t)(x[i] - s->low)]++;
    }
    for (int k = 0; k < places; k++) {
        misfit += (cells[k] - each) * (cells[k] - each) / each;
    }
    return misfit < places && gsl_cdf_chisq_P(misfit, places - 1) < 0.01 / fmax(columns, 10);
}

/* Occasions fill a grid, once or again and again. The times that something took are scattered. */
static bool fill_a_grid(const survey *s, double *x)
{
    const int distinct = count_distinct(x, s->count);
    double step = 0;
    for (int i = 0; i < s->count && step != 1; i++) {
        for (double rest = x[i] - s->low; rest > 0;) { /* Euclid's algorithm */
            const double next = fmod(step, rest);
            step = rest, rest = next;
        }
    }
    return s->high - s->low < 2 * step * s->count &&
           (distinct == s->count || 2 * distinct <= s->count);
}

static prc_content judge_whole_numbers(const prc_sheet_column *column, const survey *s, double *x)
{
    const char *name = column->name;
    bool dates = false;
    for (int form = 0; form < DATE_FORMS; form++) {
        dates |= s->count >= 5 && s->dates[form] >= 0.9 * s->count;
    }
    /* R reads its own row names back as a column called X. */
    const bool names_rows = prc_names_identifiers(name, true) ||
                            (strcmp(name, "X") == 0 && s->low >= 1 && s->high < 10.0 * s->count);
    if (dates || prc_names_identifiers(name, false) || (prc_names_dates(name) && s->low > 10000) ||
        (names_rows && count_distinct(x, s->count) == s->count)) {
        return PRC_IDENTIFIERS;
    }
    if (prc_names_occasions(name) && isfinite(s->high - s->low) && fill_a_grid(s, x)) {
        return PRC_OCCASIONS;
    }
    const bool codes = prc_names_codes(name) && (s->high - s->low < PRECISIO_MAX_GROUPS ||
                                                 4 * count_distinct(x, s->count) < 3 * s->count);
    return codes ? PRC_CODES : PRC_MEASURES;
}

/* Two values are a code if they are a step or a few apart, or if both recur. An amount that was
 * detected once is none. */
static bool is_two_valued(const survey *s)
{
    const bool scale = !s->fractions && s->high - s->low < PRC_MOST_CATEGORIES;
    return s->values == 2 && s->count >= 5 &&
           (scale || (s->lowest >= 3 && s->count - s->lowest >= 3));
}

static prc_content judge(const prc_sheet *sheet, int j, double *x, int *cells)
{
    const prc_sheet_column *column = &sheet->columns[j];
    const survey s = survey_column(sheet, column, x);
    if (column->below && s.words == 0) {
        return s.count > 0 ? PRC_MEASURES : PRC_UNDETECTED;
    }
    if (s.count == 0) {
        return s.words > 0 ? PRC_WORDS : PRC_NOTHING;
    }
    /* A mistyped cell can make a factor of measurements, and that cell is still reported. */
    if (column->categorical && (s.words == 0 || s.fractions < 3)) {
        return column->texts ? PRC_WORDS : PRC_CODES;
    }
    /* Measurements that are mostly past the top of their range are still measurements. */
    if (!column->below && s.words > s.count && s.bounds * 2 < s.words &&
        (s.fractions < 3 || s.values < 3)) {
        return PRC_WORDS;
    }
    if (j == 0 && column->unnamed && sheet->width > 1 && !sheet->columns[1].unnamed) {
        return PRC_IDENTIFIERS; /* the row names of R and pandas */
    }
    const bool months = s.count >= 5 && s.dates[MONTH] == s.count && s.high - s.low > 0.9;
    const prc_content content = months        ? PRC_OCCASIONS
                                : s.fractions ? PRC_MEASURES
                                              : judge_whole_numbers(column, &s, x);
    if (content != PRC_MEASURES || s.words > 0) {
        return content; /* a measurement's words are reported later */
    }
    return !s.fractions && is_numbering(&s, x, sheet->width, cells) ? PRC_COUNTER
           : is_two_valued(&s)                                      ? PRC_TWO_VALUES
                                                                    : PRC_MEASURES;
}

precisio_status prc_sheet_classify(prc_sheet *sheet)
{
    double *x = PRC_NEW(sheet->pool, double, sheet->rows);
    int *cells = PRC_NEW(sheet->pool, int, 2 * (size_t)sheet->rows), counters = 0, measures = 0;
    precisio_status status = PRC_CHECK(sheet->context, sheet->pool);
    for (int j = 0; j < sheet->width && status == PRECISIO_OK; j++) {
        prc_sheet_column *column = &sheet->columns[j];
        column->content = column->uses & (PRC_AS_CATEGORIES | PRC_AS_NOMINAL)
                              ? PRC_CODES
                              : judge(sheet, j, x, cells);
        counters += column->content == PRC_COUNTER;
        measures += column->content == PRC_MEASURES;
        status = prc_progress(sheet->context, 0);
    }
    /* So many numberings are measurements that were given as ranks. */
    for (int j = 0; j < sheet->width && counters >= 3 && counters > measures; j++) {
        prc_sheet_column *column = &sheet->columns[j];
        column->content = column->content == PRC_COUNTER ? PRC_MEASURES : column->content;
    }
    return status ? status : prc_sheet_find_items(sheet);
}
