/* An order for a wide sweep in which threads can share one chain. The columns of a phase have no
 * candidate in common, so they can be visited at once. The order depends on the layout alone, and
 * so the draws do not depend on the threads. */
#ifndef PRC_PHASES_H
#define PRC_PHASES_H

#include <stdint.h>

#include "base/layout.h"

/* The last phase has the columns that fit in no other, in one piece. */
enum { PRC_PHASES = 65, PRC_PIECES = 8 };

typedef struct prc_piece {
    int phase, place; /* among the pieces of its phase */
    int first, end;   /* in `columns` */
} prc_piece;

typedef struct prc_phases {
    int count; /* of pieces */
    prc_piece pieces[PRC_PHASES * PRC_PIECES];
    int after[PRC_PHASES * PRC_PIECES]; /* for each, the pieces of all earlier phases */
} prc_phases;

/* Writes the p columns in order. `work` holds 2 p. O(1) for each slot. */
void prc_phases_plan(const prc_layout *layout, uint64_t *work, int *columns, prc_phases *phases);

#endif
