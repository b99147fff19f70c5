/* Each group's own means, spreads and hidden cells follow the chance of its rows. Where a few rows
 * carry a variable, as with a rare taxon, that makes dealt groups more alike than random ones are,
 * and p-values too small. So a variable whose margins the groups seem to share is dealt as it was
 * observed. */
#ifndef PRC_ALIKE_H
#define PRC_ALIKE_H

#include "compare/dealer.h"

/* Changes the dealer's residuals, spreads and coarsenings, but not what the real groups observe. */
precisio_status prc_alike_share(prc_context *context, prc_dealer *dealer);

#endif
