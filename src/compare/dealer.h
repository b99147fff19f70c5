/* Dealing the rows of a study into other groups that it could as well have had.
 *
 * What is dealt is the residuals of one draw under a common network, each group's at unit scale. A
 * subject's rows in a group stay together. They change groups within the subject if it has rows in
 * several, and else trade places with another such subject's. */
#ifndef PRC_DEALER_H
#define PRC_DEALER_H

#include "observe/coarsening.h"
#include "observe/dataset.h"
#include "sampler/posterior.h"

/* A subject's rows in one group, or a single row. */
typedef struct prc_unit {
    int first, rows; /* among the rows of all groups */
    int stratum;
} prc_unit;

typedef struct prc_dealer {
    const prc_dataset *dataset;
    int rows;
    double *residuals; /* of all groups, column by column */
    double *spreads;   /* p for each group, by which they were divided */
    prc_coarsening coarsenings[PRECISIO_MAX_GROUPS];
    int unit_count, first_unit[PRECISIO_MAX_GROUPS + 1];
    prc_unit *units;
    int *by_stratum; /* the units' numbers */
    bool paired;     /* some subject has rows in several groups */
} prc_dealer;

precisio_status prc_dealer_new(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                               const prc_posterior *posteriors, uint64_t seed, prc_dealer *dealer);

/* One deal: each group's rows as that group would have observed them, with its means and covariates
 * removed again, each column of length 1 (or 0), and 0 in the missing cells. */
typedef struct prc_deal {
    int rows[PRECISIO_MAX_GROUPS];
    double *tables[PRECISIO_MAX_GROUPS]; /* column by column */
    int *order, *sources;
    double *work;
} prc_deal;

bool prc_deal_new(prc_pool *pool, const prc_dealer *dealer, prc_deal *deal);
/* With no `random`, the real groups. */
void prc_dealer_deal(const prc_dealer *dealer, prc_random *random, prc_deal *deal);

#endif
