/* The tables, summary figures and columns that describe the blocks and modules. */
#include <math.h>
#include <stdlib.h>

#include "analysis/blocks_survey.h"
#include "base/matrix.h"
#include "fiedler/spectrum.h"
#include "partition/modularity.h"
#include "solver/components.h"

/* Partitions with up to so many parts more or fewer are listed beside the chosen one. */
enum { NEIGHBOURS = 3 };
/* delta* of the partitions that were not chosen is wanted to about three digits. */
#define ROUGH_TOLERANCE 0.05
/* The rounding error of an eigenvalue, relative to the Laplacian's size. */
#define ROUNDING 1e-14

/* For each fraction of delta*, the entries between parts that would leave zero, and the blocks that
 * would then remain. */
static void add_sensitivity(prc_survey *s, int count, const int *label, const double *precision,
                            double delta_star)
{
    static const double FRACTIONS[] = {0.25, 0.5, 0.75, 0.9, 1};
    const prc_mode_problem *problem = &s->blocks->problem;
    precisio_value *table = prc_value_branch(s->result, "sensitivity", PRECISIO_TABLE);
    int p = problem->p, fractions = (int)(sizeof FRACTIONS / sizeof *FRACTIONS);
    for (int f = count > 1 ? 0 : fractions - 1; f < fractions; f++) {
        double delta = FRACTIONS[f] * delta_star, crossing = 0;
        prc_components_start(p, s->component);
        for (int i = 0; i < p; i++) {
            for (int j = 0; j < i; j++) {
                bool inside = label[i] == label[j];
                if (inside || prc_pair_threshold(problem, precision, i, j, s->size[label[i]],
                                                 s->size[label[j]]) > delta) {
                    prc_components_join(s->component, i, j);
                    crossing += !inside;
                }
            }
        }
        prc_table_number(table, "k", PRECISIO_INTEGERS, count);
        prc_table_number(table, "delta", PRECISIO_NUMBERS, delta);
        prc_table_number(table, "fraction", PRECISIO_NUMBERS, FRACTIONS[f]);
        prc_table_number(table, "crossing", PRECISIO_INTEGERS, crossing);
        prc_table_number(table, "blocks", PRECISIO_INTEGERS,
                         prc_components_finish(p, s->component, s->blocks->choice->work));
    }
}

/* Fills `label`. Where one block holds most variables, the data's best cuts would only free single
 * ones, so its modules are joined or divided instead. */
static precisio_status cut(prc_survey *s, int count)
{
    precisio_status status = PRECISIO_OK;
    prc_choice *choice = s->blocks->choice;
    const int p = choice->pairs.p, largest = prc_labels_members(p, choice->block, 0, s->label);
    const bool by_modules = count > choice->count && (2 * largest > p || count == s->modules.count);
    bool found = false;
    if (!by_modules) {
        PRC_TRY(prc_choice_resize(s->context, choice, count, s->label, &found));
    }
    if (!found) {
        status = prc_modules_cut(s->context, &s->modules, choice->block, count, s->label);
    }
done:
    return status;
}

static precisio_status add_partition(prc_survey *s, int count)
{
    precisio_status status = PRECISIO_OK;
    prc_blocks *blocks = s->blocks;
    prc_choice *choice = blocks->choice;
    const bool selected = count == blocks->count;
    const int *label = selected ? blocks->part : s->label;
    const double *precision = selected ? blocks->fit.precision : s->fit.precision;
    const bool estimable =
        selected ||
        (count > 1 && (blocks->problem.eta > 0 || blocks->problem.n > blocks->problem.p));
    if (!selected) {
        PRC_TRY(cut(s, count));
    }
    if (!selected && estimable) {
        PRC_TRY(prc_mode_of_blocks(s->context, &blocks->problem, label, ROUGH_TOLERANCE, &s->fit));
    }
    double delta_star =
        estimable || count == 1 ? prc_delta_star(&blocks->problem, precision, label, s->size) : NAN;
    double modularity = prc_modularity(choice->pairs.p, s->modules.ties, label, s->numbers);
    prc_coupling between = prc_coupling_of(&s->dependence, label);
    precisio_value *table = prc_value_branch(s->result, "partitions", PRECISIO_TABLE);
    prc_table_number(table, "k", PRECISIO_INTEGERS, count);
    prc_table_number(table, "evidence", PRECISIO_NUMBERS, prc_choice_evidence(choice, label));
    prc_table_number(table, "delta_star", PRECISIO_NUMBERS, delta_star);
    prc_table_number(table, "coupling_bits", PRECISIO_NUMBERS, between.bits);
    prc_table_number(table, "coupling_share", PRECISIO_NUMBERS, between.share);
    prc_table_number(table, "selected", PRECISIO_FLAGS, selected);
    prc_table_number(table, "modularity", PRECISIO_NUMBERS, modularity);
    if (!isnan(delta_star)) {
        add_sensitivity(s, count, label, precision, delta_star);
    }
done:
    return status;
}

static precisio_status add_partitions(prc_survey *s)
{
    precisio_status status = PRECISIO_OK;
    const prc_blocks *blocks = s->blocks;
    prc_stage(s->context, "comparing partitions");
    for (int count = 1; count <= blocks->problem.p && status == PRECISIO_OK; count++) {
        if (count == 1 || count == blocks->choice->count || count == s->modules.count ||
            abs(count - blocks->count) <= NEIGHBOURS) {
            status = add_partition(s, count);
        }
    }
    return status;
}

