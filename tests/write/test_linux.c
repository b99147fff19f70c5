/* Writing among links, locks, kills and locales. */
#include <fcntl.h>
#include <locale.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "write/folder.h"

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

int real_nanosleep(const struct timespec *time, struct timespec *left) __asm__("__real_nanosleep");
int wrap_nanosleep(const struct timespec *time, struct timespec *left) __asm__("__wrap_nanosleep");

int wrap_nanosleep(const struct timespec *time, struct timespec *left)
{
    return real_nanosleep(&(struct timespec){.tv_nsec = time->tv_nsec / 1000}, left);
}

TEST(a_writer_without_locks_keeps_all_others_out)
{
    for (int other = 0; other < 2; other++) {
        prc_folder folder;
        scratch_enter();
        has_locks = false;
        assert_ok(write_out("abc", 1, NULL));
        assert_ok(prc_folder_open(&context, "out", NULL, &folder));
        has_locks = other;
        assert_refused(write_out("ad", 2, NULL), "cannot lock out/.precisio-lock");
        prc_folder_close(&folder);
        assert_first_result_is_whole();
    }
}

TEST(a_writer_with_locks_keeps_out_one_without)
{
    prc_folder folder;
    scratch_enter();
    assert_ok(write_out("abc", 1, NULL));
    assert_ok(prc_folder_open(&context, "out", NULL, &folder));
    has_locks = false;
    const precisio_status status = write_out("ad", 2, NULL);
    has_locks = true;
    assert_refused(status, "cannot lock out/.precisio-lock");
    prc_folder_close(&folder);
    assert_first_result_is_whole();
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
    return WEXITSTATUS(status) == KILLED;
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

TEST(without_locks_a_killed_commit_is_undone_once_its_lock_is_removed)
{
    prc_folder folder;
    scratch_enter();
    has_locks = false;
    assert_ok(write_out("abc", 1, NULL));
    assert_true(write_and_be_killed(2, "bd"));
    assert_refused(write_out("ad", 2, NULL), "remove that file");
    assert_int_equal(remove("out/.precisio-lock"), 0);
    assert_ok(prc_folder_open(&context, "out", NULL, &folder));
    prc_folder_close(&folder);
    has_locks = true;
    assert_first_result_is_whole();
}

TEST(a_killed_first_commit_does_not_block_the_folder)
{
    scratch_enter();
    assert_true(write_and_be_killed(1, "bd"));
    assert_ok(write_out("abc", 1, NULL));
    assert_first_result_is_whole();
}

static bool note_decimal_mark(void *user, const char *stage, double fraction, double seconds_left)
{
    (void)stage, (void)fraction, (void)seconds_left;
    *(char *)user = localeconv()->decimal_point[0];
    return false;
}

TEST(a_decimal_comma_in_the_host_changes_nothing_and_stays_the_host_s)
{
    scratch_enter();
    precisio_value *result = test_keep(precisio_value_new(PRECISIO_RECORD)), *made = NULL;
    precisio_value *summary = prc_value_branch(result, "summary", PRECISIO_RECORD);
    precisio_value *edges = prc_value_branch(result, "edges", PRECISIO_TABLE);
    prc_value_add_texts(edges, "source", 2, (const char *[]){"a", "a"});
    prc_value_add_texts(edges, "target", 2, (const char *[]){"b", "c"});
    prc_value_add_vector(edges, "pcor", PRECISIO_NUMBERS, 2, (double[]){0.5, 1.5e-200});
    precisio_value_add_number(summary, "p_value", PRECISIO_NUMBERS, 0.25);
    setenv("LOCPATH", TEST_BUILD_DIR "/locales", 1);
    assert_non_null(setlocale(LC_NUMERIC, "de_DE"));
    unsetenv("LOCPATH");
    assert_ok(precisio_result_write(result, "out", context.error));
    assert_ok(precisio_result_describe(result, &made, context.error));
    assert_non_null(strstr(test_keep(made)->texts[0], "0.50"));

    char mark = 0;
    const precisio_host host = {.progress = note_decimal_mark, .user = &mark};
    assert_int_equal(precisio_run("sample", scratch_table("p=5 n=30 missing=0.05"),
                                  test_options("warmup=100000000 draws=10"), &host, &made, NULL),
                     PRECISIO_CANCELLED);
    assert_int_equal(mark, ',');
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_NUMERIC, "C");
    assert_non_null(strstr(scratch_get("out/edges.csv", NULL), "a,b,0.5\na,c,1.5e-200\n"));
    assert_non_null(strstr(scratch_get("out/summary.json", NULL), "0.25"));
}

RUN_TESTS(CASE(a_writer_without_locks_keeps_all_others_out),
          CASE(a_writer_with_locks_keeps_out_one_without),
          CASE(without_locks_a_killed_commit_is_undone_once_its_lock_is_removed),
          CASE(a_link_in_place_of_our_file_is_left_alone),
          CASE(a_commit_and_its_repair_can_be_killed_at_any_step),
          CASE(a_killed_first_commit_does_not_block_the_folder),
          CASE(a_decimal_comma_in_the_host_changes_nothing_and_stays_the_host_s))
