/* The progress line and the signals that stop a run. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "precisio.h"

/* From now on, Ctrl-C or a request to terminate ends the process at once, with status 1. */
void cli_catch_signals(void);
/* While the output folder is open they cancel through the host instead, so that it is tidied. */
void cli_defer_signals(bool deferred);

/* A host that shows progress if `wanted` and standard error is a terminal. */
const precisio_host *cli_host(bool wanted);
void cli_clear_progress(void);

#endif
