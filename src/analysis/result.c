#include "analysis/result.h"

#include <math.h>

#include "base/phrase.h"

enum { TRACE_LENGTH = 250 };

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
    double rows = 0, cells = 0;
    for (int g = 0; g < dataset->group_count; g++) {
        rows += dataset->groups[g].rows;
        cells += (double)dataset->groups[g].latent.cells;
    }
    precisio_value_add_number(summary, "n", PRECISIO_INTEGERS, rows > 0 ? rows : NAN);
    precisio_value_add_number(summary, "p", PRECISIO_INTEGERS, dataset->p);
    precisio_value_add_number(summary, "missing", PRECISIO_INTEGERS, cells);
    precisio_value_add_number(summary, "relative", PRECISIO_FLAGS,
                              dataset->groups->latent.relative);
    prc_value_add_texts(summary, "groups", labelled, dataset->labels);
    precisio_value *sizes =
        prc_value_add_vector(summary, "group_sizes", PRECISIO_INTEGERS, 0, NULL);
    for (int g = 0; g < labelled; g++) {
        prc_value_append_number(sizes, dataset->groups[g].rows);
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

static void set_flag(precisio_value *result, const char *name, bool flag)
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
    set_flag(result, "converged", false);
    set_flag(result, "reached_cap", true);
}

static void add_trace(precisio_value *result, const prc_dataset *dataset, int group,
                      const prc_posterior *posterior)
{
    precisio_value *table = prc_value_branch(prc_result_details(result), "traces", PRECISIO_TABLE);
    const int length = posterior->fit_length, step = (length + TRACE_LENGTH - 1) / TRACE_LENGTH;
    const double offset = prc_result_fit_offset(&dataset->groups[group]);
    const double interval = (double)posterior->tallies[0]->loss.interval;
    for (int c = 0; c < posterior->chains; c++) {
        for (int r = 0; r < length; r += step) {
            prc_result_group_cell(table, dataset, group);
            prc_table_number(table, "chain", PRECISIO_INTEGERS, c + 1);
            prc_table_number(table, "draw", PRECISIO_INTEGERS, r * interval + 1);
            prc_table_number(table, "fit", PRECISIO_NUMBERS,
                             posterior->fit[c * length + r] + offset);
        }
    }
}

static double finite_or_missing(double x)
{
    return isfinite(x) ? x : NAN;
}

precisio_status prc_result_add_diagnostics(prc_context *context, precisio_value *result,
                                           const prc_dataset *dataset,
                                           const prc_posterior *posteriors)
{
    prc_posterior worst = posteriors[0];
    for (int g = 0; g < dataset->group_count; g++) {
        const prc_posterior *own = &posteriors[g];
        worst.fit_mixing = prc_mixing_worse(worst.fit_mixing, own->fit_mixing);
        worst.edge_mixing = prc_mixing_worse(worst.edge_mixing, own->edge_mixing);
        worst.agreement = fmin(worst.agreement, own->agreement);
        worst.slow_edges = own->slow_edges > worst.slow_edges ? own->slow_edges : worst.slow_edges;
        worst.warmup = own->warmup > worst.warmup ? own->warmup : worst.warmup;
        worst.draws = own->draws > worst.draws ? own->draws : worst.draws;
        worst.converged = worst.converged && own->converged;
        worst.capped = worst.capped || own->capped;
        if (!isnan(own->best_fit)) {
            add_trace(result, dataset, g, own);
        }
    }
    const prc_mixing all = prc_mixing_worse(worst.fit_mixing, worst.edge_mixing);
    precisio_value *record =
        prc_value_branch(prc_result_summary(result), "diagnostics", PRECISIO_RECORD);
    precisio_value_add_number(record, "chains", PRECISIO_INTEGERS, worst.chains);
    precisio_value_add_number(record, "warmup", PRECISIO_INTEGERS, (double)worst.warmup);
    precisio_value_add_number(record, "draws", PRECISIO_INTEGERS, (double)worst.draws);
    precisio_value_add_number(record, "rhat", PRECISIO_NUMBERS, finite_or_missing(all.rhat));
    precisio_value_add_number(record, "ess", PRECISIO_NUMBERS, all.ess);
    precisio_value_add_number(record, "fit_rhat", PRECISIO_NUMBERS,
                              finite_or_missing(worst.fit_mixing.rhat));
    precisio_value_add_number(record, "fit_ess", PRECISIO_NUMBERS, worst.fit_mixing.ess);
    precisio_value_add_number(record, "agreement", PRECISIO_NUMBERS, worst.agreement);
    precisio_value_add_number(record, "slow_edges", PRECISIO_INTEGERS, worst.slow_edges);
    precisio_value_add_text(record, "vectors", prc_simd_name());
    if (worst.capped) {
        prc_result_mark_unconverged(result);
    } else if (!worst.converged) {
        set_flag(result, "converged", false);
    }
    const char *verdict = worst.converged ? "converged"
                          : worst.capped ? "reached their cap before converging, so the result may "
                                           "change with the seed; a larger --draws runs them longer"
                                         : "did not converge in so few draws, so the result may "
                                           "change with the seed";
    if (isnan(all.ess)) {
        prc_finding(context, "The chains are too short to judge their convergence.");
    } else {
        prc_finding(context,
                    "The chains %s (%d of %lld draws, R-hat at most %.3f, effective sample "
                    "size at least %.0f).",
                    verdict, worst.chains, (long long)worst.draws, all.rhat, all.ess);
    }
    if (worst.converged && worst.slow_edges > 0) {
        prc_finding(context,
                    "The exception is %d edge%s that mixed slowly, with rougher intervals and "
                    "probabilities; a larger --draws sharpens them.",
                    worst.slow_edges, prc_plural(worst.slow_edges));
    }
    return PRC_CHECK(context, result);
}
