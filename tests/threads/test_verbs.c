/* Every verb that uses threads gives the same result with any number of them, and two runs may go
 * on at once. Under ThreadSanitizer this is also the search for races. */
#include <jansson.h>
#include <pthread.h>

#include "io/json.h"
#include "support/scratch.h"

typedef struct call {
    const char *verb;
    const precisio_value *table;
    precisio_value *options, *result;
    precisio_error error;
} call;

static bool keep_going(void *user, const char *stage, double fraction, double seconds_left)
{
    (void)user, (void)stage, (void)fraction, (void)seconds_left;
    return true;
}

static void *run(void *argument)
{
    call *c = argument;
    precisio_run(c->verb, c->table, c->options, &(precisio_host){.progress = keep_going},
                 &c->result, &c->error);
    return NULL;
}

/* All of a result that does not record the threads or the time. */
static json_t *outcome(call *c)
{
    assert_string_equal(c->error.message, "");
    char *text = prc_json_text(test_keep(c->result), PRC_JSON_COMPACT);
    json_t *json = json_loads(text, 0, NULL);
    free(text);
    assert_non_null(json);
    json_object_del(json_object_get(json, "summary"), "seconds");
    json_object_del(json_object_get(json, "summary"), "settings");
    return json;
}

static void check_verb(const char *verb, const char *design, const char *words)
{
    call alone = {.verb = verb, .table = scratch_table(design), .options = test_options(words)};
    call shared = {.verb = verb, .table = scratch_table(design), .options = test_options(words)};
    precisio_value_add_text(alone.options, "threads", "1");
    precisio_value_add_text(shared.options, "threads", "3");
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run, &alone), 0);
    run(&shared);
    pthread_join(thread, NULL);
    json_t *one = outcome(&alone), *three = outcome(&shared);
    const bool same = json_equal(one, three);
    json_decref(one);
    json_decref(three);
    assert_true(same);
}

TEST(sample)
{
    check_verb("sample", "p=8 n=40 missing=0.05", "prior=horseshoe draws=40 save-draws");
}

TEST(network)
{
    check_verb("network", "p=8 n=60 groups=2", "group=group rule=all");
}

TEST(blocks)
{
    check_verb("blocks", "p=8 n=60 blocks=2", "draws=40 path");
}

TEST(compare)
{
    const char *design = "p=6 n=60 groups=2 flipped=1";
    check_verb("compare", design, "group=group draws=40 shuffles=6");
    check_verb("compare", design, "group=group draws=40 shuffles=6 method=fused");
    check_verb("compare", design, "group=group draws=40 shuffles=6 method=tied");
}

TEST(analyze)
{
    check_verb("analyze", "p=6 n=60 groups=2 missing=0.05", "group=group draws=40 shuffles=6");
}

TEST(a_wide_table)
{
    check_verb("network", "p=601 n=12", "warmup=1 draws=4 chains=2");
}

RUN_TESTS(CASE(sample), CASE(network), CASE(blocks), CASE(compare), CASE(analyze),
          CASE(a_wide_table))
