/* Sparse estimates from a dense posterior: the fit envelope and the rules that propose zeros. */
#ifndef PRC_NETWORK_H
#define PRC_NETWORK_H

#include "sampler/posterior.h"

typedef enum prc_rule {
    PRC_RULE_CREDIBLE,
    PRC_RULE_PCOR,
    PRC_RULE_RATIO,
    PRC_RULE_LASSO,
    PRC_RULE_ALL
} prc_rule;

const char *prc_rule_name(prc_rule rule);

typedef enum prc_selection { PRC_SELECT_SUPPORTED, PRC_SELECT_SPARSEST } prc_selection;

/* The lowest fit inside the envelope: the 1 - level quantile of the sum of the posteriors' actual
 * fits, each times its weight. `weights` may be NULL for ones. */
precisio_status prc_envelope_floor(prc_context *context, int count, const prc_posterior *posteriors,
                                   const double *weights, double level, double *floor);

typedef struct prc_network_request {
    prc_rule rule;
    prc_selection selection;
    double level;
    bool path; /* also trace the fit against the number of edges */
} prc_network_request;

/* One refitted graph of a rule. */
typedef struct prc_path_point {
    double threshold; /* the rule's X */
    int edges;
    double fit;
} prc_path_point;

typedef struct prc_pair {
    int i, j; /* i < j */
} prc_pair;

typedef struct prc_path {
    int length; /* 0 for a rule that was not run */
    prc_path_point
        *points; /* by rising number of edges; they include the sparsest in the envelope */
    int ranked;
    prc_pair *ranking; /* the first pairs to enter, in order */
} prc_path;

typedef struct prc_network {
    double *precision; /* the refit, with exact zeros */
    int edges;
    double fit, floor;
    prc_rule rule; /* that gave it */
    double threshold;
    int supported; /* edges that the data support */
    prc_path paths[PRC_RULE_ALL];
} prc_network;

precisio_status prc_network_select(prc_context *context, prc_pool *pool,
                                   const prc_posterior *posterior,
                                   const prc_network_request *request, prc_network *network);

/* A prc_target's `cut`: the least sign probability among the edges that the envelope needs beyond
 * the supported ones, or INFINITY if it needs none. */
precisio_status prc_network_cut(prc_context *context, const prc_posterior *posterior,
                                const prc_settings *settings, double *cut);

#endif
