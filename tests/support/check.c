#include "support/check.h"

#include "base/blas.h"

prc_context context;
prc_pool pool;
static precisio_error error;
static precisio_value *kept;

int test_setup(void **state)
{
    (void)state;
    error = (precisio_error){""};
    context = (prc_context){.error = &error, .threads = 1};
    kept = precisio_value_new(PRECISIO_LIST);
    prc_blas_enter();
    return kept == NULL;
}

int test_teardown(void **state)
{
    (void)state;
    prc_blas_leave();
    precisio_value_free(kept);
    prc_pool_free(&pool);
    return 0;
}

/* cmocka's own assertions are not declared to stop, which misleads the static analyser. */
static void *require(void *pointer, const char *what)
{
    if (!pointer) {
        fail_msg("missing: %s", what);
        abort();
    }
    return pointer;
}

void *test_take(size_t count, size_t size)
{
    return require(prc_pool_take(&pool, count, size), "memory");
}

void check_status(precisio_status status, precisio_status expected, const char *words,
                  const char *file, int line)
{
    if (status != expected || !strstr(error.message, words)) {
        print_error("status %d '%s'; expected %d '%s'\n", status, error.message, expected, words);
        _fail(file, line);
    }
}

void check_between(double value, double low, double high, const char *text, const char *file,
                   int line)
{
    if (!(value >= low && value <= high)) {
        print_error("%s is %.12g, outside [%.12g, %.12g]\n", text, value, low, high);
        _fail(file, line);
    }
}

precisio_value *test_keep(precisio_value *value)
{
    return require(precisio_value_adopt(kept, NULL, value), "value");
}

static char *copy_text(const char *text)
{
    return require(prc_pool_copy(&pool, text, strlen(text) + 1, 1), "memory");
}

precisio_value *test_options(const char *words)
{
    precisio_value *options = test_keep(precisio_value_new(PRECISIO_RECORD));
    char *rest = NULL;
    for (char *word = strtok_r(copy_text(words), " ", &rest); word;
         word = strtok_r(NULL, " ", &rest)) {
        char *value = strchr(word, '=');
        if (value) {
            *value++ = '\0';
        }
        precisio_value_add_text(options, word, value ? value : "true");
    }
    return options;
}

precisio_value *test_run(const char *verb, const precisio_value *input, const char *words)
{
    precisio_value *result = NULL;
    assert_ok(precisio_run(verb, input, test_options(words), NULL, &result, &error));
    return test_keep(result);
}

precisio_status test_try(const char *verb, const precisio_value *input, const char *words)
{
    precisio_value *result = NULL;
    const precisio_status status =
        precisio_run(verb, input, test_options(words), NULL, &result, &error);
    precisio_value_free(result);
    return status;
}

precisio_value *test_at(const precisio_value *root, const char *path)
{
    precisio_value *value = (precisio_value *)root;
    char *rest = NULL;
    for (char *name = strtok_r(copy_text(path), "/", &rest); name;
         name = strtok_r(NULL, "/", &rest)) {
        value = require(precisio_value_get(value, name), path);
    }
    return value;
}
