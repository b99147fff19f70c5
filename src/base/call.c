#include "base/call.h"

#include "base/blas.h"

static bool relay_progress(void *user, const char *stage, double fraction, double seconds_left)
{
    prc_call *call = user;
    prc_locale_leave(&call->locale);
    const bool proceed = call->host->progress(call->host->user, stage, fraction, seconds_left);
    return prc_locale_enter(&call->locale) && proceed;
}

static precisio_status relay_execute(void *user, const precisio_job *jobs, size_t count,
                                     precisio_error *error)
{
    prc_call *call = user;
    prc_locale_leave(&call->locale);
    const precisio_status status = call->host->execute(call->host->user, jobs, count, error);
    return prc_locale_enter(&call->locale) ? status : PRC_NO_MEMORY(&(prc_context){.error = error});
}

bool prc_call_begin(prc_call *call, prc_context *context)
{
    const precisio_host *host = context->host;
    *call = (prc_call){.host = host};
    if (host) {
        call->relay = (precisio_host){.progress = host->progress ? relay_progress : NULL,
                                      .execute = host->execute ? relay_execute : NULL,
                                      .user = call};
        context->host = &call->relay;
    }
    context->error = context->error ? context->error : &call->spare_error;
    prc_blas_enter();
    return prc_locale_enter(&call->locale);
}

void prc_call_end(prc_call *call)
{
    prc_locale_leave(&call->locale);
    prc_blas_leave();
}
