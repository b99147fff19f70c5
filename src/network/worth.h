/* How many complete, exactly measured rows a group's cells are worth to a pair of variables: see
 * docs/network.md. */
#ifndef PRC_WORTH_H
#define PRC_WORTH_H

#include "observe/group.h"

typedef struct prc_worth {
    const prc_group *group;
    double *shares;    /* of each variable's variance, that its observed cells pin down */
    size_t words;      /* of each variable's bits; 0 if every cell is known */
    uint64_t *missing; /* a bit for each row */
} prc_worth;

/* `group` is the state of a chain. Returns false without memory. */
bool prc_worth_new(prc_pool *pool, const prc_group *group, prc_worth *worth);

double prc_worth_rows(const prc_worth *worth, int i, int j);

#endif
