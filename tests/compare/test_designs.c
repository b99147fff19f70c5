/* `compare` on the designs of real studies. bench/calibration.R measures the rates themselves. */
#include <gsl/gsl_randist.h>

#include "base/phrase.h"
#include "base/value.h"
#include "support/tables.h"

enum { P = 8, WIDE_P = 404 };
static const char *const QUICK = "group=arm chains=2 warmup=30 draws=50 threads=1";

static double number_at(const precisio_value *root, const char *path)
{
    return test_at(root, path)->numbers[0];
}

static int count_texts(const precisio_value *root, const char *path, const char *words)
{
    const precisio_value *texts = test_at(root, path);
    int count = 0;
    for (size_t k = 0; k < texts->count; k++) {
        count += strstr(texts->texts[k], words) != NULL;
    }
    return count;
}

/* Rows go to the two arms in turn. */
static precisio_value *two_arms(int rows, uint64_t seed)
{
    precisio_value *table = table_of_chains(rows, P, seed);
    table_add_cycle(table, "arm", "x|y");
    return table;
}

static const precisio_value *compare(const precisio_value *table, const char *words)
{
    return test_run("compare", table, prc_phrase(&pool, "%s %s", QUICK, words));
}

static void add_subjects(precisio_value *table, int rows, int (*subject_of)(int))
{
    double *numbers = NEW(double, rows);
    for (int i = 0; i < rows; i++) {
        numbers[i] = subject_of(i);
    }
    table_add_spelled(table, "who", numbers, "s%g");
}

/* The mean of so many uniform p-values is above 0.25 but for one time in 300. */
static void assert_alike(precisio_value *(*make)(uint64_t seed), const char *words)
{
    enum { RUNS = 10 };
    double mean = 0, any = 0;
    for (uint64_t seed = 1; seed <= RUNS; seed++) {
        const precisio_value *result =
            compare(make(seed), prc_phrase(&pool, "shuffles=39 %s", words));
        mean += number_at(result, "summary/p_value") / RUNS;
        any += number_at(result, "summary/differences") > 0;
    }
    assert_between(mean, 0.25, 0.8);
    assert_between(any, 0, 2);
}

static precisio_value *items_with_other_means(uint64_t seed)
{
    enum { ROWS = 1100 }; /* enough to be shuffled in bundles */
    precisio_value *table = two_arms(ROWS, seed);
    for (int cell = 0; cell < ROWS * P; cell++) {
        double *x = table_column(table, cell / ROWS) + cell % ROWS;
        *x = fmin(fmax(floor(*x + 1.5 * (cell % 2)), 0), 3);
    }
    return table;
}

static precisio_value *counts_at_other_depths(uint64_t seed)
{
    enum { ROWS = 300 };
    precisio_value *table = two_arms(ROWS, seed);
    prc_random random;
    prc_random_seed(&random, seed + 100);
    const gsl_rng rng = prc_random_gsl(&random);
    for (int i = 0; i < ROWS; i++) {
        const double depth = prc_random_normal(&random) + (i % 2 ? 0.5 : 5);
        for (int j = 0; j < P; j++) {
            double *x = table_column(table, j) + i;
            *x = gsl_ran_poisson(&rng, exp(depth + 0.6 * *x + 0.3 * j));
        }
    }
    return table;
}

static int by_five_visits(int row)
{
    return row / 10 * 2 + row % 2;
}

static precisio_value *subjects_with_five_visits(uint64_t seed)
{
    enum { ROWS = 100 };
    precisio_value *table = two_arms(ROWS, seed);
    const precisio_value *means = table_of_chains(ROWS, P, seed + 100);
    for (int cell = 0; cell < ROWS * P; cell++) {
        table_column(table, cell / ROWS)[cell % ROWS] +=
            2 * table_column(means, cell / ROWS)[by_five_visits(cell % ROWS)];
    }
    add_subjects(table, ROWS, by_five_visits);
    return table;
}

TEST(other_item_means_are_no_difference)
{
    assert_alike(items_with_other_means, "");
}

TEST(other_depths_are_no_difference)
{
    assert_true(number_at(compare(counts_at_other_depths(1), "shuffles=0"), "summary/relative"));
    assert_alike(counts_at_other_depths, "");
}

TEST(repeated_visits_are_no_difference)
{
    assert_alike(subjects_with_five_visits, "subject=who");
}

static int by_pairs(int row)
{
    return row / 2;
}

TEST(pairing_shows_a_change_that_separate_groups_hide)
{
    enum { ROWS = 200 };
    precisio_value *table = two_arms(ROWS, 1);
    for (int i = 1; i < ROWS; i += 2) {
        for (int j = 0; j < P; j++) {
            double *x = table_column(table, j) + i;
            *x = x[-1] + 0.15 * *x;
        }
        table_column(table, 0)[i] += 0.2 * table_column(table, 1)[i];
    }
    assert_between(number_at(compare(table, ""), "summary/p_value"), 0.2, 1);
    add_subjects(table, ROWS, by_pairs);
    const precisio_value *paired = compare(table, "subject=who");
    assert_true(number_at(paired, "summary/paired"));
    assert_between(number_at(paired, "summary/p_value"), 0, 0.01);
}

