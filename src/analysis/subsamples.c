#include "analysis/subsamples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/statistics.h"
#include "base/pack.h"
#include "base/phrase.h"
#include "base/threads.h"
#include "base/vector.h"

const char *const PRC_COMPARED_NAMES[PRC_COMPARED] = {"edges", "strength", "expected_influence",
                                                      "predictability", "bridge_strength"};

/* A subsample gets one chain, with this fraction of the draws that each of the whole table's took,
 * within these, and half as many for warm-up. */
enum { SHORTER = 8, FEWEST_DRAWS = 50, MOST_DRAWS = 250 };
/* Each job for an executor carries the table, so they are few. */
enum { MOST_JOBS = 32 };

/* No other job starts with this size. */
static const size_t JOB_MARK = SIZE_MAX;
/* Keeps the subsamples' streams apart from those of the chains. */
static const uint64_t BRANCH = UINT64_C(7) << 32;

/* A run of subsamples. Its numbers follow: the failures, the counts and the correlations. In a job
 * for an executor, so does the packed study. */
typedef struct batch {
    size_t mark, size, first, end, groups, pairs;
    double numbers[];
} batch;

/* What all batches read. `whole` has the whole table's `nodes`, a subsample's `draws`, and for each
 * of its pairs their `keys` and each group's `weights`. */
typedef struct study {
    const precisio_value *input, *options, *whole;
    batch **batches;
} study;

typedef struct runner {
    prc_context *outer;
    double fraction;
} runner;

static size_t count_numbers(const batch *b)
{
    return 1 + b->groups * (b->pairs + (b->end - b->first) * PRC_COMPARED);
}

/* The sums behind a correlation, to which zeros on both sides add nothing. */
typedef struct sums {
    double x, y, xx, yy, xy;
} sums;

static void add_point(sums *s, double x, double y)
{
    *s = (sums){s->x + x, s->y + y, s->xx + x * x, s->yy + y * y, s->xy + x * y};
}

static double correlation_of(sums s, double count)
{
    const double rounding = 1e-9, xx = s.xx - s.x * s.x / count, yy = s.yy - s.y * s.y / count;
    return !(xx > rounding * s.xx) ? NAN
           : yy > rounding * s.yy  ? fmin((s.xy - s.x * s.y / count) / sqrt(xx * yy), 1)
                                   : 0;
}

