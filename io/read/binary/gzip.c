/* Compressed files, by zlib, which also checks their sums. */
#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

#include "io/read/formats.h"

enum { CHUNK = 1 << 15, GZIP_HEADER = 16 };

static precisio_status inflate_all(prc_context *context, z_stream *stream, const prc_text *packed,
                                   prc_text *text)
{
    precisio_status status = PRECISIO_OK;
    const unsigned char *end = (const unsigned char *)packed->bytes + packed->size;
    const unsigned char *padding = end; /* tapes and some servers fill a last block with zeros */
    while (padding[-1] == 0) {
        padding--;
    }
    unsigned char chunk[CHUNK];
    stream->next_in = (const unsigned char *)packed->bytes;
    for (int result = Z_OK; result != Z_STREAM_END || stream->next_in < padding;) {
        if (result == Z_STREAM_END) { /* bgzip and cat put members one after another */
            inflateReset(stream);
        }
        stream->avail_in =
            end - stream->next_in < CHUNK ? (unsigned)(end - stream->next_in) : CHUNK;
        stream->next_out = chunk;
        stream->avail_out = CHUNK;
        result = inflate(stream, Z_NO_FLUSH);
        if (result != Z_OK && result != Z_STREAM_END) {
            return result == Z_MEM_ERROR
                       ? PRC_NO_MEMORY(context)
                       : PRC_REFUSE(context, "is a damaged gzip file (%s): fetch it again",
                                    stream->msg ? stream->msg : "cut short");
        }
        PRC_TRY(prc_check_expansion(context, packed->size, (double)text->size));
        PRC_TRY(prc_text_append(context, text, chunk, CHUNK - stream->avail_out));
    }
done:
    return status;
}

precisio_status prc_gunzip(prc_context *context, prc_text *bytes)
{
    z_stream stream = {0};
    prc_text text = {0};
    if (inflateInit2(&stream, GZIP_HEADER + MAX_WBITS) != Z_OK) {
        return PRC_NO_MEMORY(context);
    }
    const precisio_status status = inflate_all(context, &stream, bytes, &text);
    inflateEnd(&stream);
    free(bytes->bytes);
    *bytes = text;
    return status;
}
