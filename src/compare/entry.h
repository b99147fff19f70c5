/* One entry of the joint model, across all groups: which groups share a value, and the values.
 *
 * A value is K_ij / sqrt(K_ii K_jj), which is minus the partial correlation. Each group carries a
 * label: 0 for a zero, and else one that it shares with the groups that have the same value. */
#ifndef PRC_ENTRY_H
#define PRC_ENTRY_H

#include "compare/prior.h"
#include "precisio.h"

/* One group's likelihood of the value r, given the rest of its matrix: with
 * x = (r - centre) / radius, it is (1 - x^2)^(n / 2) exp(-slope x). */
typedef struct prc_likelihood {
    double n, centre, radius, slope;
} prc_likelihood;

typedef struct prc_entry {
    int groups;
    uint8_t *labels;
    double values[PRECISIO_MAX_GROUPS];
    prc_likelihood likelihoods[PRECISIO_MAX_GROUPS];
    prc_entry_slab slab; /* as last drawn */
} prc_entry;

/* The caller's part of an update. It proposes "not zero" with odds that may depend on anything but
 * the entry itself, and need not call at all for a zero that it proposes to keep. */
typedef struct prc_entry_proposal {
    double odds;
    bool nonzero;
    bool greedy; /* for the start of warm-up: also take any step that fits far better */
} prc_entry_proposal;

prc_entry_kind prc_entry_kind_of(int groups, const uint8_t *labels);
/* Writes the distinct values other than zero, and returns their number. */
int prc_entry_distinct(const prc_entry *entry, double *values);

/* Metropolis-Hastings steps that leave the entry's conditional posterior as it is. O(groups^2). */
void prc_entry_update(prc_entry *entry, const prc_entry_prior *prior,
                      const prc_entry_proposal *proposal, prc_random *random);

#endif
