#ifndef PRC_READ_TABLE_H
#define PRC_READ_TABLE_H

#include "io/read/layout.h"

typedef struct prc_table_format {
    const char *encoding; /* NULL for UTF-8 */
    const char *sheet;    /* of a workbook; NULL for the first */
    prc_header header;
    char mark;     /* the decimal mark, or 0 to find it */
    bool oriented; /* the user has said whether the samples are in rows */
} prc_table_format;

/* A column is numbers if each of its cells is a number or missing, and else texts. */
precisio_status prc_table_read(prc_context *context, const char *path,
                               const prc_table_format *format, precisio_value **table);

/* precisio_read_table, with its progress reported. */
precisio_status prc_table_read_as_given(prc_context *context, const char *path,
                                        const precisio_value *options, precisio_value **table);

#endif
