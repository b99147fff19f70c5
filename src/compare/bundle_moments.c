#include "compare/bundle_moments.h"

#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/vector.h"

/* Smaller bundles save little. The moments may take so many times the table's memory. */
enum { FEWEST_ROWS = 8, MOST_TABLES = 4 };

/* Sums of bundles are centred, but not regressed on covariates or factors again. With so many rows
 * for each term, that changes a variance by 1%. */
enum { ROWS_PER_TERM = 100 };

/* Rows that are gathered for one product. */
enum { BLOCK = 256 };

/* Gives singular correlations a square root. */
static const double RIDGE = 1e-10;

static size_t packed_size(int p)
{
    return prc_pair_count(p + 2);
}

static double *products_of(const prc_bundle_moments *moments, int g, int bundle)
{
    return moments->products + ((size_t)g * moments->bundles->count + bundle) *
                                   packed_size(moments->dealer->dataset->p);
}

bool prc_bundle_moments_suit(const prc_dealer *dealer, const prc_bundles *bundles)
{
    const prc_dataset *dataset = dealer->dataset;
    const double cells = (double)dealer->rows * dataset->p;
    const double size = (double)packed_size(dataset->p) * dataset->group_count;
    const bool room = 3 * size <= cells; /* in a deal's tables, for the roots and their sums */
    bool suit = !dataset->wide && !dealer->weights && room &&
                dealer->rows / FEWEST_ROWS >= bundles->count &&
                size * bundles->count <= MOST_TABLES * cells;
    for (int g = 0; dealer->latent && g < dataset->group_count; g++) {
        const int terms = dataset->rows[g].predictors.terms;
        suit &= terms <= dataset->rows[g].count / ROWS_PER_TERM;
    }
    return suit;
}

typedef struct observer {
    const prc_bundle_moments *moments;
    prc_deal deal;
    int group;
    bool *seen;  /* by the group, for each bundle */
    int *starts; /* the first row of each unit's place in the group's table */
    int *rows;   /* of one bundle there */
    double *block, *square;
} observer;

static bool is_new(const observer *o, int place)
{
    return o->moments->bundles->items[place].group == o->group && !o->seen[o->deal.takers[place]];
}

/* Gives the group's places to bundles of their strata that it has not seen, while there are any.
 * Returns how many those are. */
static int seat_unseen(const observer *o)
{
    const prc_bundles *bundles = o->moments->bundles;
    int seated = 0;
    for (int k = 0, next = 0; k < bundles->count; k++) {
        const int stratum = bundles->items[k].stratum;
        next = k > 0 && bundles->items[k - 1].stratum == stratum ? next : k;
        while (next < bundles->count && bundles->items[next].stratum == stratum && o->seen[next]) {
            next++;
        }
        const bool found = bundles->items[k].group == o->group && next < bundles->count &&
                           bundles->items[next].stratum == stratum;
        o->deal.takers[k] = found ? next++ : k;
        seated += found;
    }
    return seated;
}

/* Lists the rows of the group's table that lie in a bundle's place, and returns their number. */
static int list_rows(const observer *o, const prc_bundle *place)
{
    const prc_unit *units = o->moments->dealer->units.items;
    int count = 0;
    for (const int *u = place->units; u < place->units + place->size; u++) {
        for (int i = 0; i < units[o->deal.order[*u]].rows; i++) {
            o->rows[count++] = o->starts[*u] + i;
        }
    }
    return count;
}

static void add_products(const observer *o, int count, const int *rows, double *packed)
{
    const int p = o->moments->dealer->dataset->p, side = p + 1;
    const double *column = o->deal.tables[o->group];
    for (int j = 0; j < p; j++, column += o->deal.rows[o->group]) {
        for (int i = 0; i < count; i++) {
            o->block[j * count + i] = column[rows[i]];
        }
    }
    for (int i = 0; i < count; i++) {
        o->block[p * count + i] = 1;
    }
    dsyrk_("U", "T", &side, &count, &(double){1}, o->block, &count, &(double){0}, o->square, &side,
           1, 1);
    for (size_t j = 0; j < (size_t)side; packed += ++j) {
        prc_vector()->axpy(j + 1, 1, o->square + j * side, packed);
    }
}

