/* Telling measurements from labels. A column of numbers is a variable unless there is good evidence
 * against it: whole numbers alone are none. */
#include <string.h>
#include <strings.h>

#include <gsl/gsl_sort_double.h>

#include "table/cell.h"
#include "table/sheet.h"

#define SUBJECTS "sample|subject|subj|patient|participant|respondent|individual|animal|record|case"

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_letter(char c)
{
    return is_lower((char)(c | 32)) || (c & 0x80);
}

/* Whether the name is a word for a subject, alone or with one of the endings. */
static bool is_subject_and(const char *name, const char *endings)
{
    char stem[16] = "";
    for (size_t k = 0; k + 1 < sizeof stem && is_letter(name[k]); k++) {
        stem[k] = name[k];
        const char *rest = name + k + 1;
        if (prc_cell_is_one_of(stem, SUBJECTS) &&
            (!*rest || prc_cell_is_one_of(rest + strspn(rest, " ._-"), endings))) {
            return true;
        }
    }
    return false;
}

/* Whether "date" is a word of the name. A spreadsheet may save dates as counts of days. */
static bool names_dates(const char *name)
{
    for (const char *at = name; *at; at++) {
        const bool starts = at == name || !is_letter(at[-1]) || (is_lower(at[-1]) && *at == 'D');
        if (starts && strncasecmp(at, "date", 4) == 0 && !is_lower(at[4])) {
            return true;
        }
    }
    return false;
}

bool prc_names_identifiers(const char *name, bool distinct)
{
    const size_t length = strlen(name);
    const char *end = name + (length > 2 ? length - 2 : 0);
    /* "Patient ID" and "PatientId", but not "acid" or "LIPID". */
    if (prc_cell_is_one_of(end, "id") &&
        (end == name || !is_letter(end[-1]) || (is_lower(end[-1]) && *end == 'I'))) {
        return true;
    }
    if (is_subject_and(name, "id|no|no.|nr|num|number|code|#") ||
        prc_cell_is_one_of(name, "rownames|row.names|unnamed: 0|...1|identifier")) {
        return true;
    }
    return distinct && (prc_cell_is_one_of(name, "index|idx|row|obs|no.|nr|nr.|#|code|seqn|pid|"
                                                 "uid|barcode|timestamp") ||
                        (length > 3 && strchr(" ._-", name[2]) &&
                         prc_cell_is_one_of((char[]){name[0], name[1], 0}, "id")));
}

static bool names_codes(const char *name)
{
    return prc_cell_is_one_of(name, "class|group|label|target|cluster|category|type|batch|plate|"
                                    "site|centre|center|cohort|condition|treatment|arm|replicate|"
                                    "species|cultivar|sex|gender|race|ethnicity|region|country");
}

/* What one pass over a column's numbers shows. */
typedef struct survey {
    int count, words, bounds; /* `bounds` are words such as <0.5 */
    int fractions, rises, steps;
    int values; /* different ones, counted up to 3 */
    double low, high;
} survey;

/* Also copies the numbers to `x`. Stops early at a column that can only be measurements. */
static survey survey_column(const prc_sheet *sheet, const prc_sheet_column *column, double *x)
{
    survey s = {.low = INFINITY, .high = -INFINITY};
    for (int i = 0; i < sheet->rows; i++) {
        const double value = column->numbers[i];
        if (sheet->member[i] < 0) {
            continue;
        }
        if (isnan(value)) {
            const char *word = prc_sheet_word(column, i);
            s.words += word != NULL;
            s.bounds += word && (*word == '<' || *word == '>');
            continue;
        }
        s.values += s.values < 3 && value != s.low && value != s.high;
        s.fractions += value != floor(value);
        s.rises += s.count > 0 && value > x[s.count - 1];
        s.steps += s.count > 0 && value == x[s.count - 1] + 1;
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
    if (prc_names_identifiers(column->name, false) ||
        (names_dates(column->name) && s->low > 10000) ||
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
    if (names_codes(column->name) && s->high - s->low < PRECISIO_MAX_GROUPS) {
        return PRC_CODES;
    }
    return PRC_MEASURES;
}

static prc_content judge(const prc_sheet *sheet, int j, double *x, bool *serial)
{
    const prc_sheet_column *column = &sheet->columns[j];
    const survey s = survey_column(sheet, column, x);
    if (s.count == 0) {
        return s.words > 0 ? PRC_WORDS : PRC_NOTHING;
    }
    /* A mistyped cell can make a factor of measurements, and that cell is still reported. */
    if (column->categorical && (s.words == 0 || s.fractions < 3)) {
        return PRC_WORDS;
    }
    /* Measurements that are mostly below a limit of detection are still measurements. */
    if (s.words > s.count && s.bounds * 2 < s.words && (s.fractions < 3 || s.values < 3)) {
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
    return s.values == 2 && s.count >= 5 ? PRC_CODES : PRC_MEASURES;
}

precisio_status prc_sheet_classify(prc_sheet *sheet)
{
    double *x = PRC_NEW(sheet->pool, double, sheet->rows);
    prc_sheet_column *last_serial = NULL;
    int serials = 0;
    precisio_status status = PRC_CHECK(sheet->context, sheet->pool);
    for (int j = 0; j < sheet->width && status == PRECISIO_OK; j++) {
        bool serial = false;
        sheet->columns[j].content = judge(sheet, j, x, &serial);
        serials += serial;
        last_serial = serial ? &sheet->columns[j] : last_serial;
        status = prc_progress(sheet->context, 0);
    }
    if (serials == 1) { /* several such columns are measurements given as ranks */
        last_serial->content = PRC_IDENTIFIERS;
    }
    return status;
}
