#include "partition/cross_tests.h"

#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/sort.h"
#include "partition/eigenvector.h"

/* The prior odds against any link at all, so that at most 5% of those found are false. */
#define ODDS_AGAINST 20.0
/* A pair of variables, a pair of residuals, and the two components. */
#define KINDS_OF_TEST 3

/* Variables are numbered by their place in `members`, which lists them block by block. */
typedef struct features {
    const prc_pairs *pairs;
    int p, blocks;
    int *block; /* of each variable, by its own number */
    int *members;
    int *first;        /* each block's first place, and then p */
    double *component; /* each variable's weight in its block's first principal component */
    double *residuals; /* p by p: the covariances of the variables' residuals given their blocks */
    double *evidence;  /* of each pair of blocks: the log Bayes factor of a link */
} features;

/* Multiplies one block's rows and columns of `residuals` by the inverse of its correlations, under
 * a ridge of one row for each variable. `inverse` and `spare` hold size^2 and size * p. */
static void take_residuals(features *all, int first, int size, double *inverse, double *spare)
{
    const int p = all->p;
    double *rows = all->residuals + first * p;
    for (int a = 0; a < size; a++) {
        inverse[a * size + a] += PRC_LEAST_RIDGE + size / all->pairs->n;
    }
    if (!prc_matrix_invert(size, inverse, inverse, NULL)) {
        return;
    }
    dgemm_("N", "N", &p, &size, &size, &(double){1}, rows, &p, inverse, &size, &(double){0}, spare,
           &p, 1, 1);
    memcpy(rows, spare, (size_t)size * (size_t)p * sizeof *rows);
    dgemm_("N", "N", &size, &p, &size, &(double){1}, inverse, &size, all->residuals + first, &p,
           &(double){0}, spare, &size, 1, 1);
    for (int i = 0; i < p; i++) {
        memcpy(all->residuals + i * p + first, spare + i * size, (size_t)size * sizeof *spare);
    }
}

static void describe_blocks(features *all, double *matrix, double *spare)
{
    const int p = all->p;
    for (int b = 0; b < all->blocks; b++) {
        all->first[b + 1] =
            all->first[b] + prc_labels_members(p, all->block, b, all->members + all->first[b]);
    }
    prc_gather(p, all->pairs->correlation, p, all->members, all->residuals);
    for (int b = 0; b < all->blocks; b++) {
        int first = all->first[b], size = all->first[b + 1] - first;
        double *component = all->component + first;
        prc_gather(p, all->pairs->correlation, size, all->members + first, matrix);
        const double variance = prc_first_component(size, matrix, component, spare);
        for (int a = 0; a < size; a++) {
            component[a] /= sqrt(variance);
        }
        if (size > 1) {
            take_residuals(all, first, size, matrix, spare);
        }
    }
}

static double test_pair(const features *all, int a, int b)
{
    const prc_pairs *pairs = all->pairs;
    const int p = all->p;
    double sum = 0, tests = 0, components = 0;
    for (int i = all->first[a]; i < all->first[a + 1]; i++) {
        const double *row = pairs->correlation + all->members[i] * p;
        for (int j = all->first[b]; j < all->first[b + 1]; j++) {
            double r = row[all->members[j]];
            double scale = sqrt(all->residuals[i * p + i] * all->residuals[j * p + j]);
            sum += prc_pairs_factor(pairs, r) +
                   prc_pairs_factor(pairs, scale > 0 ? all->residuals[i * p + j] / scale : 0);
            components += all->component[i] * r * all->component[j];
            tests++;
        }
    }
    return log((sum / tests + prc_pairs_factor(pairs, components)) / KINDS_OF_TEST);
}

/* The log prior odds against one link. They fall with the number of links that there seem to be,
 * which bounds the share of false ones (Wang and Ramdas 2022). */
static double odds_against(int blocks, const double *evidence)
{
    size_t tests = prc_pair_count(blocks), links = tests;
    for (;;) {
        double against = log(ODDS_AGAINST * (double)tests / (double)links);
        size_t passed = 0;
        for (size_t t = 0; t < tests; t++) {
            passed += evidence[t] > against;
        }
        if (passed >= links || links == 1) {
            return against;
        }
        links = passed > 0 ? passed : 1;
    }
}

/* Raises the probability that two sets of variables are together to that of the given log odds. */
static void raise_together(int p, int count, const int *set, int other_count, const int *other,
                           double odds, double *together)
{
    double probability = 1 / (1 + exp(-odds));
    for (int a = 0; a < count; a++) {
        for (int b = 0; b < other_count; b++) {
            int i = set[a], j = other[b];
            if (probability > together[i * p + j]) {
                together[i * p + j] = together[j * p + i] = probability;
            }
        }
    }
}

