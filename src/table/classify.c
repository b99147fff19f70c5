/* Telling measurements from labels. A column of numbers is a variable unless there is good evidence
 * against it: whole numbers alone are none. */
#include <string.h>

#include <gsl/gsl_sort_double.h>

#include "table/cell.h"
#include "table/sheet.h"

enum { YEAR_FIRST, YEAR_LAST, SHORT_YEAR, DATE_FORMS };

static bool is_day(long month, long day)
{
    return month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

/* Counts the forms of date that the number spells: 20240309 with or without a time, 09032024 or
 * 03092024, and 240309. */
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
}

/* What one pass over a column's numbers shows. */
typedef struct survey {
    int count, words, bounds; /* `bounds` are words such as >500 */
    int fractions, rises, steps, repeats;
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
        s.rises += s.count > 0 && value > x[s.count - 1];
        s.steps += s.count > 0 && value == x[s.count - 1] + 1;
        count_dates(value, s.dates);
        s.repeats += s.count > 0 && value == x[s.count - 1];
        s.low = value < s.low ? value : s.low;
        s.high = value > s.high ? value : s.high;
        x[s.count++] = value;
        if (s.fractions >= 3 && s.values == 3 && column->numeric) {
            break;
        }
    }
    return s;
}

static bool all_distinct(double *x, int count)
{
    gsl_sort(x, 1, (size_t)count);
    for (int i = 1; i < count; i++) {
        if (x[i] == x[i - 1]) {
            return false;
        }
    }
    return true;
}

/* Measurements that crowd so few whole numbers would repeat one of them. */
static bool is_serial(const survey *s, double *x)
{
    return s->count >= (s->rises == s->count - 1 ? 10 : 30) && s->high - s->low < 2.0 * s->count &&
           all_distinct(x, s->count);
}

static prc_content judge_whole_numbers(const prc_sheet_column *column, const survey *s, double *x)
{
    bool dates = false;
    for (int form = 0; form < DATE_FORMS; form++) {
        dates |= s->count >= 5 && s->dates[form] >= 0.9 * s->count;
    }
    if (dates || prc_names_identifiers(column->name, false) ||
        (prc_names_dates(column->name) && s->low > 10000) ||
        (prc_names_identifiers(column->name, true) && all_distinct(x, s->count))) {
        return PRC_IDENTIFIERS;
    }
    if (s->words > 0) {
        return PRC_MEASURES; /* so that the words are reported */
    }
    /* A counter may start again in each group, or skip the rows that were deleted. */
    if (s->count >= 5 && s->steps >= (s->count < 20 ? 0.85 : 0.75) * (s->count - 1)) {
        return PRC_COUNTER;
    }
    /* Subjects or clusters, numbered as they come: 1, 1, 1, 2, 2, and so on past any scale. */
    if (s->steps + s->repeats == s->count - 1 && s->low <= 1 && s->steps >= PRC_MOST_CATEGORIES) {
        return PRC_CODES;
    }
    const bool few = s->high - s->low < PRECISIO_MAX_GROUPS || 2 * s->repeats > s->count;
    return few && prc_names_codes(column->name) ? PRC_CODES : PRC_MEASURES;
}

static prc_content judge(const prc_sheet *sheet, int j, double *x, bool *serial)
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
        return PRC_WORDS;
    }
    /* Measurements that are mostly past the top of their range are still measurements. */
    if (!column->below && s.words > s.count && s.bounds * 2 < s.words &&
        (s.fractions < 3 || s.values < 3)) {
        return PRC_WORDS;
    }
    if (j == 0 && column->unnamed && sheet->width > 1 && !sheet->columns[1].unnamed) {
        return PRC_IDENTIFIERS; /* the row names of R and pandas */
    }
    const prc_content content = s.fractions ? PRC_MEASURES : judge_whole_numbers(column, &s, x);
    if (content != PRC_MEASURES || s.words > 0) {
        return content;
    }
    /* R reads its own row names back as a first column called X. */
    if (j == 0 && strcmp(column->name, "X") == 0 && !s.fractions && s.rises == s.count - 1) {
        return PRC_IDENTIFIERS;
    }
    *serial = !s.fractions && is_serial(&s, x);
    return s.values == 2 && s.count >= 5 ? PRC_TWO_VALUES : PRC_MEASURES;
}

precisio_status prc_sheet_classify(prc_sheet *sheet)
{
    double *x = PRC_NEW(sheet->pool, double, sheet->rows);
    prc_sheet_column *last_serial = NULL;
    int serials = 0;
    precisio_status status = PRC_CHECK(sheet->context, sheet->pool);
    for (int j = 0; j < sheet->width && status == PRECISIO_OK; j++) {
        bool serial = false;
        const bool codes = sheet->columns[j].uses & PRC_AS_CATEGORIES;
        sheet->columns[j].content = codes ? PRC_CODES : judge(sheet, j, x, &serial);
        serials += serial;
        last_serial = serial ? &sheet->columns[j] : last_serial;
        status = prc_progress(sheet->context, 0);
    }
    if (serials == 1) { /* several such columns are measurements given as ranks */
        last_serial->content = PRC_IDENTIFIERS;
    }
    return status ? status : prc_sheet_find_items(sheet);
}
