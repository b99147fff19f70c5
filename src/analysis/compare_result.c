/* A comparison as the user sees it: the table of differences, each edge's status, and findings. */
#include <math.h>
#include <stdlib.h>

#include "analysis/compare.h"

/* An edge is the same in all groups if a difference is at most this likely, and if its absence from
 * one group would have stood out by this many standard errors. */
static const double SAME_PROBABILITY = 0.1, SAME_ERRORS = 2;

static const char *const DIFFERS = "differs", *const SAME = "same", *const UNDECIDED = "undecided";

typedef struct difference {
    int source, target, a, b;
    double pcor_a, pcor_b, lower, upper, probability, q_value;
} difference;

typedef struct writer {
    prc_analysis *analysis;
    const prc_verdict *verdict;
    difference *rows;
    size_t count;
    double *draws, *other_draws;
    size_t differing, same, undecided; /* edges */
} writer;

static double estimated_pcor(const writer *w, int group, int i, int j)
{
    const int p = w->analysis->dataset.p;
    const double *k = w->verdict->comparison.precision + group * prc_square(p);
    return k[i * p + j] == 0 ? 0 : -k[i * p + j] / sqrt(k[i * p + i] * k[j * p + j]);
}

static int draw_count(const prc_posterior *posterior)
{
    return posterior->chains * posterior->kept;
}

/* Separate posteriors may have kept unequal numbers of draws, but then any pairing will do. */
static void describe_difference(const writer *w, size_t contrast, difference *d)
{
    const prc_posterior *one = &w->analysis->posteriors[d->a],
                        *two = &w->analysis->posteriors[d->b];
    const int count = draw_count(one), other_count = draw_count(two);
    int agreeing = 0;
    d->pcor_a = estimated_pcor(w, d->a, d->source, d->target);
    d->pcor_b = estimated_pcor(w, d->b, d->source, d->target);
    prc_posterior_pair(one, d->source, d->target, w->draws);
    prc_posterior_pair(two, d->source, d->target, w->other_draws);
    for (int k = 0; k < count; k++) {
        w->draws[k] -= w->other_draws[k % other_count];
        agreeing += w->draws[k] * (d->pcor_a - d->pcor_b) > 0;
    }
    prc_interval(count, w->draws, &d->lower, &d->upper);
    const bool joint = w->verdict->probabilities != NULL;
    d->probability = joint ? w->verdict->probabilities[contrast] : (double)agreeing / count;
    d->q_value = joint ? w->verdict->q_values[contrast] : NAN;
}

/* Returns whether any groups differ in this pair of variables. */
static bool collect_differences(writer *w, int i, int j)
{
    const int groups = w->analysis->dataset.group_count;
    const size_t before = w->count;
    for (int b = 1; b < groups; b++) {
        for (int a = 0; a < b; a++) {
            const size_t contrast = prc_contrast_index(prc_pair_index(i, j), groups, a, b);
            if (w->verdict->comparison.declared[contrast]) {
                difference *d = &w->rows[w->count++];
                *d = (difference){.source = j, .target = i, .a = a, .b = b};
                describe_difference(w, contrast, d);
            }
        }
    }
    return w->count > before;
}

/* Separate posteriors give no probability of a tie, so there no two means may be far apart. */
static bool seems_tied(const writer *w, int i, int j)
{
    if (w->verdict->pair_probabilities) {
        return w->verdict->pair_probabilities[prc_pair_index(i, j)] <= SAME_PROBABILITY;
    }
    const prc_posterior *first = w->analysis->posteriors;
    const int at = i * first->p + j;
    for (const prc_posterior *b = first; b < first + w->analysis->dataset.group_count; b++) {
        for (const prc_posterior *a = first; a < b; a++) {
            const double error = hypot(a->pcor_sd[at], b->pcor_sd[at]);
            if (fabs(a->pcor[at] - b->pcor[at]) > SAME_ERRORS * error) {
                return false;
            }
        }
    }
    return true;
}

/* Few rows rarely show a difference, and that is no evidence of sameness. The error is that of
 * Fisher's z, between the smallest group and the rest. */
static bool is_same(const writer *w, int i, int j)
{
    const prc_dataset *dataset = &w->analysis->dataset;
    double smallest = INFINITY, total = 0;
    for (int c = 0; c < dataset->group_count; c++) {
        smallest = fmin(smallest, dataset->groups[c].n);
        total += dataset->groups[c].n;
    }
    const double error = sqrt(1 / fmax(smallest - 2, 1) + 1 / fmax(total - smallest - 2, 1));
    return seems_tied(w, i, j) && atanh(fabs(estimated_pcor(w, 0, i, j))) >= SAME_ERRORS * error;
}

static const char *judge_pair(writer *w, int i, int j)
{
    if (collect_differences(w, i, j)) {
        w->differing++;
        return DIFFERS;
    }
    if (estimated_pcor(w, 0, i, j) == 0) { /* tied, so an edge in no group */
        return UNDECIDED;
    }
    const bool same = is_same(w, i, j);
    w->same += same;
    w->undecided += !same;
    return same ? SAME : UNDECIDED;
}

/* The surest first, then the largest. */
static int by_clarity(const void *left, const void *right)
{
    const difference *x = left, *y = right;
    const double keys[] = {y->probability - x->probability,
                           fabs(y->pcor_a - y->pcor_b) - fabs(x->pcor_a - x->pcor_b),
                           x->source - y->source,
                           x->target - y->target,
                           x->a - y->a,
                           x->b - y->b};
    for (size_t k = 0; k < sizeof keys / sizeof *keys; k++) {
        if (keys[k] != 0) {
            return keys[k] > 0 ? 1 : -1;
        }
    }
    return 0;
}

