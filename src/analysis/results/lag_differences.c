/* The lagged effects that differ between groups, and the verdict on all of them. */
#include <math.h>

#include "analysis/lags.h"
#include "base/phrase.h"
#include "compare/lags.h"
#include "compare/verdict.h"

static precisio_value *start_table(precisio_value *result)
{
    static const char *const COLUMNS[] = {"source",   "target",   "group_a", "group_b",
                                          "effect_a", "effect_b", "p_value", "q_value"};
    precisio_value *table = prc_value_branch(result, "temporal_differences", PRECISIO_TABLE);
    for (size_t k = 0; k < sizeof COLUMNS / sizeof *COLUMNS; k++) {
        prc_table_column(table, COLUMNS[k], k < 4 ? PRECISIO_TEXTS : PRECISIO_NUMBERS);
    }
    return table;
}

/* Returns the number of rows. */
static int add_pair(const prc_analysis *fitted, int a, int b, const prc_test *tests, double fdr,
                    precisio_value *table)
{
    const prc_dataset *dataset = &fitted->dataset;
    const prc_posterior *posteriors = fitted->fit.posteriors;
    int rows = 0;
    for (size_t e = 0, k = posteriors->pair_count; e < posteriors->lag_count; e++, k++) {
        if (tests[e].q_value <= fdr) {
            prc_table_text(table, "source", dataset->names[posteriors->pairs[k].i]);
            prc_table_text(table, "target", dataset->names[posteriors->pairs[k].j]);
            prc_table_text(table, "group_a", dataset->labels[a]);
            prc_table_text(table, "group_b", dataset->labels[b]);
            prc_table_number(table, "effect_a", PRECISIO_NUMBERS, posteriors[a].pcor[k]);
            prc_table_number(table, "effect_b", PRECISIO_NUMBERS, posteriors[b].pcor[k]);
            prc_table_number(table, "p_value", PRECISIO_NUMBERS, tests[e].p_value);
            prc_table_number(table, "q_value", PRECISIO_NUMBERS, tests[e].q_value);
            rows++;
        }
    }
    return rows;
}

/* The least q-value is Simes's p-value for the whole. Nothing is declared unless that passes. */
precisio_status prc_analysis_compare_lags(prc_analysis *analysis, const prc_analysis *fitted)
{
    precisio_status status;
    prc_pool pool = {0};
    prc_context *context = analysis->context;
    const int groups = fitted->dataset.group_count;
    const size_t each = fitted->fit.posteriors->lag_count, count = each * prc_pair_count(groups);
    double *p_values = PRC_NEW(&pool, double, count), whole = 1;
    prc_test *tests = PRC_NEW(&pool, prc_test, count);
    precisio_value *table = start_table(analysis->result);
    int rows = 0;
    PRC_TRY(PRC_CHECK(context, &pool));
    PRC_TRY(prc_lags_compare(context, &fitted->dataset, fitted->fit.posteriors, p_values));
    for (size_t k = 0; k < count; k++) {
        tests[k].p_value = p_values[k];
    }
    PRC_TRY(prc_q_values(context, (int)count, 0, tests));
    for (size_t k = 0; k < count; k++) {
        whole = fmin(whole, tests[k].q_value);
    }
    for (int b = 1; b < groups && whole <= analysis->settings->alpha; b++) {
        for (int a = 0; a < b; a++) {
            rows += add_pair(fitted, a, b, tests + prc_pair_index(a, b) * each,
                             analysis->settings->fdr, table);
        }
    }
    precisio_value *summary = prc_result_summary(analysis->result);
    precisio_value_add_number(summary, "lags_p_value", PRECISIO_NUMBERS, whole);
    precisio_value_add_number(summary, "lag_differences", PRECISIO_INTEGERS, rows);
    if (whole <= analysis->settings->alpha) {
        prc_claim(context,
                  "The lagged effects differ between the groups (p = %.2g), in %d place%s.", whole,
                  rows, prc_plural(rows));
    } else {
        prc_claim(context, "No difference in the lagged effects is evident (p = %.2g).", whole);
    }
done:
    prc_pool_free(&pool);
    return status;
}
