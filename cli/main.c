/* The precisio command: read, run, write, and say what was found. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/blas.h"
#include "cli/help.h"
#include "cli/inputs.h"
#include "cli/terminal.h"
#include "cli/topics.h"
#include "io/folder.h"
#include "io/text.h"
#include "io/write.h"

enum { EXIT_BAD_INPUT = 2, EXIT_UNCONVERGED = 3 };

/* OpenBLAS starts a thread for each processor as it loads. We never use them, but they would spin
 * for longer than a small run takes. This stops them as OpenBLAS itself does before a fork. */
static void stop_blas_threads(void)
{
    int (*stop)(void) = (int (*)(void))prc_find_function("blas_thread_shutdown_");
    prc_blas_enter();
    if (stop) {
        stop();
    }
}

/* Finds out before a long run whether its result could be written. */
static precisio_status try_folder(prc_context *context, const cli_arguments *arguments,
                                  const cli_inputs *inputs)
{
    prc_folder folder;
    cli_defer_signals(true);
    precisio_status status = prc_folder_open(context, arguments->folder, inputs->paths, &folder);
    const bool numbered =
        precisio_value_get(arguments->options, "group") || arguments->paths->count > 1;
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

static void show_result(const precisio_value *result, const char *text, const char *folder)
{
    printf("%s\nThe result is in ", text);
    prc_text_show(stdout, folder);
    if (prc_result_has_report(result)) {
        fputs(": open report.html there to explore it", stdout);
    }
    puts(".");
}

static precisio_status run(prc_context *context, const cli_arguments *arguments, bool *capped)
{
    precisio_status status;
    cli_inputs inputs = {0};
    precisio_value *result = NULL, *text = NULL;
    context->host = cli_host(!precisio_value_get(arguments->options, "quiet"));
    PRC_TRY(cli_read_inputs(context, arguments, &inputs));
    PRC_TRY(try_folder(context, arguments, &inputs));
    status = precisio_run(arguments->verb, inputs.input, inputs.options, context->host, &result,
                          context->error);
    if (status == PRECISIO_BAD_INPUT) {
        const precisio_value *paths = arguments->paths->count ? arguments->paths : inputs.paths;
        cli_name_files(context, paths->count, (const char *const *)paths->texts);
    }
    PRC_TRY(status);
    PRC_TRY(precisio_result_describe(result, &text, context->error));

    cli_defer_signals(true); /* for good: a run that has written its result is not interrupted */
    context->last_report = prc_seconds();
    PRC_TRY(prc_result_write(context, result, arguments->folder, inputs.paths));
    cli_clear_progress();
    show_result(result, text->texts[0], arguments->folder);
    const precisio_value *flag =
        precisio_value_get(precisio_value_get(result, "summary"), "reached_cap");
    *capped = flag && flag->numbers[0] != 0;
done:
    precisio_value_free(text);
    precisio_value_free(result);
    precisio_value_free(inputs.all);
    return status;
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
    stop_blas_threads();
    precisio_status status = cli_parse(&context, argc, argv, &arguments);
    if (status == PRECISIO_OK && arguments.version) {
        puts("precisio " PRECISIO_VERSION);
    } else if (status == PRECISIO_OK && arguments.help) {
        cli_help(stdout, arguments.verb);
    } else if (status == PRECISIO_OK) {
        status = run(&context, &arguments, &capped);
    }
    precisio_value_free(arguments.words);
    if (status == PRECISIO_OK && fflush(stdout) != 0) {
        status = PRC_FAIL(&context, "cannot write to standard output: %s", strerror(errno));
    }
    if (status != PRECISIO_OK) {
        return complain(error.message,
                        status == PRECISIO_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_FAILURE);
    }
    return capped ? complain("the run reached its cap before it converged; the result is marked",
                             EXIT_UNCONVERGED)
                  : EXIT_SUCCESS;
}
