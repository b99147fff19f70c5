/* The networks beside the one that leads: see docs/time.md. */
#ifndef PRC_LEVELS_H
#define PRC_LEVELS_H

#include "analysis/verbs.h"

/* After a verb that found a network: adds `temporal` for a series and, for subjects, `between` and
 * perhaps `within`. The level that does not lead gets a fit of its own. */
precisio_status prc_analysis_add_levels(prc_analysis *analysis);

#endif