static int by_key(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* `graph` is NULL after a failure. In a wide table, an edge may be none of the whole's pairs. */
static double compare_edges(const precisio_value *whole, const prc_graph *graph, size_t g, size_t p,
                            double *counts)
{
    size_t pairs;
    const double *keys = precisio_get_numbers(whole, "keys", &pairs);
    const double *weights = precisio_get_numbers(whole, "weights", NULL) + g * pairs;
    sums s = {0};
    for (size_t pair = 0; pair < pairs; pair++) {
        add_point(&s, weights[pair], 0);
    }
    for (int e = 0; graph && e < graph->count; e++) {
        const prc_edge *edge = &graph->edges[e];
        const double key = (double)prc_pair_index(edge->ends.i, edge->ends.j);
        const double *found = bsearch(&key, keys, pairs, sizeof key, by_key);
        const double product = found ? weights[found - keys] * edge->pcor.value : 0;
        add_point(&s, 0, edge->pcor.value);
        s.xy += product;
        if (found) {
            counts[found - keys] += product >= 0;
        }
    }
    return correlation_of(s, (double)prc_pair_count((int)p));
}

static void compare(const precisio_value *whole, const prc_analysis *part, bool failed, batch *b,
                    size_t index)
{
    double *correlations =
        b->numbers + 1 + b->groups * (b->pairs + (index - b->first) * PRC_COMPARED);
    b->numbers[0] += failed;
    for (size_t g = 0, p; g < b->groups; g++, correlations += PRC_COMPARED) {
        for (int k = 1; k < PRC_COMPARED; k++) {
            const char *path = prc_phrase(part->pool, "nodes/%s%s%.0zu", PRC_COMPARED_NAMES[k],
                                          b->groups > 1 ? "_" : "", b->groups > 1 ? g + 1 : 0);
            const double *x = precisio_get_numbers(whole, path, &p);
            const double *y = failed ? NULL : precisio_get_numbers(part->result, path, NULL);
            sums s = {0};
            for (size_t j = 0; j < p; j++) {
                add_point(&s, x[j], y ? y[j] : 0);
            }
            correlations[k] = correlation_of(s, (double)p);
        }
        *correlations = compare_edges(whole, failed ? NULL : &part->fit.graphs[g], g, p,
                                      b->numbers + 1 + g * b->pairs);
    }
}

/* Bridges are between the whole table's modules. */
static precisio_status analyse(const precisio_value *whole, prc_analysis *part)
{
    precisio_status status;
    prc_graph all;
    size_t p;
    const double *modules = precisio_get_numbers(whole, "nodes/module", &p);
    PRC_TRY(prc_analysis_prepare(part));
    PRC_TRY(prc_analysis_fit(part));
    PRC_TRY(prc_analysis_find_structure(part));
    for (size_t j = 0; part->modules.label && j < p; j++) {
        part->modules.label[j] = (int)modules[j] - 1;
    }
    PRC_TRY(prc_graph_union(part->context, part->pool, part->dataset.group_count, part->fit.graphs,
                            &all));
    status = prc_analysis_add_nodes(part, &all);
done:
    return status;
}

static bool go_on(void *user, const char *stage, double fraction, double seconds_left)
{
    const runner *r = user;
    (void)stage, (void)fraction, (void)seconds_left;
    return prc_progress(r->outer, r->fraction) == PRECISIO_OK;
}

/* A subsample that is refused, as one with too few rows is, counts as unlike the whole. */
static precisio_status run_subsample(runner *r, const study *s, batch *b, size_t index)
{
    prc_pool pool = {0};
    prc_settings settings;
    precisio_error error = {""};
    precisio_value *result = precisio_value_new(PRECISIO_RECORD);
    precisio_value *summary = prc_result_summary(result);
    prc_context context = {&error, &(precisio_host){go_on, .user = r}, 1,
                           prc_value_add_texts(summary, "notes", 0, NULL),
                           .findings = prc_value_add_texts(summary, "findings", 0, NULL)};
    prc_analysis part = {&context, &pool, &settings, s->input, .result = result};
    precisio_status status =
        prc_settings_read(&context, PRC_STABILITY, s->options,
                          prc_value_branch(summary, "settings", PRECISIO_RECORD), &settings);
    if (status == PRECISIO_OK) {
        const uint64_t seed = prc_seed_branch((uint64_t)settings.seed, BRANCH + index);
        part.thinning = (prc_thinning){prc_size_dropped((int)(index % PRC_SIZES)), seed};
        settings.seed = (int64_t)(seed >> 11);
        settings.chains = 1;
        settings.draws = (int64_t)precisio_get_number(s->whole, "draws");
        settings.warmup = settings.draws / 2;
        status = analyse(s->whole, &part);
    }
    if (status == PRECISIO_OK || status == PRECISIO_BAD_INPUT || status == PRECISIO_FAILED) {
        compare(s->whole, &part, status != PRECISIO_OK, b, index);
        status = pool.failed || result->failed ? PRC_NO_MEMORY(r->outer) : PRECISIO_OK;
    } else {
        prc_explain(r->outer, "%s", error.message);
    }
    prc_pool_free(&pool);
    precisio_value_free(result);
    return status;
}

static precisio_status run_batch(prc_context *context, void *shared, int task)
{
    precisio_status status = PRECISIO_OK;
    const study *s = shared;
    batch *b = s->batches[task];
    for (size_t index = b->first; index < b->end && status == PRECISIO_OK; index++) {
        runner r = {context, (double)(index - b->first) / (double)(b->end - b->first)};
        status = run_subsample(&r, s, b, index);
    }
    return status;
}

bool prc_subsamples_own(const void *job, size_t size)
{
    const batch *b = job;
    return size >= sizeof *b && b->mark == JOB_MARK && b->size == size;
}

precisio_status prc_subsamples_resume(prc_context *context, void *job)
{
    batch *b = job;
    precisio_value *holder = precisio_value_new(PRECISIO_LIST);
    const precisio_value *tree = prc_value_unpack(holder, (char *)(b->numbers + count_numbers(b)));
    const precisio_status status =
        tree
            ? run_batch(
                  context,
                  &(study){precisio_get(tree, "input"), precisio_get(tree, "options"), tree, &b}, 0)
            : PRC_NO_MEMORY(context);
    b->mark = 0; /* it has run */
    precisio_value_free(holder);
    return status;
}

static void describe_whole(const prc_analysis *analysis, precisio_value *whole)
{
    const prc_posterior *posterior = analysis->fit.posteriors;
    const size_t pairs = posterior->pair_count, groups = (size_t)analysis->dataset.group_count;
    precisio_value *keys = prc_value_add_vector(whole, "keys", PRECISIO_NUMBERS, pairs, NULL);
    precisio_value *weights =
        prc_value_add_vector(whole, "weights", PRECISIO_NUMBERS, groups * pairs, NULL);
    precisio_value_add_copy(whole, "nodes", precisio_get(analysis->result, "nodes"));
    precisio_value_add_number(
        whole, "draws", PRECISIO_NUMBERS,
        fmin(fmax((double)posterior->draws / SHORTER, FEWEST_DRAWS), MOST_DRAWS));
    for (size_t pair = 0; keys && pair < pairs; pair++) {
        keys->numbers[pair] =
            (double)prc_pair_index(posterior->pairs[pair].i, posterior->pairs[pair].j);
    }
    for (size_t g = 0; weights && g < groups; g++) {
        const prc_graph *graph = &analysis->fit.graphs[g];
        for (const prc_edge *edge = graph->edges; edge < graph->edges + graph->count; edge++) {
            weights->numbers[g * pairs + edge->pair] = edge->pcor.value;
        }
    }
}

static precisio_status send_away(prc_context *context, const study *s, size_t count,
                                 precisio_job *jobs)
{
    for (size_t k = 0; k < count; k++) {
        batch *b = s->batches[k];
        prc_value_pack(s->whole, (char *)(b->numbers + count_numbers(b)));
        jobs[k] = (precisio_job){b, b->size};
    }
    precisio_status status =
        context->host->execute(context->host->user, jobs, count, context->error);
    for (size_t k = 0; k < count && status == PRECISIO_OK; k++) {
        if (s->batches[k]->mark != 0 || s->batches[k]->size != jobs[k].size) {
            status = PRC_FAIL(context, "the executor returned a job that it had not run");
        }
    }
    return status;
}

static void collect(const batch *b, prc_subsamples *all)
{
    const size_t counts = b->groups * b->pairs, each = b->groups * PRC_COMPARED;
    all->failed += b->numbers[0];
    prc_vector()->axpy(counts, 1, b->numbers + 1, all->counts);
    memcpy(all->correlations + b->first * each, b->numbers + 1 + counts,
           (b->end - b->first) * each * sizeof(double));
}

precisio_status prc_subsamples_run(const prc_analysis *analysis, prc_subsamples *subsamples)
{
    precisio_status status;
    prc_context *context = analysis->context;
    prc_pool pool = {0};
    const bool away = context->host && context->host->execute;
    const size_t total = (size_t)analysis->settings->subsamples;
    const size_t count = (size_t)fmin(away ? MOST_JOBS : context->threads, (double)total);
    const size_t groups = (size_t)analysis->dataset.group_count,
                 pairs = analysis->fit.posteriors->pair_count;
    precisio_value *whole = precisio_value_new(PRECISIO_RECORD);
    study s = {analysis->input, analysis->settings->given, whole, PRC_NEW(&pool, batch *, count)};
    precisio_job *jobs = PRC_NEW(&pool, precisio_job, count);
    *subsamples = (prc_subsamples){PRC_NEW(analysis->pool, double, total *groups *PRC_COMPARED),
                                   .counts = PRC_NEW(analysis->pool, double, groups *pairs)};
    describe_whole(analysis, whole);
    if (away) {
        precisio_value_add_copy(whole, "input", s.input);
    }
    if (away && s.options) {
        precisio_value_add_copy(whole, "options", s.options);
    }
    PRC_TRY(!whole || whole->failed || pool.failed ? PRC_NO_MEMORY(context)
                                                   : PRC_CHECK(context, analysis->pool));
    const size_t packed = away ? prc_value_pack(whole, NULL) / sizeof(double) + 1 : 0;
    PRC_TRY(prc_check_memory(context,
                             sizeof(double) * (double)count * (double)(packed + groups * pairs),
                             "use fewer rows or variables"));
    for (size_t k = 0; k < count; k++) {
        batch head = {JOB_MARK, 0, total * k / count, total * (k + 1) / count, groups, pairs};
        head.size = sizeof head + (count_numbers(&head) + packed) * sizeof(double);
        s.batches[k] = (batch *)PRC_NEW(&pool, char, head.size);
        PRC_TRY(PRC_CHECK(context, &pool));
        *s.batches[k] = head;
    }
    prc_stage(context, "analysing subsamples");
    PRC_TRY(away ? send_away(context, &s, count, jobs)
                 : prc_parallel(context, (int)count, run_batch, &s, 0, 1));
    for (size_t k = 0; k < count; k++) {
        collect(s.batches[k], subsamples);
    }
done:
    precisio_value_free(whole);
    prc_pool_free(&pool);
    return status;
}
