#include "io/text.h"

#include <stdlib.h>
#include <string.h>

#include <stdbool.h>

int32_t prc_text_next(const char **text)
{
    static const int32_t SMALLEST[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80) {
        return bytes[0];
    }
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4) {
        return -1;
    }
    const int more = 1 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    int32_t code = bytes[0] & (0x3F >> more);
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return -1;
        }
        code = code << 6 | (bytes[i] & 0x3F);
    }
    if (code < SMALLEST[more] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) {
        return -1;
    }
    *text += more;
    return code;
}

/* C0 and C1 controls, and the marks that reorder the rest of a line. */
static bool is_control(int32_t code)
{
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x202A && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

int prc_text_show(FILE *file, const char *text)
{
    int count = 0;
    for (; text && *text; count++) {
        const char *start = text;
        const int32_t code = prc_text_next(&text);
        if (!file) {
            continue;
        }
        if (code >= '\t' && code <= '\r') {
            fputc(' ', file);
        } else if (is_control(code)) {
            fputs(PRC_REPLACEMENT, file);
        } else {
            fwrite(start, 1, (size_t)(text - start), file);
        }
    }
    return count;
}

void prc_buffer_add(prc_buffer *buffer, const void *bytes, size_t size)
{
    if (!buffer->failed && buffer->size + size >= buffer->room) {
        buffer->room = 2 * (buffer->size + size) + 64;
        char *text = realloc(buffer->text, buffer->room);
        if (!text) {
            free(buffer->text);
        }
        buffer->text = text;
        buffer->failed = !text;
    }
    if (buffer->text) {
        memcpy(buffer->text + buffer->size, bytes, size);
        buffer->size += size;
        buffer->text[buffer->size] = '\0';
    }
}
