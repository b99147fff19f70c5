/* The texts of a workbook's cells. */
#include <stdlib.h>
#include <string.h>

#include <utf8proc.h>

#include "io/read/binary/worksheet.h"

enum { ESCAPE_SIZE = sizeof "_x000D_" - 1 };

void prc_rich_text_open(prc_rich_text *rich, const char *tag)
{
    rich->in_phonetics |= strcmp(tag, "rPh") == 0;
    rich->text.size = strcmp(tag, "si") == 0 || strcmp(tag, "c") == 0 ? 0 : rich->text.size;
}

/* The character that an escape such as _x000D_ stands for, or 0. */
static utf8proc_int32_t escaped(const char *text)
{
    const bool escape = text[0] == '_' && text[1] == 'x' &&
                        strspn(text + 2, "0123456789ABCDEFabcdef") == 4 && text[6] == '_';
    const utf8proc_int32_t point = escape ? (utf8proc_int32_t)strtol(text + 2, NULL, 16) : 0;
    return utf8proc_codepoint_valid(point) ? point : 0;
}

precisio_status prc_rich_text_close(prc_context *context, prc_rich_text *rich, const char *tag,
                                    const char *text)
{
    precisio_status status = PRECISIO_OK;
    rich->in_phonetics &= strcmp(tag, "rPh") != 0;
    const bool content = strcmp(tag, "v") == 0 || (strcmp(tag, "t") == 0 && !rich->in_phonetics);
    while (content && *text && status == PRECISIO_OK) {
        const utf8proc_int32_t point = escaped(text);
        utf8proc_uint8_t bytes[4];
        const size_t size =
            point ? (size_t)utf8proc_encode_char(point, bytes) : 1 + strcspn(text + 1, "_");
        status = prc_text_append(context, &rich->text, point ? (const char *)bytes : text, size);
        text += point ? ESCAPE_SIZE : size;
    }
    return status;
}
