/* The start of a dealer: all groups' residuals under a common network, in one table. */
#include <math.h>

#include "base/moments.h"
#include "base/vector.h"
#include "compare/alike.h"
#include "compare/null.h"

static void stack_group(prc_dealer *dealer, const prc_group *group, int g, int first)
{
    for (size_t j = 0; j < (size_t)group->p; j++) {
        const double *residuals = prc_group_residuals(group, (int)j);
        const double spread = prc_norm(group->rows, residuals) / sqrt(group->n);
        dealer->spreads[g * group->p + j] = spread;
        prc_vector()->axpy((size_t)group->rows, 1 / spread, residuals,
                           dealer->residuals + j * dealer->rows + first);
    }
}

precisio_status prc_dealer_new(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                               const prc_posterior *posteriors, uint64_t seed, prc_dealer *dealer)
{
    precisio_status status;
    *dealer = (prc_dealer){.dataset = dataset};
    for (int g = 0; g < dataset->group_count; g++) {
        dealer->rows += dataset->groups[g].rows;
    }
    dealer->residuals = PRC_NEW(pool, double, (size_t)dealer->rows * dataset->p);
    dealer->spreads = PRC_NEW(pool, double, dataset->group_count * dataset->p);
    prc_units_new(pool, dataset, &dealer->units);
    prc_group groups[PRECISIO_MAX_GROUPS];
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(prc_bundles_new(context, pool, &dealer->units, 0, NULL, &dealer->singles));
    PRC_TRY(prc_null_draw(context, pool, dataset, posteriors, seed, groups));
    for (int g = 0, first = 0; g < dataset->group_count; first += dataset->groups[g++].rows) {
        const prc_group *group = &groups[g];
        prc_coarsening_new(pool, &dataset->rows[g], group, &dealer->coarsenings[g]);
        PRC_TRY(PRC_CHECK(context, pool));
        stack_group(dealer, group, g, first);
    }
    PRC_TRY(prc_alike_share(context, dealer));
    dealer->paired = dealer->singles.items[dealer->singles.count - 1].stratum != PRC_UNPAIRED;
done:
    return status;
}
