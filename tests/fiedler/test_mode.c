/* The mode against the paper's Figure 2 and against the density itself. */
#include "fiedler/reference.h"

#include <stdio.h>

#include "base/matrix.h"
#include "base/random.h"
#include "fiedler/mode.h"
#include "support/scratch.h"

static precisio_value *paper_table(int seed)
{
    char words[64];
    snprintf(words, sizeof words, "model=fiedler p=6 n=250 seed=%d", seed);
    return scratch_table(words);
}

static const double *estimate(const precisio_value *table, const char *options, double delta)
{
    char words[128];
    snprintf(words, sizeof words, "transform=none %s=%.17g", options, delta);
    return test_at(test_run("blocks", table, words), "precision")->numbers;
}

static int crossing(const double *precision)
{
    int count = 0;
    for (int e = 0; e < 9; e++) {
        count += precision[e / 3 * 6 + 3 + e % 3] != 0;
    }
    return count;
}

static double within(const double *precision)
{
    double sum = 0;
    for (int i = 0; i < 6; i++) {
        for (int j = i / 3 * 3; j < i; j++) {
            sum += precision[i * 6 + j];
        }
    }
    return sum;
}

static void blockwise_mle(const precisio_value *table, double *mle)
{
    for (int i = 0; i < 6; i++) {
        for (int j = 0; j < 6; j++) {
            const double *x = table->items[i]->numbers, *y = table->items[j]->numbers;
            double xy = 0, sum_x = 0, sum_y = 0;
            for (int r = 0; r < 250; r++) {
                xy += x[r] * y[r], sum_x += x[r], sum_y += y[r];
            }
            mle[i * 6 + j] = i / 3 == j / 3 ? (xy - sum_x * sum_y / 250) / 249 : 0;
        }
    }
    assert_true(prc_matrix_invert(6, mle, mle, NULL));
}

TEST(blocks_separate_at_delta_star_and_keep_their_entries)
{
    for (int seed = 1; seed <= 10; seed++) {
        const precisio_value *table = paper_table(seed);
        const double star =
            test_at(test_run("blocks", table, "transform=none blocks=2"), "summary/delta_star")
                ->numbers[0];
        assert_int_equal(crossing(estimate(table, "blocks=2 delta", 0)), 9);
        assert_true(crossing(estimate(table, "blocks=2 delta", 0.999 * star)) > 0);
        double mle[36];
        blockwise_mle(table, mle);
        for (int times = 1; times <= 100; times *= 10) {
            const double *precision = estimate(table, "blocks=2 delta", times * star);
            for (int e = 0; e < 36; e++) {
                assert_near(precision[e], mle[e], 0.03 * fabs(mle[e]));
            }
        }
    }
}

TEST(a_wrong_number_of_blocks_and_the_lasso_shrink_the_entries)
{
    const precisio_value *table = paper_table(1);
    const double right = within(estimate(table, "blocks=2 delta", 100));
    assert_between(within(estimate(table, "blocks=3 delta", 100)) / right, 0.3, 0.85);
    const double *lasso = estimate(table, "blocks=6 delta", 20);
    assert_between(within(lasso) / right, 0.3, 0.85);
    const double *same = estimate(table, "blocks=1 delta=0 within", 20);
    for (int e = 0; e < 36; e++) {
        assert_near(same[e], lasso[e], 1e-6);
    }
}

TEST(the_path_is_the_estimate_at_each_delta)
{
    const precisio_value *table = paper_table(2);
    const precisio_value *result = test_run("blocks", table, "transform=none path");
    const precisio_value *delta = test_at(result, "path/delta");
    const double *entries = test_at(result, "path/precision")->numbers;
    const double star = test_at(result, "summary/delta_star")->numbers[0];
    assert_true(delta->numbers[0] == 0 && delta->numbers[delta->count - 1] > star);
    for (size_t row = 0; row < delta->count;) {
        const double *cold = estimate(table, "blocks=2 delta", delta->numbers[row]);
        assert_int_equal(crossing(cold) == 0, delta->numbers[row] >= star);
        for (int i = 0; i < 6; i++) {
            for (int j = i + 1; j < 6; j++) {
                assert_near(entries[row], cold[i * 6 + j], 1e-6);
                row++;
            }
        }
    }
}

