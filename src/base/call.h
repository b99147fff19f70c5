/* What surrounds a public call that computes. */
#ifndef PRC_CALL_H
#define PRC_CALL_H

#include "base/context.h"

typedef struct prc_call {
    const precisio_host *host;
    precisio_host relay; /* calls the host back in its own locale */
    precisio_error spare_error;
    prc_locale locale;
} prc_call;

/* Enters the C locale, holds the BLAS to one thread, and gives the context an error if the caller
 * has none. Fails only without memory. End the call either way. */
bool prc_call_begin(prc_call *call, prc_context *context);
void prc_call_end(prc_call *call);

#endif
