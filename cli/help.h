#ifndef CLI_HELP_H
#define CLI_HELP_H

#include <stdio.h>

/* The help of one verb, or with NULL the list of them. */
void cli_help(FILE *file, const char *verb);

#endif
