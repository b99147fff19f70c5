/* The evidence of a block against quadrature, enumeration and its expectation. */
#include "support/check.h"

#include <gsl/gsl_randist.h>

#include "base/matrix.h"
#include "base/random.h"
#include "partition/conditional.h"
#include "partition/eigenvector.h"
#include "partition/evidence.h"
#include "partition/trees.h"

static const int FIRST[] = {0, 1, 2, 3, 4};

/* Each variable is noise and `slope` times the one before. */
static prc_scorer scorer_of(prc_pool *memory, prc_random *random, int p, int n, double slope)
{
    double *x = PRC_NEW(memory, double, (n * p)), *scatter = PRC_NEW(memory, double, (p * p));
    prc_pairs *pairs = PRC_NEW(memory, prc_pairs, 1);
    prc_scorer scorer;
    for (int cell = 0; cell < n * p; cell++) {
        x[cell] = prc_random_normal(random) + (cell % p ? slope * x[cell - 1] : 0);
    }
    prc_matrix_scatter(n, p, x, scatter);
    assert_ok(prc_pairs_init(&context, memory, p, n, scatter, pairs));
    assert_ok(prc_pairs_condition(&context, memory, pairs));
    prc_scorer_init(memory, pairs, &scorer);
    return scorer;
}

static double evidence_of(prc_scorer *scorer, int count, const int *members, int model,
                          int strength)
{
    const prc_model_set only = 1U << (model * PRC_STRENGTHS + strength);
    return prc_block_evidence(scorer, count, members, only).value + PRC_MODEL_PRICE;
}

/* Jeffreys's form of the likelihood of a correlation. */
TEST(a_pair_matches_quadrature)
{
    const prc_strength strength = {0.5, 0.1};
    const double n = 100;
    for (int step = -7; step <= 7; step++) {
        const double r = 0.1 * step;
        double factor = 0;
        for (int point = -2000; point <= 2000; point++) {
            const double z = 0.001 * point, rho = tanh(z);
            factor += 0.0005 * gsl_ran_gaussian_pdf(fabs(z) - strength.centre, strength.spread) *
                      pow(1 - rho * rho, n / 2) * pow(1 - rho * r, 0.5 - n);
        }
        assert_near(prc_correlation_evidence(strength, r, n), log(factor), 0.3);
    }
}

/* Pruefer's sequences list the trees. Their weights here span fifty orders of magnitude. */
TEST(the_tree_model_is_the_mean_over_all_trees)
{
    prc_random random;
    prc_random_seed(&random, 1);
    for (int trial = 0; trial < 6; trial++) {
        prc_scorer scorer = scorer_of(&pool, &random, 5, 200, 0.25 * trial);
        const double *factor = scorer.pairs->marginal[3];
        double total = -INFINITY;
        for (int code = 0; code < 125; code++) {
            const int sequence[] = {code % 5, code / 5 % 5, code / 25, 4};
            int waiting[5] = {0};
            double weight = 0;
            for (int s = 0; s < 4; s++) {
                waiting[sequence[s]]++;
            }
            for (int s = 0; s < 4; s++) {
                int leaf = 0;
                while (leaf < 4 && waiting[leaf] != 0) {
                    leaf++;
                }
                weight += log(factor[prc_pair_index(leaf, sequence[s])]);
                waiting[leaf]--, waiting[sequence[s]]--;
            }
            total = prc_log_add(total, weight);
        }
        assert_near(evidence_of(&scorer, 5, FIRST, PRC_BLOCK_TREE, 3), total - log(125), 1e-9);
    }
}

/* With weights x_i x_j, the sum over trees is the product of the x times their sum to the power of
 * count - 2 (Cayley). These sizes take several panels. */
TEST(large_sums_over_trees_match_cayley)
{
    for (int count = 23; count < 100; count += 13) {
        double *weights = NEW(double, (count * count)), sum = 0, log_product = 0;
        for (int a = 0; a < count; a++) {
            sum += exp(30 * sin(a));
            log_product += 30 * sin(a);
            for (int b = 0; b < a; b++) {
                weights[a * count + b] = exp(30 * (sin(a) + sin(b)));
            }
        }
        assert_near(prc_log_tree_mean(count, weights), log_product + (count - 2) * log(sum / count),
                    1e-8);
    }
}

/* Equal correlations r have the eigenvalue 1 + (count - 1) r, along equal weights. */
TEST(the_power_method_finds_the_first_and_last_component)
{
    for (int inverse = 0; inverse < 2; inverse++) {
        const double r = inverse ? -0.2 : 0.4;
        double matrix[25], vector[5] = {1}, work[5];
        for (int e = 0; e < 25; e++) {
            matrix[e] = e % 6 == 0 ? 1 : r;
        }
        assert_true(!inverse || prc_matrix_cholesky(5, matrix, NULL));
        assert_near(prc_leading_eigenvector(5, matrix, inverse, vector, work),
                    pow(1 + 4 * r, inverse ? -1 : 1), 1e-3);
        assert_near(vector[4], sqrt(0.2), 0.01);
    }
}

/* With few rows the factors vary little enough for their mean to be measured. */
TEST(the_dense_factor_has_mean_one_under_independence)
{
    enum { TRIALS = 4000 };
    prc_random random;
    prc_random_seed(&random, 2);
    double mean = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        prc_pool memory = {0};
        prc_scorer scorer = scorer_of(&memory, &random, 4, 6, 0);
        mean += exp(evidence_of(&scorer, 4, FIRST, PRC_BLOCK_DENSE, 0)) / TRIALS;
        prc_pool_free(&memory);
    }
    assert_near(mean, 1, 0.04);
}

TEST(a_graft_agrees_with_the_whole_tree)
{
    enum { P = 60 };
    int members[P];
    prc_random random;
    prc_random_seed(&random, 3);
    prc_scorer scorer = scorer_of(&pool, &random, P, 200, 0.5);
    for (int i = 0; i < P; i++) {
        members[i] = i;
    }
    const prc_evidence tree = {.best = PRC_BLOCK_TREE * PRC_STRENGTHS + 2};
    assert_near(evidence_of(&scorer, P, members, PRC_BLOCK_TREE, 2) -
                    evidence_of(&scorer, P - 3, members, PRC_BLOCK_TREE, 2) -
                    evidence_of(&scorer, 3, members + P - 3, PRC_BLOCK_TREE, 2),
                prc_graft_evidence(scorer.pairs, &tree, P - 3, members, 3, members + P - 3), 0.05);
}

RUN_TESTS(CASE(a_pair_matches_quadrature), CASE(the_tree_model_is_the_mean_over_all_trees),
          CASE(large_sums_over_trees_match_cayley),
          CASE(the_power_method_finds_the_first_and_last_component),
          CASE(the_dense_factor_has_mean_one_under_independence),
          CASE(a_graft_agrees_with_the_whole_tree))
