#include "table/checks.h"

#include <gsl/gsl_statistics_double.h>

#include "base/phrase.h"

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

/* The cell if it is in use and was measured, or NaN. */
static double measured(const prc_sheet *sheet, const prc_sheet_column *column, int row)
{
    return sheet->member[row] < 0 || prc_sheet_is_below(column, row) ? NAN : column->numbers[row];
}

static extreme find_extreme(const prc_sheet *sheet, const prc_sheet_column *column, double sign)
{
    extreme e = {INFINITY, INFINITY, -INFINITY, 0, 0};
    for (int i = 0; i < sheet->rows; i++) {
        const double value = sign * measured(sheet, column, i);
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
static void exclude_codes(const prc_sheet *sheet, const prc_sheet_column *column, double sign,
                          extreme *e)
{
    const bool digit = fabs(e->value) == 9;
    *e = (extreme){e->value, INFINITY, -INFINITY, e->count, 0};
    for (int i = 0; i < sheet->rows; i++) {
        const double value = sign * measured(sheet, column, i);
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

typedef struct suspect {
    double value;
    int column;
    size_t apart; /* its cells in the columns where it stands apart */
} suspect;

static size_t count_cells(const prc_sheet *sheet, double value)
{
    size_t count = 0;
    for (int j = 0; j < sheet->p; j++) {
        for (int i = 0; i < sheet->rows; i++) {
            count += sheet->member[i] >= 0 && sheet->variables[j]->numbers[i] == value;
        }
    }
    return count;
}

static precisio_status refuse_code(const prc_sheet *sheet, const suspect *code, size_t cells)
{
    const prc_sheet_column *column = sheet->variables[code->column];
    int row = 0;
    while (sheet->member[row] < 0 || column->numbers[row] != code->value) {
        row++;
    }
    return PRC_REFUSE(
        sheet->context,
        "%.15g fills %zu cells and is far from all other values, as in %s, column %s: "
        "give --na=%.15g if it stands for missing, or --no-checks if it was measured",
        code->value, cells, prc_sheet_place(sheet, row),
        prc_phrase_quote(sheet->pool, column->name), code->value);
}

static double largest_part(const prc_sheet *sheet)
{
    double largest = 0;
    for (int j = 0; j < sheet->p; j++) {
        if (sheet->variables[j]->composition) {
            largest = fmax(largest, -find_extreme(sheet, sheet->variables[j], -1).value);
        }
    }
    return largest;
}

static precisio_status check_variables(const prc_sheet *sheet)
{
    enum { MOST_SUSPECTS = 16 };
    suspect suspects[MOST_SUSPECTS];
    const double largest = largest_part(sheet);
    int count = 0;
    for (int j = 0; j < sheet->p; j++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            const prc_sheet_column *column = sheet->variables[j];
            extreme e = find_extreme(sheet, column, sign);
            if (column->composition && sign * e.value < largest) {
                continue; /* a rare taxon's few counts stand apart too */
            }
            if (looks_like_code(e.value)) {
                exclude_codes(sheet, column, sign, &e);
            }
            int k = 0;
            while (k < count && suspects[k].value != sign * e.value) {
                k++;
            }
            if (k < MOST_SUSPECTS && stands_apart(&e, sign)) {
                if (k == count) {
                    suspects[count++] = (suspect){sign * e.value, j, 0};
                }
                suspects[k].apart += (size_t)e.count;
            }
        }
    }
    for (int k = 0; k < count; k++) {
        /* A value that is ordinary in most places where it occurs is no code. */
        const size_t cells = suspects[k].apart >= 2 ? count_cells(sheet, suspects[k].value) : 0;
        if (cells > 0 && ((suspects[k].apart >= 5 && fabs(suspects[k].value) != 9) ||
                          2 * suspects[k].apart > cells)) {
            return refuse_code(sheet, &suspects[k], cells);
        }
    }
    return PRECISIO_OK;
}

precisio_status prc_check_codes(const prc_sheet *sheet)
{
    prc_sheet all = *sheet; /* numeric covariates too */
    all.variables = prc_pool_copy(sheet->pool, sheet->variables, (size_t)sheet->width,
                                  sizeof(prc_sheet_column *));
    if (!all.variables) {
        return PRC_NO_MEMORY(sheet->context);
    }
    for (prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        if ((c->uses & PRC_ADJUSTS) && c->content == PRC_MEASURES) {
            all.variables[all.p++] = c;
        }
    }
    return check_variables(&all);
}

/* Adds 1 for each of the group's rows that is far outside the column's quartiles: about 6 standard
 * deviations out, were the column normal. */
static void count_far_cells(const double *x, const int *rows, int count, int *far)
{
    enum { ENOUGH = 512 };
    double sample[ENOUGH];
    size_t size = 0;
    for (int k = 0; k < count; k += count / ENOUGH + 1) {
        if (!isnan(x[rows[k]])) {
            sample[size++] = x[rows[k]];
        }
    }
    if (size < 8) {
        return;
    }
    const double low = gsl_stats_select(sample, 1, size, size / 4);
    const double high = gsl_stats_select(sample, 1, size, size - 1 - size / 4);
    const double reach = 4 * (high - low);
    for (int k = 0; k < count && reach > 0; k++) {
        far[rows[k]] += x[rows[k]] < low - reach || x[rows[k]] > high + reach;
    }
}

precisio_status prc_find_outliers(const prc_sheet *sheet, bool *outlying)
{
    int *far = PRC_NEW(sheet->pool, int, sheet->rows);
    int *rows = PRC_NEW(sheet->pool, int, sheet->rows), count = 0;
    if (sheet->pool->failed) {
        return PRC_NO_MEMORY(sheet->context);
    }
    for (int g = 0; g < sheet->group_count; g++) {
        const int size = prc_sheet_group_rows(sheet, g, rows);
        for (int j = 0; j < sheet->p; j++) {
            count_far_cells(sheet->variables[j]->numbers, rows, size, far);
        }
    }
    for (int i = 0; i < sheet->rows; i++) {
        outlying[i] = far[i] >= 2 && 2 * far[i] >= sheet->p;
        if (outlying[i]) {
            rows[count++] = i;
        }
    }
    if (count > 0) {
        prc_note(sheet->context, "Outlying in most variables, and kept: %s. Check %s.",
                 prc_sheet_places(sheet, rows, count), count == 1 ? "it" : "them");
    }
    return PRECISIO_OK;
}
