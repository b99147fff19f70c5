/* `plan`, and `simulate` from a result or a supplied network. */
#include <gsl/gsl_statistics_double.h>

#include "support/scratch.h"
#include "support/tables.h"

static precisio_value *network_of(const char *text)
{
    precisio_value *table;
    assert_ok(table_read(text, "", &table));
    return table;
}

TEST(edges_and_both_kinds_of_matrix_give_the_stated_correlation)
{
    const char *const forms[] = {"source,target,pcor\na,b,0.6\n", ",a,b\na,0,0.6\nb,0.6,0\n",
                                 "a,b\n4,-0.6\n-0.6,0.25\n"};
    for (int k = 0; k < 3; k++) {
        const precisio_value *made = test_run("simulate", network_of(forms[k]), "n=5000");
        const double *a = test_at(made, "data/a")->numbers, *b = test_at(made, "data/b")->numbers;
        assert_near(gsl_stats_correlation(a, 1, b, 1, 5000), 0.6, 0.03);
        assert_near(gsl_stats_sd(a, 1, 5000), k < 2 ? 1.25 : 0.625, 0.04);
    }
}

TEST(rows_from_a_result_have_its_categories_and_units)
{
    precisio_value *table = scratch_table("p=3 n=4000");
    for (int i = 0; i < 4000; i++) {
        table_column(table, 0)[i] =
            1 + (table_column(table, 0)[i] > 0) + (table_column(table, 0)[i] > 1);
        table_column(table, 1)[i] = 100 * exp(table_column(table, 1)[i]);
    }
    const precisio_value *fit = test_run("network", table, "chains=2 warmup=50 draws=100");
    const precisio_value *made = test_at(test_run("simulate", fit, "n=4000"), "data");
    double shares[3] = {0}, above = 0;
    for (int i = 0; i < 4000; i++) {
        const double x = table_column(made, 0)[i];
        assert_true(x == 1 || x == 2 || x == 3);
        shares[(int)x - 1] += 1.0 / 4000;
        above += (table_column(made, 1)[i] > 100 * M_E) / 4000.0;
    }
    assert_near(shares[0], 0.5, 0.05);
    assert_near(shares[2], 0.159, 0.04);
    assert_near(above, 0.159, 0.04);
}

/* By Fisher's z, the edge stands 1.3 and 6.9 standard errors from zero. */
TEST(sensitivity_and_power_rise_as_the_standard_errors_say)
{
    const precisio_value *made =
        test_run("plan", network_of("source,target,pcor,group\na,b,0.3,x\nb,c,0.3,y\n"),
                 "n=20,500 repeats=12");
    assert_between(test_at(made, "plan/sensitivity")->numbers[0], 0, 0.5);
    assert_between(test_at(made, "plan/sensitivity")->numbers[1], 0.95, 1);
    assert_between(test_at(made, "plan/false_discovery_rate")->numbers[1], 0, 0.15);
    assert_between(test_at(made, "plan/power")->numbers[0], 0, 0.5);
    assert_between(test_at(made, "plan/power")->numbers[1], 0.9, 1);
}

TEST(a_plan_is_the_same_on_any_number_of_threads)
{
    const precisio_value *truth = test_run("simulate", NULL, "p=5 strength=0.3");
    assert_memory_equal(
        test_at(test_run("plan", truth, "n=40,80 repeats=4 threads=1"), "plan/sensitivity")
            ->numbers,
        test_at(test_run("plan", truth, "n=40,80 repeats=4 threads=3"), "plan/sensitivity")
            ->numbers,
        2 * sizeof(double));
}

TEST(a_network_that_is_ambiguous_or_impossible_is_refused)
{
    const precisio_value *unit = network_of("a,b\n1,0.5\n0.5,1\n");
    assert_refused(test_try("simulate", unit, ""), "--matrix pcor");
    assert_refused(test_try("simulate", unit, "matrix=pcor p=5"), "-p would have no effect");
    assert_refused(test_try("plan", unit, "matrix=pcor"), "-n must give");
    assert_refused(test_try("plan", network_of("from,to,weight\na,b,0.9\nb,c,0.9\n"), "n=50"),
                   "not positive definite");
    assert_refused(test_try("plan", network_of("source,target,pcor\na,b,0.2\nb,a,0.3\n"), "n=50"),
                   "row 2");
}

RUN_TESTS(CASE(edges_and_both_kinds_of_matrix_give_the_stated_correlation),
          CASE(rows_from_a_result_have_its_categories_and_units),
          CASE(sensitivity_and_power_rise_as_the_standard_errors_say),
          CASE(a_plan_is_the_same_on_any_number_of_threads),
          CASE(a_network_that_is_ambiguous_or_impossible_is_refused))