/* Two blocks that a test finds correlated. */
typedef struct block_pair {
    int a, b;
} block_pair;

/* Lists the links that are more likely than not, with their log odds against. Gives their number.
 */
static int list_links(const features *all, block_pair *links, double *doubt, double *together)
{
    const int *first = all->first;
    double against = odds_against(all->blocks, all->evidence);
    int count = 0;
    for (int a = 0; a < all->blocks; a++) {
        for (int b = 0; b < a; b++) {
            double odds = all->evidence[prc_pair_index(a, b)] - against;
            raise_together(all->p, first[a + 1] - first[a], all->members + first[a],
                           first[b + 1] - first[b], all->members + first[b], odds, together);
            if (odds > 0) {
                links[count] = (block_pair){a, b};
                doubt[count++] = -odds;
            }
        }
    }
    return count;
}

/* Links are made from the surest on, so two variables are as surely together as the weakest step on
 * the best route between them. Each union is scored once, at the end. */
static precisio_status apply_links(prc_context *context, const features *all,
                                   prc_partition *partition, double *together)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    const int p = all->p;
    const size_t tests = prc_pair_count(all->blocks);
    block_pair *links = PRC_NEW(&pool, block_pair, tests);
    double *doubt = PRC_NEW(&pool, double, tests), *gain = PRC_NEW(&pool, double, p);
    int *order = PRC_NEW(&pool, int, 2 * tests), *set = PRC_NEW(&pool, int, p);
    int *label = prc_pool_copy(&pool, all->block, (size_t)p, sizeof *label);
    PRC_TRY(PRC_CHECK(context, &pool));
    int count = list_links(all, links, doubt, together);
    prc_sort_order((size_t)count, doubt, order, order + count);
    for (int t = 0; t < count; t++) {
        int a = label[all->members[all->first[links[order[t]].a]]];
        int b = label[all->members[all->first[links[order[t]].b]]];
        if (a != b) {
            int size = prc_labels_members(p, label, a, set);
            int joining = prc_labels_members(p, label, b, set + size);
            raise_together(p, size, set, joining, set + size, -doubt[order[t]], together);
            for (int s = size; s < size + joining; s++) {
                label[set[s]] = a;
            }
            gain[a] += gain[b] - doubt[order[t]];
            gain[b] = 0;
        }
    }
    for (int b = 0; b < all->blocks; b++) {
        if (gain[b] > 0) {
            prc_partition_unite(partition, prc_labels_members(p, label, b, set), set, gain[b]);
            PRC_TRY(prc_progress(context, 0));
        }
    }
done:
    prc_pool_free(&pool);
    return status;
}

static precisio_status merge_once(prc_context *context, const prc_pairs *pairs,
                                  prc_partition *partition, double *together)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    const int p = partition->p;
    features all = {.pairs = pairs,
                    .p = p,
                    .block = prc_pool_copy(&pool, partition->label, (size_t)p, sizeof(int)),
                    .members = PRC_NEW(&pool, int, 3 * p + 1),
                    .first = PRC_NEW(&pool, int, p + 1),
                    .component = PRC_NEW(&pool, double, p),
                    .residuals = PRC_NEW(&pool, double, prc_square(p)),
                    .evidence = PRC_NEW(&pool, double, prc_pair_count(partition->count))};
    double *spare = PRC_NEW(&pool, double, prc_square(p));
    PRC_TRY(PRC_CHECK(context, &pool));
    all.blocks = prc_labels_sort(p, all.block, all.members);
    describe_blocks(&all, partition->scorer.matrix, spare);
    for (int a = 0; a < all.blocks; a++) {
        for (int b = 0; b < a; b++) {
            all.evidence[prc_pair_index(a, b)] = test_pair(&all, a, b);
        }
        PRC_TRY(prc_progress(context, 0));
    }
    status = apply_links(context, &all, partition, together);
done:
    prc_pool_free(&pool);
    return status;
}

precisio_status prc_merge_correlated(prc_context *context, const prc_pairs *pairs,
                                     prc_partition *partition, double *together)
{
    precisio_status status = PRECISIO_OK;
    int before = pairs->n > 1 ? partition->p + 1 : 0;
    while (status == PRECISIO_OK && partition->count > 1 && partition->count < before) {
        before = partition->count;
        status = merge_once(context, pairs, partition, together);
    }
    return status;
}
