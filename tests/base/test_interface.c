/* precisio.h as a C program uses it. */
#include "base/context.h"
#include "support/scratch.h"

TEST(getters_follow_paths)
{
    const precisio_value *result = test_run("simulate", NULL, "p=4 n=6 groups=2");
    size_t count, rows, columns;
    assert_string_equal(precisio_get_text(result, "summary/version"), precisio_version());
    assert_near(precisio_get_number(result, "summary/p"), 4, 0);
    assert_true(precisio_get_flag(result, "summary/converged"));
    assert_string_equal(precisio_get_texts(result, "nodes/name", &count)[3], "V4");
    assert_int_equal(count, 4);
    assert_ptr_equal(precisio_get_numbers(result, "data/V2", &count),
                     test_at(result, "data/V2")->numbers);
    assert_int_equal(count, 12);
    assert_ptr_equal(precisio_get_matrix(result, "precision/1", &rows, &columns),
                     test_at(result, "precision")->items[1]->numbers);
    assert_true(rows == 4 && columns == 4);
    assert_ptr_equal(precisio_get(result, ""), result);
}

TEST(getters_give_nothing_for_what_is_absent_or_of_another_type)
{
    const precisio_value *result = test_run("simulate", NULL, "p=4 n=6 groups=2");
    const char *const absent[] = {"summ", "summary/p/0", "precision/2", "precision/-1", "/", "0"};
    for (size_t i = 0; i < sizeof absent / sizeof *absent; i++) {
        assert_null(precisio_get(result, absent[i]));
    }
    size_t count = 1, rows = 1;
    assert_true(isnan(precisio_get_number(result, "summary/command")));
    assert_true(isnan(precisio_get_number(result, "data/V2")));
    assert_true(isnan(precisio_get_number(NULL, "summary/p")));
    assert_false(precisio_get_flag(result, "summary/p"));
    assert_null(precisio_get_text(result, "summary/p"));
    assert_null(precisio_get_numbers(result, "nodes/name", &count));
    assert_null(precisio_get_matrix(result, "data/V2", &rows, NULL));
    assert_true(count == 0 && rows == 0);
}

static precisio_status execute(void *user, const precisio_job *jobs, size_t count,
                               precisio_error *error)
{
    precisio_status status = PRECISIO_OK;
    *(bool *)user = error != NULL;
    for (size_t j = 0; j < count && status == PRECISIO_OK; j++) {
        status = precisio_job_run(&jobs[j], NULL, NULL);
    }
    return status;
}

TEST(calls_succeed_with_no_error_to_fill)
{
    scratch_enter();
    bool host_got_an_error = false;
    const precisio_host host = {.execute = execute, .user = &host_got_an_error};
    precisio_value *result = NULL, *made = NULL;
    assert_ok(precisio_run("network", scratch_table("p=4 n=40"), test_options("draws=20"), &host,
                           &result, NULL));
    assert_true(host_got_an_error);
    assert_ok(precisio_result_write(test_keep(result), "out", NULL));
    assert_ok(precisio_result_describe(result, &made, NULL));
    test_keep(made);
    assert_ok(precisio_result_report(result, &made, NULL));
    test_keep(made);
    assert_ok(precisio_read_matrix("out/precision.csv", &made, NULL));
    test_keep(made);
}

TEST(calls_fail_with_no_error_to_fill)
{
    scratch_enter();
    scratch_put("ragged", "a,b,c\n1,2,3\n4,\"5\n6,7,8,9,10\n");
    scratch_put("empty", "");
    precisio_value *made = NULL, *list = test_keep(precisio_value_new(PRECISIO_LIST));
    precisio_value_add_view(list, NULL, 2, (size_t[]){2, 2}, (double[]){1, 0.5, -0.5, NAN});
    assert_refused(precisio_run("dance", NULL, NULL, NULL, &made, NULL), "");
    assert_refused(precisio_run("network", NULL, NULL, NULL, &made, NULL), "");
    assert_refused(precisio_run("solve", list, test_options("lambda=1"), NULL, &made, NULL), "");
    assert_refused(precisio_job_run(&(precisio_job){(char[4]){0}, 4}, NULL, NULL), "");
    assert_refused(precisio_result_write(list, "out", NULL), "");
    assert_refused(precisio_result_write(test_run("simulate", NULL, "p=3"), "empty", NULL), "");
    assert_refused(precisio_result_describe(list, &made, NULL), "");
    assert_refused(precisio_result_report(list, &made, NULL), "");
    assert_refused(precisio_read_names("absent", &made, NULL), "");
    const char *const paths[] = {"absent", "empty", "ragged"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        assert_refused(precisio_read_table(paths[i], NULL, &made, NULL), "");
        assert_refused(precisio_read_matrix(paths[i], &made, NULL), "");
        assert_refused(precisio_read_draws(paths[i], &made, NULL), "");
    }
}

static bool keep_progress(void *user, const char *stage, double fraction, double seconds_left)
{
    (void)stage;
    double *seen = user;
    seen[0] = fraction, seen[1] = seconds_left;
    return true;
}

TEST(turns_at_a_stage_are_reported_as_one_whose_pace_needs_two_reports)
{
    double seen[2];
    prc_context watched = {.host = &(precisio_host){keep_progress, .user = seen}};
    for (int turn = 0; turn < 4; turn++) {
        prc_turn(&watched, turn, 4);
        prc_stage(&watched, "working");
        watched.last_report = -INFINITY;
        assert_int_equal(prc_progress(&watched, 0.5), PRECISIO_OK);
        assert_near(seen[0], (turn + 0.5) / 4, 0);
        assert_int_equal(isnan(seen[1]) != 0, turn == 0);
    }
}

RUN_TESTS(CASE(getters_follow_paths),
          CASE(turns_at_a_stage_are_reported_as_one_whose_pace_needs_two_reports),
          CASE(getters_give_nothing_for_what_is_absent_or_of_another_type),
          CASE(calls_succeed_with_no_error_to_fill), CASE(calls_fail_with_no_error_to_fill))
