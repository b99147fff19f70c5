/* Another sampler's draws in place of a table. */
#include <string.h>

#include "analysis/verbs.h"

enum { MOST_CHAINS = 256 };

static precisio_status check_shape(prc_context *context, const precisio_value *draws)
{
    const int rank = draws->rank;
    if (!draws->numbers || rank < 3 || draws->shape[rank - 1] != draws->shape[rank - 2]) {
        return PRC_REFUSE(context, "--from-draws takes an array shaped (draws, p, p) or (chains, "
                                   "draws, p, p), with the two matrix dimensions last");
    }
    if (draws->shape[rank - 1] < 2 || draws->shape[rank - 1] > PRECISIO_MAX_VARIABLES) {
        return PRC_REFUSE(context, "the draws have %zu variables, but there must be 2 to %d",
                          draws->shape[rank - 1], PRECISIO_MAX_VARIABLES);
    }
    if (draws->count == 0 || draws->shape[rank - 3] < 2) {
        return PRC_REFUSE(context, "--from-draws needs at least 2 draws in each chain");
    }
    if (rank == 4 && draws->shape[0] > MOST_CHAINS) {
        return PRC_REFUSE(context,
                          "the draws have %zu chains, but the limit is %d: chains are the "
                          "first dimension and draws the second",
                          draws->shape[0], MOST_CHAINS);
    }
    return PRECISIO_OK;
}

static precisio_status check_names(prc_context *context, const precisio_value *names, size_t p)
{
    if (names->count != p) {
        return PRC_REFUSE(context, "--names has %zu names, but the draws have %zu variables",
                          names->count, p);
    }
    for (size_t i = 0; i < p; i++) {
        for (size_t j = 0; j < i; j++) {
            if (strcmp(names->texts[i], names->texts[j]) == 0) {
                return PRC_REFUSE(context, "--names has '%s' twice", names->texts[i]);
            }
        }
    }
    return PRECISIO_OK;
}

precisio_status prc_analysis_from_draws(prc_analysis *analysis)
{
    precisio_status status;
    prc_context *context = analysis->context;
    const precisio_value *draws = analysis->settings->from_draws;
    const precisio_value *names =
        analysis->settings->names ? analysis->settings->names : draws->labels;
    if (analysis->input) {
        return PRC_REFUSE(context,
                          "--from-draws stands in place of a table: give one or the other");
    }
    PRC_TRY(check_shape(context, draws));
    const prc_given_draws given = {(int)draws->shape[draws->rank - 1],
                                   draws->rank == 4 ? (int)draws->shape[0] : 1,
                                   draws->shape[draws->rank - 3], draws->numbers};
    if (names) {
        PRC_TRY(check_names(context, names, (size_t)given.p));
    }
    PRC_TRY(prc_analysis_without_table(analysis, given.p,
                                       names ? (const char *const *)names->texts : NULL));
    const prc_fit_request request = prc_analysis_request(analysis);
    PRC_TRY(prc_fit_from_draws(context, analysis->pool, &request, &given,
                               analysis->dataset.groups->scale, &analysis->fit));
    status = prc_result_add_diagnostics(context, analysis->result, &analysis->dataset,
                                        analysis->fit.posteriors);
done:
    return status;
}
