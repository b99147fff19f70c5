/* How a table lies in its file, judged from the first records. */
#ifndef PRC_READ_LAYOUT_H
#define PRC_READ_LAYOUT_H

#include "io/read/text.h"

/* The choices of --header. A matrix has a header if its corner is empty or its names are words. */
typedef enum prc_header {
    PRC_HEADER_AUTO,
    PRC_HEADER_YES,
    PRC_HEADER_NO,
    PRC_HEADER_MATRIX
} prc_header;

typedef struct prc_layout {
    char delimiter;
    int width;
    const char **names;        /* empty where there is none */
    bool has_header, in_doubt; /* the first line may as well be data */
    size_t first_line;         /* where the header, or else the data, start */
    bool has_title;            /* text stands above that */
    const prc_record *head;    /* the first records under the header */
    int head_count;
} prc_layout;

/* `delimiter` is 0 unless it is known. */
precisio_status prc_layout_find(prc_context *context, prc_pool *pool, const prc_text *text,
                                prc_header header, char delimiter, prc_layout *layout);

#endif
