/* Convergence diagnostics of Vehtari, Gelman, Simpson, Carpenter and Buerkner (2021). */
#ifndef PRC_DIAGNOSTICS_H
#define PRC_DIAGNOSTICS_H

#include "base/context.h"

/* NaN where there are too few draws or they never vary. */
typedef struct prc_mixing {
    double rhat; /* rank-normalised split R-hat: the larger of the bulk's and the folded draws' */
    double ess;  /* bulk effective sample size */
} prc_mixing;

/* `draws` holds one chain after another. */
precisio_status prc_diagnose(prc_context *context, int chains, int length, const double *draws,
                             prc_mixing *mixing);

#endif
