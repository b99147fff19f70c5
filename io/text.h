/* Users' text on its way out, which may hold any bytes. */
#ifndef PRC_TEXT_H
#define PRC_TEXT_H

#include <stdint.h>
#include <stdio.h>

#define PRC_REPLACEMENT "\xEF\xBF\xBD" /* U+FFFD, which stands for what cannot be shown */

/* Steps over one UTF-8 character and returns it, or over one byte that starts none and returns
 * -1. The text must not be at its end. */
int32_t prc_text_next(const char **text);

/* Writes a text with a replacement for each control character, which a terminal would obey.
 * `file` may be NULL. Returns the number of characters. */
int prc_text_show(FILE *file, const char *text);

#endif
