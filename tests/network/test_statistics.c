/* Absence, bridges and ranks, against the saved draws and against known truths. */
#include "base/value.h"
#include "network/worth.h"
#include "support/tables.h"

enum { P = 8, PAIRS = P * (P - 1) / 2 };

static const double *numbers(const precisio_value *result, const char *path)
{
    return test_at(result, path)->numbers;
}

static const char *text(const precisio_value *result, const char *path, size_t row)
{
    return test_at(result, path)->texts[row];
}

/* The variables are v1, v2, ... */
static int variable(const precisio_value *result, const char *path, size_t row)
{
    return (int)strtol(text(result, path, row) + 1, NULL, 10) - 1;
}

static double drawn_size(const double *precision, int i, int j)
{
    return fabs(precision[i * P + j]) / sqrt(precision[i * P + i] * precision[j * P + j]);
}

static int count_evidence(const precisio_value *result, const char *word)
{
    int count = 0;
    for (size_t row = 0; row < test_at(result, "pairs/evidence")->count; row++) {
        count += strcmp(text(result, "pairs/evidence", row), word) == 0;
    }
    return count;
}

TEST(pairs_are_absent_with_many_rows_and_undecided_with_few)
{
    const precisio_value *many = test_run("network", table_of_chains(2000, P, 1), "");
    assert_int_equal(test_at(many, "pairs/source")->count, PAIRS);
    assert_int_equal(count_evidence(many, "present"), *numbers(many, "summary/edges"));
    assert_in_range(count_evidence(many, "absent"), 16, PAIRS - 6);
    assert_int_equal(count_evidence(many, "absent"), *numbers(many, "summary/absent"));
    for (size_t row = 0; row < PAIRS; row++) {
        const int i = variable(many, "pairs/source", row), j = variable(many, "pairs/target", row);
        const double factor = numbers(many, "pairs/bayes_factor")[row];
        if (j == i + 1 && j % 4 > 0) {
            assert_string_equal(text(many, "pairs/evidence", row), "present");
            assert_true(factor > 1000);
        } else if (strcmp(text(many, "pairs/evidence", row), "absent") == 0) {
            assert_between(factor, 0, 1.0 / 3);
        }
    }
    assert_int_equal(count_evidence(test_run("network", table_of_chains(100, P, 1), ""), "absent"),
                     0);
}

TEST(pairs_that_few_rows_observe_together_are_not_absent)
{
    enum { ROWS = 2000 };
    precisio_value *table = table_of_chains(ROWS, P, 2);
    for (int row = 0; row < ROWS; row++) {
        table_column(table, row < ROWS / 2 ? 0 : P - 1)[row] = NAN;
        table_column(table, P - 2)[row] *= row >= 900 ? NAN : 1;
        table_column(table, 1)[row] *= row < 800 ? NAN : 1;
    }
    const precisio_value *result = test_run("network", table, "draws=200");
    for (size_t row = 0; row < PAIRS; row++) {
        const int i = variable(result, "pairs/source", row);
        const int j = variable(result, "pairs/target", row);
        assert_int_equal(isnan(numbers(result, "pairs/bayes_factor")[row]) != 0,
                         (i == 0 && j >= P - 2));
        if (i <= 1 && j >= P - 2) {
            assert_string_equal(text(result, "pairs/evidence", row), "undecided");
        }
    }
    assert_true(count_evidence(result, "absent") > 0);
}

/* The sign of a standard normal holds 2 / pi of its variance. */
TEST(a_row_of_two_binary_items_is_worth_two_fifths_of_one)
{
    enum { ROWS = 4000 };
    prc_random random;
    prc_random_seed(&random, 1);
    prc_group group = {.p = 2, .rows = ROWS, .freedom = ROWS};
    prc_cells *cells = &group.latent.cells;
    *cells = (prc_cells){.count = 2 * ROWS,
                         .first = (size_t[]){0, ROWS, 2 * ROWS},
                         .row = NEW(int, 2 * ROWS),
                         .level = NEW(uint8_t, 2 * ROWS),
                         .value = NEW(double, 2 * ROWS)};
    group.latent.residuals = cells->value;
    for (int c = 0; c < 2 * ROWS; c++) {
        cells->row[c] = c % ROWS;
        cells->value[c] = prc_random_normal(&random);
        cells->level[c] = PRC_MISSING + 1 + (cells->value[c] > 0);
    }
    prc_worth worth;
    assert_true(prc_worth_new(&pool, &group, &worth));
    assert_near(prc_worth_rows(&worth, 0, 1) / ROWS, 4 / M_PI / M_PI, 0.02);
}

