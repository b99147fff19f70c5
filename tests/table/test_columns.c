/* Which columns and rows are used. */
#include "base/phrase.h"
#include "base/value.h"
#include "support/tables.h"

enum { ROWS = 60 };
static prc_dataset dataset;

static const char *variables(const precisio_value *table, const char *options)
{
    assert_ok(table_prepare(table, options, &dataset));
    return table_names(&dataset);
}

/* Whether a column x_i = (start + step i) mod period becomes a variable. */
static bool is_variable(const char *name, int start, int step, int period)
{
    precisio_value *table = table_of_chains(ROWS, 2, 1);
    double *x = table_add_numbers(table, name);
    for (int i = 0; i < ROWS; i++) {
        x[i] = (start + step * i) % period;
    }
    variables(table, "");
    assert_true(dataset.p == 3 || table_noted(name));
    return dataset.p == 3;
}

TEST(labels_made_of_numbers_are_left_out_and_named)
{
    assert_false(is_variable("n", 1, 1, 1000));
    assert_false(is_variable("restarts", 0, 1, 20));
    assert_false(is_variable("shuffled", 5, 37, ROWS));
    assert_false(is_variable("smoker", 0, 1, 2));
    assert_false(is_variable("Patient ID", 7, 3571, 10007));
    assert_false(is_variable("animalId", 7, 3, 10));
    assert_false(is_variable("subject_no", 7, 3, 10));
    assert_false(is_variable("Visit date", 43000, 37, 50000));
    assert_false(is_variable("Batch", 0, 2, 5));
    assert_false(is_variable("k", 3, 0, 5));
    assert_false(is_variable("wave", 0, 1, 3));
    assert_false(is_variable("Beep_no", 0, 3, 7));
    assert_false(is_variable("family", 0, 700, 21000));
}

TEST(measurements_in_whole_numbers_are_variables)
{
    assert_true(is_variable("uric acid", 7, 3571, 10007));
    assert_true(is_variable("LIPID", 7, 3571, 10007));
    assert_true(is_variable("NO", 7, 3571, 10007));
    assert_true(is_variable("income, sorted", 100, 17, 10007));
    assert_true(is_variable("rating", 0, 2, 5));
    assert_true(is_variable("oxidate", 43000, 37, 50000));
    assert_true(is_variable("cases", 0, 3, 11));
    assert_true(is_variable("time", 7, 3571, 10007));
}

TEST(a_month_is_no_decimal_number)
{
    precisio_value *table = table_of_chains(ROWS, 2, 1);
    table_add_cycle(table, "taken", "01.2023|12.2020|07.2023");
    table_add_cycle(table, "density", "1.2023|1.2011|1.1998");
    assert_string_equal(variables(table, ""), "v1,v2,density");
}

TEST(keep_and_drop_know_names_with_commas)
{
    precisio_value *table = table_of_chains(ROWS, 2, 1), *more = table_of_chains(ROWS, 3, 2);
    precisio_value_add_copy(table, "1,6-x", more->items[0]);
    precisio_value_add_copy(table, "1", more->items[2]);
    table_add_cycle(table, "sex", "1|2");
    table_add_cycle(table, "site", "a|b|c");
    assert_string_equal(variables(table, "drop=1,6-x,V1"), "v2,1");
    assert_string_equal(variables(table, "keep=1,v2,sex"), "v2,1,sex");
    assert_string_equal(variables(table, "keep=sex"), "v1,v2,1,6-x,1,sex");
    assert_refused(table_prepare(table, "drop=v1,v9", &dataset), "'v9', which is not a column");
    assert_ok(table_prepare(table, "keep=v1,site", &dataset));
    assert_int_equal(dataset.margins[1], PRC_MARGIN_NOMINAL);
    assert_refused(table_prepare(table, "keep=v1", &dataset), "1 variable");
}

TEST(numbers_that_come_as_text_are_read_or_quoted)
{
    precisio_value *table = table_of_chains(ROWS, 2, 1);
    const double *x = table_column(table_of_chains(ROWS, 1, 2), 0);
    precisio_value *column = table_add_spelled(table, "t", x, " %.4f");
    assert_string_equal(variables(table, ""), "v1,v2,t");
    precisio_value_set_text(column, 9, "lost");
    assert_refused(table_prepare(table, "", &dataset), "row 10, column 't': 'lost'");
    assert_string_equal(variables(table, "na=lost"), "v1,v2,t");
    assert_int_equal(dataset.groups->latent.cells.count, 1);
    assert_string_equal(variables(table, "drop=t"), "v1,v2");
    for (int i = 2; i < ROWS; i++) {
        precisio_value_set_text(column, i, ">500");
    }
    assert_refused(table_prepare(table, "", &dataset), "more cells. Write the limit");
}

