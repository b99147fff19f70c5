/* The network that a draw with hidden factors and misfit stands for. The rows fix the observed
 * variables' precision well, and its parts poorly, so the network is read in a way that depends
 * little on those: see "Reading the network" in docs/models.md. */
#ifndef PRC_READING_H
#define PRC_READING_H

#include "sampler/tally.h"

/* The matrices are p by p, and only their lower triangles count. */
typedef struct prc_reading {
    const prc_group *data;
    double rows;                     /* of all groups */
    double freedom;                  /* of the misfit */
    const double *sparse, *observed; /* K, and the observed variables' precision */
    double *given;   /* K - BB' at first, and then the observed precision given the factors */
    double *network; /* written whole, as a precision matrix with a unit diagonal */
} prc_reading;

/* Also moves the tally's signs, which are those of K, to those of the network's edges. */
void prc_network_read(const prc_reading *reading, prc_tally *tally);

#endif
