/* The steps of the account. Each says nothing unless its part ran. */
#ifndef PRC_METHODS_STEPS_H
#define PRC_METHODS_STEPS_H

#include "analysis/methods/account.h"

/* table.c */
void prc_tell_study(prc_account *a);
void prc_tell_selection(prc_account *a);
void prc_tell_margins(prc_account *a);
void prc_tell_rows(prc_account *a);

/* levels.c */
void prc_tell_levels(prc_account *a);

/* posterior.c */
void prc_tell_prior(prc_account *a);
void prc_tell_hidden(prc_account *a);
void prc_tell_chains(prc_account *a);
/* The prior's name, if it is a published one; else NULL. */
const char *prc_published_prior(prc_account *a);

/* network.c */
void prc_tell_edges(prc_account *a);
void prc_tell_blocks(prc_account *a);
void prc_tell_statistics(prc_account *a);
/* The network is the Fiedler prior's mode. */
bool prc_ran_mode(const prc_account *a);
/* Ends a sentence on the simplest estimate that fits. */
const char *prc_within_envelope(prc_account *a);

/* comparison.c */
void prc_tell_comparison(prc_account *a);
void prc_tell_search(prc_account *a);
/* The groups were compared by this --method. */
bool prc_ran_method(const prc_account *a, const char *method);

/* tools.c: the verbs that fit no table. */
void prc_tell_tool(prc_account *a);

/* earlier.c: what was done otherwise by the releases that stored no account. */
void prc_tell_earlier(prc_account *a);

#endif
