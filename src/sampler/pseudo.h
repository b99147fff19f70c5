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

/* What the columns of a lane share. */
typedef struct prc_regressions {
    prc_lane *lane;
    double *errors;  /* the residuals times each column of K */
    double *squares; /* of each variable's residuals */
    double *power;   /* of each regression */
    /* The products among a short row's variables, kept while the residuals stay as they are. */
    double *products;
    size_t *first; /* of each row's */
    bool *known;   /* for each slot: its products are there */
} prc_regressions;

void prc_regressions_bind(prc_regressions *all, const prc_group *data, prc_arena *arena);
/* At the start of a sweep. Unless `fresh`, the residuals and K are as the last one left them. */
void prc_regressions_load(prc_regressions *all, prc_lane *lane, const double *units, bool fresh,
                          prc_sparse_matrix *sparse);

/* An open column. It touches only what belongs to the variables of its row. */
typedef struct prc_pseudo {
    const prc_regressions *all;
    prc_row row;
    double *ridge; /* what the other regressions add to the diagonal of Q, for each entry */
} prc_pseudo;

/* Writes the diagonal of Q, zeros for beta and z, and minus the linear term of beta's likelihood.
 */
void prc_pseudo_open(prc_pseudo *pseudo, const prc_row *row, prc_column *column, double *scatter);
void prc_pseudo_row(const prc_pseudo *pseudo, int k, double *row);
/* Writes beta into K, and draws K_jj under the prior Exp(rate / 2). */
void prc_pseudo_close(prc_pseudo *pseudo, const double *beta, double rate, prc_random *random);

#endif
