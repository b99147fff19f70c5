/* Reads the files that a command line names. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include "cli/arguments.h"

/* What precisio_run takes, and the paths that it came from. */
typedef struct cli_inputs {
    precisio_value *all; /* a record that owns the rest */
    precisio_value *input, *options, *paths;
} cli_inputs;

/* The caller frees `all`, also after a failure. */
precisio_status cli_read_inputs(prc_context *context, const cli_arguments *arguments,
                                cli_inputs *inputs);

/* The library's messages about input leave out the file, so this puts the paths in front. One about
 * an option starts with its dashes, and is left as it is. */
void cli_name_files(prc_context *context, size_t count, const char *const *paths);

#endif
