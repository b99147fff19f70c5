/* Each group's own mean and spread follow the chance of its rows. Where a few rows carry a
 * variable, as with a rare taxon, taking those out makes the dealt groups more alike than random
 * ones are, and p-values too small. So a variable whose margins the groups seem to share gets
 * common ones. */
#ifndef PRC_ALIKE_H
#define PRC_ALIKE_H

#include "compare/dealer.h"

/* Changes the dealer's residuals, spreads and coarsenings, but not what the real groups observe. */
precisio_status prc_alike_share(prc_context *context, prc_dealer *dealer);

#endif
