/* `predict`, against laws whose densities, conditional means and best classifiers are known. */
#include <gsl/gsl_cdf.h>

#include "base/phrase.h"
#include "base/value.h"
#include "predict/scale.h"
#include "support/scratch.h"
#include "support/tables.h"

#define QUICK "chains=2 warmup=50 draws=100 "

/* The correlation of neighbours in the model ar1. */
static const double RHO = 0.7;

static precisio_value *pair_of(const precisio_value *fit, const precisio_value *table)
{
    precisio_value *input = test_keep(precisio_value_new(PRECISIO_LIST));
    precisio_value_add_copy(input, NULL, fit);
    precisio_value_add_copy(input, NULL, table);
    return input;
}

static precisio_value *predict(const precisio_value *fit, const precisio_value *table)
{
    return test_run("predict", pair_of(fit, table), "");
}

static double share_below(const precisio_value *numbers, double limit)
{
    double count = 0;
    for (size_t i = 0; i < numbers->count; i++) {
        count += numbers->numbers[i] < limit;
    }
    return count / (double)numbers->count;
}

static precisio_value *mapped(precisio_value *table, double (*map)(double))
{
    for (size_t j = 0; j < table->count; j++) {
        for (size_t i = 0; table->items[j]->numbers && i < table->items[j]->count; i++) {
            table->items[j]->numbers[i] = map(table->items[j]->numbers[i]);
        }
    }
    return table;
}

static double rating(double z)
{
    return z < -1 ? 1 : z > 2 ? 4 : round(z + 2);
}

static double floored(double z)
{
    return exp(z < -0.5 ? -0.5 : z);
}

TEST(a_skewed_table_has_its_true_density_in_its_own_units)
{
    const precisio_value *fit =
        test_run("network", mapped(scratch_table("p=5 n=30000"), exp), QUICK);
    precisio_value *rows = scratch_table("p=5 n=500 seed=2");
    double *truth = NEW(double, 500), error = 0;
    for (int i = 0; i < 500; i++) {
        for (int j = 0; j < 5; j++) {
            const double z = table_column(rows, j)[i], variance = j ? 1 - RHO * RHO : 1;
            const double gap = z - (j ? RHO * table_column(rows, j - 1)[i] : 0);
            truth[i] -= (gap * gap / variance + log(2 * M_PI * variance)) / 2 + z;
        }
    }
    const double *found = test_at(predict(fit, mapped(rows, exp)), "scores/log_density")->numbers;
    for (int i = 0; i < 500; i++) {
        error += fabs(found[i] - truth[i]) / 500;
    }
    assert_between(error, 0, 0.25);
}

TEST(p_values_are_uniform_and_intervals_cover_on_every_kind_of_margin)
{
    double (*const maps[])(double) = {sinh, exp, rating, floored};
    for (int k = 0; k < 4; k++) {
        const precisio_value *fit =
            test_run("network", mapped(scratch_table("p=12 n=1000"), maps[k]), QUICK);
        const precisio_value *whole = mapped(scratch_table("p=12 n=2000 seed=2"), maps[k]);
        const precisio_value *made =
            predict(fit, mapped(scratch_table("p=12 n=2000 seed=2 missing=0.1"), maps[k]));
        /* Four standard errors of a tail that is measured in 1,000 rows and met in 2,000. */
        assert_between(share_below(test_at(made, "scores/p_value"), 0.05), 0.017, 0.083);
        assert_between(share_below(test_at(made, "scores/p_value"), 0.5), 0.42, 0.58);
        const precisio_value *cells = test_at(made, "intervals/row");
        double covered = 0;
        for (size_t c = 0; c < cells->count; c++) {
            const double x = test_at(whole, test_at(made, "intervals/name")->texts[c])
                                 ->numbers[(int)cells->numbers[c] - 1];
            covered += x >= test_at(made, "intervals/lower")->numbers[c] &&
                       x <= test_at(made, "intervals/upper")->numbers[c];
        }
        assert_between(covered / (double)cells->count, 0.93, k < 2 ? 0.97 : 1);
    }
}