static double *random_scatter(prc_random *random, int p, int n)
{
    double *x = NEW(double, (n * p)), *scatter = NEW(double, (p * p));
    for (int cell = 0; cell < n * p; cell++) {
        x[cell] = prc_random_normal(random) + (cell % p % 3 ? 0.8 * x[cell - 1] : 0);
    }
    prc_matrix_scatter(n, p, x, scatter);
    return scatter;
}

static void assert_no_step_gains(const prc_mode_problem *problem, const double *delta,
                                 double *precision)
{
    const int p = problem->p;
    const double best =
        reference_density(p, problem->n, problem->scatter, problem->eta, delta, precision);
    for (int e = 0; e < 2 * p * p; e++) {
        const int i = e / 2 / p, j = e / 2 % p;
        const double kept = precision[i * p + j];
        precision[i * p + j] = precision[j * p + i] = kept + (e % 2 ? 1e-5 : -1e-5);
        assert_between(
            reference_density(p, problem->n, problem->scatter, problem->eta, delta, precision),
            -INFINITY, best + 1e-8);
        precision[i * p + j] = precision[j * p + i] = kept;
    }
}

/* Falling deltas, rising ones, and fewer rows than variables. */
TEST(no_small_step_improves_a_mode)
{
    prc_random random;
    prc_random_seed(&random, 7);
    for (int trial = 0; trial < 300; trial++) {
        const int p = 3 + trial % 5, n = trial % 4 ? 60 : 4, block[MOST] = {0};
        const prc_mode_problem problem = {p, n, random_scatter(&random, p, n), 1, 0};
        double delta[MOST] = {0};
        for (int l = p - 1; l > 0; l--) {
            delta[l] = trial % 3 == 0 ? (trial % 2 ? 0.1 : 0.02) * n * prc_random_uniform(&random)
                                      : (l < p - 1 ? delta[l + 1] : 0) +
                                            0.1 * n * prc_random_uniform(&random) / l;
        }
        prc_mode mode = {.precision = NEW(double, (p * p))};
        assert_ok(prc_mode_of_blocks(&context, &problem, block, 1e-9, &mode));
        assert_no_step_gains(&problem, (double[MOST]){0}, mode.precision);
        const double start = reference_density(p, n, problem.scatter, 1, delta, mode.precision);
        assert_ok(prc_mode_climb(&context, &problem, delta, &mode));
        assert_true(mode.converged);
        assert_true(reference_density(p, n, problem.scatter, 1, delta, mode.precision) >= start);
        assert_no_step_gains(&problem, delta, mode.precision);
    }
}

TEST(delta_star_holds_for_unequal_blocks_and_shrinkage_within)
{
    enum { P = 7 };
    const int block[P] = {0, 0, 0, 1, 1, 1, 2};
    prc_random random;
    prc_random_seed(&random, 9);
    for (int trial = 0; trial < 10; trial++) {
        const prc_mode_problem problem = {P, 200, random_scatter(&random, P, 200), 1, trial % 2};
        for (int above = 0; above < 2; above++) {
            prc_mode mode = {.precision = NEW(double, (P * P))};
            assert_ok(prc_mode_of_blocks(&context, &problem, block, 1e-9, &mode));
            const double star = prc_delta_star(&problem, mode.precision, block, NEW(int, P));
            double delta[P], across = 0;
            for (int l = 0; l < P; l++) {
                delta[l] = problem.within + (l == 1 || l == 2) * star * (above ? 1.001 : 0.999);
            }
            assert_ok(prc_mode_climb(&context, &problem, delta, &mode));
            for (int e = 0; e < P * P; e++) {
                across += block[e / P] != block[e % P] ? fabs(mode.precision[e]) : 0;
            }
            assert_int_equal(across == 0, above);
        }
    }
}

RUN_TESTS(CASE(blocks_separate_at_delta_star_and_keep_their_entries),
          CASE(a_wrong_number_of_blocks_and_the_lasso_shrink_the_entries),
          CASE(the_path_is_the_estimate_at_each_delta), CASE(no_small_step_improves_a_mode),
          CASE(delta_star_holds_for_unequal_blocks_and_shrinkage_within))
