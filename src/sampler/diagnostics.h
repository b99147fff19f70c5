/* Convergence diagnostics of Vehtari, Gelman, Simpson, Carpenter and Buerkner (2021). */
#ifndef PRC_DIAGNOSTICS_H
#define PRC_DIAGNOSTICS_H

#include "base/context.h"

/* NaN where there are too few draws or they never vary. */
typedef struct prc_mixing {
    double rhat; /* rank-normalised split R-hat: the larger of the bulk's and the folded draws' */
    double ess;  /* bulk effective sample size */
} prc_mixing;

/* The larger R-hat and the smaller effective sample size. */
prc_mixing prc_mixing_worse(prc_mixing a, prc_mixing b);

/* `draws` holds one chain after another. */
precisio_status prc_diagnose(prc_context *context, int chains, int length, const double *draws,
                             prc_mixing *mixing);

/* For many quantities with draws of one shape: the normal scores are worked out once. */
typedef struct prc_diagnoser {
    int chains, length;
    double *scores; /* of the ranks 1, 1.5, 2, ... */
    double *values, *distances, *z, *means;
    int *order, *spare;
} prc_diagnoser;

bool prc_diagnoser_new(prc_pool *pool, int chains, int length, prc_diagnoser *diagnoser);
prc_mixing prc_diagnoser_run(const prc_diagnoser *diagnoser, const double *draws);

#endif
