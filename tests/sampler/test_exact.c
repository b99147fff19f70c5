/* Every prior's sampler against answers that are found without it. */
#include "support/check.h"

#include <gsl/gsl_cdf.h>

#include "base/matrix.h"
#include "observe/neighbours.h"
#include "sampler/posterior.h"
#include "support/reference_priors.h"

static prc_posterior sample(const reference_prior *prior, const prc_group *group,
                            prc_schedule schedule)
{
    prc_posterior posterior;
    const prc_target target = {{prc_prior_model(prior->id), NULL}, &prior->parameters, 1, group, 5};
    assert_ok(prc_posterior_sample(&context, &pool, &target, &schedule, &posterior));
    return posterior;
}

static prc_group group_of(int p, double n, double *scatter)
{
    return (prc_group){.p = p, .freedom = n, .n = n, .scatter = scatter, .scale = NEW(double, p)};
}

/* Rows with a strong common factor, so that the steps on pairs run too. */
static prc_group factor_group(int p, int n)
{
    prc_random random;
    prc_random_seed(&random, 3);
    double *x = NEW(double, n *p), *scatter = NEW(double, p *p);
    for (int r = 0; r < n; r++) {
        const double factor = prc_random_normal(&random);
        for (int j = 0; j < p; j++) {
            x[r * p + j] = factor + (0.2 + 0.1 * j) * prc_random_normal(&random);
        }
    }
    prc_matrix_scatter(n, p, x, scatter);
    return group_of(p, n, scatter);
}

TEST(one_over_each_variance_is_gamma_under_every_prior)
{
    enum { P = 11, DRAWS = 3000, BINS = 5 };
    for (int trial = 0; trial < 2 * PRC_MODEL_FIEDLER; trial++) {
        const prc_group group = factor_group(P, trial % 2 ? 40 : 6);
        const reference_prior prior = {trial / 2, {NAN, 1.5, NULL}, 0, NULL};
        const prc_posterior posterior =
            sample(&prior, &group, (prc_schedule){1, 100, DRAWS, .save_draws = true});
        const double *saved = posterior.tallies[0]->saved.rows;
        double shares[BINS] = {0};
        for (int d = 0; d < DRAWS; d++) {
            double sigma[P * P] = {0};
            prc_triangle_add(P, 1, saved + d * prc_triangle_size(P), sigma);
            assert_true(prc_matrix_invert(P, sigma, sigma, NULL));
            for (int j = 0; j < P; j++) {
                const double u = gsl_cdf_gamma_P(1 / sigma[j * P + j], group.n / 2 + 1,
                                                 2 / (group.scatter[j * P + j] + 1.5));
                shares[(int)(u * BINS)] += 1.0 / (DRAWS * P);
            }
        }
        for (int b = 0; b < BINS; b++) {
            assert_near(shares[b], 1.0 / BINS, 0.02);
        }
    }
}

/* Self-normalised importance sampling from the prior. */
typedef struct exact {
    double precision[16], pcor[16], negative[16], positive[16];
} exact;

static exact weigh_prior_draws(const reference_prior *prior, const prc_group *group, int count)
{
    const int p = group->p;
    prc_random random;
    prc_random_seed(&random, 9);
    const gsl_rng rng = prc_random_gsl(&random);
    exact sums = {0};
    double total = 0;
    for (int d = 0; d < count; d++) {
        double k[16], factor[16], pcor[16], log_det;
        double weight = reference_draw(prior, p, &rng, k);
        if (!prc_matrix_cholesky(p, memcpy(factor, k, sizeof k), &log_det)) {
            continue;
        }
        weight *= exp((group->n * log_det - prc_matrix_trace_product(p, group->scatter, k)) / 2);
        prc_matrix_pcor(p, k, pcor);
        total += weight;
        for (int e = 0; e < p * p; e++) {
            sums.precision[e] += weight * k[e];
            sums.pcor[e] += weight * pcor[e];
            sums.negative[e] += weight * (k[e] < 0);
            sums.positive[e] += weight * (k[e] > 0);
        }
    }
    for (int e = 0; e < p * p; e++) {
        sums.precision[e] /= total, sums.pcor[e] /= total;
        sums.negative[e] /= total, sums.positive[e] /= total;
    }
    return sums;
}

