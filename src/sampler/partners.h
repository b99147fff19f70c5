/* Each variable's most correlated partners, which the step of pair.h visits. */
#ifndef PRC_PARTNERS_H
#define PRC_PARTNERS_H

#include "observe/group.h"

#define PRC_PARTNERS 3

typedef struct prc_partner {
    int other;
    double square; /* of the correlation */
} prc_partner;

/* Lists PRC_PARTNERS for each variable. They depend on the data alone. */
void prc_partners_find(const prc_group *data, prc_partner *partners);

#endif
