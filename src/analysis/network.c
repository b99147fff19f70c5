/* The verb `network`, and its choice of edges, which `analyze` shares. */
#include <math.h>
#include <string.h>

#include "analysis/verbs.h"
#include "base/matrix.h"
#include "base/phrase.h"
#include "prior/priors.h"

enum { NOISE_WARMUP = 100, NOISE_DRAWS = 200 };

typedef struct path_writer {
    precisio_value *table;
    const prc_dataset *dataset;
    int group;
    const prc_network *network;
    double best, offset;
} path_writer;

static void add_point(const path_writer *w, prc_rule rule, prc_path_point point, bool selected)
{
    prc_result_group_cell(w->table, w->dataset, w->group);
    prc_table_text(w->table, "rule", prc_rule_name(rule));
    prc_table_number(w->table, "threshold", PRECISIO_NUMBERS, point.threshold);
    prc_table_number(w->table, "edges", PRECISIO_INTEGERS, point.edges);
    prc_table_number(w->table, "fit", PRECISIO_NUMBERS, point.fit + w->offset);
    prc_table_number(w->table, "floor", PRECISIO_NUMBERS, w->network->floor + w->offset);
    prc_table_number(w->table, "best", PRECISIO_NUMBERS, w->best + w->offset);
    prc_table_number(w->table, "inside", PRECISIO_FLAGS, point.fit >= w->network->floor);
    prc_table_number(w->table, "selected", PRECISIO_FLAGS, selected);
}

/* The chosen graph goes into its rule's path, in place of any point with as many edges. */
static void add_path(const path_writer *w, prc_rule rule)
{
    const prc_network *network = w->network;
    const prc_path *path = &network->paths[rule];
    const prc_path_point chosen = {network->threshold, network->edges, network->fit};
    bool due = rule == network->rule;
    for (int k = 0; k <= path->length; k++) {
        if (due && (k == path->length || path->points[k].edges >= chosen.edges)) {
            add_point(w, rule, chosen, true);
            due = false;
        }
        if (k < path->length && (rule != network->rule || path->points[k].edges != chosen.edges)) {
            add_point(w, rule, path->points[k], false);
        }
    }
}

static void add_network(prc_analysis *analysis, int group, const prc_network *network)
{
    const prc_dataset *dataset = &analysis->dataset;
    const prc_posterior *posterior = &analysis->posteriors[group];
    const path_writer writer = {prc_value_branch(analysis->result, "path", PRECISIO_TABLE),
                                dataset,
                                group,
                                network,
                                posterior->best_fit,
                                prc_result_fit_offset(&dataset->groups[group])};
    precisio_value *ranking =
        prc_value_branch(prc_result_details(analysis->result), "ranking", PRECISIO_TABLE);
    for (prc_rule rule = PRC_RULE_CREDIBLE; rule < PRC_RULE_ALL; rule++) {
        add_path(&writer, rule);
        for (int k = 0; k < network->paths[rule].ranked; k++) {
            const prc_pair pair = network->paths[rule].ranking[k];
            prc_result_group_cell(ranking, dataset, group);
            prc_table_text(ranking, "rule", prc_rule_name(rule));
            prc_table_number(ranking, "source", PRECISIO_INTEGERS, pair.i);
            prc_table_number(ranking, "target", PRECISIO_INTEGERS, pair.j);
            prc_table_number(ranking, "pcor", PRECISIO_NUMBERS,
                             posterior->pcor[pair.i * dataset->p + pair.j]);
        }
    }
}

/* The dense matrix of the best expected fit, which predicts better than any sparse one. */
static void add_predictive(prc_analysis *analysis, int group)
{
    const prc_dataset *dataset = &analysis->dataset;
    precisio_value *matrix =
        prc_result_add_matrix(analysis->result, "predictive_precision", dataset, NULL);
    if (matrix) { /* the posterior has already been through this inversion */
        prc_matrix_invert(dataset->p, analysis->posteriors[group].covariance, matrix->numbers,
                          NULL);
        prc_matrix_rescale(dataset->p, matrix->numbers, dataset->groups[group].scale, -1,
                           matrix->numbers);
    }
}

