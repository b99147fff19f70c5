/* The process, on Linux, macOS and the BSDs. */
#include "base/platform.h"

#ifndef _WIN32
#include <dlfcn.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "base/platform/cgroup.h"

double prc_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static prc_cgroup_limits cgroup;

static void read_cgroup(void)
{
    cgroup = prc_cgroup_read("/proc/self/cgroup", "/sys/fs/cgroup");
}

/* Read once, since that takes longer than a small run. */
static prc_cgroup_limits cgroup_limits(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_cgroup);
    return cgroup;
}

static long allowed_processors(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed; /* a cluster's scheduler grants fewer processors than the machine has */
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return CPU_COUNT(&allowed);
    }
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

int prc_processor_count(void)
{
    return (int)fmax(1, fmin((double)allowed_processors(), ceil(cgroup_limits().processors)));
}

/* The fields of /proc/self/statm. */
enum { MAPPED, RESIDENT, RESIDENT_FILES, CODE, UNUSED, DATA };

/* In bytes, or 0 where the system does not tell. */
static double in_use(int field)
{
    char line[256];
    FILE *file = fopen("/proc/self/statm", "r");
    char *next = file ? fgets(line, sizeof line, file) : NULL;
    long long pages = 0;
    for (int f = 0; next && f <= field; f++) {
        pages = strtoll(next, &next, 10);
    }
    if (file) {
        fclose(file);
    }
    return (double)pages * (double)sysconf(_SC_PAGESIZE);
}

prc_allowance prc_memory_allowance(void)
{
    const long pages = sysconf(_SC_PHYS_PAGES);
    const double machine = pages > 0 ? (double)pages * (double)sysconf(_SC_PAGESIZE) : INFINITY;
    const double granted = cgroup_limits().bytes;
    if (granted < machine) {
        return (prc_allowance){granted, in_use(RESIDENT) - in_use(RESIDENT_FILES),
                               "the container or batch job"};
    }
    return (prc_allowance){machine, 0, "the machine"}; /* what is idle can go to swap */
}

static prc_allowance resource_allowance(int resource, int field, const char *source)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY
               ? (prc_allowance){(double)limit.rlim_cur, in_use(field), source}
               : (prc_allowance){INFINITY, 0, source};
}

prc_allowance prc_address_allowance(void)
{
    const prc_allowance all = resource_allowance(RLIMIT_AS, MAPPED, "ulimit -v");
    const prc_allowance data = resource_allowance(RLIMIT_DATA, DATA, "ulimit -d");
    return data.total - data.taken < all.total - all.taken ? data : all;
}

prc_function prc_find_function(const char *name)
{
    const union {
        void *address;
        prc_function function;
    } found = {dlsym(RTLD_DEFAULT, name)};
    return found.function;
}

bool prc_locale_enter(prc_locale *locale)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale->before = plain ? uselocale(plain) : NULL;
    return locale->before != NULL;
}

void prc_locale_leave(prc_locale *locale)
{
    if (locale->before) {
        freelocale(uselocale(locale->before));
        locale->before = NULL;
    }
}

bool prc_text_stream_open(prc_text_stream *stream)
{
    stream->text = NULL;
    stream->file = open_memstream(&stream->text, &stream->size);
    return stream->file != NULL;
}

char *prc_text_stream_close(prc_text_stream *stream)
{
    const bool failed = ferror(stream->file);
    if (fclose(stream->file) != 0 || failed) {
        free(stream->text);
        return NULL;
    }
    return stream->text;
}
#endif
