#include "base/phrase.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The bytes that are kept at each end of a long text. Names that share a stem differ in their
 * tails. */
enum { HEAD = 28, TAIL = 52 };
/* The names that stand for a long list of columns. */
enum { FIRST_COLUMNS = 4 };

const char *prc_phrase_from(prc_pool *pool, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, arguments);
    char *text = length >= 0 ? PRC_NEW(pool, char, (size_t)length + 1) : NULL;
    if (text) {
        vsnprintf(text, (size_t)length + 1, format, again);
    }
    va_end(again);
    return text ? text : "";
}

const char *prc_phrase(prc_pool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = prc_phrase_from(pool, format, arguments);
    va_end(arguments);
    return text;
}

static size_t start_of_character(const char *text, size_t place)
{
    while (place > 0 && (text[place] & 0xC0) == 0x80) {
        place--;
    }
    return place;
}

const char *prc_phrase_quote(prc_pool *pool, const char *text)
{
    const size_t length = strlen(text);
    if (length <= HEAD + TAIL + strlen("...")) {
        return prc_phrase(pool, "'%s'", text);
    }
    return prc_phrase(pool, "'%.*s...%s'", (int)start_of_character(text, HEAD), text,
                      text + start_of_character(text, length - TAIL));
}

const char *prc_phrase_names(prc_pool *pool, const char *const *names, size_t count, size_t most)
{
    const size_t shown = count < most ? count : most;
    const char **quotes = PRC_NEW(pool, const char *, shown), *list = "";
    bool alike = false;
    for (size_t k = 0; quotes && k < shown; k++) {
        quotes[k] = prc_phrase_quote(pool, names[k]);
        for (size_t m = 0; m < k; m++) {
            alike |= strcmp(quotes[m], quotes[k]) == 0;
        }
    }
    for (size_t k = 0; quotes && k < shown; k++) {
        list = prc_phrase(pool, "%s%s%s", list,
                          k == 0          ? ""
                          : k + 1 < count ? ", "
                                          : " and ",
                          alike ? prc_phrase(pool, "'%s'", names[k]) : quotes[k]);
    }
    return shown < count ? prc_phrase(pool, "%s and %zu more", list, count - shown) : list;
}

const char *prc_phrase_columns(prc_pool *pool, const char *const *names, size_t count)
{
    return count > PRC_NAMES_IN_MESSAGE
               ? prc_phrase(pool, "%s, listed in columns.csv",
                            prc_phrase_names(pool, names, count, FIRST_COLUMNS))
               : prc_phrase_names(pool, names, count, count);
}

const char **prc_numbered_names(prc_pool *pool, const char *prefix, int count)
{
    const char **names = PRC_NEW(pool, const char *, count);
    for (int i = 0; names && i < count; i++) {
        names[i] = prc_phrase(pool, "%s%d", prefix, i + 1);
    }
    return names;
}
