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
    table_add_cycle(table, "visit", "T0|T10|T2");
    table_add_cycle(table, "when", "pre|post");
    assert_ok(prepare(table, "time=day"));
    assert_memory_equal(sheet.time, ((double[]){1, 19782, 19783.25, 10957.5}), 4 * sizeof(double));
    assert_ok(prepare(table, "time=visit"));
    assert_memory_equal(sheet.time, ((double[]){0, 10, 2}), 3 * sizeof(double));
    assert_ok(prepare(table, "time=v1"));
    assert_true(sheet.p == P - 1 && sheet.time[5] == table_column(table, 0)[5]);
    assert_refused(prepare(table, "time=when"), "'pre' is not a time");
}

TEST(repeated_subjects_are_suspected_by_name_or_shape)
{
    precisio_value *table = table_of_chains(ROWS, P, 1);
    double *each = NEW(double, ROWS), *thrice = NEW(double, ROWS);
    for (int i = 0; i < ROWS; i++) {
        each[i] = i;
        thrice[i] = i % 80;
    }
    table_add_spelled(table, "sample", each, "s%.0f");
    table_add_cycle(table, "arm", "a|b|c");
    assert_ok(prepare(table, ""));
    assert_null(prc_sheet_likely_subjects(&sheet));
    table_add_spelled(table, "tag", thrice, "t%.0f");
    assert_ok(prepare(table, ""));
    assert_string_equal(prc_sheet_likely_subjects(&sheet)->name, "tag");
    table_add_cycle(table, "Patient", "1|2|3|4");
    assert_ok(prepare(table, ""));
    assert_string_equal(prc_sheet_likely_subjects(&sheet)->name, "Patient");
    assert_ok(prepare(table, "adjust=Patient drop=tag"));
    assert_null(prc_sheet_likely_subjects(&sheet));
}

static bool enters_as_number(const precisio_value *table, const char *options)
{
    assert_ok(prepare(table, options));
    return prc_sheet_is_numeric_covariate(&sheet, &sheet.columns[P]);
}

TEST(cluster_codes_are_told_from_doses_by_their_effect)
{
    for (int seed = 0; seed < 10; seed++) {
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
        assert_true(enters_as_number(smooth, "adjust=z"));
        assert_false(enters_as_number(smooth, "adjust=z categorical=z"));
        assert_false(enters_as_number(jumpy, "adjust=z"));
        assert_true(enters_as_number(jumpy, "adjust=z continuous=z"));
    }
}

RUN_TESTS(CASE(subjects_are_numbered_and_are_no_variable), CASE(times_are_numbers_or_dates),
          CASE(repeated_subjects_are_suspected_by_name_or_shape),
          CASE(cluster_codes_are_told_from_doses_by_their_effect))
