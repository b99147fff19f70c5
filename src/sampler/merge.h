/* From the tallies of several chains to one posterior: for the files that implement posterior.h. */
#ifndef PRC_MERGE_H
#define PRC_MERGE_H

#include "sampler/posterior.h"

/* Allocates a posterior's arrays. Its `tallies` are then to be filled in. */
bool prc_posterior_new(prc_pool *pool, const prc_layout *layout, bool lagged, int chains,
                       prc_posterior *posterior);

/* How many pairs a tally should have room to trace. */
int prc_pairs_to_watch(const prc_layout *layout, bool sparse);

/* Of a partial correlation, in one chain. */
typedef struct prc_pair_means {
    double pcor, square, positive, negative;
} prc_pair_means;

prc_pair_means prc_chain_means(const prc_posterior *posterior, int chain, size_t pair);

/* Fills in the means and probabilities. */
void prc_posterior_merge(prc_posterior *posterior);

/* Makes the inverse of the mean covariance the tallies' reference, and sets `best_fit`. The losses
 * so far are shifted to the mean that it gives them; their spread barely depends on the reference.
 * `scratch` holds two matrices. */
precisio_status prc_posterior_refer(prc_context *context, prc_posterior *posterior,
                                    double *scratch);

/* Clears the tallies of a target's groups. Among many pairs, they then trace those with the most
 * evidence so far in any group. */
precisio_status prc_posteriors_restart(prc_context *context, int count, prc_posterior *posteriors);

/* Fills in `fit`, from the losses. */
bool prc_posterior_finish(prc_pool *pool, prc_posterior *posterior);

/* Whether the chains still drift, or have yet to find each other. */
precisio_status prc_posterior_unsettled(prc_context *context, const prc_posterior *posterior,
                                        bool *unsettled);

/* Fills in `convergence`. Unless `thorough`, only as far as the verdict needs. */
precisio_status prc_posterior_judge(prc_context *context, prc_posterior *posterior, bool strict,
                                    bool thorough);

bool prc_signs_support(double positive, double negative);

#endif
