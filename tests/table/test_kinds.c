/* Items, counts, shares and detection limits are told from plain measurements. */
#include <gsl/gsl_randist.h>

#include "sheets.h"

enum { ROWS = 120 };
static prc_random stream;

/* A letter for each variable: m for measurements, o for ordinal, a digit for the composition of
 * counts, and a capital for that of shares. */
static const char *kinds(const precisio_value *table, const char *options)
{
    assert_ok(prepare(table, options));
    char *letters = NEW(char, sheet.p + 1);
    for (int j = 0; j < sheet.p; j++) {
        letters[j] = (char)("mo0@"[sheet.variables[j]->kind] + sheet.variables[j]->composition);
    }
    return letters;
}

static precisio_value *start_table(int rows, uint64_t seed)
{
    prc_random_seed(&stream, prc_seed_branch(seed, 1));
    return table_of_chains(rows, 2, seed);
}

static void add_items(precisio_value *table, const char *stem, int count, int categories)
{
    for (int j = 1; j <= count; j++) {
        double *x = table_add_numbers(table, prc_phrase(&pool, "%s%d", stem, j));
        for (size_t i = 0; i < table->items[0]->count; i++) {
            x[i] = prc_random_index(&stream, categories);
        }
    }
}

/* The old are fewer. Ages that fill their range evenly can by chance pass for a numbering. */
static void add_ages(precisio_value *table)
{
    double *x = table_add_numbers(table, "age1");
    for (size_t i = 0; i < table->items[0]->count; i++) {
        x[i] = floor(60 * (1 - sqrt(prc_random_uniform(&stream))));
    }
}

static precisio_value *add_answers(precisio_value *table, const char *name, const char *no,
                                   const char *yes)
{
    precisio_value *column = table_add_cycle(table, name, no);
    for (size_t i = 1; i < column->count; i++) {
        precisio_value_set_text(column, i, prc_random_index(&stream, 2) ? no : yes);
    }
    return column;
}

/* Independent taxa, each `fall` times as common as the one before. */
static void add_counts(precisio_value *table, const char *stem, int count, double fall,
                       double depth_sd)
{
    const size_t rows = table->items[0]->count;
    double *depths = NEW(double, rows);
    gsl_rng rng = prc_random_gsl(&stream);
    for (size_t i = 0; i < rows; i++) {
        depths[i] = 200 * exp(depth_sd * prc_random_normal(&stream));
    }
    for (int j = 0; j < count; j++) {
        double *x = table_add_numbers(table, prc_phrase(&pool, "%s%zu", stem, table->count));
        for (size_t i = 0; i < rows; i++) {
            x[i] =
                gsl_ran_poisson(&rng, depths[i] * pow(fall, j) * exp(prc_random_normal(&stream)));
        }
    }
}

static void add_shares(precisio_value *table, const char *stem, int count, double total,
                       double unit)
{
    const int first = (int)table->count;
    add_counts(table, stem, count, 0.6, 0);
    for (size_t i = 0; i < table->items[0]->count; i++) {
        double sum = 0;
        for (int j = first; j < first + count; j++) {
            sum += table_column(table, j)[i];
        }
        for (int j = first; j < first + count; j++) {
            table_column(table, j)[i] =
                unit * round(table_column(table, j)[i] / sum * total / unit);
        }
    }
}

TEST(a_few_categories_are_ordinal)
{
    precisio_value *table = start_table(ROWS, 1);
    add_items(table, "a", 1, 5);
    add_items(table, "b", 1, 11);
    add_items(table, "c", 1, 25);
    double *floored = table_add_numbers(table, "floored");
    memcpy(floored, (double[]){0.31, 2.7, 1.12, 0.93, 5.5}, 5 * sizeof(double));
    assert_string_equal(kinds(table, ""), "mmoomm");
    assert_string_equal(kinds(table, "continuous=a1 ordinal=c1"), "mmmoom");
    assert_refused(prepare(table, "continuous=a1 ordinal=a1"), "only one of");
    assert_string_equal(kinds(table_of_chains(9, 3, 1), ""), "mmm");
}

