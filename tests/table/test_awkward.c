/* Each awkward kind of table, from end to end under default settings. */
#include "support/tables.h"

enum { ROWS = 250, P = 12, EDGES = 9 };

/* Checks that the chains' edges are found, with at most `others` more. */
static const precisio_value *check_chains(const precisio_value *table, const char *options,
                                          int lost, int others)
{
    const precisio_value *result = test_run("network", table, options);
    const precisio_value *sources = test_at(result, "edges/source"),
                         *targets = test_at(result, "edges/target");
    int found = 0;
    for (size_t k = 0; k < sources->count; k++) {
        const long a = strtol(sources->texts[k] + 1, NULL, 10) - 1,
                   b = strtol(targets->texts[k] + 1, NULL, 10) - 1;
        found += labs(a - b) == 1 && a / 4 == b / 4;
    }
    assert_between(found, EDGES - lost, EDGES);
    assert_between((int)sources->count - found, 0, others);
    assert_true(test_at(result, "summary/converged")->numbers[0]);
    assert_int_equal(test_at(result, "summary/n")->numbers[0], ROWS);
    assert_int_equal(test_at(result, "summary/p")->numbers[0], P);
    return result;
}

static double *cell(const precisio_value *table, int k)
{
    return &table_column(table, k % P)[k / P];
}

TEST(units_offsets_and_labels_leave_the_estimate_alone)
{
    precisio_value *table = table_of_chains(ROWS, P, 1);
    const precisio_value *clean = test_at(check_chains(table, "hidden=0", 0, 1), "pcor");
    for (int k = 0; k < ROWS * P; k++) {
        *cell(table, k) = (*cell(table, k) + 1000 * (k % P)) * pow(1000, k % P - 6);
    }
    table_add_cycle(table, "constant", "7");
    table_add_cycle(table, "sex", "0|1");
    const precisio_value *moved = test_at(check_chains(table, "hidden=0", 0, 1), "pcor");
    check_chains(table, "", 0, 1);
    for (int k = 0; k < P * P; k++) {
        assert_near(moved->numbers[k], clean->numbers[k], 1e-6);
    }
}

TEST(an_outlying_row_joins_nothing)
{
    precisio_value *table = table_of_chains(ROWS, P, 2);
    for (int j = 0; j < P; j++) {
        table_column(table, j)[30] += 25;
    }
    check_chains(table, "", 0, 2);
}

TEST(no_row_need_be_complete)
{
    precisio_value *table = table_of_chains(ROWS, P, 3);
    prc_random random;
    prc_random_seed(&random, 1);
    for (int k = 0; k < 2 * ROWS; k++) {
        table_column(table, prc_random_index(&random, P))[k / 2] = -99;
    }
    assert_refused(test_try("network", table, ""), "--na=-99");
    check_chains(table, "na=-99", 0, 2);
}

TEST(skew_hides_nothing)
{
    precisio_value *table = table_of_chains(ROWS, P, 4);
    for (int k = 0; k < ROWS * P; k++) {
        *cell(table, k) = exp(2 * *cell(table, k));
    }
    check_chains(table, "", 0, 2);
}

TEST(a_constant_sum_joins_nothing)
{
    precisio_value *table = table_of_chains(ROWS, P, 5);
    for (int i = 0; i < ROWS; i++) {
        double sum = 0;
        for (int k = i * P; k < (i + 1) * P; k++) {
            sum += *cell(table, k) = exp(*cell(table, k));
        }
        for (int k = i * P; k < (i + 1) * P; k++) {
            *cell(table, k) /= sum;
        }
    }
    check_chains(table, "", 1, 2);
}

TEST(centred_log_ratios_join_nothing)
{
    precisio_value *table = table_of_chains(ROWS, P, 5);
    for (int i = 0; i < ROWS; i++) {
        double mean = 0;
        for (int k = i * P; k < (i + 1) * P; k++) {
            mean += *cell(table, k) / P;
        }
        for (int k = i * P; k < (i + 1) * P; k++) {
            *cell(table, k) = round(1e5 * (*cell(table, k) - mean)) / 1e5;
        }
    }
    check_chains(table, "", 1, 2);
    for (int k = 0; k < ROWS * P; k++) {
        *cell(table, k) *= 1 + k % P;
    }
    assert_refused(test_try("network", table, ""), "Give them unscaled");
}

/* Most cells are clipped, and each row is then shifted by a little. */
TEST(a_floor_that_differs_by_row_joins_nothing)
{
    precisio_value *table = table_of_chains(ROWS, P, 8);
    for (int k = 0; k < ROWS * P; k++) {
        const int row = k / P;
        *cell(table, k) = fmax(*cell(table, k), 0.3) + 0.15 * sin(row);
    }
    check_chains(table, "", 0, 2);
}

TEST(dilution_and_a_limit_of_detection_join_nothing)
{
    precisio_value *table = table_of_chains(ROWS, P, 6);
    for (int k = 0; k < ROWS * P; k++) {
        const int row = k / P;
        const double amount = *cell(table, k) + sin(row);
        *cell(table, k) = amount < -1.5 ? 0 : exp(amount);
    }
    check_chains(table, "relative", 1, 2);
}

TEST(a_batch_effect_joins_nothing)
{
    precisio_value *table = table_of_chains(ROWS, P, 7);
    table_add_cycle(table, "batch", "1|2|3");
    for (int k = 0; k < ROWS * P; k++) {
        *cell(table, k) += k / P % 3 == 1 ? 3 : 0;
    }
    check_chains(table, "adjust=batch", 0, 2);
}

RUN_TESTS(CASE(units_offsets_and_labels_leave_the_estimate_alone),
          CASE(an_outlying_row_joins_nothing), CASE(no_row_need_be_complete),
          CASE(skew_hides_nothing), CASE(a_constant_sum_joins_nothing),
          CASE(centred_log_ratios_join_nothing), CASE(a_floor_that_differs_by_row_joins_nothing),
          CASE(dilution_and_a_limit_of_detection_join_nothing), CASE(a_batch_effect_joins_nothing))
