/* A file as text, and text as records of cells. */
#ifndef PRC_READ_TEXT_H
#define PRC_READ_TEXT_H

#include <stdio.h>

#include "base/context.h"

#define PRC_MAX_CELL_BYTES 100000

/* Opens a file, or standard input for "-". */
precisio_status prc_file_open(prc_context *context, const char *path, FILE **file);
void prc_file_close(FILE *file);

/* Start from {0}. A NUL follows the bytes, and the caller frees them. */
typedef struct prc_text {
    char *bytes;
    size_t size, room;
} prc_text;

precisio_status prc_text_append(prc_context *context, prc_text *text, const void *bytes,
                                size_t size);
/* Appends a cell of a line with tabs. Its own tabs and line ends become spaces. */
precisio_status prc_text_append_cell(prc_context *context, prc_text *text, const char *cell,
                                     size_t size);

typedef enum prc_format {
    PRC_PLAIN_FILE,
    PRC_GZIP_FILE,
    PRC_ZIP_FILE,
    PRC_SPSS_FILE,
    PRC_STATA_FILE
} prc_format;

/* Reads a file's bytes, unpacked if they are gzip's, and tells their format by how they start. */
precisio_status prc_file_load(prc_context *context, const char *path, prc_text *bytes,
                              prc_format *format);
/* Makes the bytes UTF-8 with no byte-order mark and no NUL. `encoding` is a name that iconv knows,
 * or NULL for UTF-8. */
precisio_status prc_text_decode(prc_context *context, const char *encoding, prc_text *text);

typedef struct prc_record {
    const char **cells; /* trimmed */
    int count;
    int extent; /* the count without the empty cells at the end; never 0 */
    size_t line;
} prc_record;

/* The record lasts only for the call. Set `*stop` to end the scan. */
typedef precisio_status (*prc_record_visitor)(void *user, const prc_record *record, bool *stop);

/* Visits each record that is not empty. A space as the delimiter stands for a run of them. */
precisio_status prc_text_scan(prc_context *context, const prc_text *text, char delimiter,
                              prc_record_visitor visit, void *user);

#endif
