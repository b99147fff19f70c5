/* From the options to a dataset and its fit: the steps that the verbs share. */
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "analysis/admit.h"
#include "analysis/effects.h"
#include "analysis/fiedler_prior.h"
#include "analysis/model.h"
#include "analysis/reference.h"
#include "analysis/verbs.h"
#include "base/phrase.h"
#include "prior/priors.h"

/* A published prior or graph stays as published, unless the user asks for more. */
static precisio_status read_observing(prc_context *context, const prc_settings *settings,
                                      prc_observing *observing)
{
    const bool published = settings->prior != PRC_MODEL_MIXTURE,
               estimate = prc_settings_want_estimate(settings);
    const char *text = settings->hidden ? settings->hidden : published || estimate ? "0" : "auto";
    const bool automatic = strcasecmp(text, "auto") == 0;
    char *end;
    const long count = strtol(text, &end, 10);
    if (!automatic && (end == text || *end || count < 0 || count > PRC_MOST_HIDDEN)) {
        return PRC_REFUSE(context, "--hidden takes auto or a whole number from 0 to %d, not '%s'",
                          PRC_MOST_HIDDEN, text);
    }
    observing->hidden = automatic ? PRC_HIDDEN_AUTO : (int)count;
    observing->held = published;
    observing->tails = settings->tails >= 0 ? (prc_tails)settings->tails
                       : published          ? PRC_TAILS_NORMAL
                                            : PRC_TAILS_AUTO;
    observing->exact = settings->exact || settings->verb == PRC_SAMPLE || published || estimate ||
                       settings->save_draws || settings->path ||
                       prc_settings_given(settings, "blocks");
    if (observing->hidden != 0 && estimate) {
        return PRC_REFUSE(
            context,
            "--hidden does not go with a paper's graph (--rule, --select, --method, --delta, "
            "--within), which is of the observed variables alone");
    }
    return PRECISIO_OK;
}

precisio_status prc_analysis_prepare(prc_analysis *analysis)
{
    precisio_status status;
    prc_observing observing = {.thinning = analysis->thinning,
                               .admit = prc_admit_fit,
                               .inspect = prc_analysis_measure_model,
                               .user = analysis};
    PRC_TRY(read_observing(analysis->context, analysis->settings, &observing));
    observing.compared = prc_settings_compare(analysis->settings);
    observing.tested = prc_settings_test(analysis->settings);
    PRC_TRY(prc_analysis_read(analysis, &observing));
    if (analysis->dataset.wide) {
        prc_analysis_mark_wide(analysis);
    }
    prc_result_add_dataset(analysis->result, &analysis->dataset);
done:
    return status;
}

precisio_status prc_analysis_without_table(prc_analysis *analysis, int p, const char *const *names)
{
    prc_pool *pool = analysis->pool;
    prc_group *group = PRC_NEW(pool, prc_group, 1);
    const char **own_names =
        names ? prc_pool_copy(pool, names, p, sizeof *names) : prc_numbered_names(pool, "V", p);
    double *ones = PRC_NEW(pool, double, p), *scatter = PRC_NEW(pool, double, prc_square(p));
    if (pool->failed) {
        return PRC_NO_MEMORY(analysis->context);
    }
    for (int j = 0; j < p; j++) {
        ones[j] = 1;
    }
    *group = (prc_group){.p = p, .scatter = scatter, .scale = ones};
    analysis->dataset =
        (prc_dataset){.p = p, .names = own_names, .group_count = 1, .groups = group};
    prc_result_add_dataset(analysis->result, &analysis->dataset);
    return prc_known_read(analysis->context, pool, prc_settings_maps(analysis->settings), p,
                          own_names, &analysis->dataset.known);
}

prc_fit_request prc_analysis_request(const prc_analysis *analysis)
{
    const prc_settings *settings = analysis->settings;
    const bool networks = settings->verb != PRC_SAMPLE;
    return (prc_fit_request){
        .group_count = analysis->dataset.group_count,
        .groups = analysis->dataset.groups,
        .joint = prc_settings_compare(settings)
                     ? settings->method == PRC_METHOD_JOINT
                     : settings->verb == PRC_BLOCKS && settings->prior == PRC_MODEL_MIXTURE,
        .schedule = {.chains = (int)settings->chains,
                     .warmup = settings->warmup,
                     .draws = settings->draws,
                     .save_draws = settings->save_draws,
                     .strict = !networks || prc_settings_want_estimate(settings),
                     .future_n = fmax((double)settings->future_n, 0)},
        .seed = (uint64_t)settings->seed,
        .nominal = analysis->dataset.nominal_count > 0 && !prc_settings_want_estimate(settings)
                       ? &analysis->dataset
                       : NULL,
        .fdr = networks ? settings->fdr : NAN};
}

