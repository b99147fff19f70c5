/* The typed getters of precisio.h. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "precisio.h"

const char *precisio_version(void)
{
    return PRECISIO_VERSION;
}

static const precisio_value *item_at(const precisio_value *parent, const char *step, size_t length)
{
    if (parent->kind == PRECISIO_LIST && length > 0 && strspn(step, "0123456789") == length) {
        const unsigned long long index = strtoull(step, NULL, 10);
        return index < parent->count ? parent->items[index] : NULL;
    }
    for (size_t i = 0; parent->items && i < parent->count; i++) {
        const char *name = parent->items[i]->name;
        if (name && strncmp(name, step, length) == 0 && name[length] == '\0') {
            return parent->items[i];
        }
    }
    return NULL;
}

const precisio_value *precisio_get(const precisio_value *root, const char *path)
{
    while (root && path && *path) {
        const size_t length = strcspn(path, "/");
        root = item_at(root, path, length);
        path += length + (path[length] == '/');
    }
    return root;
}

static void tell(size_t *place, size_t size)
{
    if (place) {
        *place = size;
    }
}

const double *precisio_get_numbers(const precisio_value *root, const char *path, size_t *count)
{
    const precisio_value *value = precisio_get(root, path);
    const double *numbers = value ? value->numbers : NULL;
    tell(count, numbers ? value->count : 0);
    return numbers;
}

const char *const *precisio_get_texts(const precisio_value *root, const char *path, size_t *count)
{
    const precisio_value *value = precisio_get(root, path);
    char **texts = value ? value->texts : NULL;
    tell(count, texts ? value->count : 0);
    return (const char *const *)texts;
}

const double *precisio_get_matrix(const precisio_value *root, const char *path, size_t *rows,
                                  size_t *columns)
{
    const precisio_value *value = precisio_get(root, path);
    const double *numbers = value && value->rank == 2 ? value->numbers : NULL;
    tell(rows, numbers ? value->shape[0] : 0);
    tell(columns, numbers ? value->shape[1] : 0);
    return numbers;
}

double precisio_get_number(const precisio_value *root, const char *path)
{
    size_t count;
    const double *numbers = precisio_get_numbers(root, path, &count);
    return count == 1 ? numbers[0] : NAN;
}

bool precisio_get_flag(const precisio_value *root, const char *path)
{
    const precisio_value *value = precisio_get(root, path);
    return value && value->kind == PRECISIO_FLAGS && precisio_get_number(value, NULL) > 0;
}

const char *precisio_get_text(const precisio_value *root, const char *path)
{
    size_t count;
    const char *const *texts = precisio_get_texts(root, path, &count);
    return count == 1 ? texts[0] : NULL;
}
