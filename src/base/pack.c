#include "base/pack.h"

#include <string.h>

/* What a value holds follows its head: its name, its elements or items, and its labels. */
typedef struct head {
    size_t shape[PRECISIO_MAX_RANK], count;
    int kind, rank, categorical, labelled;
} head;

static size_t put(const void *source, size_t size, char *bytes, size_t at)
{
    if (bytes && size > 0) {
        memcpy(bytes + at, source, size);
    }
    return at + size;
}

/* A byte says whether there is one. */
static size_t put_text(const char *text, char *bytes, size_t at)
{
    at = put(&(char){(char)(text != NULL)}, 1, bytes, at);
    return text ? put(text, strlen(text) + 1, bytes, at) : at;
}

static size_t put_value(const precisio_value *value, char *bytes, size_t at)
{
    head h = {.count = value->count,
              .kind = (int)value->kind,
              .rank = value->rank,
              .categorical = value->categorical,
              .labelled = value->labels != NULL};
    memcpy(h.shape, value->shape, sizeof h.shape);
    at = put_text(value->name, bytes, put(&h, sizeof h, bytes, at));
    at = put(value->numbers, value->numbers ? value->count * sizeof(double) : 0, bytes, at);
    for (size_t k = 0; value->kind >= PRECISIO_TEXTS && k < value->count; k++) {
        at = value->kind == PRECISIO_TEXTS ? put_text(value->texts[k], bytes, at)
                                           : put_value(value->items[k], bytes, at);
    }
    return value->labels ? put_value(value->labels, bytes, at) : at;
}

size_t prc_value_pack(const precisio_value *value, char *bytes)
{
    return put_value(value, bytes, 0);
}

static const char *take_text(const char **bytes)
{
    const char *text = *(*bytes)++ ? *bytes : NULL;
    *bytes += text ? strlen(text) + 1 : 0;
    return text;
}

static precisio_value *take_value(precisio_value *parent, const char **bytes)
{
    head h;
    memcpy(&h, *bytes, sizeof h);
    *bytes += sizeof h;
    precisio_value *value =
        precisio_value_add(parent, take_text(bytes), (precisio_kind)h.kind, h.rank, h.shape);
    if (!value) {
        return NULL;
    }
    value->categorical = h.categorical;
    if (value->kind < PRECISIO_TEXTS) {
        *bytes += put(*bytes, h.count * sizeof(double), (char *)value->numbers, 0);
    }
    for (size_t k = 0; value->kind >= PRECISIO_TEXTS && k < h.count && !value->failed; k++) {
        if (value->kind == PRECISIO_TEXTS) {
            precisio_value_set_text(value, k, take_text(bytes));
        } else {
            take_value(value, bytes);
        }
    }
    if (h.labelled && !value->failed) { /* they arrive as a sibling */
        value->labels = take_value(parent, bytes);
        if (value->labels) {
            value->labels->parent = value;
            parent->count--;
        }
    }
    return parent->failed ? NULL : value;
}

precisio_value *prc_value_unpack(precisio_value *parent, const char *bytes)
{
    return take_value(parent, &bytes);
}
