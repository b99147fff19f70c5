/* The fused and tied methods of `compare`. */
#include <math.h>

#include "analysis/compare.h"
#include "base/phrase.h"
#include "compare/search.h"

/* Each shuffle runs the whole method again, and a few show the order of magnitude. */
enum { USUAL_SHUFFLES = 3 };

static void add_search(prc_analysis *analysis, const prc_search *search, bool fused)
{
    precisio_value *table = prc_value_branch(analysis->result, "search", PRECISIO_TABLE);
    for (int k = 0; k < search->step_count; k++) {
        const prc_search_step *step = &search->steps[k];
        const bool consensus = isinf(step->lambda2) || isinf(step->separation);
        prc_table_text(table, "estimate", k == 0 ? "start" : consensus ? "consensus" : "partial");
        if (fused) {
            prc_table_number(table, "lambda1", PRECISIO_NUMBERS, step->lambda1);
            prc_table_number(table, "lambda2", PRECISIO_NUMBERS, step->lambda2);
            prc_table_number(table, "zeros_held", PRECISIO_FLAGS, step->zeros_held);
        } else {
            prc_table_number(table, "separation", PRECISIO_NUMBERS, step->separation);
        }
        prc_table_number(table, "differences", PRECISIO_INTEGERS, (double)step->differences);
        prc_table_number(table, "edges", PRECISIO_INTEGERS, (double)step->edges);
        prc_table_number(table, "fit", PRECISIO_NUMBERS, step->fit);
        prc_table_number(table, "floor", PRECISIO_NUMBERS, search->floor);
        prc_table_number(table, "inside", PRECISIO_FLAGS, step->inside);
        prc_table_number(table, "selected", PRECISIO_FLAGS, k == search->selected);
    }
}

static void describe_search(prc_analysis *analysis, const prc_search_step *selected)
{
    prc_context *context = analysis->context;
    const double percent = 100 * analysis->settings->envelope;
    const bool consensus = selected->inside && selected->differences == 0;
    precisio_value_add_number(prc_result_summary(analysis->result), "consensus", PRECISIO_FLAGS,
                              consensus);
    if (consensus) {
        prc_claim(context, "One consensus network for all groups is inside the %g%% envelope.",
                  percent);
    } else if (selected->inside) {
        prc_claim(context, "No consensus network is inside the %g%% envelope.", percent);
    } else {
        prc_finding(
            context,
            "Not even the groups' starting graphs are inside the %g%% envelope, so they are "
            "reported as they are. Raise --envelope.",
            percent);
    }
}

static precisio_status run_search(const prc_analysis *analysis, prc_pool *pool,
                                  const prc_posterior *posteriors, prc_search **search)
{
    precisio_status status;
    prc_context *context = analysis->context;
    *search = PRC_NEW(pool, prc_search, 1);
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(prc_search_start(context, pool, analysis->dataset.group_count, posteriors,
                             analysis->settings->envelope, *search));
    status = analysis->settings->method == PRC_METHOD_FUSED ? prc_search_fused(context, *search)
                                                            : prc_search_tied(context, *search);
done:
    return status;
}

/* The differences that the method declares between the groups of one deal. */
static precisio_status search_deal(const prc_analysis *analysis, const prc_deal *deal,
                                   double *differences)
{
    precisio_status status;
    const prc_dataset *dataset = &analysis->dataset;
    prc_pool pool = {0};
    prc_group groups[PRECISIO_MAX_GROUPS];
    prc_fit fit;
    prc_search *search;
    for (int g = 0; g < dataset->group_count; g++) {
        const prc_group *real = &dataset->groups[g];
        groups[g] = (prc_group){dataset->p,
                                real->rows,
                                real->freedom,
                                real->freedom,
                                PRC_NEW(&pool, double, prc_square(dataset->p)),
                                .scale = real->scale};
        PRC_TRY(PRC_CHECK(analysis->context, &pool));
        prc_matrix_gram(dataset->p, deal->rows[g], deal->tables[g], groups[g].scatter);
        for (size_t e = 0; e < prc_square(dataset->p);
             e++) { /* an empty column gets a variance too */
            groups[g].scatter[e] =
                real->freedom * (e % (dataset->p + 1) ? groups[g].scatter[e] : 1);
        }
    }
    const prc_fit_request request = prc_analysis_rehearsal(analysis, dataset->group_count, groups);
    PRC_TRY(prc_fit_run(analysis->context, &pool, &request, &fit));
    PRC_TRY(run_search(analysis, &pool, fit.posteriors, &search));
    *differences = (double)search->steps[search->selected].differences;
done:
    prc_pool_free(&pool);
    return status;
}

static precisio_status count_by_chance(prc_analysis *analysis, int shuffles)
{
    precisio_status status;
    prc_pool pool = {0};
    prc_dealer dealer;
    prc_deal deal;
    prc_random random;
    double mean = 0;
    prc_random_seed(&random, (uint64_t)analysis->settings->seed);
    PRC_TRY(prc_dealer_new(analysis->context, &pool, &analysis->dataset, analysis->fit.posteriors,
                           (uint64_t)analysis->settings->seed, &dealer));
    prc_deal_new(&pool, &dealer, &deal);
    PRC_TRY(PRC_CHECK(analysis->context, &pool));
    for (int k = 0; k < shuffles; k++) {
        double differences;
        prc_dealer_deal(&dealer, &dealer.singles, &random, &deal);
        PRC_TRY(search_deal(analysis, &deal, &differences));
        mean += differences / shuffles;
    }
    precisio_value *summary = prc_result_summary(analysis->result);
    precisio_value_add_number(summary, "shuffles", PRECISIO_INTEGERS, shuffles);
    precisio_value_add_number(summary, "shuffled_differences", PRECISIO_NUMBERS, mean);
    prc_finding(analysis->context,
                "With shuffled group labels this method declares %.0f differences (the mean of %d "
                "shuffle%s). To test for differences, use --method joint.",
                mean, shuffles, prc_plural(shuffles));
done:
    prc_pool_free(&pool);
    return status;
}

precisio_status prc_analysis_search(prc_analysis *analysis)
{
    precisio_status status;
    const prc_settings *settings = analysis->settings;
    const int shuffles = settings->shuffles >= 0 ? (int)settings->shuffles : USUAL_SHUFFLES;
    const double *separate[PRECISIO_MAX_GROUPS];
    prc_search *search;
    prc_contrasts contrasts;
    if (settings->verb == PRC_ANALYZE) { /* for its paths */
        PRC_TRY(prc_analysis_select(analysis, separate));
    }
    PRC_TRY(run_search(analysis, analysis->pool, analysis->fit.posteriors, &search));
    add_search(analysis, search, settings->method == PRC_METHOD_FUSED);
    describe_search(analysis, &search->steps[search->selected]);
    PRC_TRY(prc_analysis_add_comparison(analysis, &search->best));
    PRC_TRY(prc_analysis_contrast(analysis, search->best.precision, &contrasts));
    for (prc_contrast *c = contrasts.items; c < contrasts.items + contrasts.count; c++) {
        c->declared =
            search->best.declared[prc_contrast_index(c->pair, search->groups, c->a, c->b)];
    }
    PRC_TRY(prc_analysis_add_contrasts(analysis, &contrasts, NAN));
    if (shuffles > 0) {
        status = count_by_chance(analysis, shuffles);
    }
done:
    return status;
}
