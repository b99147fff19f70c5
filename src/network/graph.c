#include "network/graph.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_cdf.h>

#include "base/quantile.h"

/* What an interval leaves out on each side. */
static const double TAIL = 0.025;

prc_estimate prc_estimate_of(double value, int count, double *draws)
{
    int others = 0;
    for (int d = 0; d < count; d++) {
        others += draws[d] != 0;
    }
    const bool zero = others < floor(TAIL * (count - 1)); /* as for most pairs, so it is quick */
    const double lower = zero ? 0 : prc_quantile(count, draws, TAIL),
                 upper = zero ? 0 : prc_quantile(count, draws, 1 - TAIL);
    return (prc_estimate){value, fmin(lower, value) + 0.0, fmax(upper, value) + 0.0};
}

static int by_pair(const void *left, const void *right)
{
    const prc_edge *a = left, *b = right;
    return (a->pair > b->pair) - (a->pair < b->pair);
}

static int by_size(const void *left, const void *right)
{
    const double a = fabs(((const prc_edge *)left)->pcor.value),
                 b = fabs(((const prc_edge *)right)->pcor.value);
    return a != b ? (a < b) - (a > b) : by_pair(left, right);
}

static int by_probability(const void *left, const void *right)
{
    const double a = ((const prc_edge *)left)->probability,
                 b = ((const prc_edge *)right)->probability;
    return a != b ? (a < b) - (a > b) : by_pair(left, right);
}

/* The chance that an edge is false. A zero that lies on either side of a continuous posterior gives
 * the other sign half of that chance, so that sign counts twice. */
static double doubt(const prc_posterior *posterior, size_t pair)
{
    return 1 - fabs(posterior->positive[pair] - posterior->negative[pair]);
}

static bool is_likely(const prc_posterior *posterior, size_t pair)
{
    const double pcor = posterior->pcor[pair];
    return pcor != 0 && (pcor > 0 ? posterior->positive : posterior->negative)[pair] >= 0.5;
}

/* Adds the intervals of the posterior means, and puts the edges in order. */
static precisio_status finish(prc_context *context, const prc_posterior *posterior,
                              prc_graph *graph)
{
    precisio_status status;
    prc_pool pool = {0};
    double *draws = PRC_NEW(&pool, double, posterior ? prc_posterior_kept(posterior) : 0);
    PRC_TRY(PRC_CHECK(context, &pool));
    for (prc_edge *edge = graph->edges; posterior && edge < graph->edges + graph->count; edge++) {
        const double value = edge->pcor.value;
        edge->posterior_pcor = posterior->pcor[edge->pair];
        edge->probability = (value > 0 ? posterior->positive : posterior->negative)[edge->pair];
        prc_posterior_pair(posterior, edge->pair, draws);
        edge->pcor = prc_estimate_of(edge->posterior_pcor, prc_posterior_kept(posterior), draws);
        edge->pcor.value = value;
        PRC_TRY(prc_progress(context, 0));
    }
    qsort(graph->edges, (size_t)graph->count, sizeof *graph->edges, by_size);
done:
    prc_pool_free(&pool);
    return status;
}

/* An edge's q-value is the mean doubt of the edges that are at least as likely (Newton et al.
 * 2004).
 */
static bool select_edges(prc_pool *pool, const prc_posterior *posterior, size_t first, size_t count,
                         double fdr, prc_graph *graph)
{
    int likely = 0;
    for (size_t pair = first; pair < first + count; pair++) {
        likely += is_likely(posterior, pair);
    }
    prc_edge *edges = PRC_NEW(pool, prc_edge, likely);
    if (!edges) {
        return false;
    }
    *graph = (prc_graph){.p = posterior->p, .edges = edges};
    for (size_t pair = first, k = 0; pair < first + count; pair++) {
        if (is_likely(posterior, pair)) {
            edges[k++] = (prc_edge){.ends = posterior->pairs[pair],
                                    .pair = pair,
                                    .pcor.value = posterior->pcor[pair],
                                    .probability = prc_posterior_probability(posterior, pair)};
        }
    }
    qsort(edges, (size_t)likely, sizeof *edges, by_probability);
    double sums[2] = {0}, counts[2] = {0}, rates[2] = {0};
    for (int k = 0; k < likely; k++) {
        /* The lags of variables on themselves are surer, and would make room for false ones. */
        const bool own = edges[k].ends.i == edges[k].ends.j;
        sums[own] += doubt(posterior, edges[k].pair);
        edges[k].q_value = rates[own] = fmax(rates[own], sums[own] / ++counts[own]);
        edges[graph->count] = edges[k];
        graph->count += rates[own] <= fdr;
    }
    return true;
}

