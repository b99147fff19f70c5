/* Floors: values below a limit that were written as one number, and so are tied. */
#include <string.h>

#include "table/kinds.h"

/* The least value is a floor when it fills this many cells and this share of them, and repeats so
 * much more often than the next few values do. */
enum { FEWEST_TIES = 3, NEXT_VALUES = 5 };
static const double FLOOR_SHARE = 0.02, FLOOR_EXCESS = 4;
/* Fewer cells above a floor leave a correlation anywhere between -1 and 1. */
enum { FEWEST_ABOVE = 5 };

/* The least values among some cells, from the least up. Start from {0}. */
typedef struct lows {
    double values[1 + NEXT_VALUES];
    int cells[1 + NEXT_VALUES], count, filled;
} lows;

static void add_cell(lows *l, double x)
{
    int at = l->count;
    l->filled += !isnan(x);
    while (at > 0 && x <= l->values[at - 1]) {
        at--;
    }
    if (at > NEXT_VALUES || isnan(x)) {
        return;
    }
    if (at == l->count || x < l->values[at]) {
        l->count += l->count <= NEXT_VALUES;
        memmove(l->values + at + 1, l->values + at, (size_t)(l->count - 1 - at) * sizeof x);
        memmove(l->cells + at + 1, l->cells + at, (size_t)(l->count - 1 - at) * sizeof at);
        l->values[at] = x;
        l->cells[at] = 0;
    }
    l->cells[at]++;
}

static bool is_floor(const lows *l)
{
    int next = 0;
    for (int k = 1; k < l->count; k++) {
        next += l->cells[k];
    }
    return l->cells[0] >= FEWEST_TIES && l->cells[0] >= FLOOR_SHARE * l->filled && next > 0 &&
           l->cells[0] * (l->count - 1) >= FLOOR_EXCESS * next;
}

static bool has_floor(const prc_sheet *sheet, const prc_sheet_column *column)
{
    lows groups[PRECISIO_MAX_GROUPS];
    bool found = false;
    memset(groups, 0, (size_t)sheet->group_count * sizeof *groups);
    for (int i = 0; i < sheet->rows; i++) {
        if (sheet->member[i] >= 0) {
            add_cell(&groups[sheet->member[i]], column->numbers[i]);
        }
    }
    for (int g = 0; g < sheet->group_count; g++) {
        found |= is_floor(&groups[g]);
    }
    return found;
}

/* Fills `floors` with each row's or NaN, if most rows have one and they differ. The measurements
 * that are not in use show it as well. Whole numbers tie for other reasons. */
static bool measure_rows(const prc_sheet *sheet, double *floors)
{
    enum { STRIP = 256 };
    int used = 0, floored = 0, changes = 0;
    double last = NAN;
    for (int first = 0; first < sheet->rows && 2 * (used - floored) <= sheet->rows;
         first += STRIP) {
        lows rows[STRIP] = {0};
        const int count = sheet->rows - first < STRIP ? sheet->rows - first : STRIP;
        for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
            for (int k = 0; k < count && c->content == PRC_MEASURES && !c->aside; k++) {
                add_cell(&rows[k], c->numbers[first + k]);
            }
        }
        for (int k = 0; k < count; k++) {
            const double least = rows[k].values[0];
            const bool has =
                sheet->member[first + k] >= 0 && is_floor(&rows[k]) && least != floor(least);
            floors[first + k] = has ? least : NAN;
            used += sheet->member[first + k] >= 0;
            floored += has;
            changes += has && least != last;
            last = has ? least : last;
        }
    }
    return 2 * floored > used && changes > 1;
}

/* Before the rows were scaled, these cells were all one value: the column's least. Returns whether
 * it has any. */
static bool censor_at(const prc_sheet *sheet, const double *floors, prc_sheet_column *column)
{
    double least = INFINITY;
    int on = 0, above = 0;
    for (int i = 0; i < sheet->rows; i++) {
        const double x = column->numbers[i];
        if (x == floors[i]) {
            on++;
        } else if (sheet->member[i] >= 0 && !isnan(x)) {
            least = fmin(least, x);
            above++;
        }
    }
    if (on > 0 && above < FEWEST_ABOVE) {
        prc_sheet_cast(column, PRC_IGNORED, "hardly ever above the floor");
        return true;
    }
    bool *below = on ? PRC_NEW(sheet->pool, bool, sheet->rows) : NULL;
    double *numbers =
        below ? prc_pool_copy(sheet->pool, column->numbers, (size_t)sheet->rows, sizeof least)
              : NULL;
    for (int i = 0; numbers && i < sheet->rows; i++) {
        below[i] = numbers[i] == floors[i];
        numbers[i] = below[i] ? least : numbers[i];
    }
    if (numbers) {
        column->numbers = numbers;
        column->below = below;
    }
    return on > 0;
}

precisio_status prc_find_row_floors(prc_sheet *sheet)
{
    double *floors = PRC_NEW(sheet->pool, double, sheet->rows);
    const bool found = floors && measure_rows(sheet, floors);
    bool any = false;
    for (int j = 0; found && j < sheet->p; j++) {
        prc_sheet_column *column = sheet->variables[j];
        if (column->kind == PRC_CONTINUOUS && !column->below &&
            (column->floored || !(column->uses & PRC_FLOOR_GIVEN))) {
            any |= censor_at(sheet, floors, column);
        }
    }
    if (any) {
        prc_note(
            sheet->context,
            "Each row has a floor of its own, as arrays have that were clipped and then scaled.");
    }
    prc_sheet_close_gaps(sheet);
    return PRC_CHECK(sheet->context, sheet->pool);
}

void prc_find_column_floors(const prc_sheet *sheet)
{
    for (int j = 0; j < sheet->p; j++) {
        prc_sheet_column *column = sheet->variables[j];
        const bool measured = column->kind == PRC_CONTINUOUS || column->kind == PRC_SHARES;
        column->floored = !column->below &&
                          (column->uses & PRC_FLOOR_GIVEN ? column->floored
                                                          : measured && has_floor(sheet, column));
    }
}