TEST(two_values_are_a_variable_in_a_family_and_a_label_alone)
{
    precisio_value *table = start_table(ROWS, 2);
    add_items(table, "smoker", 1, 2);
    add_answers(table, "sex", "M", "F");
    assert_string_equal(kinds(table, ""), "mm");
    assert_string_equal(kinds(table, "keep=smoker1,sex"), "mmoo");
    assert_true(sheet.variables[3]->numbers[0] == 1 && noted("'F' as 0 and 'M' as 1"));
    assert_string_equal(kinds(table, "continuous=smoker1"), "mmm");
    add_items(table, "q", 3, 2);
    add_answers(table, "sym_sleep", "no", "yes");
    add_answers(table, "sym_mood", "No", "YES");
    add_answers(table, "sym_pain", "no", "yes");
    kinds(table, "");
    assert_string_equal(sheet_names(), "v1,v2,q1,q2,q3,sym_sleep,sym_mood,sym_pain");

    table = start_table(ROWS, 3);
    add_answers(table, "cough", "FALSE", "TRUE");
    add_answers(table, "fever", "FALSE", "TRUE");
    add_answers(table, "rash", "FALSE", "TRUE");
    table_add_cycle(table, "site_a", "1|0|0");
    table_add_cycle(table, "site_b", "0|1|0");
    table_add_cycle(table, "site_c", "0|0|1");
    assert_string_equal(kinds(table, ""), "mmooo");
}

TEST(counts_are_told_from_scores_and_intensities)
{
    for (int seed = 0; seed < 10; seed++) {
        precisio_value *table = start_table(ROWS, seed);
        add_ages(table);
        add_counts(table, "t", 8, 0.7, 0.8);
        assert_string_equal(kinds(table, "drop=age1"), "mm11111111");
        assert_string_equal(kinds(table, "continuous=age1"), "mmm11111111");
        assert_string_equal(kinds(table, "no-checks"), "mmmmmmmmmmm");
        add_counts(table, "f", 8, 0.7, 0.8);
        assert_string_equal(kinds(table, "drop=age1"), "mm2222222211111111");

        precisio_value *marks = table_of_chains(ROWS, 24, seed),
                       *peaks = table_of_chains(ROWS, 24, seed);
        for (int k = 0; k < 24 * ROWS; k++) {
            const double x = table_column(marks, k % 24)[k / 24],
                         ability = table_column(table, 0)[k / 24];
            table_column(marks, k % 24)[k / 24] = round(100 / (1 + exp(1 - x - ability)));
            table_column(peaks, k % 24)[k / 24] = round(3000 * exp(x));
        }
        assert_int_equal(strspn(kinds(marks, ""), "m"), 24);
        assert_int_equal(strspn(kinds(peaks, ""), "m"), 24);
    }
}

TEST(rare_counts_trip_no_check)
{
    for (int seed = 0; seed < 30; seed++) {
        precisio_value *table = start_table(seed % 2 ? 28 : 70, seed);
        add_counts(table, "t", 50, 0.8, 0.5);
        double *rare = table_add_numbers(table, "t99");
        rare[1] = rare[9] = 98;
        rare[2] = rare[3] = rare[4] = 1;
        const char *found = kinds(table, "");
        assert_int_equal(strspn(found + 2, "1"), sheet.p - 2);
    }
}

TEST(compositions_stand_side_by_side)
{
    for (int seed = 0; seed < 10; seed++) {
        precisio_value *table = start_table(ROWS, seed);
        add_shares(table, "b", 7, 100, 0.01);
        add_shares(table, "f", 5, 1, 0.001);
        add_items(table, "q", 1, 5);
        table_column(table, 3)[5] = NAN;
        assert_string_equal(kinds(table, ""), "mmAAAAAAABBBBBo");
        assert_true(noted("sums to 100 in the 7 variables 'b2', 'b3', 'b4', 'b5' and 3 more"));
    }
    precisio_value *amounts = table_of_chains(ROWS, 4, 1);
    assert_string_equal(kinds(amounts, "relative continuous=v2"), "AmAA");
}

TEST(a_few_shares_are_found_among_other_columns)
{
    for (int seed = 0; seed < 20; seed++) {
        precisio_value *table = table_of_chains(30, 12, seed);
        for (int i = 0; i < 30; i++) {
            const double a = exp(table_column(table, 1)[i]), b = exp(table_column(table, 6)[i]);
            for (int j = 0; j < 12; j++) {
                table_column(table, j)[i] = round(2000 * exp(table_column(table, j)[i] / 2)) / 10;
            }
            table_column(table, 1)[i] = round(1000 * a / (a + b + 1)) / 10;
            table_column(table, 6)[i] = round(1000 * b / (a + b + 1)) / 10;
            table_column(table, 10)[i] = round(1000 / (a + b + 1)) / 10;
        }
        assert_string_equal(kinds(table, ""), "mAmmmmAmmmAm");
    }
}

TEST(counts_stay_counts_when_a_few_rows_go)
{
    for (int seed = 0; seed < 30; seed++) {
        precisio_value *table = start_table(100, seed);
        add_counts(table, "t", 15, 0.8, 0.6);
        add_ages(table);
        add_counts(table, "t", 15, 0.6, 0.6);
        double *kept = table_add_numbers(table, "kept");
        kept[seed] = kept[99 - seed] = 1;
        const char *all = kinds(table, "drop=kept");
        assert_string_equal(kinds(table, "where=kept=0 drop=kept"), all);
        assert_int_equal(strspn(all + 2, "1"), 15);
        assert_int_equal(all[17], 'm');
    }
}

