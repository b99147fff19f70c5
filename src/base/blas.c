/* Which BLAS is in use is known only at run time, so its controls are looked up by name.
 * docs/building.md has the table of them. */
#include "base/blas.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

enum { OPENBLAS_SERIAL, OPENBLAS_PTHREADS, OPENBLAS_OPENMP }; /* from openblas_get_parallel */
enum { ALONE = 1 }; /* a count of threads, and also Accelerate's BLAS_THREADING_SINGLE_THREADED */

/* Sets a library's threads, and returns the setting that it replaces. */
typedef struct control {
    int (*exchange)(const struct control *self, int threads);
    prc_function get, set;
} control;

static int exchange_int(const control *self, int threads)
{
    const int before = ((int (*)(void))self->get)();
    if (before != threads) {
        ((void (*)(int))self->set)(threads);
    }
    return before;
}

static int exchange_blis(const control *self, int threads)
{
    const int before = (int)((intptr_t(*)(void))self->get)();
    if (before != threads) {
        ((void (*)(intptr_t))self->set)(threads);
    }
    return before;
}

static int exchange_mkl(const control *self, int threads)
{
    return ((int (*)(int))self->set)(threads);
}

typedef struct controls {
    int count;
    control each[PRC_BLAS_CONTROLS];
} controls;

static controls of_process, of_thread;
static bool one_caller_at_a_time;

static void look_for(controls *found, int (*exchange)(const control *, int), const char *get,
                     const char *set)
{
    const control wanted = {exchange, prc_find_function(get), prc_find_function(set)};
    if (wanted.get && wanted.set) {
        found->each[found->count++] = wanted;
    }
}

static void find_controls(void)
{
    int (*parallel)(void) = (int (*)(void))prc_find_function("openblas_get_parallel");
    const int openblas = parallel ? parallel() : -1;
    /* It is safe only if built with USE_LOCKING, which Debian's is not and none admits to. */
    one_caller_at_a_time = openblas == OPENBLAS_SERIAL;
    if (openblas == OPENBLAS_PTHREADS) {
        look_for(&of_process, exchange_int, "openblas_get_num_threads", "openblas_set_num_threads");
    }
    /* BLIS's setting belongs to the process before version 1.0, and to the thread since. */
    look_for(&of_process, exchange_blis, "bli_thread_get_num_threads",
             "bli_thread_set_num_threads");
    look_for(&of_thread, exchange_blis, "bli_thread_get_num_threads", "bli_thread_set_num_threads");
    look_for(&of_thread, exchange_int, "omp_get_max_threads", "omp_set_num_threads");
    look_for(&of_thread, exchange_mkl, "MKL_Get_Max_Threads", "MKL_Set_Num_Threads_Local");
    look_for(&of_thread, exchange_int, "BLASGetThreading", "BLASSetThreading");
}

static prc_blas_settings hold(const controls *held)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_controls);
    prc_blas_settings before = {{0}};
    for (int c = 0; c < held->count; c++) {
        before.threads[c] = held->each[c].exchange(&held->each[c], ALONE);
    }
    return before;
}

static void release(const controls *held, const prc_blas_settings *before)
{
    for (int c = held->count; c-- > 0;) {
        held->each[c].exchange(&held->each[c], before->threads[c]);
    }
}

/* These settings belong to the process, so this record of them must too. */
static pthread_mutex_t users_lock = PTHREAD_MUTEX_INITIALIZER;
static int users;
static prc_blas_settings before_users;

void prc_blas_enter(void)
{
    pthread_mutex_lock(&users_lock);
    if (users++ == 0) {
        before_users = hold(&of_process);
    }
    pthread_mutex_unlock(&users_lock);
}

void prc_blas_leave(void)
{
    pthread_mutex_lock(&users_lock);
    if (--users == 0) {
        release(&of_process, &before_users);
    }
    pthread_mutex_unlock(&users_lock);
}

static pthread_mutex_t caller_lock = PTHREAD_MUTEX_INITIALIZER;

prc_blas_settings prc_blas_before_routine(void)
{
    const prc_blas_settings before = hold(&of_thread);
    if (one_caller_at_a_time) {
        pthread_mutex_lock(&caller_lock);
    }
    return before;
}

void prc_blas_after_routine(const prc_blas_settings *before)
{
    if (one_caller_at_a_time) {
        pthread_mutex_unlock(&caller_lock);
    }
    release(&of_thread, before);
}

/* Where there is room, one small call has the BLAS take its buffer, which it then keeps. */
prc_allowance prc_addresses_beside_blas(void)
{
    static atomic_bool has_buffer;
    prc_allowance addresses = prc_address_allowance();
    if (has_buffer || isinf(addresses.total)) {
        return addresses;
    }
    addresses.taken += PRC_BLAS_BUFFER_BYTES;
    if (addresses.taken <= addresses.total) {
        const int size = 1;
        double matrix = 1;
        int info;
        dpotrf_("L", &size, &matrix, &size, &info, 1);
        has_buffer = true;
    }
    return addresses;
}
