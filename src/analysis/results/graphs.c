/* The table and matrix of each group's edges, and the sentences on them. */
#include <math.h>
#include <stdio.h>

#include "analysis/statistics.h"
#include "base/phrase.h"

static precisio_value *edge_table(const prc_analysis *analysis, precisio_value *result,
                                  const char *name)
{
    static const char *const FIGURES[] = {"weight", "pcor", "lower", "upper", "probability"};
    precisio_value *table = prc_value_branch(result, name, PRECISIO_TABLE);
    prc_table_column(table, "source", PRECISIO_TEXTS);
    prc_table_column(table, "target", PRECISIO_TEXTS);
    for (size_t f = 0; f < sizeof FIGURES / sizeof *FIGURES; f++) {
        prc_table_column(table, FIGURES[f], PRECISIO_NUMBERS);
    }
    if (analysis->dataset.labels) {
        prc_table_column(table, "group", PRECISIO_TEXTS);
    }
    if (analysis->statuses) {
        prc_table_column(table, "status", PRECISIO_TEXTS);
    }
    prc_table_column(table, "posterior_pcor", PRECISIO_NUMBERS);
    prc_table_column(table, "q_value", PRECISIO_NUMBERS);
    prc_table_column(table, "observed_pcor", PRECISIO_NUMBERS);
    prc_table_column(table, "correlation", PRECISIO_NUMBERS);
    return table;
}

/* The Fiedler mode may have been found with no chains, and `solve` has no table either. */
static double correlation_of(const prc_analysis *analysis, int group, const prc_edge *edge)
{
    if (analysis->fit.posteriors) {
        return analysis->fit.posteriors[group].correlation[edge->pair];
    }
    const double *s = analysis->dataset.groups[group].scatter;
    const size_t p = (size_t)analysis->dataset.p, i = (size_t)edge->ends.i,
                 j = (size_t)edge->ends.j;
    return s ? s[i * p + j] / sqrt(s[i * p + i] * s[j * p + j]) : NAN;
}

static void add_edges(const prc_analysis *analysis, int group, precisio_value *table)
{
    const prc_dataset *dataset = &analysis->dataset;
    const prc_graph *graph = &analysis->fit.graphs[group];
    const prc_posterior *posteriors = prc_analysis_posteriors(analysis);
    for (const prc_edge *edge = graph->edges; edge < graph->edges + graph->count; edge++) {
        prc_table_text(table, "source", dataset->names[edge->ends.i]);
        prc_table_text(table, "target", dataset->names[edge->ends.j]);
        prc_table_number(table, "weight", PRECISIO_NUMBERS, fabs(edge->pcor.value));
        prc_table_number(table, "pcor", PRECISIO_NUMBERS, edge->pcor.value);
        prc_table_number(table, "lower", PRECISIO_NUMBERS, edge->pcor.lower);
        prc_table_number(table, "upper", PRECISIO_NUMBERS, edge->pcor.upper);
        prc_table_number(table, "probability", PRECISIO_NUMBERS, edge->probability);
        prc_result_group_cell(table, dataset, group);
        if (analysis->statuses) {
            prc_table_text(table, "status", analysis->statuses[edge->pair]);
        }
        prc_table_number(table, "posterior_pcor", PRECISIO_NUMBERS, edge->posterior_pcor);
        prc_table_number(table, "q_value", PRECISIO_NUMBERS, edge->q_value);
        prc_table_number(table, "observed_pcor", PRECISIO_NUMBERS,
                         posteriors ? posteriors[group].observed[edge->pair] : edge->pcor.value);
        prc_table_number(table, "correlation", PRECISIO_NUMBERS,
                         correlation_of(analysis, group, edge));
    }
}

int prc_analysis_list_edges(const prc_analysis *analysis, precisio_value *result, const char *name)
{
    precisio_value *table = edge_table(analysis, result, name);
    int rows = 0;
    for (int g = 0; g < analysis->dataset.group_count; g++) {
        add_edges(analysis, g, table);
        rows += analysis->fit.graphs[g].count;
    }
    return rows;
}

static void add_matrix(const prc_analysis *analysis, const prc_graph *graph)
{
    precisio_value *matrix =
        prc_result_add_matrix(analysis->result, "network", &analysis->dataset, NULL);
    const size_t p = (size_t)graph->p;
    for (size_t j = 0; matrix && j < p; j++) {
        matrix->numbers[j * p + j] = 1;
    }
    for (const prc_edge *edge = graph->edges; matrix && edge < graph->edges + graph->count;
         edge++) {
        matrix->numbers[edge->ends.i * p + edge->ends.j] = edge->pcor.value;
        matrix->numbers[edge->ends.j * p + edge->ends.i] = edge->pcor.value;
    }
}

