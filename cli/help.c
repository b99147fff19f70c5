#include "cli/help.h"

#include <string.h>

#include "cli/topics.h"

enum { WIDTH = 80, HELP_COLUMN = 24 };

/* Fills lines from `column` on, and starts later ones at `indent`. */
static void wrap(FILE *file, const char *text, int column, int indent)
{
    for (int gap = 0; *text; gap = 1) {
        const int length = (int)strcspn(text, " ");
        if (gap && column + gap + length >= WIDTH) {
            column = fprintf(file, "\n%*s", indent, "") - 1;
            gap = 0;
        }
        column += fprintf(file, "%*s%.*s", gap, "", length, text);
        text += length + (text[length] == ' ');
    }
    fputc('\n', file);
}

static void show_option(FILE *file, const precisio_option *option)
{
    char text[CLI_TEXT_SIZE];
    int column = fprintf(file, "  %s", cli_option_form(option, text));
    if (column + 2 > HELP_COLUMN) {
        fputc('\n', file);
        column = 0;
    }
    fprintf(file, "%*s", HELP_COLUMN - column, "");
    wrap(file, cli_option_help(option, text), HELP_COLUMN, HELP_COLUMN);
}

static void show_options(FILE *file, const char *verb, bool shared)
{
    const precisio_option *option;
    for (size_t i = 0; (option = precisio_option_at(verb, i)); i++) {
        if (cli_is_shared(option) == shared) {
            show_option(file, option);
        }
    }
}

static void show_verb(FILE *file, const cli_topic *topic)
{
    char usage[CLI_TEXT_SIZE];
    fprintf(file, "Usage: precisio %s %s\n\n", topic->verb, cli_usage(topic, usage));
    wrap(file, topic->about, 0, 0);
    fprintf(file, "\nExample:\n  %s\n\nOptions:\n", topic->example);
    show_option(file, &CLI_OUTPUT_OPTION);
    show_options(file, topic->verb, false);
    fputs("\nShared options:\n", file);
    show_options(file, topic->verb, true);
}

static void show_verbs(FILE *file)
{
    fprintf(file, "Precisio: %s\n\nUsage: precisio COMMAND [TABLE] -o DIR [OPTION...]\n\n",
            CLI_TAGLINE);
    const precisio_verb *verb;
    for (size_t v = 0; (verb = precisio_verb_at(v)); v++) {
        fprintf(file, "  %-10s%s\n", verb->name, verb->help);
    }
    fprintf(file, "\nExample:\n  %s\n\n", cli_find_topic(precisio_verb_at(0)->name)->example);
    wrap(file, CLI_TABLES, 0, 0);
    fputc('\n', file);
    wrap(file, CLI_EXIT_STATUSES, fprintf(file, "Exit status: "), 0);
    fputs("\n'precisio COMMAND --help' lists a command's options, and 'precisio --version'\n"
          "prints the version.\n",
          file);
}

void cli_help(FILE *file, const char *verb)
{
    if (verb) {
        show_verb(file, cli_find_topic(verb));
    } else {
        show_verbs(file);
    }
}
