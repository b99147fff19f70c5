#include "base/value.h"
#include "support/check.h"

static const char *const NAMES[] = {"a", "b", "c"};
static const double S[] = {2, 0.8, 0.5, 0.8, 1, 0.3, 0.5, 0.3, 3};
static const double OTHER[] = {1, -0.2, 0.1, -0.2, 2, 0.6, 0.1, 0.6, 1};

static precisio_value *list_of(int count, const double *const *matrices)
{
    precisio_value *list = test_keep(precisio_value_new(PRECISIO_LIST));
    for (int k = 0; k < count; k++) {
        prc_value_add_matrix(list, NULL, 3, matrices[k], NAMES);
    }
    return list;
}

static precisio_value *matrix_of(const double *numbers)
{
    return list_of(1, &numbers)->items[0];
}

static precisio_status solve(const precisio_value *input, const char *words, const char *option,
                             const precisio_value *value, precisio_value **result)
{
    precisio_value *options = test_options(words), *made = NULL;
    precisio_value_add_copy(options, option, value);
    const precisio_status status =
        precisio_run("solve", input, options, NULL, &made, context.error);
    if (made && result) {
        *result = test_keep(made);
    } else {
        precisio_value_free(made);
    }
    return status;
}

static const double *precision_of(const precisio_value *result, int condition)
{
    return test_at(result, "precision")->items[condition]->numbers;
}

/* With c apart, the covariance of a and b shrinks by lambda / n. */
TEST(the_lasso_has_its_closed_form)
{
    const precisio_value *result = test_run("solve", matrix_of(S), "lambda=1.2 weights=2");
    const double *precision = test_at(result, "precision")->numbers, det = 2 - 0.2 * 0.2;
    const double expected[] = {1 / det, -0.2 / det, 0, -0.2 / det, 2 / det, 0, 0, 0, 1.0 / 3};
    for (int at = 0; at < 9; at++) {
        assert_near(precision[at], expected[at], expected[at] == 0 ? 0 : 1e-9);
    }
    assert_near(test_at(result, "summary/objective")->numbers[0], 2 * (3 + log(3 * det)), 1e-9);
    assert_int_equal(test_at(result, "summary/edges")->numbers[0], 1);
    assert_string_equal(test_at(result, "edges/target")->texts[0], "b");
    assert_true(test_at(result, "summary/converged")->numbers[0]);
}

TEST(the_diagonal_is_penalised_only_on_request)
{
    const precisio_value *result = test_run("solve", matrix_of(S), "lambda=1 penalize-diagonal");
    assert_near(test_at(result, "precision")->numbers[8], 1.0 / 4, 1e-12);
    assert_near(test_at(test_run("solve", matrix_of(S), "lambda=inf"), "precision")->numbers[8],
                1.0 / 3, 1e-12);
}

TEST(a_pattern_holds_zeros_whatever_its_diagonal)
{
    precisio_value *result = NULL;
    const double chain[] = {0, 1, 0, 1, 0, 1, 0, 1, 0};
    assert_ok(solve(matrix_of(S), "", "pattern", matrix_of(chain), &result));
    assert_true(test_at(result, "precision")->numbers[2] == 0);
    assert_near(test_at(result, "precision")->numbers[1], -0.8 / (2 - 0.64), 1e-6);
}

TEST(a_table_counts_as_a_matrix)
{
    precisio_value *table = test_keep(precisio_value_new(PRECISIO_TABLE));
    for (int j = 0; j < 3; j++) {
        prc_value_add_vector(table, NAMES[j], PRECISIO_NUMBERS, 3, S + 3 * j);
    }
    const precisio_value *result = test_run("solve", table, "lambda=0.1");
    assert_memory_equal(
        test_at(result, "precision")->numbers,
        test_at(test_run("solve", matrix_of(S), "lambda=0.1"), "precision")->numbers, sizeof S);
    assert_string_equal(test_at(result, "nodes/name")->texts[2], "c");
}

TEST(pairs_are_listed_in_reading_order)
{
    precisio_value *result = NULL, *fuse = test_keep(precisio_value_new(PRECISIO_LIST));
    for (int pair = 0; pair < 6; pair++) { /* the third is 1-4 */
        precisio_value_add_number(fuse, NULL, PRECISIO_NUMBERS, pair == 2 ? INFINITY : 0);
    }
    assert_ok(solve(list_of(4, (const double *[]){S, S, OTHER, OTHER}), "", "fuse", fuse, &result));
    assert_memory_equal(precision_of(result, 0), precision_of(result, 3), sizeof S);
    assert_true(precision_of(result, 1)[1] < 0 && precision_of(result, 2)[1] > 0);
    assert_int_equal(test_at(result, "summary/differences")->numbers[0], 3);
    assert_string_equal(test_at(result, "summary/groups")->texts[3], "4");
}

TEST(bad_matrices_are_refused)
{
    const struct {
        int at;
        double value;
        const char *words;
    } faults[] = {{1, NAN, "row 'a', column 'b'"},
                  {5, INFINITY, "finite"},
                  {1, 0.7, "symmetric"},
                  {4, -1, "negative"},
                  {8, 0, "'c' has a variance of 0"},
                  {0, 1e200, "units"},
                  {4, 0.32, "no solution"}};
    for (size_t k = 0; k < sizeof faults / sizeof *faults; k++) {
        precisio_value *matrix = matrix_of(S);
        matrix->numbers[faults[k].at] = faults[k].value;
        assert_refused(test_try("solve", matrix, ""), faults[k].words);
    }
    precisio_value *list = list_of(1, (const double *[]){S});
    precisio_value *second =
        prc_value_add_matrix(list, NULL, 3, S, (const char *[]){"a", "c", "b"});
    assert_refused(test_try("solve", list, ""), "same order");
    precisio_value_set_text(second->labels, 1, "b");
    assert_refused(test_try("solve", second, ""), "two variables named 'b'");
    assert_refused(
        test_try("solve", precisio_value_add_view(list, NULL, 2, (size_t[]){2, 3}, S), ""),
        "square");
    assert_refused(test_try("solve", NULL, ""), "from 1 to 64");
}

TEST(bad_options_are_refused)
{
    const precisio_value *one = matrix_of(S), *two = list_of(2, (const double *[]){S, OTHER});
    const precisio_value *small = prc_value_add_matrix(list_of(0, NULL), NULL, 2, NULL, NULL);
    assert_refused(test_try("solve", two, "weights=1"), "one for each condition (2)");
    assert_refused(test_try("solve", two, "weights=1,0"), "--weights");
    assert_refused(test_try("solve", one, "fuse=1"), "two or more");
    assert_refused(test_try("solve", one, "pattern=1"), "square matrix");
    assert_refused(test_try("solve", one, "lambda=inf penalize-diagonal"), "diagonal");
    assert_refused(solve(one, "", "lambda", matrix_of(OTHER), NULL), "negative");
    assert_refused(solve(one, "", "lambda", small, NULL), "has 2 variables");
    assert_refused(solve(one, "", "lambda", two, NULL), "has 2 matrices");
    assert_refused(solve(one, "", "pattern", matrix_of((double[9]){0, 1}), NULL), "symmetric");
}

RUN_TESTS(CASE(the_lasso_has_its_closed_form), CASE(the_diagonal_is_penalised_only_on_request),
          CASE(a_pattern_holds_zeros_whatever_its_diagonal), CASE(a_table_counts_as_a_matrix),
          CASE(pairs_are_listed_in_reading_order), CASE(bad_matrices_are_refused),
          CASE(bad_options_are_refused))
