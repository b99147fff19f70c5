/* The verb `simulate`: a table, and the truth beside it. */
#include <math.h>

#include "analysis/verbs/simulate_series.h"
#include "analysis/verbs/solve_arguments.h"
#include "base/matrix.h"
#include "base/phrase.h"
#include "predict/truth.h"
#include "solver/components.h"

enum { STREAM_DESIGN, STREAM_ROWS, STREAM_GAPS, STREAM_COURSE };

/* Equal partial correlations may differ by this much in matrices of other units. */
static const double ROUNDING = 1e-12;

typedef struct truth {
    prc_design design;
    const char *const *names, *const *labels;
    const double **pcor; /* of each group */
} truth;

static prc_random stream(const prc_analysis *analysis, int branch)
{
    prc_random random;
    prc_random_seed(
        &random, prc_seed_branch(prc_seed_branch((uint64_t)analysis->settings->seed, PRC_SIMULATE),
                                 (uint64_t)branch));
    return random;
}

static precisio_status add_data(prc_analysis *analysis, const prc_truth *source)
{
    const prc_recipe *recipe = &analysis->settings->recipe;
    precisio_value *data = prc_value_branch(analysis->result, "data", PRECISIO_TABLE);
    prc_random random = stream(analysis, STREAM_ROWS);
    prc_stage(analysis->context, "simulating");
    const precisio_status status =
        prc_truth_draw(analysis->context, source, (int)recipe->n, &random, data);
    random = stream(analysis, STREAM_GAPS);
    for (int j = 0; status == PRECISIO_OK && recipe->missing > 0 && j < source->design.p; j++) {
        for (size_t r = 0; r < data->items[j]->count; r++) {
            if (prc_random_uniform(&random) < recipe->missing) {
                data->items[j]->numbers[r] = NAN;
            }
        }
    }
    return status;
}

static precisio_value *add_matrix(precisio_value *result, const char *name, const truth *t,
                                  const double *numbers)
{
    precisio_value *parent = t->labels ? prc_value_branch(result, name, PRECISIO_LIST) : result;
    return prc_value_add_matrix(parent, t->labels ? NULL : name, t->design.p, numbers, t->names);
}

static precisio_value *add_pair_table(precisio_value *result, const char *name)
{
    precisio_value *table = prc_value_branch(result, name, PRECISIO_TABLE);
    prc_table_column(table, "source", PRECISIO_TEXTS);
    prc_table_column(table, "target", PRECISIO_TEXTS);
    return table;
}

static void add_edges(precisio_value *result, const char *name, const truth *t)
{
    const int p = t->design.p;
    precisio_value *edges = add_pair_table(result, name);
    prc_table_column(edges, "weight", PRECISIO_NUMBERS);
    prc_table_column(edges, "pcor", PRECISIO_NUMBERS);
    precisio_value *group = t->labels ? prc_table_column(edges, "group", PRECISIO_TEXTS) : NULL;
    for (int g = 0; g < t->design.groups; g++) {
        for (int at = 0; at < p * p; at++) {
            const double pcor = t->pcor[g][at];
            if (pcor != 0 && at / p < at % p) {
                prc_table_text(edges, "source", t->names[at / p]);
                prc_table_text(edges, "target", t->names[at % p]);
                prc_table_number(edges, "weight", PRECISIO_NUMBERS, fabs(pcor));
                prc_table_number(edges, "pcor", PRECISIO_NUMBERS, pcor);
                prc_value_append_text(group, t->labels ? t->labels[g] : NULL);
            }
        }
    }
}

static bool is_edge(const truth *t, int i, int j)
{
    bool any = false;
    for (int g = 0; i != j && g < t->design.groups; g++) {
        any |= t->pcor[g][i * t->design.p + j] != 0;
    }
    return any;
}