static void assert_matches_importance_sampling(reference_prior prior, prc_group group)
{
    const int p = group.p;
    double unit[4];
    prc_sparse_matrix guess;
    assert_true(prc_sparse_matrix_new(&pool, p, (size_t)p * PRC_MOST_NEIGHBOURS, &guess));
    assert_ok(prc_neighbours_select(&context, &group, &guess));
    for (int j = 0; j < p; j++) {
        unit[j] = sqrt(guess.diagonal[j]);
    }
    prior.unit = unit;
    prior.n = group.n;
    const exact truth = weigh_prior_draws(&prior, &group, 1500000);
    const prc_posterior posterior =
        sample(&prior, &group, (prc_schedule){.chains = 2, .warmup = 200, .draws = 40000});
    for (int i = 0; i < p; i++) {
        for (int j = 0; j <= i; j++) {
            const int e = i * p + j;
            const double size = sqrt(truth.precision[i * p + i] * truth.precision[j * p + j]);
            assert_near(posterior.precision[e], truth.precision[e], 0.025 * size);
            if (j < i) { /* a partial correlation has the sign opposite to its entry's */
                const size_t pair = prc_pair_index(i, j);
                assert_near(posterior.pcor[pair], truth.pcor[e], 0.015);
                assert_near(posterior.positive[pair], truth.negative[e], 0.02);
                assert_near(posterior.negative[pair], truth.positive[e], 0.02);
            }
        }
    }
}

/* The first two variables have r = 0.92, so they get steps as a pair under every prior. */
static double THREE[] = {4, 3.68, -1.2, 3.68, 4, -0.4, -1.2, -0.4, 4};

TEST(three_variables_match_importance_sampling_under_every_prior)
{
    for (prc_model_id id = 0; id < PRC_MODEL_FIEDLER; id++) {
        assert_matches_importance_sampling((reference_prior){id, {NAN, NAN, NULL}, 0, NULL},
                                           group_of(3, 4, THREE));
    }
}

TEST(a_fixed_lambda_and_informative_rates_match_importance_sampling)
{
    const double rates[] = {1, 0.5, 1e-4, 0.5, 1, 0.02, 1e-4, 0.02, 1};
    const prc_group group = group_of(3, 4, THREE);
    assert_matches_importance_sampling(
        (reference_prior){PRC_MODEL_LASSO, {1.5, NAN, NULL}, 0, NULL}, group);
    assert_matches_importance_sampling(
        (reference_prior){PRC_MODEL_ADAPTIVE, {NAN, 2, rates}, 0, NULL}, group);
}

TEST(four_variables_match_importance_sampling_under_the_spikes)
{
    double scatter[] = {3, 2.1, 1.5, -0.6, 2.1, 3, 1.8, 0, 1.5, 1.8, 3, 0.9, -0.6, 0, 0.9, 3};
    const prc_group group = group_of(4, 3, scatter);
    assert_matches_importance_sampling(
        (reference_prior){PRC_MODEL_MIXTURE, {NAN, NAN, NULL}, 0, NULL}, group);
    assert_matches_importance_sampling(
        (reference_prior){PRC_MODEL_SPIKE_SLAB, {NAN, NAN, NULL}, 0, NULL}, group);
}

RUN_TESTS(CASE(one_over_each_variance_is_gamma_under_every_prior),
          CASE(three_variables_match_importance_sampling_under_every_prior),
          CASE(a_fixed_lambda_and_informative_rates_match_importance_sampling),
          CASE(four_variables_match_importance_sampling_under_the_spikes))
