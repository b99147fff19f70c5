/* The cells of one sheet of an .xlsx workbook (ECMA-376, SpreadsheetML). */
#ifndef PRC_READ_WORKSHEET_H
#define PRC_READ_WORKSHEET_H

#include "io/read/binary/part.h"

/* What a sheet needs of its workbook. */
typedef struct prc_book {
    prc_context *context;
    prc_pool *pool;
    const prc_text *zip;
    precisio_value *strings; /* those that cells share */
    precisio_value *styles;  /* whether each shows a date */
    int epoch;               /* day 0, in days since 1970 */
    bool stale;              /* it asks to be calculated when it is opened */
} prc_book;

/* A text may come in runs, with its pronunciation beside it. Start from {0}. */
typedef struct prc_rich_text {
    prc_text text;
    bool in_phonetics;
} prc_rich_text;

void prc_rich_text_open(prc_rich_text *rich, const char *tag);
precisio_status prc_rich_text_close(prc_context *context, prc_rich_text *rich, const char *tag,
                                    const char *text);

/* Writes the sheet at `path` as prc_workbook_read does. */
precisio_status prc_worksheet_read(const prc_book *book, const char *path, char *mark,
                                   prc_text *text);

#endif
