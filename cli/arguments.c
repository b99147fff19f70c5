#include "cli/arguments.h"

#include <ctype.h>
#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/value.h"
#include "cli/topics.h"

/* What popt returns. The library's options follow these, in their order. */
enum { OUTPUT = 1, HELP, VERSION, FIRST_OPTION };
enum { WORD_SIZE = 32 };

/* Whether `typed` starts `name` or is within two edits of it, and nearer than `*best` so far. */
static bool is_nearer(const char *typed, const char *name, int *best)
{
    int row[WORD_SIZE + 1];
    const int length = (int)strnlen(typed, WORD_SIZE);
    for (int j = 0; j <= length; j++) {
        row[j] = j;
    }
    for (const char *letter = name; *letter; letter++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            const int changed = diagonal + (tolower((unsigned char)typed[j - 1]) != *letter);
            const int skipped = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = changed < skipped ? changed : skipped;
        }
    }
    const int distance = length > 2 && strncmp(typed, name, (size_t)length) == 0 ? 1 : row[length];
    if (distance > 2 || 2 * distance > length || distance >= *best) {
        return false;
    }
    *best = distance;
    return true;
}

static precisio_status refuse_verb(prc_context *context, const char *typed)
{
    const char *nearest = NULL;
    int best = WORD_SIZE;
    for (size_t v = 0; precisio_verb_at(v); v++) {
        const char *name = precisio_verb_at(v)->name;
        nearest = is_nearer(typed, name, &best) ? name : nearest;
    }
    if (nearest) {
        return PRC_REFUSE(context, "'%s' is not a command: did you mean '%s'?", typed, nearest);
    }
    return PRC_REFUSE(context,
                      "'%s' is not a command: a command comes first, as in 'precisio analyze "
                      "TABLE -o DIR', and 'precisio --help' lists them",
                      typed);
}

