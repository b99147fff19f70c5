/* A browser as the library's host and system. The linker puts each __wrap_NAME in NAME's place. */
#include "web/core/host.h"

#include "sampler/chain.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__typeof__(prc_chains_run) __wrap_prc_chains_run, __real_prc_chains_run;
__typeof__(prc_processor_count) __wrap_prc_processor_count;
__typeof__(prc_memory_allowance) __wrap_prc_memory_allowance;

/* A page that was opened from a file has no shared memory, and so no threads. */
int __wrap_prc_processor_count(void)
{
    return 1;
}

/* All that the module may grow to. */
prc_allowance __wrap_prc_memory_allowance(void)
{
    return (prc_allowance){0x1p31, 0, "a browser"};
}

/* The part of its stage that the chains which are away will do. `execute` is not told of it. */
static struct {
    prc_context *context;
    double from, to;
} away;

precisio_status __wrap_prc_chains_run(prc_context *context, const prc_program *program, int count,
                                      prc_chain *const *chains, double from, double to)
{
    away = (__typeof__(away)){context, from, to};
    return __real_prc_chains_run(context, program, count, chains, from, to);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/* A run is cancelled by ending its workers. */
static bool progress(void *user, const char *stage, double fraction, double seconds_left)
{
    (void)user;
    web_progress(stage, fraction, seconds_left);
    return true;
}

static precisio_status execute(void *user, const precisio_job *jobs, size_t count,
                               precisio_error *error)
{
    (void)user, (void)error;
    for (size_t j = 0; j < count; j++) {
        web_send(jobs[j].bytes, jobs[j].size);
    }
    for (double done; (done = web_wait()) < 1;) {
        prc_progress(away.context, away.from + done * (away.to - away.from));
    }
    return PRECISIO_OK;
}

const precisio_host WEB_HOST = {.progress = progress, .execute = execute};

precisio_status web_job(void *bytes, size_t size)
{
    precisio_error error = {""};
    const precisio_status status =
        precisio_job_run(&(precisio_job){bytes, size}, &WEB_HOST, &error);
    web_answer(status == PRECISIO_OK ? "null" : error.message);
    return status;
}
