/* The priors that treat each entry of one precision matrix alike. */
#ifndef PRC_PRIORS_H
#define PRC_PRIORS_H

#include "observe/known.h"
#include "sampler/chain.h"

/* Wang's rate s of the adaptive lasso's hyperprior. */
#define PRC_ADAPTIVE_RATE 1e-6

typedef struct prc_prior {
    double lambda;          /* of the lasso; NaN to learn it */
    double diagonal_rate;   /* the diagonal is Exp(rate / 2); NaN for the prior's default */
    const double *rates;    /* of the adaptive lasso's hyperprior, p by p; NULL for the default */
    const prc_known *known; /* of the pairs, for the mixture; may be NULL */
} prc_prior;

/* The rate given, or else 1. */
double prc_prior_diagonal_rate(const prc_prior *prior);

extern const prc_model prc_mixture_model, prc_horseshoe_model, prc_adaptive_model, prc_lasso_model,
    prc_spike_slab_model;

/* One of those. Only the mixture takes several groups. */
const prc_model *prc_prior_model(prc_model_id id);

#endif
