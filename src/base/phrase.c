#include "base/phrase.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_QUOTE = 80 };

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

const char *prc_phrase_quote(prc_pool *pool, const char *text)
{
    size_t length = strnlen(text, LONGEST_QUOTE);
    while (length > 0 && (text[length] & 0xC0) == 0x80) { /* inside a UTF-8 character */
        length--;
    }
    return prc_phrase(pool, "'%.*s%s'", (int)length, text, text[length] ? "..." : "");
}

const char *prc_phrase_names(prc_pool *pool, const char *const *names, size_t count, size_t most)
{
    const size_t shown = count < most ? count : most;
    char *list = PRC_NEW(pool, char, shown *(LONGEST_QUOTE + sizeof " and '...'") + 1);
    if (!list) {
        return "";
    }
    char *end = list;
    for (size_t k = 0; k < shown; k++) {
        end = stpcpy(end, k == 0 ? "" : k + 1 < count ? ", " : " and ");
        end = stpcpy(end, prc_phrase_quote(pool, names[k]));
    }
    return shown < count ? prc_phrase(pool, "%s and %zu more", list, count - shown) : list;
}

const char **prc_numbered_names(prc_pool *pool, const char *prefix, int count)
{
    const char **names = PRC_NEW(pool, const char *, count);
    for (int i = 0; names && i < count; i++) {
        names[i] = prc_phrase(pool, "%s%d", prefix, i + 1);
    }
    return names;
}
