/* What stands in for the square matrices of a wide table: blocks and modules from its edges alone.
 */
#include <math.h>

#include "analysis/verbs.h"
#include "base/phrase.h"
#include "fiedler/labels.h"
#include "partition/modularity.h"
#include "solver/components.h"

/* At 1, modularity is apt to fuse small modules. */
static const double RESOLUTION = 1.25;

void prc_analysis_mark_wide(prc_analysis *analysis)
{
    precisio_value_add_number(prc_result_summary(analysis->result), "wide", PRECISIO_FLAGS, true);
    prc_finding(
        analysis->context,
        "With %d variables, the posterior is approximated by a pseudo-likelihood on screened "
        "pairs, and square matrices are left out. --exact gives the full posterior, for up to %d.",
        analysis->dataset.p, PRECISIO_MAX_VARIABLES);
}

/* Each edge in the rows of both its ends, at its size. `filled` holds p zeros. */
static void list_ties(const prc_graph *graph, int *filled, prc_sparse_matrix *ties)
{
    const prc_edge *end = graph->edges + graph->count;
    for (const prc_edge *edge = graph->edges; edge < end; edge++) {
        ties->first[edge->ends.i + 1]++;
        ties->first[edge->ends.j + 1]++;
    }
    for (int j = 0; j < graph->p; j++) {
        ties->first[j + 1] += ties->first[j];
    }
    for (const prc_edge *edge = graph->edges; edge < end; edge++) {
        const int ends[] = {edge->ends.i, edge->ends.j};
        for (int side = 0; side < 2; side++) {
            const size_t slot = ties->first[ends[side]] + filled[ends[side]]++;
            ties->column[slot] = ends[1 - side];
            ties->value[slot] = fabs(edge->pcor.value);
        }
    }
}

precisio_status prc_analysis_find_wide_structure(prc_analysis *analysis)
{
    precisio_status status;
    prc_context *context = analysis->context;
    prc_pool *pool = analysis->pool;
    const int p = analysis->dataset.p;
    int *block = PRC_NEW(pool, int, p), *module = PRC_NEW(pool, int, p),
        *work = PRC_NEW(pool, int, 3 * p + 1);
    prc_graph all;
    prc_sparse_matrix ties;
    PRC_TRY(
        prc_graph_union(context, pool, analysis->dataset.group_count, analysis->fit.graphs, &all));
    prc_sparse_matrix_new(pool, p, 2 * (size_t)all.count, &ties);
    PRC_TRY(PRC_CHECK(context, pool));
    list_ties(&all, work, &ties);
    PRC_TRY(prc_modularity_climb_sparse(context, &ties, RESOLUTION, module));
    analysis->modules =
        (prc_modules){.p = p, .count = prc_labels_sort(p, module, work), .label = module};
    prc_components_start(p, block);
    for (const prc_edge *edge = all.edges; edge < all.edges + all.count; edge++) {
        prc_components_join(block, edge->ends.i, edge->ends.j);
    }
    analysis->choice = (prc_choice){.count = prc_components_finish(p, block, work), .block = block};
done:
    return status;
}

void prc_analysis_describe_wide_structure(prc_analysis *analysis)
{
    precisio_value *summary = prc_result_summary(analysis->result);
    const int blocks = analysis->choice.count, modules = analysis->modules.count;
    precisio_value_add_number(summary, "blocks", PRECISIO_INTEGERS, blocks);
    precisio_value_add_number(summary, "blocks_independent", PRECISIO_FLAGS, blocks == 1);
    precisio_value_add_number(summary, "modules", PRECISIO_INTEGERS, modules);
    /* A variable with no edge is a module and a block of its own. */
    int alone = 0;
    size_t p;
    const double *degree = precisio_get_numbers(analysis->result, "nodes/degree", &p);
    for (size_t j = 0; j < p; j++) {
        alone += degree[j] == 0;
    }
    if (alone < blocks) {
        prc_claim(analysis->context,
                  "The variables with edges fall into %d module%s, in %d connected part%s.%s",
                  modules - alone, prc_plural((size_t)(modules - alone)), blocks - alone,
                  prc_plural((size_t)(blocks - alone)),
                  blocks > 1
                      ? " The parts are not tested for independence: weak edges may join them."
                      : "");
    }
}
