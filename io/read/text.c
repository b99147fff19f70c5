#include "io/read/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { FIRST_READ = 1 << 16 };

precisio_status prc_file_open(prc_context *context, const char *path, FILE **file)
{
    *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!*file) {
        return errno == ENOMEM ? PRC_NO_MEMORY(context)
                               : PRC_REFUSE(context, "cannot be read: %s", strerror(errno));
    }
    return PRECISIO_OK;
}

void prc_file_close(FILE *file)
{
    if (file && file != stdin) {
        fclose(file);
    }
}

static precisio_status resize(prc_context *context, prc_text *text, size_t room)
{
    const precisio_status status = prc_check_memory(context, 2.0 * room, "use a smaller table");
    char *bytes = status == PRECISIO_OK ? realloc(text->bytes, room) : NULL;
    if (!bytes) {
        return status ? status : PRC_NO_MEMORY(context);
    }
    text->bytes = bytes;
    return PRECISIO_OK;
}

static precisio_status refuse_other_formats(prc_context *context, const prc_text *text)
{
    static const struct {
        const char *start, *message;
    } FORMATS[] = {
        {"PK\3\4", "is a workbook or a zip archive: save the sheet as CSV"},
        {"\xD0\xCF\x11\xE0", "is an Excel workbook: save the sheet as CSV"},
        {"\x1F\x8B",
         "is compressed: unpack it first, or pipe it through zcat and give - as the file"},
        {"\x93NUMPY", "is a NumPy array: save a table as CSV, or give draws with --from-draws"},
        {"<?xml", "is XML: save the table as CSV"},
    };
    for (size_t k = 0; k < sizeof FORMATS / sizeof *FORMATS; k++) {
        const size_t length = strlen(FORMATS[k].start);
        if (text->size >= length && memcmp(text->bytes, FORMATS[k].start, length) == 0) {
            return PRC_REFUSE(context, "%s", FORMATS[k].message);
        }
    }
    return PRECISIO_OK;
}

static precisio_status read_all(prc_context *context, FILE *file, prc_text *text)
{
    precisio_status status;
    struct stat about;
    const size_t expected = fstat(fileno(file), &about) == 0 ? (size_t)about.st_size : 0;
    for (size_t room = FIRST_READ;; room = expected >= room ? expected + 1 : 2 * room) {
        PRC_TRY(resize(context, text, room));
        text->size += fread(text->bytes + text->size, 1, room - text->size, file);
        if (ferror(file)) {
            return PRC_REFUSE(context, "cannot be read: %s", strerror(errno));
        }
        PRC_TRY(refuse_other_formats(context, text));
        if (text->size < room) {
            break;
        }
    }
done:
    return status;
}

static precisio_status refuse_bytes(prc_context *context, const prc_text *text, size_t at,
                                    const char *encoding)
{
    size_t line = 1;
    for (size_t k = 0; k < at; k++) {
        line += text->bytes[k] == '\n';
    }
    return PRC_REFUSE(
        context,
        "line %zu is not %s text: save the file as CSV in UTF-8, or name its encoding, "
        "as in --encoding windows-1252 or --encoding UTF-16",
        line, encoding);
}

static precisio_status decode(prc_context *context, const char *encoding, prc_text *text)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return errno == ENOMEM ? PRC_NO_MEMORY(context)
                               : PRC_REFUSE(context,
                                            "--encoding '%s' is unknown; iconv -l lists "
                                            "the names",
                                            encoding);
    }
    precisio_status status;
    prc_text decoded = {0};
    char *in = text->bytes;
    size_t left = text->size;
    do {
        size_t room = left + left / 2 + 16;
        PRC_TRY(resize(context, &decoded, decoded.size + room));
        char *out = decoded.bytes + decoded.size;
        const bool stuck =
            iconv(converter, &in, &left, &out, &room) == (size_t)-1 && errno != E2BIG;
        decoded.size = (size_t)(out - decoded.bytes);
        PRC_TRY(stuck ? refuse_bytes(context, &decoded, decoded.size, encoding) : PRECISIO_OK);
    } while (left > 0);
done:
    iconv_close(converter);
    free(text->bytes);
    *text = decoded;
    return status;
}

static bool is_ascii(const prc_text *text)
{
    uint64_t bits = 0, word;
    size_t k = 0;
    for (; k + sizeof word <= text->size; k += sizeof word) {
        memcpy(&word, text->bytes + k, sizeof word);
        bits |= word;
    }
    for (; k < text->size; k++) {
        bits |= (unsigned char)text->bytes[k];
    }
    return !(bits & UINT64_C(0x8080808080808080));
}

precisio_status prc_text_load(prc_context *context, const char *path, const char *encoding,
                              prc_text *text)
{
    precisio_status status;
    FILE *file = NULL;
    *text = (prc_text){0};
    PRC_TRY(prc_file_open(context, path, &file));
    PRC_TRY(read_all(context, file, text));
    if (encoding || !is_ascii(text)) { /* ASCII is UTF-8 already, and needs no second copy */
        PRC_TRY(decode(context, encoding ? encoding : "UTF-8", text));
    }
    const char *nul = memchr(text->bytes, '\0', text->size);
    if (nul) {
        PRC_TRY(refuse_bytes(context, text, (size_t)(nul - text->bytes),
                             encoding ? encoding : "UTF-8"));
    }
    if (text->size >= 3 && memcmp(text->bytes, "\uFEFF", 3) == 0) {
        text->size -= 3;
        memmove(text->bytes, text->bytes + 3, text->size);
    }
done:
    prc_file_close(file);
    return status;
}
