/* The sampler against importance sampling from the paper's density. */
#include "fiedler/reference.h"

#include <stdio.h>

#include "analysis/fiedler_prior.h"
#include "base/matrix.h"
#include "sampler/posterior.h"
#include "support/scratch.h"

enum { FIGURES = 3, BATCHES = 20, SWEEPS = 12000, PROPOSALS = 200000 };

typedef struct example {
    int p;
    double n;
    double correlation[6]; /* by prc_pair_index */
    double delta[4];
    bool cube;
} example;

/* Weighted sums in batches, which give a mean and its error. */
typedef struct sums {
    double weight[BATCHES], value[BATCHES][16 * FIGURES];
} sums;

static void add_draw(sums *all, int batch, int p, const double *precision, double weight)
{
    all->weight[batch] += weight;
    for (int e = 0; e < p * p; e++) {
        const double pcor = pcor_of(p, precision, e / p, e % p);
        double *value = &all->value[batch][e * FIGURES];
        value[0] += weight * (e / p == e % p ? sqrt(precision[e]) : precision[e]);
        value[1] += weight * pcor;
        value[2] += weight * fabs(pcor);
    }
}

static double mean_of(const sums *all, int figure, double *variance)
{
    double weight = 0, mean = 0;
    for (int b = 0; b < BATCHES; b++) {
        weight += all->weight[b];
        mean += all->value[b][figure];
    }
    mean /= weight;
    for (int b = 0; b < BATCHES; b++) {
        *variance += pow((all->value[b][figure] - mean * all->weight[b]) / weight, 2);
    }
    return mean;
}

/* Proposes tau from a gamma distribution, and R from a Laplace distribution cut to the cube. */
static sums *by_importance(const example *x, const double *scatter)
{
    const int p = x->p;
    const double shape = 1 + x->n, rate = 1 + 0.85 * x->n, decay = 2.5;
    sums *all = NEW(sums, 1);
    prc_random random;
    prc_random_seed(&random, 11);
    for (int draw = 0; draw < PROPOSALS; draw++) {
        double scale[4], precision[16], log_weight = 0;
        for (int i = 0; i < p; i++) {
            scale[i] = prc_random_gamma(&random, shape) / rate;
            precision[i * p + i] = scale[i] * scale[i];
            log_weight -= (shape - 1) * log(scale[i]) - rate * scale[i];
            for (int j = 0; j < i; j++) {
                const double size = fmod(prc_random_exponential(&random) / decay, 1);
                precision[i * p + j] = precision[j * p + i] =
                    scale[i] * scale[j] * (prc_random_uniform(&random) < 0.5 ? size : -size);
                log_weight += decay * size;
            }
            log_weight -= x->cube ? scale[i] : 0;
        }
        log_weight += x->cube ? -reference_penalty(p, precision, x->delta)
                              : reference_density(p, x->n, scatter, 1, x->delta, precision);
        add_draw(all, draw % BATCHES, p, precision, exp(log_weight));
    }
    return all;
}

static sums *by_sampler(const example *x, double *scatter)
{
    char words[160];
    int length = snprintf(words, sizeof words, "chains=1 warmup=400 draws=%d save-draws %sdelta=0",
                          SWEEPS * 4 / x->p * 2, x->cube ? "support=cube " : "");
    for (int l = 1; l < x->p; l++) {
        length += snprintf(words + length, sizeof words - (size_t)length, ",%g", x->delta[l]);
    }
    const prc_group group = {
        .p = x->p, .freedom = x->n, .n = x->n, .scatter = scatter, .scale = NEW(double, 4)};
    prc_settings settings;
    prc_target target = {{&prc_fiedler_model, NULL}, .group_count = 1, .groups = &group, .seed = 3};
    prc_posterior posterior;
    assert_ok(
        prc_settings_read(&context, PRC_SAMPLE, test_options(words), test_options(""), &settings));
    assert_ok(prc_fiedler_prior_make(&context, &pool, &settings, &group, &target.parameters));
    const prc_schedule schedule = {(int)settings.chains, settings.warmup, settings.draws,
                                   .save_draws = true};
    assert_ok(prc_posterior_sample(&context, &pool, &target, &schedule, &posterior));
    sums *all = NEW(sums, 1);
    const double *saved = posterior.tallies[0]->saved.rows;
    for (int64_t d = 0; d < settings.draws; d++) {
        double precision[16] = {0};
        prc_triangle_add(x->p, 1, saved + d * prc_triangle_size(x->p), precision);
        prc_matrix_mirror(x->p, precision);
        add_draw(all, (int)(d * BATCHES / settings.draws), x->p, precision, 1);
    }
    return all;
}

