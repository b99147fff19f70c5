/* Latent groups made by hand, with no table behind them. All last until the test ends. */
#ifndef TEST_LATENT_H
#define TEST_LATENT_H

#include "check.h"
#include "observe/latent.h"

/* Its residuals are zero, its weights 1, and it has no means and no cells to draw. */
prc_group *latent_group(int rows, int p);

/* Lists the cells whose level, column by column, is not PRC_KNOWN. They start at their `values`. */
void latent_list_cells(prc_group *group, const uint8_t *levels, const double *values);

/* Ready for prc_latent_draw at this precision matrix. */
prc_observation latent_observation(prc_group *group, const double *precision, uint64_t seed);

#endif
