/* The precisio command: read, run, write, and say what was found. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/blas.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/piped.h"
#include "cli/terminal.h"
#include "cli/topics.h"
#include "io/folder.h"
#include "io/text.h"
#include "io/write.h"

enum { EXIT_BAD_INPUT = 2, EXIT_UNCONVERGED = 3 };

/* Finds out before a long run whether its result could be written. */
static precisio_status try_folder(prc_context *context, const cli_arguments *arguments,
                                  const cli_inputs *inputs)
{
    prc_folder folder;
    cli_defer_signals(true);
    precisio_status status = prc_folder_open(context, arguments->folder, inputs->paths, &folder);
    if (status == PRECISIO_OK) {
        status = cli_find_piped_sources(context, &folder, inputs);
    }
    const bool numbered =
        precisio_value_get(arguments->options, "group") ||
        (arguments->paths->count > 1 && cli_find_topic(arguments->verb)->most_paths == SIZE_MAX);
    for (const char *const *file = cli_find_topic(arguments->verb)->files;
         *file && status == PRECISIO_OK; file++) {
        char name[CLI_TEXT_SIZE];
        const bool matrix = !strchr(*file, '.');
        snprintf(name, sizeof name, "%s%s", *file, !matrix ? "" : numbered ? "-1.csv" : ".csv");
        status = prc_folder_claim(context, &folder, name);
    }
    if (status == PRECISIO_OK && precisio_value_get(arguments->options, "save-draws")) {
        status = prc_folder_claim(context, &folder, numbered ? "draws-1.npy" : "draws.npy");
    }
    prc_folder_close(&folder);
    cli_defer_signals(false);
    return status;
}

/* The result is in place by now, so a standard output that fails does not fail the run. */
static void show_result(const precisio_value *result, const char *text, const char *folder)
{
    cli_console_outlive_readers();
    printf("%s\nThe result is in ", text);
    prc_text_show(stdout, folder);
    if (prc_result_has_report(result)) {
        fputs(": open report.html there to explore it", stdout);
    }
    puts(".");
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE && errno != EBADF) {
        fprintf(stderr, "precisio: the result is written, but cannot be printed: %s\n",
                strerror(errno));
    }
}

static precisio_status run(prc_context *context, const cli_arguments *arguments, bool *capped)
{
    precisio_status status;
    cli_inputs inputs = {0};
    precisio_value *result = NULL, *text = NULL;
    context->host = cli_host(!precisio_value_get(arguments->options, "quiet"));
    PRC_TRY(cli_read_inputs(context, arguments, &inputs));
    const size_t named = inputs.paths->count; /* try_folder may add the sources of a pipe */
    PRC_TRY(try_folder(context, arguments, &inputs));
    status = precisio_run(arguments->verb, inputs.input, inputs.options, context->host, &result,
                          context->error);
    if (status == PRECISIO_BAD_INPUT) {
        const precisio_value *paths = arguments->paths;
        cli_name_files(context, paths->count ? paths->count : named,
                       (const char *const *)(paths->count ? paths : inputs.paths)->texts);
    }
    PRC_TRY(status);
    PRC_TRY(precisio_result_describe(result, &text, context->error));

    cli_defer_signals(true); /* for good: a run that has written its result is not interrupted */
    context->last_report = prc_seconds();
    PRC_TRY(prc_result_write(context, result, arguments->folder, inputs.paths));
    cli_clear_progress();
    show_result(result, text->texts[0], arguments->folder);
    *capped = precisio_get_flag(result, "summary/reached_cap");
    if (precisio_get_text(result, "summary/refusal")) { /* `inspect` ends as the fit would */
        status = PRC_REFUSE(context, "%s", precisio_get_text(result, "summary/refusal"));
    }
done:
    precisio_value_free(text);
    precisio_value_free(result);
    precisio_value_free(inputs.all);
    return status;
}

static precisio_status inform(prc_context *context, const cli_arguments *arguments)
{
    if (arguments->version) {
        printf("precisio %s\n", precisio_version());
    } else {
        cli_help(stdout, arguments->verb);
    }
    return fflush(stdout) == 0
               ? PRECISIO_OK
               : PRC_FAIL(context, "cannot write to standard output: %s", strerror(errno));
}

static int complain(const char *message, int exit_status)
{
    cli_clear_progress();
    fputs("precisio: ", stderr);
    prc_text_show(stderr, message);
    fputc('\n', stderr);
    return exit_status;
}

int main(int argc, const char **argv)
{
    if (argc < 2) {
        cli_help(stderr, NULL);
        return EXIT_BAD_INPUT;
    }
    precisio_error error = {""};
    prc_context context = {.error = &error};
    cli_arguments arguments;
    bool capped = false;
    cli_catch_signals();
    cli_hold_blas();
    precisio_status status = cli_parse(&context, argc, argv, &arguments);
    if (status == PRECISIO_OK) {
        status = arguments.version || arguments.help ? inform(&context, &arguments)
                                                     : run(&context, &arguments, &capped);
    }
    precisio_value_free(arguments.words);
    if (status != PRECISIO_OK) {
        return complain(error.message,
                        status == PRECISIO_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_FAILURE);
    }
    return capped ? complain("the run reached its cap before it converged; the result is marked",
                             EXIT_UNCONVERGED)
                  : EXIT_SUCCESS;
}
