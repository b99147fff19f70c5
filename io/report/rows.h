/* Which rows of a long table go on the page. */
#ifndef PRC_REPORT_ROWS_H
#define PRC_REPORT_ROWS_H

#include "base/memory.h"
#include "precisio.h"

static inline size_t prc_report_rows(const precisio_value *table)
{
    return table && table->count > 0 ? table->items[0]->count : 0;
}

/* "" where the table has no such column, or the cell is missing. */
const char *prc_report_text(const precisio_value *table, const char *name, size_t row);

typedef enum prc_preference {
    PRC_KEEP_ALL,
    PRC_KEEP_FIRST,
    PRC_KEEP_LARGEST,   /* partial correlations, differences or strengths */
    PRC_KEEP_RANKED,    /* the start of each group's and rule's ranking */
    PRC_KEEP_CURVES,    /* whole ones: the large, and above all those that delta shrinks */
    PRC_KEEP_TIES,      /* each hidden factor's closest variables */
    PRC_KEEP_TESTS,     /* the network's, and the clearest of the modules and variables */
    PRC_KEEP_UNDECIDED, /* the pairs among those that are likeliest to be edges */
    PRC_KEEP_LEADERS    /* all comparisons among each group's first members */
} prc_preference;

/* Marks at most `most` rows to keep; rows that are equally good stay or go together. NULL stands
 * for all of them, unless the pool has failed. */
const bool *prc_report_choose(prc_pool *pool, const precisio_value *table, size_t most,
                              prc_preference preference);

#endif
