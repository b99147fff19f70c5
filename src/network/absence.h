/* Whether a pair that is no edge is absent, or only undecided: see docs/network.md. */
#ifndef PRC_ABSENCE_H
#define PRC_ABSENCE_H

#include "network/graph.h"
#include "network/worth.h"

/* The least size of a partial correlation that matters. */
#define PRC_MATTERING 0.1
/* With this many rows it is 1.645 standard errors, so that an estimate of zero rules it out at the
 * one-sided level of 5%. */
#define PRC_ROWS_FOR_ABSENCE 270

typedef enum prc_presence { PRC_PRESENT, PRC_ABSENT, PRC_UNDECIDED } prc_presence;

/* Figures that there is no way to know are NaN. */
typedef struct prc_verdict {
    prc_estimate pcor;
    double probability;  /* of the likelier sign, or of an edge's */
    double bayes_factor; /* for an edge, against none */
    prc_presence evidence;
    bool enough_rows; /* to call it absent */
} prc_verdict;

typedef struct prc_absence {
    const prc_posterior *posterior;
    const prc_edge **edges; /* at each pair: the graph's, or NULL */
    bool *traced;           /* at each pair */
    int *degrees;
    bool has_spike;
    double seen_pairs, expected_edges;
    prc_worth worth;
    double *draws;
} prc_absence;

/* `has_spike` says that the prior gives zero a probability. Returns false without memory. */
bool prc_absence_new(prc_pool *pool, const prc_posterior *posterior, const prc_graph *graph,
                     bool has_spike, prc_absence *absence);

prc_verdict prc_absence_judge(const prc_absence *absence, size_t pair);

#endif
