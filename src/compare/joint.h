/* The joint posterior of several groups' precision matrices.
 *
 * Each is K = T R T, with T diagonal and ones on the diagonal of R. An entry of R is zero or takes
 * a value that groups may share (entry.h), so a tie is exactly one of partial correlations,
 * whatever the scales. The weights of the kinds of entry and the spread of the values are learned.
 */
#ifndef PRC_JOINT_H
#define PRC_JOINT_H

#include "compare/comparison.h"
#include "sampler/chain.h"

typedef struct prc_joint_prior {
    /* K_jj is Exp(rate / 2) in a group of average size. A group's rate is in proportion to its
     * size, since unequal shrinkage would itself be a difference. */
    double diagonal_rate;
} prc_joint_prior;

/* Its parameters are a prc_joint_prior. */
extern const prc_model prc_joint_model;

/* The share of the chains' sweeps after warm-up in which each contrast differed. `by_pair` may be
 * NULL; else it gets, for each pair of variables, the share in which any groups differed. */
void prc_joint_probabilities(int count, prc_chain *const *chains, double *by_contrast,
                             double *by_pair);

#endif
