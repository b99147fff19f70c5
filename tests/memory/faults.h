/* Makes allocations fail, one at a time. */
#ifndef TEST_FAULTS_H
#define TEST_FAULTS_H

#include "precisio.h"

/* Does the same thing at every call, on one thread at a time, and frees all that it makes. */
typedef precisio_status (*fault_action)(const void *argument);

/* Runs the action once as it is, then once more for each distinct call stack that allocates, with
 * the first allocation from that stack failing. Each such run must report it and leak nothing. */
void fail_each_allocation(const char *title, fault_action action, const void *argument);

#endif
