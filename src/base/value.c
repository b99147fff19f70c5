#include "base/value.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Every value is allocated with this trailer, which the public header need not show. */
typedef struct growable {
    precisio_value value;
    size_t capacity;
} growable;

static bool is_branch(precisio_kind kind)
{
    return kind >= PRECISIO_LIST;
}

static void *mark_failed(precisio_value *value)
{
    for (; value; value = value->parent) {
        value->failed = true;
    }
    return NULL;
}

static char *copy_text(precisio_value *owner, const char *text)
{
    if (!text) {
        return NULL;
    }
    const size_t size = strlen(text) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, text, size) : mark_failed(owner);
}

/* Returns `storage` with room for one more element, or NULL. */
static void *grow(precisio_value *value, void *storage, size_t size)
{
    size_t *capacity = &((growable *)value)->capacity;
    if (value->count < *capacity) {
        return storage;
    }
    const size_t wanted = value->count < 4 ? 4 : 2 * value->count;
    void *larger = realloc(storage, wanted * size);
    if (!larger) {
        return mark_failed(value);
    }
    *capacity = wanted;
    return larger;
}

static precisio_value *new_header(precisio_kind kind, int rank, const size_t *shape)
{
    growable *whole = rank >= 0 && rank <= PRECISIO_MAX_RANK ? calloc(1, sizeof *whole) : NULL;
    if (!whole) {
        return NULL;
    }
    precisio_value *value = &whole->value;
    value->kind = kind;
    value->rank = rank;
    value->count = is_branch(kind) ? 0 : 1;
    for (int d = 0; d < rank; d++) {
        value->shape[d] = shape[d];
        if (__builtin_mul_overflow(value->count, shape[d], &value->count)) {
            free(whole);
            return NULL;
        }
    }
    return value;
}

precisio_value *prc_value_new_array(precisio_kind kind, int rank, const size_t *shape)
{
    precisio_value *value = new_header(kind, rank, shape);
    if (!value || is_branch(kind)) {
        return value;
    }
    const size_t room = value->count ? value->count : 1;
    if (kind == PRECISIO_TEXTS) {
        value->texts = calloc(room, sizeof(char *));
    } else {
        value->numbers = calloc(room, sizeof(double));
    }
    if (!value->texts && !value->numbers) {
        free(value);
        return NULL;
    }
    return value;
}

precisio_value *precisio_value_new(precisio_kind kind)
{
    return prc_value_new_array(kind, 0, NULL);
}

void precisio_value_free(precisio_value *value)
{
    if (!value) {
        return;
    }
    for (size_t i = 0; value->texts && i < value->count; i++) {
        free(value->texts[i]);
    }
    for (size_t i = 0; value->items && i < value->count; i++) {
        precisio_value_free(value->items[i]);
    }
    if (!value->borrowed) {
        free(value->numbers);
    }
    precisio_value_free(value->labels);
    free(value->texts);
    free(value->items);
    free(value->name);
    free(value);
}

precisio_value *precisio_value_adopt(precisio_value *parent, const char *name,
                                     precisio_value *child)
{
    precisio_value **items = NULL;
    if (parent && is_branch(parent->kind) && child && !child->failed) {
        items = grow(parent, parent->items, sizeof(precisio_value *));
    }
    if (items) {
        parent->items = items;
        char *copy = copy_text(child, name);
        free(child->name);
        child->name = copy;
    }
    if (!items || child->failed) {
        precisio_value_free(child);
        return mark_failed(parent);
    }
    child->parent = parent;
    items[parent->count++] = child;
    return child;
}

precisio_value *precisio_value_add(precisio_value *parent, const char *name, precisio_kind kind,
                                   int rank, const size_t *shape)
{
    return parent ? precisio_value_adopt(parent, name, prc_value_new_array(kind, rank, shape))
                  : NULL;
}

precisio_value *precisio_value_add_number(precisio_value *parent, const char *name,
                                          precisio_kind kind, double number)
{
    precisio_value *value = precisio_value_add(parent, name, kind, 0, NULL);
    if (value && value->numbers) {
        value->numbers[0] = number;
    }
    return value;
}

precisio_value *precisio_value_add_text(precisio_value *parent, const char *name, const char *text)
{
    precisio_value *value = precisio_value_add(parent, name, PRECISIO_TEXTS, 0, NULL);
    precisio_value_set_text(value, 0, text);
    return value;
}

precisio_value *precisio_value_add_view(precisio_value *parent, const char *name, int rank,
                                        const size_t *shape, const double *numbers)
{
    precisio_value *value = new_header(PRECISIO_NUMBERS, rank, shape);
    if (value) {
        value->numbers = (double *)numbers;
        value->borrowed = true;
    }
    return precisio_value_adopt(parent, name, value);
}

