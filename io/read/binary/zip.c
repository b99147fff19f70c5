#include "io/read/binary/zip.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#include <archive_entry.h>

enum { CHUNK = 1 << 15 };

int prc_zip_find(struct archive *archive, const prc_text *zip, const char *path)
{
    struct archive_entry *entry;
    int result = archive_read_support_format_zip_seekable(archive);
    result = result == ARCHIVE_OK ? archive_read_open_memory(archive, zip->bytes, zip->size)
                                  : ARCHIVE_FATAL;
    while (result == ARCHIVE_OK || result == ARCHIVE_WARN) {
        result = archive_read_next_header(archive, &entry);
        const char *name = result == ARCHIVE_OK ? archive_entry_pathname(entry) : NULL;
        if (name && strcasecmp(name, path) == 0) {
            break;
        }
    }
    return result;
}

static precisio_status refuse_damage(prc_context *context, struct archive *archive)
{
    const char *cause = archive_error_string(archive);
    return PRC_REFUSE(context, "is a damaged zip archive (%s): save it again",
                      cause ? cause : "unreadable");
}

static precisio_status copy_entry(prc_context *context, struct archive *archive, size_t packed,
                                  FILE *file)
{
    precisio_status status = PRECISIO_OK;
    char chunk[CHUNK];
    double total = 0;
    for (la_ssize_t size; file && (size = archive_read_data(archive, chunk, CHUNK)) != 0;) {
        total += (double)size;
        PRC_TRY(size < 0 ? refuse_damage(context, archive)
                         : prc_check_expansion(context, packed, total));
        fwrite(chunk, 1, (size_t)size, file);
    }
    if (!file || ferror(file) || fseek(file, 0, SEEK_SET) != 0) {
        status = PRC_FAIL(context, "cannot be unpacked to a temporary file: %s", strerror(errno));
    }
done:
    return status;
}

precisio_status prc_zip_unpack(prc_context *context, const prc_text *zip, const char *path,
                               FILE **file)
{
    struct archive *archive = archive_read_new();
    *file = NULL;
    if (!archive) {
        return PRC_NO_MEMORY(context);
    }
    const int found = prc_zip_find(archive, zip, path);
    precisio_status status = PRECISIO_OK;
    if (found == ARCHIVE_OK) {
        *file = tmpfile();
        status = copy_entry(context, archive, zip->size, *file);
    } else if (found != ARCHIVE_EOF) {
        status = refuse_damage(context, archive);
    }
    archive_read_free(archive);
    return status;
}
