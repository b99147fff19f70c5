#include "host.h"

#include <stdio.h>

#ifndef PyBUF_WRITE /* which the stable ABI's headers name only from Python 3.11 */
#define PyBUF_WRITE 0x200
#endif

/* Returns whether the run may go on. */
static bool resume_core(python_host *host)
{
    const bool proceed = !PyErr_Occurred();
    host->thread = PyEval_SaveThread();
    return proceed;
}

static bool report_progress(void *user, const char *stage, double fraction, double seconds_left)
{
    python_host *host = user;
    PyEval_RestoreThread(host->thread);
    if (!PyErr_Occurred() && PyErr_CheckSignals() == 0 && host->progress != Py_None) {
        Py_XDECREF(PyObject_CallFunction(host->progress, "sdd", stage, fraction, seconds_left));
    }
    return resume_core(host);
}

/* A traceback can keep the views alive after the core has freed what they point to. */
static void release_views(PyObject *views)
{
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    for (Py_ssize_t i = 0; i < PyList_Size(views); i++) {
        Py_XDECREF(PyObject_CallMethod(PyList_GetItem(views, i), "release", NULL));
        PyErr_Clear();
    }
    PyErr_Restore(type, value, traceback);
}

static void call_execute(PyObject *execute, const precisio_job *jobs, size_t count)
{
    PyObject *views = PyList_New(0);
    if (!views) {
        return;
    }
    bool listed = true;
    for (size_t j = 0; listed && j < count; j++) {
        PyObject *view =
            PyMemoryView_FromMemory(jobs[j].bytes, (Py_ssize_t)jobs[j].size, PyBUF_WRITE);
        listed = view && PyList_Append(views, view) == 0;
        Py_XDECREF(view);
    }
    if (listed) {
        Py_XDECREF(PyObject_CallFunctionObjArgs(execute, views, NULL));
    }
    release_views(views);
    Py_DECREF(views);
}

static precisio_status execute_jobs(void *user, const precisio_job *jobs, size_t count,
                                    precisio_error *error)
{
    python_host *host = user;
    PyEval_RestoreThread(host->thread);
    if (!PyErr_Occurred()) {
        call_execute(host->execute, jobs, count);
    }
    if (resume_core(host)) {
        return PRECISIO_OK;
    }
    snprintf(error->message, sizeof error->message, "the executor did not finish");
    return PRECISIO_CANCELLED;
}

void python_host_enter(python_host *host, PyObject *progress, PyObject *execute)
{
    host->host = (precisio_host){.progress = report_progress,
                                 .execute = execute == Py_None ? NULL : execute_jobs,
                                 .user = host};
    host->progress = progress;
    host->execute = execute;
    host->thread = PyEval_SaveThread();
}

void python_host_leave(python_host *host)
{
    PyEval_RestoreThread(host->thread);
}
