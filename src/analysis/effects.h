/* What a run will do, as far as its options say, and which options would then have no effect. */
#ifndef PRC_EFFECTS_H
#define PRC_EFFECTS_H

#include "analysis/settings.h"

/* Groups are compared. */
bool prc_settings_compare(const prc_settings *settings);
/* Whether it also tests them, by shuffling. */
bool prc_settings_test(const prc_settings *settings);
/* The network is the Fiedler mode's graph. */
bool prc_settings_want_mode(const prc_settings *settings);
/* The network is the graph of either paper's estimate, and not the posterior's own. */
bool prc_settings_want_estimate(const prc_settings *settings);
/* What --reference gives the default prior, or NULL. */
const precisio_value *prc_settings_maps(const prc_settings *settings);

/* Refuses any option that was given and that the run would not use. */
precisio_status prc_settings_check_effects(prc_context *context, const prc_settings *settings);

#endif
