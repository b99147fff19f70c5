#include "cli/blas.h"

#include <stdlib.h>

#ifdef __GLIBC__
#include <sched.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

/* As it loads, OpenBLAS starts a thread for each processor that it sees. We never use them, but
 * they spin for longer than a small run takes, and for ever if `ulimit` denies them their buffers.
 * So the process keeps to one processor until its libraries have loaded. */
static cpu_set_t granted;
static bool narrowed;

static void narrow(void)
{
    cpu_set_t current;
    CPU_ZERO(&current);
    unsigned processor = 0;
    syscall(SYS_getcpu, &processor, NULL, NULL); /* an old glibc's wrapper is not yet ready */
    CPU_SET(processor, &current);
    narrowed = sched_getaffinity(0, sizeof granted, &granted) == 0 &&
               sched_setaffinity(0, sizeof current, &current) == 0;
}

__attribute__((used,
               section(".preinit_array"))) static void (*const BEFORE_LIBRARIES)(void) = narrow;
#endif

void cli_hold_blas(void)
{
#ifdef __GLIBC__
    if (narrowed) {
        sched_setaffinity(0, sizeof granted, &granted);
    }
#endif
    /* Debian's BLIS, and Accelerate before macOS 15, heed only this, at their first call. */
    putenv("BLIS_NUM_THREADS=1");
    putenv("VECLIB_MAXIMUM_THREADS=1");
}
