/* From the options and the data to the Fiedler prior's parameters. */
#ifndef PRC_FIEDLER_PRIOR_H
#define PRC_FIEDLER_PRIOR_H

#include "analysis/settings.h"
#include "fiedler/fiedler.h"

/* For one group. It checks --blocks and --delta and, where they are not given, chooses them from
 * the data, with a note. */
precisio_status prc_fiedler_prior_make(prc_context *context, prc_pool *pool,
                                       const prc_settings *settings, const prc_group *group,
                                       const void **parameters);

/* Checks --blocks and --delta, and gives the number of blocks that they ask for, or 0. */
precisio_status prc_fiedler_check(prc_context *context, const prc_settings *settings, int p,
                                  int *blocks);

/* To that many significant digits. A delta* that was rounded down would not separate. */
double prc_round_up(double x, int digits);

/* The largest of --delta; without that, delta* rounded up to two digits. */
double prc_fiedler_level(const prc_settings *settings, double delta_star);

/* Writes the p deltas: a vector in --delta, scaled so that its largest is `level`, or else `level`
 * for each block but the first. Each has --within added. */
void prc_fiedler_deltas(const prc_settings *settings, int p, int blocks, double level,
                        double *delta);

#endif
