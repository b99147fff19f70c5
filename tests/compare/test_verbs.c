/* `compare` and `analyze` as a user meets them, on tables with a known answer. */
#include <stdio.h>

#include "base/matrix.h"
#include "base/random.h"
#include "base/value.h"
#include "support/check.h"

static const char *const CHANGED = "model=chain p=12 n=400 groups=2 removed=2 flipped=1";

static double number_at(const precisio_value *root, const char *path)
{
    return test_at(root, path)->numbers[0];
}

static const char *text_at(const precisio_value *table, const char *column, size_t row)
{
    return test_at(table, column)->texts[row];
}

/* Variables are named V1, V2, ... and groups g1, g2, ... */
static int index_at(const precisio_value *table, const char *column, size_t row)
{
    return (int)strtol(text_at(table, column, row) + 1, NULL, 10) - 1;
}

static size_t row_count(const precisio_value *table)
{
    return table->items[0]->count;
}

static double pcor_at(const precisio_value *result, int group, int i, int j)
{
    const precisio_value *matrix = test_at(result, "pcor")->items[group];
    return matrix->numbers[i * matrix->shape[0] + j];
}

/* The true or estimated difference that a row of `differences` is about. */
static double gap_at(const precisio_value *result, const precisio_value *table, size_t row)
{
    const int i = index_at(table, "source", row), j = index_at(table, "target", row);
    return pcor_at(result, index_at(table, "group_a", row), i, j) -
           pcor_at(result, index_at(table, "group_b", row), i, j);
}

static size_t count_true(const precisio_value *truth, const precisio_value *result)
{
    const precisio_value *table = test_at(result, "differences");
    size_t count = 0;
    for (size_t row = 0; row < row_count(table); row++) {
        count += gap_at(truth, table, row) != 0;
    }
    return count;
}

static bool mentions(const precisio_value *result, const char *path, const char *words)
{
    const precisio_value *texts = test_at(result, path);
    for (size_t k = 0; k < texts->count; k++) {
        if (strstr(texts->texts[k], words)) {
            return true;
        }
    }
    return false;
}

static precisio_value *run_on(const char *verb, const precisio_value *truth, const char *words)
{
    return test_run(verb, test_at(truth, "data"), words);
}

static void assert_same_numbers(const precisio_value *one, const precisio_value *two,
                                const char *path)
{
    assert_int_equal(test_at(one, path)->count, test_at(two, path)->count);
    assert_memory_equal(test_at(one, path)->numbers, test_at(two, path)->numbers,
                        test_at(one, path)->count * sizeof(double));
}

TEST(the_default_finds_the_differences_and_describes_them)
{
    const precisio_value *truth = test_run("simulate", NULL, CHANGED);
    const precisio_value *result = run_on("compare", truth, "group=group");
    const precisio_value *table = test_at(result, "differences");
    assert_int_equal(count_true(truth, result), 3);
    assert_int_equal(row_count(table), 3);
    assert_near(number_at(result, "summary/differences"), 3, 0);
    assert_near(number_at(result, "summary/p_value"), 0.001, 1e-12);
    for (size_t row = 0; row < 3; row++) {
        const double gap =
            test_at(table, "pcor_a")->numbers[row] - test_at(table, "pcor_b")->numbers[row];
        assert_near(gap, test_at(table, "difference")->numbers[row], 1e-12);
        assert_near(gap, gap_at(result, table, row), 0.05);
        assert_near(gap, gap_at(truth, table, row), 0.15);
        assert_between(gap, test_at(table, "lower")->numbers[row],
                       test_at(table, "upper")->numbers[row]);
        assert_between(test_at(table, "q_value")->numbers[row], 0.001, 0.1);
    }
}

TEST(an_edge_differs_exactly_when_its_estimates_do)
{
    const precisio_value *truth =
        test_run("simulate", NULL, "model=chain p=12 n=4000 groups=2 removed=2 flipped=1");
    const char *const methods[] = {"group=group", "group=group method=tied"};
    for (int m = 0; m < 2; m++) {
        const precisio_value *result = run_on("compare", truth, methods[m]);
        const precisio_value *edges = test_at(result, "edges");
        int same = 0;
        for (size_t row = 0; row < row_count(edges); row++) {
            const int i = index_at(edges, "source", row), j = index_at(edges, "target", row);
            const bool unequal = fabs(pcor_at(result, 0, i, j) - pcor_at(result, 1, i, j)) > 1e-12;
            assert_true(unequal == (strcmp(text_at(edges, "status", row), "differs") == 0));
            same +=
                pcor_at(truth, 0, i, j) != 0 && strcmp(text_at(edges, "status", row), "same") == 0;
        }
        assert_between(same, 12, 18);
    }
}

