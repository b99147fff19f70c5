/* The likelihood of a wide table: the product of the p regressions that one symmetric K implies,
 * each raised to a power from 1/2 up, since each pair is in two of them. See docs/wide.md.
 *
 * Given the diagonal, a column's entries are normal under it, as under the exact likelihood. So
 * this file stands in for column.h, with products of the residuals in place of Q, and the sparse
 * scan is the same. Nothing is inverted: a column costs O(rows) for each candidate and each
 * neighbour. */
#ifndef PRC_PSEUDO_H
#define PRC_PSEUDO_H

#include "sampler/chain.h"

typedef struct prc_pseudo {
    prc_lane *lane;
    prc_row row;     /* the open column */
    double *errors;  /* the residuals times each column of K */
    double *squares; /* of each variable's residuals */
    double *power;   /* of each regression */
    double *ridge;   /* what the other regressions add to the diagonal of Q */
} prc_pseudo;

void prc_pseudo_bind(prc_pseudo *pseudo, const prc_group *data, prc_arena *arena);
/* At the start of a sweep. */
void prc_pseudo_load(prc_pseudo *pseudo, prc_lane *lane, const double *units,
                     prc_sparse_matrix *sparse);

/* Writes the diagonal of Q, zeros for beta and z, and minus the linear term of beta's likelihood.
 */
void prc_pseudo_open(prc_pseudo *pseudo, const prc_row *row, prc_column *column, double *scatter);
void prc_pseudo_row(const prc_pseudo *pseudo, int k, double *row);
/* Writes beta into K, and draws K_jj under the prior Exp(rate / 2). */
void prc_pseudo_close(prc_pseudo *pseudo, const double *beta, double rate, prc_random *random);

#endif
