/* Chains, screens and subsamples that a host runs elsewhere. */
#include <string.h>

#include "analysis/subsamples.h"
#include "base/call.h"
#include "fiedler/fiedler.h"
#include "network/centrality.h"
#include "observe/screen.h"
#include "prior/priors.h"

static const prc_model *model_of(prc_model_id id)
{
    return id < PRC_MODEL_FIEDLER    ? prc_prior_model(id)
           : id == PRC_MODEL_FIEDLER ? &prc_fiedler_model
                                     : NULL;
}

static precisio_status resume(prc_context *context, void *bytes, size_t size)
{
    if (prc_screen_is_job(bytes, size)) {
        prc_stage(context, "screening the pairs");
        return prc_screen_resume(context, bytes);
    }
    if (prc_subsamples_own(bytes, size)) {
        prc_stage(context, "analysing subsamples");
        return prc_subsamples_resume(context, bytes);
    }
    prc_chain *chain = bytes;
    const prc_model *model =
        size >= sizeof *chain && chain->size == size ? model_of(chain->model) : NULL;
    if (!model) {
        return PRC_REFUSE(context, "these bytes are not a job of this build of Precisio");
    }
    prc_stage(context, "sampling");
    return prc_chain_resume(context,
                            &(prc_program){model, chain->measured ? &prc_centrality : NULL}, chain);
}

precisio_status precisio_job_run(const precisio_job *job, const precisio_host *host,
                                 precisio_error *error)
{
    prc_context context = {.error = error, .host = host, .threads = 1};
    prc_pool pool = {0};
    /* The host's bytes need not be aligned, and a job that fails must leave them as they were. */
    void *bytes = prc_pool_copy(&pool, job->bytes, job->size, 1);
    if (!bytes) {
        return PRC_NO_MEMORY(&context);
    }
    prc_call call;
    const precisio_status status = prc_call_begin(&call, &context)
                                       ? resume(&context, bytes, job->size)
                                       : PRC_NO_MEMORY(&context);
    prc_call_end(&call);
    if (status == PRECISIO_OK) {
        memcpy(job->bytes, bytes, job->size);
    }
    prc_pool_free(&pool);
    return status;
}