static precisio_status add_spectrum(prc_survey *s, const double *precision)
{
    int p = s->blocks->problem.p;
    prc_spectrum spectrum;
    if (!prc_spectrum_init(&s->pool, p, &spectrum)) {
        return PRC_NO_MEMORY(s->context);
    }
    double rounding = ROUNDING * (p + prc_spectrum_load(&spectrum, p, precision));
    if (!prc_spectrum_solve(&spectrum, p, p, false)) {
        return PRC_FAIL(s->context, "the eigenvalues of the Laplacian did not converge");
    }
    precisio_value *table = prc_value_branch(s->result, "spectrum", PRECISIO_TABLE);
    for (int l = 0; l < p; l++) {
        double value = l > 0 ? spectrum.values[l - 1] : 0;
        prc_table_number(table, "index", PRECISIO_INTEGERS, l + 1);
        prc_table_number(table, "eigenvalue", PRECISIO_NUMBERS, value > rounding ? value : 0);
    }
    return PRECISIO_OK;
}

static void add_figures(prc_survey *s)
{
    const prc_blocks *blocks = s->blocks;
    precisio_value *summary = prc_result_summary(s->result);
    const bool independent =
        blocks->reported_count == 1 ||
        (s->independence.shown && prc_survey_keeps_blocks(s, blocks->reported));
    precisio_value_add_number(summary, "blocks", PRECISIO_INTEGERS, blocks->reported_count);
    precisio_value_add_number(summary, "blocks_independent", PRECISIO_FLAGS, independent);
    precisio_value_add_number(summary, "blocks_given_hidden", PRECISIO_FLAGS,
                              blocks->analysis->given_factors);
    if (blocks->choice->count > 1) {
        precisio_value_add_number(summary, "missed_correlation", PRECISIO_NUMBERS,
                                  s->independence.missed);
    }
    precisio_value_add_number(summary, "delta", PRECISIO_NUMBERS, blocks->delta);
    precisio_value_add_number(summary, "delta_star", PRECISIO_NUMBERS, blocks->delta_star);
    prc_value_add_matrix(s->result, "comembership", blocks->problem.p, blocks->choice->together,
                         blocks->analysis->dataset.names);
}

/* The probability that a variable shares a block with the rest of its module, or if it is alone,
 * with nothing. */
static double in_right_block(const prc_survey *s, int i)
{
    const int p = s->modules.p, *module = s->modules.label;
    const double *together = s->blocks->choice->together + i * p;
    double inside = 0, others = 0, outside = 0;
    for (int j = 0; j < p; j++) {
        if (module[j] != module[i]) {
            outside = together[j] > outside ? together[j] : outside;
        } else if (j != i) {
            inside += together[j];
            others++;
        }
    }
    return others > 0 ? inside / others : 1 - outside;
}

static void add_modules(prc_survey *s)
{
    const prc_modules *modules = &s->modules;
    precisio_value *nodes = precisio_value_get(s->result, "nodes");
    precisio_value_add_number(prc_result_summary(s->result), "modules", PRECISIO_INTEGERS,
                              modules->count);
    for (int i = 0; i < modules->p; i++) {
        prc_table_number(nodes, "module_probability", PRECISIO_NUMBERS,
                         modules->probability[i] * in_right_block(s, i));
    }
}

/* Whether some pair between two blocks is seen in no group, and so may have any correlation. */
static bool hides_link(const prc_dataset *dataset, const int *block)
{
    bool hidden = false;
    for (int i = 0; dataset->groups->unseen && i < dataset->p; i++) {
        for (int j = 0; j < i; j++) {
            bool seen = block[i] == block[j];
            for (int g = 0; g < dataset->group_count; g++) {
                seen |= prc_group_sees(&dataset->groups[g], i, j);
            }
            hidden |= !seen;
        }
    }
    return hidden;
}

precisio_status prc_blocks_describe(prc_blocks *blocks, const double *precision)
{
    if (blocks->analysis->dataset.wide) {
        prc_analysis_describe_wide_structure(blocks->analysis);
        return PRC_CHECK(blocks->analysis->context, blocks->analysis->result);
    }
    precisio_status status = PRECISIO_OK;
    const prc_choice *choice = blocks->choice;
    int p = blocks->problem.p;
    prc_survey s = {
        .blocks = blocks, .context = blocks->analysis->context, .result = blocks->analysis->result};
    s.label = PRC_NEW(&s.pool, int, p);
    s.size = PRC_NEW(&s.pool, int, p);
    s.component = PRC_NEW(&s.pool, int, p);
    s.numbers = PRC_NEW(&s.pool, double, p);
    s.fit.precision = PRC_NEW(&s.pool, double, prc_square(p));
    PRC_TRY(PRC_CHECK(s.context, &s.pool));
    s.independence = hides_link(&blocks->analysis->dataset, choice->block)
                         ? (prc_independence){.missed = 1}
                         : prc_independence_of(choice);
    s.modules = blocks->analysis->modules;
    PRC_TRY(prc_dependence_init(s.context, &s.pool, choice, &s.dependence));
    PRC_TRY(add_partitions(&s));
    PRC_TRY(add_spectrum(&s, precision));
    add_figures(&s);
    if (!blocks->asked) {
        add_modules(&s);
    }
    prc_survey_add_findings(&s);
    PRC_TRY(PRC_CHECK(s.context, &s.pool));
    status = PRC_CHECK(s.context, s.result);
done:
    prc_pool_free(&s.pool);
    return status;
}
