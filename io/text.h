/* Users' text on its way out, which may hold any bytes. */
#ifndef PRC_TEXT_H
#define PRC_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define PRC_REPLACEMENT "\xEF\xBF\xBD" /* U+FFFD, which stands for what cannot be shown */

/* Steps over one UTF-8 character and returns it, or over one byte that starts none and returns
 * -1. The text must not be at its end. */
int32_t prc_text_next(const char **text);

/* Writes a text with a replacement for each control character, which a terminal would obey.
 * `file` may be NULL. Returns the number of characters. */
int prc_text_show(FILE *file, const char *text);

/* A text that grows. Start from {0}. The caller frees `text`, which is NULL once it has failed. */
typedef struct prc_buffer {
    char *text;
    size_t size, room;
    bool failed;
} prc_buffer;

void prc_buffer_add(prc_buffer *buffer, const void *bytes, size_t size);

#endif
