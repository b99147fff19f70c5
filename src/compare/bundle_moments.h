/* Deals of a long table without its rows. The statistics need only each group's cross-products, and
 * those are sums over the bundles. So each group observes each bundle once, and a deal costs
 * O(bundles p^2) however many rows there are. */
#ifndef PRC_BUNDLE_MOMENTS_H
#define PRC_BUNDLE_MOMENTS_H

#include "compare/dealer.h"

typedef struct prc_bundle_moments {
    const prc_dealer *dealer;
    const prc_bundles *bundles;
    /* For each group and bundle, the packed triangle of the products of the variables and a 1. */
    double *products;
} prc_bundle_moments;

/* Whether they save time, in memory of the table's own order, and give what the rows would. */
bool prc_bundle_moments_suit(const prc_dealer *dealer, const prc_bundles *bundles);

precisio_status prc_bundle_moments_new(prc_context *context, prc_pool *pool,
                                       const prc_dealer *dealer, const prc_bundles *bundles,
                                       prc_random *random, prc_bundle_moments *moments);

/* As prc_dealer_deal, but each table is a square root of the dealt rows' correlations: p rows with
 * the same cross-products. */
void prc_bundle_moments_deal(const prc_bundle_moments *moments, prc_random *random, prc_deal *deal);

#endif
