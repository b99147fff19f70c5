/* What a sparse sweep needs of a likelihood: given the rest of K, the entries x of one column have
 * the log likelihood -a x'Qx / 2 - scatter'x. There are two, the exact one and a wide table's. */
#ifndef PRC_LIKELIHOOD_H
#define PRC_LIKELIHOOD_H

#include "sampler/chain.h"
#include "sampler/pair.h"

/* One group's open column. Its vectors run over the row's slots, and are padded. */
typedef struct prc_conditional {
    void *shared; /* by the columns of the group */
    prc_row row;
    double a;
    double *beta, *z; /* x, and Q x */
    double *diagonal; /* of Q */
    double *scatter;
    double *spare; /* the likelihood's own, while the column is open */
} prc_conditional;

/* The prior's scale for each variable, and the rate of its diagonal entry, which is Exp(rate / 2).
 */
typedef struct prc_scales {
    const double *units, *rates;
} prc_scales;

typedef struct prc_likelihood {
    bool parallel; /* columns that share no variable may be open at once */
    /* Takes what a group's columns share from the arena. */
    void *(*bind)(const prc_lane *lane, prc_arena *arena);
    /* At the start of a sweep. */
    void (*begin)(void *shared, prc_chain *chain, prc_workspace *work, int group,
                  prc_scales scales);
    /* Fills in all but `shared` and `row`. It may start x from zero. */
    void (*open)(prc_conditional *open);
    /* Writes row k of Q. */
    void (*row)(const prc_conditional *open, int k, double *row);
    /* Writes x into K, and draws the rest of the column. */
    void (*close)(prc_conditional *open, prc_random *random);
    /* NULL, or the steps of pair.h for the column just closed. The prior's i is a place in its row.
     */
    void (*pairs)(const prc_conditional *closed, const prc_pair_prior *prior, prc_random *random);
} prc_likelihood;

extern const prc_likelihood prc_exact_likelihood, prc_pseudo_likelihood;

static inline const prc_likelihood *prc_likelihood_of(const prc_chain *chain)
{
    return chain->layout.listed ? &prc_pseudo_likelihood : &prc_exact_likelihood;
}

#endif
