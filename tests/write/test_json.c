/* Our JSON against Jansson's. */
#include <jansson.h>

#include "base/phrase.h"
#include "base/random.h"
#include "base/value.h"
#include "io/json.h"
#include "support/scratch.h"

static const char *const PIECES[] = {"a",    "\"", "\\",     "/",      "\n",
                                     "\x1B", " ",  "\u00E9", "\u20AC", "\U0001F600",
                                     "{",    "]",  ",",      ":",      "u0041"};

static const char *random_text(prc_random *rng)
{
    const char *text = "";
    while (prc_random_uniform(rng) < 0.8) {
        const size_t k = (size_t)(prc_random_uniform(rng) * (int)(sizeof PIECES / sizeof *PIECES));
        text = prc_phrase(&pool, "%s%s", text, PIECES[k]);
    }
    return text;
}

static void fill(prc_random *rng, precisio_value *record, int depth)
{
    const char *texts[] = {random_text(rng), random_text(rng)};
    const double power = pow(10, floor(600 * prc_random_uniform(rng) - 300));
    precisio_value_add_text(record, prc_phrase(&pool, "-%s", random_text(rng)), random_text(rng));
    precisio_value_add_number(record, "x", PRECISIO_NUMBERS,
                              (prc_random_uniform(rng) - 0.5) * power);
    precisio_value_add_number(record, "flag", PRECISIO_FLAGS, prc_random_uniform(rng) < 0.5);
    prc_value_add_texts(record, "texts", 2, texts);
    precisio_value *inner = prc_value_branch(record, "inner", PRECISIO_RECORD);
    if (depth > 0) {
        fill(rng, inner, depth - 1);
    }
}

static const precisio_value *read_back(const char *text)
{
    precisio_value *root = test_keep(precisio_value_new(PRECISIO_RECORD));
    scratch_put("value.json", text);
    FILE *file = fopen("value.json", "rb");
    const bool valid = prc_json_read(file, root, "value");
    fclose(file);
    return valid ? root->items[0] : NULL;
}

TEST(any_record_survives_a_trip_through_another_library)
{
    prc_random rng;
    prc_random_seed(&rng, 1);
    scratch_enter();
    for (int trial = 0; trial < 100; trial++) {
        precisio_value *record = test_keep(precisio_value_new(PRECISIO_RECORD));
        fill(&rng, record, trial % 3);
        char *ours = prc_json_text(record, trial % 2 ? PRC_JSON_INDENTED : PRC_JSON_COMPACT);
        json_t *json = json_loads(ours, 0, NULL);
        assert_true(json_real_value(json_object_get(json, "x")) ==
                    test_at(record, "x")->numbers[0]);
        assert_string_equal(json_string_value(json_object_get(json, record->items[0]->name)),
                            record->items[0]->texts[0]);
        char *theirs =
            json_dumps(json, JSON_ENSURE_ASCII | JSON_ESCAPE_SLASH | JSON_INDENT(trial % 4));
        char *again =
            prc_json_text(read_back(theirs), trial % 2 ? PRC_JSON_INDENTED : PRC_JSON_COMPACT);
        assert_string_equal(again, ours);
        theirs[(size_t)(prc_random_uniform(&rng) * (double)strlen(theirs))] = '\0';
        assert_null(read_back(theirs));
        json_decref(json);
        free(ours);
        free(theirs);
        free(again);
    }
}

TEST(what_is_no_json_is_not_read)
{
    static const char *const WRONG[] = {
        "{\"a\":1}}",          "{\"a\":1,}",    "{\"a\" 1}",       "{a:1}",
        "{\"a\":nul}",         "{\"a\":[1 2]}", "{\"a\":\"\\x\"}", "{\"a\":\"\\uD800\"}",
        "{\"a\":\"\\u0000\"}", "{\"a\":\"\n\"}"};
    scratch_enter();
    for (size_t k = 0; k < sizeof WRONG / sizeof *WRONG; k++) {
        assert_null(read_back(WRONG[k]));
    }
    assert_null(read_back(memset(NEW(char, 1000001), '[', 1000000)));
    assert_int_equal(read_back("{\"a\":null,\"b\":[1,[{}]],\"c\":[]}\r\n")->count, 0);
}

RUN_TESTS(CASE(any_record_survives_a_trip_through_another_library),
          CASE(what_is_no_json_is_not_read))