static void describe(const prc_analysis *analysis, const prc_graph *all)
{
    const prc_dataset *dataset = &analysis->dataset;
    const double *degree =
        precisio_value_get(precisio_value_get(analysis->result, "nodes"), "degree")->numbers;
    char rate[64] = "", rest[64] = "";
    int alone = 0;
    for (int j = 0; j < dataset->p; j++) {
        alone += degree[j] == 0;
    }
    if (!analysis->fit.graphs->refitted) {
        snprintf(rate, sizeof rate, ", at a false discovery rate of %g%%",
                 100 * analysis->settings->fdr);
    }
    if (alone > 0) {
        snprintf(rest, sizeof rest, "; %d variable%s no edge", alone,
                 alone == 1 ? " has" : "s have");
    }
    if (all->count == 0) {
        prc_claim(analysis->context, "No single edge stands out among the %d variables%s.",
                  dataset->p, rate);
    } else {
        prc_claim(analysis->context, "The network of %d variables has %d edge%s%s%s%s.", dataset->p,
                  all->count, prc_plural(all->count),
                  dataset->group_count > 1 ? " in at least one group" : "", rate, rest);
    }
}

/* A paper's graph has edges and values that a reader would otherwise take for faults. */
static void explain_refits(const prc_analysis *analysis)
{
    int doubtful = 0, outside = 0;
    for (const prc_graph *g = analysis->fit.graphs;
         g < analysis->fit.graphs + analysis->dataset.group_count; g++) {
        for (const prc_edge *edge = g->edges; edge < g->edges + g->count; edge++) {
            doubtful += edge->probability < 0.5;
            outside += edge->pcor.value < edge->pcor.lower || edge->pcor.value > edge->pcor.upper;
        }
    }
    if (doubtful > 0) {
        prc_finding(
            analysis->context,
            "%d of the edges %s needed for the fit as a whole but not certain in %s, as the "
            "column probability shows.",
            doubtful, doubtful == 1 ? "is" : "are", doubtful == 1 ? "itself" : "themselves");
    }
    if (outside > 0) {
        prc_note(analysis->context,
                 "For %d edge%s, pcor lies outside the interval. It is refitted on the selected "
                 "edges, which also stand in for the weaker ones left out; the interval is that of "
                 "the full posterior, whose mean is posterior_pcor.",
                 outside, prc_plural(outside));
    }
}

static void note_unseen(const prc_analysis *analysis)
{
    const prc_dataset *dataset = &analysis->dataset;
    size_t unseen = 0;
    for (const prc_group *g = dataset->groups; g < dataset->groups + dataset->group_count; g++) {
        const prc_layout layout = prc_group_layout(g);
        for (size_t e = 0; g->unseen && e < prc_layout_slots(&layout); e++) {
            unseen += g->unseen[e];
        }
    }
    if (unseen > 0) {
        prc_note(analysis->context,
                 "Undecided, since too few rows%s observe both variables: %zu pair%s.",
                 dataset->labels ? " of a group" : "", unseen / 2, prc_plural(unseen / 2));
    }
}

precisio_status prc_analysis_add_graphs(prc_analysis *analysis)
{
    precisio_status status;
    prc_context *context = analysis->context;
    const int groups = analysis->dataset.group_count;
    precisio_value *summary = prc_result_summary(analysis->result);
    prc_graph all;
    const int rows = prc_analysis_list_edges(analysis, analysis->result, "edges");
    const double start = prc_seconds();
    PRC_TRY(prc_graph_union(context, analysis->pool, groups, analysis->fit.graphs, &all));
    for (int g = 0; g < groups && !analysis->dataset.wide; g++) {
        add_matrix(analysis, &analysis->fit.graphs[g]);
    }
    PRC_TRY(prc_analysis_add_nodes(analysis, &all));
    prc_analysis_add_categories(analysis);
    precisio_value_add_number(summary, "edges", PRECISIO_INTEGERS, rows);
    if (groups > 1) {
        precisio_value_add_number(summary, "pairs", PRECISIO_INTEGERS, all.count);
    }
    PRC_TRY(PRC_CHECK(context, analysis->result));
    const size_t earlier = context->findings->count;
    describe(analysis, &all);
    PRC_TRY(prc_analysis_mark_known(analysis, &all));
    explain_refits(analysis);
    prc_findings_lead_with(context, earlier);
    note_unseen(analysis);
    PRC_TRY(prc_analysis_add_pairs(analysis));
    PRC_TRY(prc_analysis_add_network_draws(analysis));
    precisio_value_add_number(prc_value_branch(summary, "seconds", PRECISIO_RECORD), "statistics",
                              PRECISIO_NUMBERS, prc_seconds() - start);
done:
    return status;
}
