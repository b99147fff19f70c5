/* The core writes options as the command's flags. This makes them the arguments of R or Python. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/phrase.h"
#include "io/text.h"
#include "table/cell.h"

static const char *const SENTENCES[] = {
    "summary/findings", "summary/notes",  "summary/convergence", "summary/refusal",
    "summary/no_model", "doubts/message", "columns/reason",      "rows/reason"};

#define LOWER "abcdefghijklmnopqrstuvwxyz"

static const precisio_option *find_option(const char *name, size_t length)
{
    const precisio_option *option;
    for (size_t v = 0; precisio_verb_at(v); v++) {
        for (size_t k = 0; (option = precisio_option_at(precisio_verb_at(v)->name, k)); k++) {
            if (strlen(option->name) == length && memcmp(option->name, name, length) == 0) {
                return option;
            }
        }
    }
    return NULL;
}

/* Of a word between a shell's quotes, or of a plain one without the sentence's marks. */
static size_t word_length(const char *word)
{
    const char *end = *word == '\'' ? strchr(word + 1, '\'') : NULL;
    while (end && strncmp(end, "'\\''", 4) == 0) {
        end = strchr(end + 4, '\'');
    }
    size_t length = end ? (size_t)(end - word) + 1 : strcspn(word, " \n");
    while (length > 0 && strchr(".,;:)", word[length - 1])) {
        length--;
    }
    return length;
}

/* Whether the word after a flag is its value, and does not go on with the sentence. */
static bool is_value(const precisio_option *option, const char *word)
{
    if (option->kind == PRECISIO_OPTION_CHOICE && prc_cell_is_one_of(word, option->argument)) {
        return true;
    }
    return *word && option->kind != PRECISIO_OPTION_FLAG && !strchr(LOWER "(", *word) &&
           !(word[0] == '-' && !isdigit((unsigned char)word[1]));
}

/* A number and its placeholder stand bare, and all else is a string. */
static void put_value(FILE *file, const precisio_option *option, const char *word)
{
    const bool quoted = *word == '\'';
    const bool text = option->kind == PRECISIO_OPTION_CHOICE ||
                      option->kind == PRECISIO_OPTION_TEXT || option->kind == PRECISIO_OPTION_TEXTS;
    if (!quoted && (!text || (!strchr(word, ',') && prc_cell_number(word, '.', &(double){0})))) {
        fputs(word, file);
        return;
    }
    fputc('"', file);
    for (const char *c = word + quoted, *end = word + strlen(word) - quoted; c < end; c++) {
        c += quoted && strncmp(c, "'\\''", 4) == 0 ? 3 : 0;
        fprintf(file, "%s%c", strchr("\"\\", *c) ? "\\" : "", *c);
    }
    fputc('"', file);
}

/* Writes the argument for the flag at `at`, and returns where the text goes on; or NULL if that is
 * no flag. One that opens a line is its subject, and any other is advice. */
static const char *put_argument(FILE *file, prc_pool *pool, const char *at, bool advised, bool in_r)
{
    const char *name = at + 1 + (at[1] == '-'), *end = name + strspn(name, LOWER "-");
    const precisio_option *option = find_option(name, (size_t)(end - name));
    if (!option || isalnum((unsigned char)*end)) {
        return NULL;
    }
    fputc('`', file);
    for (const char *c = name; c < end; c++) {
        fputc(*c == '-' ? '_' : *c, file);
    }
    fputs(!in_r && strcmp(option->name, "lambda") == 0 ? "_" : "", file);
    const size_t length = *end == ' ' || *end == '=' ? word_length(end + 1) : 0;
    const char *word = prc_phrase(pool, "%.*s", (int)length, length ? end + 1 : "");
    if (*end == '=' || is_value(option, word)) {
        fputs(in_r ? " = " : "=", file);
        put_value(file, option, word);
        end += 1 + length;
    } else if (option->kind == PRECISIO_OPTION_FLAG && advised) {
        fputs(in_r ? " = TRUE" : "=True", file);
    }
    fputc('`', file);
    return end;
}

/* Names between quotes are the user's, and stay. */
static bool respell(char **text, bool in_r)
{
    prc_pool pool = {0};
    prc_text_stream stream;
    if (!prc_text_stream_open(&stream)) {
        return false;
    }
    for (const char *at = *text; *at;) {
        const bool opens = at == *text || strchr(" (\n", at[-1]);
        const bool advised = at > *text && at[-1] != '\n';
        const char *next =
            opens && *at == '-' ? put_argument(stream.file, &pool, at, advised, in_r) : NULL;
        if (!next) {
            const size_t quoted = opens && *at == '\'' ? word_length(at) : 0;
            next = at + (quoted ? quoted : 1 + strcspn(at + 1, "-'"));
            fwrite(at, 1, (size_t)(next - at), stream.file);
        }
        at = next;
    }
    char *made = prc_text_stream_close(&stream);
    const bool whole = made && !pool.failed;
    free(whole ? *text : made);
    *text = whole ? made : *text;
    prc_pool_free(&pool);
    return whole;
}

static bool respell_texts(const precisio_value *value, bool in_r)
{
    bool whole = true;
    for (size_t k = 0; value && value->texts && k < value->count && whole; k++) {
        whole =
            !value->texts[k] || !strchr(value->texts[k], '-') || respell(&value->texts[k], in_r);
    }
    return whole;
}

precisio_status precisio_respell(precisio_value *value, precisio_language language,
                                 precisio_error *error)
{
    bool whole = respell_texts(value, language == PRECISIO_R);
    for (size_t k = 0; k < sizeof SENTENCES / sizeof *SENTENCES && whole; k++) {
        whole = respell_texts(precisio_get(value, SENTENCES[k]), language == PRECISIO_R);
    }
    return whole ? PRECISIO_OK : PRC_NO_MEMORY(&(prc_context){.error = error});
}
