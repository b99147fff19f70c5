/* Every prior's sampler against answers that are found without it. */
#include "support/check.h"

#include <gsl/gsl_cdf.h>

#include "base/matrix.h"
#include "base/value.h"
#include "observe/neighbours.h"
#include "sampler/posterior.h"
#include "support/reference_priors.h"

static prc_posterior *sample(const reference_prior *prior, int count, const prc_group *groups,
                             prc_schedule schedule)
{
    prc_posterior *posteriors = NEW(prc_posterior, count);
    const prc_target target = {
        {prc_prior_model(prior->id), NULL}, &prior->parameters, count, groups, 5};
    assert_ok(prc_posterior_sample(&context, &pool, &target, &schedule, posteriors));
    return posteriors;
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
        const reference_prior prior = {trial / 2, {NAN, 1.5, NULL, NULL}, 0, NULL};
        const prc_posterior posterior =
            *sample(&prior, 1, &group, (prc_schedule){1, 100, DRAWS, .save_draws = true});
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

/* Self-normalised importance sampling from the prior, for the matrices of all groups in turn. */
enum { ENTRIES = 27 };

typedef struct exact {
    double precision[ENTRIES], pcor[ENTRIES], negative[ENTRIES], positive[ENTRIES];
    double amounts[PRC_MOST_MAPS];
} exact;

/* Clears the entries that the group does not see. Returns 0 if the matrix is not definite. */
static double likelihood(const prc_group *group, double *k)
{
    const int p = group->p;
    double factor[ENTRIES], log_det;
    for (int e = 0; e < p * p; e++) {
        factor[e] = k[e] *= prc_group_sees(group, e / p, e % p);
    }
    return prc_matrix_cholesky(p, factor, &log_det)
               ? exp((group->n * log_det - prc_matrix_trace_product(p, group->scatter, k)) / 2)
               : 0;
}

static exact weigh_prior_draws(const reference_prior *prior, int count, const prc_group *groups)
{
    enum { PROPOSALS = 1500000 };
    const int p = groups->p;
    prc_random random;
    prc_random_seed(&random, 9);
    const gsl_rng rng = prc_random_gsl(&random);
    exact sums = {0};
    double total = 0;
    for (int d = 0; d < PROPOSALS; d++) {
        double k[ENTRIES], pcor[ENTRIES] = {0};
        double weight = count > 1 ? reference_draw_groups(prior, p, count, &rng, k)
                                  : reference_draw(prior, p, &rng, k);
        double amounts[PRC_MOST_MAPS] = {0};
        if (prior->parameters.known && weight > 0) {
            weight *= reference_lifts(prior->parameters.known, count, &rng, k, amounts);
        }
        for (int g = 0; g < count && weight > 0; g++) {
            weight *= likelihood(&groups[g], k + g * p * p);
            prc_matrix_pcor(p, k + g * p * p, pcor + g * p * p);
        }
        total += weight;
        for (int m = 0; m < PRC_MOST_MAPS; m++) {
            sums.amounts[m] += weight * amounts[m];
        }
        for (int e = 0; weight > 0 && e < count * p * p; e++) {
            sums.precision[e] += weight * k[e];
            sums.pcor[e] += weight * pcor[e];
            sums.negative[e] += weight * (k[e] < 0);
            sums.positive[e] += weight * (k[e] > 0);
        }
    }
    for (int e = 0; e < count * p * p; e++) {
        sums.precision[e] /= total, sums.pcor[e] /= total;
        sums.negative[e] /= total, sums.positive[e] /= total;
    }
    for (int m = 0; m < PRC_MOST_MAPS; m++) {
        sums.amounts[m] /= total;
    }
    return sums;
}

/* The group's entries of `truth` begin at `first`. */
static void assert_matches(const prc_posterior *posterior, const exact *truth, int first)
{
    const int p = posterior->p;
    const double *precision = truth->precision + first;
    for (int i = 0; i < p; i++) {
        for (int j = 0; j <= i; j++) {
            const int e = i * p + j;
            const double size = sqrt(precision[i * p + i] * precision[j * p + j]);
            assert_near(posterior->precision[e], precision[e], 0.025 * size);
            if (j < i) { /* a partial correlation has the sign opposite to its entry's */
                const size_t pair = prc_pair_index(i, j);
                assert_near(posterior->pcor[pair], truth->pcor[first + e], 0.015);
                assert_near(posterior->positive[pair], truth->negative[first + e], 0.02);
                assert_near(posterior->negative[pair], truth->positive[first + e], 0.02);
            }
        }
    }
}

static void assert_groups_match(reference_prior prior, int count, const prc_group *groups)
{
    const int p = groups->p;
    double *unit = NEW(double, count *p);
    prc_sparse_matrix guess;
    assert_true(prc_sparse_matrix_new(&pool, p, (size_t)p * PRC_MOST_NEIGHBOURS, &guess));
    for (int g = 0; g < count; g++) {
        assert_ok(prc_neighbours_select(&context, &groups[g], &guess));
        for (int j = 0; j < p; j++) {
            unit[g * p + j] = sqrt(guess.diagonal[j]);
        }
        prior.n += groups[g].n;
    }
    prior.unit = unit;
    const exact truth = weigh_prior_draws(&prior, count, groups);
    const prc_posterior *posteriors =
        sample(&prior, count, groups, (prc_schedule){.chains = 2, .warmup = 200, .draws = 40000});
    for (int g = 0; g < count; g++) {
        assert_matches(&posteriors[g], &truth, g * p * p);
    }
    for (int m = 0; prior.parameters.known && m < prior.parameters.known->classes.maps; m++) {
        const prc_tally *tally = posteriors->tallies[0];
        assert_near(tally->ratios[m][0] / (double)tally->count, truth.amounts[m], 0.12);
    }
}

static void assert_matches_importance_sampling(reference_prior prior, prc_group group)
{
    assert_groups_match(prior, 1, &group);
}

/* The first two variables have r = 0.92, so they get steps as a pair under every prior. */
static double THREE[] = {4, 3.68, -1.2, 3.68, 4, -0.4, -1.2, -0.4, 4};

TEST(three_variables_match_importance_sampling_under_every_prior)
{
    for (prc_model_id id = 0; id < PRC_MODEL_FIEDLER; id++) {
        assert_matches_importance_sampling((reference_prior){id, {NAN, NAN, NULL, NULL}, 0, NULL},
                                           group_of(3, 4, THREE));
    }
}

TEST(a_fixed_lambda_and_informative_rates_match_importance_sampling)
{
    const double rates[] = {1, 0.5, 1e-4, 0.5, 1, 0.02, 1e-4, 0.02, 1};
    const prc_group group = group_of(3, 4, THREE);
    assert_matches_importance_sampling(
        (reference_prior){PRC_MODEL_LASSO, {1.5, NAN, NULL, NULL}, 0, NULL}, group);
    assert_matches_importance_sampling(
        (reference_prior){PRC_MODEL_ADAPTIVE, {NAN, 2, rates, NULL}, 0, NULL}, group);
}

TEST(four_variables_match_importance_sampling_under_the_spikes)
{
    double scatter[] = {3, 2.1, 1.5, -0.6, 2.1, 3, 1.8, 0, 1.5, 1.8, 3, 0.9, -0.6, 0, 0.9, 3};
    const prc_group group = group_of(4, 3, scatter);
    assert_matches_importance_sampling(
        (reference_prior){PRC_MODEL_MIXTURE, {NAN, NAN, NULL, NULL}, 0, NULL}, group);
    assert_matches_importance_sampling(
        (reference_prior){PRC_MODEL_SPIKE_SLAB, {NAN, NAN, NULL, NULL}, 0, NULL}, group);
}

static const reference_prior DEFAULT = {PRC_MODEL_MIXTURE, {NAN, NAN, NULL, NULL}, 0, NULL};
static double OTHER[] = {3, -1.2, 0.5, -1.2, 2, 1.5, 0.5, 1.5, 3};

TEST(the_default_prior_matches_importance_sampling_in_two_and_three_groups)
{
    double alike[] = {4, 3.6, 3.6, 4}, weaker[] = {3, 1.5, 1.5, 3}, opposed[] = {3, -2.4, -2.4, 3};
    assert_groups_match(DEFAULT, 2, (prc_group[]){group_of(3, 4, THREE), group_of(3, 3, OTHER)});
    assert_groups_match(
        DEFAULT, 3,
        (prc_group[]){group_of(2, 4, alike), group_of(2, 3, weaker), group_of(2, 3, opposed)});
}

/* It is zero there, however the drawn cells correlate, and says nothing of the other groups. */
TEST(a_pair_that_a_group_does_not_see_matches_importance_sampling)
{
    prc_group groups[] = {group_of(3, 4, THREE), group_of(3, 3, OTHER)};
    groups->unseen = (bool[9]){[1] = true, [3] = true};
    assert_groups_match(DEFAULT, 1, groups);
    assert_groups_match(DEFAULT, 2, groups);
}

/* The first map holds the strong pair, and the second a weak one. */
TEST(maps_and_layers_match_importance_sampling)
{
    const char *const names[] = {"a", "b", "c", "d"};
    double scatter[] = {3, 2.7, 1.5, -0.6, 2.7, 3, 1.8, 0, 1.5, 1.8, 3, 0.9, -0.6, 0, 0.9, 3};
    precisio_value *maps = test_keep(precisio_value_new(PRECISIO_LIST));
    for (int m = 0; m < 2; m++) {
        prc_value_add_texts(precisio_value_add(maps, NULL, PRECISIO_LIST, 0, NULL), NULL, 2,
                            names + m);
    }
    for (int groups = 1; groups <= 2; groups++) {
        prc_known known = {.layers = {.count = 2, .of_variable = (int[]){0, 1, 0, 1}}};
        reference_prior prior = DEFAULT;
        prior.parameters.known = &known;
        assert_ok(prc_known_read(&context, &pool, maps, 5 - groups, names, &known));
        assert_groups_match(prior, groups,
                            groups == 1
                                ? (prc_group[]){group_of(4, 3, scatter)}
                                : (prc_group[]){group_of(3, 4, THREE), group_of(3, 3, OTHER)});
    }
}

RUN_TESTS(CASE(maps_and_layers_match_importance_sampling),
          CASE(the_default_prior_matches_importance_sampling_in_two_and_three_groups),
          CASE(a_pair_that_a_group_does_not_see_matches_importance_sampling),
          CASE(one_over_each_variance_is_gamma_under_every_prior),
          CASE(three_variables_match_importance_sampling_under_every_prior),
          CASE(a_fixed_lambda_and_informative_rates_match_importance_sampling),
          CASE(four_variables_match_importance_sampling_under_the_spikes))
