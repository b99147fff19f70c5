/* What is said about the blocks: tables, summary figures and findings. */
#include <math.h>
#include <string.h>

#include "analysis/blocks_parts.h"
#include "base/matrix.h"
#include "base/phrase.h"
#include "fiedler/fiedler.h"
#include "fiedler/spectrum.h"
#include "partition/modules.h"
#include "solver/components.h"

enum { NEIGHBOURS = 3, MOST_MODULES = 12, SIZES_SHOWN = 10, LEAST_TO_DIVIDE = 4 };
/* delta* of the partitions that were not chosen is wanted to about three digits. */
#define ROUGH_TOLERANCE 0.05
/* Modularity is apt to fuse small modules (Fortunato and Barthelemy 2007), so the finest partition
 * that comes this close to the highest is taken. */
#define MODULARITY_TIE 0.03

typedef struct coupling {
    double bits, share;
} coupling;

typedef struct survey {
    prc_blocks *blocks;
    prc_context *context;
    precisio_value *result;
    prc_pool pool;
    double dependence; /* of the whole table, in bits */
    int *label, *size, *component;
    double *numbers;
    prc_mode fit;
    /* The most modular partition, where the table is one connected block and single variables. */
    bool seeks_modules;
    int module_count;
    int *module;
    double modularity;
} survey;

static coupling coupling_of(survey *s, const int *label)
{
    double bits = fmax(s->dependence - prc_choice_dependence(&s->blocks->choice, label), 0);
    return (coupling){bits, s->dependence > 0 ? fmin(bits / s->dependence, 1) : 0};
}

/* For each fraction of delta*, the entries between parts that would leave zero, and the blocks that
 * would then remain. */
static void add_sensitivity(survey *s, int count, const int *label, const double *precision,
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
                         prc_components_finish(p, s->component, s->blocks->choice.work));
    }
}

