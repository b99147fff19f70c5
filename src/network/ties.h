/* The edges of nominal variables: see docs/models.md. The chains see one contrast of each. This
 * step weighs all of a pair's contrasts together, and writes the outcome over theirs. */
#ifndef PRC_TIES_H
#define PRC_TIES_H

#include "observe/dataset.h"
#include "sampler/posterior.h"

/* Changes the pairs' means, probabilities and draws, and the centralities' draws. `*effects` gets p
 * numbers for each category of each nominal variable: how far it moves each other variable, given
 * the rest, in that one's residual spreads; or NaN. */
precisio_status prc_ties_find(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                              int group, uint64_t seed, prc_posterior *posterior, double **effects);

/* What turns a pair's `pcor` into one with the sign that it has in the rows. */
static inline double prc_ties_sign(const prc_posterior *posterior, size_t pair)
{
    const prc_pair ends = posterior->pairs[pair];
    const bool *nominal = posterior->unsigned_variables;
    return nominal && (nominal[ends.i] || nominal[ends.j]) &&
                   posterior->precision[(size_t)ends.i * posterior->p + ends.j] > 0
               ? -1
               : 1;
}

#endif
