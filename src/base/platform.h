/* What the library needs of the system beyond C11 and POSIX threads. platform/ has it for POSIX and
 * for Windows, so no other file of the library asks which it runs on. */
#ifndef PRC_PLATFORM_H
#define PRC_PLATFORM_H

#include <stdbool.h>
#include <stdio.h>

#ifdef _WIN32
#define PRC_PRINTF(text, first) __attribute__((format(__MINGW_PRINTF_FORMAT, text, first)))
/* Those of POSIX's functions that we use and MinGW lacks. */
char *stpcpy(char *to, const char *from);
#else
#define PRC_PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif

/* Seconds on a clock that never goes back. */
double prc_seconds(void);

/* The processors that this process may keep busy, counting its affinity and any CPU quota. */
int prc_processor_count(void);

/* A bound on memory, in bytes. An allowance that is not set is infinite. */
typedef struct prc_allowance {
    double total, taken;
    const char *source; /* completes "... allows 2 GB" */
} prc_allowance;

/* The tightest bound on memory that is written to, and on memory that is only reserved. */
prc_allowance prc_memory_allowance(void);
prc_allowance prc_address_allowance(void);

/* A function of a library that is already loaded, or NULL. Cast it to its type. */
typedef void (*prc_function)(void);
prc_function prc_find_function(const char *name);

/* Between these calls this thread spells numbers as the C locale does, since a host may use decimal
 * commas. Entering fails only without memory, and then there is nothing to leave. */
typedef struct prc_locale {
    void *before;
    int mode;
} prc_locale;
bool prc_locale_enter(prc_locale *locale);
void prc_locale_leave(prc_locale *locale);

/* A stream that gathers a text. Closing gives that text for the caller to free, or NULL. */
typedef struct prc_text_stream {
    FILE *file;
    char *text;
    size_t size;
} prc_text_stream;
bool prc_text_stream_open(prc_text_stream *stream);
char *prc_text_stream_close(prc_text_stream *stream);

#endif
