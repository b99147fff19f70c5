/* The informative prior of Peterson et al. (2013), from what a user knows beforehand. */
#ifndef PRC_REFERENCE_H
#define PRC_REFERENCE_H

#include "base/context.h"

/* The adaptive lasso's rates s_ij, p by p. `reference` is a table whose first two columns name the
 * ends of the expected edges, or the rates themselves as a square table or matrix. */
precisio_status prc_reference_rates(prc_context *context, prc_pool *pool,
                                    const precisio_value *reference, int p,
                                    const char *const *names, const double **rates);

#endif
