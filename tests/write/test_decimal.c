/* The C library's printf and strtod are the reference. */
#include <float.h>
#include <stdio.h>

#include "base/random.h"
#include "io/decimal.h"
#include "support/check.h"

static const char *spell(double number)
{
    static char text[PRC_DECIMAL_SIZE];
    *prc_decimal(text, number) = '\0';
    return text;
}

static void check_number(double number)
{
    char shortest[PRC_DECIMAL_SIZE];
    int digits = 15;
    do {
        snprintf(shortest, sizeof shortest, "%.*g", digits++, number);
    } while (digits <= 17 && strtod(shortest, NULL) != number);
    const char *text = spell(number);
    /* MinGW's strtod misreads a few numbers, but printf's 17 digits are right by definition. */
    char longest[PRC_DECIMAL_SIZE];
    snprintf(longest, sizeof longest, "%.17g", number);
    const bool exact = strtod(text, NULL) == number || strcmp(text, longest) == 0;
    if (!exact || strlen(text) > strlen(shortest)) {
        fail_msg("%a is spelled %s, and by printf %s", number, text, shortest);
    }
}

TEST(plain_numbers_are_spelled_plainly)
{
    const char *const texts[] = {"0",        "1",           "-1",     "0.1",
                                 "100",      "-123456.789", "0.0001", "1e-05",
                                 "-2.5e-11", "1e+15",       "1e-300", "999999999999999"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        assert_string_equal(spell(strtod(texts[i], NULL)), texts[i]);
    }
    assert_string_equal(spell(-0.0), "0");
    assert_string_equal(spell(0.1 + 0.2), "0.30000000000000004");
}

static void check_neighbours(double number)
{
    check_number(number);
    check_number(nextafter(number, 0));
    check_number(-nextafter(number, INFINITY));
}

TEST(powers_and_their_neighbours_read_back)
{
    for (int e = -1073; e <= 1023; e++) {
        check_neighbours(ldexp(1, e));
    }
    for (int e = -307; e <= 308; e++) {
        check_neighbours(pow(10, e));
    }
    check_number(DBL_MAX);
}

TEST(random_numbers_read_back)
{
    prc_random random;
    prc_random_seed(&random, 1);
    for (int i = 0; i < 100000; i++) {
        const double number = pow(10, 30 * prc_random_uniform(&random) - 13);
        check_number(i % 2 ? number : -number);
        check_number(round(1e6 * prc_random_uniform(&random)) / pow(10, i % 18));
    }
}

RUN_TESTS(CASE(plain_numbers_are_spelled_plainly), CASE(powers_and_their_neighbours_read_back),
          CASE(random_numbers_read_back))
