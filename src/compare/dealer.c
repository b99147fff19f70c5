#include "compare/dealer.h"

#include <math.h>

#include "base/moments.h"
#include "base/vector.h"

bool prc_deal_new(prc_pool *pool, const prc_dealer *dealer, prc_deal *deal)
{
    const prc_dataset *dataset = dealer->dataset;
    size_t work = 0;
    for (int g = 0; g < dataset->group_count; g++) {
        work += prc_rows_work_size(&dataset->rows[g]);
    }
    *deal = (prc_deal){.tables = {PRC_NEW(pool, double, (size_t)dealer->rows * dataset->p)},
                       .takers = PRC_NEW(pool, int, dealer->units.count),
                       .order = PRC_NEW(pool, int, dealer->units.count),
                       .sources = PRC_NEW(pool, int, dealer->rows),
                       .weights = PRC_NEW(pool, double, dealer->weights ? dealer->rows : 0),
                       .work = PRC_NEW(pool, double, work)};
    return !pool->failed;
}

/* Each group keeps its own covariates (Freedman and Lane 1983). Whole subjects come in other
 * numbers of rows, with their means removed. */
static void remove_predictors(const prc_dealer *dealer, int g, const prc_deal *deal, double *x)
{
    const prc_dataset *dataset = dealer->dataset;
    const size_t count = (size_t)deal->rows[g];
    if (dealer->weights) {
        prc_center_weighted(deal->rows[g], deal->weights, x);
        for (size_t i = 0; i < count; i++) {
            x[i] *= sqrt(deal->weights[i]);
        }
    } else if (!dealer->latent || dataset->level == PRC_LEVEL_WITHIN ||
               dataset->rows[g].predictors.terms == 0) {
        prc_center(deal->rows[g], x);
    } else {
        prc_rows_regress(&dataset->rows[g], x, deal->work);
    }
    for (size_t i = 0; i < count; i++) {
        x[i] = isnan(x[i]) ? 0 : x[i];
    }
}

static void scale_column(size_t count, double factor, double *x)
{
    for (size_t i = 0; i < count; i++) {
        x[i] *= factor;
    }
}

static void observe_column(const prc_dealer *dealer, int g, int j, prc_random *random,
                           prc_deal *deal, double *x)
{
    const prc_dataset *dataset = dealer->dataset;
    const int count = deal->rows[g];
    const double *source = dealer->residuals + (size_t)j * dealer->rows;
    const double spread = dealer->spreads[g * dataset->p + j];
    for (int i = 0; i < count; i++) {
        x[i] = spread * source[deal->sources[i]];
    }
    if (dealer->latent && dataset->groups[g].latent.cells.count > 0) {
        prc_coarsen(&dealer->coarsenings[g], j, count, NULL, random, x);
    }
    remove_predictors(dealer, g, deal, x);
}

void prc_dealer_observe(const prc_dealer *dealer, int g, prc_random *random, prc_deal *deal)
{
    int count = 0;
    for (int u = dealer->units.first[g]; u < dealer->units.first[g + 1]; u++) {
        const prc_unit *unit = &dealer->units.items[deal->order[u]];
        for (int i = 0; i < unit->rows; i++) {
            deal->sources[count++] = unit->first + i;
        }
    }
    deal->rows[g] = count;
    const prc_group *group = &dealer->dataset->groups[g];
    const double share = group->n / group->rows;
    for (int i = 0; dealer->weights && i < count; i++) {
        deal->weights[i] = dealer->latent && random ? floor((i + 1) * share) - floor(i * share)
                                                    : dealer->weights[deal->sources[i]];
    }
    for (int j = 0; j < dealer->dataset->p; j++) {
        observe_column(dealer, g, j, random, deal, deal->tables[g] + (size_t)j * count);
    }
}

double prc_dealer_unit(const prc_dealer *dealer, int g, int j, double squares)
{
    const double rounding = 1e-9 * dealer->spreads[g * dealer->dataset->p + j];
    return squares > rounding * rounding ? 1 / sqrt(squares) : 0;
}

void prc_dealer_deal(const prc_dealer *dealer, const prc_bundles *bundles, prc_random *random,
                     prc_deal *deal)
{
    double *x = deal->tables[0];
    prc_bundles_shuffle(bundles, random, deal->takers);
    prc_bundles_open(bundles, deal->takers, deal->order);
    for (int g = 0; g < dealer->dataset->group_count; g++) {
        deal->tables[g] = x;
        prc_dealer_observe(dealer, g, random, deal);
        const size_t count = (size_t)deal->rows[g];
        for (int j = 0; j < dealer->dataset->p; j++, x += count) {
            scale_column(count, prc_dealer_unit(dealer, g, j, prc_vector()->dot(count, x, x)), x);
        }
    }
}
