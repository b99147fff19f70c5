#include "table/cell.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/fives.h"

enum { MOST_DIGITS = 40, EXACT_DIGITS = 15, EXACT_POWER = 22 };
enum { WHOLE_DIGITS = 19 }; /* that 64 bits hold */

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static char lower(char c)
{
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

/* The bytes in the space that starts the text, or 0. */
static size_t space_size(const char *text)
{
    static const char *const WIDE[] = {"\u00A0", "\u2009", "\u200B", "\u202F", "\u3000", "\uFEFF"};
    if ((unsigned char)*text < 0x80) {
        return *text == ' ' || (*text >= '\t' && *text <= '\r');
    }
    for (size_t k = 0; k < sizeof WIDE / sizeof *WIDE; k++) {
        if (strncmp(text, WIDE[k], strlen(WIDE[k])) == 0) {
            return strlen(WIDE[k]);
        }
    }
    return 0;
}

const char *prc_cell_trim(const char *text, size_t *length)
{
    for (size_t size = space_size(text); size > 0; size = space_size(text)) {
        text += size;
    }
    *length = 0;
    for (size_t at = 0; text[at];) {
        const size_t size = text[at] > ' ' && text[at] <= '~' ? 0 : space_size(text + at);
        at += size ? size : 1;
        *length = size ? *length : at;
    }
    return text;
}

/* A number as significant digits times a power of ten. */
typedef struct decimal {
    char digits[MOST_DIGITS + 16];
    int count;
    long exponent;
    uint64_t whole; /* the digits as an integer, while they fit */
} decimal;

static const char *read_digits(const char *text, bool fraction, decimal *number)
{
    const char *start = text;
    int count = number->count;
    uint64_t whole = number->whole;
    while (count == 0 && *text == '0') {
        text++;
    }
    for (; is_digit(*text) && count < MOST_DIGITS; text++) {
        whole = 10 * whole + (uint64_t)(*text - '0');
        number->digits[count++] = *text;
    }
    number->count = count;
    number->whole = whole;
    number->exponent -= fraction ? text - start : 0;
    for (; is_digit(*text); text++) {
        number->exponent += !fraction;
    }
    return text;
}

/* Reads the groups of three digits that follow the first group. */
static const char *read_thousands(const char *text, char mark, decimal *number)
{
    const char *separator = text;
    const size_t size = *text == (mark == '.' ? ',' : '.') || *text == '\'' ? 1 : space_size(text);
    while (size > 0 && strncmp(text, separator, size) == 0 && is_digit(text[size]) &&
           is_digit(text[size + 1]) && is_digit(text[size + 2]) && !is_digit(text[size + 3])) {
        text = read_digits(text + size, false, number);
    }
    return text;
}

static const char *read_exponent(const char *text, decimal *number)
{
    const char *digit = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!is_digit(*digit)) {
        return text;
    }
    long power = 0;
    for (; is_digit(*digit); digit++) {
        power = power < 100000 ? 10 * power + (*digit - '0') : power;
    }
    number->exponent += text[1] == '-' ? -power : power;
    return digit;
}

#ifdef __SIZEOF_INT128__
/* whole / 10^places. The quotient by 5^places is taken to 63 bits or more, of which the last is set
 * if anything remains, so its one rounding is right. */
static double divide_exactly(uint64_t whole, int places)
{
    __extension__ typedef unsigned __int128 wide;
    uint64_t divisor = prc_power_of_five((unsigned)places);
    const int up = __builtin_clzll(whole), down = __builtin_clzll(divisor);
    const wide dividend = (wide)(whole << up) << 63;
    divisor <<= down;
    const uint64_t quotient = (uint64_t)(dividend / divisor);
    const bool remains = (wide)quotient * divisor != dividend;
    return (double)(quotient | remains) * 0x1p-63 * (double)((uint64_t)1 << down) /
           ((double)((uint64_t)1 << up) * (double)(1 << places));
}
#endif

/* Short numbers are rounded correctly by one multiplication or division (Clinger 1990), and those
 * with all the digits of a double by integers. The rest go to strtod, which takes several times as
 * long, spelled without a decimal mark so that no locale matters. */
