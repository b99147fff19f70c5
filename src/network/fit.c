#include "network/fit.h"

#include <math.h>

#include "network/centrality.h"
#include "network/observed.h"
#include "network/ties.h"

/* Keeps the ties' streams apart from those of the chains. */
static const uint64_t TIES_BRANCH = UINT64_C(5) << 32;

static prc_target target_of(const prc_fit_request *request, int group)
{
    return (prc_target){.program = {request->model, isnan(request->fdr) ? NULL : &prc_centrality},
                        .parameters = request->parameters[group],
                        .group_count = request->joint ? request->group_count : 1,
                        .groups = request->groups ? request->groups + group : NULL,
                        .seed = prc_seed_branch(request->seed, (uint64_t)group)};
}

static precisio_status new_fit(prc_context *context, prc_pool *pool, int groups, prc_fit *fit)
{
    *fit =
        (prc_fit){PRC_NEW(pool, prc_posterior, groups), .graphs = PRC_NEW(pool, prc_graph, groups)};
    return PRC_CHECK(context, pool);
}

static precisio_status select_graphs(prc_context *context, prc_pool *pool,
                                     const prc_fit_request *request, int groups, prc_fit *fit)
{
    precisio_status status = PRECISIO_OK;
    const bool wanted = !isnan(request->fdr);
    for (int g = 0; g < groups; g++) {
        prc_posterior *posterior = &fit->posteriors[g];
        PRC_TRY(wanted ? prc_observed_pairs(context, pool, posterior) : PRECISIO_OK);
        if (request->nominal) {
            PRC_TRY(prc_ties_find(context, pool, request->nominal, g,
                                  prc_seed_branch(request->seed, TIES_BRANCH + g), posterior,
                                  &fit->effects[g]));
        }
        PRC_TRY(wanted ? prc_graph_select(context, pool, posterior, request->fdr, &fit->graphs[g])
                       : PRECISIO_OK);
    }
done:
    return status;
}

precisio_status prc_fit_run(prc_context *context, prc_pool *pool, const prc_fit_request *request,
                            prc_fit *fit)
{
    precisio_status status;
    PRC_TRY(new_fit(context, pool, request->group_count, fit));
    const int turns = request->joint ? 1 : request->group_count;
    for (int g = 0; g < turns; g++) {
        prc_turn(context, g, turns);
        const prc_target target = target_of(request, g);
        PRC_TRY(
            prc_posterior_sample(context, pool, &target, &request->schedule, &fit->posteriors[g]));
    }
    prc_turn(context, 0, 1);
    status = select_graphs(context, pool, request, request->group_count, fit);
done:
    return status;
}

precisio_status prc_fit_from_draws(prc_context *context, prc_pool *pool,
                                   const prc_fit_request *request, const prc_given_draws *draws,
                                   double *scale, prc_fit *fit)
{
    precisio_status status;
    const prc_target target = target_of(request, 0);
    PRC_TRY(new_fit(context, pool, 1, fit));
    PRC_TRY(prc_posterior_from_draws(context, pool, draws, &target, request->schedule.future_n,
                                     fit->posteriors, scale));
    status = select_graphs(context, pool, request, 1, fit);
done:
    return status;
}
