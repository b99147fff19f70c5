/* Two blocks can each fit a model well and still depend on one another, as two correlated factors
 * do, in a way that no model of their union describes. So each block is summed up in a few linear
 * features, and those of different blocks are tested for correlation. Under independence the mean
 * of their Bayes factors has expectation one, whatever goes on inside the blocks. */
#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/vector.h"
#include "partition/search.h"

/* The prior odds against any link at all. */
#define ODDS_AGAINST 20.0

typedef struct features {
    int p, blocks;
    int *block;
    int *size;
    /* Rows of weights on the variables, of unit variance: each variable's residual given its block,
     * then each block's first principal component. */
    double *weights;
    double *with_variables; /* the correlations of those rows with the variables */
} features;

static void add_component(int count, const double *correlation, const int *members, double *work,
                          double *weights)
{
    double *direction = work, *next = work + count;
    memcpy(direction, correlation, (size_t)count * sizeof *direction);
    for (int step = 0; step < 30; step++) {
        for (int a = 0; a < count; a++) {
            next[a] = prc_vector()->dot((size_t)count, correlation + a * count, direction);
        }
        double norm = sqrt(prc_vector()->dot((size_t)count, next, next));
        for (int a = 0; a < count; a++) {
            direction[a] = next[a] / norm;
        }
    }
    for (int a = 0; a < count; a++) {
        weights[members[a]] = direction[a];
    }
}

static void describe_blocks(const prc_pairs *pairs, prc_scorer *scorer, features *all)
{
    int p = all->p, rows = p + all->blocks, *members = scorer->order;
    double *matrix = scorer->matrix;
    for (int b = 0; b < all->blocks; b++) {
        int count = all->size[b] = prc_labels_members(p, all->block, b, members);
        prc_gather(p, pairs->correlation, count, members, matrix);
        add_component(count, matrix, members, scorer->vectors, all->weights + (p + b) * p);
        for (int a = 0; a < count; a++) {
            matrix[a * count + a] += 1e-6 + count / pairs->n;
        }
        if (!prc_matrix_invert(count, matrix, matrix, NULL)) {
            continue;
        }
        for (int a = 0; a < count * count; a++) {
            all->weights[members[a / count] * p + members[a % count]] = matrix[a];
        }
    }
    const double one = 1, zero = 0;
    dgemm_("N", "N", &p, &rows, &p, &one, pairs->correlation, &p, all->weights, &p, &zero,
           all->with_variables, &p, 1, 1);
    for (int row = 0; row < rows; row++) {
        double *weights = all->weights + row * p, *with = all->with_variables + row * p;
        double variance = prc_vector()->dot((size_t)p, weights, with);
        double scale = variance > 0 ? 1 / sqrt(variance) : 0;
        for (int j = 0; j < p; j++) {
            weights[j] *= scale;
            with[j] *= scale;
        }
    }
}

/* Fills the log Bayes factor of a link for each pair of blocks: the mean of those for one
 * correlated pair of variables, for one of residuals, and for the components. `products` holds the
 * correlations among the features. */
static precisio_status test_links(prc_context *context, const prc_pairs *pairs, const features *all,
                                  const double *products, double *evidence)
{
    precisio_status status = PRECISIO_OK;
    int p = all->p, rows = p + all->blocks;
    for (int a = 0; a < all->blocks; a++) {
        for (int b = 0; b < a; b++) {
            evidence[prc_pair_index(a, b)] =
                prc_pairs_evidence(pairs, products[(p + a) * rows + p + b], pairs->n) - log(3);
        }
    }
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < i; j++) {
            int a = all->block[i], b = all->block[j];
            if (a == b) {
                continue;
            }
            double both =
                prc_log_add(prc_pairs_evidence(pairs, pairs->correlation[i * p + j], pairs->n),
                            prc_pairs_evidence(pairs, products[i * rows + j], pairs->n));
            double *total = &evidence[prc_pair_index(a, b)];
            *total = prc_log_add(*total, both - log(3.0 * all->size[a] * all->size[b]));
        }
        PRC_TRY(prc_progress(context, 0.8));
    }
done:
    return status;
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

static void apply_links(prc_partition *partition, const features *all, const double *evidence,
                        double *together)
{
    int p = all->p;
    double against = odds_against(all->blocks, evidence);
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < i; j++) {
            if (all->block[i] == all->block[j]) {
                continue;
            }
            double odds = evidence[prc_pair_index(all->block[i], all->block[j])] - against;
            if (odds > 0 && partition->label[i] != partition->label[j]) {
                prc_partition_link(partition, partition->label[i], partition->label[j], odds);
            }
            together[i * p + j] = fmax(together[i * p + j], 1 / (1 + exp(-odds)));
        }
    }
    prc_matrix_mirror(p, together);
}

/* Variables that links have brought into one block are as surely together as the weakest step on
 * the best route between them. */
static void close_over_routes(const prc_partition *partition, const features *all, double *together)
{
    int p = all->p;
    for (int via = 0; via < p; via++) {
        int label = partition->label[via];
        if (partition->parts[label].size == all->size[all->block[via]]) {
            continue;
        }
        for (int i = 0; i < p; i++) {
            for (int j = 0; j < p && partition->label[i] == label; j++) {
                double route = fmin(together[i * p + via], together[via * p + j]);
                if (partition->label[j] == label && route > together[i * p + j]) {
                    together[i * p + j] = route;
                }
            }
        }
    }
}

static precisio_status link_once(prc_context *context, const prc_pairs *pairs,
                                 prc_partition *partition, double *together)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    int p = partition->p, rows = p + partition->count;
    features all = {.p = p};
    all.block = prc_pool_copy(&pool, partition->label, (size_t)p, sizeof(int));
    all.size = PRC_NEW(&pool, int, 3 * p + 1);
    all.weights = PRC_NEW(&pool, double, (size_t)rows *p);
    all.with_variables = PRC_NEW(&pool, double, (size_t)rows *p);
    double *products = PRC_NEW(&pool, double, prc_square(rows));
    double *evidence = PRC_NEW(&pool, double, prc_pair_count(partition->count));
    PRC_TRY(PRC_CHECK(context, &pool));

    all.blocks = prc_labels_sort(p, all.block, all.size);
    describe_blocks(pairs, &partition->scorer, &all);
    const double one = 1, zero = 0;
    dgemm_("T", "N", &rows, &rows, &p, &one, all.weights, &p, all.with_variables, &p, &zero,
           products, &rows, 1, 1);
    PRC_TRY(test_links(context, pairs, &all, products, evidence));
    apply_links(partition, &all, evidence, together);
    close_over_routes(partition, &all, together);
done:
    prc_pool_free(&pool);
    return status;
}

precisio_status prc_link_blocks(prc_context *context, const prc_pairs *pairs,
                                prc_partition *partition, double *together)
{
    precisio_status status = PRECISIO_OK;
    int before = pairs->n > 1 ? partition->p + 1 : 0;
    while (status == PRECISIO_OK && partition->count > 1 && partition->count < before) {
        before = partition->count;
        status = link_once(context, pairs, partition, together);
    }
    return status;
}
