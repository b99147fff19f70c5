/* Chains that a host runs elsewhere. */
#include <string.h>

#include "analysis/verbs.h"
#include "base/call.h"
#include "fiedler/fiedler.h"
#include "network/centrality.h"
#include "prior/priors.h"

static const prc_model *model_of(prc_model_id id)
{
    return id < PRC_MODEL_FIEDLER    ? prc_prior_model(id)
           : id == PRC_MODEL_FIEDLER ? &prc_fiedler_model
                                     : NULL;
}

static precisio_status resume(prc_context *context, const prc_model *model, prc_chain *chain)
{
    return prc_chain_resume(context,
                            &(prc_program){model, chain->measured ? &prc_centrality : NULL}, chain);
}

precisio_status precisio_job_run(const precisio_job *job, const precisio_host *host,
                                 precisio_error *error)
{
    prc_context context = {.error = error, .host = host, .threads = 1};
    prc_pool pool = {0};
    /* The host's bytes need not be aligned, and a job that fails must leave them as they were. */
    prc_chain *chain = prc_pool_copy(&pool, job->bytes, job->size, 1);
    if (!chain) {
        return PRC_NO_MEMORY(&context);
    }
    const prc_model *model =
        job->size >= sizeof *chain && chain->size == job->size ? model_of(chain->model) : NULL;
    precisio_status status;
    if (model) {
        prc_stage(&context, "sampling");
        prc_call call;
        status = prc_call_begin(&call, &context) ? resume(&context, model, chain)
                                                 : PRC_NO_MEMORY(&context);
        prc_call_end(&call);
    } else {
        status = PRC_REFUSE(&context, "these bytes are not a job of this build of Precisio");
    }
    if (status == PRECISIO_OK) {
        memcpy(job->bytes, chain, job->size);
    }
    prc_pool_free(&pool);
    return status;
}
