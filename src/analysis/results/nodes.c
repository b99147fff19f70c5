/* The table of variables: their degrees, kinds and centralities. */
#include <math.h>
#include <string.h>

#include "analysis/statistics.h"
#include "base/phrase.h"
#include "base/quantile.h"
#include "network/centrality.h"

/* The figures of the statistic, and then one that needs the communities, which are found later. */
enum { BRIDGE_STRENGTH = PRC_CENTRALITIES, FIGURES };

static const char *const FIGURE_NAMES[FIGURES] = {[PRC_STRENGTH] = "strength",
                                                  [PRC_EXPECTED_INFLUENCE] = "expected_influence",
                                                  [PRC_PREDICTABILITY] = "predictability",
                                                  [BRIDGE_STRENGTH] = "bridge_strength"};

typedef struct writer {
    const prc_analysis *analysis;
    prc_pool pool;
    precisio_value *table;
    int p;
    const prc_posterior *posteriors; /* NULL where the graphs have none */
    prc_estimate *estimates;         /* p for each figure of each group */
    prc_communities communities;     /* the user's, with labels; or the modules, with none */
    prc_standings standings;
} writer;

static prc_estimate *estimates_of(const writer *w, int group, int figure)
{
    return w->estimates + ((size_t)group * FIGURES + figure) * w->p;
}

/* Writes p rows of draws, which are NaN for bridges with no communities. A paper's graph has the
 * strength of its own edges. */
static void draw_figure(const writer *w, int group, int figure, bool *counted, double *draws)
{
    const prc_posterior *posterior = &w->posteriors[group];
    const prc_graph *graph = &w->analysis->fit.graphs[group];
    const int *community = w->communities.numbers;
    if (figure == BRIDGE_STRENGTH && !community) {
        for (size_t d = 0; d < (size_t)w->p * prc_posterior_kept(posterior); d++) {
            draws[d] = NAN;
        }
    } else if (figure == BRIDGE_STRENGTH) {
        for (size_t pair = 0; pair < posterior->pair_count; pair++) {
            counted[pair] =
                community[posterior->pairs[pair].i] != community[posterior->pairs[pair].j];
        }
        prc_posterior_strengths(posterior, counted, draws);
    } else if (figure == PRC_STRENGTH && graph->refitted) {
        memset(counted, 0, posterior->pair_count * sizeof *counted);
        for (int k = 0; k < graph->count; k++) {
            counted[graph->edges[k].pair] = true;
        }
        prc_posterior_strengths(posterior, counted, draws);
    } else {
        for (int j = 0; j < w->p; j++) {
            prc_posterior_figure(posterior, figure, j,
                                 draws + (size_t)j * prc_posterior_kept(posterior));
        }
    }
}

/* A figure's value is its posterior median. `row` is room for one variable's draws. */
static void summarise(int p, int kept, const double *draws, double *row, prc_estimate *estimates)
{
    for (size_t j = 0; j < (size_t)p; j++) {
        memcpy(row, draws + j * kept, (size_t)kept * sizeof *row);
        estimates[j] = kept == 0 || isnan(*row)
                           ? (prc_estimate){NAN, NAN, NAN}
                           : prc_estimate_of(prc_quantile(kept, row, 0.5), kept, row);
    }
}

static void sum_edges(const prc_graph *graph, prc_estimate *strengths)
{
    for (int j = 0; j < graph->p; j++) {
        strengths[j].value = 0;
    }
    for (const prc_edge *edge = graph->edges; edge < graph->edges + graph->count; edge++) {
        strengths[edge->ends.i].value += fabs(edge->pcor.value);
        strengths[edge->ends.j].value += fabs(edge->pcor.value);
    }
}

static precisio_status estimate_group(writer *w, int group)
{
    precisio_status status;
    prc_pool pool = {0};
    const prc_graph *graph = &w->analysis->fit.graphs[group];
    const int kept = w->posteriors ? prc_posterior_kept(&w->posteriors[group]) : 0;
    double *draws = PRC_NEW(&pool, double, (size_t)w->p *kept), *row = PRC_NEW(&pool, double, kept);
    bool *counted = PRC_NEW(&pool, bool, w->posteriors ? w->posteriors[group].pair_count : 0);
    PRC_TRY(PRC_CHECK(w->analysis->context, &pool));
    for (int figure = 0; figure < FIGURES; figure++) {
        prc_estimate *estimates = estimates_of(w, group, figure);
        if (w->posteriors) {
            draw_figure(w, group, figure, counted, draws);
        }
        summarise(w->p, kept, draws, row, estimates);
        if (figure == PRC_STRENGTH && graph->refitted) {
            sum_edges(graph, estimates);
        }
        if (w->posteriors && figure == PRC_STRENGTH) {
            prc_standings_start(&w->standings, group, estimates);
            prc_standings_add_edges(&w->standings, row);
        }
        if (w->posteriors) {
            prc_standings_add_figure(&w->standings, FIGURE_NAMES[figure], draws);
        }
        PRC_TRY(prc_progress(w->analysis->context, 0));
    }
done:
    prc_pool_free(&pool);
    return status;
}