TEST(same_means_within_the_limit_of_equivalence)
{
    const precisio_value *table = two_arms(4000, 2);
    const precisio_value *wide = compare(table, "shuffles=19");
    assert_between(count_texts(wide, "edges/status", "same"), 10, 16);
    assert_int_equal(
        count_texts(compare(table, "shuffles=19 equivalence=0.02"), "edges/status", "same"), 0);
    assert_int_equal(2 * test_at(wide, "contrasts/difference")->count,
                     test_at(wide, "edges/status")->count);
}

TEST(the_tests_say_where_to_look)
{
    enum { ROWS = 600 };
    precisio_value *table = two_arms(ROWS, 3);
    for (int i = 1; i < ROWS; i += 2) {
        table_column(table, 0)[i] *= -1;
    }
    const precisio_value *tests = test_at(compare(table, ""), "tests");
    assert_int_equal(count_texts(tests, "level", "network"), 2);
    assert_int_equal(count_texts(tests, "level", "module"), 2);
    assert_int_equal(count_texts(tests, "level", "variable"), P);
    const double *q = test_at(tests, "q_value")->numbers, *variables = q + 4;
    assert_between(q[0], 0, 0.002);
    assert_between(q[2], 0, 0.002);
    assert_between(q[3], 0.05, 1);
    for (int j = 0; j < P; j++) {
        assert_true(j < 2 ? variables[j] < 0.01 : j < 4 || variables[j] > 0.05);
    }
}

TEST(one_reversed_edge_shows_among_many_variables_and_few_rows)
{
    const precisio_value *truth =
        test_run("simulate", NULL, "model=chain p=80 n=45 strength=0.45 groups=2 flipped=1");
    const precisio_value *result =
        test_run("compare", test_at(truth, "data"), "group=group shuffles=99");
    assert_between(number_at(result, "summary/p_value"), 0, 0.02);
    assert_string_equal(test_at(result, "differences/source")->texts[0],
                        test_at(truth, "differences/source")->texts[0]);
}

static precisio_value *two_wide_arms(int rows, uint64_t seed)
{
    precisio_value *table = table_of_chains(rows, WIDE_P, seed);
    table_add_cycle(table, "arm", "x|y");
    return table;
}

TEST(one_reversed_edge_shows_in_a_wide_table)
{
    enum { ROWS = 160 };
    precisio_value *table = two_wide_arms(ROWS, 6);
    for (int i = 1; i < ROWS; i += 2) {
        table_column(table, 0)[i] *= -1;
    }
    const precisio_value *result = compare(table, "shuffles=39");
    assert_true(number_at(result, "summary/wide"));
    assert_between(number_at(result, "summary/p_value"), 0, 0.025);
    assert_string_equal(test_at(result, "differences/source")->texts[0], "v1");
    assert_string_equal(test_at(result, "differences/target")->texts[0], "v2");
}

/* Each factor takes a degree of freedom from the real groups, and hundreds of edges add that up. */
TEST(hidden_factors_are_no_difference_in_a_wide_table)
{
    enum { RUNS = 3 };
    double mean = 0;
    for (uint64_t seed = 1; seed <= RUNS; seed++) {
        const precisio_value *result =
            test_run("compare", two_wide_arms(80, seed),
                     "group=arm chains=1 warmup=10 draws=20 shuffles=19 hidden=8");
        mean += number_at(result, "summary/p_value") / RUNS;
    }
    assert_between(mean, 0.15, 1);
}

TEST(a_variable_that_one_group_lacks_keeps_its_edges_in_the_other)
{
    enum { ROWS = 400 };
    precisio_value *table = two_arms(ROWS, 4);
    for (int i = 1; i < ROWS; i += 2) {
        table_column(table, 0)[i] = 0;
    }
    const precisio_value *result = compare(table, "");
    assert_int_equal(count_texts(result, "edges/source", "v1"), 1);
    assert_int_equal(count_texts(result, "contrasts/source", "v1"), 0);
    assert_near(number_at(result, "summary/differences"), 0, 0);
}

TEST(the_searches_say_what_shuffled_labels_give)
{
    const char *const methods[] = {"method=fused", "method=tied"};
    precisio_value *table = two_arms(600, 5);
    for (int i = 1; i < 600; i += 2) {
        table_column(table, 0)[i] *= -1;
    }
    for (int m = 0; m < 2; m++) {
        const precisio_value *result = compare(table, methods[m]);
        assert_between(number_at(result, "summary/shuffled_differences"), 0,
                       number_at(result, "summary/differences") - 0.3);
        assert_int_equal(count_texts(result, "summary/findings", "With shuffled group labels"), 1);
    }
}

RUN_TESTS(CASE(other_item_means_are_no_difference), CASE(other_depths_are_no_difference),
          CASE(repeated_visits_are_no_difference),
          CASE(pairing_shows_a_change_that_separate_groups_hide),
          CASE(same_means_within_the_limit_of_equivalence), CASE(the_tests_say_where_to_look),
          CASE(one_reversed_edge_shows_among_many_variables_and_few_rows),
          CASE(one_reversed_edge_shows_in_a_wide_table),
          CASE(hidden_factors_are_no_difference_in_a_wide_table),
          CASE(a_variable_that_one_group_lacks_keeps_its_edges_in_the_other),
          CASE(the_searches_say_what_shuffled_labels_give))
