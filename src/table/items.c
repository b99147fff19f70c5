/* Columns with two values. One alone is a code, such as a sex or an arm; a family of them is the
 * items of a test, or symptoms, or mutations. */
#include <string.h>

#include "base/phrase.h"
#include "table/cell.h"
#include "table/sheet.h"

/* The size of a family whose names share a stem, and of one that shares only its two values. */
enum { FEWEST_BY_NAME = 3, FEWEST_BY_VALUES = 5 };

/* Whether a column of words has just two, and which, in alphabetical order. */
static bool find_two_labels(const prc_sheet *sheet, const prc_sheet_column *column,
                            const char *labels[2])
{
    labels[0] = labels[1] = NULL;
    for (int i = 0; i < sheet->rows && column->texts && !column->numeric; i++) {
        const char *text = sheet->member[i] >= 0 ? prc_sheet_label(sheet, column, i) : NULL;
        const int k = text && labels[0] && prc_label_compare(text, labels[0]) != 0;
        if (text && labels[k] && prc_label_compare(text, labels[k]) != 0) {
            return false;
        }
        labels[k] = labels[k] ? labels[k] : text;
    }
    if (labels[1] && prc_label_compare(labels[0], labels[1]) > 0) {
        const char *first = labels[1];
        labels[1] = labels[0];
        labels[0] = first;
    }
    return labels[1] != NULL;
}

/* The two values of a column that may be an item, as one text; or NULL. */
static const char *two_values(const prc_sheet *sheet, const prc_sheet_column *column)
{
    const char *labels[2];
    if (column->aside || prc_names_codes(column->name) ||
        (column->uses & ~(unsigned)(PRC_KEPT | PRC_AS_VARIABLE))) {
        return NULL;
    }
    if (column->content == PRC_TWO_VALUES) {
        const prc_census census = prc_sheet_census(sheet, column);
        return prc_phrase(sheet->pool, "%g %g", census.low, census.high);
    }
    return column->content == PRC_WORDS && find_two_labels(sheet, column, labels)
               ? prc_phrase(sheet->pool, "%s %s", labels[0], labels[1])
               : NULL;
}

/* Whether the columns spell out one label between them: most rows have a 1, and none has two. */
static bool are_indicators(const prc_sheet *sheet, const prc_lookup_entry *family, int count)
{
    int rows = 0, marked = 0;
    for (int i = 0; i < sheet->rows; i++) {
        int ones = 0;
        for (int k = 0; k < count && sheet->member[i] >= 0; k++) {
            const prc_sheet_column *column = &sheet->columns[family[k].index];
            const char *word = prc_sheet_word(column, i);
            ones += column->numbers[i] >= 1 || (word && prc_cell_is_one_of(word, "true"));
        }
        if (ones > 1) {
            return false;
        }
        rows += sheet->member[i] >= 0;
        marked += ones;
    }
    return 2 * marked > rows;
}

/* Settles the columns that share a key with enough others, and clears their `values`. */
static void adopt_families(prc_sheet *sheet, const char *const *keys, int fewest,
                           const char **values)
{
    const prc_lookup sorted = prc_lookup_make(sheet->pool, keys, sheet->width);
    for (int start = 0, count; start < sorted.count; start += count) {
        const prc_lookup_entry *family = sorted.entries + start;
        count = 1;
        while (start + count < sorted.count &&
               prc_label_compare(family[count].text, family->text) == 0) {
            count++;
        }
        const bool items = count >= fewest && !are_indicators(sheet, family, count);
        for (int k = 0; k < count && count >= fewest; k++) {
            if (items && values[family[k].index]) {
                sheet->columns[family[k].index].content = PRC_MEASURES;
            }
            values[family[k].index] = NULL;
        }
    }
}

/* Among several columns that are nearly all zeros, as rare taxa are, some have only two values. */
static void adopt_rare(prc_sheet *sheet, const char **values, const char **keys)
{
    for (int j = 0; j < sheet->width; j++) {
        const prc_sheet_column *c = &sheet->columns[j];
        const prc_census census = prc_sheet_census(sheet, c);
        const bool rare = census.low == 0 && census.count > 1 &&
                          census.filled - census.lowest <= 2 + census.filled / 10;
        keys[j] = rare && (values[j] || c->content == PRC_MEASURES) ? "rare" : NULL;
    }
    adopt_families(sheet, keys, FEWEST_BY_NAME, values);
}

precisio_status prc_sheet_find_items(prc_sheet *sheet)
{
    const char **values = PRC_NEW(sheet->pool, const char *, sheet->width);
    const char **stems = PRC_NEW(sheet->pool, const char *, sheet->width);
    int candidates = 0, measures = 0;
    for (int j = 0; stems && j < sheet->width; j++) {
        values[j] = two_values(sheet, &sheet->columns[j]);
        candidates += values[j] != NULL;
    }
    /* An item of a longer scale, or a rare count, may happen to show two values. */
    for (int j = 0; candidates > 0 && j < sheet->width; j++) {
        const prc_sheet_column *c = &sheet->columns[j];
        if (values[j] || (c->content == PRC_MEASURES && prc_sheet_census(sheet, c).whole)) {
            stems[j] = prc_phrase(sheet->pool, "%.*s %s", (int)prc_name_stem(c->name), c->name,
                                  c->content == PRC_WORDS ? values[j] : "");
        }
    }
    if (candidates > 0) {
        adopt_families(sheet, stems, FEWEST_BY_NAME, values);
        for (int j = 0; j < sheet->width; j++) {
            measures += sheet->columns[j].content == PRC_MEASURES;
        }
        const int outnumbering = measures < 2 ? 2 : measures + 1;
        adopt_families(sheet, values,
                       outnumbering < FEWEST_BY_VALUES ? outnumbering : FEWEST_BY_VALUES, values);
        adopt_rare(sheet, values, stems);
    }
    return PRC_CHECK(sheet->context, sheet->pool);
}

precisio_status prc_sheet_number_labels(prc_sheet *sheet)
{
    const char *labels[2], *last = "";
    for (int j = 0; j < sheet->p; j++) {
        prc_sheet_column *column = sheet->variables[j];
        double *numbers = find_two_labels(sheet, column, labels)
                              ? PRC_NEW(sheet->pool, double, sheet->rows)
                              : NULL;
        const char **meanings = numbers ? PRC_NEW(sheet->pool, const char *, sheet->rows) : NULL;
        if (!meanings || (column->categorical && prc_sheet_census(sheet, column).count == 2)) {
            continue;
        }
        for (int i = 0; i < sheet->rows; i++) {
            const char *text = meanings[i] = prc_sheet_label(sheet, column, i);
            numbers[i] = !text ? NAN : prc_label_compare(text, labels[0]) != 0;
        }
        const char *coding =
            prc_phrase(sheet->pool, "%s as 0 and %s as 1", prc_phrase_quote(sheet->pool, labels[0]),
                       prc_phrase_quote(sheet->pool, labels[1]));
        if (prc_label_compare(coding, last) != 0) {
            prc_note(sheet->context, "Read %s, first in %s.", coding,
                     prc_phrase_quote(sheet->pool, column->name));
        }
        last = coding;
        column->numbers = numbers;
        column->meanings = meanings;
        column->texts = NULL;
        column->numeric = true;
    }
    return PRC_CHECK(sheet->context, sheet->pool);
}
