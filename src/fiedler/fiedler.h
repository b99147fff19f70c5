/* The Fiedler prior of Arbel, Beraha and Bystrova (2021): its exact sampler. See docs/fiedler.md.
 */
#ifndef PRC_FIEDLER_H
#define PRC_FIEDLER_H

#include "sampler/chain.h"

extern const prc_model prc_fiedler_model;

/* The model's parameters. */
typedef struct prc_fiedler_prior {
    const double *delta; /* p of them, with --within added */
    double eta;
    bool cube;           /* the support is all of [-1, 1], and there are no data */
    const double *start; /* a matrix in the mode that the chains are to describe, or NULL */
    const int *block;    /* the partition of that mode */
} prc_fiedler_prior;

#endif
