/* Updates of one column that are reversible when the Fiedler penalty is replaced by a weighted
 * lasso on the partial correlations. Each takes `length` entries from a random place in a random
 * direction, with the diagonal counted as one. */
#ifndef PRC_PROPOSAL_H
#define PRC_PROPOSAL_H

#include "sampler/chain.h"

typedef struct prc_proposal {
    const prc_group *data;
    double eta;
    const double *weights;
    double *precision;
    prc_column *column; /* that holds the inverse of `precision` */
    double *rates;      /* workspace of p, padded */
    prc_random *random;
} prc_proposal;

/* Among positive definite matrices. O(p^2). */
void prc_propose_definite(const prc_proposal *proposal, int j, int length);

/* On the whole cube, without data or a column. O(p). */
void prc_propose_cube(const prc_proposal *proposal, int j, int length);

#endif
