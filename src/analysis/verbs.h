/* The verbs, and the steps that they share. */
#ifndef PRC_VERBS_H
#define PRC_VERBS_H

#include "analysis/result.h"
#include "analysis/settings.h"
#include "network/envelope.h"
#include "network/factors.h"
#include "network/fit.h"
#include "partition/choice.h"
#include "partition/modules.h"

/* A verb's arguments and what it has worked out so far. Its pool lasts until the verb returns. */
typedef struct prc_analysis {
    prc_context *context;
    prc_pool *pool;
    const prc_settings *settings;
    const precisio_value *input;
    precisio_value *result; /* comes with a summary that has all but the verb's own figures */
    prc_thinning thinning;
    prc_dataset dataset;
    prc_fit_request request;
    prc_fit fit;
    prc_hidden_factors factors;
    double *residual[PRECISIO_MAX_GROUPS]; /* NULL, or the scatter that those leave */
    bool given_factors;                    /* the blocks and modules are of that */
    double *pooled;                        /* the groups' scatter matrices added up */
    prc_choice choice;
    prc_modules modules;          /* none without a table */
    const int *block;             /* NULL, or each variable's block from 0, largest first */
    const char **statuses;        /* NULL, or after a comparison each edge's status, at its pair */
    struct prc_kept_model *model; /* NULL, or what the table gave for `predict` */
} prc_analysis;

precisio_status prc_verb_analyze(prc_analysis *analysis);
precisio_status prc_verb_network(prc_analysis *analysis);
precisio_status prc_verb_blocks(prc_analysis *analysis);
precisio_status prc_verb_compare(prc_analysis *analysis);
precisio_status prc_verb_stability(prc_analysis *analysis);
precisio_status prc_verb_sample(prc_analysis *analysis);
precisio_status prc_verb_solve(prc_analysis *analysis);
precisio_status prc_verb_simulate(prc_analysis *analysis);
precisio_status prc_verb_inspect(prc_analysis *analysis);

/* Fills `dataset` from the input, and adds `columns` and `rows`. A table with doubts is refused,
 * but all this is still done as if their first remedies were taken, and `doubts` is added. */
precisio_status prc_analysis_read(prc_analysis *analysis, prc_observing *observing);
/* Fills `dataset` from the input, and describes it in the summary. */
precisio_status prc_analysis_prepare(prc_analysis *analysis);
/* Fills `dataset` with one group that has no rows. `names` may be NULL. */
precisio_status prc_analysis_without_table(prc_analysis *analysis, int p, const char *const *names);

/* What the options ask of the fit, but for its prior. */
prc_fit_request prc_analysis_request(const prc_analysis *analysis);
/* Fills `request` and `fit`, and adds the diagnostics, hidden factors and any saved draws. */
precisio_status prc_analysis_fit(prc_analysis *analysis);
/* Adds `hidden` and `hidden_scores`, and a sentence on the factors. */
precisio_status prc_analysis_add_hidden(prc_analysis *analysis);
/* Adds the maps' rows of `knowledge`, and a sentence on each. */
precisio_status prc_analysis_add_trust(prc_analysis *analysis);
/* How many times the maps raise a pair's prior odds. */
double prc_analysis_trust(const prc_analysis *analysis, int group, prc_pair pair);
/* Fills `dataset` and `fit` from --from-draws. */
precisio_status prc_analysis_from_draws(prc_analysis *analysis);
/* The same fit with short chains on other groups, to show what chance alone would give. */
prc_fit_request prc_analysis_rehearsal(const prc_analysis *analysis, int count,
                                       const prc_group *groups);

/* Each group's X'X: after a fit, its expectation. */
prc_scatters prc_analysis_scatters(const prc_analysis *analysis);
/* Fills `pooled`, `choice` and `modules`, and makes the fit's graphs agree with the blocks: no edge
 * joins two of them. */
precisio_status prc_analysis_find_structure(prc_analysis *analysis);

/* What --rule, --select and --envelope ask for. */
prc_envelope_request prc_analysis_envelope(const prc_analysis *analysis, bool path);
/* Adds a group's dense matrix for new rows, which predicts better than any sparse one. */
precisio_status prc_analysis_add_predictive(prc_analysis *analysis, int group);
/* Writes each group's own sparse estimate, and adds its path and its predictive matrix. */
precisio_status prc_analysis_select(prc_analysis *analysis, const double **estimates);
/* Adds the estimates, one for each group. Where a paper's graph is wanted, they replace the fit's
 * graphs. */
precisio_status prc_analysis_add_estimates(prc_analysis *analysis, const double *const *estimates);

/* The estimates of separate networks, for `network` and `analyze`. */
precisio_status prc_analysis_network(prc_analysis *analysis);

/* Adds `edges`, `nodes` and `network` from the fit's graphs, with their counts and a finding. */
precisio_status prc_analysis_add_graphs(prc_analysis *analysis);
/* Adds those edges alone to any result, as a table of that name. Returns its rows. */
int prc_analysis_list_edges(const prc_analysis *analysis, precisio_value *result, const char *name);
precisio_status prc_analysis_add_nodes(prc_analysis *analysis, const prc_graph *all);
/* Gives `edges` their maps and `nodes` their layers, and adds the layers' rows of `knowledge`. */
precisio_status prc_analysis_mark_known(prc_analysis *analysis, const prc_graph *all);

/* Adds `categories`, if the fit has their effects. */
void prc_analysis_add_categories(prc_analysis *analysis);

/* Refuses a bad --communities or --rank, before any long step. */
precisio_status prc_analysis_check_nodes(const prc_analysis *analysis);

/* For a wide table: says so in the result; finds its modules; and once `nodes` is there, describes
 * them. */
void prc_analysis_mark_wide(prc_analysis *analysis);
precisio_status prc_analysis_find_wide_structure(prc_analysis *analysis);
void prc_analysis_describe_wide_structure(prc_analysis *analysis);

#endif
