/* Subjects, times and covariates. */
#include "sheets.h"

enum { ROWS = 240, P = 6 };

TEST(subjects_are_numbered_and_are_no_variable)
{
    precisio_value *table = table_of_chains(ROWS, P, 1);
    table_add_cycle(table, "who", "7|3.5|7||12");
    assert_ok(prepare(table, "subject=who level=between"));
    assert_true(sheet.p == P && sheet.subject_count == 3 && rows_in_use() == ROWS * 4 / 5);
    assert_memory_equal(sheet.subject, ((int[]){0, 1, 0, -1, 2}), 5 * sizeof(int));
    assert_refused(prepare(table, "level=within"), "needs --subject");
}

TEST(times_are_numbers_or_dates)
{
    precisio_value *table = table_of_chains(ROWS, P, 1);
    table_add_cycle(table, "day", "1970-01-02|2024-02-29|2024-03-01T06:00:00Z|2000-01-01 12:00");
    table_add_cycle(table, "visit", "T0|T10|T2|T3");
    table_add_cycle(table, "when", "pre|Post|follow-up|fourth");
    table_add_cycle(table, "hour", "06:00|12:00|18:00|21:00");
    table_add_cycle(table, "mood", "low|high");
    double *who = table_add_numbers(table, "who");
    for (int i = 0; i < ROWS; i++) {
        who[i] = i - i % 4;
    }
    assert_ok(prepare(table, "subject=who time=day"));
    assert_memory_equal(sheet.time, ((double[]){1, 19782, 19783.25, 10957.5}), 4 * sizeof(double));
    assert_ok(prepare(table, "subject=who time=visit"));
    assert_memory_equal(sheet.time, ((double[]){0, 10, 2}), 3 * sizeof(double));
    assert_ok(prepare(table, "subject=who time=when"));
    assert_memory_equal(sheet.time, ((double[]){0, 1, 2, 3}), 4 * sizeof(double));
    assert_ok(prepare(table, "subject=who time=hour"));
    assert_memory_equal(sheet.time, ((double[]){0.25, 0.5, 0.75, 0.875}), 4 * sizeof(double));
    assert_ok(prepare(table, "subject=who time=v1"));
    assert_true(sheet.p == P - 1 && sheet.time[5] == table_column(table, 0)[5]);
    assert_refused(prepare(table, "time=mood"), "'low' is not a time");
    assert_refused(prepare(table, "time=day"), "--time DAY,PROMPT");
}

TEST(subjects_are_guessed_by_name_or_shape_if_their_rows_are_alike)
{
    precisio_value *table = table_of_chains(ROWS, P, 1);
    const precisio_value *means = table_of_chains(80, P, 2);
    double *each = NEW(double, ROWS), *thrice = NEW(double, ROWS);
    for (int i = 0; i < ROWS; i++) {
        each[i] = i;
        thrice[i] = i % 80;
    }
    table_add_spelled(table, "sample", each, "s%.0f");
    table_add_spelled(table, "tag", thrice, "t%.0f");
    table_add_cycle(table, "arm", "a|b|c");
    assert_ok(prepare(table, ""));
    assert_null(sheet.subject);
    for (int k = 0; k < ROWS * P; k++) {
        table_column(table, k % P)[k / P] += 2 * table_column(means, k % P)[k / P % 80];
    }
    assert_ok(prepare(table, ""));
    assert_true(sheet.columns[P + 1].role == PRC_SUBJECT && sheet.subject_count == 80);
    table_add_spelled(table, "Patient", thrice, "%.0f");
    assert_ok(prepare(table, ""));
    assert_true(sheet.columns[P + 1].role == PRC_LABEL && sheet.columns[P + 3].role == PRC_SUBJECT);
    assert_ok(prepare(table, "adjust=Patient drop=tag"));
    assert_null(sheet.subject);
}

