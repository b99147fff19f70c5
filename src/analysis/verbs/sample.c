/* The verb `sample`. */
#include <math.h>

#include "analysis/verbs.h"

static precisio_status start(prc_analysis *analysis)
{
    const prc_settings *settings = analysis->settings;
    if (!settings->prior_only) {
        return prc_analysis_prepare(analysis);
    }
    if (analysis->input || settings->p < 0) {
        return PRC_REFUSE(analysis->context,
                          "--prior-only takes the number of variables, -p P, in place of a table");
    }
    if (settings->diagonal_rate == 0) {
        return PRC_REFUSE(analysis->context,
                          "with --diagonal-rate 0 the prior is improper, so --prior-only "
                          "cannot sample it");
    }
    return prc_analysis_without_table(analysis, (int)settings->p, NULL);
}

static void add_mean(prc_analysis *analysis, const char *name, int group, const double *mean,
                     int power)
{
    const prc_dataset *dataset = &analysis->dataset;
    precisio_value *matrix = prc_result_add_matrix(analysis->result, name, dataset, NULL);
    if (matrix) {
        prc_matrix_rescale(dataset->p, mean, dataset->groups[group].scale, power, matrix->numbers);
    }
}

static void add_pairs(prc_analysis *analysis, const prc_posterior *posterior)
{
    const size_t p = (size_t)posterior->p;
    precisio_value *pcor =
        prc_result_add_matrix(analysis->result, "posterior_pcor", &analysis->dataset, NULL);
    precisio_value *sign =
        prc_result_add_matrix(analysis->result, "posterior_sign", &analysis->dataset, NULL);
    if (!pcor || !sign) {
        return;
    }
    for (size_t j = 0; j < p; j++) {
        pcor->numbers[j * p + j] = sign->numbers[j * p + j] = 1;
    }
    for (size_t pair = 0; pair < posterior->pair_count; pair++) {
        const size_t i = posterior->pairs[pair].i, j = posterior->pairs[pair].j;
        pcor->numbers[i * p + j] = pcor->numbers[j * p + i] = posterior->pcor[pair];
        sign->numbers[i * p + j] = sign->numbers[j * p + i] =
            prc_posterior_probability(posterior, pair);
    }
}

precisio_status prc_verb_sample(prc_analysis *analysis)
{
    precisio_status status;
    PRC_TRY(start(analysis));
    PRC_TRY(prc_analysis_fit(analysis));
    for (int g = 0; g < analysis->dataset.group_count; g++) {
        const prc_posterior *posterior = &analysis->fit.posteriors[g];
        add_mean(analysis, "posterior_precision", g, posterior->precision, -1);
        if (!isnan(posterior->best_fit)) {
            add_mean(analysis, "posterior_covariance", g, posterior->covariance, 1);
        }
        add_pairs(analysis, posterior);
    }
done:
    return status;
}
