/* The verb `network`. */
#include <math.h>

#include "analysis/effects.h"
#include "analysis/verbs.h"
#include "base/phrase.h"

/* Pure noise with the rows and variances of a real group. */
static bool make_noise(prc_pool *pool, const prc_group *real, uint64_t seed, prc_group *noise)
{
    const size_t p = (size_t)real->p;
    *noise = (prc_group){.p = real->p,
                         .freedom = real->freedom,
                         .n = real->freedom,
                         .scatter = PRC_NEW(pool, double, p *p),
                         .scale = PRC_NEW(pool, double, p)};
    double *factor = PRC_NEW(pool, double, p *p);
    if (pool->failed) {
        return false;
    }
    prc_random random;
    prc_random_seed(&random, seed);
    prc_random_bartlett(&random, real->p, noise->n, factor);
    prc_matrix_gram(real->p, real->p, factor, noise->scatter);
    for (size_t j = 0; j < p; j++) {
        noise->scale[j] = sqrt(real->scatter[j * p + j] / noise->scatter[j * p + j]);
    }
    prc_matrix_rescale(real->p, noise->scatter, noise->scale, 1, noise->scatter);
    return true;
}

/* The lasso priors find edges in noise, so the same method is run on noise like the smallest group.
 */
static precisio_status warn_of_noise(prc_analysis *analysis)
{
    precisio_status status;
    prc_context *context = analysis->context;
    const prc_dataset *dataset = &analysis->dataset;
    const prc_group *real = dataset->groups;
    for (const prc_group *g = real; g < dataset->groups + dataset->group_count; g++) {
        real = g->freedom < real->freedom ? g : real;
    }
    prc_pool pool = {0};
    prc_group noise;
    prc_fit fit;
    make_noise(&pool, real, analysis->request.seed, &noise);
    PRC_TRY(PRC_CHECK(context, &pool));
    const prc_fit_request request = prc_analysis_rehearsal(analysis, 1, &noise);
    PRC_TRY(prc_fit_run(context, &pool, &request, &fit));
    int edges = fit.graphs->count;
    if (prc_settings_want_estimate(analysis->settings)) {
        prc_envelope_request envelope = prc_analysis_envelope(analysis, false);
        prc_sparse_estimate estimate;
        envelope.rule = envelope.rule == PRC_RULE_ALL ? PRC_RULE_CREDIBLE : envelope.rule;
        PRC_TRY(prc_envelope_select(context, &pool, fit.posteriors, &envelope, &estimate));
        edges = estimate.edges;
    }
    if (edges > 0) {
        prc_note(context,
                 "With this prior, pure noise of the same size (%d variables, %d rows) gives "
                 "about %d edge%s too. The default prior guards against that.",
                 real->p, real->rows, edges, prc_plural(edges));
    }
done:
    prc_pool_free(&pool);
    return status;
}

precisio_status prc_analysis_network(prc_analysis *analysis)
{
    precisio_status status;
    const prc_settings *settings = analysis->settings;
    const double *estimates[PRECISIO_MAX_GROUPS];
    if (analysis->dataset.wide) {
        return PRECISIO_OK;
    }
    PRC_TRY(prc_analysis_select(analysis, estimates));
    PRC_TRY(prc_analysis_add_estimates(analysis, estimates));
    if (settings->prior == PRC_MODEL_LASSO || settings->prior == PRC_MODEL_ADAPTIVE) {
        status = warn_of_noise(analysis);
    }
done:
    return status;
}

precisio_status prc_verb_network(prc_analysis *analysis)
{
    precisio_status status;
    if (analysis->settings->from_draws) {
        PRC_TRY(prc_analysis_from_draws(analysis));
    } else {
        PRC_TRY(prc_analysis_prepare(analysis));
        PRC_TRY(prc_analysis_fit(analysis));
        PRC_TRY(prc_analysis_find_structure(analysis));
    }
    PRC_TRY(prc_analysis_network(analysis));
    status = prc_analysis_add_graphs(analysis);
done:
    return status;
}
