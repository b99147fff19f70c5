/* Refusals that an option can cure. Each is listed as data, so that the table can be read again
 * with the remedy, and one message can name them all. */
#ifndef PRC_DOUBTS_H
#define PRC_DOUBTS_H

#include "table/sheet.h"

typedef struct prc_remedy {
    const char *option;
    const char *value; /* NULL for a flag */
} prc_remedy;

typedef struct prc_doubt {
    const char *message;
    const char *columns;    /* NULL, or the list of those that it concerns */
    prc_remedy remedies[2]; /* as many as there are, the likelier first */
} prc_doubt;

/* Leaves the message, and returns PRECISIO_BAD_INPUT. */
precisio_status prc_sheet_doubt(const prc_sheet *sheet, prc_doubt doubt);
/* Adds a row to the table for each remedy, or one if there is none. */
void prc_doubts_add(precisio_value *doubts, prc_doubt doubt);
int prc_doubts_count(const precisio_value *doubts);

/* The names with commas between them, as an option takes them. */
const char *prc_list(prc_pool *pool, const char *const *names, int count);
/* The same as one word for a shell. Those that would not fit in a message are counted after it. */
const char *prc_argument(prc_pool *pool, const char *const *names, int count);

#endif
