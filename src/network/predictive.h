/* The dense precision matrix for new rows. See "Predicting new rows" in docs/models.md. */
#ifndef PRC_PREDICTIVE_H
#define PRC_PREDICTIVE_H

#include "sampler/posterior.h"

/* Writes the inverse of the posterior mean covariance. With `hedged`, which needs the posterior's
 * scatter, that is first moved a little to allow for what a sparse model leaves out. */
void prc_predictive_precision(const prc_posterior *posterior, bool hedged, double *precision);

#endif