/* The lasso priors find edges in noise, so the same method is run on noise of the same size. */
static precisio_status warn_of_noise(prc_analysis *analysis, int group)
{
    precisio_status status;
    prc_context *context = analysis->context;
    const prc_group *real = &analysis->dataset.groups[group];
    const int p = real->p;
    prc_settings settings = *analysis->settings;
    prc_pool pool = {0};
    prc_group noise = {.p = p,
                       .n = real->n,
                       .scatter = PRC_NEW(&pool, double, prc_square(p)),
                       .scale = PRC_NEW(&pool, double, p)};
    double *factor = PRC_NEW(&pool, double, prc_square(p));
    PRC_TRY(PRC_CHECK(context, &pool));
    prc_random random;
    prc_random_seed(&random, (uint64_t)settings.seed);
    prc_random_bartlett(&random, p, real->n, factor);
    prc_matrix_gram(p, p, factor, noise.scatter);
    for (int j = 0; j < p; j++) {
        noise.scale[j] = sqrt(real->scatter[j * p + j] / noise.scatter[j * p + j]);
    }
    prc_matrix_rescale(p, noise.scatter, noise.scale, 1, noise.scatter);
    settings.chains = 2;
    settings.warmup = NOISE_WARMUP;
    settings.draws =
        settings.draws > 0 && settings.draws < NOISE_DRAWS ? settings.draws : NOISE_DRAWS;
    settings.save_draws = false;
    const prc_network_request request = {settings.rule == PRC_RULE_ALL ? PRC_RULE_CREDIBLE
                                                                       : settings.rule,
                                         settings.select, settings.envelope, false};
    prc_target target;
    prc_posterior posterior;
    prc_network network;
    PRC_TRY(prc_prior_target(context, &pool, &settings, analysis->dataset.names, &noise,
                             (uint64_t)settings.seed, &target));
    PRC_TRY(prc_posterior_sample(context, &pool, &target, &settings, &posterior, NULL));
    PRC_TRY(prc_network_select(context, &pool, &posterior, &request, &network));
    if (network.edges > 0) {
        prc_note(context,
                 "With this prior, pure noise of the same size (%d variables, %d rows) gives "
                 "about %d edge%s too. The default prior guards against that.",
                 p, real->rows, network.edges, prc_plural(network.edges));
    }
done:
    prc_pool_free(&pool);
    return status;
}

precisio_status prc_analysis_select(prc_analysis *analysis, prc_graph *graphs)
{
    precisio_status status = PRECISIO_OK;
    const prc_settings *settings = analysis->settings;
    const prc_dataset *dataset = &analysis->dataset;
    const prc_network_request request = {settings->rule, settings->select, settings->envelope,
                                         true};
    int smallest = 0, unsupported = 0;
    for (int g = 0; g < dataset->group_count; g++) {
        prc_network network;
        PRC_TRY(prc_network_select(analysis->context, analysis->pool, &analysis->posteriors[g],
                                   &request, &network));
        graphs[g] =
            (prc_graph){.precision = network.precision, .posterior = &analysis->posteriors[g]};
        add_network(analysis, g, &network);
        add_predictive(analysis, g);
        unsupported += network.edges - network.supported;
        smallest = dataset->groups[g].n < dataset->groups[smallest].n ? g : smallest;
    }
    if (unsupported > 0 && settings->select == PRC_SELECT_SUPPORTED) {
        prc_finding(analysis->context,
                    "%d of the edges %s needed for the fit as a whole but not certain in %s, as "
                    "the column probability shows.",
                    unsupported, unsupported == 1 ? "is" : "are",
                    unsupported == 1 ? "itself" : "themselves");
    }
    if (!settings->from_draws &&
        (settings->prior == PRC_MODEL_LASSO || settings->prior == PRC_MODEL_ADAPTIVE)) {
        status = warn_of_noise(analysis, smallest);
    }
done:
    return status;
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

static precisio_status start_from_draws(prc_analysis *analysis)
{
    precisio_status status;
    prc_context *context = analysis->context;
    const prc_settings *settings = analysis->settings;
    const precisio_value *draws = settings->from_draws,
                         *names = settings->names ? settings->names : draws->labels;
    if (analysis->input || settings->table.group || settings->save_draws) {
        return PRC_REFUSE(context, "--from-draws stands in place of a table, and does not go with "
                                   "--group or --save-draws");
    }
    if (names && draws->rank > 2) {
        PRC_TRY(check_names(context, names, draws->shape[draws->rank - 1]));
    }
    double *scale;
    analysis->posteriors = PRC_NEW(analysis->pool, prc_posterior, 1);
    PRC_TRY(PRC_CHECK(context, analysis->pool));
    PRC_TRY(
        prc_posterior_from_draws(context, analysis->pool, settings, analysis->posteriors, &scale));
    PRC_TRY(prc_analysis_without_table(analysis, analysis->posteriors->p,
                                       names ? (const char *const *)names->texts : NULL, scale));
    status = prc_analysis_add_posteriors(analysis);
done:
    return status;
}

precisio_status prc_verb_network(prc_analysis *analysis)
{
    precisio_status status;
    prc_graph graphs[PRECISIO_MAX_GROUPS];
    if (analysis->settings->from_draws) {
        PRC_TRY(start_from_draws(analysis));
    } else if (analysis->settings->names) {
        return PRC_REFUSE(analysis->context, "--names goes with --from-draws");
    } else {
        PRC_TRY(prc_analysis_prepare(analysis));
        PRC_TRY(prc_analysis_sample(analysis));
    }
    PRC_TRY(prc_analysis_select(analysis, graphs));
    status = prc_result_add_graphs(analysis->context, analysis->result, &analysis->dataset, graphs,
                                   NULL);
done:
    return status;
}