static void observe_takers(observer *o, prc_random *random)
{
    const prc_dealer *dealer = o->moments->dealer;
    const prc_bundles *bundles = o->moments->bundles;
    prc_bundles_open(bundles, o->deal.takers, o->deal.order);
    prc_dealer_observe(dealer, o->group, random, &o->deal);
    for (int u = dealer->units.first[o->group], row = 0; u < dealer->units.first[o->group + 1];
         u++) {
        o->starts[u] = row;
        row += dealer->units.items[o->deal.order[u]].rows;
    }
    for (int k = 0; k < bundles->count; k++) {
        if (!is_new(o, k)) {
            continue;
        }
        const int taker = o->deal.takers[k], count = list_rows(o, &bundles->items[k]);
        for (int first = 0; first < count; first += BLOCK) {
            add_products(o, count - first < BLOCK ? count - first : BLOCK, o->rows + first,
                         products_of(o->moments, o->group, taker));
        }
        o->seen[taker] = true;
    }
}

/* A group sees its own bundles in their own places, so the real labels give the real groups. */
precisio_status prc_bundle_moments_new(prc_context *context, prc_pool *pool,
                                       const prc_dealer *dealer, const prc_bundles *bundles,
                                       prc_random *random, prc_bundle_moments *moments)
{
    precisio_status status;
    const int p = dealer->dataset->p, groups = dealer->dataset->group_count;
    prc_pool scratch = {0};
    *moments = (prc_bundle_moments){
        dealer, bundles, PRC_NEW(pool, double, packed_size(p) * groups * bundles->count)};
    observer o = {moments,
                  .seen = PRC_NEW(&scratch, bool, bundles->count),
                  .starts = PRC_NEW(&scratch, int, dealer->units.count),
                  .rows = PRC_NEW(&scratch, int, dealer->rows),
                  .block = PRC_NEW(&scratch, double, (size_t)(p + 1) * BLOCK),
                  .square = PRC_NEW(&scratch, double, prc_square(p + 1))};
    prc_deal_new(&scratch, dealer, &o.deal);
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(PRC_CHECK(context, &scratch));
    for (o.group = 0; o.group < groups; o.group++) {
        o.deal.tables[o.group] = o.deal.tables[0];
        memset(o.seen, 0, (size_t)bundles->count * sizeof *o.seen);
        prc_bundles_shuffle(bundles, NULL, o.deal.takers);
        observe_takers(&o, NULL);
        while (seat_unseen(&o) > 0) {
            observe_takers(&o, random);
            PRC_TRY(prc_progress(context, 0));
        }
    }
done:
    prc_pool_free(&scratch);
    return status;
}

/* `packed` is spoilt. */
static void write_root(const prc_dealer *dealer, int g, double *packed, double *root)
{
    const size_t p = (size_t)dealer->dataset->p;
    const double *sums = packed + packed_size((int)p - 1), rows = sums[p];
    double *units = packed; /* each is written once its own row has been read */
    memset(root, 0, p * p * sizeof *root);
    for (size_t j = 0; j < p; packed += ++j) {
        const double unit =
            prc_dealer_unit(dealer, g, (int)j, packed[j] - sums[j] * sums[j] / rows);
        for (size_t i = 0; i < j; i++) {
            root[j * p + i] = (packed[i] - sums[i] * sums[j] / rows) * units[i] * unit;
        }
        root[j * p + j] = (unit > 0) + RIDGE;
        units[j] = unit;
    }
    prc_matrix_cholesky((int)p, root, NULL);
}

void prc_bundle_moments_deal(const prc_bundle_moments *moments, prc_random *random, prc_deal *deal)
{
    const prc_bundles *bundles = moments->bundles;
    const int p = moments->dealer->dataset->p, groups = moments->dealer->dataset->group_count;
    const size_t size = packed_size(p);
    double *sums =
        memset(deal->tables[0] + groups * prc_square(p), 0, groups * size * sizeof *sums);
    prc_bundles_shuffle(bundles, random, deal->takers);
    for (int k = 0; k < bundles->count; k++) {
        const int g = bundles->items[k].group;
        prc_vector()->axpy(size, 1, products_of(moments, g, deal->takers[k]), sums + g * size);
    }
    for (int g = 0; g < groups; g++) {
        deal->rows[g] = p;
        deal->tables[g] = deal->tables[0] + g * prc_square(p);
        write_root(moments->dealer, g, sums + g * size, deal->tables[g]);
    }
}
