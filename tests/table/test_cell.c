#include "base/phrase.h"
#include "support/tables.h"
#include "table/cell.h"

static double number(const char *text, char mark)
{
    double x;
    return prc_cell_number(text, mark, &x) ? x : NAN;
}

TEST(any_printed_number_reads_as_strtod_reads_it)
{
    static const char *const FORMATS[] = {"%.*g", "%.*e", "%.*f", "%+.*E"};
    prc_random random;
    prc_random_seed(&random, 1);
    for (int k = 0; k < 40000; k++) {
        const int range = k % 3 ? 10 : 320;
        const double x =
            prc_random_normal(&random) * pow(10, prc_random_index(&random, 2 * range) - range);
        char *text = (char *)prc_phrase(&pool, FORMATS[k % 4], prc_random_index(&random, 20), x);
        const double expected = strtod(text, NULL);
        assert_true(number(text, '.') == expected);
        char *point = strchr(text, '.');
        if (point) {
            *point = ',';
        }
        assert_true(number(text, ',') == expected);
    }
}

TEST(a_number_half_way_between_two_doubles_goes_to_the_even_one)
{
    assert_true(number("9007199254740993", '.') == 0x1p53);
    assert_true(number("9007199254740993.001", '.') == 0x1p53 + 2);
    assert_true(number("4503599627370497.5", '.') == 0x1p52 + 2);
    assert_true(number("4503599627370497.499", '.') == 0x1p52 + 1);
    assert_true(number("0.000000000000000000000000", '.') == 0);
}

TEST(thousands_are_read_in_groups_of_three)
{
    assert_true(number("1,234,567.5", '.') == 1234567.5);
    assert_true(number("-1.234,5", ',') == -1234.5);
    assert_true(number("12\u00A0345,5", ',') == 12345.5);
    assert_true(number("1'234.5", '.') == 1234.5);
    assert_true(number("\u22120.5", '.') == -0.5);
    assert_true(number(".5", '.') == 0.5);
}

TEST(other_texts_are_no_numbers)
{
    static const char *const TEXTS[] = {"",      ".",     "-",    "1,23",       "0,123",   "1,2345",
                                        "1.2.3", "1e",    "e5",   "2007-11-11", "0x10",    "1 2",
                                        "1.5x",  "12:30", "info", "1,234 567",  "1234,567"};
    for (size_t k = 0; k < sizeof TEXTS / sizeof *TEXTS; k++) {
        assert_false(prc_cell_number(TEXTS[k], '.', &(double){0}));
    }
}

TEST(trimming_takes_wide_spaces_and_leaves_inner_ones)
{
    size_t length;
    const char *start = prc_cell_trim("\u00A0 a \u03B2\t\u3000", &length);
    assert_int_equal(length, 4);
    assert_memory_equal(start, "a \u03B2", 4);
}

RUN_TESTS(CASE(any_printed_number_reads_as_strtod_reads_it),
          CASE(a_number_half_way_between_two_doubles_goes_to_the_even_one),
          CASE(thousands_are_read_in_groups_of_three), CASE(other_texts_are_no_numbers),
          CASE(trimming_takes_wide_spaces_and_leaves_inner_ones))
