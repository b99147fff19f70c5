/* Setting up a group's missing and censored cells and unknown row totals. */
#ifndef PRC_LATENT_H
#define PRC_LATENT_H

#include "observe/sample.h"

/* Sets the sizes that prc_group_bind needs. */
precisio_status prc_latent_measure(prc_context *context, const prc_sample *sample,
                                   prc_latent *latent);
/* Fills a bound group's latent arrays and scatter matrix, with likely values in the latent cells.
 */
precisio_status prc_latent_start(prc_context *context, const prc_sample *sample, prc_group *group);
/* Draws the latent rows from `first` up to `end`. */
void prc_latent_draw_rows(prc_group *group, const double *precision, int first, int end,
                          prc_random *random);

#endif