static void add_table(const writer *w)
{
    static const char *const TEXTS[] = {"source", "target", "group_a", "group_b"};
    static const char *const NUMBERS[] = {"pcor_a", "pcor_b",      "lower",
                                          "upper",  "probability", "q_value"};
    enum {
        TEXT_COUNT = sizeof TEXTS / sizeof *TEXTS,
        NUMBER_COUNT = sizeof NUMBERS / sizeof *NUMBERS
    };
    const prc_dataset *dataset = &w->analysis->dataset;
    precisio_value *table = prc_value_branch(w->analysis->result, "differences", PRECISIO_TABLE);
    for (int k = 0; k < TEXT_COUNT; k++) {
        precisio_value *column = prc_table_column(table, TEXTS[k], PRECISIO_TEXTS);
        for (const difference *d = w->rows; d < w->rows + w->count; d++) {
            const char *texts[] = {dataset->names[d->source], dataset->names[d->target],
                                   dataset->labels[d->a], dataset->labels[d->b]};
            prc_value_append_text(column, texts[k]);
        }
    }
    for (int k = 0; k < NUMBER_COUNT; k++) {
        precisio_value *column = prc_table_column(table, NUMBERS[k], PRECISIO_NUMBERS);
        for (const difference *d = w->rows; d < w->rows + w->count; d++) {
            const double numbers[] = {d->pcor_a, d->pcor_b,      d->lower,
                                      d->upper,  d->probability, d->q_value};
            prc_value_append_number(column, numbers[k]);
        }
    }
}

static void add_findings(const writer *w)
{
    prc_context *context = w->analysis->context;
    const prc_dataset *dataset = &w->analysis->dataset;
    const double fdr = w->analysis->settings->fdr;
    const char *differ = w->differing == 1 ? "edge differs" : "edges differ";
    if (w->differing > 0 && w->verdict->q_values) {
        prc_finding(context, "%zu %s between groups, at a false discovery rate of %g%%.",
                    w->differing, differ, 100 * fdr);
    } else if (w->differing > 0) {
        prc_finding(context, "%zu %s between the groups' estimates.", w->differing, differ);
    } else if (w->verdict->p_value <= fdr) {
        prc_finding(context, "No single edge differs at a false discovery rate of %g%%.",
                    100 * fdr);
    }
    if (w->differing > 0) {
        const difference *d = w->rows;
        prc_finding(context,
                    "The clearest difference is between %s and %s: their partial correlation is "
                    "%.2f in %s and %.2f in %s.",
                    dataset->names[d->source], dataset->names[d->target], d->pcor_a,
                    dataset->labels[d->a], d->pcor_b, dataset->labels[d->b]);
    }
    if (w->same == 0 && w->undecided > 0) {
        prc_finding(context,
                    "%zu %s undecided: the data cannot tell whether the groups differ there.",
                    w->undecided, w->undecided == 1 ? "edge is" : "edges are");
    } else if (w->same > 0) {
        prc_finding(context, "%zu %s the same in all groups, and %zu %s undecided.", w->same,
                    w->same == 1 ? "edge is" : "edges are", w->undecided,
                    w->undecided == 1 ? "is" : "are");
    }
}

precisio_status prc_analysis_add_verdict(prc_analysis *analysis, const prc_verdict *verdict,
                                         prc_graph *graphs)
{
    precisio_status status;
    prc_pool *pool = analysis->pool;
    const int p = analysis->dataset.p, groups = analysis->dataset.group_count;
    const char **statuses = PRC_NEW(pool, const char *, prc_pair_count(p));
    size_t declared = 0;
    int most_draws = 0;
    for (size_t k = 0; k < prc_contrast_count(p, groups); k++) {
        declared += verdict->comparison.declared[k];
    }
    for (int c = 0; c < groups; c++) {
        most_draws = (int)fmax(most_draws, draw_count(&analysis->posteriors[c]));
        graphs[c] = (prc_graph){.precision = verdict->comparison.precision + c * prc_square(p),
                                .posterior = &analysis->posteriors[c],
                                .status = statuses};
    }
    writer w = {.analysis = analysis,
                .verdict = verdict,
                .rows = PRC_NEW(pool, difference, declared),
                .draws = PRC_NEW(pool, double, most_draws),
                .other_draws = PRC_NEW(pool, double, most_draws)};
    PRC_TRY(PRC_CHECK(analysis->context, pool));
    for (int i = 1; i < p; i++) {
        PRC_TRY(prc_progress(analysis->context, 1));
        for (int j = 0; j < i; j++) {
            statuses[prc_pair_index(i, j)] = judge_pair(&w, i, j);
        }
    }
    qsort(w.rows, w.count, sizeof *w.rows, by_clarity);
    add_table(&w);
    add_findings(&w);
    if (!verdict->comparison.converged) {
        prc_finding(analysis->context, "The fit of the groups' networks did not converge.");
        prc_result_mark_unconverged(analysis->result);
    }
    precisio_value *summary = prc_result_summary(analysis->result);
    precisio_value_add_number(summary, "differences", PRECISIO_INTEGERS, (double)w.count);
    precisio_value_add_number(summary, "differing_edges", PRECISIO_INTEGERS, (double)w.differing);
    precisio_value_add_number(summary, "p_value", PRECISIO_NUMBERS, verdict->p_value);
done:
    return status;
}
