#include "partition/modularity.h"

#include <string.h>

#include "base/matrix.h"
#include "base/sort.h"
#include "fiedler/labels.h"

/* At 1, modularity is apt to fuse small modules (Fortunato and Barthelemy 2007). Simulated
 * questionnaires are divided equally well from this value on, as the factors mend needless cuts. */
#define RESOLUTION 1.25
/* Later passes move a few nodes to and fro in noise. */
enum { MOST_PASSES = 12 };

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

void prc_ties_between(int p, const double *ties, int count, const int *label, double *between)
{
    memset(between, 0, prc_square(count) * sizeof *between);
    for (int i = 0; i < p; i++) {
        double *row = between + label[i] * count;
        for (int j = 0; j < p; j++) {
            row[label[j]] += ties[i * p + j];
        }
    }
}

/* A graph whose nodes are variables or whole parts. */
typedef struct level {
    int count;
    const double *ties;
    int *part;
    double total, *degree; /* of all nodes, and of each */
    double *volume, *pull; /* of each part: its degree, and its ties to the present node */
    int *order;
} level;

static bool move_node(level *graph, int node)
{
    int count = graph->count, from = graph->part[node], best = from;
    double share = RESOLUTION * graph->degree[node] / graph->total, *pull = graph->pull;
    graph->volume[from] -= graph->degree[node];
    memset(pull, 0, (size_t)count * sizeof *pull);
    for (int other = 0; other < count; other++) {
        pull[graph->part[other]] += other == node ? 0 : graph->ties[node * count + other];
    }
    double most = pull[from] - share * graph->volume[from] + 1e-12 * graph->total;
    for (int part = 0; part < count; part++) {
        double gain = pull[part] - share * graph->volume[part];
        if (gain > most && pull[part] > 0) {
            most = gain;
            best = part;
        }
    }
    graph->volume[best] += graph->degree[node];
    graph->part[node] = best;
    return best != from;
}

/* From every node alone, moves single nodes while the modularity rises. */
static precisio_status move_nodes(prc_context *context, level *graph)
{
    precisio_status status = PRECISIO_OK;
    int count = graph->count;
    graph->total = 0;
    for (int node = 0; node < count; node++) {
        double degree = 0;
        for (int other = 0; other < count; other++) {
            degree += graph->ties[node * count + other];
        }
        graph->part[node] = node;
        graph->volume[node] = graph->degree[node] = degree;
        graph->total += degree;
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

precisio_status prc_modularity_climb(prc_context *context, int p, const double *ties, int *label)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    level graph = {.count = p,
                   .ties = ties,
                   .part = PRC_NEW(&pool, int, p),
                   .degree = PRC_NEW(&pool, double, p),
                   .volume = PRC_NEW(&pool, double, p),
                   .pull = PRC_NEW(&pool, double, p),
                   .order = PRC_NEW(&pool, int, 3 * p + 1)};
    double *between = NULL;
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int i = 0; i < p; i++) {
        label[i] = i;
    }
    for (;;) {
        PRC_TRY(move_nodes(context, &graph));
        int parts = prc_labels_sort(graph.count, graph.part, graph.order);
        if (parts == graph.count) {
            break;
        }
        for (int i = 0; i < p; i++) {
            label[i] = graph.part[label[i]];
        }
        between = between ? between : PRC_NEW(&pool, double, prc_square(parts));
        PRC_TRY(PRC_CHECK(context, &pool));
        prc_ties_between(p, ties, parts, label, between);
        graph.count = parts;
        graph.ties = between;
    }
done:
    prc_pool_free(&pool);
    return status;
}
