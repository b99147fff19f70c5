/* The verb `plan`: what studies of several sizes would find, if a network were the truth. Each
 * study is drawn and then analysed as a user's would be. */
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_statistics_double.h>

#include "analysis/admit.h"
#include "analysis/model.h"
#include "base/matrix.h"
#include "base/phrase.h"
#include "base/threads.h"
#include "predict/truth.h"

/* Averages over studies need less of each than a study's own report does: chains three times as
 * long move no figure by its standard error. */
enum { CHAINS = 2, WARMUP = 40, DRAWS = 100, SHUFFLES = 99 };
static const double SIGNIFICANCE = 0.05, ENOUGH = 0.8;

enum { SENSITIVITY, FALSE_SHARE, POWER, FIGURES };
static const char *const FIGURE_NAMES[FIGURES] = {"sensitivity", "false_discovery_rate", "power"};

typedef struct plan {
    const prc_settings *settings;
    prc_truth truth; /* its variables and groups are numbered, with one letter before the number */
    int edges, repeats;
    double *figures; /* FIGURES for each study, one size after another */
} plan;

static bool go_on(void *context, const char *stage, double fraction, double seconds_left)
{
    (void)seconds_left;
    return prc_progress(context, strcmp(stage, "sampling") == 0 ? fraction : 0) == PRECISIO_OK;
}

static void add_options(const plan *s, uint64_t seed, precisio_value *options)
{
    precisio_value_add_number(options, "seed", PRECISIO_INTEGERS, (double)(seed >> 11));
    precisio_value_add_number(options, "fdr", PRECISIO_NUMBERS, s->settings->fdr);
    precisio_value_add_number(options, "chains", PRECISIO_INTEGERS, CHAINS);
    precisio_value_add_number(options, "warmup", PRECISIO_INTEGERS, WARMUP);
    precisio_value_add_number(options, "draws", PRECISIO_INTEGERS, DRAWS);
    precisio_value_add_number(options, "threads", PRECISIO_INTEGERS, 1);
    precisio_value_add_number(options, "no-checks", PRECISIO_FLAGS, true);
    precisio_value_add_number(options, "no-transpose", PRECISIO_FLAGS, true);
    if (s->truth.design.groups > 1) {
        precisio_value_add_text(options, "group", "group");
        precisio_value_add_number(options, "shuffles", PRECISIO_INTEGERS, SHUFFLES);
    }
}

static size_t index_of(const char *numbered)
{
    return strtoul(numbered + 1, NULL, 10) - 1;
}

/* An edge with the wrong sign is a false one. */
static void score_study(const plan *s, const precisio_value *result, double *figures)
{
    const size_t p = (size_t)s->truth.design.p;
    size_t count;
    const double *pcor = precisio_get_numbers(result, "edges/pcor", &count);
    const char *const *sources = precisio_get_texts(result, "edges/source", NULL);
    const char *const *targets = precisio_get_texts(result, "edges/target", NULL);
    const char *const *groups = precisio_get_texts(result, "edges/group", NULL);
    double right = 0;
    for (size_t e = 0; e < count; e++) {
        const size_t row = (groups ? index_of(groups[e]) * p : 0) + index_of(sources[e]);
        right += s->truth.design.precision[row * p + index_of(targets[e])] * pcor[e] < 0;
    }
    figures[SENSITIVITY] = s->edges > 0 ? right / s->edges : NAN;
    figures[FALSE_SHARE] = count > 0 ? 1 - right / (double)count : 0;
    figures[POWER] = precisio_get_number(result, "summary/p_value") <= SIGNIFICANCE;
}

/* The sizes take turns, so that the first studies tell how long all will take. */
static precisio_status run_study(prc_context *context, void *shared, int turn)
{
    precisio_status status;
    const plan *s = shared;
    const int sizes = (int)s->settings->rows->count,
              study = turn % sizes * s->repeats + turn / sizes;
    const int n = (int)s->settings->rows->numbers[study / s->repeats];
    const uint64_t seed = prc_seed_branch(prc_seed_branch((uint64_t)s->settings->seed, (uint64_t)n),
                                          study % s->repeats);
    precisio_value *all = precisio_value_new(PRECISIO_RECORD), *result = NULL;
    precisio_value *table = prc_value_branch(all, "table", PRECISIO_TABLE);
    precisio_value *options = prc_value_branch(all, "options", PRECISIO_RECORD);
    precisio_error error = {""};
    prc_random random;
    prc_random_seed(&random, seed);
    add_options(s, seed, options);
    PRC_TRY(all ? PRC_CHECK(context, all) : PRC_NO_MEMORY(context));
    PRC_TRY(prc_truth_draw(&(prc_context){.error = context->error}, &s->truth, n, &random, table));
    status = precisio_run(s->truth.design.groups > 1 ? "compare" : "network", table, options,
                          &(precisio_host){go_on, .user = context}, &result, &error);
    if (status == PRECISIO_OK) {
        score_study(s, result, s->figures + (size_t)study * FIGURES);
    } else {
        prc_explain(context, "a study of %d rows could not be analysed: %s", n, error.message);
    }
done:
    precisio_value_free(result);
    precisio_value_free(all);
    return status;
}

