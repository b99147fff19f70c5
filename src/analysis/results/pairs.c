/* The table of pairs, edges or not, and the sentence on those that are absent. */
#include <math.h>

#include "analysis/statistics.h"
#include "base/phrase.h"
#include "network/absence.h"

/* All pairs of 500 variables, which take 10 MB. Past that only the candidates are listed. */
enum { MOST_PAIRS = 124750 };

enum { SOURCE, TARGET, PCOR, LOWER, UPPER, PROBABILITY, BAYES_FACTOR, EVIDENCE, COLUMNS };

typedef struct writer {
    const prc_dataset *dataset;
    precisio_value *table, *columns[COLUMNS];
    size_t counts[PRC_UNDECIDED + 1], with_enough_rows;
    size_t lesser; /* pairs that are no edges, though their intervals leave out zero */
} writer;

static writer start_table(const prc_analysis *analysis)
{
    static const char *const NAMES[COLUMNS] = {"source", "target",      "pcor",         "lower",
                                               "upper",  "probability", "bayes_factor", "evidence"};
    writer w = {.dataset = &analysis->dataset,
                .table = prc_value_branch(analysis->result, "pairs", PRECISIO_TABLE)};
    for (int c = 0; c < COLUMNS; c++) {
        w.columns[c] = prc_table_column(
            w.table, NAMES[c], c < PCOR || c == EVIDENCE ? PRECISIO_TEXTS : PRECISIO_NUMBERS);
    }
    return w;
}

static void add_row(writer *w, int group, const prc_absence *absence, size_t pair)
{
    static const char *const WORDS[] = {
        [PRC_PRESENT] = "present", [PRC_ABSENT] = "absent", [PRC_UNDECIDED] = "undecided"};
    const prc_posterior *posterior = absence->posterior;
    const prc_pair ends = posterior->pairs[pair];
    const prc_verdict verdict = prc_absence_judge(absence, pair);
    prc_value_append_text(w->columns[SOURCE], w->dataset->names[ends.i]);
    prc_value_append_text(w->columns[TARGET], w->dataset->names[ends.j]);
    /* The sampler holds an unseen pair at zero, and the writer refuses a pcor that is missing. */
    prc_value_append_number(w->columns[PCOR], isnan(verdict.pcor.value) ? 0 : verdict.pcor.value);
    prc_value_append_number(w->columns[LOWER], verdict.pcor.lower);
    prc_value_append_number(w->columns[UPPER], verdict.pcor.upper);
    prc_value_append_number(w->columns[PROBABILITY], verdict.probability);
    prc_value_append_number(w->columns[BAYES_FACTOR], verdict.bayes_factor);
    prc_value_append_text(w->columns[EVIDENCE], WORDS[verdict.evidence]);
    prc_result_group_cell(w->table, w->dataset, group);
    prc_table_number(w->table, "observed_pcor", PRECISIO_NUMBERS, posterior->observed[pair]);
    prc_table_number(w->table, "correlation", PRECISIO_NUMBERS, posterior->correlation[pair]);
    w->lesser += verdict.evidence != PRC_PRESENT && verdict.pcor.lower * verdict.pcor.upper > 0;
    w->counts[verdict.evidence]++;
    w->with_enough_rows += verdict.enough_rows;
}

static precisio_status add_group(prc_analysis *analysis, writer *w, int group)
{
    precisio_status status;
    prc_pool pool = {0};
    prc_absence absence;
    const prc_posterior *posterior = &analysis->fit.posteriors[group];
    const prc_model *model = analysis->request.model;
    prc_absence_new(&pool, posterior, &analysis->fit.graphs[group], model && model->sparse,
                    &absence);
    PRC_TRY(PRC_CHECK(analysis->context, &pool));
    for (size_t pair = 0; pair < posterior->pair_count; pair++) {
        if (posterior->pair_count <= MOST_PAIRS || absence.traced[pair] || absence.edges[pair]) {
            add_row(w, group, &absence, pair);
        }
        if (absence.traced[pair]) {
            PRC_TRY(prc_progress(analysis->context, 0));
        }
    }
done:
    prc_pool_free(&pool);
    return status;
}

static void describe(const prc_analysis *analysis, const writer *w)
{
    const prc_dataset *dataset = w->dataset;
    const size_t absent = w->counts[PRC_ABSENT], others = absent + w->counts[PRC_UNDECIDED];
    const bool all = (double)(others + w->counts[PRC_PRESENT]) ==
                     dataset->group_count * (dataset->p * (dataset->p - 1.0) / 2);
    if (!all) {
        prc_note(analysis->context,
                 "With so many variables, pairs.csv lists only the pairs that were candidates for "
                 "an edge.");
    }
    double bound = 0;
    for (int g = 0; g < dataset->group_count; g++) {
        bound += analysis->fit.posteriors[g].bound / dataset->group_count;
    }
    if (w->lesser > 0 && bound > 0) {
        prc_finding(analysis->context,
                    "The table also has many weaker ties, from which an edge must stand out, at a "
                    "partial correlation of about %.2f. So %zu pair%s with no edge %s an interval "
                    "that leaves out zero.",
                    bound, w->lesser, prc_plural(w->lesser), w->lesser == 1 ? "has" : "have");
    }
    if (others == 0 || !analysis->fit.posteriors->data) {
        return;
    }
    if (w->with_enough_rows == 0) {
        prc_finding(analysis->context,
                    "A pair with no edge is undecided, not absent: to rule out a partial "
                    "correlation of %g takes over %d complete rows of measurements%s.",
                    PRC_MATTERING, PRC_ROWS_FOR_ABSENCE, dataset->labels ? " in a group" : "");
    } else {
        prc_claim(analysis->context,
                  "Of the %zu %s%s with no edge%s, %zu %s absent (the partial correlation is "
                  "under %g) and %zu undecided.",
                  others, all ? "pair" : "candidate", prc_plural(others),
                  dataset->group_count > 1 ? ", counted in each group" : "", absent,
                  absent == 1 ? "is" : "are", PRC_MATTERING, others - absent);
    }
}

precisio_status prc_analysis_add_pairs(prc_analysis *analysis)
{
    precisio_status status = PRECISIO_OK;
    if (!prc_analysis_posteriors(analysis)) {
        return status;
    }
    writer w = start_table(analysis);
    for (int g = 0; g < analysis->dataset.group_count; g++) {
        PRC_TRY(add_group(analysis, &w, g));
    }
    precisio_value *summary = prc_result_summary(analysis->result);
    precisio_value_add_number(summary, "absent", PRECISIO_INTEGERS, (double)w.counts[PRC_ABSENT]);
    precisio_value_add_number(summary, "undecided", PRECISIO_INTEGERS,
                              (double)w.counts[PRC_UNDECIDED]);
    describe(analysis, &w);
    status = PRC_CHECK(analysis->context, analysis->result);
done:
    return status;
}