precisio_status prc_graph_select(prc_context *context, prc_pool *pool,
                                 const prc_posterior *posterior, double fdr, prc_graph *graph)
{
    return select_edges(pool, posterior, 0, posterior->pair_count, fdr, graph)
               ? finish(context, posterior, graph)
               : PRC_NO_MEMORY(context);
}

/* The quantile of a law that is zero or, with the probability `share`, normal. */
static double quantile_beside_zero(double share, double mean, double sd, double probability)
{
    const double below = share * gsl_cdf_ugaussian_P(-mean / sd);
    const double own = probability < below ? probability : probability - (1 - share);
    return probability >= below && own <= below ? 0
                                                : mean + sd * gsl_cdf_ugaussian_Pinv(own / share);
}

/* There are too many to trace. But where it is not zero, an effect is close to normal. */
prc_estimate prc_lag_estimate(const prc_posterior *posterior, size_t pair)
{
    double share = 0;
    for (int c = 0; c < posterior->chains; c++) {
        share += posterior->tallies[c]->lags[pair - posterior->pair_count].drawn;
    }
    share /= (double)posterior->draws * posterior->chains;
    if (share == 0) {
        return (prc_estimate){0, 0, 0};
    }
    const double value = posterior->pcor[pair], mean = value / share;
    const double square = (pow(posterior->pcor_sd[pair], 2) + value * value) / share;
    const double sd = sqrt(fmax(square - mean * mean, DBL_MIN));
    return (prc_estimate){value, fmin(quantile_beside_zero(share, mean, sd, TAIL), value),
                          fmax(quantile_beside_zero(share, mean, sd, 1 - TAIL), value)};
}

precisio_status prc_graph_select_lags(prc_context *context, prc_pool *pool,
                                      const prc_posterior *posterior, double fdr, prc_graph *graph)
{
    if (!select_edges(pool, posterior, posterior->pair_count, posterior->lag_count, fdr, graph)) {
        return PRC_NO_MEMORY(context);
    }
    for (prc_edge *edge = graph->edges; edge < graph->edges + graph->count; edge++) {
        edge->pcor = prc_lag_estimate(posterior, edge->pair);
    }
    qsort(graph->edges, (size_t)graph->count, sizeof *graph->edges, by_size);
    return PRECISIO_OK;
}

precisio_status prc_graph_of_precision(prc_context *context, prc_pool *pool, int p,
                                       const double *precision, const prc_posterior *posterior,
                                       prc_graph *graph)
{
    size_t entries = 0;
    for (size_t e = 0; e < prc_square(p); e++) {
        entries += precision[e] != 0;
    }
    *graph = (prc_graph){p, 0, PRC_NEW(pool, prc_edge, entries / 2), true};
    if (!graph->edges) {
        return PRC_NO_MEMORY(context);
    }
    for (int j = 0; j < p; j++) {
        const double *row = precision + (size_t)j * p;
        for (int i = 0; i < j; i++) {
            if (row[i] != 0) {
                const double pcor = -row[i] / sqrt(row[j]) / sqrt(precision[(size_t)i * p + i]);
                graph->edges[graph->count++] =
                    (prc_edge){{i, j}, prc_pair_index(i, j), {pcor, NAN, NAN}, NAN, NAN, NAN};
            }
        }
    }
    return finish(context, posterior, graph);
}

precisio_status prc_graph_union(prc_context *context, prc_pool *pool, int count,
                                const prc_graph *graphs, prc_graph *all)
{
    size_t total = 0;
    for (int g = 0; g < count; g++) {
        total += (size_t)graphs[g].count;
    }
    prc_edge *edges = PRC_NEW(pool, prc_edge, total);
    if (!edges) {
        return PRC_NO_MEMORY(context);
    }
    *all = (prc_graph){.p = graphs->p, .edges = edges};
    for (int g = 0, next = 0; g < count; next += graphs[g++].count) {
        memcpy(edges + next, graphs[g].edges, (size_t)graphs[g].count * sizeof *edges);
    }
    qsort(edges, total, sizeof *edges, by_pair);
    for (size_t k = 0; k < total; k++) {
        if (k == 0 || edges[k].pair != edges[all->count - 1].pair) {
            edges[all->count++] = edges[k];
        }
    }
    return PRECISIO_OK;
}