TEST(small_counts_that_only_move_together_are_in_doubt)
{
    precisio_value *table = table_of_chains(600, 8, 1);
    const gsl_rng rng = prc_random_gsl(&stream);
    prc_random_seed(&stream, 1);
    for (int i = 0; i < 600; i++) {
        const double cause = prc_random_normal(&stream);
        for (int j = 0; j < 8; j++) {
            table_column(table, j)[i] =
                gsl_ran_poisson(&rng, 12 * exp(cause + table_column(table, j)[i] / 2));
        }
    }
    assert_refused(prepare(table, ""), "--continuous 'v1,v2,v3,v4,v5,v6,v7,v8' to keep");
    assert_string_equal(kinds(table, "relative"), "11111111");
}

TEST(an_amount_that_was_detected_once_or_twice_is_no_item)
{
    precisio_value *table = start_table(ROWS, 1);
    table_add_numbers(table, "m1")[3] = 5321.7;
    table_add_numbers(table, "m2")[9] = 88;
    double *twice = table_add_numbers(table, "m3");
    twice[0] = twice[1] = 410;
    assert_string_equal(kinds(table, ""), "mmmmm");
    assert_true(sheet.variables[2]->floored && sheet.variables[4]->floored);
}

TEST(cells_below_a_limit_hold_the_limit)
{
    precisio_value *table = start_table(ROWS, 1);
    table_add_cycle(table, "a", "<LOD|2.5|< 0.05|1.5|n.d.|7|BDL|\u2264.2 mg|ND|NA");
    table_add_cycle(table, "never", "<LOQ");
    table_add_cycle(table, "state", "ND|SD|MN");
    assert_string_equal(kinds(table, "group=state"), "mmm");
    assert_true(sheet.group_count == 3 && noted("never detected: 'never'"));
    const double expected[] = {1.5, 2.5, 0.05, 1.5, 1.5, 7, 1.5, 0.2, 1.5};
    for (int i = 0; i < 9; i++) {
        assert_true(sheet.variables[2]->numbers[i] == expected[i]);
        assert_int_equal(sheet.variables[2]->below[i], i % 2 == 0 || i == 7);
    }
    kinds(table, "na=ND");
    assert_true(isnan(sheet.variables[2]->numbers[8]) && !sheet.variables[2]->below[8]);
}

TEST(a_variable_stays_if_one_group_has_it)
{
    precisio_value *table = start_table(ROWS, 1);
    table_add_cycle(table, "g", "a|b");
    table_add_cycle(table, "x", "0|1.5|0|2.5|0|3.25");
    table_add_cycle(table, "y", "|1.5||2.5||3.25||4");
    kinds(table, "group=g");
    assert_string_equal(sheet_names(), "v1,v2,x,y");
}

TEST(top_keeps_what_varies_most)
{
    precisio_value *logs = table_of_chains(ROWS, 6, 1), *amounts = table_of_chains(ROWS, 6, 1);
    for (int k = 0; k < 6 * ROWS; k++) {
        const int j = k % 6;
        const double x = table_column(logs, j)[k / 6] *= j % 2 ? 1.5 : 0.7;
        table_column(amounts, j)[k / 6] = exp(x) * (j % 2 ? 10 : 1e6);
    }
    kinds(logs, "top=3");
    assert_string_equal(sheet_names(), "v2,v4,v6");
    kinds(amounts, "top=3");
    assert_string_equal(sheet_names(), "v2,v4,v6");
    assert_int_equal(strlen(kinds(table_of_chains(8, PRECISIO_MAX_VARIABLES + 1, 1), "top=50")),
                     50);
}

RUN_TESTS(CASE(a_few_categories_are_ordinal),
          CASE(two_values_are_a_variable_in_a_family_and_a_label_alone),
          CASE(counts_are_told_from_scores_and_intensities), CASE(rare_counts_trip_no_check),
          CASE(compositions_stand_side_by_side), CASE(a_few_shares_are_found_among_other_columns),
          CASE(counts_stay_counts_when_a_few_rows_go),
          CASE(small_counts_that_only_move_together_are_in_doubt),
          CASE(an_amount_that_was_detected_once_or_twice_is_no_item),
          CASE(cells_below_a_limit_hold_the_limit), CASE(a_variable_stays_if_one_group_has_it),
          CASE(top_keeps_what_varies_most))
