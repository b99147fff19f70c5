/* A network as a list of edges, and its selection from a posterior: see docs/network.md. */
#ifndef PRC_GRAPH_H
#define PRC_GRAPH_H

#include "sampler/posterior.h"

/* An estimate with its 95% credible interval. */
typedef struct prc_estimate {
    double value, lower, upper;
} prc_estimate;

/* Figures that a graph has no way to know are NaN. */
typedef struct prc_edge {
    prc_pair ends;
    size_t pair; /* its place in the posterior */
    prc_estimate pcor;
    double posterior_pcor, probability, q_value;
} prc_edge;

typedef struct prc_graph {
    int p, count;
    prc_edge *edges; /* strongest first */
    bool refitted;   /* its values are those of a sparse estimate, not posterior means */
} prc_graph;

/* The central interval of the draws, which it reorders. Where nearly all are zero it is stretched
 * to hold `value`. */
prc_estimate prc_estimate_of(double value, int count, double *draws);

/* The pairs whose likelier sign has a probability of at least one half and whose q-value is within
 * `fdr`, at their posterior means. */
precisio_status prc_graph_select(prc_context *context, prc_pool *pool,
                                 const prc_posterior *posterior, double fdr, prc_graph *graph);

/* The same for the lagged effects of a series. The ends of such an edge are its source and target.
 */
precisio_status prc_graph_select_lags(prc_context *context, prc_pool *pool,
                                      const prc_posterior *posterior, double fdr, prc_graph *graph);
/* Of any lagged effect, at its place after the posterior's pairs. */
prc_estimate prc_lag_estimate(const prc_posterior *posterior, size_t pair);

/* The entries of a precision matrix that are not zero. `posterior` may be NULL. */
precisio_status prc_graph_of_precision(prc_context *context, prc_pool *pool, int p,
                                       const double *precision, const prc_posterior *posterior,
                                       prc_graph *graph);

/* The edges of any of the graphs, each once and with the figures of one that has it, in the
 * order of their pairs. */
precisio_status prc_graph_union(prc_context *context, prc_pool *pool, int count,
                                const prc_graph *graphs, prc_graph *all);

#endif
