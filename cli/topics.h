/* What the help, the manual page and the reference say beyond the library's own lists. */
#ifndef CLI_TOPICS_H
#define CLI_TOPICS_H

#include <stdint.h>

#include "precisio.h"

enum { CLI_TEXT_SIZE = 512, CLI_MOST_FILES = 12 };

typedef struct cli_topic {
    const char *verb, *operands;
    size_t most_paths; /* but a table of rows may be several, its layers */
    const char *about, *example;
    /* Files that it always writes, to check before a long run. A matrix has no extension here. */
    const char *files[CLI_MOST_FILES];
    bool after_fit; /* its first operand is a result's folder */
} cli_topic;

extern const char CLI_TAGLINE[], CLI_TABLES[], CLI_EXIT_STATUSES[];
extern const precisio_option CLI_OUTPUT_OPTION;

/* The topic of one of the library's verbs, or NULL for any other word. */
const cli_topic *cli_find_topic(const char *verb);
/* The verb's option of that name, or NULL. */
const precisio_option *cli_find_option(const char *verb, const char *name);
/* Whether the command fits a table, and whether all that do have this option. */
bool cli_fits(const cli_topic *topic);
bool cli_is_shared(const precisio_option *option);

/* What comes before an option's name. */
const char *cli_dashes(const precisio_option *option);
/* What follows a command, an option with its placeholder, and its help with its default. Each
 * returns `text`. */
const char *cli_usage(const cli_topic *topic, char text[CLI_TEXT_SIZE]);
const char *cli_option_form(const precisio_option *option, char text[CLI_TEXT_SIZE]);
const char *cli_option_help(const precisio_option *option, char text[CLI_TEXT_SIZE]);

#endif
