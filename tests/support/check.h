/* What every test program includes: cmocka, and a context and pool that each test gets afresh. */
#ifndef TEST_CHECK_H
#define TEST_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/context.h"

extern prc_context context;
extern prc_pool pool;

int test_setup(void **state);
int test_teardown(void **state);

#define TEST(name) static void name(void **state __attribute__((unused)))
#define CASE(name) cmocka_unit_test_setup_teardown(name, test_setup, test_teardown)
#define RUN_TESTS(...)                                                                             \
    int main(void)                                                                                 \
    {                                                                                              \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests(tests, NULL, NULL);                                          \
    }

/* Zeroed memory that lasts until the test ends. */
void *test_take(size_t count, size_t size) __attribute__((returns_nonnull));
#define NEW(type, count) ((type *)test_take((size_t)(count), sizeof(type)))

void check_status(precisio_status status, precisio_status expected, const char *words,
                  const char *file, int line);
void check_between(double value, double low, double high, const char *text, const char *file,
                   int line);

/* For calls that report through `context` or `context.error`. */
#define assert_ok(call) check_status(call, PRECISIO_OK, "", __FILE__, __LINE__)
#define assert_refused(call, words)                                                                \
    check_status(call, PRECISIO_BAD_INPUT, words, __FILE__, __LINE__)
#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance)                                                    \
    assert_between(value, (expected) - (tolerance), (expected) + (tolerance))

/* Options from words such as "prior=lasso draws=100 save-draws", until the test ends. */
precisio_value *test_options(const char *words);
/* Frees the value when the test ends. */
precisio_value *test_keep(precisio_value *value);
/* Runs a verb, which must succeed. The result lasts until the test ends. */
precisio_value *test_run(const char *verb, const precisio_value *input, const char *words);
/* The same, for its status alone. */
precisio_status test_try(const char *verb, const precisio_value *input, const char *words);
/* The value at a path such as "summary/edges", which must exist. */
precisio_value *test_at(const precisio_value *root, const char *path)
    __attribute__((returns_nonnull));

#endif
