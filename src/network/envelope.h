/* Sparse estimates from a dense posterior: the fit envelope and the rules that propose zeros. They
 * are those of "Sparse estimates from dense precision matrix posteriors": see docs/estimate.md. */
#ifndef PRC_ENVELOPE_H
#define PRC_ENVELOPE_H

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

typedef struct prc_envelope_request {
    prc_rule rule;
    prc_selection selection;
    double level;
    bool path; /* also trace the fit against the number of edges */
} prc_envelope_request;

/* One refitted graph of a rule. */
typedef struct prc_path_point {
    double threshold; /* the rule's X */
    int edges;
    double fit;
} prc_path_point;

typedef struct prc_path {
    int length; /* 0 for a rule that was not run */
    prc_path_point
        *points; /* by rising number of edges; they include the sparsest in the envelope */
    int ranked;
    prc_pair *ranking; /* the first pairs to enter, in order */
} prc_path;

typedef struct prc_sparse_estimate {
    double *precision; /* the refit, with exact zeros */
    int edges;
    double fit, floor;
    prc_rule rule; /* that gave it */
    double threshold;
    prc_path paths[PRC_RULE_ALL];
} prc_sparse_estimate;

precisio_status prc_envelope_select(prc_context *context, prc_pool *pool,
                                    const prc_posterior *posterior,
                                    const prc_envelope_request *request,
                                    prc_sparse_estimate *estimate);

#endif
