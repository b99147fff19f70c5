#include "analysis/result.h"

#include <math.h>

precisio_value *prc_result_summary(precisio_value *result)
{
    return prc_value_branch(result, "summary", PRECISIO_RECORD);
}

precisio_value *prc_result_details(precisio_value *result)
{
    return prc_value_branch(result, "details", PRECISIO_RECORD);
}

void prc_result_add_dataset(precisio_value *result, const prc_dataset *dataset)
{
    precisio_value *summary = prc_result_summary(result);
    const int labelled = dataset->labels ? dataset->group_count : 0;
    const prc_latent *first = &dataset->groups->latent;
    precisio_value_add_number(summary, "n", PRECISIO_INTEGERS,
                              dataset->table_rows > 0 ? dataset->table_rows : NAN);
    precisio_value_add_number(summary, "p", PRECISIO_INTEGERS, dataset->p);
    precisio_value_add_number(summary, "missing", PRECISIO_INTEGERS,
                              (double)(dataset->missing + dataset->censored));
    precisio_value_add_number(summary, "censored", PRECISIO_INTEGERS, (double)dataset->censored);
    precisio_value_add_number(summary, "relative", PRECISIO_FLAGS, first->totals.count > 0);
    precisio_value_add_number(summary, "hidden", PRECISIO_INTEGERS, 0);
    const prc_hidden *hidden = &dataset->groups->hidden;
    const char *unsampled = hidden->held > 0 ? "components" : "none";
    precisio_value_add_text(summary, "hidden_model", hidden->misfit ? "sampled" : unsampled);
    precisio_value_add_number(summary, "hidden_removed", PRECISIO_NUMBERS, hidden->nuisance);
    precisio_value_add_number(summary, "row_weights", PRECISIO_FLAGS, first->tails > 0);
    for (int g = 0; first->weights && g < dataset->group_count; g++) {
        prc_value_append_number(prc_table_column(summary, "effective_n", PRECISIO_NUMBERS),
                                dataset->groups[g].n);
    }
    precisio_value_add_number(summary, "series", PRECISIO_FLAGS, dataset->series);
    if (first->panel.rows > 0) {
        precisio_value_add_number(summary, "panel", PRECISIO_FLAGS, true);
    }
    if (dataset->subjects > 0) {
        precisio_value_add_number(summary, "subjects", PRECISIO_INTEGERS, dataset->subjects);
    }
    if (dataset->subjects > 0 && dataset->level != PRC_LEVEL_ROWS) {
        precisio_value_add_text(summary, "level",
                                dataset->level == PRC_LEVEL_WITHIN ? "within" : "between");
    }
    if (dataset->known.layers.count > 0) {
        prc_value_add_texts(summary, "layers", (size_t)dataset->known.layers.count,
                            dataset->known.layers.names);
    }
    prc_value_add_texts(summary, "groups", labelled, dataset->labels);
    precisio_value *sizes =
        prc_value_add_vector(summary, "group_sizes", PRECISIO_INTEGERS, 0, NULL);
    for (int g = 0; g < labelled; g++) {
        prc_value_append_number(sizes, dataset->table_sizes[g]);
    }
}

precisio_value *prc_result_add_array(precisio_value *result, const char *name,
                                     const prc_dataset *dataset, int rank, const size_t *shape)
{
    const bool listed = dataset->labels && dataset->group_count > 1;
    precisio_value *parent = listed ? prc_value_branch(result, name, PRECISIO_LIST) : result;
    if (parent && listed) {
        name = dataset->labels[parent->count];
    }
    precisio_value *array = precisio_value_add(parent, name, PRECISIO_NUMBERS, rank, shape);
    precisio_value_set_labels(array, dataset->names);
    return array;
}

precisio_value *prc_result_add_matrix(precisio_value *result, const char *name,
                                      const prc_dataset *dataset, const double *numbers)
{
    const size_t shape[] = {(size_t)dataset->p, (size_t)dataset->p};
    precisio_value *matrix = prc_result_add_array(result, name, dataset, 2, shape);
    for (size_t e = 0; matrix && numbers && e < matrix->count; e++) {
        matrix->numbers[e] = numbers[e];
    }
    return matrix;
}

void prc_result_add_estimate(precisio_value *result, const prc_dataset *dataset, int group,
                             const double *precision)
{
    precisio_value *scaled = prc_result_add_matrix(result, "precision", dataset, NULL);
    precisio_value *pcor = prc_result_add_matrix(result, "pcor", dataset, NULL);
    if (scaled && pcor) {
        prc_matrix_rescale(dataset->p, precision, dataset->groups[group].scale, -1,
                           scaled->numbers);
        prc_matrix_pcor(dataset->p, precision, pcor->numbers);
    }
}

void prc_result_group_cell(precisio_value *table, const prc_dataset *dataset, int group)
{
    if (dataset->labels) {
        prc_table_text(table, "group", dataset->labels[group]);
    }
}

double prc_result_fit_offset(const prc_group *group)
{
    double offset = 0;
    for (int j = 0; j < group->p; j++) {
        offset -= 2 * log(group->scale[j]);
    }
    return offset;
}

void prc_result_set_flag(precisio_value *result, const char *name, bool flag)
{
    precisio_value *summary = prc_result_summary(result),
                   *value = precisio_value_get(summary, name);
    if (value) {
        value->numbers[0] = flag;
    } else {
        precisio_value_add_number(summary, name, PRECISIO_FLAGS, flag);
    }
}

void prc_result_mark_unconverged(precisio_value *result)
{
    prc_result_set_flag(result, "converged", false);
    prc_result_set_flag(result, "reached_cap", true);
}
