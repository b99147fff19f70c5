#include "base/blas.h"

#include <dlfcn.h>
#include <pthread.h>

/* OpenBLAS's thread count belongs to the process, so this record of it must too. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int users, threads_before;

/* Returns the count that it replaces. */
static int exchange_threads(int count)
{
    int (*get)(void);
    void (*set)(int);
    *(void **)&get = dlsym(RTLD_DEFAULT, "openblas_get_num_threads");
    *(void **)&set = dlsym(RTLD_DEFAULT, "openblas_set_num_threads");
    const int before = get && set ? get() : count;
    if (before != count) {
        set(count);
    }
    return before;
}

void prc_blas_enter(void)
{
    pthread_mutex_lock(&lock);
    if (users++ == 0) {
        threads_before = exchange_threads(1);
    }
    pthread_mutex_unlock(&lock);
}

void prc_blas_leave(void)
{
    pthread_mutex_lock(&lock);
    if (--users == 0) {
        exchange_threads(threads_before);
    }
    pthread_mutex_unlock(&lock);
}