TEST(ranks_are_the_shares_of_the_saved_draws)
{
    const precisio_value *result =
        test_run("network", table_of_chains(150, P, 3), "draws=200 save-draws hidden=0");
    const precisio_value *draws = test_at(result, "draws");
    const size_t count = draws->count / P / P;
    assert_int_equal(test_at(result, "more_central/other")->count, PAIRS);
    for (size_t row = 0; row < PAIRS; row++) {
        const int a = variable(result, "more_central/variable", row);
        const int b = variable(result, "more_central/other", row);
        double share = 0;
        for (const double *k = draws->numbers; k < draws->numbers + draws->count; k += P * P) {
            double gap = 0;
            for (int j = 0; j < P; j++) {
                gap += drawn_size(k, a, j) - drawn_size(k, b, j);
            }
            share += (fabs(gap) < 1e-9 ? 0.5 : gap > 0) / (double)count;
        }
        assert_near(numbers(result, "more_central/strength")[row], share, 0.003);
    }
    const precisio_value *edges = test_at(result, "larger_edges");
    assert_true(test_at(edges, "source")->count >= 15);
    for (size_t row = 0; row < test_at(edges, "source")->count; row++) {
        double share = 0;
        for (const double *k = draws->numbers; k < draws->numbers + draws->count; k += P * P) {
            const double gap =
                drawn_size(k, variable(edges, "source", row), variable(edges, "target", row)) -
                drawn_size(k, variable(edges, "other_source", row),
                           variable(edges, "other_target", row));
            share += (gap == 0 ? 0.5 : gap > 0) / (double)count;
        }
        assert_near(numbers(edges, "probability")[row], share, 0.003);
    }
}

TEST(a_named_variable_is_ranked_first)
{
    const precisio_value *table = table_of_chains(200, P, 4);
    const precisio_value *result = test_run("network", table, "draws=100 rank=v8");
    assert_string_equal(text(result, "more_central/variable", 0), "v8");
    assert_string_equal(text(result, "larger_edges/target", 0), "v8");
    assert_refused(test_try("network", table, "draws=100 rank=v8,v9"), "'v9'");
}

static precisio_status run_with_communities(const char *file, precisio_value **result)
{
    precisio_value *communities, *options = test_options("draws=100");
    assert_ok(table_read(file, "", &communities));
    precisio_value_add_copy(options, "communities", communities);
    const precisio_status status =
        precisio_run("network", table_of_chains(20000, 4, 5), options, NULL, result, context.error);
    if (*result) {
        test_keep(*result);
    }
    return status;
}

TEST(bridges_join_the_given_communities)
{
    static const char *const FILES[] = {"item,scale\nv4,b\nv1,a\nv2,A\nv3,b\nage,c\n",
                                        "v1,a\nv2,a\nv3,b\nv4,b\n",
                                        "scale;item\n1;V1\n1;V2\n2;V3\n2;V4\n",
                                        "name,degree,Community\nv1,1,a\nv2,2,a\nv3,2,b\nv4,1,b\n"};
    precisio_value *result;
    for (size_t f = 0; f < sizeof FILES / sizeof *FILES; f++) {
        assert_ok(run_with_communities(FILES[f], &result));
        const double *bridges = numbers(result, "nodes/bridge_strength");
        const double middle = fabs(numbers(result, "network")[1 * 4 + 2]);
        for (int j = 0; j < 4; j++) {
            assert_near(bridges[j], j == 1 || j == 2 ? middle : 0, 0.03);
        }
    }
    assert_refused(run_with_communities("item,scale\nv1,a\nv2,a\nv3,\n", &result), "'v3' and 'v4'");
    assert_refused(run_with_communities("item,scale\nv1,a\nv1,b\n", &result), "both 'a' and 'b'");
    assert_refused(run_with_communities("item,scale\nx,a\ny,b\n", &result), "variables' names");
    assert_refused(run_with_communities("item,a,b\nv1,a,c\nv2,b,c\n", &result), "'community'");
}

RUN_TESTS(CASE(pairs_are_absent_with_many_rows_and_undecided_with_few),
          CASE(pairs_that_few_rows_observe_together_are_not_absent),
          CASE(a_row_of_two_binary_items_is_worth_two_fifths_of_one),
          CASE(ranks_are_the_shares_of_the_saved_draws), CASE(a_named_variable_is_ranked_first),
          CASE(bridges_join_the_given_communities))
