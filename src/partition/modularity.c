#include "partition/modularity.h"

#include <string.h>

#include "base/matrix.h"
#include "base/sort.h"
#include "fiedler/labels.h"

/* Later passes move a few nodes to and fro in noise. */
enum { MOST_PASSES = 12 };
/* A second round frees the variables that the first carried along with their parts. */
enum { ROUNDS = 2 };

double prc_modularity(int p, const double *ties, const int *label, double *work)
{
    double *volume = work, total = 0, inner = 0, expected = 0;
    memset(volume, 0, (size_t)p * sizeof *volume);
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < p; j++) {
            volume[label[i]] += ties[i * p + j];
            inner += label[i] == label[j] ? ties[i * p + j] : 0;
        }
    }
    for (int part = 0; part < p; part++) {
        total += volume[part];
        expected += volume[part] * volume[part];
    }
    return total > 0 ? (inner - expected / total) / total : 0;
}

/* A graph whose nodes are variables or whole parts. */
typedef struct level {
    int count;
    double resolution;
    const prc_sparse_matrix *ties; /* between variables */
    const int *node;               /* of each variable */
    int *member, *next;            /* each node's first variable, and the one after each; or -1 */
    int *part;
    double total, *degree; /* of all nodes, and of each */
    double *volume, *pull; /* of each part: its degree, and its ties to the present node */
    int *order, *pulling;
} level;

/* Lists the parts that a node has ties to, and returns their number. */
static int gather_pulls(level *graph, int node)
{
    const prc_sparse_matrix *ties = graph->ties;
    int count = 0;
    for (int j = graph->member[node]; j >= 0; j = graph->next[j]) {
        for (size_t e = ties->first[j]; e < ties->first[j + 1]; e++) {
            const int other = graph->node[ties->column[e]], part = graph->part[other];
            if (other != node && ties->value[e] > 0) {
                graph->pulling[count] = part;
                count += graph->pull[part] == 0;
                graph->pull[part] += ties->value[e];
            }
        }
    }
    return count;
}

static bool move_node(level *graph, int node)
{
    const int count = gather_pulls(graph, node), from = graph->part[node];
    const double share = graph->resolution * graph->degree[node] / graph->total;
    int best = from;
    graph->volume[from] -= graph->degree[node];
    double most = graph->pull[from] - share * graph->volume[from] + 1e-12 * graph->total;
    for (const int *part = graph->pulling; part < graph->pulling + count; part++) {
        const double gain = graph->pull[*part] - share * graph->volume[*part];
        if (gain > most) {
            most = gain;
            best = *part;
        }
        graph->pull[*part] = 0;
    }
    graph->volume[best] += graph->degree[node];
    graph->part[node] = best;
    return best != from;
}

/* Moves single nodes between the parts while the modularity rises. */
static precisio_status move_nodes(prc_context *context, level *graph)
{
    precisio_status status = PRECISIO_OK;
    const prc_sparse_matrix *ties = graph->ties;
    const int count = graph->count;
    graph->total = 0;
    for (int node = 0; node < count; node++) {
        graph->member[node] = -1;
        graph->degree[node] = graph->volume[node] = 0;
    }
    for (int j = 0; j < ties->p; j++) {
        const int node = graph->node[j];
        graph->next[j] = graph->member[node];
        graph->member[node] = j;
        for (size_t e = ties->first[j]; e < ties->first[j + 1]; e++) {
            graph->degree[node] += ties->value[e];
            graph->volume[graph->part[node]] += ties->value[e];
            graph->total += ties->value[e];
        }
    }
    prc_sort_order((size_t)count, graph->degree, graph->order, graph->order + count);
    bool moved = graph->total > 0;
    for (int pass = 0; pass < MOST_PASSES && moved && status == PRECISIO_OK; pass++) {
        moved = false;
        for (int place = count - 1; place >= 0; place--) {
            moved = move_node(graph, graph->order[place]) || moved;
        }
        status = prc_progress(context, 0);
    }
    return status;
}

/* From the parts in `label`, moves variables, then whole parts, and so on while any join. */
static precisio_status climb(prc_context *context, level *graph, int *label)
{
    precisio_status status = PRECISIO_OK;
    const int p = graph->ties->p;
    for (int i = 0; i < p; i++) {
        graph->part[i] = label[i];
        label[i] = i;
    }
    graph->count = p;
    for (int before = p + 1; graph->count < before;) {
        before = graph->count;
        PRC_TRY(move_nodes(context, graph));
        graph->count = prc_labels_sort(before, graph->part, graph->order);
        for (int i = 0; i < p; i++) {
            label[i] = graph->part[label[i]];
        }
        for (int node = 0; node < graph->count; node++) {
            graph->part[node] = node;
        }
    }
done:
    return status;
}

precisio_status prc_modularity_climb_sparse(prc_context *context, const prc_sparse_matrix *ties,
                                            double resolution, int *label)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    const int p = ties->p;
    level graph = {.resolution = resolution,
                   .ties = ties,
                   .node = label,
                   .member = PRC_NEW(&pool, int, p),
                   .next = PRC_NEW(&pool, int, p),
                   .part = PRC_NEW(&pool, int, p),
                   .degree = PRC_NEW(&pool, double, p),
                   .volume = PRC_NEW(&pool, double, p),
                   .pull = PRC_NEW(&pool, double, p),
                   .order = PRC_NEW(&pool, int, 3 * p + 1),
                   .pulling = PRC_NEW(&pool, int, p + 1)};
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int i = 0; i < p; i++) {
        label[i] = i;
    }
    for (int round = 0; round < ROUNDS; round++) {
        PRC_TRY(climb(context, &graph, label));
    }
done:
    prc_pool_free(&pool);
    return status;
}

precisio_status prc_modularity_climb(prc_context *context, int p, const double *ties,
                                     double resolution, int *label)
{
    precisio_status status;
    prc_pool pool = {0};
    prc_sparse_matrix listed;
    prc_sparse_matrix_new(&pool, p, prc_square(p), &listed);
    PRC_TRY(PRC_CHECK(context, &pool));
    prc_sparse_matrix_load(&listed, &(prc_layout){.p = p}, ties);
    status = prc_modularity_climb_sparse(context, &listed, resolution, label);
done:
    prc_pool_free(&pool);
    return status;
}
