/* The envelope and the rules, checked from a result's own draws with plain linear algebra. */
#include "support/check.h"

#include <stdio.h>

#include "base/matrix.h"
#include "base/quantile.h"
#include "base/random.h"
#include "base/value.h"
#include "sampler/posterior.h"
#include "solver/solver.h"

enum { P = 9 };

static const char *const RULES[] = {"credible", "pcor", "ratio", "lasso"};

static precisio_value *table_of(const char *design)
{
    return test_at(test_run("simulate", NULL, design), "data");
}

typedef struct envelope {
    double covariance[P * P], best, floor, spread;
} envelope;

static envelope envelope_of(const precisio_value *draws)
{
    const int count = (int)(draws->count / prc_square(P));
    double *sigmas = NEW(double, draws->count), *fits = NEW(double, count), gamma[P * P], log_det;
    envelope e = {0};
    for (int d = 0; d < count; d++) {
        assert_true(prc_matrix_invert(P, draws->numbers + d * P * P, sigmas + d * P * P, NULL));
        for (int k = 0; k < P * P; k++) {
            e.covariance[k] += sigmas[d * P * P + k] / count;
        }
    }
    assert_true(prc_matrix_invert(P, e.covariance, gamma, &log_det));
    e.best = -log_det - P;
    for (int d = 0; d < count; d++) {
        fits[d] = -log_det - prc_matrix_trace_product(P, sigmas + d * P * P, gamma);
        e.spread += (fits[d] - e.best) * (fits[d] - e.best) / count;
    }
    e.spread = sqrt(e.spread);
    e.floor = prc_quantile(count, fits, 0.05);
    return e;
}

static double fit_of(const envelope *e, const double *precision)
{
    double inverse[P * P], log_det;
    assert_true(prc_matrix_invert(P, precision, inverse, &log_det));
    return log_det - prc_matrix_trace_product(P, e->covariance, precision);
}

/* The refit is optimal when its inverse equals the covariance on the diagonal and the edges. */
static void assert_refitted(const envelope *e, const double *precision)
{
    double inverse[P * P];
    assert_true(prc_matrix_invert(P, precision, inverse, NULL));
    for (int k = 0; k < P * P; k++) {
        if (precision[k] != 0) {
            assert_near(inverse[k], e->covariance[k], 1e-5 * e->covariance[0]);
        }
    }
}

/* The best fit with only the first `edges` of the result's ranking. */
static double fit_of_prefix(const envelope *e, const precisio_value *result, int edges)
{
    double penalty[P * P], precision[P * P], inverse[P * P];
    for (int k = 0; k < P * P; k++) {
        penalty[k] = k % (P + 1) ? INFINITY : 0;
    }
    for (int k = 0; k < edges; k++) {
        const int i = (int)test_at(result, "details/ranking/source")->numbers[k];
        const int j = (int)test_at(result, "details/ranking/target")->numbers[k];
        penalty[i * P + j] = penalty[j * P + i] = 0;
    }
    const prc_problem problem = {
        .p = P, .conditions = 1, .covariance = e->covariance, .lasso = penalty, .tolerance = 1e-9};
    assert_ok(prc_solve(&context, &problem,
                        &(prc_solution){.precision = precision, .covariance = inverse}));
    return fit_of(e, precision);
}

TEST(each_rule_gives_its_sparsest_graph_inside_the_envelope)
{
    double error = 0; /* of the floor: about 1% of the envelope's width, which is two spreads */
    for (int trial = 0; trial < 12; trial++) {
        char words[160];
        snprintf(words, sizeof words, "model=%s p=9 n=%d seed=%d", trial % 3 ? "ar2" : "full",
                 40 + 30 * trial, trial);
        const precisio_value *table = table_of(words);
        snprintf(words, sizeof words,
                 "prior=horseshoe draws=500 save-draws select=sparsest rule=%s", RULES[trial % 4]);
        const precisio_value *result = test_run("network", table, words);
        const envelope e = envelope_of(test_at(result, "draws"));
        const double *precision = test_at(result, "precision")->numbers;
        const double floor = test_at(result, "path/floor")->numbers[0];
        assert_near(test_at(result, "path/best")->numbers[0], e.best, 1e-8);
        error += fabs(floor - e.floor) / e.spread / 12;
        assert_near(fit_of(&e, test_at(result, "predictive_precision")->numbers), e.best, 1e-8);
        assert_refitted(&e, precision);
        assert_between(fit_of(&e, precision), floor, e.best);
        const int edges = (int)test_at(result, "summary/edges")->numbers[0];
        if (trial % 4 != 3) { /* the lasso's graphs are not nested */
            assert_near(fit_of_prefix(&e, result, edges), fit_of(&e, precision), 1e-7);
            assert_true(edges == 0 || fit_of_prefix(&e, result, edges - 1) < floor);
        }
    }
    assert_between(error, 0, 0.02);
}

