#include "io/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/platform.h"
#include "io/decimal.h"
#include "io/text.h"

typedef struct writer {
    prc_json_style style;
    prc_buffer out;
    int depth;
} writer;

static void put(writer *w, const char *text)
{
    prc_buffer_add(&w->out, text, strlen(text));
}

/* JSON holds only UTF-8, so any other byte is replaced. */
static void put_text(writer *w, const char *text)
{
    put(w, "\"");
    while (*text) {
        const char *start = text;
        const int32_t point = prc_text_next(&text);
        char escape[8] = {'\\', *start};
        if (point < 0) {
            put(w, PRC_REPLACEMENT);
        } else if (point < ' ') {
            snprintf(escape, sizeof escape, "\\u%04X", (unsigned)point);
            put(w, escape);
        } else if (point == '"' || point == '\\') {
            put(w, escape);
        } else {
            prc_buffer_add(&w->out, start, (size_t)(text - start));
        }
    }
    put(w, "\"");
}

/* Readers in typed languages tell a measurement from a count by its point. */
static void put_number(writer *w, double number, bool whole)
{
    char text[PRC_DECIMAL_SIZE + 1];
    if (whole) {
        snprintf(text, sizeof text, "%.0f", trunc(number) + 0.0);
    } else if (w->style == PRC_JSON_ROUNDED) {
        snprintf(text, sizeof text, "%.8g", number);
    } else {
        *prc_decimal(text, number) = '\0';
    }
    put(w, text);
    put(w, whole || strpbrk(text, ".e") ? "" : ".0");
}

static void put_element(writer *w, const precisio_value *array, size_t index)
{
    if (array->kind == PRECISIO_TEXTS ? !array->texts[index] : !isfinite(array->numbers[index])) {
        put(w, "null");
    } else if (array->kind == PRECISIO_TEXTS) {
        put_text(w, array->texts[index]);
    } else if (array->kind == PRECISIO_FLAGS) {
        put(w, array->numbers[index] != 0 ? "true" : "false");
    } else {
        put_number(w, array->numbers[index],
                   array->kind == PRECISIO_INTEGERS && fabs(array->numbers[index]) < 0x1p63);
    }
}

static void break_line(writer *w)
{
    for (int k = 0; w->style == PRC_JSON_INDENTED && k <= w->depth; k++) {
        put(w, k == 0 ? "\n" : "  ");
    }
}

static void start_item(writer *w, size_t index)
{
    w->depth += index == 0;
    put(w, index == 0 ? "" : ",");
    break_line(w);
}

static void end_items(writer *w, size_t count, const char *bracket)
{
    if (count > 0) {
        w->depth--;
        break_line(w);
    }
    put(w, bracket);
}

/* The part of an array below one dimension. `next` counts the elements taken so far. */
static void put_array(writer *w, const precisio_value *array, int dimension, size_t *next)
{
    if (dimension == array->rank || dimension == PRECISIO_MAX_RANK) {
        put_element(w, array, (*next)++);
        return;
    }
    put(w, "[");
    for (size_t i = 0; i < array->shape[dimension]; i++) {
        start_item(w, i);
        put_array(w, array, dimension + 1, next);
    }
    end_items(w, array->shape[dimension], "]");
}

static void put_value(writer *w, const precisio_value *value)
{
    if (!value) {
        put(w, "null");
        return;
    }
    if (value->kind <= PRECISIO_TEXTS) {
        put_array(w, value, 0, &(size_t){0});
        return;
    }
    const bool named = value->kind != PRECISIO_LIST;
    put(w, named ? "{" : "[");
    for (size_t i = 0; i < value->count; i++) {
        start_item(w, i);
        if (named) {
            put_text(w, value->items[i]->name ? value->items[i]->name : "");
            put(w, w->style == PRC_JSON_INDENTED ? ": " : ":");
        }
        put_value(w, value->items[i]);
    }
    end_items(w, value->count, named ? "}" : "]");
}

char *prc_json_text(const precisio_value *value, prc_json_style style)
{
    prc_locale locale;
    writer w = {.style = style};
    if (!prc_locale_enter(&locale)) {
        return NULL;
    }
    put_value(&w, value);
    prc_locale_leave(&locale);
    return w.out.text;
}