TEST(p_values_hold_where_there_are_more_variables_than_rows)
{
    const precisio_value *rows = scratch_table("model=chain p=60 n=400");
    double share = 0; /* 40 rows measure a tail only roughly, so it is the mean of four fits */
    for (int seed = 2; seed < 6; seed++) {
        const char *design = prc_phrase(&pool, "model=chain p=60 n=40 seed=%d", seed);
        const precisio_value *fit = test_run("network", scratch_table(design), QUICK);
        share += share_below(test_at(predict(fit, rows), "scores/p_value"), 0.05) / 4;
    }
    assert_between(share, 0.005, 0.15);
}

TEST(a_saved_table_gives_the_clean_one_s_cells)
{
    const precisio_value *fit = test_run("network", scratch_table("p=3 n=100"), QUICK);
    const char *const forms[] = {"V1,V2,V3\n-1.5,,2\n0.5,1,1\n1,2,0.25\n",
                                 "V3;V2;V1\nmg;mg;mg\n2;;-1,5\n1;1;0,5\n0,25;2;1\n",
                                 "name,a,b,c\nV1,-1.5,0.5,1\nV2,NA,1,2\nV3,2,1,0.25\n"};
    double filled[3];
    for (int k = 0; k < 3; k++) {
        precisio_value *rows;
        assert_ok(table_read(forms[k], "", &rows));
        const precisio_value *column = test_at(predict(fit, rows), "imputed/V2");
        filled[k] = column->numbers[column->count - 3];
        assert_near(filled[k], filled[0], 1e-12);
    }
}

TEST(a_cell_is_filled_with_its_conditional_mean_beside_its_covariates)
{
    precisio_value *table = scratch_table("p=3 n=16000"), *row;
    double *age = table_add_numbers(table, "age");
    table_add_cycle(table, "site", "north|south");
    for (int i = 0; i < 16000; i++) {
        age[i] = 20 + i * 37 % 501 / 10.0;
        table_column(table, 1)[i] += 0.1 * age[i] + 3 * (i % 2);
    }
    const precisio_value *fit = test_run("network", table, QUICK "adjust=age,site");
    assert_ok(table_read("SITE,v3,age,V2,V1\nSouth,2,60,,1\n", "", &row));
    const precisio_value *made = predict(fit, row);
    const double mean = 9 + 3 * RHO / (1 + RHO * RHO), variance = (1 - RHO * RHO) / (1 + RHO * RHO);
    assert_near(test_at(made, "imputed/V2")->numbers[0], mean, 0.08);
    assert_near(test_at(made, "intervals/upper")->numbers[0], mean + 1.96 * sqrt(variance), 0.1);
    assert_string_equal(test_at(made, "imputed/SITE")->texts[0], "South");
}

/* The groups differ only in their margins, which normal scores alone would erase. */
static precisio_value *shifted_groups(const char *words)
{
    precisio_value *table = scratch_table(words);
    for (size_t i = 0, n = table->items[0]->count; i < n / 2; i++) {
        table_column(table, 0)[i] += 2;
    }
    return mapped(table, exp);
}

TEST(groups_with_scales_of_their_own_are_told_apart_as_well_as_can_be)
{
    const precisio_value *fit =
        test_run("network", shifted_groups("model=noise p=4 n=2000 groups=2"), QUICK "group=group");
    const precisio_value *rows = shifted_groups("model=noise p=4 n=2000 groups=2 seed=2");
    const precisio_value *made = predict(fit, rows);
    double right = 0, claimed = 0;
    for (int i = 0; i < 4000; i++) {
        right += !strcmp(test_at(made, "scores/group")->texts[i], test_at(rows, "group")->texts[i]);
        claimed += test_at(made, "scores/probability")->numbers[i];
    }
    assert_near(right / 4000, gsl_cdf_ugaussian_P(1), 0.025);
    assert_near(claimed / 4000, right / 4000, 0.025);
}

TEST(only_the_ratios_of_relative_data_count)
{
    const precisio_value *fit =
        test_run("network", mapped(scratch_table("p=4 n=300"), exp), QUICK "relative");
    precisio_value *rows;
    assert_ok(table_read("V1,V2,V3,V4\n1,2,,3\n100,200,,300\n", "", &rows));
    const precisio_value *made = predict(fit, rows);
    const double *p_values = test_at(made, "scores/p_value")->numbers;
    const double *filled = test_at(made, "imputed/V3")->numbers;
    assert_near(p_values[1], p_values[0], 1e-3);
    assert_near(filled[1] / filled[0], 100, 0.1);
}

