/* The table of tests by shuffling, and the sentences on them. */
#include <math.h>

#include "analysis/compare.h"
#include "base/phrase.h"

/* For groups and for a moderator, whose name follows; and whether the test passes. */
static const char *const VERDICTS[2][2] = {
    {"The groups' networks do not differ clearly", "The groups' networks differ"},
    {"The network does not change clearly along ", "The network changes along "}};

static void add_row(precisio_value *table, const char *level, const char *name,
                    const char *statistic, const prc_test *test)
{
    prc_table_text(table, "level", level);
    prc_table_text(table, "name", name);
    prc_table_text(table, "statistic", statistic);
    prc_table_number(table, "value", PRECISIO_NUMBERS, test->value);
    prc_table_number(table, "p_value", PRECISIO_NUMBERS, test->p_value);
    prc_table_number(table, "q_value", PRECISIO_NUMBERS, test->q_value);
}

static void state_whole(const prc_analysis *analysis, const prc_shuffling *shuffling, int limit)
{
    prc_context *context = analysis->context;
    const double alpha = analysis->settings->alpha, lowest = 1.0 / (limit + 1);
    const double p_value = shuffling->tests[PRC_TEST_STRUCTURE].p_value;
    const char *moderator = analysis->settings->table.moderator;
    const char *what = shuffling->paired                             ? "within subjects"
                       : analysis->dataset.level == PRC_LEVEL_WITHIN ? "of whole subjects"
                       : moderator                                   ? "of the rows"
                                                                     : "of the group labels";
    if (lowest > alpha) {
        prc_finding(context,
                    "With --shuffles %d no difference can be declared at --alpha %g (p = %.2g). "
                    "That takes at least %.0f shuffles.",
                    limit, alpha, p_value, ceil(1 / alpha) - 1);
    } else {
        prc_claim(context, "%s%s (%sp = %.3g, %s %d shuffle%s %s%s).",
                  VERDICTS[moderator != NULL][p_value <= alpha], moderator ? moderator : "",
                  shuffling->paired ? "a paired test: " : "", p_value,
                  p_value == lowest ? "the lowest that" : "from", shuffling->shuffles,
                  prc_plural(shuffling->shuffles), what, p_value == lowest ? " can give" : "");
    }
    const prc_test *strength = &shuffling->tests[PRC_TEST_STRENGTH];
    if (strength->q_value <= alpha) {
        prc_claim(context, "%s in overall strength (p = %.2g).",
                  moderator ? "It changes" : "They differ", strength->p_value);
    }
}

/* Says where to look. */
static void state_parts(prc_context *context, prc_pool *pool, const char *kind, int count,
                        const char *const *names, const prc_test *tests, double fdr)
{
    const char **found = PRC_NEW(pool, const char *, count);
    size_t significant = 0;
    for (int k = 0; found && names && k < count; k++) {
        if (tests[k].q_value <= fdr && tests[k].q_value < 1) {
            found[significant++] = names[k];
        }
    }
    if (significant > 0) {
        prc_finding(context, "The edges that differ touch %zu %s%s: %s.", significant, kind,
                    prc_plural(significant),
                    prc_phrase_names(pool, found, significant, PRC_NAMES_IN_MESSAGE));
    }
}

static precisio_status add_parts(prc_analysis *analysis, const prc_contrasts *contrasts,
                                 const char *level, int count, const char *const *names,
                                 const int *sets, precisio_value *table)
{
    precisio_status status;
    prc_test *tests = PRC_NEW(analysis->pool, prc_test, count);
    PRC_TRY(PRC_CHECK(analysis->context, analysis->pool));
    PRC_TRY(prc_verdict_parts(analysis->context, contrasts, count, sets, tests));
    for (int k = 0; k < count; k++) {
        add_row(table, level, names[k], "structure", &tests[k]);
    }
    if (count > 1) {
        state_parts(analysis->context, analysis->pool, level, count, names, tests,
                    analysis->settings->fdr);
    }
done:
    return status;
}

precisio_status prc_analysis_add_tests(prc_analysis *analysis, const prc_shuffling *shuffling,
                                       int limit, const prc_contrasts *contrasts)
{
    precisio_status status;
    const prc_dataset *dataset = &analysis->dataset;
    const prc_modules *modules = &analysis->modules;
    precisio_value *summary = prc_result_summary(analysis->result);
    precisio_value_add_number(summary, "shuffles", PRECISIO_INTEGERS,
                              shuffling ? shuffling->shuffles : 0);
    precisio_value_add_number(summary, "paired", PRECISIO_FLAGS, shuffling && shuffling->paired);
    if (!shuffling) {
        prc_finding(analysis->context,
                    "The group labels were not shuffled, so there is no p-value, and the "
                    "q-values hold only for independent Gaussian rows.");
        return PRECISIO_OK;
    }
    precisio_value *table = prc_value_branch(analysis->result, "tests", PRECISIO_TABLE);
    add_row(table, "network", "all", "structure", &shuffling->tests[PRC_TEST_STRUCTURE]);
    add_row(table, "network", "all", "strength", &shuffling->tests[PRC_TEST_STRENGTH]);
    state_whole(analysis, shuffling, limit);
    if (modules->count > 0) {
        PRC_TRY(add_parts(analysis, contrasts, "module", modules->count,
                          prc_numbered_names(analysis->pool, "", modules->count), modules->label,
                          table));
    }
    status = add_parts(analysis, contrasts, "variable", dataset->p, dataset->names, NULL, table);
done:
    return status;
}
