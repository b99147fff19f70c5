/* Whether the network changes along --moderator, and where. */
#include "analysis/compare.h"
#include "base/phrase.h"
#include "compare/trend.h"

/* The contrasts are between the values with this share of the rows beyond them. */
enum { TAIL_PARTS = 10 };

/* Where nearly all rows have one value, the ends are the least and the greatest. */
static void choose_ends(const prc_analysis *analysis, const int *order, const double *scores,
                        double *ends, const char **labels)
{
    const double *values = analysis->dataset.moderator;
    const int last = analysis->dataset.rows->count - 1, tail = last / TAIL_PARTS;
    const int skipped = values[order[tail]] < values[order[last - tail]] ? tail : 0;
    for (int side = 0; side < 2; side++) {
        const int row = order[side ? last - skipped : skipped];
        ends[side] = scores[row];
        labels[side] =
            prc_phrase(analysis->pool, "%s = %g", analysis->settings->table.moderator, values[row]);
    }
}

static void keep_edges_and_declared(prc_contrasts *contrasts)
{
    int kept = 0;
    for (const prc_contrast *c = contrasts->items; c < contrasts->items + contrasts->count; c++) {
        if (c->is_edge || c->declared) {
            contrasts->items[kept++] = *c;
        }
    }
    contrasts->count = kept;
}

precisio_status prc_analysis_moderate(prc_analysis *analysis)
{
    precisio_status status;
    prc_context *context = analysis->context;
    prc_pool *pool = analysis->pool;
    const prc_settings *settings = analysis->settings;
    const size_t earlier = context->findings->count;
    const int rows = analysis->dataset.rows->count;
    int *order = PRC_NEW(pool, int, 2 * (size_t)rows);
    double *scores = PRC_NEW(pool, double, rows), ends[2];
    const char *labels[2];
    prc_shuffle_request request = prc_analysis_shuffle_request(analysis);
    prc_shuffling shuffling;
    prc_contrasts contrasts;
    PRC_TRY(PRC_CHECK(context, pool));
    prc_trend_score(rows, analysis->dataset.moderator, order, scores);
    choose_ends(analysis, order, scores, ends, labels);
    request.scores = scores;
    PRC_TRY(prc_shuffle(context, pool, &analysis->dataset, analysis->fit.posteriors, &request,
                        &shuffling));
    PRC_TRY(prc_contrasts_along(context, pool, analysis->fit.posteriors, analysis->fit.graphs,
                                &shuffling, ends, settings->equivalence, &contrasts));
    contrasts.labels = labels;
    PRC_TRY(prc_verdict_declare(context, &shuffling, settings->alpha, settings->fdr, &contrasts));
    PRC_TRY(prc_analysis_add_tests(analysis, &shuffling, request.limit, &contrasts));
    keep_edges_and_declared(&contrasts);
    status = prc_analysis_add_contrasts(analysis, &contrasts,
                                        shuffling.tests[PRC_TEST_STRUCTURE].p_value);
    prc_findings_lead_with(context, earlier);
done:
    return status;
}
