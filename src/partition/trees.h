/* Sums over the spanning trees of a complete graph, by Kirchhoff's theorem. See "Trees and sparse
 * graphs" in docs/blocks.md. */
#ifndef PRC_TREES_H
#define PRC_TREES_H

/* Cayley's number of trees. */
double prc_log_tree_count(int count);

/* The log of the mean over trees of the product of their weights, which are in the lower triangle
 * and are overwritten. O(count^3). */
double prc_log_tree_mean(int count, double *weights);

#endif
