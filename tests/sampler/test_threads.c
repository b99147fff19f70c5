/* Where the chains run changes nothing, and a run can be stopped. */
#include "support/check.h"

#include <stdio.h>

static precisio_value *table(void)
{
    return test_at(test_run("simulate", NULL, "model=ar1 p=10 n=30 missing=0.05"), "data");
}

/* Runs the jobs last first, each in a misaligned copy, as another process would. */
static precisio_status run_copies(void *user, const precisio_job *jobs, size_t count,
                                  precisio_error *error)
{
    precisio_status status = PRECISIO_OK;
    for (size_t k = count; k-- > 0 && status == PRECISIO_OK; ++*(int *)user) {
        const precisio_job copy = {NEW(char, jobs[k].size + 1) + 1, jobs[k].size};
        memcpy(copy.bytes, jobs[k].bytes, copy.size);
        status = precisio_job_run(&copy, NULL, error);
        memcpy(jobs[k].bytes, copy.bytes, copy.size);
    }
    return status;
}

TEST(threads_and_executors_give_the_same_draws)
{
    const char *const priors[] = {"mixture", "horseshoe", "adaptive", "lasso", "spike-slab"};
    for (size_t k = 0; k < sizeof priors / sizeof *priors; k++) {
        char one[80], three[80];
        snprintf(one, sizeof one, "prior=%s warmup=20 draws=40 save-draws threads=1", priors[k]);
        snprintf(three, sizeof three, "prior=%s warmup=20 draws=40 save-draws threads=3",
                 priors[k]);
        const precisio_value *serial = test_at(test_run("sample", table(), one), "draws");
        const size_t size = serial->count * sizeof(double);
        assert_memory_equal(serial->numbers,
                            test_at(test_run("sample", table(), three), "draws")->numbers, size);
        int jobs = 0;
        precisio_value *remote;
        assert_ok(precisio_run("sample", table(), test_options(one),
                               &(precisio_host){.execute = run_copies, .user = &jobs}, &remote,
                               context.error));
        assert_memory_equal(serial->numbers, test_at(test_keep(remote), "draws")->numbers, size);
        assert_int_equal(jobs, 8);
    }
}

static bool refuse(void *user, const char *stage, double fraction, double seconds_left)
{
    (void)seconds_left;
    *(double *)user = fraction;
    return strcmp(stage, "sampling") != 0;
}

TEST(the_progress_callback_cancels_an_endless_run)
{
    for (int threads = 1; threads <= 2; threads++) {
        double fraction = -1;
        precisio_value *result;
        const precisio_value *options =
            test_options(threads == 1 ? "draws=1e9 threads=1" : "draws=1e9 threads=2");
        assert_int_equal(precisio_run("sample", table(), options,
                                      &(precisio_host){.progress = refuse, .user = &fraction},
                                      &result, context.error),
                         PRECISIO_CANCELLED);
        assert_null(result);
        assert_between(fraction, 0, 0.1);
    }
}

TEST(bytes_that_are_no_job_are_refused)
{
    assert_refused(precisio_job_run(&(precisio_job){NEW(char, 4096), 4096}, NULL, context.error),
                   "not a job");
    assert_refused(precisio_job_run(&(precisio_job){NEW(char, 4), 4}, NULL, context.error),
                   "not a job");
}

RUN_TESTS(CASE(threads_and_executors_give_the_same_draws),
          CASE(the_progress_callback_cancels_an_endless_run),
          CASE(bytes_that_are_no_job_are_refused))