TEST(given_draws_get_the_exact_envelope_and_the_same_graph)
{
    const precisio_value *own =
        test_run("network", table_of("model=chain p=9 n=300"), "draws=500 save-draws rule=all");
    precisio_value *options = test_options("rule=all"), *result;
    precisio_value_add_copy(options, "from-draws", test_at(own, "draws"));
    assert_ok(precisio_run("network", NULL, options, NULL, &result, context.error));
    test_keep(result);
    const envelope e = envelope_of(test_at(own, "draws"));
    assert_near(test_at(result, "path/floor")->numbers[0], e.floor, 1e-9);
    for (int k = 0; k < P * P; k++) {
        assert_near(test_at(result, "precision")->numbers[k], test_at(own, "precision")->numbers[k],
                    1e-4);
    }
    assert_string_equal(test_at(result, "nodes/name")->texts[8], "V9");
    assert_non_null(strstr(test_at(result, "summary/notes")->texts[0], "ratio rule was left out"));
}

static precisio_status try_draws(precisio_value *options)
{
    precisio_value *result;
    const precisio_status status =
        precisio_run("network", NULL, options, NULL, &result, context.error);
    precisio_value_free(result);
    return status;
}

TEST(bad_draws_are_refused_by_their_place)
{
    double numbers[] = {2, 1, 1, 2, 2, 0.5, 0.5, 2, 1, 3, 3, 1};
    precisio_value *options = test_options("");
    precisio_value_add_view(options, "from-draws", 3, (size_t[]){3, 2, 2}, numbers);
    assert_refused(try_draws(options), "draw 3 of chain 1 is not positive definite");
    numbers[5] = 0;
    assert_refused(try_draws(options), "draw 2 of chain 1 is not symmetric");
    numbers[0] = NAN;
    assert_refused(try_draws(options), "draw 1 of chain 1 has a missing");
    prc_value_add_texts(options, "names", 3, (const char *[]){"a", "b", "c"});
    assert_refused(try_draws(options), "--names has 3 names, but the draws have 2");
}

/* With all draws equal, the loss is chi-squared with n p degrees of freedom, over n. */
TEST(a_future_sample_widens_the_envelope_as_the_chi_squared_law_says)
{
    enum { DRAWS = 8000 };
    const double k[] = {2, 1, 0, 1, 3, -1, 0, -1, 1};
    double *numbers = NEW(double, 9 * DRAWS);
    for (int e = 0; e < 9 * DRAWS; e++) {
        numbers[e] = k[e % 9];
    }
    const char *const words[] = {"future-n=2", "future-n=20"};
    const double quantiles[] = {12.5916 / 2, 79.0819 / 20};
    for (int t = 0; t < 2; t++) {
        precisio_value *options = test_options(words[t]), *result;
        precisio_value_add_view(options, "from-draws", 3, (size_t[]){DRAWS, 3, 3}, numbers);
        assert_ok(precisio_run("network", NULL, options, NULL, &result, context.error));
        test_keep(result);
        const double width =
            test_at(result, "path/best")->numbers[0] - test_at(result, "path/floor")->numbers[0];
        assert_near(width, quantiles[t] - 3, 0.06 * (quantiles[t] - 3));
    }
}

TEST(the_default_adds_the_supported_edges_to_the_sparsest_graph)
{
    const precisio_value *table = table_of("model=ar2 p=9 n=120");
    const precisio_value *supported = test_run("network", table, "");
    const precisio_value *sparsest = test_run("network", table, "select=sparsest");
    for (int k = 0; k < P * P; k++) {
        assert_true(test_at(sparsest, "pcor")->numbers[k] == 0 ||
                    test_at(supported, "pcor")->numbers[k] != 0);
    }
    assert_true(test_at(supported, "summary/edges")->numbers[0] >
                test_at(sparsest, "summary/edges")->numbers[0]);
    const precisio_value *fit = test_at(supported, "path/fit");
    int selected = 0;
    for (size_t k = 0; k < fit->count; k++) {
        assert_true(k == 0 || fit->numbers[k] >= fit->numbers[k - 1] - 1e-9);
        selected += (int)test_at(supported, "path/selected")->numbers[k];
    }
    assert_int_equal(selected, 1);
}

RUN_TESTS(CASE(each_rule_gives_its_sparsest_graph_inside_the_envelope),
          CASE(given_draws_get_the_exact_envelope_and_the_same_graph),
          CASE(bad_draws_are_refused_by_their_place),
          CASE(a_future_sample_widens_the_envelope_as_the_chi_squared_law_says),
          CASE(the_default_adds_the_supported_edges_to_the_sparsest_graph))
