/* From data and a prior to a posterior and its network. Every verb's sampling is this one call. */
#ifndef PRC_FIT_H
#define PRC_FIT_H

#include "network/graph.h"
#include "observe/dataset.h"

typedef struct prc_fit_request {
    int group_count;
    const prc_group *groups;
    const prc_model *model;
    const void *parameters[PRECISIO_MAX_GROUPS]; /* of the model, for each group */
    bool joint; /* one posterior for all groups, with the first parameters; else one for each */
    prc_schedule schedule;
    uint64_t seed;
    const prc_dataset *nominal; /* NULL, or the groups' dataset, for its nominal variables' edges */
    double fdr;                 /* NaN where no network is wanted */
} prc_fit_request;

/* One of each for each group. */
typedef struct prc_fit {
    prc_posterior *posteriors;
    prc_graph *graphs;
    double *effects[PRECISIO_MAX_GROUPS]; /* NULL, or of the categories, as in ties.h */
} prc_fit;

precisio_status prc_fit_run(prc_context *context, prc_pool *pool, const prc_fit_request *request,
                            prc_fit *fit);

/* The same for another sampler's draws, which stand in for the request's groups and model. `scale`
 * (p) gets their units. */
precisio_status prc_fit_from_draws(prc_context *context, prc_pool *pool,
                                   const prc_fit_request *request, const prc_given_draws *draws,
                                   double *scale, prc_fit *fit);

#endif
