/* The probability that one variable is more central than another, and one edge larger. */
#include <math.h>

#include "analysis/statistics.h"
#include "base/sort.h"
#include "network/traced.h"
#include "table/lookup.h"

/* With this many draws a probability's standard error is at most 0.016. */
enum { MOST_DRAWS = 1024 };

static precisio_status find_named(const prc_analysis *analysis, prc_pool *pool, bool *named)
{
    precisio_status status;
    const precisio_value *lists = analysis->settings->rank;
    const prc_lookup lookup = prc_lookup_make(pool, analysis->dataset.names, analysis->dataset.p);
    int count = 0;
    PRC_TRY(PRC_CHECK(analysis->context, pool));
    for (size_t k = 0; k < lists->count; k++) {
        for (const char *list = lists->texts[k], *name; *list;) {
            const int j = prc_lookup_next(pool, &lookup, &list, &name);
            PRC_TRY(PRC_CHECK(analysis->context, pool));
            if (j < 0) {
                return PRC_REFUSE(analysis->context, "--rank names '%s', which is not a variable",
                                  name);
            }
            count += !named[j];
            named[j] = true;
        }
    }
    if (count > PRC_MOST_RANKED) {
        return PRC_REFUSE(analysis->context, "--rank takes up to %d variables, not %d",
                          PRC_MOST_RANKED, count);
    }
done:
    return status;
}

precisio_status prc_standings_new(const prc_analysis *analysis, prc_pool *pool,
                                  prc_standings *standings)
{
    const int p = analysis->dataset.p;
    *standings = (prc_standings){.analysis = analysis,
                                 .named = PRC_NEW(pool, bool, p),
                                 .count = p < PRC_MOST_RANKED ? p : PRC_MOST_RANKED,
                                 .members = PRC_NEW(pool, int, 2 * (size_t)p),
                                 .keys = PRC_NEW(pool, double, p),
                                 .draws = PRC_NEW(pool, float, PRC_MOST_RANKED *MOST_DRAWS)};
    return pool->failed || !analysis->settings->rank ? PRC_CHECK(analysis->context, pool)
                                                     : find_named(analysis, pool, standings->named);
}

static int kept_draws(const prc_standings *standings)
{
    return prc_posterior_kept(&standings->analysis->fit.posteriors[standings->group]);
}

static int used_draws(const prc_standings *standings)
{
    return kept_draws(standings) < MOST_DRAWS ? kept_draws(standings) : MOST_DRAWS;
}

static void set_member(const prc_standings *standings, size_t member, const double *draws)
{
    const int kept = kept_draws(standings), used = used_draws(standings);
    for (int k = 0; k < used; k++) {
        standings->draws[member * MOST_DRAWS + k] = (float)draws[prc_thinned_draw(k, used, kept)];
    }
}

/* Appends for each two members the probability that the first is greater. A tie counts as half. */
static void add_chances(const prc_standings *standings, size_t count, precisio_value *column)
{
    const int used = used_draws(standings);
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a + 1; b < count; b++) {
            const float *one = standings->draws + a * MOST_DRAWS,
                        *two = standings->draws + b * MOST_DRAWS;
            int lead = 0;
            for (int k = 0; k < used; k++) {
                lead += (one[k] > two[k]) - (one[k] < two[k]);
            }
            const bool known = !isnan(*one) && !isnan(*two);
            prc_value_append_number(column, known ? (used + lead) / (2.0 * used) : NAN);
        }
    }
}

/* Appends the name of the first or the second member, for each two. */
static void add_names(const prc_standings *standings, int count, const int *variables, bool second,
                      precisio_value *column)
{
    for (int a = 0; a < count; a++) {
        for (int b = a + 1; b < count; b++) {
            prc_value_append_text(column,
                                  standings->analysis->dataset.names[variables[second ? b : a]]);
        }
    }
}

static void add_group_cells(const prc_standings *standings, int count, precisio_value *table)
{
    if (standings->analysis->dataset.labels) {
        prc_table_column(table, "group", PRECISIO_TEXTS);
    }
    for (int row = 0; row < count * (count - 1) / 2; row++) {
        prc_result_group_cell(table, &standings->analysis->dataset, standings->group);
    }
}

static precisio_value *table_of_variables(const prc_standings *standings)
{
    return prc_value_branch(standings->analysis->result, "more_central", PRECISIO_TABLE);
}

/* The named variables lead, and then the strongest. A strength is under p. */
void prc_standings_start(prc_standings *standings, int group, const prc_estimate *strengths)
{
    const int p = standings->analysis->dataset.p;
    precisio_value *table = table_of_variables(standings);
    standings->group = group;
    for (int j = 0; j < p; j++) {
        standings->keys[j] = -strengths[j].value - (standings->named[j] ? p : 0);
    }
    prc_sort_order((size_t)p, standings->keys, standings->members, standings->members + p);
    add_names(standings, standings->count, standings->members, false,
              prc_table_column(table, "variable", PRECISIO_TEXTS));
    add_names(standings, standings->count, standings->members, true,
              prc_table_column(table, "other", PRECISIO_TEXTS));
    add_group_cells(standings, standings->count, table);
}

void prc_standings_add_figure(const prc_standings *standings, const char *name, const double *draws)
{
    for (int m = 0; m < standings->count; m++) {
        set_member(standings, (size_t)m,
                   draws + (size_t)standings->members[m] * kept_draws(standings));
    }
    add_chances(standings, (size_t)standings->count,
                prc_table_column(table_of_variables(standings), name, PRECISIO_NUMBERS));
}

/* The edges with most named ends lead, and then the largest. Returns their number. */
static int choose_edges(const prc_standings *standings, const prc_edge **chosen)
{
    const prc_graph *graph = &standings->analysis->fit.graphs[standings->group];
    int count = 0;
    for (int named_ends = 2; named_ends >= 0; named_ends--) {
        for (int k = 0; k < graph->count && count < PRC_MOST_RANKED; k++) {
            const prc_pair ends = graph->edges[k].ends;
            if (standings->named[ends.i] + standings->named[ends.j] == named_ends) {
                chosen[count++] = &graph->edges[k];
            }
        }
    }
    return count;
}

void prc_standings_add_edges(const prc_standings *standings, double *draws)
{
    static const char *const ENDS[] = {"source", "target", "other_source", "other_target"};
    const prc_analysis *analysis = standings->analysis;
    precisio_value *table = prc_value_branch(analysis->result, "larger_edges", PRECISIO_TABLE);
    const prc_edge *chosen[PRC_MOST_RANKED];
    const int count = choose_edges(standings, chosen), kept = kept_draws(standings);
    int ends[2][PRC_MOST_RANKED];
    for (int m = 0; m < count; m++) {
        ends[0][m] = chosen[m]->ends.i;
        ends[1][m] = chosen[m]->ends.j;
        prc_posterior_pair(&analysis->fit.posteriors[standings->group], chosen[m]->pair, draws);
        for (int d = 0; d < kept; d++) {
            draws[d] = fabs(draws[d]);
        }
        set_member(standings, (size_t)m, draws);
    }
    for (int c = 0; c < 4; c++) {
        add_names(standings, count, ends[c % 2], c / 2,
                  prc_table_column(table, ENDS[c], PRECISIO_TEXTS));
    }
    add_group_cells(standings, count, table);
    add_chances(standings, (size_t)count, prc_table_column(table, "probability", PRECISIO_NUMBERS));
}
