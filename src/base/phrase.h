/* Pieces of messages. Without memory they are empty, and the pool has failed. */
#ifndef PRC_PHRASE_H
#define PRC_PHRASE_H

#include <stdarg.h>

#include "base/context.h"

/* How many names a message and a note spell out. */
enum { PRC_NAMES_IN_MESSAGE = 12, PRC_NAMES_IN_NOTE = 200 };

const char *prc_phrase(prc_pool *pool, const char *format, ...) PRC_PRINTF(2, 3);
const char *prc_phrase_from(prc_pool *pool, const char *format, va_list arguments);
/* The text between quotes, cut short if it is long. */
const char *prc_phrase_quote(prc_pool *pool, const char *text);
/* "'a', 'b' and 'c'", or past `most` names "'a', 'b' and 7 more". */
const char *prc_phrase_names(prc_pool *pool, const char *const *names, size_t count, size_t most);

/* The prefix followed by 1, 2, and so on, for things that have no names. */
const char **prc_numbered_names(prc_pool *pool, const char *prefix, int count);

static inline const char *prc_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

#endif
