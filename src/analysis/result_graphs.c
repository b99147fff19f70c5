/* The tables and matrices that describe the estimated graphs. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "analysis/result.h"
#include "base/matrix.h"
#include "base/phrase.h"
#include "base/sort.h"

typedef struct node_figures {
    double *degree, *strength, *lower, *upper;
} node_figures;

typedef struct edge_list {
    int count;
    prc_pair *pairs;
    int *order; /* strongest first */
} edge_list;

static edge_list list_edges(prc_pool *pool, int p, const double *pcor)
{
    edge_list edges = {0};
    for (size_t e = 0; e < prc_square(p); e++) {
        edges.count += pcor[e] != 0;
    }
    edges.count = (edges.count - p) / 2;
    edges.pairs = PRC_NEW(pool, prc_pair, edges.count);
    edges.order = PRC_NEW(pool, int, 2 * (size_t)edges.count);
    double *keys = PRC_NEW(pool, double, edges.count);
    if (pool->failed) {
        return edges;
    }
    for (int i = 0, k = 0; i < p; i++) {
        for (int j = i + 1; j < p; j++) {
            if (pcor[i * p + j] != 0) {
                keys[k] = -fabs(pcor[i * p + j]);
                edges.pairs[k++] = (prc_pair){i, j};
            }
        }
    }
    prc_sort_order(edges.count, keys, edges.order, edges.order + edges.count);
    return edges;
}

static precisio_value *edge_table(precisio_value *result, const prc_dataset *dataset, bool status)
{
    static const char *const FIGURES[] = {"weight", "pcor", "lower", "upper", "probability"};
    precisio_value *table = prc_value_branch(result, "edges", PRECISIO_TABLE);
    prc_table_column(table, "source", PRECISIO_TEXTS);
    prc_table_column(table, "target", PRECISIO_TEXTS);
    for (size_t f = 0; f < sizeof FIGURES / sizeof *FIGURES; f++) {
        prc_table_column(table, FIGURES[f], PRECISIO_NUMBERS);
    }
    if (dataset->labels) {
        prc_table_column(table, "group", PRECISIO_TEXTS);
    }
    if (status) {
        prc_table_column(table, "status", PRECISIO_TEXTS);
    }
    prc_table_column(table, "posterior_pcor", PRECISIO_NUMBERS);
    return table;
}

/* Adds one group's rows to `edges`, and fills in its nodes' figures. A node's interval is that of
 * the summed sizes of its selected edges. */
static precisio_status add_edges(prc_context *context, precisio_value *table,
                                 const prc_dataset *dataset, int group, const prc_graph *graph,
                                 const double *pcor, const node_figures *nodes)
{
    precisio_status status;
    const int p = dataset->p;
    const prc_posterior *posterior = graph->posterior;
    const int kept = posterior ? posterior->chains * posterior->kept : 0;
    prc_pool pool = {0};
    const edge_list edges = list_edges(&pool, p, pcor);
    double *draws = PRC_NEW(&pool, double, kept);
    double *strengths = PRC_NEW(&pool, double, (size_t)p *kept);
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int k = 0; k < edges.count; k++) {
        const int i = edges.pairs[edges.order[k]].i, j = edges.pairs[edges.order[k]].j,
                  e = i * p + j;
        double lower = NAN, upper = NAN, probability = NAN;
        if (graph->lower) {
            lower = graph->lower[e], upper = graph->upper[e], probability = graph->probability[e];
        } else if (posterior) {
            prc_posterior_pair(posterior, i, j, draws);
            for (int d = 0; d < kept; d++) {
                strengths[(size_t)i * kept + d] += fabs(draws[d]);
                strengths[(size_t)j * kept + d] += fabs(draws[d]);
            }
            prc_interval(kept, draws, &lower, &upper);
            probability = pcor[e] > 0 ? posterior->negative[e] : posterior->positive[e];
        }
        prc_table_text(table, "source", dataset->names[i]);
        prc_table_text(table, "target", dataset->names[j]);
        prc_table_number(table, "weight", PRECISIO_NUMBERS, fabs(pcor[e]));
        prc_table_number(table, "pcor", PRECISIO_NUMBERS, pcor[e]);
        prc_table_number(table, "lower", PRECISIO_NUMBERS, lower + 0.0);
        prc_table_number(table, "upper", PRECISIO_NUMBERS, upper + 0.0);
        prc_table_number(table, "probability", PRECISIO_NUMBERS, probability);
        prc_result_group_cell(table, dataset, group);
        if (graph->status) {
            prc_table_text(table, "status", graph->status[prc_pair_index(i, j)]);
        }
        prc_table_number(table, "posterior_pcor", PRECISIO_NUMBERS,
                         posterior ? posterior->pcor[e] : NAN);
        nodes->degree[i]++, nodes->degree[j]++;
        nodes->strength[i] += fabs(pcor[e]), nodes->strength[j] += fabs(pcor[e]);
    }
    for (int j = 0; j < p; j++) {
        nodes->lower[j] = nodes->upper[j] = NAN;
        if (posterior) {
            prc_interval(kept, strengths + (size_t)j * kept, &nodes->lower[j], &nodes->upper[j]);
        }
    }
done:
    prc_pool_free(&pool);
    return status;
}

static double *add_node_column(precisio_value *table, const char *name, const char *suffix,
                               precisio_kind kind, int p)
{
    char full[32];
    snprintf(full, sizeof full, "%s%s", name, suffix);
    precisio_value *column = prc_value_add_vector(table, full, kind, p, NULL);
    return column ? column->numbers : NULL;
}

