/* What is done for each layer of a joined sheet. */
#include "table/layers.h"

#include <ctype.h>
#include <string.h>

#include "base/phrase.h"

static const char *name_of(const prc_sheet *sheet, int layer)
{
    return layer > 0 ? sheet->layers[layer - 1].name : "samples";
}

precisio_status prc_layer_tell(const prc_sheet *sheet, const char *name, size_t first,
                               precisio_status status)
{
    precisio_value *notes = sheet->context->notes;
    const char *quoted = prc_phrase_quote(sheet->pool, name);
    for (size_t k = first; notes && !notes->failed && k < notes->count; k++) {
        precisio_value_set_text(notes, k,
                                prc_phrase(sheet->pool, "Layer %s: %s", quoted, notes->texts[k]));
    }
    if (status == PRECISIO_BAD_INPUT && sheet->context->error) {
        prc_explain(sheet->context, "in the layer %s, %s", quoted,
                    prc_phrase(sheet->pool, "%s", sheet->context->error->message));
    }
    return status;
}

/* The columns from `first` to `end`, which are of one layer, in the rows that it has. */
static precisio_status step_on(prc_sheet *sheet, int first, int end,
                               precisio_status (*step)(prc_sheet *))
{
    const int layer = sheet->columns[first].layer;
    prc_sheet view = *sheet;
    view.columns += first;
    view.width = end - first;
    view.p = view.layer_count = 0;
    view.variables = PRC_NEW(sheet->pool, prc_sheet_column *, view.width);
    view.member = PRC_NEW(sheet->pool, int, sheet->rows);
    if (sheet->pool->failed) {
        return PRC_NO_MEMORY(sheet->context);
    }
    for (int j = 0; j < view.width; j++) {
        view.variables[view.p] = &view.columns[j];
        view.p += view.columns[j].role == PRC_VARIABLE;
    }
    for (int i = 0; i < sheet->rows; i++) {
        view.member[i] = layer > 0 && sheet->layers[layer - 1].rows[i] < 0 ? -1 : sheet->member[i];
    }
    const size_t notes = sheet->context->notes ? sheet->context->notes->count : 0;
    const precisio_status status = sheet->variables && view.p == 0 ? PRECISIO_OK : step(&view);
    sheet->compositions = view.compositions;
    return prc_layer_tell(sheet, name_of(sheet, layer), notes, status);
}

precisio_status prc_sheet_each_layer(prc_sheet *sheet, precisio_status (*step)(prc_sheet *))
{
    if (sheet->layer_count == 0) {
        return step(sheet);
    }
    precisio_status status = PRECISIO_OK;
    for (int first = 0, end = 0; first < sheet->width && status == PRECISIO_OK; first = end) {
        while (end < sheet->width && sheet->columns[end].layer == sheet->columns[first].layer) {
            end++;
        }
        status = step_on(sheet, first, end, step);
    }
    prc_sheet_close_gaps(sheet);
    return status;
}

static bool is_letter(char c)
{
    return isalpha((unsigned char)c) || (unsigned char)c > 0x7F;
}

/* Byte k of the name, from its start or its end; 0 past that. */
static char byte_at(const char *name, size_t k, bool backwards)
{
    const size_t length = strlen(name);
    return (char)(k < length ? name[backwards ? length - 1 - k : k] : 0);
}

/* The length of what all the names start or end with, as far as a mark such as `_` or `::`. */
static size_t find_affix(const char *const *names, int count, bool backwards)
{
    size_t length = 0;
    for (size_t k = 0; byte_at(names[0], k, backwards); k++) {
        const char c = byte_at(names[0], k, backwards);
        for (int j = 1; j < count; j++) {
            if (byte_at(names[j], k, backwards) != c) {
                return length;
            }
        }
        length = is_letter(c) || isdigit((unsigned char)c) ? length : k + 1;
    }
    return length;
}

/* What is left must hold a letter, since OTU_7 has nothing to do with peak_7. */
static void strip_affixes(prc_pool *pool, const char **names, int count)
{
    const size_t head = find_affix(names, count, false), tail = find_affix(names, count, true);
    for (int j = 0; j < count; j++) {
        const size_t length = strlen(names[j]);
        bool word = false;
        for (size_t k = head; k + tail < length; k++) {
            word |= is_letter(names[j][k]);
        }
        names[j] = word ? prc_phrase(pool, "%.*s", (int)(length - head - tail), names[j] + head)
                        : names[j];
    }
}

prc_layering prc_sheet_layering(const prc_sheet *sheet, prc_pool *pool)
{
    const int p = sheet->layer_count > 0 ? sheet->p : 0;
    int *of_variable = PRC_NEW(pool, int, p), numbers[PRC_MOST_TABLES + 1] = {0};
    const char **bare = PRC_NEW(pool, const char *, p);
    prc_layering layering = {.of_variable = of_variable, .bare = bare};
    for (int j = 0, first = 0; bare && j < p; j++) {
        const prc_sheet_column *column = sheet->variables[j];
        if (numbers[column->layer] == 0) {
            layering.names[layering.count] = prc_phrase(pool, "%s", name_of(sheet, column->layer));
            numbers[column->layer] = ++layering.count;
        }
        of_variable[j] = numbers[column->layer] - 1;
        bare[j] = prc_phrase(pool, "%s", column->given_name ? column->given_name : column->name);
        if (j + 1 == p || sheet->variables[j + 1]->layer != column->layer) {
            strip_affixes(pool, bare + first, j + 1 - first);
            first = j + 1;
        }
    }
    return layering.count > 1 ? layering : (prc_layering){0};
}
