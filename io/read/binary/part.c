#include "io/read/binary/part.h"

#include <stdlib.h>
#include <string.h>

#include <expat.h>

#include "io/read/binary/zip.h"

enum { CHUNK = 1 << 15 };

typedef struct reader {
    prc_context *context;
    const prc_part_visitor *visitor;
    XML_Parser parser;
    prc_text text;
    precisio_status status;
} reader;

static const char *local_name(const char *name)
{
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *prc_part_attribute(const char **attributes, const char *name)
{
    while (*attributes && strcmp(local_name(*attributes), name) != 0) {
        attributes += 2;
    }
    return *attributes ? attributes[1] : "";
}

/* Expat may call a handler again after it was stopped, so each looks at the status first. */
static void settle(reader *r, precisio_status status)
{
    r->status = status;
    if (status != PRECISIO_OK) {
        XML_StopParser(r->parser, XML_FALSE);
    }
}

static void on_open(void *user, const char *tag, const char **attributes)
{
    reader *r = user;
    r->text.size = 0;
    if (r->status == PRECISIO_OK && r->visitor->open) {
        settle(r, r->visitor->open(r->visitor->user, local_name(tag), attributes));
    }
}

static void on_close(void *user, const char *tag)
{
    reader *r = user;
    if (r->status == PRECISIO_OK && r->visitor->close) {
        settle(r, r->visitor->close(r->visitor->user, local_name(tag),
                                    r->text.size ? r->text.bytes : ""));
    }
    r->text.size = 0;
}

static void on_text(void *user, const char *text, int length)
{
    reader *r = user;
    if (r->status == PRECISIO_OK) {
        settle(r, prc_text_append(r->context, &r->text, text, (size_t)length));
    }
}

static precisio_status refuse_damage(prc_context *context, const char *path, const char *cause)
{
    return PRC_REFUSE(context, "is a damaged workbook (%s: %s): save it again, or as CSV", path,
                      cause ? cause : "unreadable");
}

/* No workbook declares entities, which could expand without end. */
static void on_doctype(void *user, const char *name, const char *system, const char *public,
                       int subset)
{
    reader *r = user;
    (void)system, (void)public, (void)subset;
    settle(r, refuse_damage(r->context, name, "it has a document type"));
}

static precisio_status find_entry(prc_context *context, struct archive *archive,
                                  const prc_text *zip, const char *path)
{
    const int result = prc_zip_find(archive, zip, path);
    if (result == ARCHIVE_OK) {
        return PRECISIO_OK;
    }
    return result == ARCHIVE_EOF ? PRC_REFUSE(context,
                                              "is a zip archive but no .xlsx workbook, as it lacks "
                                              "%s: unpack it, or save the sheet as CSV",
                                              path)
                                 : refuse_damage(context, path, archive_error_string(archive));
}

static precisio_status parse(reader *r, struct archive *archive, size_t packed, const char *path)
{
    precisio_status status = PRECISIO_OK;
    char chunk[CHUNK];
    double total = 0;
    XML_SetUserData(r->parser, r);
    XML_SetElementHandler(r->parser, on_open, on_close);
    XML_SetCharacterDataHandler(r->parser, on_text);
    XML_SetStartDoctypeDeclHandler(r->parser, on_doctype);
    for (la_ssize_t size = 1; size > 0;) {
        size = archive_read_data(archive, chunk, sizeof chunk);
        if (size < 0) {
            return refuse_damage(r->context, path, archive_error_string(archive));
        }
        total += (double)size;
        PRC_TRY(prc_check_expansion(r->context, packed, total));
        if (XML_Parse(r->parser, chunk, (int)size, size == 0) != XML_STATUS_OK) {
            return r->status ? r->status
                             : refuse_damage(r->context, path,
                                             XML_ErrorString(XML_GetErrorCode(r->parser)));
        }
    }
done:
    return status;
}

precisio_status prc_part_read(prc_context *context, const prc_text *zip, const char *path,
                              const prc_part_visitor *visitor)
{
    precisio_status status;
    struct archive *archive = archive_read_new();
    reader r = {.context = context, .visitor = visitor, .parser = XML_ParserCreate(NULL)};
    PRC_TRY(archive && r.parser ? find_entry(context, archive, zip, path) : PRC_NO_MEMORY(context));
    status = parse(&r, archive, zip->size, path);
done:
    free(r.text.bytes);
    XML_ParserFree(r.parser);
    archive_read_free(archive);
    return status;
}