static precisio_status add_nodes(prc_analysis *analysis, const truth *t)
{
    const int p = t->design.p;
    int *block = PRC_NEW(analysis->pool, int, 3 * p + 1), ends = 0;
    if (!block) {
        return PRC_NO_MEMORY(analysis->context);
    }
    precisio_value *nodes = prc_value_branch(analysis->result, "nodes", PRECISIO_TABLE);
    prc_components_start(p, block);
    for (int i = 0; i < p; i++) {
        int degree = 0;
        double strength = 0;
        for (int j = 0; j < p; j++) {
            if (is_edge(t, i, j)) {
                prc_components_join(block, i, j);
                degree++;
                for (int g = 0; g < t->design.groups; g++) {
                    strength += fabs(t->pcor[g][i * p + j]) / t->design.groups;
                }
            }
        }
        prc_table_text(nodes, "name", t->names[i]);
        prc_table_number(nodes, "degree", PRECISIO_INTEGERS, degree);
        prc_table_number(nodes, "strength", PRECISIO_NUMBERS, strength);
        ends += degree;
    }
    const int blocks = prc_components_finish(p, block, block + p), edges = ends / 2;
    for (int i = 0; i < p; i++) {
        prc_table_number(nodes, "block", PRECISIO_INTEGERS, block[i] + 1);
    }
    precisio_value *summary = prc_result_summary(analysis->result);
    precisio_value_add_number(summary, "edges", PRECISIO_INTEGERS, edges);
    precisio_value_add_number(summary, "blocks", PRECISIO_INTEGERS, blocks);
    prc_claim(analysis->context,
              "The true network has %d edge%s among %d variables, in %d block%s.", edges,
              edges == 1 ? "" : "s", p, blocks, blocks == 1 ? "" : "s");
    return PRECISIO_OK;
}

/* Adds a row for each two groups that differ in the entry, and says whether there was one. */
static bool add_difference(precisio_value *table, const truth *t, int i, int j)
{
    const int at = i * t->design.p + j;
    bool differs = false;
    for (int a = 0; a < t->design.groups; a++) {
        for (int b = a + 1; b < t->design.groups; b++) {
            if (fabs(t->pcor[a][at] - t->pcor[b][at]) > ROUNDING) {
                prc_table_text(table, "source", t->names[i]);
                prc_table_text(table, "target", t->names[j]);
                prc_table_text(table, "group_a", t->labels[a]);
                prc_table_text(table, "group_b", t->labels[b]);
                prc_table_number(table, "pcor_a", PRECISIO_NUMBERS, t->pcor[a][at]);
                prc_table_number(table, "pcor_b", PRECISIO_NUMBERS, t->pcor[b][at]);
                differs = true;
            }
        }
    }
    return differs;
}

static void add_differences(prc_analysis *analysis, const truth *t)
{
    precisio_value *table = add_pair_table(analysis->result, "differences");
    prc_table_column(table, "group_a", PRECISIO_TEXTS);
    prc_table_column(table, "group_b", PRECISIO_TEXTS);
    prc_table_column(table, "pcor_a", PRECISIO_NUMBERS);
    prc_table_column(table, "pcor_b", PRECISIO_NUMBERS);
    int count = 0;
    for (int i = 0; i < t->design.p; i++) {
        for (int j = i + 1; j < t->design.p; j++) {
            count += add_difference(table, t, i, j);
        }
    }
    precisio_value_add_number(prc_result_summary(analysis->result), "differences",
                              PRECISIO_INTEGERS, count);
    prc_claim(analysis->context, "%d edge%s between the %d groups.", count,
              count == 1 ? " differs" : "s differ", t->design.groups);
}

static void add_sizes(prc_analysis *analysis, const truth *t)
{
    const double n = (double)(analysis->settings->recipe.n * analysis->settings->recipe.subjects);
    const size_t groups = t->labels ? (size_t)t->design.groups : 0;
    precisio_value *summary = prc_result_summary(analysis->result);
    precisio_value_add_number(summary, "n", PRECISIO_INTEGERS, n * t->design.groups);
    precisio_value_add_number(summary, "p", PRECISIO_INTEGERS, t->design.p);
    prc_value_add_texts(summary, "groups", groups, t->labels);
    precisio_value *sizes =
        prc_value_add_vector(summary, "group_sizes", PRECISIO_INTEGERS, 0, NULL);
    for (size_t g = 0; g < groups; g++) {
        prc_value_append_number(sizes, n);
    }
}

