/* The table that stands for the signs of a nominal variable's edges. */
#include <math.h>

#include "analysis/verbs.h"

static void add_edges(const prc_analysis *analysis, int group, const prc_nominal *nominal,
                      const double *effects, precisio_value *table)
{
    const prc_dataset *dataset = &analysis->dataset;
    const prc_graph *graph = &analysis->fit.graphs[group];
    for (const prc_edge *edge = graph->edges; edge < graph->edges + graph->count; edge++) {
        const int own = nominal->variable, other = edge->ends.i + edge->ends.j - own;
        for (int c = 0; (edge->ends.i == own || edge->ends.j == own) && c < nominal->count; c++) {
            const double effect = effects[(size_t)c * dataset->p + other];
            if (!isnan(effect)) {
                prc_table_text(table, "name", dataset->names[own]);
                prc_table_text(table, "neighbour", dataset->names[other]);
                prc_table_text(table, "category", nominal->labels[c]);
                prc_table_number(table, "effect", PRECISIO_NUMBERS, effect);
                prc_result_group_cell(table, dataset, group);
            }
        }
    }
}

void prc_analysis_add_categories(prc_analysis *analysis)
{
    const prc_dataset *dataset = &analysis->dataset;
    for (int g = 0; g < dataset->group_count && analysis->fit.effects[g]; g++) {
        precisio_value *table = prc_value_branch(analysis->result, "categories", PRECISIO_TABLE);
        const double *effects = analysis->fit.effects[g];
        prc_table_column(table, "name", PRECISIO_TEXTS);
        prc_table_column(table, "neighbour", PRECISIO_TEXTS);
        prc_table_column(table, "category", PRECISIO_TEXTS);
        prc_table_column(table, "effect", PRECISIO_NUMBERS);
        for (int a = 0; a < dataset->nominal_count; a++) {
            add_edges(analysis, g, &dataset->nominals[a], effects, table);
            effects += (size_t)dataset->nominals[a].count * dataset->p;
        }
    }
}