static precisio_status refuse_option(prc_context *context, const char *verb, const char *typed)
{
    char name[WORD_SIZE];
    const char *start = typed + strspn(typed, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    for (size_t v = 0; !cli_find_option(verb, name) && precisio_verb_at(v); v++) {
        if (cli_find_option(precisio_verb_at(v)->name, name)) {
            return PRC_REFUSE(context, "%s is an option of '%s', not of '%s'", typed,
                              precisio_verb_at(v)->name, verb);
        }
    }
    int best = WORD_SIZE;
    const precisio_option *option = &CLI_OUTPUT_OPTION;
    const precisio_option *nearest = is_nearer(name, option->name, &best) ? option : NULL;
    for (size_t i = 0; (option = precisio_option_at(verb, i)); i++) {
        nearest = is_nearer(name, option->name, &best) ? option : nearest;
    }
    if (nearest) {
        return PRC_REFUSE(context, "%s is not an option: did you mean %s%s?", typed,
                          cli_dashes(nearest), nearest->name);
    }
    return PRC_REFUSE(context, "%s is not an option: 'precisio %s --help' lists them", typed, verb);
}

static struct poptOption *make_table(prc_pool *pool, const char *verb)
{
    int count = 0;
    while (precisio_option_at(verb, (size_t)count)) {
        count++;
    }
    struct poptOption *table = PRC_NEW(pool, struct poptOption, count + FIRST_OPTION);
    if (!table) {
        return NULL;
    }
    for (int i = 0; i < count; i++) {
        const precisio_option *option = precisio_option_at(verb, (size_t)i);
        table[i] = (struct poptOption){
            .longName = option->name,
            .shortName = (char)(option->name[1] ? '\0' : option->name[0]),
            .argInfo = option->kind == PRECISIO_OPTION_FLAG ? POPT_ARG_NONE : POPT_ARG_STRING,
            .val = FIRST_OPTION + i};
    }
    table[count] = (struct poptOption){CLI_OUTPUT_OPTION.name, 'o', POPT_ARG_STRING, .val = OUTPUT};
    table[count + 1] = (struct poptOption){"help", 'h', POPT_ARG_NONE, .val = HELP};
    table[count + 2] = (struct poptOption){"version", '\0', POPT_ARG_NONE, .val = VERSION};
    return table;
}

/* An option that takes several texts collects them. Of any other, the last one given counts. */
static void keep_option(precisio_value *options, const precisio_option *option, const char *text)
{
    precisio_value *texts = precisio_value_get(options, option->name);
    if (!texts) {
        prc_value_add_texts(options, option->name, 1, &text);
    } else if (option->kind == PRECISIO_OPTION_TEXTS || option->kind == PRECISIO_OPTION_MAPS) {
        prc_value_append_text(texts, text);
    } else {
        precisio_value_set_text(texts, 0, text);
    }
}

static precisio_status read_words(prc_context *context, poptContext parser,
                                  cli_arguments *arguments)
{
    int code;
    while ((code = poptGetNextOpt(parser)) > 0) {
        char *text = poptGetOptArg(parser);
        if (text && strncmp(text, "--", 2) == 0 && cli_find_option(arguments->verb, text + 2)) {
            prc_explain(context, "the option before %s needs a value", text);
            free(text);
            return PRECISIO_BAD_INPUT;
        }
        arguments->help |= code == HELP;
        arguments->version |= code == VERSION;
        if (code == OUTPUT) {
            const precisio_value *kept = precisio_value_add_text(arguments->words, "folder", text);
            arguments->folder = kept ? kept->texts[0] : NULL;
        } else if (code >= FIRST_OPTION) {
            const precisio_option *option =
                precisio_option_at(arguments->verb, (size_t)(code - FIRST_OPTION));
            keep_option(arguments->options, option,
                        option->kind == PRECISIO_OPTION_FLAG ? "true" : text);
        }
        free(text);
    }
    if (code < -1) {
        const char *typed = poptBadOption(parser, 0);
        return code == POPT_ERROR_BADOPT ? refuse_option(context, arguments->verb, typed)
               : code == POPT_ERROR_NOARG
                   ? PRC_REFUSE(context, "%s needs a value", typed)
                   : PRC_REFUSE(context, "%s: %s", typed, poptStrerror(code));
    }
    for (const char *path; (path = poptGetArg(parser));) {
        prc_value_append_text(arguments->paths, path);
    }
    return PRC_CHECK(context, arguments->words);
}

static precisio_status check_operands(prc_context *context, const cli_arguments *arguments)
{
    const cli_topic *topic = cli_find_topic(arguments->verb);
    const bool layers = cli_fits(topic) || topic->most_paths == 2;
    for (size_t k = topic->most_paths; k < arguments->paths->count; k++) {
        const char *word = arguments->paths->texts[k];
        if (!layers || (strcmp(word, "-") != 0 && stat(word, &(struct stat){0}) != 0)) {
            return PRC_REFUSE(context,
                              "'%s' is one word too many%s: join an option's values with commas, "
                              "and quote a name that has spaces",
                              word, layers ? ", or a layer's file that is not there" : "");
        }
    }
    if (!arguments->folder || !arguments->folder[0]) {
        return PRC_REFUSE(context, "%s needs a folder for its result: add -o DIR", arguments->verb);
    }
    return PRECISIO_OK;
}

static bool is_help(const char *word)
{
    return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

precisio_status cli_parse(prc_context *context, int argc, const char **argv,
                          cli_arguments *arguments)
{
    *arguments =
        (cli_arguments){.help = is_help(argv[1]), .version = strcmp(argv[1], "--version") == 0};
    const int first = 1 + arguments->help;
    if (arguments->version || first == argc) {
        return PRECISIO_OK;
    }
    if (!cli_find_topic(argv[first])) {
        return refuse_verb(context, argv[first]);
    }
    arguments->verb = argv[first];
    arguments->words = precisio_value_new(PRECISIO_RECORD);
    arguments->options = prc_value_branch(arguments->words, "options", PRECISIO_RECORD);
    arguments->paths = prc_value_add_texts(arguments->words, "paths", 0, NULL);

    prc_pool pool = {0};
    const struct poptOption *table = make_table(&pool, arguments->verb);
    poptContext parser =
        table ? poptGetContext(NULL, argc - first, argv + first, table, POPT_CONTEXT_NO_EXEC)
              : NULL;
    precisio_status status = parser && arguments->words ? read_words(context, parser, arguments)
                                                        : PRC_NO_MEMORY(context);
    if (status == PRECISIO_OK && !arguments->help && !arguments->version) {
        status = check_operands(context, arguments);
    }
    poptFreeContext(parser);
    prc_pool_free(&pool);
    return status;
}
