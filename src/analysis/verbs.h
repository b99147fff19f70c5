/* The verbs, and the steps that they share. */
#ifndef PRC_VERBS_H
#define PRC_VERBS_H

#include "analysis/result.h"

/* A verb's arguments and what it has worked out so far. Its pool lasts until the verb returns. */
typedef struct prc_analysis {
    prc_context *context;
    prc_pool *pool;
    const prc_settings *settings;
    const precisio_value *input;
    precisio_value *result; /* comes with a summary that has all but the verb's own figures */
    prc_dataset dataset;
    prc_posterior *posteriors; /* one for each group, once sampled */
} prc_analysis;

precisio_status prc_verb_analyze(prc_analysis *analysis);
precisio_status prc_verb_network(prc_analysis *analysis);
precisio_status prc_verb_blocks(prc_analysis *analysis);
precisio_status prc_verb_compare(prc_analysis *analysis);
precisio_status prc_verb_sample(prc_analysis *analysis);
precisio_status prc_verb_solve(prc_analysis *analysis);
precisio_status prc_verb_simulate(prc_analysis *analysis);

/* Fills `dataset` from the input, and describes it in the summary. */
precisio_status prc_analysis_prepare(prc_analysis *analysis);

/* Fills `posteriors` with a separate posterior for each group under --prior, and adds their
 * diagnostics and any saved draws to the result. */
precisio_status prc_analysis_sample(prc_analysis *analysis);

/* Selects a network from each of `posteriors` under --rule, --select and --envelope, and adds the
 * envelope and the paths to the result. Fills one graph for each group. */
precisio_status prc_analysis_select(prc_analysis *analysis, prc_graph *graphs);

/* Fills `dataset` with one group that has no rows. `names` and `scale` may be NULL. */
precisio_status prc_analysis_without_table(prc_analysis *analysis, int p, const char *const *names,
                                           double *scale);

/* Adds the diagnostics and any saved draws of `posteriors`, however they were sampled. */
precisio_status prc_analysis_add_posteriors(prc_analysis *analysis);

#endif
