/* A file as text, and text as records of cells. */
#ifndef PRC_READ_TEXT_H
#define PRC_READ_TEXT_H

#include <stdio.h>

#include "base/context.h"

#define PRC_MAX_CELL_BYTES 100000

/* Opens a file, or standard input for "-". */
precisio_status prc_file_open(prc_context *context, const char *path, FILE **file);
void prc_file_close(FILE *file);

typedef struct prc_text {
    char *bytes; /* UTF-8 with no byte-order mark and no NUL; the caller frees it */
    size_t size;
} prc_text;

/* `encoding` is a name that iconv knows, or NULL for UTF-8. */
precisio_status prc_text_load(prc_context *context, const char *path, const char *encoding,
                              prc_text *text);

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
