/* The fewest differences that keep the fit inside the envelope of separate posteriors, after
 * "Sparse estimates from dense precision matrix posteriors". */
#ifndef PRC_SEARCH_H
#define PRC_SEARCH_H

#include "compare/comparison.h"
#include "sampler/posterior.h"

#define PRC_SEARCH_MAX_STEPS 256

/* One estimate that was tried. A setting that does not apply to it is NaN. */
typedef struct prc_search_step {
    double lambda1, lambda2; /* the penalties on entries and on differences */
    double separation;  /* intervals of this level, as a normal score, must overlap for a tie */
    size_t differences; /* contrasts */
    size_t edges;       /* in all groups together */
    double fit;
    bool inside;
    bool zeros_held; /* all that the starting graphs have in common */
} prc_search_step;

typedef struct prc_search {
    int p, groups;
    const prc_posterior *posteriors;
    double weights[PRECISIO_MAX_GROUPS];
    const double *starts[PRECISIO_MAX_GROUPS];
    double floor;
    prc_search_step steps[PRC_SEARCH_MAX_STEPS]; /* the first is the starting graphs */
    int step_count, selected;
    prc_comparison trial, best;
} prc_search;

/* Finds the starting graphs and the floor of the envelope at `level`. */
precisio_status prc_search_start(prc_context *context, prc_pool *pool, int groups,
                                 const prc_posterior *posteriors, double level, prc_search *search);

/* By the adaptive joint graphical lasso, which ties entries of the precision matrices. */
precisio_status prc_search_fused(prc_context *context, prc_search *search);
/* By exact fits that tie the partial correlations whose credible intervals overlap. */
precisio_status prc_search_tied(prc_context *context, prc_search *search);

/* For the searches. */
bool prc_search_is_common_zero(const prc_search *search, int i, int j);
/* Declares the contrasts whose entries in the trial are unequal. */
void prc_search_declare_unequal(prc_search *search);
/* Completes a step from the trial, records it, and keeps the trial if it is the best so far. */
prc_search_step prc_search_offer(prc_search *search, prc_search_step step);

#endif
