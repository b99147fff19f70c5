#include "cli/inputs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/phrase.h"
#include "base/value.h"
#include "cli/topics.h"
#include "io/folder.h"
#include "io/read/map.h"
#include "io/read/table.h"

void cli_name_files(prc_context *context, size_t count, const char *const *paths)
{
    const precisio_error cause = *context->error;
    char names[sizeof cause.message / 2] = "";
    for (size_t i = 0; i < count; i++) {
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "",
                 strcmp(paths[i], "-") == 0 ? "standard input" : paths[i]);
    }
    if (count > 0 && cause.message[0] != '-') {
        prc_explain(context, "%s: %s", names, cause.message);
    }
}

static bool is_number(const char *text)
{
    char *end;
    (void)strtod(text, &end);
    return end != text && *end == '\0';
}

static bool names_a_file(precisio_option_kind kind, const char *text)
{
    return kind == PRECISIO_OPTION_TABLE || kind == PRECISIO_OPTION_DRAWS ||
           kind == PRECISIO_OPTION_NAMES || (kind == PRECISIO_OPTION_MATRIX && !is_number(text));
}

/* Reads a file into a new item of `parent`. Only a table or a map takes `options`. */
static precisio_status read_file(prc_context *context, cli_inputs *inputs,
                                 precisio_option_kind kind, const char *path,
                                 const precisio_value *options, precisio_value *parent,
                                 const char *name)
{
    precisio_value *value = NULL;
    precisio_error *error = context->error;
    const precisio_status status =
        kind == PRECISIO_OPTION_TABLE    ? prc_table_read_as_given(context, path, options, &value)
        : kind == PRECISIO_OPTION_MAPS   ? prc_map_file_read(context, path, options, &value)
        : kind == PRECISIO_OPTION_MATRIX ? precisio_read_matrix(path, &value, error)
        : kind == PRECISIO_OPTION_DRAWS  ? precisio_read_draws(path, &value, error)
                                         : precisio_read_names(path, &value, error);
    if (status == PRECISIO_OK) {
        precisio_value_adopt(parent, name, value);
        prc_value_append_text(inputs->paths, path);
    } else {
        cli_name_files(context, 1, &path);
    }
    return status;
}

/* Reads the files from `first` on into a new record, each under its name without folder or
 * extension. */
static precisio_status read_files(prc_context *context, cli_inputs *inputs,
                                  precisio_option_kind kind, const precisio_value *paths,
                                  size_t first, const precisio_value *options,
                                  precisio_value *parent, const char *name)
{
    precisio_status status = PRECISIO_OK;
    precisio_value *record = precisio_value_add(parent, name, PRECISIO_RECORD, 0, NULL);
    for (size_t i = first; i < paths->count && status == PRECISIO_OK; i++) {
        const char *file = paths->texts[i];
        char stem[CLI_TEXT_SIZE];
        while (strpbrk(file, "/\\")) {
            file = strpbrk(file, "/\\") + 1;
        }
        snprintf(stem, sizeof stem, "%s", file);
        for (char *dot = strrchr(stem, '.'); dot && dot > stem; dot = strrchr(stem, '.')) {
            const bool packed = strcmp(dot, ".gz") == 0;
            *dot = '\0';
            if (!packed) {
                break;
            }
        }
        status = read_file(context, inputs, kind, paths->texts[i], options, record, stem);
    }
    return status;
}

/* The operands from `first` on: one table, or layers. */
static precisio_status read_tables(prc_context *context, const cli_arguments *arguments,
                                   cli_inputs *inputs, size_t first, precisio_value *parent,
                                   const char *name)
{
    const precisio_value *paths = arguments->paths;
    return paths->count > first + 1
               ? read_files(context, inputs, PRECISIO_OPTION_TABLE, paths, first,
                            arguments->options, parent, name)
               : read_file(context, inputs, PRECISIO_OPTION_TABLE, paths->texts[first],
                           arguments->options, parent, name);
}

