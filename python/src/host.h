/* Lends Python's callables to a run of the core, which goes on without the GIL. */
#ifndef PRECISIO_PYTHON_HOST_H
#define PRECISIO_PYTHON_HOST_H

#include "nodes.h"

typedef struct python_host {
    precisio_host host;
    PyObject *progress; /* None, or called with the stage, the fraction and the seconds left */
    PyObject *execute;  /* None, or called with a list of writable views of the jobs */
    PyThreadState *thread;
} python_host;

/* Releases the GIL. An exception from a callable or a signal handler cancels the run, and is still
 * set after python_host_leave has taken the GIL back. */
void python_host_enter(python_host *host, PyObject *progress, PyObject *execute);
void python_host_leave(python_host *host);

#endif
