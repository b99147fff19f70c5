/* Numbers texts from 0 as they come, in constant time each. */
#ifndef PRC_NUMBERING_H
#define PRC_NUMBERING_H

#include "base/memory.h"

/* Start with only the pool, which holds all its memory. */
typedef struct prc_numbering {
    prc_pool *pool;
    struct prc_numbered *slots;
    size_t size;
    int count;
} prc_numbering;

/* The text's number, or -1. */
int prc_numbering_find(const prc_numbering *numbering, const char *text);
/* The text's number, which is the next if it is new. It is 0 once the pool has failed. */
int prc_numbering_add(prc_numbering *numbering, const char *text);

#endif
