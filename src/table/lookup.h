/* Finding texts among the names of columns or the labels in one. */
#ifndef PRC_LOOKUP_H
#define PRC_LOOKUP_H

#include "base/memory.h"

typedef struct prc_lookup_entry {
    const char *text;
    int index;
} prc_lookup_entry;

typedef struct prc_lookup {
    prc_lookup_entry *entries; /* sorted without regard to letter case, then by index */
    int count;
} prc_lookup;

/* Orders labels without regard to letter case, Unicode form or the length of a run of spaces. */
int prc_label_compare(const char *a, const char *b);

/* Leaves out the texts that are NULL. It is empty when the pool fails. O(n log n). */
prc_lookup prc_lookup_make(prc_pool *pool, const char *const *texts, int count);
/* The index of the same text, or else of the first that differs only in case, or else -1. */
int prc_lookup_find(const prc_lookup *lookup, const char *text);
/* Finds the next item of a list with commas between its items, and moves `*list` past it. Items
 * may hold commas themselves, so the longest that is known wins. `*item` is its text. */
int prc_lookup_next(prc_pool *pool, const prc_lookup *lookup, const char **list, const char **item);

#endif
