/* What a result says of its hidden factors. */
#include "analysis/result.h"
#include "base/phrase.h"

/* The factors that the finding spells out. */
enum { MOST_NAMED = 3 };

/* Adds a factor's rows, and returns its share of the variance, over all groups. */
static double add_ties(precisio_value *table, const prc_dataset *dataset,
                       const prc_posterior *posteriors, int factor)
{
    double share = 0;
    for (int g = 0; g < dataset->group_count; g++) {
        for (int j = 0; j < dataset->p; j++) {
            const double tie = posteriors[g].ties[(size_t)factor * dataset->p + j];
            prc_table_number(table, "factor", PRECISIO_INTEGERS, factor + 1);
            prc_table_text(table, "variable", dataset->names[j]);
            prc_table_number(table, "tie", PRECISIO_NUMBERS, tie);
            prc_result_group_cell(table, dataset, g);
            share += tie * tie / dataset->p * dataset->table_sizes[g] / dataset->table_rows;
        }
    }
    return share;
}

precisio_status prc_result_add_hidden(prc_context *context, precisio_value *result,
                                      const prc_dataset *dataset, const prc_posterior *posteriors)
{
    const int count = prc_dataset_hidden(dataset);
    if (count == 0) {
        return PRECISIO_OK;
    }
    prc_pool pool = {0};
    precisio_value *table = prc_value_branch(result, "hidden", PRECISIO_TABLE);
    precisio_value *factors =
        prc_value_branch(prc_result_summary(result), "factors", PRECISIO_LIST);
    const char *list = "";
    double total = 0;
    for (int f = 0; f < count; f++) {
        const double share = add_ties(table, dataset, posteriors, f);
        const char *followed = dataset->followed[f];
        precisio_value *record = precisio_value_add(factors, NULL, PRECISIO_RECORD, 0, NULL);
        precisio_value_add_number(record, "share", PRECISIO_NUMBERS, share);
        precisio_value_add_text(record, "follows", followed);
        total += share;
        if (f < MOST_NAMED || followed) {
            list = prc_phrase(
                &pool, "%s%s%s%s%s", list, f ? "; " : "",
                count > 1 ? prc_phrase(&pool, "factor %d has %.0f%%", f + 1, 100 * share) : "it",
                !followed   ? ""
                : count > 1 ? " and follows "
                            : " follows ",
                followed ? prc_phrase_quote(&pool, followed) : "");
        }
    }
    const bool detailed = count > 1 || dataset->followed[0];
    prc_finding(
        context,
        "The network is given %d hidden factor%s that %s many variables at once, with %.0f%% "
        "of the variance%s%s%s. --hidden 0 leaves %s in the network.",
        count, prc_plural(count), count == 1 ? "moves" : "move", 100 * total, detailed ? " (" : "",
        detailed ? list : "", detailed ? ")" : "", count == 1 ? "it" : "them");
    const precisio_status status = PRC_CHECK(context, &pool);
    prc_pool_free(&pool);
    return status;
}
