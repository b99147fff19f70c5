/* Cells as labels, and the way messages point at rows. */
#include <string.h>

#include "base/phrase.h"
#include "table/cell.h"
#include "table/sheet.h"

const char *prc_sheet_word(const prc_sheet_column *column, int row)
{
    const char *text = column->texts && isnan(column->numbers[row]) ? column->texts[row] : NULL;
    return text && !prc_sheet_is_below(column, row) && !prc_cell_is_placeholder(text) ? text : NULL;
}

const char *prc_sheet_label(const prc_sheet *sheet, const prc_sheet_column *column, int row)
{
    const double number = column->numbers[row];
    const char *text = column->texts ? column->texts[row] : NULL;
    if (text && prc_sheet_is_below(column, row)) {
        return text;
    }
    if ((text || !isnan(number)) && column->meanings && column->meanings[row] &&
        *column->meanings[row]) {
        return column->meanings[row];
    }
    if (!isnan(number) && (column->numeric || !text)) {
        return prc_phrase(sheet->pool, "%.15g", number + 0.0); /* so that 1.0 and 1 are one label */
    }
    /* "None" may be a dose or a treatment, and a dash may be the opposite of a plus. */
    const bool label =
        text && (!prc_cell_is_placeholder(text) ||
                 prc_cell_is_one_of(text, column->numeric ? "none|nil" : "none|nil|null|na|-|--"));
    return label ? text : NULL;
}

bool prc_sheet_agree(const prc_sheet_column *column, int a, int b)
{
    if (!isnan(column->numbers[a]) || !isnan(column->numbers[b])) {
        return column->numbers[a] == column->numbers[b];
    }
    const char *one = column->texts ? column->texts[a] : NULL,
               *other = column->texts ? column->texts[b] : NULL;
    return one && other ? prc_label_compare(one, other) == 0 : one == other;
}

const char *prc_sheet_title(const prc_sheet *sheet, int row)
{
    for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        if (c->texts && !c->aside && prc_sheet_word(c, row)) {
            return c->texts[row];
        }
    }
    return NULL;
}

const char *prc_sheet_place(const prc_sheet *sheet, int row)
{
    if (sheet->transposed) {
        return prc_phrase(sheet->pool, "sample %s",
                          prc_phrase_quote(sheet->pool, sheet->columns[0].texts[row]));
    }
    const prc_sheet_column *first = sheet->columns;
    const bool named = !first->numeric && prc_sheet_word(first, row) &&
                       (first->unnamed || prc_names_identifiers(first->name, true));
    const char *name = named ? prc_phrase_quote(sheet->pool, first->texts[row]) : "";
    if (sheet->lines) {
        return prc_phrase(sheet->pool, "row %d (%s%sline %.0f)", row + 1, name, named ? ", " : "",
                          sheet->lines[row]);
    }
    return prc_phrase(sheet->pool, named ? "row %d (%s)" : "row %d%s", row + 1, name);
}

const char *prc_sheet_places(const prc_sheet *sheet, const int *rows, int count)
{
    enum { SHOWN = 5 };
    const char *list = "";
    for (int k = 0; k < count && k < SHOWN; k++) {
        const char *joint = k == 0 ? "" : k + 1 < count ? ", " : " and ";
        list = prc_phrase(sheet->pool, "%s%s%s", list, joint, prc_sheet_place(sheet, rows[k]));
    }
    return count > SHOWN ? prc_phrase(sheet->pool, "%s and %d more", list, count - SHOWN) : list;
}

const char *prc_sheet_in_group(const prc_sheet *sheet, int group)
{
    return sheet->labels ? prc_phrase(sheet->pool, " in group %s",
                                      prc_phrase_quote(sheet->pool, sheet->labels[group]))
                         : "";
}

int prc_sheet_group_rows(const prc_sheet *sheet, int group, int *rows)
{
    int count = 0;
    for (int i = 0; i < sheet->rows; i++) {
        if (sheet->member[i] == group) {
            rows[count++] = i;
        }
    }
    return count;
}