/* Adds the columns of group `number` (from 1), or for 0 the plain ones. False without memory. */
static bool add_node_columns(precisio_value *table, int p, int number, const int *block,
                             bool intervals, node_figures *nodes)
{
    char suffix[16] = "";
    if (number > 0) {
        snprintf(suffix, sizeof suffix, "_%d", number);
    }
    nodes->degree = add_node_column(table, "degree", suffix, PRECISIO_INTEGERS, p);
    nodes->strength = add_node_column(table, "strength", suffix, PRECISIO_NUMBERS, p);
    double *blocks = block ? add_node_column(table, "block", "", PRECISIO_INTEGERS, p) : NULL;
    for (int j = 0; blocks && j < p; j++) {
        blocks[j] = block[j] + 1;
    }
    if (intervals) {
        nodes->lower = add_node_column(table, "strength_lower", suffix, PRECISIO_NUMBERS, p);
        nodes->upper = add_node_column(table, "strength_upper", suffix, PRECISIO_NUMBERS, p);
    }
    return nodes->degree && nodes->strength && (!intervals || (nodes->lower && nodes->upper));
}

/* Counts each variable's neighbours in any group, and returns the number of such pairs. */
static int count_union(int p, int groups, const prc_graph *graphs, double *degree)
{
    int ends = 0;
    for (int i = 0; i < p; i++) {
        degree[i] = 0;
        for (int j = 0; j < p; j++) {
            bool edge = false;
            for (int g = 0; g < groups && i != j; g++) {
                edge = edge || graphs[g].precision[i * p + j] != 0;
            }
            degree[i] += edge;
            ends += edge;
        }
    }
    return ends / 2;
}

static void describe(prc_context *context, const prc_dataset *dataset, int pairs,
                     const double *degree)
{
    int alone = 0;
    for (int j = 0; j < dataset->p; j++) {
        alone += degree[j] == 0;
    }
    const char *scope = dataset->group_count > 1 ? " in at least one group" : "";
    char rest[64] = "";
    if (alone > 0) {
        snprintf(rest, sizeof rest, "; %d variable%s no edge", alone,
                 alone == 1 ? " has" : "s have");
    }
    if (pairs == 0) {
        prc_finding(context, "No direct dependence was found among the %d variables.", dataset->p);
    } else {
        prc_finding(context, "The network of %d variables has %d edge%s%s%s.", dataset->p, pairs,
                    prc_plural(pairs), scope, rest);
    }
}

/* A refit can leave the posterior's intervals, which a reader would otherwise take for a fault. */
static void note_refits_outside(prc_context *context, const precisio_value *edges)
{
    const precisio_value *pcor = precisio_value_get(edges, "pcor");
    const double *lower = precisio_value_get(edges, "lower")->numbers;
    const double *upper = precisio_value_get(edges, "upper")->numbers;
    int outside = 0;
    for (size_t k = 0; k < pcor->count; k++) {
        outside += pcor->numbers[k] < lower[k] || pcor->numbers[k] > upper[k];
    }
    if (outside > 0) {
        prc_note(context,
                 "For %d edge%s, pcor lies outside the interval. It is refitted on the selected "
                 "edges, which also stand in for the weaker ones left out; the interval is that of "
                 "the full posterior, whose mean is posterior_pcor.",
                 outside, prc_plural(outside));
    }
}

precisio_status prc_result_add_graphs(prc_context *context, precisio_value *result,
                                      const prc_dataset *dataset, const prc_graph *graphs,
                                      const int *block)
{
    const int p = dataset->p, groups = dataset->group_count;
    precisio_value *edges = edge_table(result, dataset, graphs->status != NULL);
    precisio_value *nodes = prc_value_branch(result, "nodes", PRECISIO_TABLE);
    node_figures all = {0};
    prc_value_add_texts(nodes, "name", p, dataset->names);
    if (!edges || !add_node_columns(nodes, p, 0, block, groups == 1, &all)) {
        return PRC_NO_MEMORY(context);
    }
    for (int g = 0; g < groups; g++) {
        precisio_value *precision = prc_result_add_matrix(result, "precision", dataset, NULL);
        precisio_value *pcor = prc_result_add_matrix(result, "pcor", dataset, NULL);
        node_figures own = all;
        if (!precision || !pcor ||
            (groups > 1 && !add_node_columns(nodes, p, g + 1, NULL, true, &own))) {
            return PRC_NO_MEMORY(context);
        }
        prc_matrix_rescale(p, graphs[g].precision, dataset->groups[g].scale, -1,
                           precision->numbers);
        prc_matrix_pcor(p, graphs[g].precision, pcor->numbers);
        const precisio_status status =
            add_edges(context, edges, dataset, g, &graphs[g], pcor->numbers, &own);
        if (status != PRECISIO_OK) {
            return status;
        }
        for (int j = 0; groups > 1 && j < p; j++) {
            all.strength[j] += own.strength[j] / groups;
        }
    }
    if (result->failed) {
        return PRC_NO_MEMORY(context);
    }
    note_refits_outside(context, edges);
    const int pairs = count_union(p, groups, graphs, all.degree);
    precisio_value *summary = prc_result_summary(result);
    precisio_value_add_number(summary, "edges", PRECISIO_INTEGERS, (double)edges->items[0]->count);
    if (groups > 1) {
        precisio_value_add_number(summary, "pairs", PRECISIO_INTEGERS, pairs);
    }
    const size_t earlier = context->findings->count;
    describe(context, dataset, pairs, all.degree);
    prc_findings_lead_with(context, earlier);
    return PRC_CHECK(context, result);
}
