/* What would mislead is refused or named, and honest tables are not. */
#include "base/value.h"
#include "support/tables.h"

enum { ROWS = 80, P = 8 };
static prc_dataset dataset;

static precisio_value *skewed_table(int rows, int p, uint64_t seed, double power)
{
    precisio_value *table = table_of_chains(rows, p, seed);
    for (int k = 0; k < rows * p; k++) {
        double *x = &table_column(table, k % p)[k / p];
        *x = round(60 * exp(power * *x));
    }
    return table;
}

TEST(a_code_for_missing_is_refused_until_it_is_declared)
{
    static const double CODES[] = {-99, 999, -9999, 9998, -999.9, -7654321};
    for (size_t k = 0; k < sizeof CODES / sizeof *CODES; k++) {
        precisio_value *table = table_of_chains(ROWS, P, k);
        table_column(table, 2)[4] = table_column(table, 2)[9] = table_column(table, 2)[30] =
            CODES[k];
        assert_refused(table_prepare(table, "", &dataset), "row 5, column 'v3': give --na=");
        assert_ok(table_prepare(table, "na=-99,999,-9999,9998,-999.9,-7654321", &dataset));
        assert_int_equal(dataset.groups->latent.cells.count, 3);
        assert_ok(table_prepare(table, "no-checks", &dataset));
    }
}

TEST(a_negative_code_is_found_among_widely_spread_amounts)
{
    precisio_value *table = skewed_table(ROWS, P, 1, 2);
    table_column(table, 0)[3] = table_column(table, 5)[7] = -9;
    assert_refused(table_prepare(table, "", &dataset), "--na=-9 ");
}

TEST(codes_are_found_in_families_and_in_covariates)
{
    precisio_value *table = table_of_chains(ROWS, P, 1);
    table_add_cycle(table, "rating", "3|1|5|2|4|4|1|9|3|2|8");
    table_add_cycle(table, "age", "31|45|28|-99|60|52|-98|39");
    assert_refused(table_prepare(table, "drop=age", &dataset), "--na=9,8 ");
    assert_refused(table_prepare(table, "drop=rating adjust=age", &dataset), "--na=-99,-98 ");
    assert_refused(table_prepare(table, "drop=rating na=-99", &dataset), "--na=-98 ");
}

/* About one in 1,500 is misread: a few skewed whole numbers that rise together pass for counts. */
TEST(honest_tables_of_any_shape_are_accepted)
{
    prc_random random;
    prc_random_seed(&random, 1);
    int misread = 0;
    for (int k = 0; k < 300; k++) {
        const int rows = 10 + prc_random_index(&random, 60), p = 3 + prc_random_index(&random, 70);
        precisio_value *table =
            k % 3 ? skewed_table(rows, p, k, k % 3) : table_of_chains(rows, p, k);
        assert_ok(table_prepare(table, "", &dataset));
        assert_int_equal(dataset.p, p);
        misread += dataset.groups->rows != rows || dataset.groups->latent.totals.count > 0;
    }
    assert_between(misread, 0, 2);
}

TEST(the_top_of_a_scale_is_no_code)
{
    precisio_value *table = table_of_chains(ROWS, P, 1);
    table_add_cycle(table, "rating", "9|7|8|9|6|7|8");
    table_add_cycle(table, "saturation", "99|97|98|95|99|96|94|98");
    assert_ok(table_prepare(table, "", &dataset));
    assert_int_equal(dataset.p, P + 2);
}

TEST(a_copy_is_found_in_any_units_and_with_few_rows)
{
    precisio_value *table = table_of_chains(10, 30, 1);
    double *copy = table_add_numbers(table, "copy");
    table_column(table, 3)[2] = NAN;
    for (int i = 0; i < 10; i++) {
        copy[i] = 32 - 1e6 * table_column(table, 3)[i];
    }
    assert_ok(table_prepare(table, "", &dataset));
    assert_true(dataset.p == 30 && table_noted("'copy', which is a copy, up to units, of 'v4'"));
    assert_refused(table_prepare(table, "keep=v4,v5,copy", &dataset), "--drop 'copy'");
    copy[0] += 1e4;
    assert_ok(table_prepare(table, "", &dataset));
    assert_int_equal(dataset.p, 31);
}

TEST(a_combination_is_named_with_its_parts)
{
    precisio_value *table = table_of_chains(400, P, 1);
    double *total = table_add_numbers(table, "total");
    for (int i = 0; i < 400; i++) {
        total[i] = table_column(table, 0)[i] - 2 * table_column(table, 4)[i] +
                   table_column(table, 6)[i] / 9;
    }
    table_column(table, 4)[8] = NAN;
    assert_refused(table_prepare(table, "", &dataset), "of 'v1', 'v7' and 'v5': leave");
    assert_ok(table_prepare(table, "drop=total", &dataset));
    total[399] += 1;
    assert_ok(table_prepare(table, "", &dataset));
}

