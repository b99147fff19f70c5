/* Numbers that stand for missing. */
#include "base/phrase.h"
#include "table/checks.h"
#include "table/doubts.h"

/* Such as -9, 99, -999, 9998, 888 and -99.9. */
static bool looks_like_code(double value)
{
    const double size = fabs(value);
    for (long nines = 99; nines < 1000000000; nines = 10 * nines + 9) {
        const double n = (double)nines;
        if (size == n || size == n - 1 || size == n - 2 || size == n / 9 * 8 || size == n / 9 * 7 ||
            fabs(size - n - 0.9) < 1e-4 || fabs(size - n - 0.99) < 1e-4) {
            return true;
        }
    }
    return size == 9;
}

/* The lowest value of `sign` times a column, and the rest of its values. */
typedef struct extreme {
    double value, next, far_end;
    int count, others;
} extreme;

enum { MOST_SUSPECTS = 16 };

typedef struct suspect {
    double value;
    const prc_sheet_column *column;
    size_t apart; /* its cells in the columns where it stands apart */
} suspect;

typedef struct search {
    const prc_sheet *sheet;
    const prc_sheet_column **columns;
    int width;
    suspect codes[MOST_SUSPECTS];
    int count; /* of codes so far, which may have hidden others */
} search;

/* The cell if it is in use and was measured, or NaN. */
static double measured(const search *s, const prc_sheet_column *column, int row)
{
    bool known = s->sheet->member[row] >= 0 && !prc_sheet_is_below(column, row);
    for (int k = 0; k < s->count; k++) {
        known &= column->numbers[row] != s->codes[k].value;
    }
    return known ? column->numbers[row] : NAN;
}

static extreme find_extreme(const search *s, const prc_sheet_column *column, double sign)
{
    extreme e = {INFINITY, INFINITY, -INFINITY, 0, 0};
    for (int i = 0; i < s->sheet->rows; i++) {
        const double value = sign * measured(s, column, i);
        if (isnan(value)) {
            continue;
        }
        if (value < e.value) {
            e.next = e.value;
            e.value = value;
            e.others += e.count;
            e.count = 1;
        } else if (value == e.value) {
            e.count++;
        } else {
            e.next = value < e.next ? value : e.next;
            e.others++;
        }
        e.far_end = value > e.far_end ? value : e.far_end;
    }
    return e;
}

/* Codes come in families, such as 98 for "refused" and 99 for "unknown", which would hide each
 * other. So an extreme that looks like a code is measured against the values that do not. */
static void exclude_codes(const search *s, const prc_sheet_column *column, double sign, extreme *e)
{
    const bool digit = fabs(e->value) == 9;
    *e = (extreme){e->value, INFINITY, -INFINITY, e->count, 0};
    for (int i = 0; i < s->sheet->rows; i++) {
        const double value = sign * measured(s, column, i);
        const bool code =
            (fabs(value) > 9 && looks_like_code(value)) || (digit && fabs(value - e->value) <= 1);
        if (!isnan(value) && !code) {
            e->next = fmin(e->next, value);
            e->far_end = fmax(e->far_end, value);
            e->others++;
        }
    }
}

/* Whether the extreme is too far from the rest to be a measurement. */
static bool stands_apart(const extreme *e, double sign)
{
    const double value = sign * e->value, gap = e->next - e->value, rest = e->far_end - e->next;
    if (e->others < 5 || !(rest > 0)) {
        return false;
    }
    if (!looks_like_code(value)) {
        /* Zeros are usually what they seem. */
        const bool lone_minus_one = value == -1 && sign > 0 && e->next > 0 && gap > rest;
        return value != 0 && e->count >= 3 && e->others >= 20 && e->others > e->count &&
               (gap > 10 * rest || lone_minus_one);
    }
    if (sign > 0 && value < 0 && e->next >= 0 && e->others >= 10) {
        return true; /* the only negative value, however wide the others range */
    }
    /* The top of a scale, such as 9 or 99, has other values close below it. */
    const double widths = e->count >= 3 ? 0.3 : 1;
    return fabs(value) == 9 ? gap >= fmax(4, 3 * widths * rest) : gap >= fmax(15, widths * rest);
}

static size_t count_cells(const search *s, double value)
{
    size_t count = 0;
    for (int j = 0; j < s->width; j++) {
        for (int i = 0; i < s->sheet->rows; i++) {
            count += s->sheet->member[i] >= 0 && s->columns[j]->numbers[i] == value;
        }
    }
    return count;
}