TEST(a_scale_s_density_integrates_to_one_and_its_inverse_undoes_it)
{
    prc_knot knots[] = {{.value = 1, .below = 0.02, .through = 0.02},
                        {.value = 2, .below = 0.6, .through = 0.6},
                        {.value = 9, .below = 0.95, .through = 0.95}};
    prc_scale scale = {.count = 3, .knots = knots};
    assert_true(prc_scale_finish(&scale));
    double mass = 0;
    for (int k = -5000; k < 100000; k++) {
        double log_slope = 0;
        const double x = (k + 0.5) / 500, z = prc_scale_score(&scale, x, &log_slope);
        mass += exp(log_slope - z * z / 2) / sqrt(2 * M_PI) / 500;
        assert_near(prc_scale_value(&scale, z), x, 1e-9);
    }
    assert_near(mass, 1, 1e-4);
}

TEST(a_folder_predicts_as_its_result_does_whatever_its_names)
{
    precisio_value *table = mapped(scratch_table("p=3 n=120"), exp), *read;
    table_add_cycle(table, "arm", "=1|01|a,\"b");
    table_add_cycle(table, "site", "-x|y");
    const precisio_value *fit = test_run("network", table, QUICK "group=arm adjust=site");
    scratch_enter();
    assert_ok(precisio_result_write(fit, "fit", context.error));
    assert_ok(precisio_read_result("fit", &read, context.error));
    assert_memory_equal(test_at(predict(test_keep(read), table), "scores/log_density")->numbers,
                        test_at(predict(fit, table), "scores/log_density")->numbers,
                        120 * sizeof(double));
    *test_at(read, "predictive_precision")->items[1]->labels->texts[0] = 'W';
    assert_refused(test_try("predict", pair_of(read, table), ""), "has been changed");
    scratch_put("fit/model-knots.csv", "group,name\n");
    assert_ok(precisio_read_result("fit", &read, context.error));
    assert_refused(test_try("predict", pair_of(test_keep(read), table), ""), "has been changed");
    assert_refused(precisio_read_result(".", &read, context.error), "not the folder of a result");
}

TEST(what_cannot_be_predicted_is_refused)
{
    const precisio_value *table = scratch_table("p=3 n=60");
    const precisio_value *fit = test_run("network", table, QUICK "na=-99");
    precisio_value *rows, *old = test_keep(precisio_value_new(PRECISIO_RECORD));
    assert_ok(table_read("V1,V2\n1,2\n", "", &rows));
    assert_refused(test_try("predict", pair_of(fit, rows), ""), "no column 'V3'");
    assert_ok(table_read("V1,V2,V3\n1,2,3\n1,oops,3\n", "", &rows));
    assert_refused(test_try("predict", pair_of(fit, rows), ""), "column 'V2': 'oops'");
    assert_ok(table_read("V1,V2,V3\n1,-99,3\n", "", &rows));
    assert_int_equal(test_at(predict(fit, rows), "intervals/row")->count, 1);
    precisio_value_add_copy(old, "summary", test_at(fit, "summary"));
    assert_refused(test_try("predict", pair_of(old, table), ""), "fit again");
    assert_refused(
        test_try("predict",
                 pair_of(test_run("network", table, QUICK "series prior=lasso hidden=1"), table),
                 ""),
        "of a series");
    assert_refused(test_try("predict", table, ""), "a result and then a table");
}

RUN_TESTS(CASE(a_skewed_table_has_its_true_density_in_its_own_units),
          CASE(p_values_are_uniform_and_intervals_cover_on_every_kind_of_margin),
          CASE(p_values_hold_where_there_are_more_variables_than_rows),
          CASE(a_saved_table_gives_the_clean_one_s_cells),
          CASE(a_cell_is_filled_with_its_conditional_mean_beside_its_covariates),
          CASE(groups_with_scales_of_their_own_are_told_apart_as_well_as_can_be),
          CASE(only_the_ratios_of_relative_data_count),
          CASE(a_scale_s_density_integrates_to_one_and_its_inverse_undoes_it),
          CASE(a_folder_predicts_as_its_result_does_whatever_its_names),
          CASE(what_cannot_be_predicted_is_refused))
