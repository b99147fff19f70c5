/* Centring, scaling, transforms and covariates. */
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

#include "observe/steps.h"
#include "support/tables.h"

enum { ROWS = 100 };
static prc_dataset dataset, expected;

TEST(the_scatter_matrix_holds_the_correlations)
{
    const precisio_value *table = table_of_chains(ROWS, 4, 1);
    const double *x = table_column(table, 0), *y = table_column(table, 2);
    assert_ok(table_prepare(table, "", &dataset));
    assert_true(dataset.groups->n == ROWS - 1);
    assert_near(dataset.groups->scatter[2], 99 * gsl_stats_correlation(x, 1, y, 1, ROWS), 1e-10);
    assert_near(dataset.groups->scale[2], gsl_stats_sd(y, 1, ROWS), 1e-12);
}

TEST(units_and_offsets_change_nothing)
{
    static const double UNITS[] = {1e150, 1e-150, 3, 1}, OFFSETS[] = {1e152, 0, -1e7, 1e8};
    precisio_value *table = table_of_chains(ROWS, 4, 1);
    table_column(table, 1)[5] = NAN;
    assert_ok(table_prepare(table, "", &expected));
    for (int k = 0; k < 4 * ROWS; k++) {
        double *x = &table_column(table, k % 4)[k / 4];
        *x = *x * UNITS[k % 4] + OFFSETS[k % 4];
    }
    assert_ok(table_prepare(table, "", &dataset));
    assert_near(table_distance(dataset.groups, expected.groups), 0, 1e-8);
    assert_near(dataset.groups->scale[1] * 1e150, expected.groups->scale[1], 1e-12);
    table_column(table, 0)[0] = 1e300;
    assert_refused(table_prepare(table, "", &dataset), "change its units");
}

TEST(auto_leaves_a_thousand_gaussian_columns_alone)
{
    static const int SIZES[] = {6, 9, 15, 25, 50, 200};
    for (size_t k = 0; k < sizeof SIZES / sizeof *SIZES; k++) {
        assert_ok(table_prepare(table_of_chains(SIZES[k], 1000, k), "", &dataset));
        assert_false(table_noted("Transformed"));
    }
}

TEST(auto_finds_skew_heavy_tails_and_one_wild_cell)
{
    precisio_value *table = table_of_chains(ROWS, 8, 1);
    for (int i = 0; i < ROWS; i++) {
        table_column(table, 0)[i] = exp(table_column(table, 0)[i]);
        table_column(table, 3)[i] = pow(table_column(table, 3)[i], 3);
    }
    table_column(table, 6)[40] = 12;
    assert_ok(table_prepare(table, "", &dataset));
    assert_true(table_noted("scores: 'v1', 'v4' and 'v7'."));
}

TEST(normal_scores_follow_the_ranks_and_share_ties)
{
    const double low = gsl_cdf_ugaussian_Pinv(0.625 / 5.25),
                 next = gsl_cdf_ugaussian_Pinv(1.625 / 5.25);
    const double scores[] = {-low, next / 2, low, NAN, next / 2, -next};
    double x[] = {1e9, -0.0, -2.5, NAN, 0.0, 1e-300};
    prc_ranker ranker;
    assert_true(prc_ranker_new(&pool, 6, &ranker));
    prc_ranker_score(&ranker, prc_ranker_sort(&ranker, 6, x), x);
    for (int i = 0; i < 6; i++) {
        assert_true(i == 3 ? isnan(x[i]) : fabs(x[i] - scores[i]) < 1e-14);
    }
}

static precisio_value *exponentiate(precisio_value *table, double dilution)
{
    for (size_t j = 0; j < table->count; j++) {
        for (int i = 0; i < ROWS; i++) {
            table_column(table, (int)j)[i] =
                exp(table_column(table, (int)j)[i] + dilution * sin(i));
        }
    }
    return table;
}

