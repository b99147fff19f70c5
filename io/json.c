#include "io/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/platform.h"
#include "io/text.h"

/* JSON holds only UTF-8, so any other byte is replaced. */
static json_t *from_text(const char *text)
{
    char *valid = malloc(strlen(text) * strlen(PRC_REPLACEMENT) + 1);
    if (!valid) {
        return NULL;
    }
    char *end = valid;
    while (*text) {
        const char *start = text;
        if (prc_text_next(&text) < 0) {
            end = stpcpy(end, PRC_REPLACEMENT);
        } else {
            end = (char *)memcpy(end, start, (size_t)(text - start)) + (text - start);
        }
    }
    json_t *json = json_stringn(valid, (size_t)(end - valid));
    free(valid);
    return json;
}

static json_t *from_element(const precisio_value *array, size_t index)
{
    if (array->kind == PRECISIO_TEXTS) {
        return array->texts[index] ? from_text(array->texts[index]) : json_null();
    }
    const double number = array->numbers[index];
    if (!isfinite(number)) {
        return json_null();
    }
    if (array->kind == PRECISIO_FLAGS) {
        return json_boolean(number != 0);
    }
    const bool whole = array->kind == PRECISIO_INTEGERS && fabs(number) < 0x1p63;
    return whole ? json_integer((json_int_t)number) : json_real(number);
}

/* The part of an array below one dimension. `next` counts the elements taken so far. */
static json_t *from_array(const precisio_value *array, int dimension, size_t *next)
{
    if (dimension == array->rank || dimension == PRECISIO_MAX_RANK) {
        return from_element(array, (*next)++);
    }
    json_t *json = json_array();
    for (size_t i = 0; json && i < array->shape[dimension]; i++) {
        if (json_array_append_new(json, from_array(array, dimension + 1, next)) != 0) {
            json_decref(json);
            return NULL;
        }
    }
    return json;
}

json_t *prc_json_from_value(const precisio_value *value)
{
    if (!value) {
        return json_null();
    }
    if (value->kind <= PRECISIO_TEXTS) {
        return from_array(value, 0, &(size_t){0});
    }
    const bool named = value->kind != PRECISIO_LIST;
    json_t *json = named ? json_object() : json_array();
    for (size_t i = 0; json && i < value->count; i++) {
        const precisio_value *item = value->items[i];
        json_t *child = prc_json_from_value(item);
        if (named ? json_object_set_new(json, item->name ? item->name : "", child)
                  : json_array_append_new(json, child)) {
            json_decref(json);
            return NULL;
        }
    }
    return json;
}