static precisio_status add_between(const prc_analysis *analysis, const prc_design *between, truth t)
{
    const size_t size = prc_square(between->p);
    double *pcor = PRC_NEW(analysis->pool, double, size * between->groups);
    t.pcor = PRC_NEW(analysis->pool, const double *, between->groups);
    if (!t.pcor) {
        return PRC_NO_MEMORY(analysis->context);
    }
    for (int g = 0; g < between->groups; g++) {
        prc_matrix_pcor(between->p, between->precision + g * size, pcor + g * size);
        t.pcor[g] = pcor + g * size;
    }
    add_edges(analysis->result, "between", &t);
    return PRECISIO_OK;
}

static precisio_status follow_recipe(prc_analysis *analysis, prc_truth *source)
{
    precisio_status status;
    prc_random random = stream(analysis, STREAM_DESIGN);
    if (analysis->settings->matrix >= 0) {
        return PRC_REFUSE(analysis->context, "--matrix would have no effect without a network");
    }
    PRC_TRY(prc_design_make(analysis->context, analysis->pool, &analysis->settings->recipe, &random,
                            &source->design));
    const int groups = source->design.groups;
    source->names = prc_numbered_names(analysis->pool, "V", source->design.p);
    source->labels = groups > 1 ? prc_numbered_names(analysis->pool, "g", groups) : NULL;
done:
    return status;
}

static precisio_status follow_input(prc_analysis *analysis, prc_truth *source)
{
    static const char *const OF_RECIPES[] = {"model", "p",       "strength", "degree",  "blocks",
                                             "sizes", "singles", "groups",   "removed", "flipped"};
    for (size_t k = 0; k < sizeof OF_RECIPES / sizeof *OF_RECIPES; k++) {
        if (prc_settings_given(analysis->settings, OF_RECIPES[k])) {
            return PRC_REFUSE(analysis->context,
                              "%s%s would have no effect on a network that is given",
                              OF_RECIPES[k][1] ? "--" : "-", OF_RECIPES[k]);
        }
    }
    return prc_truth_read(analysis->context, analysis->pool, analysis->input,
                          analysis->settings->matrix, source);
}

precisio_status prc_verb_simulate(prc_analysis *analysis)
{
    precisio_status status;
    prc_context *context = analysis->context;
    prc_truth source = {0};
    PRC_TRY((analysis->input ? follow_input : follow_recipe)(analysis, &source));
    prc_random random = stream(analysis, STREAM_COURSE);
    PRC_TRY(prc_simulation_set_course(analysis, &random, &source));
    const int p = source.design.p, groups = source.design.groups;
    const truth t = {source.design, source.names, source.labels,
                     PRC_NEW(analysis->pool, const double *, groups)};
    PRC_TRY(PRC_CHECK(context, analysis->pool));
    PRC_TRY(add_data(analysis, &source));
    for (int g = 0; g < groups; g++) {
        const double *precision = t.design.precision + g * prc_square(p);
        add_matrix(analysis->result, "precision", &t, precision);
        precisio_value *pcor = add_matrix(analysis->result, "pcor", &t, NULL);
        if (!pcor) {
            return PRC_NO_MEMORY(context);
        }
        prc_matrix_pcor(p, precision, pcor->numbers);
        t.pcor[g] = pcor->numbers;
    }
    add_sizes(analysis, &t);
    add_edges(analysis->result, "edges", &t);
    PRC_TRY(add_nodes(analysis, &t));
    if (groups > 1) {
        add_differences(analysis, &t);
    }
    PRC_TRY(prc_simulation_add_lags(analysis, &source));
    if (source.course.between.precision) {
        status = add_between(analysis, &source.course.between, t);
    }
done:
    return status;
}