/* A result's summary counts as an input, so that the new result does not replace the old. */
static precisio_status read_result(prc_context *context, cli_inputs *inputs, const char *path,
                                   precisio_value *parent)
{
    prc_pool pool = {0};
    precisio_value *result = NULL;
    const precisio_status status = precisio_read_result(path, &result, context->error);
    if (status == PRECISIO_OK) {
        precisio_value_adopt(parent, "input", result);
        prc_value_append_text(inputs->paths, prc_phrase(&pool, "%s/" PRC_SUMMARY_FILE, path));
    } else {
        cli_name_files(context, 1, &path);
    }
    const bool starved = pool.failed;
    prc_pool_free(&pool);
    return starved ? PRC_NO_MEMORY(context) : status;
}

static bool is_folder(const char *path)
{
    const int directory = prc_directory_open(PRC_ANYWHERE, path);
    prc_directory_close(directory);
    return directory >= 0;
}

static precisio_status read_input(prc_context *context, const cli_arguments *arguments,
                                  cli_inputs *inputs)
{
    precisio_status status = PRECISIO_OK;
    const precisio_value *paths = arguments->paths;
    const cli_topic *topic = cli_find_topic(arguments->verb);
    if (topic->after_fit && paths->count >= 2) {
        precisio_value *list = prc_value_branch(inputs->all, "input", PRECISIO_LIST);
        status = read_result(context, inputs, paths->texts[0], list);
        if (status == PRECISIO_OK) {
            status = read_tables(context, arguments, inputs, 1, list, NULL);
        }
    } else if (topic->after_fit && paths->count == 1) {
        status = topic->most_paths == 2 || is_folder(paths->texts[0])
                     ? read_result(context, inputs, paths->texts[0], inputs->all)
                     : read_file(context, inputs, PRECISIO_OPTION_TABLE, paths->texts[0], NULL,
                                 inputs->all, "input");
    } else if (!topic->after_fit && topic->most_paths > 1) {
        precisio_value *list = prc_value_branch(inputs->all, "input", PRECISIO_LIST);
        for (size_t i = 0; i < paths->count && status == PRECISIO_OK; i++) {
            status = read_file(context, inputs, PRECISIO_OPTION_MATRIX, paths->texts[i], NULL, list,
                               NULL);
        }
    } else if (paths->count) {
        status = read_tables(context, arguments, inputs, 0, inputs->all, "input");
    }
    inputs->input = precisio_value_get(inputs->all, "input");
    return status;
}

precisio_status cli_read_inputs(prc_context *context, const cli_arguments *arguments,
                                cli_inputs *inputs)
{
    precisio_status status = PRECISIO_OK;
    inputs->all = precisio_value_new(PRECISIO_RECORD);
    if (!inputs->all) {
        return PRC_NO_MEMORY(context);
    }
    inputs->options = prc_value_branch(inputs->all, "options", PRECISIO_RECORD);
    inputs->paths = prc_value_add_texts(inputs->all, "paths", 0, NULL);
    /* Tables that go with the input come from the same computer, but are not laid out as it is. */
    precisio_value *shared = prc_value_branch(inputs->all, "shared", PRECISIO_RECORD);
    precisio_value_add_copy(shared, "encoding", precisio_value_get(arguments->options, "encoding"));
    precisio_value_add_copy(shared, "decimal", precisio_value_get(arguments->options, "decimal"));
    for (size_t i = 0; i < arguments->options->count; i++) {
        const precisio_value *given = arguments->options->items[i];
        const precisio_option_kind kind = cli_find_option(arguments->verb, given->name)->kind;
        if (kind == PRECISIO_OPTION_MAPS) {
            PRC_TRY(
                read_files(context, inputs, kind, given, 0, shared, inputs->options, given->name));
        } else if (names_a_file(kind, given->texts[0])) {
            PRC_TRY(read_file(context, inputs, kind, given->texts[0], shared, inputs->options,
                              given->name));
        } else {
            precisio_value_add_copy(inputs->options, given->name, given);
        }
    }
    PRC_TRY(read_input(context, arguments, inputs));
    status = PRC_CHECK(context, inputs->all);
done:
    return status;
}
