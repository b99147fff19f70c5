#include "io/read/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/platform/files.h"
#include "io/read/formats.h"

enum { FIRST_READ = 1 << 16 };

precisio_status prc_file_open(prc_context *context, const char *path, FILE **file)
{
    *file = strcmp(path, "-") == 0 ? stdin : prc_file_stream(PRC_ANYWHERE, path, false);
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
    const precisio_status status =
        prc_check_first_memory(context, 2.0 * room, "use a smaller table");
    char *bytes = status == PRECISIO_OK ? realloc(text->bytes, room + 1) : NULL;
    if (!bytes) {
        return status ? status : PRC_NO_MEMORY(context);
    }
    text->bytes = bytes;
    text->room = room;
    return PRECISIO_OK;
}

precisio_status prc_text_append(prc_context *context, prc_text *text, const void *bytes,
                                size_t size)
{
    const size_t needed = text->size + size;
    const precisio_status status = !text->bytes || needed > text->room
                                       ? resize(context, text, needed + needed / 2 + 64)
                                       : PRECISIO_OK;
    if (status == PRECISIO_OK) {
        memcpy(text->bytes + text->size, bytes, size);
        text->size = needed;
        text->bytes[needed] = '\0';
    }
    return status;
}

precisio_status prc_text_append_cell(prc_context *context, prc_text *text, const char *cell,
                                     size_t size)
{
    precisio_status status;
    if (strcspn(cell, "\"\t\r\n") >= size) {
        return prc_text_append(context, text, cell, size);
    }
    PRC_TRY(prc_text_append(context, text, "\"", 1));
    for (const char *c = cell; c < cell + size; c++) {
        c += *c == '\r' && c + 1 < cell + size && c[1] == '\n';
        const char *spelled = *c == '"' ? "\"\"" : strchr("\t\r\n", *c) ? " " : c;
        PRC_TRY(prc_text_append(context, text, spelled, 1 + (*c == '"')));
    }
    status = prc_text_append(context, text, "\"", 1);
done:
    return status;
}

/* The files of Stata 7 to 12 start with their release, the order of bytes, 1 and 0. */
static bool is_old_stata(const prc_text *text)
{
    const char *b = text->bytes;
    return text->size > 4 && b[0] >= 110 && b[0] <= 115 && (b[1] == 1 || b[1] == 2) && b[2] == 1 &&
           b[3] == 0;
}

/* Whether the text opens an object, or a list of them, and then a key. */
static bool is_json(const prc_text *text)
{
    size_t k = 0;
    bool opened = false;
    for (; k < text->size && text->bytes[k] && strchr("[{ \t\r\n", text->bytes[k]); k++) {
        opened |= text->bytes[k] == '{';
    }
    return opened && k < text->size && text->bytes[k] == '"';
}

static precisio_status find_format(prc_context *context, const prc_text *text, prc_format *format)
{
    static const struct {
        const char *start;
        prc_format format;
        const char *refusal;
    } FORMATS[] = {
        {"\x1F\x8B", PRC_GZIP_FILE, NULL},
        {"PK\3\4", PRC_ZIP_FILE, NULL},
        {"$FL2", PRC_SPSS_FILE, NULL},
        {"$FL3", PRC_SPSS_FILE, NULL},
        {"<stata_dta>", PRC_STATA_FILE, NULL},
        {"\xD0\xCF\x11\xE0", PRC_PLAIN_FILE,
         "is an old or encrypted workbook: save it as .xlsx with no password, or as CSV"},
        {"BZh91", PRC_PLAIN_FILE, "is compressed: pipe it through bzcat, and give - as the file"},
        {"\xFD"
         "7zXZ",
         PRC_PLAIN_FILE, "is compressed: pipe it through xzcat, and give - as the file"},
        {"\x28\xB5\x2F\xFD", PRC_PLAIN_FILE,
         "is compressed: pipe it through zstdcat, and give - as the file"},
        {"\x93NUMPY", PRC_PLAIN_FILE,
         "is a NumPy array: save a table as CSV, or give draws with --from-draws"},
        {"\x89HDF", PRC_PLAIN_FILE,
         "is HDF5, as BIOM 2, .h5ad and 10x files are: write a table with biom convert --to-tsv, "
         "or read it with anndata and use the Python package"},
        {"PAR1\x15", PRC_PLAIN_FILE, "is Parquet: read it in R or Python, or save it as CSV"},
        {"<?xml", PRC_PLAIN_FILE, "is XML: save the table as CSV"},
    };
    if (is_json(text)) {
        return PRC_REFUSE(context, "is JSON: save the table as CSV, or write a BIOM file's with "
                                   "biom convert --to-tsv");
    }
    *format = is_old_stata(text) ? PRC_STATA_FILE : PRC_PLAIN_FILE;
    for (size_t k = 0; k < sizeof FORMATS / sizeof *FORMATS; k++) {
        const size_t length = strlen(FORMATS[k].start);
        if (text->size >= length && memcmp(text->bytes, FORMATS[k].start, length) == 0) {
            *format = FORMATS[k].format;
            return FORMATS[k].refusal ? PRC_REFUSE(context, "%s", FORMATS[k].refusal) : PRECISIO_OK;
        }
    }
    return PRECISIO_OK;
}

static precisio_status read_all(prc_context *context, FILE *file, prc_text *text,
                                prc_format *format)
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
        PRC_TRY(find_format(context, text, format));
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

precisio_status prc_file_load(prc_context *context, const char *path, prc_text *bytes,
                              prc_format *format)
{
    precisio_status status;
    FILE *file = NULL;
    PRC_TRY(prc_file_open(context, path, &file));
    PRC_TRY(read_all(context, file, bytes, format));
#ifdef PRC_TEXT_ONLY
    if (*format != PRC_PLAIN_FILE) {
        status = PRC_REFUSE(
            context,
            "is no plain text, and this build reads nothing else: unpack it, or save it as CSV");
    }
#else
    if (*format == PRC_GZIP_FILE) {
        PRC_TRY(prc_gunzip(context, bytes));
        PRC_TRY(find_format(context, bytes, format));
    }
    if (*format == PRC_GZIP_FILE) {
        status = PRC_REFUSE(context, "is compressed twice: unpack it once");
    }
#endif
done:
    prc_file_close(file);
    return status;
}

precisio_status prc_text_decode(prc_context *context, const char *encoding, prc_text *text)
{
    precisio_status status = PRECISIO_OK;
    if (encoding || !is_ascii(text)) { /* ASCII is UTF-8 already, and needs no second copy */
        PRC_TRY(decode(context, encoding ? encoding : "UTF-8", text));
    }
    const char *nul = memchr(text->bytes, '\0', text->size);
    if (nul) {
        return refuse_bytes(context, text, (size_t)(nul - text->bytes),
                            encoding ? encoding : "UTF-8");
    }
    if (text->size >= 3 && memcmp(text->bytes, "\uFEFF", 3) == 0) {
        text->size -= 3;
        memmove(text->bytes, text->bytes + 3, text->size);
    }
    text->bytes[text->size] = '\0';
done:
    return status;
}