precisio_status prc_sheet_levels(const prc_sheet *sheet, const prc_sheet_column *column,
                                 prc_levels *levels)
{
    const char **texts = PRC_NEW(sheet->pool, const char *, sheet->rows);
    int *first = PRC_NEW(sheet->pool, int, sheet->rows);
    *levels = (prc_levels){.labels = PRC_NEW(sheet->pool, const char *, sheet->rows),
                           .sizes = PRC_NEW(sheet->pool, int, sheet->rows),
                           .of_row = PRC_NEW(sheet->pool, int, sheet->rows)};
    if (sheet->pool->failed) {
        return PRC_NO_MEMORY(sheet->context);
    }
    for (int i = 0; i < sheet->rows; i++) {
        texts[i] = sheet->member[i] >= 0 ? prc_sheet_label(sheet, column, i) : NULL;
    }
    const prc_lookup sorted = prc_lookup_make(sheet->pool, texts, sheet->rows);
    for (int k = 0, start = 0; k < sorted.count; k++) {
        const prc_lookup_entry *entry = &sorted.entries[k];
        if (prc_label_compare(entry->text, sorted.entries[start].text) != 0) {
            start = k;
        } else if (strcmp(entry->text, sorted.entries[start].text) != 0) {
            levels->respelled = entry->text;
            levels->spelled_as = sorted.entries[start].text;
        }
        first[entry->index] = sorted.entries[start].index;
    }
    for (int i = 0; i < sheet->rows; i++) {
        if (texts[i] && first[i] == i) {
            levels->of_row[i] = levels->count;
            levels->labels[levels->count++] = texts[i];
        } else {
            levels->of_row[i] = texts[i] ? levels->of_row[first[i]] : -1;
        }
        if (texts[i]) {
            levels->sizes[levels->of_row[i]]++;
        }
    }
    return PRC_CHECK(sheet->context, sheet->pool);
}

prc_census prc_sheet_census(const prc_sheet *sheet, const prc_sheet_column *column)
{
    prc_census census = {.whole = true, .low = INFINITY, .high = -INFINITY};
    double values[PRC_CENSUS_SIZE];
    for (int i = 0; i < sheet->rows && census.count < PRC_CENSUS_SIZE; i++) {
        const double x = column->numbers[i];
        if (sheet->member[i] < 0 || isnan(x)) {
            continue;
        }
        int k = census.count;
        census.lowest = x < census.low ? 1 : census.lowest + (x == census.low);
        for (int seen = 0; seen < census.count; seen++) { /* no branch could foresee the answer */
            k -= (values[seen] == x) * (census.count - seen);
        }
        if (k == census.count) {
            values[census.count++] = x;
            census.whole &= x == floor(x);
            census.low = fmin(census.low, x);
            census.high = fmax(census.high, x);
        }
        census.filled++;
        census.commonest += ++census.cells[k] > census.commonest;
    }
    return census;
}

bool prc_sheet_is_coded(const prc_sheet *sheet, const prc_sheet_column *column)
{
    for (int i = 0; column->meanings && i < sheet->rows; i++) {
        if (sheet->member[i] >= 0 && !isnan(column->numbers[i]) &&
            !(column->meanings[i] && *column->meanings[i])) {
            return false;
        }
    }
    return column->meanings != NULL;
}

prc_sheet_column prc_sheet_pick(prc_pool *pool, const prc_sheet_column *source, const int *rows,
                                int count)
{
    double *numbers = PRC_NEW(pool, double, count);
    const char **texts = source->texts ? PRC_NEW(pool, const char *, count) : NULL;
    const char **meanings = source->meanings ? PRC_NEW(pool, const char *, count) : NULL;
    for (int i = 0; i < count && !pool->failed; i++) {
        numbers[i] =
            rows[i] < 0 || prc_sheet_is_below(source, rows[i]) ? NAN : source->numbers[rows[i]];
        if (texts && rows[i] >= 0) {
            texts[i] = source->texts[rows[i]];
        }
        if (meanings && rows[i] >= 0) {
            meanings[i] = source->meanings[rows[i]];
        }
    }
    return (prc_sheet_column){.name = source->name,
                              .numbers = numbers,
                              .texts = texts,
                              .meanings = meanings,
                              .categorical = source->categorical};
}