static precisio_status add_partition(survey *s, int count)
{
    precisio_status status = PRECISIO_OK;
    prc_blocks *blocks = s->blocks;
    prc_choice *choice = &blocks->choice;
    const bool selected = count == blocks->count;
    const int *label = selected ? blocks->part : s->label;
    const double *precision = selected ? blocks->fit.precision : s->fit.precision;
    const bool estimable =
        selected ||
        (count > 1 && (blocks->problem.eta > 0 || blocks->problem.n > blocks->problem.p));
    if (!selected) {
        PRC_TRY(prc_choice_cut(s->context, choice, count, s->seeks_modules, s->label));
    }
    if (!selected && estimable) {
        PRC_TRY(prc_mode_of_blocks(s->context, &blocks->problem, label, ROUGH_TOLERANCE, &s->fit));
    }
    double delta_star =
        estimable || count == 1 ? prc_delta_star(&blocks->problem, precision, label, s->size) : NAN;
    double modularity = prc_modularity(&choice->pairs, label, s->numbers);
    if (s->seeks_modules && count > choice->count && modularity > s->modularity - MODULARITY_TIE) {
        s->modularity = fmax(s->modularity, modularity);
        s->module_count = count;
        memcpy(s->module, label, (size_t)blocks->problem.p * sizeof *label);
    }
    coupling between = coupling_of(s, label);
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

static precisio_status add_partitions(survey *s)
{
    precisio_status status = PRECISIO_OK;
    const prc_blocks *blocks = s->blocks;
    const prc_choice *choice = &blocks->choice;
    int p = blocks->problem.p, largest = prc_labels_members(p, choice->block, 0, s->label);
    s->seeks_modules = !blocks->asked && largest >= LEAST_TO_DIVIDE &&
                       largest + choice->count - 1 == p && 2 * largest > p;
    int reach = s->seeks_modules ? (int)fmin(MOST_MODULES, 0.5 * largest + 1) - 1 : NEIGHBOURS;
    prc_stage(s->context, "comparing partitions");
    for (int count = 1; count <= p && status == PRECISIO_OK; count++) {
        if (count == 1 || count == choice->count ||
            (count >= blocks->count - NEIGHBOURS && count <= blocks->count + reach)) {
            status = add_partition(s, count);
        }
    }
    return status;
}

static precisio_status add_spectrum(survey *s, const double *precision)
{
    int p = s->blocks->problem.p;
    prc_spectrum spectrum;
    if (!prc_spectrum_init(&s->pool, p, &spectrum)) {
        return PRC_NO_MEMORY(s->context);
    }
    double rounding = 1e-14 * (p + prc_spectrum_load(&spectrum, p, precision));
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

/* Such as "12, 8 and 5 variables, and 3 single variables". */
static const char *phrase_sizes(survey *s, int count, const int *label)
{
    int p = s->blocks->problem.p, joined = 0;
    while (joined < count &&
           (s->size[joined] = prc_labels_members(p, label, joined, s->component)) > 1) {
        joined++;
    }
    const char *text = "";
    if (joined > SIZES_SHOWN) {
        text = prc_phrase(&s->pool, "%d of %d to %d", joined, s->size[joined - 1], s->size[0]);
    }
    for (int b = 0; b < joined && joined <= SIZES_SHOWN; b++) {
        const char *before = b == 0 ? "" : b == joined - 1 ? " and " : ", ";
        text = prc_phrase(&s->pool, "%s%s%d", text, before, s->size[b]);
    }
    int singles = count - joined;
    if (joined == 0 || singles == 0) {
        return prc_phrase(&s->pool, "%s",
                          joined > 0 ? prc_phrase(&s->pool, "%s variables", text)
                                     : "single variables");
    }
    return prc_phrase(&s->pool, "%s variables, and %d single variable%s", text, singles,
                      prc_plural((size_t)singles));
}

static void state_coupled(survey *s, const char *opening, int count, const int *label)
{
    coupling between = coupling_of(s, label);
    prc_finding(s->context, "%s (%s) are coupled by %.2f bits, %.0f%% of all dependence.", opening,
                phrase_sizes(s, count, label), between.bits, 100 * between.share);
}

static void state_partition(survey *s)
{
    const prc_blocks *blocks = s->blocks;
    const prc_choice *choice = &blocks->choice;
    int p = blocks->problem.p;
    if (blocks->count > 1 && blocks->count != choice->count) {
        state_coupled(s, prc_phrase(&s->pool, "The %d blocks asked for", blocks->count),
                      blocks->count, blocks->part);
    }
    if (choice->count == 1) {
        prc_finding(s->context, "Nothing is exactly independent: the data show one block.");
    } else if (choice->count == p) {
        prc_finding(s->context,
                    "The data show no dependence: each variable is a block of its own.");
    } else {
        prc_finding(s->context, "The data show %d independent blocks (%s).", choice->count,
                    phrase_sizes(s, choice->count, choice->block));
    }
    if (s->module_count > 0) {
        const char *kind =
            coupling_of(s, s->module).share < 1.0 / 3 ? "nearly independent" : "most distinct";
        state_coupled(s, prc_phrase(&s->pool, "The %d %s modules", s->module_count, kind),
                      s->module_count, s->module);
    }
}

static void state_delta(survey *s)
{
    const prc_blocks *blocks = s->blocks;
    if (blocks->reported_count != blocks->count) {
        prc_finding(s->context,
                    "Under the given delta the estimate has %d block%s, not %d; the parts separate "
                    "from delta* = %.10g on.",
                    blocks->reported_count, prc_plural((size_t)blocks->reported_count),
                    blocks->count, prc_round_up(blocks->delta_star, 4));
    } else if (blocks->count > 1 && blocks->count < blocks->problem.p) {
        prc_finding(s->context,
                    "The Fiedler prior separates this partition from delta* = %.10g on. Its "
                    "posterior has other modes, which are not described here.",
                    prc_round_up(blocks->delta_star, 4));
    }
}

static void add_figures(survey *s)
{
    const prc_blocks *blocks = s->blocks;
    precisio_value *summary = prc_result_summary(s->result);
    int p = blocks->problem.p;
    precisio_value_add_number(summary, "blocks", PRECISIO_INTEGERS, blocks->reported_count);
    precisio_value_add_number(summary, "delta", PRECISIO_NUMBERS, blocks->delta);
    precisio_value_add_number(summary, "delta_star", PRECISIO_NUMBERS, blocks->delta_star);
    prc_value_add_matrix(s->result, "comembership", p, blocks->choice.together,
                         blocks->analysis->dataset.names);
    if (s->module_count > 0) {
        precisio_value_add_number(summary, "modules", PRECISIO_INTEGERS, s->module_count);
        for (int i = 0; i < p; i++) {
            s->numbers[i] = s->module[i] + 1;
        }
        prc_value_add_vector(precisio_value_get(s->result, "nodes"), "module", PRECISIO_INTEGERS,
                             (size_t)p, s->numbers);
    }
}

precisio_status prc_blocks_describe(prc_blocks *blocks, const double *precision)
{
    precisio_status status = PRECISIO_OK;
    int p = blocks->problem.p;
    survey s = {
        .blocks = blocks, .context = blocks->analysis->context, .result = blocks->analysis->result};
    s.label = PRC_NEW(&s.pool, int, p);
    s.size = PRC_NEW(&s.pool, int, p);
    s.component = PRC_NEW(&s.pool, int, p);
    s.module = PRC_NEW(&s.pool, int, p);
    s.numbers = PRC_NEW(&s.pool, double, p);
    s.fit.precision = PRC_NEW(&s.pool, double, prc_square(p));
    PRC_TRY(PRC_CHECK(s.context, &s.pool));
    s.dependence = fmax(prc_choice_dependence(&blocks->choice, s.label),
                        prc_choice_dependence(&blocks->choice, blocks->choice.block));
    PRC_TRY(add_partitions(&s));
    PRC_TRY(add_spectrum(&s, precision));
    add_figures(&s);
    state_partition(&s);
    state_delta(&s);
    PRC_TRY(PRC_CHECK(s.context, &s.pool));
    status = PRC_CHECK(s.context, s.result);
done:
    prc_pool_free(&s.pool);
    return status;
}
