/* The verb `solve`: the convex solver on the user's own matrices. */
#include "analysis/verbs.h"
#include "analysis/verbs/solve_arguments.h"
#include "base/phrase.h"
#include "solver/penalty.h"

/* The names that the conditions came with, if each has its own; otherwise their numbers. */
static const char **label_conditions(prc_pool *pool, const precisio_value *input, int count)
{
    const char **labels = prc_numbered_names(pool, "", count);
    bool named = !pool->failed;
    for (int c = 0; named && c < count; c++) {
        named = input->items[c]->name && *input->items[c]->name &&
                precisio_value_get(input, input->items[c]->name) == input->items[c];
    }
    for (int c = 0; named && c < count; c++) {
        labels[c] = input->items[c]->name;
    }
    return labels;
}

static precisio_status add_graphs(prc_analysis *analysis, const prc_problem *problem,
                                  const prc_solution *solution)
{
    const int p = problem->p, count = problem->conditions;
    prc_dataset *dataset = &analysis->dataset;
    const double *estimates[PRECISIO_MAX_GROUPS];
    analysis->fit.graphs = PRC_NEW(analysis->pool, prc_graph, count);
    double *ones = PRC_NEW(analysis->pool, double, p);
    dataset->p = p;
    dataset->group_count = count;
    dataset->groups = PRC_NEW(analysis->pool, prc_group, count);
    dataset->labels = count > 1 ? label_conditions(analysis->pool, analysis->input, count) : NULL;
    if (analysis->pool->failed) {
        return PRC_NO_MEMORY(analysis->context);
    }
    for (int j = 0; j < p; j++) {
        ones[j] = 1;
    }
    for (int c = 0; c < count; c++) {
        dataset->groups[c] = (prc_group){.p = p, .scale = ones};
        estimates[c] = solution->precision + c * prc_square(p);
    }
    prc_result_add_dataset(analysis->result, dataset);
    const precisio_status status = prc_analysis_add_estimates(analysis, estimates);
    return status == PRECISIO_OK ? prc_analysis_add_graphs(analysis) : status;
}

static void add_figures(prc_analysis *analysis, const prc_problem *problem,
                        const prc_solution *solution)
{
    const int p = problem->p;
    double objective = -solution->fit;
    int differences = 0;
    for (int i = 0; i < p; i++) {
        for (int j = 0; j <= i; j++) {
            double x[PRECISIO_MAX_GROUPS];
            bool differs = false;
            prc_entry_read(problem, solution->precision, i * p + j, x);
            for (int c = 1; c < problem->conditions; c++) {
                differs |= x[c] != x[0];
            }
            objective += (i == j ? 1 : 2) * prc_penalty_value(problem, i * p + j, x);
            differences += differs && i != j;
        }
    }
    precisio_value *summary = prc_result_summary(analysis->result);
    precisio_value_add_number(summary, "objective", PRECISIO_NUMBERS, objective);
    precisio_value_add_number(summary, "fit", PRECISIO_NUMBERS, solution->fit);
    precisio_value_add_number(summary, "residual", PRECISIO_NUMBERS, solution->residual);
    precisio_value_add_number(summary, "iterations", PRECISIO_INTEGERS, solution->iterations);
    if (problem->conditions > 1) {
        precisio_value_add_number(summary, "differences", PRECISIO_INTEGERS, differences);
        prc_finding(analysis->context,
                    "%d of the entries off the diagonal differ%s between conditions.", differences,
                    differences == 1 ? "s" : "");
    }
    if (!solution->converged) {
        prc_result_mark_unconverged(analysis->result);
    }
    prc_finding(analysis->context, "The solver %s (objective %.8g, optimality residual %.2g).",
                !solution->converged ? "stopped before converging; a larger --lambda makes the "
                                       "problem easier"
                : solution->residual > problem->tolerance ? "converged as far as rounding allows"
                                                          : "converged",
                objective, solution->residual);
}

precisio_status prc_verb_solve(prc_analysis *analysis)
{
    precisio_status status;
    prc_context *context = analysis->context;
    prc_problem problem;
    PRC_TRY(prc_problem_read(context, analysis->pool, analysis->input, analysis->settings, &problem,
                             &analysis->dataset.names));
    const size_t size = prc_square(problem.p) * problem.conditions;
    prc_solution solution = {.precision = PRC_NEW(analysis->pool, double, size),
                             .covariance = PRC_NEW(analysis->pool, double, size)};
    PRC_TRY(PRC_CHECK(context, analysis->pool));
    prc_stage(context, "solving");
    PRC_TRY(prc_solve(context, &problem, &solution));
    PRC_TRY(add_graphs(analysis, &problem, &solution));
    add_figures(analysis, &problem, &solution);
done:
    return status;
}
