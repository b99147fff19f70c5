/* The parts that the results of several verbs share. docs/files.md describes them. */
#ifndef PRC_RESULT_H
#define PRC_RESULT_H

#include "base/value.h"
#include "network/graph.h"
#include "observe/dataset.h"

precisio_value *prc_result_summary(precisio_value *result);
precisio_value *prc_result_details(precisio_value *result);

/* Adds the dataset's sizes and groups to the summary. */
void prc_result_add_dataset(precisio_value *result, const prc_dataset *dataset);

/* Adds a labelled p by p matrix under `name`, or with groups the next one of a list. */
precisio_value *prc_result_add_matrix(precisio_value *result, const char *name,
                                      const prc_dataset *dataset, const double *numbers);

/* The same for an array of zeros, of any shape that ends in p. */
precisio_value *prc_result_add_array(precisio_value *result, const char *name,
                                     const prc_dataset *dataset, int rank, const size_t *shape);

/* With groups, appends a label to the table's column `group`. */
void prc_result_group_cell(precisio_value *table, const prc_dataset *dataset, int group);

/* What turns a fit in standardised units into one in the data's. */
double prc_result_fit_offset(const prc_group *group);

/* Adds a group's `precision` and `pcor`, from its standardised estimate. */
void prc_result_add_estimate(precisio_value *result, const prc_dataset *dataset, int group,
                             const double *precision);

/* Adds `diagnostics`, the traces and a finding from one posterior for each group, and clears
 * `converged` unless all have. */
precisio_status prc_result_add_diagnostics(prc_context *context, precisio_value *result,
                                           const prc_dataset *dataset,
                                           const prc_posterior *posteriors);

void prc_result_set_flag(precisio_value *result, const char *name, bool flag);

/* For a search that ran to its cap. */
void prc_result_mark_unconverged(precisio_value *result);

#endif
