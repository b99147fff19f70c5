/* The columns of joined layers, and those that share a name. */
#include "base/phrase.h"
#include "table/stack.h"

static bool is_filled(const prc_sheet_column *column, int row)
{
    return !isnan(column->numbers[row]) || (column->texts && column->texts[row]);
}

/* Whether two columns are one: they are filled in some same rows, and alike in all those. */
static bool are_alike(const prc_sheet_column *a, const prc_sheet_column *b, int rows)
{
    bool met = false;
    for (int i = 0; i < rows; i++) {
        const bool both = is_filled(a, i) && is_filled(b, i);
        const bool words = both && isnan(a->numbers[i]) && isnan(b->numbers[i]);
        if (words ? prc_label_compare(a->texts[i], b->texts[i]) != 0
                  : both && a->numbers[i] != b->numbers[i]) {
            return false;
        }
        met |= both;
    }
    return met;
}

/* Fills the empty cells of a picked column from another, which loses its name. */
static void absorb(const prc_sheet *sheet, prc_sheet_column *column, prc_sheet_column *other)
{
    if (other->texts && !column->texts) {
        column->texts = PRC_NEW(sheet->pool, const char *, sheet->rows);
    }
    for (int i = 0; !sheet->pool->failed && i < sheet->rows; i++) {
        if (is_filled(column, i)) {
            continue;
        }
        ((double *)column->numbers)[i] = other->numbers[i];
        if (other->texts) {
            column->texts[i] = other->texts[i];
        }
        if (column->meanings && other->meanings) {
            ((const char **)column->meanings)[i] = other->meanings[i];
        }
    }
    other->name = NULL;
}

static const char *qualified(const stack *s, const prc_sheet_column *column)
{
    return prc_phrase(s->sheet->pool, "%s_%s", column->name, s->layers[column->layer - 1].name);
}

/* Of columns with one name in several layers, makes one if they are alike, and else gives each its
 * layer's name too. Returns how many are renamed. */
static int settle_name(const stack *s, const prc_lookup_entry *entries, int count)
{
    const prc_sheet *sheet = s->sheet;
    prc_sheet_column *first = &sheet->columns[entries->index];
    bool alike = true, several = false;
    for (int k = 0; k < count; k++) {
        const prc_sheet_column *column = &sheet->columns[entries[k].index];
        several |= column->layer != first->layer;
        alike = alike && are_alike(first, column, sheet->rows);
    }
    alike = alike && several && prc_lookup_find(&sheet->expected_names, qualified(s, first)) < 0;
    for (int k = 0; several && k < count; k++) {
        prc_sheet_column *column = &sheet->columns[entries[k].index];
        if (!alike) {
            column->given_name = column->name;
            column->name = qualified(s, column);
        } else if (k > 0) {
            absorb(sheet, first, column);
        }
    }
    first->aside |= alike;
    return several && !alike ? count : 0;
}

/* The first column is left for the samples' names. */
static void pick_columns(const stack *s, const char **names)
{
    prc_sheet *sheet = s->sheet;
    prc_sheet_column *keys = sheet->columns;
    sheet->width = 1;
    for (const layer *l = s->layers; l < s->layers + s->count; l++) {
        for (int j = 0; j < l->sheet.width && !sheet->pool->failed; j++) {
            const prc_sheet_column *source = &l->sheet.columns[j];
            prc_sheet_column picked = prc_sheet_pick(sheet->pool, source, l->rows, sheet->rows);
            if (source == l->keys->column && keys->name) {
                keys->name = *keys->name ? keys->name : source->name;
                absorb(sheet, keys, &picked);
            } else if (source == l->keys->column) {
                *keys = picked;
            } else if (!is_row_names(&l->sheet, j)) {
                picked.layer = (int)(l - s->layers) + 1;
                picked.aside = source->aside;
                names[sheet->width] = *picked.name ? picked.name : NULL;
                sheet->columns[sheet->width++] = picked;
            }
        }
    }
    keys->categorical |= keys->name && !*keys->name;
}

/* Those that describe the samples go last, in no layer. */
static void order_columns(prc_sheet *sheet, prc_sheet_column *ordered)
{
    int width = 0;
    for (int aside = 0; aside <= 1; aside++) {
        for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
            if (c->name && c->aside == aside) {
                ordered[width] = *c;
                ordered[width++].layer = aside ? 0 : c->layer;
            }
        }
    }
    sheet->columns = ordered;
    sheet->width = width;
}

precisio_status prc_stack_join_columns(const stack *s)
{
    precisio_status status;
    prc_sheet *sheet = s->sheet;
    int room = 1, renamed = 0;
    for (int k = 0; k < s->count; k++) {
        room += s->layers[k].sheet.width;
    }
    PRC_TRY(prc_check_first_memory(sheet->context, 3.0 * sizeof(double) * sheet->rows * room,
                                   "use fewer rows or columns"));
    const char **names = PRC_NEW(sheet->pool, const char *, room);
    sheet->columns = PRC_NEW(sheet->pool, prc_sheet_column, 2 * room);
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    pick_columns(s, names);
    const prc_lookup sorted = prc_lookup_make(sheet->pool, names, sheet->width);
    for (int first = 0, end = 0; first < sorted.count; first = end) {
        while (end < sorted.count &&
               prc_label_compare(sorted.entries[first].text, sorted.entries[end].text) == 0) {
            end++;
        }
        renamed += settle_name(s, sorted.entries + first, end - first);
    }
    if (s->layers->naming == BY_PLACE && s->in_order && 2 * renamed > sheet->width) {
        return PRC_REFUSE(
            sheet->context,
            "the tables have the same columns and no names for their samples: if they "
            "are groups, put them in one table and give --group; if layers, give each "
            "a column 'id'");
    }
    order_columns(sheet, sheet->columns + room);
    if (renamed > 0) {
        prc_note(sheet->context,
                 "%d columns share a name across layers, so each now ends in its layer's name.",
                 renamed);
    }
    status = PRC_CHECK(sheet->context, sheet->pool);
done:
    return status;
}