TEST(few_rows_leave_edges_undecided)
{
    const precisio_value *truth =
        test_run("simulate", NULL, "model=chain p=6 n=15 groups=2 strength=0.5");
    const precisio_value *edges = test_at(run_on("compare", truth, "group=group"), "edges");
    assert_true(row_count(edges) > 0);
    for (size_t row = 0; row < row_count(edges); row++) {
        if (test_at(edges, "weight")->numbers[row] < 0.65) {
            assert_string_equal(text_at(edges, "status", row), "undecided");
        }
    }
}

TEST(among_many_groups_only_the_pairs_that_differ_are_listed)
{
    const precisio_value *truth =
        test_run("simulate", NULL, "model=chain p=6 n=500 groups=6 flipped=1");
    const precisio_value *result = run_on("compare", truth, "group=group shuffles=19");
    const size_t real = row_count(test_at(truth, "differences"));
    assert_int_equal(count_true(truth, result), real);
    assert_between(number_at(result, "summary/differences"), real, 1.1 * real);
}

TEST(means_and_scales_change_nothing)
{
    precisio_value *truth = test_run("simulate", NULL, "model=chain p=8 n=200 groups=2");
    const precisio_value *before = run_on("compare", truth, "group=group");
    for (int j = 0; j < 8; j++) {
        double *column = test_at(truth, "data")->items[j]->numbers;
        for (int row = 200; row < 400; row++) {
            column[row] = column[row] * pow(3, j - 4) + 10 * j;
        }
    }
    const precisio_value *after = run_on("compare", truth, "group=group");
    assert_near(number_at(after, "summary/differences"), 0, 0);
    for (int j = 1; j < 8; j++) {
        assert_near(pcor_at(after, 1, j - 1, j), pcor_at(before, 1, j - 1, j), 0.02);
    }
}

/* The bounds are three standard errors above the nominal rates. */
TEST(p_values_are_uniform_at_six_rows_a_group)
{
    enum { RUNS = 150 };
    double tenth = 0, half = 0, any = 0;
    for (int seed = 1; seed <= RUNS; seed++) {
        char words[80];
        snprintf(words, sizeof words, "model=ar1 p=4 n=6 groups=2 seed=%d", seed);
        const precisio_value *truth = test_run("simulate", NULL, words);
        snprintf(words, sizeof words,
                 "group=group shuffles=19 chains=1 draws=200 threads=1 seed=%d", seed);
        const precisio_value *result = run_on("compare", truth, words);
        tenth += number_at(result, "summary/p_value") <= 0.1;
        half += number_at(result, "summary/p_value") <= 0.5;
        any += number_at(result, "summary/differences") > 0;
    }
    assert_between(tenth / RUNS, 0.01, 0.175);
    assert_between(half / RUNS, 0.3, 0.625);
    assert_between(any, 0, tenth);
}

TEST(threads_do_not_change_the_result)
{
    const char *const designs[] = {CHANGED, "model=chain p=8 n=30 groups=3 missing=0.03"};
    for (int d = 0; d < 2; d++) {
        const precisio_value *truth = test_run("simulate", NULL, designs[d]);
        const precisio_value *one = run_on("compare", truth, "group=group shuffles=40 threads=1");
        const precisio_value *seven = run_on("compare", truth, "group=group shuffles=40 threads=7");
        assert_same_numbers(one, seven, "summary/p_value");
        assert_same_numbers(one, seven, "summary/shuffles");
        assert_same_numbers(one, seven, "differences/q_value");
        assert_same_numbers(one, seven, "edges/pcor");
    }
}

TEST(too_few_shuffles_declare_nothing_and_none_give_no_p_value)
{
    const precisio_value *truth = test_run("simulate", NULL, CHANGED);
    const precisio_value *few = run_on("compare", truth, "group=group shuffles=4");
    assert_near(number_at(few, "summary/p_value"), 0.2, 1e-12);
    assert_int_equal(row_count(test_at(few, "differences")), 0);
    assert_true(mentions(few, "summary/findings", "at least 19 shuffles"));
    const precisio_value *none = run_on("compare", truth, "group=group shuffles=0");
    assert_true(isnan(number_at(none, "summary/p_value")));
    assert_int_equal(count_true(truth, none), 3);
}

