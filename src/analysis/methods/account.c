#include "analysis/methods/account.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "analysis/methods/references.h"

static bool is_in_word(char c)
{
    return (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

/* Names are the user's, and must not turn into markup. A lone _ within a word never does. */
static const char *escape(prc_pool *pool, const char *text)
{
    char *escaped = PRC_NEW(pool, char, 2 * strlen(text) + 1), *end = escaped;
    for (const char *c = text; escaped && *c; c++) {
        const bool harmless = *c == '_' && c > text && is_in_word(c[-1]) && is_in_word(c[1]);
        if (strchr("\\`*_[]<&~$@^", *c) && !harmless) {
            *end++ = '\\';
        }
        *end++ = (char)((unsigned char)*c < ' ' ? ' ' : *c);
    }
    return escaped ? escaped : "";
}

void prc_say(prc_account *a, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *plain = prc_phrase_from(a->pool, format, arguments);
    va_end(arguments);
    a->text =
        prc_phrase(a->pool, "%s%s%s", a->text, a->within ? " " : "\n\n", escape(a->pool, plain));
    a->within = true;
}

const char *prc_cite(prc_account *a, const char *work)
{
    for (size_t k = 0; k < PRC_WORK_COUNT; k++) {
        a->cited[k] |= strcmp(PRC_WORKS[k].cited_as, work) == 0;
    }
    return prc_phrase(a->pool, "(%s)", work);
}

bool prc_has(const prc_account *a, const char *path)
{
    const precisio_value *value = precisio_get(a->summary, path);
    return value && value->count > 0 &&
           (value->kind == PRECISIO_FLAGS ? value->numbers[0] > 0
            : value->numbers              ? !isnan(value->numbers[0])
                                          : !value->texts || value->texts[0]);
}

bool prc_is(const prc_account *a, const char *path, const char *text)
{
    return strcmp(prc_word(a, path), text) == 0;
}

double prc_figure(const prc_account *a, const char *path)
{
    return precisio_get_number(a->summary, path);
}

const char *prc_word(const prc_account *a, const char *path)
{
    const char *text = precisio_get_text(a->summary, path);
    return text ? text : "";
}

const char *prc_counted(prc_account *a, double count, const char *noun)
{
    return prc_phrase(a->pool, "%.0f %s%s", count, noun, count == 1 ? "" : "s");
}

const char *prc_listed(prc_account *a, const char *const *words, size_t count)
{
    const char *list = "";
    for (size_t k = 0; k < count; k++) {
        const char *before = k == 0 ? "" : k + 1 < count ? ", " : " and ";
        list = prc_phrase(a->pool, "%s%s%s", list, before, words[k]);
    }
    return list;
}

size_t prc_rows_with(const prc_account *a, const char *column, const char *text)
{
    size_t rows, found = 0;
    const char *const *cells = precisio_get_texts(a->result, column, &rows);
    for (size_t row = 0; row < rows; row++) {
        found += cells[row] && strcmp(cells[row], text) == 0;
    }
    return found;
}
