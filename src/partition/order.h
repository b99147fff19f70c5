/* The order of variables along a chain: a travelling salesman's path, improved by reversals. See
 * "A chain" in docs/blocks.md. */
#ifndef PRC_ORDER_H
#define PRC_ORDER_H

#include "partition/pairs.h"

/* For the likelihood of a Markov chain of the first order. O(count^2). `order` has room for
 * five times `count`. */
void prc_order_chain(const prc_pairs *pairs, int count, const int *members, int *order);

/* Improves such an order for a chain of the second order. */
void prc_order_refine(const prc_pairs *pairs, int count, int *order);

/* The place from which the weakest step starts. */
int prc_order_weakest(const prc_pairs *pairs, int count, const int *order);

/* The correlation of two variables given the one between them. */
double prc_skip_correlation(const prc_pairs *pairs, int first, int middle, int last);

#endif
