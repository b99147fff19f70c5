/* The verb `stability`: see docs/stability.md. */
#include <math.h>

#include "analysis/subsamples.h"
#include "base/phrase.h"
#include "base/quantile.h"

/* A size holds if this share of its subsamples reach this correlation with the whole. */
static const double LEVEL = 0.95, CORRELATION = 0.7;

static void add_stability(prc_analysis *analysis, const prc_subsamples *subsamples, bool *is_edge)
{
    precisio_value *table = prc_value_branch(analysis->result, "stability", PRECISIO_TABLE);
    const prc_dataset *dataset = &analysis->dataset;
    const prc_posterior *posterior = analysis->fit.posteriors;
    const size_t pairs = posterior->pair_count;
    prc_table_column(table, "source", PRECISIO_TEXTS);
    prc_table_column(table, "target", PRECISIO_TEXTS);
    prc_table_column(table, "stability", PRECISIO_NUMBERS);
    prc_table_column(table, "edge", PRECISIO_FLAGS);
    for (int g = 0; g < dataset->group_count; g++, is_edge += pairs) {
        const prc_graph *graph = &analysis->fit.graphs[g];
        for (int e = 0; e < graph->count; e++) {
            is_edge[graph->edges[e].pair] = true;
        }
        for (size_t pair = 0; pair < pairs; pair++) {
            const double count = subsamples->counts[g * pairs + pair];
            if (count > 0 || is_edge[pair]) {
                prc_table_text(table, "source", dataset->names[posterior->pairs[pair].i]);
                prc_table_text(table, "target", dataset->names[posterior->pairs[pair].j]);
                prc_table_number(table, "stability", PRECISIO_NUMBERS,
                                 count / (double)analysis->settings->subsamples);
                prc_table_number(table, "edge", PRECISIO_FLAGS, is_edge[pair]);
                prc_result_group_cell(table, dataset, g);
            }
        }
    }
}

/* Adds a row for each size, and returns the coefficient. `work` holds a size's subsamples. */
static double add_sizes(prc_analysis *analysis, const prc_subsamples *subsamples, int g,
                        int compared, double *work)
{
    precisio_value *table = prc_value_branch(analysis->result, "case_dropping", PRECISIO_TABLE);
    const size_t groups = (size_t)analysis->dataset.group_count;
    const double *own = subsamples->correlations + g * PRC_COMPARED + compared;
    double coefficient = isnan(*own) ? NAN : 0;
    bool holds = true;
    for (int size = 0; size < PRC_SIZES; size++) {
        double sum = 0, reached = 0;
        int count = 0;
        for (int64_t k = size; k < analysis->settings->subsamples; k += PRC_SIZES, count++) {
            sum += work[count] = own[k * groups * PRC_COMPARED];
            reached += work[count] >= CORRELATION;
        }
        holds &= reached / count >= LEVEL;
        coefficient = holds ? prc_size_dropped(size) : coefficient;
        prc_table_text(table, "statistic", PRC_COMPARED_NAMES[compared]);
        prc_table_number(table, "dropped", PRECISIO_NUMBERS, prc_size_dropped(size));
        prc_table_number(table, "correlation", PRECISIO_NUMBERS, sum / count);
        prc_table_number(table, "lower", PRECISIO_NUMBERS,
                         isnan(sum) ? NAN : prc_quantile(count, work, 1 - LEVEL));
        prc_table_number(table, "held", PRECISIO_NUMBERS, isnan(sum) ? NAN : reached / count);
        prc_result_group_cell(table, &analysis->dataset, g);
    }
    return coefficient;
}

static void add_coefficients(prc_analysis *analysis, const prc_subsamples *subsamples, double *work)
{
    static const char *const WORDS[PRC_COMPARED] = {"the edges", "strength", "expected influence",
                                                    "predictability", "bridge strength"};
    precisio_value *record =
        prc_value_branch(prc_result_summary(analysis->result), "case_dropping", PRECISIO_RECORD);
    const char *list = "";
    for (int compared = 0; compared < PRC_COMPARED; compared++) {
        double least = NAN;
        for (int g = 0; g < analysis->dataset.group_count; g++) {
            least = fmin(least, add_sizes(analysis, subsamples, g, compared, work));
        }
        precisio_value_add_number(record, PRC_COMPARED_NAMES[compared], PRECISIO_NUMBERS, least);
        list = isnan(least) ? list
                            : prc_phrase(analysis->pool, "%s%s%.2f for %s", list, *list ? ", " : "",
                                         least, WORDS[compared]);
    }
    if (*list) {
        prc_claim(
            analysis->context,
            "The case-dropping coefficient%s is %s. That share of the cases, up to %.2f, can be "
            "dropped while %g%% of subsamples keep a correlation of %g with the whole.",
            analysis->dataset.group_count > 1 ? " of the least stable group" : "", list,
            prc_size_dropped(PRC_SIZES - 1), 100 * LEVEL, CORRELATION);
    }
}

static void describe_edges(const prc_analysis *analysis)
{
    size_t count;
    const double *shares = precisio_get_numbers(analysis->result, "stability/stability", &count);
    const double *is_edge = precisio_get_numbers(analysis->result, "stability/edge", NULL);
    size_t edges = 0, often = 0;
    for (size_t k = 0; k < count; k++) {
        edges += is_edge[k] > 0;
        often += is_edge[k] > 0 && shares[k] >= 0.5;
    }
    if (edges > 0) {
        prc_claim(analysis->context,
                  "Of the %zu edge%s%s, %zu %s in at least half of %.0f subsamples.", edges,
                  prc_plural(edges),
                  analysis->dataset.group_count > 1 ? ", counted in each group" : "", often,
                  often == 1 ? "recurs" : "recur", (double)analysis->settings->subsamples);
    }
}

precisio_status prc_verb_stability(prc_analysis *analysis)
{
    precisio_status status;
    prc_context *context = analysis->context;
    prc_subsamples subsamples;
    if (analysis->settings->table.covariance) {
        return PRC_REFUSE(
            context,
            "stability drops cases, and a --covariance matrix has none: give the table of rows");
    }
    PRC_TRY(prc_verb_network(analysis));
    PRC_TRY(prc_subsamples_run(analysis, &subsamples));
    double *work = PRC_NEW(analysis->pool, double, analysis->settings->subsamples);
    bool *is_edge = PRC_NEW(analysis->pool, bool,
                            analysis->dataset.group_count * analysis->fit.posteriors->pair_count);
    PRC_TRY(PRC_CHECK(context, analysis->pool));
    const size_t earlier = context->findings->count;
    add_stability(analysis, &subsamples, is_edge);
    add_coefficients(analysis, &subsamples, work);
    PRC_TRY(PRC_CHECK(context, analysis->result));
    describe_edges(analysis);
    prc_findings_lead_with(context, earlier);
    if (subsamples.failed > 0) {
        prc_note(context,
                 "Of the subsamples, %.0f had too few cases to be analysed, and count as unlike "
                 "the whole.",
                 subsamples.failed);
    }
    status = PRC_CHECK(context, analysis->pool);
done:
    return status;
}