static void compare(example x)
{
    double *scatter = NEW(double, 16);
    for (int e = 0; e < x.p * x.p; e++) {
        const int i = e / x.p, j = e % x.p;
        scatter[e] = x.n * (i == j ? 1 : x.correlation[prc_pair_index(i, j)]);
    }
    const sums *expected = by_importance(&x, scatter), *found = by_sampler(&x, scatter);
    for (int figure = 0; figure < x.p * x.p * FIGURES; figure++) {
        double variance = 0;
        const double gap = mean_of(found, figure, &variance) - mean_of(expected, figure, &variance);
        assert_between(sqrt(variance), 0, 0.02);
        assert_near(gap, 0, 4.5 * sqrt(variance) + 1e-9);
    }
}

TEST(means_are_right_where_the_partition_is_clear)
{
    compare((example){3, 12, {0.6, 0.1, -0.1}, {0, 6, 0}, false});
    compare((example){4, 10, {0.6, 0.1, 0, -0.1, 0.1, -0.6}, {0, 8, 0, 0}, false});
}

TEST(means_are_right_where_it_is_uncertain)
{
    compare((example){3, 12, {0.45, 0.45, 0.45}, {0, 10, 0}, false});
    compare((example){4, 8, {0.5, 0.2, 0.5, 0.1, 0.2, 0.5}, {0, 9, 2, 0.5}, false});
}

TEST(means_are_right_with_rising_or_constant_deltas_and_few_rows)
{
    compare((example){3, 2, {0.5, -0.5, 0.5}, {0, 0, 3}, false});
    compare((example){3, 8, {0.5, 0.2, 0.3}, {0, 2, 2}, false});
}

/* A large delta brings in the Laplace proposal, and many rows the normal one. */
TEST(means_are_right_with_many_rows)
{
    compare((example){3, 40, {0.5, 0.1, -0.1}, {0, 30, 0}, false});
}

TEST(the_prior_alone_is_right_on_both_supports)
{
    compare((example){3, 0, {0}, {0, 8, 0}, false});
    compare((example){4, 0, {0}, {0, 5, 0, 0}, true});
}

TEST(the_verbs_choose_the_prior_from_the_data)
{
    const precisio_value *table = scratch_table("model=fiedler p=9 blocks=3 n=300");
    const precisio_value *result = test_run("network", table, "prior=fiedler");
    const double *pcor = test_at(result, "pcor")->numbers;
    assert_true(test_at(result, "summary/converged")->numbers[0] != 0);
    for (int e = 0; e < 81; e++) {
        assert_int_equal(pcor[e] != 0, e / 9 / 3 == e % 9 / 3);
    }
    const double *one = test_at(test_run("sample", table, "prior=fiedler draws=50 threads=1"),
                                "posterior_precision")
                            ->numbers;
    const double *three = test_at(test_run("sample", table, "prior=fiedler draws=50 threads=3"),
                                  "posterior_precision")
                              ->numbers;
    assert_memory_equal(one, three, 81 * sizeof(double));
}

TEST(chains_survive_a_huge_delta)
{
    const precisio_value *table = scratch_table("model=ar1 p=40 blocks=4 n=400");
    const precisio_value *result =
        test_run("sample", table, "prior=fiedler blocks=4 delta=1e9 chains=2 warmup=40 draws=40");
    const double *pcor = test_at(result, "posterior_pcor")->numbers;
    assert_near(pcor[1], 0.57, 0.15);
    assert_near(pcor[39], 0, 1e-6);
}

TEST(what_cannot_be_sampled_is_refused)
{
    const precisio_value *table = scratch_table("model=fiedler p=6 n=50");
    assert_refused(test_try("sample", table, "prior=fiedler support=cube"), "--prior-only");
    assert_refused(test_try("sample", table, "prior=fiedler delta=0,1"), "--delta has 2 values");
    assert_refused(test_try("sample", NULL, "prior=fiedler prior-only p=4"), "--blocks K");
    assert_refused(test_try("sample", NULL, "prior=fiedler prior-only p=4 blocks=2 delta=1 eta=0"),
                   "improper");
}

RUN_TESTS(CASE(means_are_right_where_the_partition_is_clear),
          CASE(means_are_right_where_it_is_uncertain),
          CASE(means_are_right_with_rising_or_constant_deltas_and_few_rows),
          CASE(means_are_right_with_many_rows), CASE(the_prior_alone_is_right_on_both_supports),
          CASE(the_verbs_choose_the_prior_from_the_data), CASE(chains_survive_a_huge_delta),
          CASE(what_cannot_be_sampled_is_refused))