TEST(log_and_rank_undo_an_exponential)
{
    const precisio_value *plain = table_of_chains(ROWS, 4, 1);
    const precisio_value *raised = exponentiate(table_of_chains(ROWS, 4, 1), 0);
    assert_ok(table_prepare(plain, "", &expected));
    assert_ok(table_prepare(raised, "transform=log", &dataset));
    assert_near(table_distance(dataset.groups, expected.groups), 0, 1e-12);
    assert_ok(table_prepare(plain, "transform=rank", &expected));
    assert_ok(table_prepare(raised, "transform=rank", &dataset));
    assert_true(table_distance(dataset.groups, expected.groups) == 0);
    assert_refused(table_prepare(plain, "transform=log", &dataset), "no logarithm");
}

TEST(dilution_changes_nothing_in_relative_data)
{
    precisio_value *plain = exponentiate(table_of_chains(ROWS, 8, 1), 0);
    precisio_value *diluted = exponentiate(table_of_chains(ROWS, 8, 1), 3);
    table_column(plain, 2)[7] = table_column(diluted, 2)[7] = NAN;
    assert_ok(table_prepare(plain, "relative", &expected));
    assert_ok(table_prepare(diluted, "relative", &dataset));
    assert_near(table_distance(dataset.groups, expected.groups), 0, 1e-10);
}

TEST(one_covariate_leaves_the_partial_correlation)
{
    const precisio_value *table = table_of_chains(ROWS, 3, 1);
    double r[3];
    for (int j = 0; j < 3; j++) {
        r[j] = gsl_stats_correlation(table_column(table, j), 1, table_column(table, (j + 1) % 3), 1,
                                     ROWS);
    }
    assert_ok(table_prepare(table, "adjust=v2", &dataset));
    assert_true(dataset.groups->n == ROWS - 2);
    assert_near(dataset.groups->scatter[1] / (ROWS - 2),
                (r[2] - r[0] * r[1]) / sqrt((1 - r[0] * r[0]) * (1 - r[1] * r[1])), 1e-12);
}

TEST(categories_cost_their_rank_and_their_effects_vanish)
{
    precisio_value *table = table_of_chains(ROWS, 4, 1);
    table_add_cycle(table, "batch", "1|3|2|4");
    table_add_cycle(table, "half", "a|b");
    table_column(table, 1)[3] = NAN;
    assert_ok(table_prepare(table, "adjust=batch,half", &expected));
    assert_true(expected.groups->freedom == ROWS - 4);
    for (int k = 0; k < 4 * ROWS; k++) {
        table_column(table, k % 4)[k / 4] += k / 4 % 4 == 1 ? 50 : 0;
    }
    assert_ok(table_prepare(table, "adjust=batch,half", &dataset));
    assert_false(table_noted("Transformed"));
    assert_near(table_distance(dataset.groups, expected.groups), 0, 1e-7);
    assert_ok(table_prepare(table, "adjust=batch group=half", &dataset));
    assert_true(dataset.groups[1].freedom == 48);
}

TEST(covariates_may_not_use_up_a_variable_or_the_rows)
{
    precisio_value *table = table_of_chains(12, 3, 1);
    table_add_cycle(table, "who", "a|b|c|d|e|f|g|h|i|j|k");
    precisio_value_add_copy(table, "again", table->items[0]);
    assert_refused(table_prepare(table, "adjust=who drop=again no-transpose", &dataset),
                   "11 of the 12 rows");
    assert_refused(table_prepare(table, "adjust=again no-transpose", &dataset),
                   "nothing is left of column 'v1'");
}

RUN_TESTS(CASE(the_scatter_matrix_holds_the_correlations), CASE(units_and_offsets_change_nothing),
          CASE(auto_leaves_a_thousand_gaussian_columns_alone),
          CASE(auto_finds_skew_heavy_tails_and_one_wild_cell),
          CASE(normal_scores_follow_the_ranks_and_share_ties),
          CASE(log_and_rank_undo_an_exponential), CASE(dilution_changes_nothing_in_relative_data),
          CASE(one_covariate_leaves_the_partial_correlation),
          CASE(categories_cost_their_rank_and_their_effects_vanish),
          CASE(covariates_may_not_use_up_a_variable_or_the_rows))
