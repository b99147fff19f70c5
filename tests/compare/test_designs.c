/* `compare` on the designs of real studies. bench/calibration.R measures the rates themselves. */
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>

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

/* But for one time in 300, the mean of so many uniform p-values is above 0.25, and that of the
 * larger of two is below 0.87. */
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
    assert_between(mean, 0.25, 0.87);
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

/* Amounts in few rows, of which one or two carry every variable. */
static precisio_value *skewed_rows(uint64_t seed)
{
    enum { ROWS = 26 };
    precisio_value *table = two_arms(ROWS, seed);
    const double *sizes = table_column(table_of_chains(ROWS, P, seed + 100), 0);
    for (int cell = 0; cell < ROWS * P; cell++) {
        double *x = table_column(table, cell / ROWS) + cell % ROWS;
        *x = exp(0.2 * *x + 1.5 * sizes[cell % ROWS]);
    }
    return table;
}

TEST(random_halves_of_skewed_rows_are_alike)
{
    assert_alike(skewed_rows, "no-checks");
}

static precisio_value *weak_factors_of_each_arm(uint64_t seed)
{
    enum { ROWS = 200, MANY = 40 };
    precisio_value *table = table_of_chains(ROWS, MANY, seed);
    double scores[ROWS], loadings[2 * MANY];
    prc_random random;
    prc_random_seed(&random, seed + 100);
    for (int f = 0; f < 2; f++) {
        prc_random_normals(&random, ROWS, scores);
        prc_random_normals(&random, sizeof loadings / sizeof *loadings, loadings);
        for (int cell = 0; cell < ROWS * MANY; cell++) {
            table_column(table, cell / ROWS)[cell % ROWS] +=
                0.3 * scores[cell % ROWS] * loadings[cell % 2 * MANY + cell / ROWS];
        }
    }
    table_add_cycle(table, "arm", "x|y");
    return table;
}

TEST(weak_factors_with_other_loadings_are_no_difference)
{
    assert_alike(weak_factors_of_each_arm, "");
}

TEST(columns_that_coincide_in_a_small_group_get_a_result)
{
    enum { ROWS = 22 };
    precisio_value *table = two_arms(ROWS, 7);
    for (int i = 1; i < ROWS; i += 2) {
        table_column(table, 1)[i] = table_column(table, 0)[i];
    }
    const precisio_value *pcor = test_at(compare(table, ""), "edges/pcor");
    assert_between(gsl_stats_max(pcor->numbers, 1, pcor->count), 0.99, 1);
}

TEST(groups_cut_from_the_sum_are_refused_and_distant_ones_are_not)
{
    enum { ROWS = 400 };
    precisio_value *cut = table_of_chains(ROWS, P, 8), *distant = two_arms(ROWS, 8);
    double sides[ROWS];
    for (int i = 0; i < ROWS; i++) {
        double sum = 0;
        for (int j = 0; j < P; j++) {
            sum += table_column(cut, j)[i];
            table_column(distant, j)[i] += 4 * (i % 2);
        }
        sides[i] = sum > 1;
    }
    table_add_spelled(cut, "arm", sides, "side%g");
    assert_refused(test_try("compare", cut, QUICK), "the sum of the variables decides");
    assert_between(number_at(compare(distant, ""), "summary/p_value"), 0.05, 1);
}

/* One edge changes by more from seed to seed, so that some tests pass and some do not. */
TEST(the_lists_follow_the_one_verdict)
{
    enum { ROWS = 200, RUNS = 8 };
    int passed = 0;
    for (int seed = 0; seed < RUNS; seed++) {
        precisio_value *table = two_arms(ROWS, 20 + seed);
        for (int i = 1; i < ROWS; i += 2) {
            table_column(table, 0)[i] -= 0.15 * seed * table_column(table, 1)[i];
        }
        const precisio_value *result = compare(table, "alpha=0.02 fdr=0.3 shuffles=99");
        const bool passes = number_at(result, "summary/p_value") <= 0.02;
        const double *q = test_at(result, "tests/q_value")->numbers;
        passed += passes;
        assert_int_equal(count_texts(result, "summary/findings", "networks differ"), passes);
        assert_int_equal(count_texts(result, "summary/findings", "As leads"),
                         number_at(result, "summary/differences") == 0);
        assert_true(passes || number_at(result, "summary/differences") == 0);
        assert_near(q[0], number_at(result, "summary/p_value"), 0);
        const precisio_value *signs = test_at(result, "differences/probability");
        for (size_t k = 0; k < signs->count; k++) {
            assert_between(signs->numbers[k], 0.7, 1);
        }
        q += test_at(result, "tests/q_value")->count - P;
        for (int j = 0; j < P; j++) {
            const char *name = prc_phrase(&pool, "v%d", j + 1);
            assert_int_equal(q[j] <= 0.3, count_texts(result, "differences/source", name) +
                                                  count_texts(result, "differences/target", name) >
                                              0);
        }
    }
    assert_between(passed, 2, RUNS - 2);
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
    assert_between(number_at(compare(table, "no-checks"), "summary/p_value"), 0.2, 1);
    assert_true(number_at(compare(table, ""), "summary/paired")); /* as near copies */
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
          CASE(repeated_visits_are_no_difference), CASE(random_halves_of_skewed_rows_are_alike),
          CASE(weak_factors_with_other_loadings_are_no_difference),
          CASE(columns_that_coincide_in_a_small_group_get_a_result),
          CASE(groups_cut_from_the_sum_are_refused_and_distant_ones_are_not),
          CASE(the_lists_follow_the_one_verdict),
          CASE(pairing_shows_a_change_that_separate_groups_hide),
          CASE(same_means_within_the_limit_of_equivalence), CASE(the_tests_say_where_to_look),
          CASE(one_reversed_edge_shows_among_many_variables_and_few_rows),
          CASE(one_reversed_edge_shows_in_a_wide_table),
          CASE(hidden_factors_are_no_difference_in_a_wide_table),
          CASE(a_variable_that_one_group_lacks_keeps_its_edges_in_the_other),
          CASE(the_searches_say_what_shuffled_labels_give))
