/* Pieces of messages. Without memory they are empty, and the pool has failed. */
#ifndef PRC_PHRASE_H
#define PRC_PHRASE_H

#include <stdarg.h>

#include "base/context.h"

/* How many names a message or a note spells out. */
enum { PRC_NAMES_IN_MESSAGE = 12 };

const char *prc_phrase(prc_pool *pool, const char *format, ...) PRC_PRINTF(2, 3);
const char *prc_phrase_from(prc_pool *pool, const char *format, va_list arguments);
/* The text between quotes, without its middle if it is long. */
const char *prc_phrase_quote(prc_pool *pool, const char *text);
/* "'a', 'b' and 'c'", or past `most` names "'a', 'b' and 7 more". They stay whole if two would be
 * cut alike. */
const char *prc_phrase_names(prc_pool *pool, const char *const *names, size_t count, size_t most);

/* The same for columns that the description lists: a long list points there. */
const char *prc_phrase_columns(prc_pool *pool, const char *const *names, size_t count);

/* The prefix followed by 1, 2, and so on, for things that have no names. */
const char **prc_numbered_names(prc_pool *pool, const char *prefix, int count);

static inline const char *prc_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

#endif
