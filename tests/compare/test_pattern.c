#include "base/random.h"
#include "compare/pattern.h"
#include "support/check.h"

enum { P = 6, PAIRS = 15, MAX_GROUPS = 5 };

static prc_posterior random_posterior(prc_random *random)
{
    enum { ROWS = 24 };
    double rows[ROWS * P];
    prc_posterior posterior = {.p = P,
                               .n = 50 + 100 * prc_random_uniform(random),
                               .covariance = NEW(double, P *P),
                               .precision = NEW(double, P *P),
                               .pcor = NEW(double, P *P)};
    for (int e = 0; e < ROWS * P; e++) {
        rows[e] = prc_random_normal(random) + (e % P ? 0.5 * rows[e - 1] : 0);
    }
    prc_matrix_scatter(ROWS, P, rows, posterior.covariance);
    assert_true(prc_matrix_invert(P, posterior.covariance, posterior.precision, NULL));
    prc_matrix_pcor(P, posterior.precision, posterior.pcor);
    return posterior;
}

/* In the coordinates of partial correlations and scales, the fit is flat along every free value. */
static void check_fit(int groups, const prc_posterior *posteriors, const uint8_t *labels)
{
    double precision[MAX_GROUPS][P * P], pcor[MAX_GROUPS][P * P], inverse[MAX_GROUPS][P * P];
    double fit, expected = 0;
    prc_comparison estimate = {.precision = precision[0]};
    assert_ok(prc_pattern_fit(&context, groups, posteriors, labels, &estimate, &fit));
    assert_true(estimate.converged);
    for (int c = 0; c < groups; c++) {
        double log_det;
        const double *s = posteriors[c].covariance;
        assert_true(prc_matrix_invert(P, precision[c], inverse[c], &log_det));
        prc_matrix_pcor(P, precision[c], pcor[c]);
        expected += posteriors[c].n * (log_det - prc_matrix_trace_product(P, s, precision[c]));
        for (int i = 0; i < P; i++) {
            double product = 0;
            for (int j = 0; j < P; j++) {
                product += s[i * P + j] * precision[c][i * P + j];
            }
            assert_near(product, 1, 0.01);
        }
    }
    assert_near(fit, expected, 1e-6);
    for (int i = 1; i < P; i++) {
        for (int j = 0; j < i; j++) {
            const uint8_t *own = labels + prc_pair_index(i, j) * groups;
            const int at = i * P + j;
            for (int a = 0; a < groups; a++) {
                double slope = 0, n = 0;
                for (int c = 0; c < groups; c++) {
                    if (own[c] == own[a]) {
                        assert_near(pcor[c][at], pcor[a][at], 1e-12);
                        slope += posteriors[c].n * (inverse[c][at] - posteriors[c].covariance[at]) *
                                 sqrt(precision[c][i * P + i] * precision[c][j * P + j]);
                        n += posteriors[c].n;
                    }
                }
                assert_true((own[a] == 0) == (precision[a][at] == 0));
                assert_near(own[a] ? slope / n : 0, 0, 0.02);
            }
        }
    }
}

TEST(random_patterns_are_met_exactly_and_fitted_best)
{
    prc_random random;
    prc_random_seed(&random, 5);
    for (int trial = 0; trial < 40; trial++) {
        const int groups = 2 + trial % (MAX_GROUPS - 1);
        prc_posterior posteriors[MAX_GROUPS];
        uint8_t labels[PAIRS * MAX_GROUPS];
        for (int c = 0; c < groups; c++) {
            posteriors[c] = random_posterior(&random);
        }
        for (int e = 0; e < PAIRS * groups; e++) {
            labels[e] = (uint8_t)prc_random_index(&random, 3);
        }
        check_fit(groups, posteriors, labels);
    }
}

TEST(groups_are_tied_unless_something_keeps_them_apart)
{
    prc_random random;
    prc_random_seed(&random, 6);
    for (int trial = 0; trial < 100; trial++) {
        const int groups = 2 + trial % (MAX_GROUPS - 1);
        prc_posterior posteriors[MAX_GROUPS];
        const double *graphs[MAX_GROUPS];
        double distance[PAIRS * 10];
        bool apart[PAIRS * 10];
        uint8_t labels[PAIRS * MAX_GROUPS];
        for (int c = 0; c < groups; c++) {
            double *graph = NEW(double, P *P);
            for (int e = 0; e < P * P; e++) {
                graph[e] = prc_random_index(&random, 2);
            }
            graphs[c] = graph;
            posteriors[c] = random_posterior(&random);
        }
        for (size_t k = 0; k < prc_contrast_count(P, groups); k++) {
            distance[k] = prc_random_uniform(&random);
            apart[k] = distance[k] > 0.8;
        }
        prc_pattern_make(&(prc_pattern_request){groups, posteriors, graphs, 2, distance, apart},
                         labels);
        for (size_t pair = 0; pair < PAIRS; pair++) {
            const uint8_t *own = labels + pair * groups;
            bool any_apart = false, any_unequal = false;
            for (int b = 1; b < groups; b++) {
                for (int a = 0; a < b; a++) {
                    const bool is_apart = apart[prc_contrast_index(pair, groups, a, b)];
                    assert_true(!is_apart || own[a] != own[b]);
                    any_apart |= is_apart;
                    any_unequal |= own[a] != own[b];
                }
            }
            assert_true(any_apart == any_unequal);
        }
    }
}

TEST(a_group_joins_its_nearer_neighbour_and_the_quorum_decides_on_edges)
{
    double pcor[4] = {0}, with[4] = {1, 1, 1, 1}, without[4] = {1, 0, 0, 1};
    const prc_posterior one = {.p = 2, .pcor = pcor}, posteriors[] = {one, one, one};
    uint8_t labels[3];
    prc_pattern_request request = {.groups = 3,
                                   .posteriors = posteriors,
                                   .graphs = (const double *[]){with, without, without},
                                   .quorum = 2,
                                   .distance = (double[]){0.9, 0.4, 0.3},
                                   .apart = (bool[]){true, false, false}};
    prc_pattern_make(&request, labels);
    assert_memory_equal(labels, ((uint8_t[]){1, 0, 0}), 3);
    request.apart = (bool[]){false, false, false};
    prc_pattern_make(&request, labels);
    assert_memory_equal(labels, ((uint8_t[]){0, 0, 0}), 3);
    request.quorum = 3;
    prc_pattern_make(&request, labels);
    assert_memory_equal(labels, ((uint8_t[]){1, 1, 1}), 3);
}

RUN_TESTS(CASE(random_patterns_are_met_exactly_and_fitted_best),
          CASE(groups_are_tied_unless_something_keeps_them_apart),
          CASE(a_group_joins_its_nearer_neighbour_and_the_quorum_decides_on_edges))
