/* Independent tasks on threads, with progress and cancelling on the caller's thread. */
#ifndef PRC_THREADS_H
#define PRC_THREADS_H

#include "base/context.h"

/* A task gets a context of its own, which takes no notes and has one thread. */
typedef precisio_status (*prc_task)(prc_context *context, void *shared, int index);

/* Runs tasks 0 to count - 1, and stops them all when one fails. Their progress is reported as the
 * part of the stage between the fractions `from` and `to`. */
precisio_status prc_parallel(prc_context *context, int count, prc_task task, void *shared,
                             double from, double to);

/* The same in phases: task k begins only when the first `after[k]` have ended. */
precisio_status prc_parallel_phases(prc_context *context, int count, const int *after,
                                    prc_task task, void *shared, double from, double to);

/* Whether so many threads leave room for a job of these bytes. */
bool prc_threads_fit(int threads, double bytes);

#endif
