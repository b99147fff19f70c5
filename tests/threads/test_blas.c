/* .ci/platforms/blas runs these under each BLAS, since each has its own way to fail them. */
#include <sched.h>
#include <stdatomic.h>

#include "base/blas.h"
#include "base/threads.h"
#include "support/check.h"

/* The first is large enough for a BLAS to share it among threads. The second is small enough for
 * two callers to be often at its start together. */
enum { LARGE = 300, SMALL = 12, TASKS = 4 };

typedef struct inversion {
    int p, repeats;
    const double *expected;
} inversion;

static void invert(int p, double *a)
{
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < p; j++) {
            a[i * p + j] = 1.0 / (1 + abs(i - j)) + (i == j);
        }
    }
    int info;
    dpotrf_("L", &p, a, &p, &info, 1);
    dpotri_("L", &p, a, &p, &info, 1);
}

static precisio_status invert_often(prc_context *own, void *shared, int index)
{
    const inversion *job = shared;
    prc_pool scratch = {0};
    const size_t count = (size_t)job->p * (size_t)job->p;
    double *a = PRC_NEW(&scratch, double, count);
    int wrong = 0;
    for (int r = 0; a && r < job->repeats; r++) {
        invert(job->p, a);
        wrong += memcmp(a, job->expected, count * sizeof *a) != 0;
    }
    prc_pool_free(&scratch);
    return a && !wrong ? PRECISIO_OK : PRC_FAIL(own, "task %d: %d wrong inverses", index, wrong);
}

static void assert_threads_agree(int p, int repeats)
{
    double *expected = NEW(double, p *p);
    invert(p, expected);
    context.threads = TASKS;
    assert_ok(
        prc_parallel(&context, TASKS, invert_often, &(inversion){p, repeats, expected}, 0, 1));
}

TEST(a_new_thread_rounds_as_the_caller_does)
{
    assert_threads_agree(LARGE, 1);
}

TEST(threads_do_not_disturb_each_other)
{
    assert_threads_agree(SMALL, 5000);
}

static void linger(atomic_int *inside, bool *alone)
{
    *alone &= ++*inside == 1;
    sched_yield();
    --*inside;
}

static precisio_status call_alone(prc_context *own, void *inside, int index)
{
    bool alone = true;
    for (int r = 0; r < 100; r++) {
        PRC_BLAS(linger(inside, &alone));
    }
    return alone ? PRECISIO_OK : PRC_FAIL(own, "task %d had company", index);
}

/* Wrong inverses are rare on a busy machine, but this shows their cause on any. */
TEST(a_serial_openblas_has_one_caller_at_a_time)
{
    int (*parallel)(void) = (int (*)(void))prc_find_function("openblas_get_parallel");
    if (!parallel || parallel() != 0) {
        skip();
    }
    atomic_int inside = 0;
    context.threads = TASKS;
    assert_ok(prc_parallel(&context, TASKS, call_alone, &inside, 0, 1));
}

/* This runs first, since MKL loads an OpenMP library of its own later, and governs that itself. */
TEST(each_library_has_one_thread_within_a_routine_and_its_own_after)
{
    const char *const getters[] = {"omp_get_max_threads", "MKL_Get_Max_Threads",
                                   "bli_thread_get_num_threads"};
    for (size_t g = 0; g < sizeof getters / sizeof *getters; g++) {
        int (*get)(void) = (int (*)(void))prc_find_function(getters[g]);
        if (get) {
            const int before = get();
            PRC_BLAS(assert_int_equal(get(), 1));
            assert_int_equal(get(), before);
        }
    }
}

RUN_TESTS(CASE(each_library_has_one_thread_within_a_routine_and_its_own_after),
          CASE(a_new_thread_rounds_as_the_caller_does), CASE(threads_do_not_disturb_each_other),
          CASE(a_serial_openblas_has_one_caller_at_a_time))
