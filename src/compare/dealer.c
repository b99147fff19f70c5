#include "compare/dealer.h"

#include <math.h>

#include "base/moments.h"
#include "base/sort.h"
#include "base/vector.h"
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

/* A unit's stratum is its subject, until the subjects' numbers of units are known. */
static void list_units(prc_dealer *dealer, int g, int first, int *units_of_subject)
{
    const prc_rows *rows = &dealer->dataset->rows[g];
    const bool subjects = dealer->dataset->subjects > 0;
    for (int i = 0; i < rows->count; i++) {
        if (!subjects || i == 0 || rows->subject[i] != rows->subject[i - 1]) {
            dealer->units[dealer->unit_count++] =
                (prc_unit){first + i, 0, subjects ? rows->subject[i] : 0};
            units_of_subject[subjects ? rows->subject[i] : 0] += subjects;
        }
        dealer->units[dealer->unit_count - 1].rows++;
    }
    dealer->first_unit[g + 1] = dealer->unit_count;
}

precisio_status prc_dealer_new(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                               const prc_posterior *posteriors, uint64_t seed, prc_dealer *dealer)
{
    precisio_status status;
    prc_pool scratch = {0};
    *dealer = (prc_dealer){.dataset = dataset};
    for (int g = 0; g < dataset->group_count; g++) {
        dealer->rows += dataset->groups[g].rows;
    }
    dealer->residuals = PRC_NEW(pool, double, (size_t)dealer->rows * dataset->p);
    dealer->spreads = PRC_NEW(pool, double, dataset->group_count * dataset->p);
    dealer->units = PRC_NEW(pool, prc_unit, dealer->rows);
    dealer->by_stratum = PRC_NEW(pool, int, 2 * (size_t)dealer->rows);
    int *units_of_subject = PRC_NEW(&scratch, int, dataset->subjects + 1);
    double *keys = PRC_NEW(&scratch, double, dealer->rows);
    prc_group groups[PRECISIO_MAX_GROUPS];
    PRC_TRY(PRC_CHECK(context, &scratch));
    PRC_TRY(prc_null_draw(context, pool, dataset, posteriors, seed, groups));
    for (int g = 0, first = 0; g < dataset->group_count; first += dataset->groups[g++].rows) {
        const prc_group *group = &groups[g];
        prc_coarsening_new(pool, &dataset->rows[g], group, &dealer->coarsenings[g]);
        PRC_TRY(PRC_CHECK(context, pool));
        stack_group(dealer, group, g, first);
        list_units(dealer, g, first, units_of_subject);
    }
    for (int u = 0; u < dealer->unit_count; u++) {
        prc_unit *unit = &dealer->units[u];
        keys[u] = unit->stratum = units_of_subject[unit->stratum] > 1 ? unit->stratum : -1;
        dealer->paired |= unit->stratum >= 0;
    }
    prc_sort_order((size_t)dealer->unit_count, keys, dealer->by_stratum,
                   dealer->by_stratum + dealer->rows);
done:
    prc_pool_free(&scratch);
    return status;
}

bool prc_deal_new(prc_pool *pool, const prc_dealer *dealer, prc_deal *deal)
{
    const prc_dataset *dataset = dealer->dataset;
    size_t work = 0;
    for (int g = 0; g < dataset->group_count; g++) {
        work += prc_rows_work_size(&dataset->rows[g]);
    }
    *deal = (prc_deal){.tables = {PRC_NEW(pool, double, (size_t)dealer->rows * dataset->p)},
                       .order = PRC_NEW(pool, int, dealer->unit_count),
                       .sources = PRC_NEW(pool, int, dealer->rows),
                       .work = PRC_NEW(pool, double, work)};
    return !pool->failed;
}

/* Writes the unit that takes each unit's place. */
static void shuffle_units(const prc_dealer *dealer, prc_random *random, int *order)
{
    const int *sorted = dealer->by_stratum;
    for (int k = 0, first = 0; k < dealer->unit_count; k++) {
        first =
            dealer->units[sorted[k]].stratum == dealer->units[sorted[first]].stratum ? first : k;
        const int other = random ? first + prc_random_index(random, k - first + 1) : k;
        order[sorted[k]] = order[sorted[other]];
        order[sorted[other]] = sorted[k];
    }
}

/* Each group keeps its own covariates (Freedman and Lane 1983). Whole subjects come in other
 * numbers of rows, and with their means removed. */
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
    if (dataset->groups[g].latent.cells.count > 0) {
        prc_coarsen(&dealer->coarsenings[g], j, count, random, x);
    }
    if (dataset->level == PRC_LEVEL_WITHIN || dataset->rows[g].predictors.terms == 0) {
        prc_center(count, x);
    } else {
        prc_rows_regress(&dataset->rows[g], x, deal->work);
    }
    for (int i = 0; i < count; i++) {
        x[i] = isnan(x[i]) ? 0 : x[i];
    }
    const double length = sqrt(prc_vector()->dot((size_t)count, x, x));
    const double factor = length > 1e-9 * spread ? 1 / length : 0;
    for (int i = 0; i < count; i++) {
        x[i] *= factor;
    }
}

void prc_dealer_deal(const prc_dealer *dealer, prc_random *random, prc_deal *deal)
{
    const int p = dealer->dataset->p;
    double *table = deal->tables[0];
    shuffle_units(dealer, random, deal->order);
    for (int g = 0; g < dealer->dataset->group_count; g++) {
        int count = 0;
        for (int u = dealer->first_unit[g]; u < dealer->first_unit[g + 1]; u++) {
            const prc_unit *unit = &dealer->units[deal->order[u]];
            for (int i = 0; i < unit->rows; i++) {
                deal->sources[count++] = unit->first + i;
            }
        }
        deal->rows[g] = count;
        deal->tables[g] = table;
        for (int j = 0; j < p; j++, table += count) {
            observe_column(dealer, g, j, random, deal, table);
        }
    }
}
