/* The works that the account may cite, in the order of their list. */
#ifndef PRC_METHODS_REFERENCES_H
#define PRC_METHODS_REFERENCES_H

#include <stddef.h>

typedef struct prc_work {
    const char *cited_as, *entry;
} prc_work;

extern const prc_work PRC_WORKS[];
extern const size_t PRC_WORK_COUNT;

#endif