TEST(what_never_changes_in_a_subject_is_no_part_of_the_network_within)
{
    precisio_value *table = table_of_chains(ROWS, P, 1);
    double *who = table_add_numbers(table, "subject");
    for (int i = 0; i < ROWS; i++) {
        who[i] = i % 40;
        for (int j = 2; j < P; j++) {
            table_column(table, j)[i] = table_column(table, j)[i % 40];
        }
    }
    assert_ok(prepare(table, ""));
    assert_string_equal(sheet_names(), "v1,v2");
    assert_true(noted("constant within every subject: 'v3', 'v4', 'v5' and 'v6'"));
    assert_ok(prepare(table, "drop=v1"));
    assert_true(sheet.level == PRC_LEVEL_BETWEEN && sheet.p == P - 1);
}

TEST(dates_order_a_series_and_its_calendar_is_no_variable)
{
    precisio_value *table = table_of_chains(ROWS, P, 1);
    double *day = table_add_numbers(table, "day"), *age = table_add_numbers(table, "age");
    for (int k = 0, before = 0; k < ROWS; k++) {
        const int i = 77 * k % ROWS;
        day[i] = k, age[i] = 30 + k / 365.0;
        for (int j = 0; k > 0 && j < P; j++) {
            table_column(table, j)[i] += 0.6 * table_column(table, j)[before];
        }
        before = i;
    }
    assert_ok(prepare(table, ""));
    assert_true(sheet.series && sheet.columns[P].role == PRC_TIME && sheet.p == P);
    assert_ok(prepare(table, "drop=day"));
    assert_true(!sheet.series && sheet.p == P + 1);
}

/* Eight kinds of animal, each of its own shape and sorted by size, with no label to say so. */
TEST(rows_in_sorted_blocks_are_no_series)
{
    int series =
        0; /* about one in 1,000 has blocks so far apart that they pass for a sure memory */
    for (int seed = 0; seed < 30; seed++) {
        precisio_value *table = table_of_chains(ROWS, P, seed);
        const precisio_value *shapes = table_of_chains(8, P, seed + 100);
        for (int k = 0; k < ROWS * P; k++) {
            table_column(table, k % P)[k / P] +=
                k / P % 30 / 3.0 + 1.5 * table_column(shapes, k % P)[k / P / 30];
        }
        assert_ok(prepare(table, ""));
        series += sheet.series;
    }
    assert_between(series, 0, 1);
}

static bool enters_as_number(const precisio_value *table, const char *options)
{
    assert_ok(prepare(table, options));
    return prc_sheet_is_numeric_covariate(&sheet, &sheet.columns[P]);
}

TEST(cluster_codes_are_told_from_doses_by_their_effect)
{
    int rough = 0; /* about one dose in 400 is, by chance */
    for (int seed = 0; seed < 20; seed++) {
        precisio_value *smooth = table_of_chains(ROWS, P, seed),
                       *jumpy = table_of_chains(ROWS, P, seed);
        const precisio_value *effects = table_of_chains(20, P, seed + 100);
        double *dose = table_add_numbers(smooth, "z"), *code = table_add_numbers(jumpy, "z");
        for (int i = 0; i < ROWS; i++) {
            const int level = 7 * i % 20;
            dose[i] = code[i] = 30 + level;
            for (int j = 0; j < P; j++) {
                table_column(smooth, j)[i] += log(level + 5);
                table_column(jumpy, j)[i] += 0.6 * table_column(effects, j)[level];
            }
        }
        rough += !enters_as_number(smooth, "adjust=z");
        assert_false(enters_as_number(smooth, "adjust=z categorical=z"));
        assert_false(enters_as_number(jumpy, "adjust=z"));
        assert_true(enters_as_number(jumpy, "adjust=z continuous=z"));
    }
    assert_between(rough, 0, 1);
}

RUN_TESTS(CASE(subjects_are_numbered_and_are_no_variable), CASE(times_are_numbers_or_dates),
          CASE(subjects_are_guessed_by_name_or_shape_if_their_rows_are_alike),
          CASE(what_never_changes_in_a_subject_is_no_part_of_the_network_within),
          CASE(dates_order_a_series_and_its_calendar_is_no_variable),
          CASE(rows_in_sorted_blocks_are_no_series),
          CASE(cluster_codes_are_told_from_doses_by_their_effect))