/* Where `blocks` reports the Fiedler mode, the fit only fills in the latent cells. */
static precisio_status choose_prior(prc_analysis *analysis, prc_fit_request *request)
{
    precisio_status status;
    const prc_settings *settings = analysis->settings;
    const prc_dataset *dataset = &analysis->dataset;
    const prc_model_id id =
        prc_settings_want_mode(settings) ? PRC_MODEL_MIXTURE : (prc_model_id)settings->prior;
    prc_prior *prior = PRC_NEW(analysis->pool, prc_prior, 1);
    PRC_TRY(PRC_CHECK(analysis->context, analysis->pool));
    *prior = (prc_prior){.lambda = settings->lambda,
                         .diagonal_rate = settings->diagonal_rate,
                         .known = &dataset->known};
    if (settings->reference && id == PRC_MODEL_ADAPTIVE) {
        PRC_TRY(prc_reference_rates(analysis->context, analysis->pool, settings->reference,
                                    dataset->p, dataset->names, &prior->rates));
    }
    request->model = id == PRC_MODEL_FIEDLER ? &prc_fiedler_model : prc_prior_model(id);
    for (int g = 0; g < dataset->group_count; g++) {
        request->parameters[g] = prior;
        if (id == PRC_MODEL_FIEDLER) {
            PRC_TRY(prc_fiedler_prior_make(analysis->context, analysis->pool, settings,
                                           &dataset->groups[g], &request->parameters[g]));
        }
    }
done:
    return status;
}

static void add_draws(prc_analysis *analysis, int group)
{
    const prc_posterior *posterior = &analysis->fit.posteriors[group];
    const size_t p = posterior->p, length = posterior->tallies[0]->saved.length;
    const size_t shape[] = {(size_t)posterior->chains, length, p, p};
    precisio_value *draws =
        prc_result_add_array(analysis->result, "draws", &analysis->dataset, 4, shape);
    for (size_t d = 0; draws && d < shape[0] * length; d++) {
        const double *saved = posterior->tallies[d / length]->saved.rows;
        double *matrix = draws->numbers + d * p * p;
        prc_triangle_add(posterior->p, 1, saved + d % length * prc_triangle_size(posterior->p),
                         matrix);
        prc_matrix_mirror(posterior->p, matrix);
        prc_matrix_rescale(posterior->p, matrix, analysis->dataset.groups[group].scale, -1, matrix);
    }
}

precisio_status prc_analysis_fit(prc_analysis *analysis)
{
    precisio_status status;
    const prc_dataset *dataset = &analysis->dataset;
    analysis->request = prc_analysis_request(analysis);
    PRC_TRY(prc_analysis_check_nodes(analysis));
    PRC_TRY(choose_prior(analysis, &analysis->request));
    PRC_TRY(prc_fit_run(analysis->context, analysis->pool, &analysis->request, &analysis->fit));
    for (int g = 0; analysis->settings->save_draws && g < dataset->group_count; g++) {
        add_draws(analysis, g);
    }
    const char *asked = analysis->settings->hidden;
    PRC_TRY(prc_hidden_factors_find(analysis->context, analysis->pool, dataset->group_count,
                                    dataset->groups, analysis->fit.posteriors,
                                    asked && strcasecmp(asked, "auto") != 0, &analysis->factors));
    PRC_TRY(prc_analysis_add_trust(analysis));
    PRC_TRY(prc_analysis_add_hidden(analysis));
    status = prc_result_add_diagnostics(analysis->context, analysis->result, dataset,
                                        analysis->fit.posteriors);
done:
    return status;
}

prc_fit_request prc_analysis_rehearsal(const prc_analysis *analysis, int count,
                                       const prc_group *groups)
{
    const int chains = 2, warmup = 100, most_draws = 200;
    prc_fit_request request = analysis->request;
    prc_schedule *schedule = &request.schedule;
    request.group_count = count;
    request.groups = groups;
    request.nominal = NULL;
    *schedule = (prc_schedule){chains, warmup,
                               schedule->draws > 0 && schedule->draws < most_draws ? schedule->draws
                                                                                   : most_draws,
                               .future_n = schedule->future_n};
    return request;
}
