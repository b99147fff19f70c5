/* The command line, as popt reads it against the library's list of options. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "base/context.h"

typedef struct cli_arguments {
    const char *verb;
    precisio_value *words;   /* a record that owns the three below */
    precisio_value *options; /* a vector of texts for each option that was given */
    precisio_value *paths;   /* the words that are no options */
    const char *folder;
    bool help, version;
} cli_arguments;

/* The caller frees `words`, also after a failure. With no `verb`, `help` or `version` is set. */
precisio_status cli_parse(prc_context *context, int argc, const char **argv,
                          cli_arguments *arguments);

#endif
