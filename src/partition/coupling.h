/* The dependence between the parts of a partition: the table's total correlation (Watanabe 1960)
 * less that within the parts. See "Coupling" in docs/blocks.md. */
#ifndef PRC_COUPLING_H
#define PRC_COUPLING_H

#include "partition/choice.h"

/* The rows as they show the most dependence: pooled, which has more power, or group by group, in
 * which no sign cancels. It points into the choice. */
typedef struct prc_dependence {
    int count;
    const prc_pairs *pairs; /* of each group, or of all pooled */
    double bits;            /* of the whole table, for each row */
    int *members;
    double *matrix;
    const int *block;
    int *pieces;
    bool dense; /* determinants are used where the rows allow */
} prc_dependence;

typedef struct prc_coupling {
    double bits, share;
} prc_coupling;

precisio_status prc_dependence_init(prc_context *context, prc_pool *pool, const prc_choice *choice,
                                    prc_dependence *dependence);

prc_coupling prc_coupling_of(const prc_dependence *dependence, const int *label);

#endif