static void add_degrees(writer *w, const prc_graph *graph, const char *suffix)
{
    precisio_value *column = prc_value_add_vector(
        w->table, prc_phrase(&w->pool, "degree%s", suffix), PRECISIO_INTEGERS, (size_t)w->p, NULL);
    for (int k = 0; column && k < graph->count; k++) {
        column->numbers[graph->edges[k].ends.i]++;
        column->numbers[graph->edges[k].ends.j]++;
    }
}

enum { VALUE, LOWER, UPPER };

/* Adds one part of a figure, as the mean over the groups from `first` up to `end`. */
static void add_part(writer *w, int figure, int part, int first, int end, const char *suffix)
{
    static const char *const PARTS[] = {"", "_lower", "_upper"};
    const char *name = prc_phrase(&w->pool, "%s%s%s", FIGURE_NAMES[figure], PARTS[part], suffix);
    precisio_value *column =
        prc_value_add_vector(w->table, name, PRECISIO_NUMBERS, (size_t)w->p, NULL);
    for (int g = first; column && g < end; g++) {
        const prc_estimate *own = estimates_of(w, g, figure);
        for (int j = 0; j < w->p; j++) {
            column->numbers[j] += (part == VALUE   ? own[j].value
                                   : part == LOWER ? own[j].lower
                                                   : own[j].upper) /
                                  (end - first);
        }
    }
}

static void add_figure(writer *w, int figure, int group, const char *suffix)
{
    for (int part = VALUE; part <= UPPER; part++) {
        add_part(w, figure, part, group, group + 1, suffix);
    }
}

/* Programs may count on the places of the columns up to `kind`. */
static void add_columns(writer *w, const prc_graph *all)
{
    static const char *const KINDS[] = {"continuous", "censored", "binary", "ordinal",
                                        "count",      "relative", "nominal"};
    const prc_analysis *analysis = w->analysis;
    const int groups = analysis->dataset.group_count;
    prc_value_add_texts(w->table, "name", (size_t)w->p, analysis->dataset.names);
    add_degrees(w, all, "");
    add_part(w, PRC_STRENGTH, VALUE, 0, groups, "");
    for (int j = 0; analysis->block && j < w->p; j++) {
        prc_table_number(w->table, "block", PRECISIO_INTEGERS, analysis->block[j] + 1);
    }
    for (int part = LOWER; groups == 1 && part <= UPPER; part++) {
        add_part(w, PRC_STRENGTH, part, 0, 1, "");
    }
    for (int g = 0; groups > 1 && g < groups; g++) {
        const char *suffix = prc_phrase(&w->pool, "_%d", g + 1);
        add_degrees(w, &analysis->fit.graphs[g], suffix);
        add_figure(w, PRC_STRENGTH, g, suffix);
    }
    for (int j = 0; analysis->settings->verb != PRC_SOLVE && j < w->p; j++) {
        prc_table_text(w->table, "kind",
                       KINDS[analysis->dataset.margins ? analysis->dataset.margins[j] : 0]);
        if (analysis->modules.label) {
            prc_table_number(w->table, "module", PRECISIO_INTEGERS, analysis->modules.label[j] + 1);
        }
    }
    for (int figure = PRC_STRENGTH + 1; w->posteriors && figure < FIGURES; figure++) {
        if (groups > 1) {
            add_part(w, figure, VALUE, 0, groups, "");
        }
        for (int g = 0; g < groups; g++) {
            add_figure(w, figure, g, groups > 1 ? prc_phrase(&w->pool, "_%d", g + 1) : "");
        }
    }
}

static precisio_status read_options(const prc_analysis *analysis, writer *w)
{
    const precisio_status status = prc_standings_new(analysis, &w->pool, &w->standings);
    return status == PRECISIO_OK && analysis->settings->communities
               ? prc_communities_read(analysis, &w->pool, &w->communities)
               : status;
}

precisio_status prc_analysis_check_nodes(const prc_analysis *analysis)
{
    writer w = {0};
    const precisio_status status = read_options(analysis, &w);
    prc_pool_free(&w.pool);
    return status;
}

precisio_status prc_analysis_add_nodes(prc_analysis *analysis, const prc_graph *all)
{
    precisio_status status;
    const int p = analysis->dataset.p, groups = analysis->dataset.group_count;
    writer w = {.analysis = analysis,
                .table = prc_value_branch(analysis->result, "nodes", PRECISIO_TABLE),
                .p = p,
                .posteriors = prc_analysis_posteriors(analysis),
                .communities.numbers = analysis->modules.label};
    w.estimates = PRC_NEW(&w.pool, prc_estimate, (size_t)groups * FIGURES * p);
    PRC_TRY(PRC_CHECK(analysis->context, &w.pool));
    PRC_TRY(w.posteriors ? read_options(analysis, &w) : PRECISIO_OK);
    for (int g = 0; g < groups; g++) {
        PRC_TRY(estimate_group(&w, g));
    }
    add_columns(&w, all);
    if (w.communities.labels) {
        prc_value_add_texts(w.table, "community", (size_t)p, w.communities.labels);
    }
    status = PRC_CHECK(analysis->context, &w.pool);
done:
    prc_pool_free(&w.pool);
    return status;
}
