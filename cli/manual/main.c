/* Prints the manual page, or the same reference in Markdown, from what --help also uses. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/topics.h"

/* How a format spells each part. In the patterns, @ stands for the first text and $ for the second.
 */
typedef struct format {
    const char *name;
    const char *opening, *section, *command, *paragraph, *code, *list, *option;
    void (*escape)(char letter);
} format;

static void escape_roff(char letter)
{
    if (letter == '\\') {
        fputs("\\e", stdout);
    } else {
        printf(letter == '-' ? "\\%c" : "%c", letter);
    }
}

static void escape_markdown(char letter)
{
    printf(letter == '|' ? "\\%c" : "%c", letter);
}

static const format FORMATS[] = {
    {.name = "man",
     .opening = ".TH PRECISIO 1 \"\" \"Precisio " PRECISIO_VERSION "\"\n.nh\n.ad l\n"
                ".SH NAME\nprecisio \\- @\n"
                ".SH SYNOPSIS\n.B precisio\n.I COMMAND\n.RI [ TABLE ]\n.BI \\-o \" DIR\"\n"
                ".RI [ OPTION ...]\n",
     .section = ".SH @\n",
     .command = ".SS @\n\\fBprecisio @ $\\fR\n",
     .paragraph = ".PP\n\\&@\n",
     .code = ".IP\n.EX\n@\n.EE\n",
     .list = "",
     .option = ".TP\n\\fB@\\fR\n\\&$\n",
     .escape = escape_roff},
    {.name = "markdown",
     .opening =
         "# Commands and options\n\n"
         "<!-- Printed by `make reference` from the .def files under src/ and cli/topics.c. -->\n\n"
         "Precisio finds @.\n",
     .section = "\n## @\n",
     .command = "\n### @\n\n`precisio @ $`\n",
     .paragraph = "\n@\n",
     .code = "\n```sh\n@\n```\n",
     .list = "\n| Option | Meaning |\n|---|---|\n",
     .option = "| `@` | $ |\n",
     .escape = escape_markdown},
};

static void put(const format *as, const char *pattern, const char *first, const char *second)
{
    for (; *pattern; pattern++) {
        if (*pattern != '@' && *pattern != '$') {
            putchar(*pattern);
            continue;
        }
        for (const char *letter = *pattern == '@' ? first : second; *letter; letter++) {
            as->escape(*letter);
        }
    }
}

static void put_option(const format *as, const precisio_option *option)
{
    char form[CLI_TEXT_SIZE], help[CLI_TEXT_SIZE];
    put(as, as->option, cli_option_form(option, form), cli_option_help(option, help));
}

static bool is_first_to_take(const cli_topic *topic, const precisio_option *option)
{
    size_t v = 0;
    while (cli_find_option(precisio_verb_at(v)->name, option->name) != option) {
        v++;
    }
    return strcmp(precisio_verb_at(v)->name, topic->verb) == 0;
}

static void put_command(const format *as, const cli_topic *topic)
{
    char usage[CLI_TEXT_SIZE], others[CLI_TEXT_SIZE] = "";
    put(as, as->command, topic->verb, cli_usage(topic, usage));
    put(as, as->paragraph, topic->about, "");
    put(as, as->code, topic->example, "");
    const char *list = as->list;
    const precisio_option *option;
    for (size_t i = 0; (option = precisio_option_at(topic->verb, i)); i++) {
        const bool shared = cli_is_shared(option);
        if (!shared && is_first_to_take(topic, option)) {
            fputs(list, stdout);
            list = "";
            put_option(as, option);
        } else if (!shared || !cli_fits(topic)) {
            const size_t used = strlen(others);
            snprintf(others + used, sizeof others - used, "%s %s%s",
                     used ? "," : "Also takes:", cli_dashes(option), option->name);
        }
    }
    if (others[0]) {
        put(as, as->paragraph, others, "");
    }
}

static void put_manual(const format *as)
{
    put(as, as->opening, CLI_TAGLINE, "");
    put(as, as->section, "Commands", "");
    put(as, as->paragraph,
        "Each option is explained once: under the first command that takes it, or among those of "
        "every command that takes a table. All commands need this one:",
        "");
    fputs(as->list, stdout);
    put_option(as, &CLI_OUTPUT_OPTION);
    for (size_t v = 0; precisio_verb_at(v); v++) {
        put_command(as, cli_find_topic(precisio_verb_at(v)->name));
    }
    put(as, as->section, "Options of every command that takes a table", "");
    put(as, as->paragraph, CLI_TABLES, "");
    fputs(as->list, stdout);
    const precisio_option *option;
    for (size_t i = 0; (option = precisio_option_at(precisio_verb_at(0)->name, i)); i++) {
        if (cli_is_shared(option)) {
            put_option(as, option);
        }
    }
    put(as, as->section, "Exit status", "");
    put(as, as->paragraph, CLI_EXIT_STATUSES, "");
}

int main(int argc, char **argv)
{
    for (size_t f = 0; argc == 2 && f < sizeof FORMATS / sizeof *FORMATS; f++) {
        if (strcmp(argv[1], FORMATS[f].name) == 0) {
            put_manual(&FORMATS[f]);
            return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
        }
    }
    fputs("Usage: precisio_manual man|markdown\n", stderr);
    return EXIT_FAILURE;
}
