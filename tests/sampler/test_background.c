/* The default model as it ships, with hidden factors and misfit, against importance sampling from
 * its prior as the manual states it. */
#include "support/check.h"

#include <gsl/gsl_randist.h>

#include "base/matrix.h"
#include "observe/neighbours.h"
#include "sampler/posterior.h"
#include "support/reference_priors.h"

enum { P = 3, ROWS = 5, ENTRIES = P * P };
static double SCATTER[ENTRIES] = {5, 4.2, 3.4, 4.2, 5, 3.6, 3.4, 3.6, 5};

/* Posterior means. BB' has heavy tails, so its entries are first squeezed between -1 and 1. */
typedef struct means {
    double precision[ENTRIES], background[ENTRIES], log_freedom;
} means;

static double squeeze(double x)
{
    return x / (fabs(x) + 0.1);
}

/* Writes BB', and returns false if a size is past its limit. */
static bool draw_background(const gsl_rng *rng, const prc_hidden *hidden, const double *unit,
                            double *background)
{
    const double exponent = gsl_ran_exponential(rng, 4), least = 0.02 * sqrt(P / (ROWS + P + 0.0));
    const double mean_size = hidden->nuisance > 0 ? gsl_ran_pareto(rng, exponent, least) : 0;
    memset(background, 0, ENTRIES * sizeof *background);
    for (int f = 0; f < hidden->drawn; f++) {
        const double size = gsl_ran_pareto(rng, exponent, least);
        const double mean = gsl_ran_gaussian(rng, sqrt(hidden->nuisance * mean_size / P));
        double b[P];
        if (size > 2 || mean_size > 2) {
            return false;
        }
        for (int j = 0; j < P; j++) {
            b[j] = unit[j] * (f > 0 ? gsl_ran_gaussian(rng, sqrt(size / P))
                                    : mean + gsl_ran_cauchy(rng, sqrt(size / P)));
        }
        for (int e = 0; e < ENTRIES; e++) {
            background[e] += b[e / P] * b[e % P];
        }
    }
    return true;
}

/* Wishart with this mean, whose Cholesky factor is given. */
static void draw_wishart(const gsl_rng *rng, double freedom, const double *root, double *precision)
{
    double lower[ENTRIES], work[ENTRIES];
    for (int e = 0; e < ENTRIES; e++) {
        lower[e] = e % P <= e / P ? root[e] / sqrt(freedom) : 0;
    }
    gsl_matrix_view l = gsl_matrix_view_array(lower, P, P), w = gsl_matrix_view_array(work, P, P),
                    out = gsl_matrix_view_array(precision, P, P);
    gsl_ran_wishart(rng, freedom, &l.matrix, &out.matrix, &w.matrix);
}

static means weigh_prior_draws(const reference_prior *prior, const prc_hidden *hidden)
{
    prc_random random;
    prc_random_seed(&random, 9);
    const gsl_rng rng = prc_random_gsl(&random);
    means sums = {0};
    double total = 0;
    for (int d = 0; d < 2000000; d++) {
        double m[ENTRIES], background[ENTRIES], precision[ENTRIES], log_det;
        double weight = reference_draw(prior, P, &rng, m);
        if (!draw_background(&rng, hidden, prior->unit, background)) {
            continue;
        }
        for (int e = 0; e < ENTRIES; e++) {
            m[e] -= e / P == e % P ? 0 : background[e];
        }
        const double spare = pow(10.0 * ROWS * P, gsl_rng_uniform(&rng));
        if (!prc_matrix_cholesky(P, m, NULL)) {
            continue;
        }
        draw_wishart(&rng, P + spare, m, precision);
        assert_true(prc_matrix_cholesky(P, memcpy(m, precision, sizeof m), &log_det));
        weight *= exp((ROWS * log_det - prc_matrix_trace_product(P, SCATTER, precision)) / 2);
        total += weight;
        sums.log_freedom += weight * log(spare);
        for (int e = 0; e < ENTRIES; e++) {
            sums.precision[e] += weight * precision[e];
            sums.background[e] += weight * squeeze(background[e]);
        }
    }
    for (int e = 0; e < ENTRIES; e++) {
        sums.precision[e] /= total, sums.background[e] /= total;
    }
    sums.log_freedom /= total;
    return sums;
}

static means run_chain(const prc_target *target)
{
    enum { SWEEPS = 100000, EVERY = 5 };
    means found = {0};
    prc_chain *chain;
    assert_ok(prc_chain_new(&context, &pool, target, NULL, 0, 0, &chain));
    for (chain->stop = EVERY; chain->stop <= SWEEPS; chain->stop += EVERY) {
        assert_ok(prc_chain_resume(&context, &target->program, chain));
        double difference[ENTRIES];
        const prc_lane *lane = chain->lanes;
        prc_background_subtract(&lane->background, lane->precision, difference);
        for (int e = 0; e < ENTRIES; e++) {
            found.background[e] += squeeze(lane->precision[e] - difference[e]) * EVERY / SWEEPS;
        }
        found.log_freedom += log(lane->freedom - P) * EVERY / SWEEPS;
    }
    prc_posterior posterior;
    const prc_schedule schedule = {.chains = 2, .warmup = 200, .draws = 30000};
    assert_ok(prc_posterior_sample(&context, &pool, target, &schedule, &posterior));
    memcpy(found.precision, posterior.precision, sizeof found.precision);
    return found;
}

static void assert_matches_importance_sampling(prc_hidden hidden)
{
    const prc_group group = {.p = P,
                             .freedom = ROWS,
                             .n = ROWS,
                             .scatter = SCATTER,
                             .scale = NEW(double, P),
                             .hidden = hidden};
    double unit[P];
    prc_sparse_matrix guess;
    assert_true(prc_sparse_matrix_new(&pool, P, (size_t)P * PRC_MOST_NEIGHBOURS, &guess));
    assert_ok(prc_neighbours_select(&context, &group, &guess));
    for (int j = 0; j < P; j++) {
        unit[j] = sqrt(guess.diagonal[j]);
    }
    const reference_prior prior = {PRC_MODEL_MIXTURE, {NAN, NAN, NULL, NULL}, ROWS, unit};
    const means truth = weigh_prior_draws(&prior, &hidden);
    const means found =
        run_chain(&(prc_target){{&prc_mixture_model, NULL}, &prior.parameters, 1, &group, 5});
    for (int e = 0; e < ENTRIES; e++) {
        const int i = e / P * (P + 1), j = e % P * (P + 1);
        assert_near(found.precision[e], truth.precision[e],
                    0.03 * sqrt(truth.precision[i] * truth.precision[j]));
        assert_near(found.background[e], truth.background[e],
                    0.08 * sqrt(truth.background[i] * truth.background[j]));
    }
    assert_near(found.log_freedom, truth.log_freedom, 0.1);
}

TEST(one_factor_matches_importance_sampling)
{
    assert_matches_importance_sampling((prc_hidden){.drawn = 1, .misfit = true});
}

TEST(two_factors_match_importance_sampling)
{
    assert_matches_importance_sampling((prc_hidden){.drawn = 2, .misfit = true, .nuisance = 1});
}

RUN_TESTS(CASE(one_factor_matches_importance_sampling), CASE(two_factors_match_importance_sampling))
