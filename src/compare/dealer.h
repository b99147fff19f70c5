/* Dealing the rows of a study into other groups that it could as well have had.
 *
 * What is dealt is either the rows as they were observed, or the residuals of one draw under a
 * common network, each group's at unit scale and with its own leading components shrunk. A
 * subject's rows in a group stay together. They change groups within the subject if it has rows in
 * several, and else trade places with another such subject's. */
#ifndef PRC_DEALER_H
#define PRC_DEALER_H

#include "compare/bundles.h"
#include "observe/coarsening.h"
#include "sampler/posterior.h"

typedef struct prc_dealer {
    const prc_dataset *dataset;
    bool latent; /* each group observes what it is dealt in its own way */
    int rows;
    double *residuals; /* of all groups, column by column */
    double *spreads;   /* p for each group, by which they were divided */
    /* NULL, or the rows' survey weights, with the mean 1 in each group. The groups' designs may
     * differ, so a shuffle of latent rows does without them, and keeps each group's effective
     * number of rows. */
    double *weights;
    prc_coarsening coarsenings[PRECISIO_MAX_GROUPS];
    prc_units units;
    prc_bundles singles; /* one for each unit */
    bool paired;         /* some subject has rows in several groups */
} prc_dealer;

/* Of the dataset's `pooled` rows. No label has touched them, so a test on its deals is exact. */
precisio_status prc_dealer_as_observed(prc_context *context, prc_pool *pool,
                                       const prc_dataset *dataset, prc_dealer *dealer);
/* Of the latent rows, which are exchangeable even where the groups' margins differ. */
precisio_status prc_dealer_new(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                               const prc_posterior *posteriors, uint64_t seed, prc_dealer *dealer);

/* One deal: each group's rows as that group would have observed them, with its means and
 * covariates removed again, and each column of length 1 (or 0). A missing cell counts as 0.
 */
typedef struct prc_deal {
    int rows[PRECISIO_MAX_GROUPS];
    double *tables[PRECISIO_MAX_GROUPS]; /* column by column */
    int *takers, *order;                 /* of each bundle's place, and of each unit's */
    int *sources;
    double *weights, *work;
} prc_deal;

bool prc_deal_new(prc_pool *pool, const prc_dealer *dealer, prc_deal *deal);
/* With no `random`, the real groups. */
void prc_dealer_deal(const prc_dealer *dealer, const prc_bundles *bundles, prc_random *random,
                     prc_deal *deal);

/* The step of a deal that writes one group's table from `order`, with columns of any length. */
void prc_dealer_observe(const prc_dealer *dealer, int g, prc_random *random, prc_deal *deal);
/* What gives a column of that table the length 1, from its sum of squares; 0 if it is empty. */
double prc_dealer_unit(const prc_dealer *dealer, int g, int j, double squares);

#endif
