/* The lagged effects of a series: their table and matrix, each variable's strength in and out, and
 * the sentences on them. */
#include <math.h>

#include "analysis/effects.h"
#include "analysis/lags.h"
#include "base/phrase.h"
#include "base/quantile.h"

/* Less than this share of its rows is worth a note. */
static const double NOTABLE_WORTH = 0.8;

static precisio_value *start_table(precisio_value *result, const prc_dataset *dataset)
{
    static const char *const FIGURES[] = {"effect", "lower", "upper", "probability", "q_value"};
    precisio_value *table = prc_value_branch(result, "temporal", PRECISIO_TABLE);
    prc_table_column(table, "source", PRECISIO_TEXTS);
    prc_table_column(table, "target", PRECISIO_TEXTS);
    for (size_t f = 0; f < sizeof FIGURES / sizeof *FIGURES; f++) {
        prc_table_column(table, FIGURES[f], PRECISIO_NUMBERS);
    }
    if (dataset->labels) {
        prc_table_column(table, "group", PRECISIO_TEXTS);
    }
    return table;
}

/* Returns how many are of a variable on itself. */
static int add_effects(const prc_dataset *dataset, int group, const prc_graph *graph,
                       precisio_value *table)
{
    int own = 0;
    for (const prc_edge *edge = graph->edges; edge < graph->edges + graph->count; edge++) {
        prc_table_text(table, "source", dataset->names[edge->ends.i]);
        prc_table_text(table, "target", dataset->names[edge->ends.j]);
        prc_table_number(table, "effect", PRECISIO_NUMBERS, edge->pcor.value);
        prc_table_number(table, "lower", PRECISIO_NUMBERS, edge->pcor.lower);
        prc_table_number(table, "upper", PRECISIO_NUMBERS, edge->pcor.upper);
        prc_table_number(table, "probability", PRECISIO_NUMBERS, edge->probability);
        prc_table_number(table, "q_value", PRECISIO_NUMBERS, edge->q_value);
        prc_result_group_cell(table, dataset, group);
        own += edge->ends.i == edge->ends.j;
    }
    return own;
}

/* A row for each source. */
static void add_matrix(precisio_value *result, const prc_dataset *dataset,
                       const prc_posterior *posterior)
{
    precisio_value *matrix = prc_result_add_matrix(result, "lagged", dataset, NULL);
    for (size_t e = 0; matrix && e < posterior->lag_count; e++) {
        const prc_pair ends = posterior->pairs[posterior->pair_count + e];
        matrix->numbers[(size_t)ends.i * dataset->p + ends.j] =
            posterior->pcor[posterior->pair_count + e];
    }
}

/* `draws` is room for the kept ones. */
static void add_strengths(prc_pool *pool, const prc_posterior *posterior, const char *suffix,
                          double *draws, precisio_value *nodes)
{
    const int p = posterior->p, kept = posterior->kept, count = prc_posterior_kept(posterior);
    for (int k = 0; k < 2 * p; k++) {
        for (int d = 0; d < count; d++) {
            const float *rows = posterior->tallies[d / kept]->flows.rows;
            draws[d] = rows[(size_t)(d % kept) * 2 * p + k];
        }
        const prc_estimate e = prc_estimate_of(prc_quantile(count, draws, 0.5), count, draws);
        const char *name = k < p ? "in_strength" : "out_strength";
        prc_table_number(nodes, prc_phrase(pool, "%s%s", name, suffix), PRECISIO_NUMBERS, e.value);
        prc_table_number(nodes, prc_phrase(pool, "%s_lower%s", name, suffix), PRECISIO_NUMBERS,
                         e.lower);
        prc_table_number(nodes, prc_phrase(pool, "%s_upper%s", name, suffix), PRECISIO_NUMBERS,
                         e.upper);
    }
}

static void describe(prc_analysis *analysis, const prc_dataset *dataset, int all, int own)
{
    const double rate = 100 * analysis->settings->fdr;
    double worth = 1, lag_worth = 1;
    bool trend = false, cycles = false;
    if (all == 0) {
        prc_claim(analysis->context,
                  "No lagged effect stands out, at a false discovery rate of %g%%.", rate);
    } else {
        prc_claim(analysis->context,
                  "From one row to the next%s, %d effect%s of one variable on another and %d of a "
                  "variable on itself stand out, at a false discovery rate of %g%%.",
                  dataset->group_count > 1 ? ", counted over the groups" : "", all - own,
                  prc_plural(all - own), own, rate);
    }
    for (const prc_group *g = dataset->groups; g < dataset->groups + dataset->group_count; g++) {
        const prc_trends *trends = &dataset->rows[g - dataset->groups].trends;
        worth = fmin(worth, g->latent.panel.worth);
        lag_worth = fmin(lag_worth, g->latent.panel.lags.worth);
        trend |= trends->degree > 0;
        cycles |= trends->cycles > 0;
    }
    precisio_value *summary = prc_result_summary(analysis->result);
    precisio_value_add_number(summary, "lags", PRECISIO_INTEGERS, all);
    precisio_value_add_number(summary, "row_worth", PRECISIO_NUMBERS, worth);
    precisio_value_add_number(summary, "missed_rows", PRECISIO_INTEGERS, (double)dataset->missed);
    precisio_value_add_number(summary, "breaks", PRECISIO_INTEGERS, (double)dataset->breaks);
    precisio_value_add_number(summary, "lag_worth", PRECISIO_NUMBERS, lag_worth);
    precisio_value_add_number(summary, "trend", PRECISIO_FLAGS, trend);
    precisio_value_add_number(summary, "cycles", PRECISIO_FLAGS, cycles);
    if (fmin(worth, lag_worth) < NOTABLE_WORTH) {
        prc_note(analysis->context,
                 "A row counts as %.2f of an independent one in the network, and as %.2f in the "
                 "lags, since %sthe series remembers more than one row.",
                 worth, lag_worth,
                 dataset->subjects > 1 ? "subjects differ in their effects, or " : "");
    }
}

precisio_status prc_analysis_add_lags(prc_analysis *analysis, const prc_analysis *fitted)
{
    precisio_status status;
    const prc_dataset *dataset = &fitted->dataset;
    const prc_posterior *posteriors = fitted->fit.posteriors;
    if (posteriors->lag_count == 0) {
        return PRECISIO_OK;
    }
    prc_pool pool = {0};
    precisio_value *table = start_table(analysis->result, dataset);
    int all = 0, own = 0;
    for (int g = 0; g < dataset->group_count; g++) {
        prc_graph graph;
        double *draws = PRC_NEW(&pool, double, prc_posterior_kept(&posteriors[g]));
        PRC_TRY(prc_graph_select_lags(analysis->context, &pool, &posteriors[g],
                                      analysis->settings->fdr, &graph));
        all += graph.count;
        own += add_effects(dataset, g, &graph, table);
        add_matrix(analysis->result, dataset, &posteriors[g]);
        if (fitted == analysis) {
            add_strengths(&pool, &posteriors[g],
                          dataset->group_count > 1 ? prc_phrase(&pool, "_%d", g + 1) : "", draws,
                          precisio_value_get(analysis->result, "nodes"));
        }
    }
    describe(analysis, dataset, all, own);
    PRC_TRY(PRC_CHECK(analysis->context, &pool));
    if (dataset->group_count > 1 && prc_settings_compare(analysis->settings)) {
        status = prc_analysis_compare_lags(analysis, fitted);
    }
done:
    prc_pool_free(&pool);
    return status;
}