static void add_table(prc_analysis *analysis, const plan *s)
{
    precisio_value *table = prc_value_branch(analysis->result, "plan", PRECISIO_TABLE);
    const int shown = s->truth.design.groups > 1 ? FIGURES : POWER;
    for (size_t k = 0; k < s->settings->rows->count; k++) {
        const double *figures = s->figures + k * s->repeats * FIGURES;
        prc_table_number(table, "n", PRECISIO_INTEGERS, s->settings->rows->numbers[k]);
        for (int f = 0; f < shown; f++) {
            prc_table_number(table, FIGURE_NAMES[f], PRECISIO_NUMBERS,
                             gsl_stats_mean(figures + f, FIGURES, s->repeats));
        }
        for (int f = 0; f < shown; f++) {
            prc_table_number(table, prc_phrase(analysis->pool, "%s_error", FIGURE_NAMES[f]),
                             PRECISIO_NUMBERS,
                             gsl_stats_sd(figures + f, FIGURES, s->repeats) / sqrt(s->repeats));
        }
    }
}

static void add_findings(prc_analysis *analysis, const plan *s)
{
    prc_pool *pool = analysis->pool;
    const precisio_value *rows = s->settings->rows;
    const double *found = precisio_get_numbers(analysis->result, "plan/sensitivity", NULL);
    const double *wrong = precisio_get_numbers(analysis->result, "plan/false_discovery_rate", NULL);
    const double *power = precisio_get_numbers(analysis->result, "plan/power", NULL);
    double fewest = INFINITY;
    for (size_t k = 0; k < rows->count; k++) {
        fewest = found[k] >= ENOUGH ? fmin(fewest, rows->numbers[k]) : fewest;
    }
    const char *each = power ? " in each group" : "";
    prc_claim(analysis->context, "If this network is the truth, %s.",
              s->edges == 0 ? "there is no edge to find"
              : isinf(fewest)
                  ? prc_phrase(pool, "none of these sizes finds %.0f%% of its %d edge%s",
                               100 * ENOUGH, s->edges, prc_plural(s->edges))
                  : prc_phrase(pool, "%.0f rows%s find at least %.0f%% of its %d edge%s", fewest,
                               each, 100 * ENOUGH, s->edges, prc_plural(s->edges)));
    for (size_t k = 0; k < rows->count; k++) {
        prc_claim(analysis->context, "With %.0f rows%s: %s%.0f%% of the edges found are false%s.",
                  rows->numbers[k], each,
                  s->edges ? prc_phrase(pool, "sensitivity %.0f%%, ", 100 * found[k]) : "",
                  100 * wrong[k], power ? prc_phrase(pool, ", power %.0f%%", 100 * power[k]) : "");
    }
}

static precisio_status check_sizes(prc_context *context, const precisio_value *rows)
{
    enum { MOST_SIZES = 100 };
    if (!rows || rows->count > MOST_SIZES) {
        return PRC_REFUSE(context,
                          "-n must give from 1 to %d numbers of rows to try, such as 100,200,400",
                          MOST_SIZES);
    }
    for (size_t k = 0; k < rows->count; k++) {
        if (rows->numbers[k] != floor(rows->numbers[k])) {
            return PRC_REFUSE(context, "-n takes whole numbers, not %g", rows->numbers[k]);
        }
    }
    return PRECISIO_OK;
}

precisio_status prc_verb_plan(prc_analysis *analysis)
{
    precisio_status status;
    prc_context *context = analysis->context;
    const prc_settings *settings = analysis->settings;
    plan s = {settings, .repeats = (int)settings->repeats};
    if (!analysis->input) {
        return PRC_REFUSE(
            context, "plan needs a pilot's result, or a network as a matrix or a list of edges");
    }
    PRC_TRY(check_sizes(context, settings->rows));
    PRC_TRY(prc_truth_read(context, analysis->pool, analysis->input, settings->matrix, &s.truth));
    const int p = s.truth.design.p, groups = s.truth.design.groups;
    const int studies = (int)settings->rows->count * s.repeats;
    const double rows = groups * gsl_stats_max(settings->rows->numbers, 1, settings->rows->count);
    const prc_extent largest = {p, groups, prc_is_wide(p, rows, groups), .cells = (size_t)rows * p};
    PRC_TRY(prc_admit_studies(context, &largest, CHAINS));
    precisio_value *summary = prc_result_summary(analysis->result);
    precisio_value_add_number(summary, "p", PRECISIO_INTEGERS, p);
    prc_value_add_texts(summary, "groups", s.truth.labels ? (size_t)groups : 0, s.truth.labels);
    s.truth.names = prc_numbered_names(analysis->pool, "V", p);
    s.truth.labels = groups > 1 ? prc_numbered_names(analysis->pool, "g", groups) : NULL;
    s.figures = PRC_NEW(analysis->pool, double, studies *FIGURES);
    PRC_TRY(PRC_CHECK(context, analysis->pool));
    for (size_t at = 0; at < groups * prc_square(p); at++) {
        s.edges += at / p % p < at % p && s.truth.design.precision[at] != 0;
    }
    precisio_value_add_number(summary, "edges", PRECISIO_INTEGERS, s.edges);
    prc_stage(context, "simulating studies");
    PRC_TRY(prc_parallel(context, studies, run_study, &s, 0, 1));
    add_table(analysis, &s);
    PRC_TRY(PRC_CHECK(context, analysis->result));
    add_findings(analysis, &s);
    if (s.truth.model) {
        prc_note(context,
                 "A pilot shows only its stronger edges, so the weaker ones that it missed "
                 "need more rows than this.");
    }
    status = PRC_CHECK(context, analysis->pool);
done:
    return status;
}
