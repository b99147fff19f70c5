/* `--weights`. bench/weights.R measures the rates themselves. */
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

#include "base/phrase.h"
#include "support/latent.h"
#include "support/tables.h"

static const char *const QUICK = "weights=w chains=2 warmup=50 draws=200 threads=1";

/* Given K = 1, the mean is normal about the weighted one, with the variance 1 / sum(w). */
TEST(the_mean_and_the_scatter_are_those_of_the_weighted_likelihood)
{
    enum { ROWS = 4, SWEEPS = 40000 };
    const double x[ROWS] = {1, -2, 0.5, 3};
    double weights[ROWS] = {0.5, 2, 1, 0.25}, total = 3.75, mean = 0, scatter = 0;
    prc_group *group = latent_group(ROWS, 1);
    memcpy(group->latent.residuals, x, sizeof x);
    group->latent.weights = weights;
    group->latent.predictors.blocks = 1;
    const prc_observation observation = latent_observation(group, &(double){1}, 1);
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        prc_latent_draw(&observation);
        mean += (x[0] - group->latent.residuals[0]) / SWEEPS;
        scatter += group->scatter[0] / SWEEPS;
    }
    assert_near(mean, -2.25 / total, 0.01);
    assert_near(scatter, 11 - 2.25 * 2.25 / total + 1, 0.03);
}

TEST(thresholds_are_the_quantiles_of_the_weighted_shares)
{
    precisio_value *table = table_of_chains(60, 2, 1);
    table_add_cycle(table, "item", "1|2|3|4");
    table_add_cycle(table, "w", "5|3|1|1");
    prc_dataset dataset;
    assert_ok(table_prepare(table, "weights=w no-checks", &dataset));
    const prc_interval *cuts = dataset.rows->intervals + 2 * PRC_LEVELS + PRC_MISSING + 1;
    /* They are fixed but for a shift and a scale, and the first is the median. */
    assert_near((cuts[2].upper - cuts[0].upper) / (cuts[1].upper - cuts[0].upper),
                gsl_cdf_ugaussian_Pinv(0.9) / gsl_cdf_ugaussian_Pinv(0.8), 1e-9);
}

/* Two chains of four, of which a row is five times as likely to be kept if v1 and v5 agree. */
static precisio_value *survey(int rows, double unit)
{
    const precisio_value *population = table_of_chains(5 * rows, 8, 2);
    precisio_value *table = table_of_chains(rows, 8, 3);
    double *weights = table_add_numbers(table, "w");
    for (int i = 0, kept = 0; kept < rows; i++) {
        const bool agree = table_column(population, 0)[i] * table_column(population, 4)[i] > 0;
        for (int j = 0; j < 8; j++) {
            table_column(table, j)[kept] = table_column(population, j)[i];
        }
        weights[kept] = unit * (agree ? 1 : 5);
        kept += agree || i % 5 == 0;
    }
    return table;
}

TEST(the_network_and_the_kept_model_are_the_population_s)
{
    enum { ROWS = 1500 };
    const precisio_value *table = survey(ROWS, 1);
    const precisio_value *result = test_run("network", table, QUICK);
    assert_near(test_at(result, "summary/edges")->numbers[0], 6, 0);
    assert_near(test_at(result, "network")->numbers[4], 0, 0);
    assert_string_equal(test_at(result, "columns/role")->texts[8], "weight");
    assert_between(test_at(result, "summary/effective_n")->numbers[0], 0.45 * ROWS, 0.56 * ROWS);
    assert_near(test_at(result, "model/mean")->numbers[0],
                gsl_stats_wmean(table_column(table, 8), 1, table_column(table, 0), 1, ROWS), 1e-9);
    result = test_run("network", table, "drop=w chains=2 warmup=50 draws=200 threads=1");
    assert_between(test_at(result, "network")->numbers[4], 0.25, 0.5);
}

TEST(the_weights_units_change_nothing_and_equal_ones_lose_no_row)
{
    const precisio_value *one = test_at(test_run("network", survey(200, 1), QUICK), "network");
    const precisio_value *two = test_at(test_run("network", survey(200, 1024), QUICK), "network");
    assert_memory_equal(one->numbers, two->numbers, one->count * sizeof(double));
    precisio_value *table = table_of_chains(80, 4, 4);
    table_add_cycle(table, "w", "7");
    assert_near(test_at(test_run("network", table, QUICK), "summary/effective_n")->numbers[0], 80,
                1e-9);
}

TEST(groups_that_differ_only_in_their_designs_are_alike)
{
    enum { ROWS = 1200 };
    precisio_value *table = survey(ROWS, 1);
    const precisio_value *plain = table_of_chains(ROWS, 8, 5);
    for (int i = 0; i < ROWS; i += 2) {
        for (int j = 0; j <= 8; j++) {
            table_column(table, j)[i] = j < 8 ? table_column(plain, j)[i] : 1;
        }
    }
    table_add_cycle(table, "g", "a|b");
    const char *const test = "group=g shuffles=99 chains=2 warmup=30 draws=50 threads=1";
    const precisio_value *weighted =
        test_run("compare", table, prc_phrase(&pool, "%s weights=w", test));
    const precisio_value *unweighted =
        test_run("compare", table, prc_phrase(&pool, "%s drop=w", test));
    assert_between(test_at(weighted, "summary/p_value")->numbers[0], 0.05, 1);
    assert_between(test_at(unweighted, "summary/p_value")->numbers[0], 0, 0.01);
}

TEST(rows_without_a_weight_are_named_and_bad_weights_are_refused)
{
    prc_dataset dataset;
    precisio_value *table = table_of_chains(40, 3, 6);
    table_add_cycle(table, "w", "1.5|2|0|3|NA");
    table_add_cycle(table, "minus", "1.5|-2");
    table_add_cycle(table, "word", "1.5|2|high");
    table_add_cycle(table, "Sampling weight", "1.5|2.5|0.1|3.2");
    assert_ok(table_prepare(table, "drop=w,minus,word", &dataset));
    assert_true(dataset.p == 3 && table_noted("--weights would apply: 'Sampling weight'"));
    assert_ok(table_prepare(table, "weights=w drop=minus,word", &dataset));
    assert_int_equal(dataset.table_rows, 24);
    assert_true(table_noted("16 rows with no weight in 'w'"));
    assert_refused(table_prepare(table, "weights=minus", &dataset), "'-2' is no weight");
    assert_refused(table_prepare(table, "weights=word", &dataset), "'high' is no weight");
    table_add_numbers(table, "one")[0] = 1e6;
    for (int i = 1; i < 40; i++) {
        table_column(table, 7)[i] = 1;
    }
    assert_refused(table_prepare(table, "weights=one drop=w,minus,word", &dataset), "trim");
}

RUN_TESTS(CASE(the_mean_and_the_scatter_are_those_of_the_weighted_likelihood),
          CASE(thresholds_are_the_quantiles_of_the_weighted_shares),
          CASE(the_network_and_the_kept_model_are_the_population_s),
          CASE(the_weights_units_change_nothing_and_equal_ones_lose_no_row),
          CASE(groups_that_differ_only_in_their_designs_are_alike),
          CASE(rows_without_a_weight_are_named_and_bad_weights_are_refused))
