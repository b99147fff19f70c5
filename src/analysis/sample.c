/* The verb `sample`, and the steps up to a posterior that the other verbs share. */
#include <math.h>

#include "analysis/verbs.h"
#include "base/matrix.h"
#include "base/phrase.h"
#include "fiedler/fiedler.h"
#include "prior/priors.h"

precisio_status prc_analysis_prepare(prc_analysis *analysis)
{
    precisio_status status;
    if (!analysis->input) {
        return PRC_REFUSE(analysis->context, "no table was given");
    }
    PRC_TRY(prc_prior_check(analysis->context, analysis->settings));
    PRC_TRY(prc_dataset_prepare(analysis->context, analysis->pool, analysis->input,
                                &analysis->settings->table, &analysis->dataset));
    prc_result_add_dataset(analysis->result, &analysis->dataset);
done:
    return status;
}

precisio_status prc_analysis_without_table(prc_analysis *analysis, int p, const char *const *names,
                                           double *scale)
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
    *group = (prc_group){.p = p, .scatter = scatter, .scale = scale ? scale : ones};
    analysis->dataset =
        (prc_dataset){.p = p, .names = own_names, .group_count = 1, .groups = group};
    prc_result_add_dataset(analysis->result, &analysis->dataset);
    return PRECISIO_OK;
}

static void add_draws(prc_analysis *analysis, int group)
{
    const prc_posterior *posterior = &analysis->posteriors[group];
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

precisio_status prc_analysis_add_posteriors(prc_analysis *analysis)
{
    for (int g = 0; analysis->settings->save_draws && g < analysis->dataset.group_count; g++) {
        add_draws(analysis, g);
    }
    return prc_result_add_diagnostics(analysis->context, analysis->result, &analysis->dataset,
                                      analysis->posteriors);
}

precisio_status prc_analysis_sample(prc_analysis *analysis)
{
    precisio_status status;
    prc_context *context = analysis->context;
    const prc_settings *settings = analysis->settings;
    const prc_dataset *dataset = &analysis->dataset;
    analysis->posteriors = PRC_NEW(analysis->pool, prc_posterior, dataset->group_count);
    PRC_TRY(PRC_CHECK(context, analysis->pool));
    for (int g = 0; g < dataset->group_count; g++) {
        const uint64_t seed = prc_seed_branch((uint64_t)settings->seed, (uint64_t)g);
        prc_target target;
        if (settings->prior == PRC_MODEL_FIEDLER) {
            PRC_TRY(prc_fiedler_target(context, analysis->pool, settings, &dataset->groups[g], seed,
                                       &target));
        } else {
            PRC_TRY(prc_prior_target(context, analysis->pool, settings, dataset->names,
                                     &dataset->groups[g], seed, &target));
        }
        target.cut = settings->verb & (PRC_NETWORK | PRC_ANALYZE) ? prc_network_cut : NULL;
        PRC_TRY(prc_posterior_sample(context, analysis->pool, &target, settings,
                                     &analysis->posteriors[g], NULL));
    }
    status = prc_analysis_add_posteriors(analysis);
done:
    return status;
}

static precisio_status start(prc_analysis *analysis)
{
    const prc_settings *settings = analysis->settings;
    if (!settings->prior_only) {
        return settings->p > 0 ? PRC_REFUSE(analysis->context, "-p goes with --prior-only")
                               : prc_analysis_prepare(analysis);
    }
    if (analysis->input || settings->p < 0) {
        return PRC_REFUSE(analysis->context,
                          "--prior-only takes the number of variables, -p P, in place of a table");
    }
    const precisio_status status = prc_prior_check(analysis->context, settings);
    return status == PRECISIO_OK
               ? prc_analysis_without_table(analysis, (int)settings->p, NULL, NULL)
               : status;
}

static void add_mean(prc_analysis *analysis, const char *name, int group, const double *mean,
                     int power)
{
    const prc_dataset *dataset = &analysis->dataset;
    precisio_value *matrix = prc_result_add_matrix(analysis->result, name, dataset, mean);
    if (matrix && power != 0) {
        prc_matrix_rescale(dataset->p, mean, dataset->groups[group].scale, power, matrix->numbers);
    }
}

precisio_status prc_verb_sample(prc_analysis *analysis)
{
    precisio_status status;
    PRC_TRY(start(analysis));
    PRC_TRY(prc_analysis_sample(analysis));
    for (int g = 0; g < analysis->dataset.group_count; g++) {
        const prc_posterior *posterior = &analysis->posteriors[g];
        add_mean(analysis, "posterior_precision", g, posterior->precision, -1);
        if (!isnan(posterior->best_fit)) {
            add_mean(analysis, "posterior_covariance", g, posterior->covariance, 1);
        }
        add_mean(analysis, "posterior_pcor", g, posterior->pcor, 0);
        precisio_value *sign =
            prc_result_add_matrix(analysis->result, "posterior_sign", &analysis->dataset, NULL);
        for (size_t e = 0; sign && e < sign->count; e++) {
            sign->numbers[e] = fmax(posterior->positive[e], posterior->negative[e]);
        }
    }
done:
    return status;
}
