/* An entry is zero with probability 1 - pi, and else N(0, v). pi is Beta(1, p) and v is
 * InverseGamma(2, 1/2). */
#include <math.h>

#include "base/matrix.h"
#include "prior/priors.h"
#include "sampler/sparse.h"

static const double VARIANCE_SHAPE = 2, VARIANCE_SCALE = 0.5;

typedef struct spike_slab {
    prc_slab slab;
    double odds_against;
} spike_slab;

typedef struct view {
    spike_slab *state;
    double *ones, *diagonal_rate;
    prc_sparse prior;
} view;

static view bind_view(const prc_chain *chain, prc_arena *arena)
{
    const int p = chain->p;
    view v = {.state = PRC_TAKE(arena, spike_slab, 1)};
    v.prior.odds = v.prior.unit = v.ones = PRC_TAKE(arena, double, prc_padded(p));
    v.prior.diagonal_rate = v.diagonal_rate = PRC_TAKE(arena, double, p);
    v.prior.labelling = prc_labelling_bind(chain, arena);
    v.prior.slab = (const prc_slab *)v.state;
    return v;
}

static size_t state_size(const prc_chain *chain, const void *parameters)
{
    (void)parameters;
    prc_arena arena = {0};
    bind_view(chain, &arena);
    return arena.used;
}

static precisio_status start(prc_context *context, prc_chain *chain, const void *parameters)
{
    (void)context;
    const int p = chain->p;
    const view v = bind_view(chain, &(prc_arena){chain->state, 0});
    *v.state = (spike_slab){{.count = 1, .weight = {1}, .sd = {sqrt(VARIANCE_SCALE)}}, p};
    for (int j = 0; j < p; j++) {
        v.ones[j] = 1;
        v.diagonal_rate[j] = prc_prior_diagonal_rate(parameters);
    }
    prc_sparse_start(chain, &v.prior, chain->index % 2 && !chain->lanes->data.unseen);
    return PRECISIO_OK;
}

static precisio_status sweep(prc_context *context, prc_chain *chain, prc_workspace *work)
{
    const int p = chain->p;
    prc_random *random = &chain->random;
    view v = bind_view(chain, &(prc_arena){chain->state, 0});
    v.prior.base = v.state->odds_against;
    const precisio_status status = prc_sparse_sweep(context, chain, work, &v.prior);
    const prc_slab_census census = prc_sparse_census(chain, &v.prior);
    const prc_slab_sums *sums = census.components;
    const double zeros = prc_random_gamma(random, p + (double)prc_pair_count(p) - census.edges);
    v.state->odds_against = zeros / prc_random_gamma(random, 1 + census.edges);
    v.state->slab.sd[0] = sqrt((VARIANCE_SCALE + sums->squares / 2) /
                               prc_random_gamma(random, VARIANCE_SHAPE + sums->count / 2));
    return status;
}

const prc_model prc_spike_slab_model = {.id = PRC_MODEL_SPIKE_SLAB,
                                        .sparse = true,
                                        .tallies_signs = true,
                                        .state_size = state_size,
                                        .work_size = prc_sparse_work_size,
                                        .start = start,
                                        .sweep = sweep};