TEST(a_total_is_found_among_more_variables_than_rows)
{
    precisio_value *table = skewed_table(10, 40, 1, 1);
    double *total = table_add_numbers(table, "all");
    for (int k = 0; k < 400; k++) {
        total[k % 10] += table_column(table, k / 10)[k % 10];
    }
    assert_ok(table_prepare(table, "", &dataset));
    assert_true(dataset.p == 40 && table_noted("'all', which is the sum of all the other"));
}

TEST(a_variable_and_its_logarithm_are_not_both_ranked)
{
    precisio_value *table = table_of_chains(ROWS, P, 1);
    double *amount = table_add_numbers(table, "amount");
    for (int i = 0; i < ROWS; i++) {
        amount[i] = exp(table_column(table, 1)[i]);
    }
    assert_ok(table_prepare(table, "transform=rank", &dataset));
    assert_true(dataset.p == P && table_noted("'amount', which is a copy, in its ranks, of 'v2'"));
}

TEST(a_wild_row_is_named_and_makes_no_copies)
{
    precisio_value *table = table_of_chains(ROWS, P, 1);
    for (int j = 0; j < P; j++) {
        table_column(table, j)[16] += 1e9;
    }
    assert_ok(table_prepare(table, "", &dataset));
    assert_true(table_noted("kept: row 17."));
    assert_true(table_noted("Transformed 8 variables"));
}

TEST(rounded_percentages_are_relative_data)
{
    for (int seed = 0; seed < 20; seed++) {
        precisio_value *table = skewed_table(ROWS, P, seed, 0.7);
        for (int i = 0; i < ROWS; i++) {
            double sum = 0;
            for (int j = 0; j < P; j++) {
                sum += table_column(table, j)[i];
            }
            for (int j = 0; j < P; j++) {
                table_column(table, j)[i] = round(1000 * table_column(table, j)[i] / sum) / 10;
            }
        }
        assert_ok(table_prepare(table, "", &dataset));
        assert_true(table_noted("Every row sums to 100,"));
        assert_true(dataset.groups->latent.totals.count);

        table_column(table, 0)[0] *= 10; /* a mistyped cell, and a group with another total */
        table_add_cycle(table, "g", "a|b");
        for (int k = 0; k < ROWS * P; k++) {
            table_column(table, k % P)[k / P] /= k / P % 2 ? 100 : 1;
        }
        assert_ok(table_prepare(table, "group=g", &dataset));
        assert_true(table_noted("each group have one sum"));
    }
    assert_refused(table_prepare(table_of_chains(ROWS, P, 1), "relative", &dataset), "negative");
}

TEST(a_covariance_matrix_stands_for_its_data)
{
    const precisio_value *table = table_of_chains(ROWS, P, 1);
    prc_dataset data;
    assert_ok(table_prepare(table, "no-standardize", &data));
    precisio_value *matrix = prc_value_add_matrix(test_keep(precisio_value_new(PRECISIO_LIST)),
                                                  NULL, P, data.groups->scatter, data.names);
    for (int k = 0; k < P * P; k++) {
        matrix->numbers[k] /= ROWS - 1;
    }
    assert_ok(table_prepare(table, "drop=v2", &data));
    assert_ok(table_prepare(matrix, "covariance n=80 drop=v2", &dataset));
    assert_string_equal(table_names(&dataset), table_names(&data));
    assert_true(dataset.groups->n == data.groups->n);
    assert_near(table_distance(dataset.groups, data.groups), 0, 1e-12);
    assert_near(dataset.groups->scale[3], data.groups->scale[3], 1e-12);

    assert_refused(table_prepare(matrix, "", &dataset), "give --covariance -n");
    assert_refused(table_prepare(matrix, "covariance", &dataset), "needs -n");
    assert_refused(table_prepare(matrix, "covariance n=80 relative", &dataset), "--relative");
    assert_refused(table_prepare(table, "covariance n=80", &dataset), "omit --covariance");
    assert_refused(table_prepare(skewed_table(P, P, 1, 1), "covariance n=80", &dataset),
                   "not symmetric");
    matrix->numbers[1] = matrix->numbers[P] = 5;
    assert_refused(table_prepare(matrix, "covariance n=80", &dataset), "semidefinite");
}

RUN_TESTS(CASE(a_code_for_missing_is_refused_until_it_is_declared),
          CASE(a_negative_code_is_found_among_widely_spread_amounts),
          CASE(codes_are_found_in_families_and_in_covariates),
          CASE(honest_tables_of_any_shape_are_accepted), CASE(the_top_of_a_scale_is_no_code),
          CASE(a_copy_is_found_in_any_units_and_with_few_rows),
          CASE(a_combination_is_named_with_its_parts),
          CASE(a_total_is_found_among_more_variables_than_rows),
          CASE(a_variable_and_its_logarithm_are_not_both_ranked),
          CASE(a_wild_row_is_named_and_makes_no_copies),
          CASE(rounded_percentages_are_relative_data),
          CASE(a_covariance_matrix_stands_for_its_data))