TEST(a_factor_holds_labels_even_where_they_spell_numbers)
{
    precisio_value *table = table_of_chains(ROWS, 2, 1);
    table_add_cycle(table, "dose", "0.5|2|1|8")->categorical = true;
    assert_string_equal(variables(table, ""), "v1,v2");
    assert_string_equal(variables(table, "keep=dose"), "v1,v2,dose");
    variables(table, "adjust=dose");
    assert_true(dataset.groups->n == ROWS - 4);
}

TEST(group_labels_ignore_case_and_spaces)
{
    precisio_value *table = table_of_chains(ROWS, 2, 1);
    table_add_cycle(table, "g", "High dose|none| high  DOSE |None|NA|");
    table_add_cycle(table, "gene", "AA|Aa|aa");
    table_add_cycle(table, "code", "1|2.0|1.0|2");
    variables(table, "group=G");
    assert_int_equal(dataset.group_count, 2);
    assert_string_equal(dataset.labels[0], "High dose");
    assert_int_equal(dataset.groups[1].rows, 20);
    assert_true(table_noted("20 rows with no group"));
    variables(table, "group=gene");
    assert_int_equal(dataset.group_count, 3);
    variables(table, "group=code");
    assert_int_equal(dataset.group_count, 2);
    assert_string_equal(dataset.labels[1], "2");
}

TEST(where_chooses_rows_before_anything_is_checked)
{
    precisio_value *table = table_of_chains(ROWS, 2, 1);
    table_add_cycle(table, "a=b", "x,1|y|z");
    table_column(table, 0)[2] = INFINITY;
    variables(table, "where=a=b=x,1,Y");
    assert_int_equal(dataset.groups->rows, 40);
    assert_refused(table_prepare(table, "where=a=b=w", &dataset), "holds 'x,1', 'y' and 'z'");
    assert_refused(table_prepare(table, "where=v1", &dataset), "COLUMN=VALUE");
}

TEST(a_matrix_is_prepared_as_its_table_is)
{
    const precisio_value *table = table_of_chains(ROWS, 4, 1);
    precisio_value *both = test_keep(precisio_value_new(PRECISIO_LIST));
    precisio_value *tall = precisio_value_add(both, NULL, PRECISIO_NUMBERS, 2, (size_t[]){ROWS, 4});
    precisio_value *wide = precisio_value_add(both, NULL, PRECISIO_NUMBERS, 2, (size_t[]){4, ROWS});
    prc_dataset expected;
    for (int k = 0; k < 4 * ROWS; k++) {
        tall->numbers[k] = wide->numbers[k % 4 * ROWS + k / 4] = table_column(table, k % 4)[k / 4];
    }
    assert_ok(table_prepare(table, "", &expected));
    assert_string_equal(variables(tall, ""), "V1,V2,V3,V4");
    assert_true(table_distance(dataset.groups, expected.groups) == 0);
    assert_string_equal(variables(wide, "transpose"), "V1,V2,V3,V4");
    assert_true(table_distance(dataset.groups, expected.groups) == 0);
}

TEST(limits_are_stated)
{
    assert_refused(table_prepare(table_of_chains(6, 1000001, 1), "", &dataset), "and 1000000");
    assert_refused(table_prepare(table_of_chains(65, 3, 1), "group=v1", &dataset), "1 to 64");
    assert_refused(table_prepare(table_of_chains(4, 3, 1), "", &dataset), "4 rows");
    assert_refused(table_prepare(NULL, "", &dataset), "a table or a matrix");
    precisio_value *table = table_of_chains(ROWS, 2, 1);
    precisio_value_set_text(table_add_cycle(table, "g", "case|control"), 3, "contorl");
    assert_refused(table_prepare(table, "group=g", &dataset), "1 row in group 'contorl'");
}

RUN_TESTS(CASE(labels_made_of_numbers_are_left_out_and_named),
          CASE(measurements_in_whole_numbers_are_variables), CASE(a_month_is_no_decimal_number),
          CASE(keep_and_drop_know_names_with_commas),
          CASE(numbers_that_come_as_text_are_read_or_quoted),
          CASE(a_factor_holds_labels_even_where_they_spell_numbers),
          CASE(group_labels_ignore_case_and_spaces),
          CASE(where_chooses_rows_before_anything_is_checked),
          CASE(a_matrix_is_prepared_as_its_table_is), CASE(limits_are_stated))
