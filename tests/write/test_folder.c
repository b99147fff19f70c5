#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/value.h"
#include "io/folder.h"
#include "io/write.h"
#include "support/scratch.h"

/* The rename that finds this at 0 fails, or kills the process. */
static int renames_left = -1;
static bool killing;

int real_renameat(int from, const char *old, int to, const char *name) __asm__("__real_renameat");
int wrap_renameat(int from, const char *old, int to, const char *name) __asm__("__wrap_renameat");

int wrap_renameat(int from, const char *old, int to, const char *name)
{
    if (renames_left-- != 0) {
        return real_renameat(from, old, to, name);
    }
    if (killing) {
        raise(SIGKILL);
    }
    errno = ENOSPC;
    return -1;
}

static bool has_locks = true;

int real_flock(int descriptor, int operation) __asm__("__real_flock");
int wrap_flock(int descriptor, int operation) __asm__("__wrap_flock");

/* As on NFS, which locks only what is open for writing. */
int wrap_flock(int descriptor, int operation)
{
    if (has_locks && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) {
        return real_flock(descriptor, operation);
    }
    errno = has_locks ? EBADF : ENOLCK;
    return -1;
}

/* Writes one file for each letter, all holding `number`. */
static precisio_status write_out(const char *letters, double number, const char *input)
{
    precisio_value *result = test_keep(precisio_value_new(PRECISIO_RECORD));
    prc_value_branch(result, "summary", PRECISIO_RECORD);
    for (; *letters; letters++) {
        prc_value_add_matrix(result, (char[]){*letters, '\0'}, 1, &number, NULL);
    }
    const precisio_value *inputs =
        prc_value_add_texts(test_keep(precisio_value_new(PRECISIO_LIST)), NULL, !!input, &input);
    return prc_result_write(&context, result, "out", inputs);
}

static void assert_first_result_is_whole(void)
{
    assert_string_equal(scratch_list("out"), "a.csv b.csv c.csv summary.json ");
    assert_string_equal(scratch_get("out/a.csv", NULL), "1\n");
    assert_string_equal(scratch_get("out/b.csv", NULL), "1\n");
    assert_string_equal(scratch_get("out/c.csv", NULL), "1\n");
    assert_null(strstr(scratch_get("out/summary.json", NULL), "d.csv"));
}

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
    mkdir("out", 0777);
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

TEST(a_link_in_place_of_our_file_is_left_alone)
{
    scratch_enter();
    assert_ok(write_out("a", 1, NULL));
    scratch_put("outside", "mine");
    assert_true(unlink("out/a.csv") == 0 && symlink("../outside", "out/a.csv") == 0);
    assert_refused(write_out("a", 2, NULL), "out/a.csv");
    assert_ok(write_out("b", 2, NULL));
    assert_string_equal(scratch_get("out/a.csv", NULL), "mine");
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

TEST(a_folder_that_cannot_be_locked_is_not_written)
{
    scratch_enter();
    assert_ok(write_out("abc", 1, NULL));
    has_locks = false;
    const precisio_status status = write_out("ad", 2, NULL);
    has_locks = true;
    assert_refused(status, "cannot lock out/.precisio-lock");
    assert_int_equal(remove("out/.precisio-lock"), 0);
    assert_first_result_is_whole();
}

enum { RENAMES_IN_A_COMMIT = 6 }; /* the summary, b and c go out; b, d and the summary come in */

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

/* Returns whether the process got as far as that rename. */
static bool write_and_be_killed(int step, const char *letters)
{
    const pid_t child = fork();
    if (child == 0) {
        killing = true;
        renames_left = step;
        write_out(letters, 2, "out/a.csv");
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFSIGNALED(status);
}

TEST(a_commit_and_its_repair_can_be_killed_at_any_step)
{
    for (int step = 0; step < RENAMES_IN_A_COMMIT * RENAMES_IN_A_COMMIT; step++) {
        scratch_enter();
        assert_ok(write_out("abc", 1, NULL));
        assert_true(write_and_be_killed(step / RENAMES_IN_A_COMMIT, "bd"));
        assert_int_equal(access("out/summary.json", F_OK) == 0, step < RENAMES_IN_A_COMMIT);
        write_and_be_killed(step % RENAMES_IN_A_COMMIT,
                            "a"); /* which is refused after the repair */
        prc_folder folder;
        assert_ok(prc_folder_open(&context, "out", NULL, &folder));
        prc_folder_close(&folder);
        assert_first_result_is_whole();
    }
}

TEST(a_killed_first_commit_does_not_block_the_folder)
{
    scratch_enter();
    assert_true(write_and_be_killed(1, "bd"));
    assert_ok(write_out("abc", 1, NULL));
    assert_first_result_is_whole();
}

RUN_TESTS(CASE(stale_files_go_and_others_stay), CASE(only_our_own_summary_is_believed),
          CASE(a_link_in_place_of_our_file_is_left_alone), CASE(the_input_survives),
          CASE(a_folder_that_cannot_be_locked_is_not_written),
          CASE(a_commit_that_fails_at_any_step_is_undone),
          CASE(a_commit_and_its_repair_can_be_killed_at_any_step),
          CASE(a_killed_first_commit_does_not_block_the_folder))