/* Recomputes what the search says of its choice, and checks that no step did better. */
static void check_search(const precisio_value *result)
{
    const precisio_value *search = test_at(result, "search");
    const precisio_value *held = precisio_value_get(search, "zeros_held");
    const double differences = number_at(result, "summary/differences");
    int selected = 0;
    for (size_t row = 0; row < row_count(search); row++) {
        const bool inside = test_at(search, "fit")->numbers[row] >= number_at(search, "floor");
        const double count = test_at(search, "differences")->numbers[row];
        assert_true(inside == (test_at(search, "inside")->numbers[row] != 0));
        assert_true(!inside || (held && held->numbers[row] == 0) || count >= differences);
        if (test_at(search, "selected")->numbers[row] != 0) {
            selected++;
            assert_true(inside && count == differences);
            assert_near(test_at(search, "edges")->numbers[row], row_count(test_at(result, "edges")),
                        0);
        }
    }
    assert_int_equal(selected, 1);
}

TEST(the_searches_find_the_fewest_differences_in_the_envelope)
{
    const char *const methods[] = {"group=group method=fused", "group=group method=tied"};
    const precisio_value *changed =
        test_run("simulate", NULL, "model=chain p=12 n=400 groups=3 flipped=1");
    for (int m = 0; m < 2; m++) {
        const precisio_value *result = run_on("compare", changed, methods[m]);
        check_search(result);
        assert_int_equal(count_true(changed, result), row_count(test_at(changed, "differences")));
        assert_near(number_at(result, "summary/consensus"), 0, 0);
        assert_true(isnan(number_at(result, "summary/p_value")));
    }
}

TEST(copies_of_one_group_have_a_consensus)
{
    const char *const methods[] = {"group=group method=fused", "group=group method=tied"};
    precisio_value *truth = test_run("simulate", NULL, "model=chain p=7 n=100 groups=2");
    for (int j = 0; j < 7; j++) {
        double *column = test_at(truth, "data")->items[j]->numbers;
        memcpy(column + 100, column, 100 * sizeof(double));
    }
    for (int m = 0; m < 2; m++) {
        const precisio_value *result = run_on("compare", truth, methods[m]);
        check_search(result);
        assert_near(number_at(result, "summary/consensus"), 1, 0);
        assert_near(pcor_at(result, 0, 0, 1), pcor_at(result, 1, 0, 1), 1e-12);
        assert_between(pcor_at(result, 0, 0, 1), 0.1, 0.7);
    }
}

TEST(groups_that_cannot_be_compared_are_named)
{
    precisio_value *data =
        test_at(test_run("simulate", NULL, "model=chain p=4 n=20 groups=2"), "data");
    assert_refused(test_try("compare", data, ""), "--group");
    assert_refused(test_try("compare", data, "group=arm"), "arm");
    assert_refused(test_try("compare", data, "group=group where=group=g2"), "g2");
    precisio_value_set_text(test_at(data, "group"), 0, "lonely");
    assert_refused(test_try("compare", data, "group=group"), "lonely");
    precisio_value_set_text(test_at(data, "group"), 0, "g1");
    memset(test_at(data, "V3")->numbers, 0, 20 * sizeof(double));
    assert_true(
        mentions(test_run("compare", data, "group=group shuffles=0"), "summary/notes", "V3"));
}

TEST(analyze_gives_what_its_parts_give)
{
    const precisio_value *two =
        test_run("simulate", NULL, "model=chain p=12 n=300 blocks=2 groups=2");
    const precisio_value *whole = run_on("analyze", two, "group=group shuffles=19");
    const precisio_value *part = run_on("compare", two, "group=group shuffles=19");
    assert_same_numbers(whole, part, "summary/p_value");
    assert_same_numbers(whole, part, "edges/pcor");
    assert_same_numbers(whole, two, "nodes/block");
    assert_true(row_count(test_at(whole, "path")) > 0);

    const precisio_value *one = test_run("simulate", NULL, "model=chain p=12 n=300 blocks=2");
    whole = run_on("analyze", one, "");
    assert_null(precisio_value_get(whole, "differences"));
    assert_same_numbers(whole, run_on("network", one, ""), "edges/pcor");
    assert_same_numbers(whole, run_on("blocks", one, ""), "nodes/block");
}

RUN_TESTS(CASE(the_default_finds_the_differences_and_describes_them),
          CASE(an_edge_differs_exactly_when_its_estimates_do), CASE(few_rows_leave_edges_undecided),
          CASE(among_many_groups_only_the_pairs_that_differ_are_listed),
          CASE(means_and_scales_change_nothing), CASE(p_values_are_uniform_at_six_rows_a_group),
          CASE(threads_do_not_change_the_result),
          CASE(too_few_shuffles_declare_nothing_and_none_give_no_p_value),
          CASE(the_searches_find_the_fewest_differences_in_the_envelope),
          CASE(copies_of_one_group_have_a_consensus),
          CASE(groups_that_cannot_be_compared_are_named), CASE(analyze_gives_what_its_parts_give))
