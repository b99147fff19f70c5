/* The dense precision matrix for new rows. See "Predicting new rows" in docs/models.md. */
#ifndef PRC_PREDICTIVE_H
#define PRC_PREDICTIVE_H

#include "sampler/posterior.h"

/* Writes the inverse of the posterior mean covariance. With `hedged`, which needs the posterior's
 * scatter, that is averaged with a graphical lasso, which keeps the weak links that a sparse prior
 * drops. */
precisio_status prc_predictive_precision(prc_context *context, const prc_posterior *posterior,
                                         bool hedged, double *precision);

#endif
