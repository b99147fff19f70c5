#include "cli/piped.h"

#include <string.h>

#include "base/phrase.h"
#include "base/value.h"

/* The one file of a result that has samples in its rows. A pipe may well have filtered those, so
 * this file counts as a source whatever it holds. A matrix or draws are known by their numbers. */
static const char SAMPLES_FILE[] = "data.csv";

static bool has_pipe(const precisio_value *paths)
{
    for (size_t i = 0; i < paths->count; i++) {
        if (!prc_input_look(paths->texts[i]).regular) {
            return true;
        }
    }
    return false;
}

typedef bool (*test)(const precisio_value *value, const precisio_value *other);

static bool is_table(const precisio_value *value, const precisio_value *other)
{
    (void)other;
    return value->kind == PRECISIO_TABLE;
}

static bool is_array(const precisio_value *value, const precisio_value *other)
{
    (void)other;
    return value->numbers && value->rank >= 2;
}

static bool has_same_numbers(const precisio_value *value, const precisio_value *other)
{
    return is_array(value, NULL) && value->count == other->count &&
           memcmp(value->numbers, other->numbers, value->count * sizeof(double)) == 0;
}

static bool holds(const precisio_value *tree, test passes, const precisio_value *other)
{
    for (size_t i = 0; tree->items && i < tree->count; i++) {
        if (holds(tree->items[i], passes, other)) {
            return true;
        }
    }
    return passes(tree, other);
}

/* A file that is no matrix and no draws is no error. */
static precisio_status was_read(const char *path, const precisio_value *read, bool *found)
{
    const char *extension = strrchr(path, '.');
    precisio_value *array = NULL;
    precisio_status status = PRECISIO_OK;
    if (extension && strcmp(extension, ".csv") == 0) {
        status = precisio_read_matrix(path, &array, NULL);
    } else if (extension && strcmp(extension, ".npy") == 0) {
        status = precisio_read_draws(path, &array, NULL);
    }
    *found = array && holds(read, has_same_numbers, array);
    precisio_value_free(array);
    return status == PRECISIO_NO_MEMORY ? status : PRECISIO_OK;
}

precisio_status cli_find_piped_sources(prc_context *context, const prc_folder *folder,
                                       const cli_inputs *inputs)
{
    if (!has_pipe(inputs->paths)) {
        return PRECISIO_OK;
    }
    prc_pool pool = {0};
    bool starved = false;
    for (size_t i = 0; i < folder->earlier->count && !starved; i++) {
        const char *name = folder->earlier->texts[i];
        const char *path = prc_phrase(&pool, "%s/%s", folder->path, name);
        bool source = strcmp(name, SAMPLES_FILE) == 0 && holds(inputs->all, is_table, NULL);
        if (!source && holds(inputs->all, is_array, NULL)) {
            starved = was_read(path, inputs->all, &source) != PRECISIO_OK;
        }
        if (source) {
            prc_value_append_text(inputs->paths, path);
        }
    }
    starved |= pool.failed || inputs->paths->failed;
    prc_pool_free(&pool);
    return starved ? PRC_NO_MEMORY(context) : PRECISIO_OK;
}
