/* The start of a dealer: all groups' residuals in one table. */
#include <math.h>

#include "base/moments.h"
#include "base/vector.h"
#include "compare/dealer.h"
#include "compare/null.h"

/* Of the factors that the model has room for, this share is shrunk. More would take the network's
 * own leading components, and cost power. */
static const double SHRUNK = 0.4;

/* Gives the group residuals of its own, whose leading components are no larger than the next. */
static precisio_status shrink_factors(prc_context *context, prc_pool *pool, prc_group *group)
{
    prc_hidden *hidden = &group->hidden;
    hidden->drawn = (int)(SHRUNK * hidden->nuisance * (hidden->drawn + hidden->held));
    if (hidden->drawn == 0) {
        return PRECISIO_OK;
    }
    group->scatter = NULL;
    group->latent.residuals = prc_pool_copy(pool, group->latent.residuals,
                                            (size_t)group->rows * group->p, sizeof(double));
    return pool->failed ? PRC_NO_MEMORY(context) : prc_hidden_hold(context, pool, 1, group);
}

static void stack_group(prc_dealer *dealer, const prc_group *group, int g, int first)
{
    for (size_t j = 0; j < (size_t)group->p; j++) {
        const double *residuals = prc_group_residuals(group, (int)j);
        const double spread = prc_norm(group->rows, residuals) / sqrt(prc_group_plain_rows(group));
        dealer->spreads[g * group->p + j] = spread;
        prc_vector()->axpy((size_t)group->rows, 1 / spread, residuals,
                           dealer->residuals + j * dealer->rows + first);
    }
}

static precisio_status open_dealer(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                                   prc_dealer *dealer)
{
    precisio_status status;
    *dealer = (prc_dealer){.dataset = dataset,
                           .spreads = PRC_NEW(pool, double, dataset->group_count * dataset->p)};
    prc_units_new(pool, dataset, &dealer->units);
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(prc_bundles_new(context, pool, &dealer->units, 0, NULL, &dealer->singles));
    for (int g = 0; g < dataset->group_count; g++) {
        dealer->rows += dataset->groups[g].rows;
    }
    for (int k = 0; k < dataset->group_count * dataset->p; k++) {
        dealer->spreads[k] = 1;
    }
    dealer->weights = dataset->groups->latent.weights ? PRC_NEW(pool, double, dealer->rows) : NULL;
    for (int g = 0, next = 0; dealer->weights && g < dataset->group_count; g++) {
        const prc_group *group = &dataset->groups[g];
        for (int i = 0; i < group->rows; i++) {
            dealer->weights[next++] = group->latent.weights[i] * group->rows / group->n;
        }
    }
    status = PRC_CHECK(context, pool);
    dealer->paired = dealer->singles.items[dealer->singles.count - 1].stratum != PRC_UNPAIRED;
done:
    return status;
}

precisio_status prc_dealer_as_observed(prc_context *context, prc_pool *pool,
                                       const prc_dataset *dataset, prc_dealer *dealer)
{
    precisio_status status;
    PRC_TRY(open_dealer(context, pool, dataset, dealer));
    prc_group all = {.p = dataset->p,
                     .rows = dealer->rows,
                     .n = dealer->rows,
                     .latent.residuals = dataset->pooled,
                     .hidden = dataset->groups->hidden};
    status = shrink_factors(context, pool, &all);
    dealer->residuals = all.latent.residuals;
done:
    return status;
}

precisio_status prc_dealer_new(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                               const prc_posterior *posteriors, uint64_t seed, prc_dealer *dealer)
{
    precisio_status status;
    prc_group groups[PRECISIO_MAX_GROUPS];
    PRC_TRY(open_dealer(context, pool, dataset, dealer));
    dealer->latent = true;
    dealer->residuals = PRC_NEW(pool, double, (size_t)dealer->rows * dataset->p);
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(prc_null_draw(context, pool, dataset, posteriors, seed, groups));
    for (int g = 0, first = 0; g < dataset->group_count; first += dataset->groups[g++].rows) {
        prc_group *group = &groups[g];
        PRC_TRY(shrink_factors(context, pool, group));
        prc_coarsening_new(pool, &dataset->rows[g], group, &dealer->coarsenings[g]);
        PRC_TRY(PRC_CHECK(context, pool));
        stack_group(dealer, group, g, first);
    }
done:
    return status;
}
