#include "base/threads.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

#include "base/blas.h"

enum { TICKS_PER_TASK = 1 << 16, POLL_NANOSECONDS = 50000000 };

/* What Linux gives a thread. The 512 kB of macOS and the 128 kB of musl are too little for a BLAS.
 */
enum { STACK_BYTES = 8 << 20 };
/* The addresses that glibc reserves for a thread's allocations. */
enum { HEAP_BYTES = 64 << 20 };
static const double THREAD_BYTES = PRC_BLAS_BUFFER_BYTES + STACK_BYTES + HEAP_BYTES;

struct team {
    prc_context *caller;
    prc_task task;
    void *shared;
    int count;
    const int *after;
    double from, to;
    atomic_int next, ended;
    atomic_llong ticks;
    atomic_int status; /* of the first failure */
    precisio_error error;
    pthread_mutex_t lock;
    pthread_cond_t finished;
    int running;
};

struct prc_worker {
    struct team *team;
    pthread_t thread;
    bool is_caller;
    long long ticks; /* reported for the current task */
};

static void stop(struct team *team, precisio_status status, const precisio_error *error)
{
    int expected = PRECISIO_OK;
    if (atomic_compare_exchange_strong(&team->status, &expected, (int)status)) {
        team->error = *error;
    }
}

static void report(struct team *team)
{
    const double done = (double)atomic_load(&team->ticks) / TICKS_PER_TASK / team->count;
    const precisio_status status =
        prc_progress(team->caller, team->from + done * (team->to - team->from));
    if (status != PRECISIO_OK) {
        stop(team, status, team->caller->error);
    }
}

static bool heed(struct prc_worker *worker, double fraction)
{
    const long long ticks = fraction > 0 ? (long long)(fraction * TICKS_PER_TASK) : 0;
    if (ticks - worker->ticks >= TICKS_PER_TASK / 256) {
        atomic_fetch_add(&worker->team->ticks, ticks - worker->ticks);
        worker->ticks = ticks;
    }
    if (worker->is_caller) {
        report(worker->team);
    }
    return atomic_load(&worker->team->status) == PRECISIO_OK;
}

static void *work(void *argument)
{
    struct prc_worker *worker = argument;
    struct team *team = worker->team;
    while (atomic_load(&team->status) == PRECISIO_OK) {
        const int index = atomic_fetch_add(&team->next, 1);
        if (index >= team->count) {
            break;
        }
        while (team->after && atomic_load(&team->ended) < team->after[index]) {
            sched_yield(); /* a phase is too short to sleep through */
        }
        precisio_error error;
        error.message[0] = '\0';
        prc_context context = {.error = &error, .threads = 1, .worker = worker, .heed = heed};
        worker->ticks = 0;
        const precisio_status status = team->task(&context, team->shared, index);
        if (status != PRECISIO_OK) {
            stop(team, status, &error);
        }
        atomic_fetch_add(&team->ended, 1);
        heed(worker, 1);
    }
    pthread_mutex_lock(&team->lock);
    team->running--;
    pthread_cond_signal(&team->finished);
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

static void supervise(struct team *team)
{
    pthread_mutex_lock(&team->lock);
    while (team->running > 0) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_nsec += POLL_NANOSECONDS;
        until.tv_sec += until.tv_nsec / 1000000000;
        until.tv_nsec %= 1000000000;
        pthread_cond_timedwait(&team->finished, &team->lock, &until);
        pthread_mutex_unlock(&team->lock);
        if (atomic_load(&team->status) == PRECISIO_OK) {
            report(team);
        }
        pthread_mutex_lock(&team->lock);
    }
    pthread_mutex_unlock(&team->lock);
}

bool prc_threads_fit(int threads, double bytes)
{
    const prc_allowance memory = prc_memory_allowance(), addresses = prc_addresses_beside_blas();
    return memory.taken + bytes <= memory.total &&
           addresses.taken + bytes + threads * THREAD_BYTES <= addresses.total;
}

/* Under `ulimit`, what threads reserve may take up to half of the addresses that are left. */
static int affordable_threads(int wanted)
{
    if (wanted <= 1) {
        return wanted;
    }
    const prc_allowance addresses = prc_address_allowance();
    return (int)fmax(1, fmin(wanted, (addresses.total - addresses.taken) / 2 / THREAD_BYTES));
}

static bool start(struct prc_worker *worker)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const bool started = pthread_create(&worker->thread, &attributes, work, worker) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

precisio_status prc_parallel_phases(prc_context *context, int count, const int *after,
                                    prc_task task, void *shared, double from, double to)
{
    struct team team = {.caller = context,
                        .task = task,
                        .shared = shared,
                        .count = count,
                        .after = after,
                        .from = from,
                        .to = to,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .finished = PTHREAD_COND_INITIALIZER};
    const int wanted = affordable_threads(context->threads < count ? context->threads : count);
    prc_pool pool = {0};
    struct prc_worker *workers = PRC_NEW(&pool, struct prc_worker, wanted);
    if (!workers) {
        return PRC_NO_MEMORY(context);
    }
    int started = 0;
    pthread_mutex_lock(&team.lock);
    while (wanted > 1 && started < wanted) {
        workers[started].team = &team;
        if (!start(&workers[started])) {
            break;
        }
        team.running = ++started;
    }
    pthread_mutex_unlock(&team.lock);
    if (started == 0) {
        work(&(struct prc_worker){.team = &team, .is_caller = true});
    } else {
        supervise(&team);
    }
    for (int t = 0; t < started; t++) {
        pthread_join(workers[t].thread, NULL);
    }
    pthread_cond_destroy(&team.finished);
    pthread_mutex_destroy(&team.lock);
    prc_pool_free(&pool);
    const precisio_status status = (precisio_status)atomic_load(&team.status);
    if (status != PRECISIO_OK) {
        *context->error = team.error;
    }
    return status;
}

precisio_status prc_parallel(prc_context *context, int count, prc_task task, void *shared,
                             double from, double to)
{
    return prc_parallel_phases(context, count, NULL, task, shared, from, to);
}