static double value_of(decimal *number)
{
    static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (number->count <= EXACT_DIGITS && labs(number->exponent) <= EXACT_POWER) {
        return number->exponent < 0 ? (double)number->whole / POWERS[-number->exponent]
                                    : (double)number->whole * POWERS[number->exponent];
    }
#ifdef __SIZEOF_INT128__
    if (number->count > 0 && number->count <= WHOLE_DIGITS && number->exponent <= 0 &&
        number->exponent >= -PRC_MOST_FIVES) {
        return divide_exactly(number->whole, (int)-number->exponent);
    }
#endif
    char *end = number->digits + number->count;
    const long power = labs(number->exponent) < 999 ? labs(number->exponent) : 999;
    const char tail[] = {'e',
                         number->exponent < 0 ? '-' : '+',
                         (char)('0' + power / 100),
                         (char)('0' + power / 10 % 10),
                         (char)('0' + power % 10),
                         '\0'};
    memcpy(end, tail, sizeof tail);
    return strtod(number->digits, NULL);
}

/* What a number's spelling shows of the decimal mark. */
typedef enum spelling { NO_NUMBER, NO_MARK, THIS_MARK, MARK_OR_THOUSANDS, THOUSANDS } spelling;

static spelling parse(const char *text, char mark, double *value)
{
    const bool typeset_minus = *text == "\u2212"[0] && strncmp(text, "\u2212", 3) == 0;
    const double sign = *text == '-' || typeset_minus ? -1 : 1;
    const char *start = text + (typeset_minus ? 3 : *text == '-' || *text == '+');
    decimal number;
    number.count = 0, number.exponent = 0, number.whole = 0;
    const char *first_end = read_digits(start, false, &number), *end = first_end;
    const bool may_group = first_end > start && first_end - start <= 3 && *start != '0';
    if (may_group && *end && *end != mark) {
        end = read_thousands(end, mark, &number);
    }
    spelling found = end > start ? NO_MARK : NO_NUMBER;
    if (end > first_end && (*first_end == '.' || *first_end == ',')) {
        found = end == first_end + 4 ? THOUSANDS : THIS_MARK;
    }
    if (*end == mark && (end > start || is_digit(end[1]))) {
        end = read_digits(end + 1, true, &number);
        found = may_group && end == first_end + 4 ? MARK_OR_THOUSANDS : THIS_MARK;
    }
    if (found != NO_NUMBER && lower(*end) == 'e') {
        end = read_exponent(end, &number);
        found = found == THOUSANDS ? NO_NUMBER : found == NO_MARK ? NO_MARK : THIS_MARK;
    }
    if (found != NO_NUMBER && !*end) {
        *value = sign * value_of(&number);
        return found;
    }
    const bool infinite = lower(*start) == 'i' && prc_cell_is_one_of(start, "inf|infinity");
    *value = infinite ? sign * INFINITY : NAN;
    return infinite ? NO_MARK : NO_NUMBER;
}

bool prc_cell_number(const char *text, char mark, double *number)
{
    return parse(text, mark, number) != NO_NUMBER;
}

bool prc_cell_survey(const char *text, char mark, prc_marks *marks, double *number)
{
    spelling found = parse(text, mark, number);
    bool point = mark == '.';
    if (found == NO_NUMBER) {
        double other;
        found = parse(text, point ? ',' : '.', &other);
        point = !point;
    }
    if (found == THIS_MARK) {
        ++*(point ? &marks->point : &marks->comma);
    } else if (found == MARK_OR_THOUSANDS || found == THOUSANDS) {
        ++*(point == (found == MARK_OR_THOUSANDS) ? &marks->unsure_point : &marks->unsure_comma);
    }
    return found != NO_NUMBER;
}

void prc_marks_add(prc_marks *total, const prc_marks *part)
{
    total->point += part->point;
    total->comma += part->comma;
    total->unsure_point += part->unsure_point;
    total->unsure_comma += part->unsure_comma;
}

/* One cell is no evidence, since it may be mistyped. */
char prc_marks_of_table(const prc_marks *table)
{
    if (table->point < 2 && table->comma < 2) {
        return 0;
    }
    return table->point >= table->comma ? '.' : ',';
}

char prc_marks_of_column(const prc_marks *column, char table_mark)
{
    const char own = prc_marks_of_table(column);
    const size_t evidence = own == '.' ? column->point : column->comma;
    const size_t against = own == '.' ? column->unsure_comma : column->unsure_point;
    return (char)(own && evidence > against ? own : table_mark);
}