static double largest_part(const search *s)
{
    double largest = 0;
    for (int j = 0; j < s->width; j++) {
        if (s->columns[j]->composition) {
            largest = fmax(largest, -find_extreme(s, s->columns[j], -1).value);
        }
    }
    return largest;
}

static int list_suspects(const search *s, suspect *suspects)
{
    const double largest = largest_part(s);
    int count = 0;
    for (int j = 0; j < s->width; j++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            const prc_sheet_column *column = s->columns[j];
            extreme e = find_extreme(s, column, sign);
            if (column->composition && sign * e.value < largest) {
                continue; /* a rare taxon's few counts stand apart too */
            }
            if (looks_like_code(e.value)) {
                exclude_codes(s, column, sign, &e);
            }
            int k = 0;
            while (k < count && suspects[k].value != sign * e.value) {
                k++;
            }
            if (k < MOST_SUSPECTS && stands_apart(&e, sign)) {
                if (k == count) {
                    suspects[count++] = (suspect){sign * e.value, column, 0};
                }
                suspects[k].apart += (size_t)e.count;
            }
        }
    }
    return count;
}

/* Where 9 is "no answer", 8 is often "do not know", though alone it would raise no doubt. */
static void add_sibling(search *s, const suspect *nine)
{
    const double sign = nine->value > 0 ? -1 : 1;
    const extreme e = find_extreme(s, nine->column, sign);
    if (fabs(nine->value) == 9 && e.value == -8 && e.next >= -6 && s->count < MOST_SUSPECTS) {
        s->codes[s->count++] = (suspect){sign * e.value, nine->column, 0};
    }
}

/* Returns whether it found any. */
static bool add_codes(search *s)
{
    suspect suspects[MOST_SUSPECTS];
    const int count = list_suspects(s, suspects), before = s->count;
    for (int k = 0; k < count && s->count < MOST_SUSPECTS; k++) {
        /* A value that is ordinary in most places where it occurs is no code. */
        const size_t cells = suspects[k].apart >= 2 ? count_cells(s, suspects[k].value) : 0;
        if (cells > 0 && ((suspects[k].apart >= 5 && fabs(suspects[k].value) != 9) ||
                          2 * suspects[k].apart > cells)) {
            s->codes[s->count++] = suspects[k];
            add_sibling(s, &suspects[k]);
        }
    }
    return s->count > before;
}

static precisio_status refuse_codes(const search *s)
{
    const prc_sheet *sheet = s->sheet;
    const char *list = "", *names[MOST_SUSPECTS];
    size_t cells = 0;
    int row = 0;
    while (sheet->member[row] < 0 || s->codes->column->numbers[row] != s->codes->value) {
        row++;
    }
    for (int k = 0; k < s->count; k++) {
        list = prc_phrase(sheet->pool, "%s%s%.15g", list, k ? "," : "", s->codes[k].value);
        names[k] = s->codes[k].column->name;
        cells += count_cells(s, s->codes[k].value);
    }
    const bool one = s->count == 1;
    /* Beside decimal commas, 9,8 would be one number. */
    list = sheet->mark == ',' && s->count == 2 ? prc_phrase(sheet->pool, "%s,NA", list) : list;
    const char *message = prc_phrase(
        sheet->pool,
        "%s %s %zu cells and %s far from all other values, as in %s, column %s: give "
        "--na=%s if %s for missing, or --no-checks if %s measured",
        list, one ? "fills" : "fill", cells, one ? "is" : "are", prc_sheet_place(sheet, row),
        prc_phrase_quote(sheet->pool, s->codes->column->name), list,
        one ? "it stands" : "they stand", one ? "it was" : "they were");
    return prc_sheet_doubt(sheet, (prc_doubt){message,
                                              prc_list(sheet->pool, names, s->count),
                                              {{"na", list}, {"no-checks", NULL}}});
}

precisio_status prc_check_codes(const prc_sheet *sheet)
{
    search s = {.sheet = sheet,
                .columns = PRC_NEW(sheet->pool, const prc_sheet_column *, sheet->width)};
    if (!s.columns) {
        return PRC_NO_MEMORY(sheet->context);
    }
    s.width = prc_list_measured(sheet, s.columns);
    while (add_codes(&s)) {
    }
    return s.count > 0 ? refuse_codes(&s) : PRECISIO_OK;
}
