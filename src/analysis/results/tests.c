/* The table of tests by shuffling, and the sentences on them. */
#include <math.h>

#include "analysis/compare.h"
#include "base/phrase.h"

/* The level at which the groups are said to differ without a "may". */
static const double CONVENTIONAL = 0.05;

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

static void state_whole(const prc_analysis *analysis, const prc_shuffling *shuffling, int limit,
                        bool paired)
{
    prc_context *context = analysis->context;
    const double fdr = analysis->settings->fdr, lowest = 1.0 / (limit + 1);
    const double p_value = shuffling->tests[PRC_TEST_STRUCTURE].p_value;
    const char *plural = prc_plural(shuffling->shuffles);
    const char *what = paired                                        ? "within subjects"
                       : analysis->dataset.level == PRC_LEVEL_WITHIN ? "of whole subjects"
                                                                     : "of the group labels";
    if (lowest > fdr) {
        prc_finding(context,
                    "With --shuffles %d no difference can be declared at --fdr %g (p = %.2g). "
                    "That takes at least %.0f shuffles.",
                    limit, fdr, p_value, ceil(1 / fdr) - 1);
    } else {
        prc_finding(context, "The groups' networks %s (%sp = %.2g, %s %d shuffle%s %s%s).",
                    p_value > fdr            ? "do not differ clearly"
                    : p_value > CONVENTIONAL ? "may differ"
                                             : "differ",
                    paired ? "a paired test: " : "", p_value,
                    p_value == lowest ? "the lowest that" : "from", shuffling->shuffles, plural,
                    what, p_value == lowest ? " can give" : "");
    }
    const prc_test *strength = &shuffling->tests[PRC_TEST_STRENGTH];
    if (strength->q_value <= fmin(fdr, CONVENTIONAL) && p_value <= fdr) {
        prc_finding(context, "They differ in overall strength (p = %.2g).", strength->p_value);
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
        prc_finding(context, "The difference shows in %zu %s%s: %s.", significant, kind,
                    prc_plural(significant),
                    prc_phrase_names(pool, found, significant, PRC_NAMES_IN_MESSAGE));
    }
}

void prc_analysis_add_tests(prc_analysis *analysis, const prc_shuffling *shuffling, int limit,
                            bool paired)
{
    const prc_dataset *dataset = &analysis->dataset;
    precisio_value *summary = prc_result_summary(analysis->result);
    precisio_value_add_number(summary, "shuffles", PRECISIO_INTEGERS,
                              shuffling ? shuffling->shuffles : 0);
    precisio_value_add_number(summary, "paired", PRECISIO_FLAGS, paired);
    if (!shuffling) {
        prc_finding(analysis->context,
                    "The group labels were not shuffled, so there is no p-value, and the "
                    "q-values hold only for independent Gaussian rows.");
        return;
    }
    const int count = analysis->modules.count;
    const prc_test *modules = shuffling->tests + PRC_NETWORK_TESTS, *variables = modules + count;
    const char **numbers = prc_numbered_names(analysis->pool, "", count);
    precisio_value *table = prc_value_branch(analysis->result, "tests", PRECISIO_TABLE);
    add_row(table, "network", "all", "structure", &shuffling->tests[PRC_TEST_STRUCTURE]);
    add_row(table, "network", "all", "strength", &shuffling->tests[PRC_TEST_STRENGTH]);
    for (int m = 0; numbers && m < count; m++) {
        add_row(table, "module", numbers[m], "structure", &modules[m]);
    }
    for (int j = 0; j < dataset->p; j++) {
        add_row(table, "variable", dataset->names[j], "structure", &variables[j]);
    }
    state_whole(analysis, shuffling, limit, paired);
    state_parts(analysis->context, analysis->pool, "module", count > 1 ? count : 0, numbers,
                modules, analysis->settings->fdr);
    state_parts(analysis->context, analysis->pool, "variable", dataset->p, dataset->names,
                variables, analysis->settings->fdr);
}
