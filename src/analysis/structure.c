/* The blocks and modules that go with a fit. Every verb finds them, so that all give one network.
 */
#include <math.h>

#include "analysis/compare.h"
#include "analysis/effects.h"
#include "analysis/verbs.h"
#include "base/phrase.h"
#include "base/vector.h"
#include "partition/independence.h"

/* The network's prior knows nothing of blocks, so among the edges that the rest of the evidence
 * puts between two blocks, false ones are far commoner than their probability says. An edge this
 * likely joins its blocks, as does any edge of a variable that is alone; the others are left out.
 * That evidence has not seen the maps, so their trust counts for an edge once more here. */
static const double JOINING = 0.99;
/* So does one that differs between groups by this many errors, since the groups that lack it hide
 * it from the evidence on the blocks. */
static const double DIFFERING = 2.3;

prc_scatters prc_analysis_scatters(const prc_analysis *analysis)
{
    const prc_dataset *dataset = &analysis->dataset;
    const prc_posterior *posteriors = analysis->fit.posteriors;
    prc_scatters scatters = {.p = dataset->p, .count = dataset->group_count};
    for (int g = 0; g < dataset->group_count; g++) {
        scatters.n[g] = dataset->groups[g].freedom;
        scatters.scatter[g] = analysis->given_factors ? analysis->residual[g]
                              : posteriors            ? posteriors[g].scatter
                                                      : dataset->groups[g].scatter;
    }
    return scatters;
}

static bool is_single(const prc_choice *choice, int j)
{
    return choice->partition.parts[choice->partition.label[j]].size == 1;
}

static precisio_status reconcile(prc_analysis *analysis, prc_choice *choice)
{
    prc_graph *graphs = analysis->fit.graphs, *end = graphs + analysis->dataset.group_count;
    int total = 0, sure = 0, dropped = 0;
    for (const prc_graph *graph = graphs; graph < end; graph++) {
        total += graph->count;
    }
    prc_contrasts contrasts;
    const precisio_status status = prc_analysis_contrast(analysis, NULL, &contrasts);
    if (status != PRECISIO_OK) {
        return status;
    }
    int *ends = PRC_NEW(analysis->pool, int, 2 * ((size_t)total + contrasts.count));
    if (!ends) {
        return PRC_NO_MEMORY(analysis->context);
    }
    for (const prc_contrast *c = contrasts.items; c < contrasts.items + contrasts.count; c++) {
        if (fabs(c->errors) >= DIFFERING) {
            ends[sure++] = c->ends.i;
            ends[sure++] = c->ends.j;
        }
    }
    for (const prc_graph *graph = graphs; graph < end; graph++) {
        for (const prc_edge *edge = graph->edges; edge < graph->edges + graph->count; edge++) {
            const double trust =
                fmax(prc_analysis_trust(analysis, (int)(graph - graphs), edge->ends), 1);
            if ((1 - edge->probability) / trust <= 1 - JOINING || is_single(choice, edge->ends.i) ||
                is_single(choice, edge->ends.j)) {
                ends[sure++] = edge->ends.i;
                ends[sure++] = edge->ends.j;
            }
        }
    }
    prc_choice_join(choice, sure / 2, ends);
    for (prc_graph *graph = graphs; graph < end; graph++) {
        int kept = 0;
        for (const prc_edge *edge = graph->edges; edge < graph->edges + graph->count; edge++) {
            if (choice->block[edge->ends.i] == choice->block[edge->ends.j]) {
                graph->edges[kept++] = *edge;
            }
        }
        dropped += graph->count - kept;
        graph->count = kept;
    }
    if (dropped > 0 && !prc_settings_want_estimate(analysis->settings)) {
        precisio_value_add_number(prc_result_summary(analysis->result), "doubtful_edges",
                                  PRECISIO_INTEGERS, dropped);
        prc_note(analysis->context,
                 "Left out %d doubtful edge%s between blocks, which the evidence on the blocks "
                 "outweighs.",
                 dropped, prc_plural(dropped));
    }
    return PRECISIO_OK;
}

static precisio_status choose(prc_analysis *analysis, prc_pool *pool, prc_choice *choice)
{
    precisio_status status;
    prc_context *context = analysis->context;
    const prc_scatters groups = prc_analysis_scatters(analysis);
    double *pooled = analysis->pooled = PRC_NEW(pool, double, prc_square(groups.p));
    PRC_TRY(PRC_CHECK(context, pool));
    for (int g = 0; g < groups.count; g++) {
        prc_vector()->axpy(prc_square(groups.p), 1, groups.scatter[g], pooled);
    }
    PRC_TRY(prc_choice_make(context, pool, groups.p, prc_scatters_total(&groups), pooled, choice));
    for (int g = 0; groups.count > 1 && g < groups.count; g++) {
        PRC_TRY(prc_choice_respect(context, choice, groups.n[g], groups.scatter[g]));
    }
done:
    return status;
}

/* The blocks of more than one variable. */
static int count_joined(const prc_choice *choice)
{
    int count = choice->count;
    for (int j = 0; j < choice->pairs.p; j++) {
        count -= is_single(choice, j);
    }
    return count;
}

/* A dilution ties all blocks into one, but a factor may also be what holds a block together. So the
 * blocks are given the factors only if that alone shows several, and shows them independent. */
static precisio_status choose_blocks(prc_analysis *analysis)
{
    precisio_status status;
    prc_pool scratch = {0};
    prc_choice trial;
    PRC_TRY(choose(analysis, analysis->pool, &analysis->choice));
    if (analysis->factors.count == 0 || count_joined(&analysis->choice) > 1) {
        return status;
    }
    double *observed = analysis->pooled;
    for (int g = 0; g < analysis->dataset.group_count; g++) {
        analysis->residual[g] = PRC_NEW(analysis->pool, double, prc_square(analysis->dataset.p));
        PRC_TRY(PRC_CHECK(analysis->context, analysis->pool));
        PRC_TRY(prc_hidden_factors_remove(analysis->context, &analysis->factors, g,
                                          &analysis->fit.posteriors[g], analysis->residual[g]));
    }
    analysis->given_factors = true;
    PRC_TRY(choose(analysis, &scratch, &trial));
    analysis->given_factors = count_joined(&trial) > 1 && prc_independence_of(&trial).shown;
    analysis->pooled = observed;
    if (analysis->given_factors) { /* a choice cannot be copied */
        status = choose(analysis, analysis->pool, &analysis->choice);
    }
done:
    prc_pool_free(&scratch);
    return status;
}

precisio_status prc_analysis_find_structure(prc_analysis *analysis)
{
    if (analysis->dataset.wide) {
        return prc_analysis_find_wide_structure(analysis);
    }
    precisio_status status;
    PRC_TRY(choose_blocks(analysis));
    if (!prc_settings_want_mode(analysis->settings)) {
        PRC_TRY(reconcile(analysis, &analysis->choice));
    }
    const prc_scatters groups = prc_analysis_scatters(analysis);
    status = prc_modules_find(analysis->context, analysis->pool, &groups, analysis->choice.block,
                              &analysis->modules);
done:
    return status;
}