/* Every label of a long table comes here many times, so only words with its first letter are read.
 */
bool prc_cell_is_one_of(const char *text, const char *words)
{
    const char first = lower(*text);
    for (const char *at = first ? strchr(words, first) : NULL; at; at = strchr(at + 1, first)) {
        if (at > words && at[-1] != '|') {
            continue;
        }
        size_t same = 0;
        while (at[same] && at[same] != '|' && lower(text[same]) == at[same]) {
            same++;
        }
        if (!text[same] && (!at[same] || at[same] == '|')) {
            return true;
        }
    }
    return false;
}

bool prc_cell_is_missing(const char *text)
{
    /* "Na" is sodium and "Nan" is a name, so these two are matched by case. */
    return !*text || strcmp(text, "NA") == 0 || strcmp(text, "NaN") == 0 ||
           strcmp(text, "nan") == 0 || strcmp(text, "NULL") == 0 ||
           prc_cell_is_one_of(text, "n/a|#n/a|<na>|\\n");
}

bool prc_cell_is_placeholder(const char *text)
{
    return prc_cell_is_one_of(text, "na|nan|-nan|n.a.|n.a|null|none|nil|missing|.|..|-|--|---|?|"
                                    "\u2013|\u2014|#na|#nv|#null!|#div/0!|#value!|#num!");
}

/* Such as the 0.5 of "0.5 mg/l" and of "LOD (0.5)", or NaN. */
static double first_number(const char *text, char mark)
{
    char digits[MOST_DIGITS] = "";
    double number;
    text += strcspn(text, "0123456789");
    text -= *text && (text[-1] == '.' || text[-1] == ',');
    text -= *text && text[-1] == '-';
    const size_t length = strspn(text, "0123456789.,eE+-");
    memcpy(digits, text, length < sizeof digits ? length : 0);
    if (!prc_cell_number(digits, mark, &number)) {
        prc_cell_number(digits, mark == '.' ? ',' : '.', &number);
    }
    return number;
}

bool prc_cell_is_below(const char *text, char mark, double *limit)
{
    char letters[32] = "";
    *limit = NAN;
    if (*text == '<' || strncmp(text, "\u2264", 3) == 0) {
        *limit = first_number(text + 1, mark);
        return true;
    }
    for (size_t size = 0; *text && size + 1 < sizeof letters && !is_digit(*text); text++) {
        if (!strchr(" ./_-", *text)) {
            letters[size++] = lower(*text);
        }
    }
    return !*text && (strncmp(letters, "below", 5) == 0 ||
                      prc_cell_is_one_of(letters, "nd|nq|bdl|bld|blq|bql|blod|bloq|lod|loq|lloq|"
                                                  "notdetected|nondetect|undetected|undetectable"));
}

/* Reads `count` digits and then one of `ends`, or the end of the text. Returns -1 otherwise. */
static int read_field(const char **text, int count, const char *ends)
{
    int value = 0;
    for (int k = 0; k < count; k++, ++*text) {
        if (!is_digit(**text)) {
            return -1;
        }
        value = 10 * value + (**text - '0');
    }
    if (!strchr(ends, **text)) {
        return -1;
    }
    *text += **text != '\0';
    return value;
}

static double read_seconds(const char *text)
{
    decimal number = {0};
    text = read_digits(text, false, &number);
    if (*text == '.') {
        read_digits(text + 1, true, &number);
    }
    return value_of(&number);
}

bool prc_cell_date(const char *text, double *days)
{
    const int year = read_field(&text, 4, "-/"), month = read_field(&text, 2, "-/");
    const int day = read_field(&text, 2, "T "), timed = *text != '\0';
    const int hour = timed ? read_field(&text, 2, ":") : 0;
    const int minute = timed ? read_field(&text, 2, ":Z") : 0;
    if (year < 1 || month < 1 || month > 12 || day < 1 || day > 31 || hour < 0 || minute < 0) {
        return false;
    }
    const double seconds = *text && text[-1] == ':' ? read_seconds(text) : 0;
    /* In years that start in March, the leap day comes last and five months have 153 days. */
    const int y = year - (month < 3), m = (month + 9) % 12;
    const int whole = 365 * y + y / 4 - y / 100 + y / 400 + (153 * m + 2) / 5 + day - 719469;
    *days = whole + (3600.0 * hour + 60 * minute + seconds) / 86400;
    return true;
}
