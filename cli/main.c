#include "cli/inputs.h"
#include <stdio.h>

int main(int argc, const char **argv)
{
    precisio_error error = {"give a command"};
    prc_context context = {.error = &error};
    cli_arguments arguments = {0};
    cli_inputs inputs = {0};
    precisio_value *result = NULL;
    precisio_status status;
    int code = 0;
    PRC_TRY(argc > 1 ? cli_parse(&context, argc, argv, &arguments) : PRECISIO_BAD_INPUT);
    PRC_TRY(arguments.folder ? PRECISIO_OK : PRC_REFUSE(&context, "give a folder with -o DIR"));
    PRC_TRY(cli_read_inputs(&context, &arguments, &inputs));
    PRC_TRY(precisio_run(arguments.verb, inputs.input, inputs.options, NULL, &result, &error));
    PRC_TRY(precisio_result_write(result, arguments.folder, &error));
    const precisio_value *summary = precisio_value_get(result, "summary");
    for (int k = 0; k < 2; k++) {
        const precisio_value *lines = precisio_value_get(summary, k ? "notes" : "findings");
        for (size_t i = 0; i < lines->count; i++) {
            puts(lines->texts[i]);
        }
    }
    code = precisio_value_get(summary, "converged")->numbers[0] != 0 ? 0 : 3;
done:
    if (status != PRECISIO_OK) {
        fprintf(stderr, "precisio: %s\n", error.message);
        code = status == PRECISIO_BAD_INPUT ? 2 : 1;
    }
    precisio_value_free(result);
    precisio_value_free(inputs.all);
    precisio_value_free(arguments.words);
    return code;
}
