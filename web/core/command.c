/* What the page asks of the module. It speaks in command lines, so the command that it shows is the
 * one that ran. */
#include <stdlib.h>
#include <string.h>

#include "base/value.h"
#include "cli/inputs.h"
#include "io/json.h"
#include "io/write.h"
#include "web/core/host.h"

static precisio_status answer(prc_context *context, precisio_status status,
                              const precisio_value *value)
{
    char *text = status == PRECISIO_OK ? prc_json_text(value, PRC_JSON_COMPACT) : NULL;
    if (status == PRECISIO_OK && !text) {
        status = PRC_NO_MEMORY(context);
    }
    web_answer(text ? text : context->error->message);
    free(text);
    return status;
}

/* A JSON object would keep neither the order of the columns nor a name that comes twice. */
static void add_tables(precisio_value *tables, const precisio_value *record)
{
    for (size_t i = 0; i < record->count; i++) {
        const precisio_value *table = record->items[i];
        if (table->kind == PRECISIO_TABLE) {
            precisio_value *copy = prc_value_branch(tables, table->name, PRECISIO_RECORD);
            precisio_value *names = prc_value_add_texts(copy, "names", 0, NULL);
            precisio_value *columns = prc_value_branch(copy, "columns", PRECISIO_LIST);
            for (size_t j = 0; j < table->count; j++) {
                prc_value_append_text(names, table->items[j]->name ? table->items[j]->name : "");
                precisio_value_add_copy(columns, NULL, table->items[j]);
            }
        }
    }
}

precisio_status web_command(const char *words, int count, web_step last)
{
    precisio_status status;
    precisio_error error = {""};
    prc_context context = {.error = &error, .host = &WEB_HOST};
    prc_pool pool = {0};
    cli_arguments arguments = {0};
    cli_inputs inputs = {0};
    precisio_value *result = NULL;
    const char **argv = PRC_NEW(&pool, const char *, count + 1);
    PRC_TRY(PRC_CHECK(&context, &pool));
    for (int w = 0; w < count; w++, words += strlen(words) + 1) {
        argv[w] = words;
    }
    PRC_TRY(cli_parse(&context, count, argv, &arguments));
    PRC_TRY(cli_read_inputs(&context, &arguments, &inputs));
    if (last == WEB_READ) {
        result = precisio_value_new(PRECISIO_RECORD);
        add_tables(result, inputs.all);
        add_tables(result, inputs.options);
        status = result ? PRC_CHECK(&context, result) : PRC_NO_MEMORY(&context);
    } else {
        status =
            precisio_run(arguments.verb, inputs.input, inputs.options, &WEB_HOST, &result, &error);
    }
    if (status == PRECISIO_OK && last == WEB_WRITE) {
        status = prc_result_write(&context, result, arguments.folder, inputs.paths);
    }
done:
    status = answer(&context, status, last == WEB_WRITE ? NULL : result);
    precisio_value_free(result);
    precisio_value_free(inputs.all);
    precisio_value_free(arguments.words);
    prc_pool_free(&pool);
    return status;
}

precisio_status web_options(const char *verb)
{
    static const char *const KINDS[] = {
        [PRECISIO_OPTION_FLAG] = "flag",       [PRECISIO_OPTION_INTEGER] = "number",
        [PRECISIO_OPTION_NUMBER] = "number",   [PRECISIO_OPTION_CHOICE] = "choice",
        [PRECISIO_OPTION_TEXT] = "text",       [PRECISIO_OPTION_TEXTS] = "texts",
        [PRECISIO_OPTION_NUMBERS] = "numbers", [PRECISIO_OPTION_MATRIX] = "file",
        [PRECISIO_OPTION_TABLE] = "file",      [PRECISIO_OPTION_DRAWS] = "file",
        [PRECISIO_OPTION_NAMES] = "file",      [PRECISIO_OPTION_MAPS] = "file"};
    prc_context context = {.error = &(precisio_error){""}};
    precisio_value *list = precisio_value_new(PRECISIO_LIST);
    const precisio_option *option;
    for (size_t i = 0; (option = precisio_option_at(verb, i)); i++) {
        precisio_value *record = precisio_value_add(list, NULL, PRECISIO_RECORD, 0, NULL);
        precisio_value_add_text(record, "name", option->name);
        precisio_value_add_text(record, "kind", KINDS[option->kind]);
        precisio_value_add_text(record, "fallback", option->fallback);
        precisio_value_add_text(record, "argument", option->argument);
        precisio_value_add_text(record, "help", option->help);
    }
    const precisio_status status =
        answer(&context, list ? PRC_CHECK(&context, list) : PRC_NO_MEMORY(&context), list);
    precisio_value_free(list);
    return status;
}
