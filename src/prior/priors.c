#include "prior/priors.h"

#include <math.h>

const prc_model *prc_prior_model(prc_model_id id)
{
    static const prc_model *const MODELS[PRC_MODEL_FIEDLER] = {
        &prc_mixture_model, &prc_horseshoe_model, &prc_adaptive_model, &prc_lasso_model,
        &prc_spike_slab_model};
    return MODELS[id];
}

double prc_prior_diagonal_rate(const prc_prior *prior)
{
    return isnan(prior->diagonal_rate) ? 1 : prior->diagonal_rate;
}
