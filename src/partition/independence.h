/* Whether the rows are enough to call blocks independent. O(p^2). See "Independent, or too few
 * rows" in docs/blocks.md. */
#ifndef PRC_INDEPENDENCE_H
#define PRC_INDEPENDENCE_H

#include "partition/choice.h"

typedef struct prc_independence {
    double missed; /* the strongest correlation between blocks that the data leave possible */
    bool shown;    /* that one is weak, or weaker than those that hold the blocks together */
} prc_independence;

prc_independence prc_independence_of(const prc_choice *choice);

#endif