precisio_value *precisio_value_add_copy(precisio_value *parent, const char *name,
                                        const precisio_value *source)
{
    precisio_value *copy =
        source ? precisio_value_add(parent, name, source->kind, source->rank, source->shape) : NULL;
    if (!copy) {
        return NULL;
    }
    copy->categorical = source->categorical;
    copy->aside = source->aside;
    for (size_t i = 0; i < source->count; i++) {
        if (is_branch(source->kind)) {
            precisio_value_add_copy(copy, source->items[i]->name, source->items[i]);
        } else if (copy->numbers) {
            copy->numbers[i] = source->numbers[i];
        } else {
            precisio_value_set_text(copy, i, source->texts[i]);
        }
    }
    if (source->labels && source->labels->texts) {
        precisio_value_set_labels(copy, (const char *const *)source->labels->texts);
    }
    return copy;
}

void precisio_value_set_text(precisio_value *texts, size_t index, const char *text)
{
    if (texts && texts->texts && index < texts->count) {
        char *copy = copy_text(texts, text);
        free(texts->texts[index]);
        texts->texts[index] = copy;
    }
}

void precisio_value_set_labels(precisio_value *array, const char *const *labels)
{
    if (!array || !labels || array->rank == 0) {
        return;
    }
    precisio_value *texts = prc_value_new_array(PRECISIO_TEXTS, 1, &array->shape[array->rank - 1]);
    if (!texts) {
        mark_failed(array);
        return;
    }
    texts->parent = array;
    for (size_t i = 0; i < texts->count; i++) {
        precisio_value_set_text(texts, i, labels[i]);
    }
    precisio_value_free(array->labels);
    array->labels = texts;
}

precisio_value *precisio_value_get(const precisio_value *parent, const char *name)
{
    for (size_t i = 0; parent && parent->items && i < parent->count; i++) {
        if (parent->items[i]->name && strcmp(parent->items[i]->name, name) == 0) {
            return parent->items[i];
        }
    }
    return NULL;
}

precisio_value *prc_value_branch(precisio_value *parent, const char *name, precisio_kind kind)
{
    precisio_value *found = precisio_value_get(parent, name);
    return found ? found : precisio_value_add(parent, name, kind, 0, NULL);
}

precisio_value *prc_value_add_vector(precisio_value *parent, const char *name, precisio_kind kind,
                                     size_t count, const double *numbers)
{
    precisio_value *value = precisio_value_add(parent, name, kind, 1, &count);
    if (value && value->numbers && numbers) {
        memcpy(value->numbers, numbers, count * sizeof(double));
    }
    return value;
}

precisio_value *prc_value_add_texts(precisio_value *parent, const char *name, size_t count,
                                    const char *const *texts)
{
    precisio_value *value = precisio_value_add(parent, name, PRECISIO_TEXTS, 1, &count);
    for (size_t i = 0; texts && i < count; i++) {
        precisio_value_set_text(value, i, texts[i]);
    }
    return value;
}

precisio_value *prc_value_add_matrix(precisio_value *parent, const char *name, int p,
                                     const double *numbers, const char *const *labels)
{
    const size_t shape[] = {(size_t)p, (size_t)p};
    precisio_value *value = precisio_value_add(parent, name, PRECISIO_NUMBERS, 2, shape);
    if (value && numbers) {
        memcpy(value->numbers, numbers, value->count * sizeof(double));
    }
    precisio_value_set_labels(value, labels);
    return value;
}

void prc_value_append_number(precisio_value *vector, double number)
{
    double *numbers = vector ? grow(vector, vector->numbers, sizeof(double)) : NULL;
    if (numbers) {
        vector->numbers = numbers;
        numbers[vector->count] = number;
        vector->shape[0] = ++vector->count;
    }
}

/* Takes over `text`. */
static void append_owned(precisio_value *vector, char *text)
{
    char **texts = grow(vector, vector->texts, sizeof(char *));
    if (!texts) {
        free(text);
        return;
    }
    vector->texts = texts;
    texts[vector->count] = text;
    vector->shape[0] = ++vector->count;
}

void prc_value_append_text(precisio_value *vector, const char *text)
{
    if (vector) {
        append_owned(vector, copy_text(vector, text));
    }
}

void prc_value_append_format(precisio_value *vector, const char *format, va_list arguments)
{
    if (!vector) {
        return;
    }
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, arguments);
    char *text = length >= 0 ? malloc((size_t)length + 1) : NULL;
    if (text) {
        vsnprintf(text, (size_t)length + 1, format, again);
        append_owned(vector, text);
    } else {
        mark_failed(vector);
    }
    va_end(again);
}

precisio_value *prc_table_column(precisio_value *table, const char *column, precisio_kind kind)
{
    precisio_value *found = precisio_value_get(table, column);
    return found ? found : precisio_value_add(table, column, kind, 1, &(size_t){0});
}

void prc_table_number(precisio_value *table, const char *column, precisio_kind kind, double number)
{
    prc_value_append_number(prc_table_column(table, column, kind), number);
}

void prc_table_text(precisio_value *table, const char *column, const char *text)
{
    prc_value_append_text(prc_table_column(table, column, PRECISIO_TEXTS), text);
}
