/* What one chain remembers of its draws of one precision matrix. Its size does not depend on their
 * number: means are summed, and traces are thinned as they fill. */
#ifndef PRC_TALLY_H
#define PRC_TALLY_H

#include <stdint.h>

#include "base/memory.h"

typedef struct prc_tally {
    int p;
    /* Sums of the probabilities that K_ij is above and below zero, p by p. A model that knows them
     * adds to entry (j, i) as it visits i in column j, so each pair gets two terms a sweep. */
    double *positive, *negative;
} prc_tally;

#endif
