#include "base/phrase.h"
#include "base/threads.h"
#include "write/folder.h"

TEST(stale_files_go_and_others_stay)
{
    scratch_enter();
    assert_ok(write_out("abc", 1, NULL));
    scratch_put("out/z.csv", "mine");
    assert_ok(write_out("bd", 2, NULL));
    assert_string_equal(scratch_list("out"), "b.csv d.csv summary.json z.csv ");
    assert_string_equal(scratch_get("out/b.csv", NULL), "2\n");
    assert_refused(write_out("bz", 3, NULL), "out/z.csv is not part of an earlier result");
    assert_string_equal(scratch_get("out/b.csv", NULL), "2\n");
    assert_string_equal(scratch_get("out/z.csv", NULL), "mine");
}

TEST(only_our_own_summary_is_believed)
{
    scratch_enter();
    prc_directory_make(PRC_ANYWHERE, "out");
    scratch_put("outside", "mine");
    scratch_put("out/.hidden", "mine");
    scratch_put("out/summary.json", "{\"files\": [\"summary.json\"]}");
    assert_refused(write_out("a", 1, NULL), "out/summary.json");
    scratch_put("out/summary.json",
                "{\"program\": \"precisio\", \"files\": [\"../outside\", \".hidden\", \"\", 3]}");
    assert_ok(write_out("a", 1, NULL));
    assert_string_equal(scratch_list("."), "out outside ");
    assert_string_equal(scratch_list("out"), ".hidden a.csv summary.json ");
}

TEST(the_input_survives)
{
    scratch_enter();
    assert_ok(write_out("abc", 1, NULL));
    assert_refused(write_out("a", 2, "./out/../out/a.csv"), "out/a.csv is this run's input");
    assert_first_result_is_whole();
    assert_ok(write_out("b", 2, "out/a.csv"));
    assert_string_equal(scratch_list("out"), "a.csv b.csv summary.json ");
    assert_ok(write_out("a", 3, NULL));
    assert_string_equal(scratch_list("out"), "a.csv summary.json ");
}

TEST(a_commit_that_fails_at_any_step_is_undone)
{
    for (int step = 0; step < RENAMES_IN_A_COMMIT; step++) {
        scratch_enter();
        assert_ok(write_out("abc", 1, NULL));
        renames_left = step;
        assert_int_equal(write_out("bd", 2, "out/a.csv"), PRECISIO_FAILED);
        assert_first_result_is_whole();
    }
}

static precisio_status write_in_turn(prc_context *own, void *shared, int index)
{
    precisio_value *const *results = shared;
    return prc_result_write(own, results[index], "new/out", NULL);
}

TEST(writers_take_turns)
{
    enum { WRITERS = 8 };
    precisio_value *results[WRITERS];
    for (int w = 0; w < WRITERS; w++) {
        results[w] = test_run("simulate", NULL, prc_phrase(&pool, "p=%d n=20", w + 3));
    }
    scratch_enter();
    context.threads = WRITERS;
    assert_ok(prc_parallel(&context, WRITERS, write_in_turn, results, 0, 1));
    precisio_value *matrix = NULL, *table = NULL;
    assert_ok(precisio_read_matrix("new/out/precision.csv", &matrix, context.error));
    assert_ok(precisio_read_table("new/out/data.csv", NULL, &table, context.error));
    assert_int_equal(test_keep(matrix)->shape[0], test_keep(table)->count);
}

RUN_TESTS(CASE(stale_files_go_and_others_stay), CASE(only_our_own_summary_is_believed),
          CASE(the_input_survives), CASE(a_commit_that_fails_at_any_step_is_undone),
          CASE(writers_take_turns))
