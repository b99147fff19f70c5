#include "prior/priors.h"

#include <math.h>

#include "analysis/reference.h"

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

precisio_status prc_prior_check(prc_context *context, const prc_settings *settings)
{
    if (!isnan(settings->lambda) && settings->prior != PRC_MODEL_LASSO) {
        return PRC_REFUSE(context, "--lambda is the rate of the lasso prior: add --prior lasso");
    }
    if (settings->reference && settings->prior != PRC_MODEL_ADAPTIVE) {
        return PRC_REFUSE(context, "--reference informs the adaptive prior: add --prior adaptive");
    }
    const bool fiedler_options =
        settings->blocks > 0 || settings->delta || settings->within > 0 || settings->support > 0;
    if (fiedler_options && settings->prior != PRC_MODEL_FIEDLER &&
        (settings->verb & (PRC_SAMPLE | PRC_NETWORK))) {
        return PRC_REFUSE(context, "--blocks, --delta, --within and --support describe the Fiedler "
                                   "prior: add --prior fiedler");
    }
    if (settings->prior_only && settings->diagonal_rate == 0) {
        return PRC_REFUSE(context, "with --diagonal-rate 0 the prior is improper, so --prior-only "
                                   "cannot sample it");
    }
    return PRECISIO_OK;
}

precisio_status prc_prior_target(prc_context *context, prc_pool *pool, const prc_settings *settings,
                                 const char *const *names, const prc_group *group, uint64_t seed,
                                 prc_target *target)
{
    prc_prior *prior = PRC_NEW(pool, prc_prior, 1);
    if (!prior) {
        return PRC_NO_MEMORY(context);
    }
    *prior = (prc_prior){.lambda = settings->lambda, .diagonal_rate = settings->diagonal_rate};
    *target = (prc_target){.model = prc_prior_model(settings->prior),
                           .parameters = prior,
                           .group_count = 1,
                           .groups = group,
                           .seed = seed};
    return settings->reference ? prc_reference_rates(context, pool, settings->reference, group->p,
                                                     names, &prior->rates)
                               : PRECISIO_OK;
}
