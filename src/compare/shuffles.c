#include "compare/shuffles.h"

#include <math.h>
#include <string.h>

#include "base/threads.h"
#include "compare/bundle_moments.h"
#include "compare/trend.h"

/* The first shuffles only measure each edge's mean and spread, and count in no test. Besag and
 * Clifford (1991) stop once ENOUGH of the others have reached the real statistic. */
enum { MEASURING = 48, ENOUGH = 20, FIRST_BATCH = 32, MOST_BATCH = 256 };

/* The default limit is what this many multiply-adds buy, within these; and the most below so many
 * variables. A cell's dealing counts for as much as DEALING of them. */
enum { LEAST_LIMIT = 199, USUAL_LIMIT = 999, FEW_VARIABLES = 50, DEALING = 100 };
static const double AFFORDABLE = 1e10;

/* A statistic is the log Bayes factor of "a few pairs differ". An edge does so at these odds, and
 * all other pairs together as often as half as many edges as there are variables; a difference has
 * this many times the variance of its estimate. Pairs that add less than the last are passed over.
 */
static const double EDGE_ODDS = 0.1, SIGNAL = 6, NEGLIGIBLE = 1e-3;

/* A long table's test shuffles so many bundles, and has nearly the power that its rows would give.
 * A wide table's has fewer, since each adds noise to the screen of its pairs. */
enum { LONG_BUNDLES = 128, WIDE_BUNDLES = 20 };

/* Keeps the shuffles' streams apart from those of the posterior's chains. */
static const uint64_t SHUFFLE_BRANCH = UINT64_C(1) << 32;

typedef struct shuffler {
    const prc_dealer *dealer;
    const prc_shuffle_request *request;
    prc_shuffling *out;
    int p, groups, edges;
    prc_bundles bundles;        /* that the tests shuffle; the measuring runs take single units */
    prc_bundle_moments moments; /* of those, in a long table */
    double weights[PRECISIO_MAX_GROUPS], total_weight;
    double *means;                /* of each group's z of each edge, under shuffling */
    double shrinkage;             /* of a chi-squared, in the exponent of its Bayes factor */
    double edge_odds, other_odds; /* as logs, with the Bayes factor's constant */
    /* The batch that is running. Run 0 has the real labels. */
    int first, count, tasks;
    size_t width;
    double *results;
    bool measuring;
} shuffler;

typedef struct workspace {
    prc_deal deal;
    prc_trend trend;
    double *z, *errors, *units, *products; /* `z` and the last for each group */
    double *square;
} workspace;

int prc_shuffle_limit(const prc_dataset *dataset, double level)
{
    const double p = dataset->p;
    const double others = dataset->wide ? 0 : p / 2; /* pairs of each variable that are surveyed */
    const double work =
        dataset->table_rows * p * (others + DEALING) + DEALING * p * others * dataset->group_count;
    const double affordable =
        p < FEW_VARIABLES ? USUAL_LIMIT : 100 * floor(AFFORDABLE / work / 100) - 1;
    return (int)fmax(fmin(affordable, USUAL_LIMIT), fmax(LEAST_LIMIT, ceil(2 / level) - 1));
}

/* The sum of squares about the groups' mean: chi-squared, were the values Fisher's z of independent
 * normal rows. The groups' values are `stride` apart, as are the `means` to take from them, unless
 * NULL. */
static double spread_of(const shuffler *s, const double *values, const double *means, size_t stride)
{
    double sum = 0, all = 0;
    for (int g = 0; g < s->groups; g++) {
        const double x = values[g * stride] - (means ? means[g * stride] : 0);
        sum += s->weights[g] * x;
        all += s->weights[g] * x * x;
    }
    return all - sum * sum / s->total_weight;
}

static double term_of(double log_odds)
{
    return log_odds > 30 ? log_odds : log1p(exp(log_odds));
}

/* Writes over the first group's products the spread of each pair that is no edge. Returns the mean.
 */
static double survey_others(const shuffler *s, const workspace *w)
{
    const prc_local *local = &s->out->local;
    const size_t others = local->pair_count - s->edges;
    double sum = 0;
    for (size_t e = (size_t)s->edges; e < local->pair_count; e++) {
        sum += w->products[e] = spread_of(s, w->products + e, NULL, local->pair_count);
    }
    return others > 0 ? sum / (double)others : s->groups - 1;
}

static void add_others(const shuffler *s, size_t count, const double *spreads, double shrinkage,
                       double *statistics)
{
    const double gain = shrinkage / s->out->other_inflation;
    const double least = fmax((log(NEGLIGIBLE) - s->other_odds) / gain, 0);
    for (size_t e = 0; e < count; e++) {
        if (spreads[e] > least) {
            statistics[PRC_TEST_STRUCTURE] += term_of(s->other_odds + gain * spreads[e]);
        }
    }
}

/* A weak factor that loads differently in the groups makes all pairs differ a little. So where
 * factors are a nuisance, a pair counts as far as it stands out from the others' mean spread. */
static double shrinkage_among(const shuffler *s, double others)
{
    const double nuisance = s->dealer->latent ? s->dealer->dataset->groups->hidden.nuisance : 0;
    const double background = others / (s->groups - 1) / s->out->other_inflation;
    return s->shrinkage / pow(fmax(background, NEGLIGIBLE), nuisance);
}

/* An edge whose sign changes cancels in all rows together, so no regression holds it. It shows as a
 * plain correlation that differs by more than its mean does from zero. */
static void add_reversals(const shuffler *s, const workspace *w, double *statistics)
{
    const prc_local *local = &s->out->local;
    const size_t pairs = local->pair_count;
    double usual = 0;
    for (size_t g = 0; g < (size_t)s->groups; g++) {
        prc_local_multiply(local, w->deal.rows[g], w->deal.tables[g], w->square,
                           w->products + g * pairs);
    }
    for (size_t e = 0; e < pairs; e++) {
        double z[PRECISIO_MAX_GROUPS], sum = 0;
        for (size_t g = 0; g < (size_t)s->groups; g++) {
            z[g] = prc_nearly_fisher(w->products[g * pairs + e]);
            sum += s->weights[g] * z[g];
        }
        const double spread = spread_of(s, z, NULL, 1);
        usual += spread / (double)pairs;
        w->products[e] = spread - sum * sum / s->total_weight;
    }
    add_others(s, pairs, w->products, shrinkage_among(s, usual), statistics);
}

static void add_edges(const shuffler *s, const double *z, double shrinkage, double *statistics)
{
    const prc_local_edge *edges = s->out->local.edges;
    double strengths[PRECISIO_MAX_GROUPS] = {0};
    for (int e = 0; e < s->edges; e++) {
        const double spread =
            spread_of(s, z + e, s->means + e, (size_t)s->edges) / s->out->inflations[e];
        statistics[PRC_TEST_STRUCTURE] += term_of(s->edge_odds + shrinkage * spread);
        for (size_t g = 0; g < (size_t)s->groups; g++) {
            strengths[g] += edges[e].sign * (z[g * s->edges + e] - s->means[g * s->edges + e]);
        }
    }
    statistics[PRC_TEST_STRENGTH] = spread_of(s, strengths, NULL, 1) / fmax(s->edges, 1);
}

static void measure_groups(const shuffler *s, prc_random *random, workspace *w)
{
    const prc_local *local = &s->out->local;
    if (s->moments.products && !s->measuring) {
        prc_bundle_moments_deal(&s->moments, random, &w->deal);
    } else {
        prc_dealer_deal(s->dealer, s->measuring ? &s->dealer->singles : &s->bundles, random,
                        &w->deal);
    }
    for (size_t g = 0; g < (size_t)s->groups; g++) {
        const int rows = w->deal.rows[g];
        prc_local_regress(local, rows, w->deal.tables[g], w->z + g * s->edges, w->errors, w->units);
        prc_local_multiply(local, rows, w->errors, w->square, w->products + g * local->pair_count);
    }
}

/* A slope is weighed as two groups of half the rows, a standard deviation to either side. */
static void measure_trend(const shuffler *s, prc_random *random, workspace *w)
{
    const size_t pairs = s->out->local.pair_count, edges = (size_t)s->edges;
    double *slopes = w->products + pairs;
    prc_trend_measure(&w->trend, random, slopes);
    for (size_t e = 0; e < pairs; e++) {
        w->products[e] = -slopes[e];
    }
    memcpy(w->z, w->products, edges * sizeof *w->z);
    memcpy(w->z + edges, slopes, edges * sizeof *w->z);
    if (!random) {
        memcpy(s->out->slopes, slopes, pairs * sizeof *slopes);
    }
}

/* A measuring run gives every z and the other pairs' mean spread; any other, its statistics. */
static void run_once(const shuffler *s, int run, workspace *w, double *result)
{
    const prc_local *local = &s->out->local;
    prc_random random;
    prc_random_seed(&random,
                    prc_seed_branch(s->request->seed, SHUFFLE_BRANCH * (1 + s->measuring) + run));
    (s->request->scores ? measure_trend
                        : measure_groups)(s, s->measuring || run > 0 ? &random : NULL, w);
    const double others = survey_others(s, w);
    if (s->measuring) {
        *result = others;
        memcpy(result + 1, w->z, (s->width - 1) * sizeof *result);
        return;
    }
    const double shrinkage = shrinkage_among(s, others);
    result[PRC_TEST_STRUCTURE] = 0;
    add_others(s, local->pair_count - s->edges, w->products + s->edges, shrinkage, result);
    add_edges(s, w->z, shrinkage, result);
    if (!s->request->scores) {
        add_reversals(s, w, result);
    }
}

static precisio_status run_task(prc_context *context, void *shared, int task)
{
    precisio_status status;
    const shuffler *s = shared;
    prc_pool pool = {0};
    workspace w = {.z = PRC_NEW(&pool, double, (size_t)s->groups * s->edges),
                   .products = PRC_NEW(&pool, double, s->groups * s->out->local.pair_count)};
    if (s->request->scores) {
        w.trend = prc_trend_new(&pool, s->dealer, &s->out->local, s->request->scores);
    } else {
        w.errors = PRC_NEW(&pool, double, (size_t)s->dealer->rows * s->p);
        w.units = PRC_NEW(&pool, double, s->p);
        w.square = s->dealer->dataset->wide ? NULL : PRC_NEW(&pool, double, prc_square(s->p));
        prc_deal_new(&pool, s->dealer, &w.deal);
    }
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int k = task; k < s->count; k += s->tasks) {
        run_once(s, s->first + k, &w, s->results + k * s->width);
        PRC_TRY(prc_progress(context, (double)k / s->count));
    }
done:
    prc_pool_free(&pool);
    return status;
}

/* Each run has its own stream, so the number of tasks never shows in the result. */
static precisio_status run_batch(prc_context *context, shuffler *s, int first, int count)
{
    const double total = MEASURING + s->request->limit + 1,
                 done = s->measuring ? 0 : MEASURING + first;
    s->first = first;
    s->count = count;
    s->tasks = context->threads < 1 ? 1 : context->threads < count ? context->threads : count;
    return prc_parallel(context, s->tasks, run_task, s, done / total, (done + count) / total);
}

/* An edge's own spread is measured roughly, so it counts equally with the mean of all. */
static precisio_status measure(prc_context *context, prc_pool *scratch, shuffler *s)
{
    precisio_status status;
    prc_shuffling *out = s->out;
    const double least = 1e-6, freedom = s->groups - 1;
    double usual = 0, others = 0;
    s->measuring = true;
    s->width = 1 + (size_t)s->groups * s->edges;
    s->results = PRC_NEW(scratch, double, MEASURING * s->width);
    s->means = PRC_NEW(scratch, double, s->width);
    PRC_TRY(PRC_CHECK(context, scratch));
    PRC_TRY(run_batch(context, s, 0, MEASURING));
    for (const double *run = s->results; run < s->results + MEASURING * s->width; run += s->width) {
        others += *run / MEASURING / freedom;
        for (size_t k = 1; k < s->width; k++) {
            s->means[k - 1] += run[k] / MEASURING;
        }
    }
    for (int e = 0; e < s->edges; e++) {
        for (size_t k = 0; k < MEASURING; k++) {
            out->inflations[e] +=
                spread_of(s, s->results + k * s->width + 1 + e, s->means + e, (size_t)s->edges) /
                (MEASURING - 1) / freedom;
        }
        usual += out->inflations[e] / s->edges;
    }
    for (int e = 0; e < s->edges; e++) {
        out->inflations[e] = fmax((out->inflations[e] + usual) / 2, least);
    }
    out->other_inflation = fmax(others, least);
    s->measuring = false;
done:
    return status;
}

static precisio_status test(prc_context *context, prc_pool *scratch, shuffler *s)
{
    precisio_status status;
    prc_shuffling *out = s->out;
    const int limit = s->request->limit;
    const double rounding = 1e-9; /* a deal that equals the real one must count as reaching it */
    int reached[PRC_NETWORK_TESTS] = {0}, runs = 0;
    s->width = PRC_NETWORK_TESTS;
    s->results = PRC_NEW(scratch, double, MOST_BATCH * s->width);
    PRC_TRY(PRC_CHECK(context, scratch));
    while (runs <= limit && reached[PRC_TEST_STRUCTURE] < ENOUGH) {
        PRC_TRY(run_batch(context, s, runs,
                          (int)fmin(fmin(runs + FIRST_BATCH, MOST_BATCH), limit + 1 - runs)));
        for (int k = 0; k < s->count && reached[PRC_TEST_STRUCTURE] < ENOUGH; k++, runs++) {
            for (int t = 0; t < PRC_NETWORK_TESTS; t++) {
                const double value = s->results[k * s->width + t];
                out->tests[t].value = runs == 0 ? value : out->tests[t].value;
                reached[t] += runs > 0 && value >= out->tests[t].value * (1 - rounding);
            }
        }
    }
    out->shuffles = runs - 1;
    for (int t = 0; t < PRC_NETWORK_TESTS; t++) {
        out->tests[t].p_value = t == PRC_TEST_STRUCTURE && reached[t] == ENOUGH
                                    ? (double)ENOUGH / out->shuffles
                                    : (reached[t] + 1.0) / runs;
    }
done:
    return status;
}

static void set_priors(shuffler *s)
{
    const prc_dataset *dataset = s->dealer->dataset;
    const double neighbours = 2.0 * s->edges / s->p, freedom = s->groups - 1;
    const double signal = 1 + (SIGNAL - 1) / freedom; /* among many groups, most are alike */
    const double constant = -freedom / 2 * log1p(signal);
    for (int g = 0; g < s->groups; g++) {
        const double rows =
            s->request->scores ? dataset->groups->freedom / 2 : dataset->groups[g].freedom;
        s->total_weight += s->weights[g] = fmax(rows - neighbours - 1, 1);
    }
    s->out->slope_variance = 1 / s->total_weight;
    s->shrinkage = signal / (1 + signal) / 2;
    s->edge_odds = constant + log(EDGE_ODDS);
    s->other_odds = constant + log(EDGE_ODDS / s->p);
}

/* A table that is neither long nor wide has its single units shuffled. */
static precisio_status choose_bundles(prc_context *context, prc_pool *pool, shuffler *s)
{
    precisio_status status;
    const prc_dealer *dealer = s->dealer;
    const bool wide = dealer->dataset->wide;
    prc_random random;
    prc_random_seed(&random, prc_seed_branch(s->request->seed, SHUFFLE_BRANCH - 1));
    PRC_TRY(prc_bundles_new(context, pool, &dealer->units, wide ? WIDE_BUNDLES : LONG_BUNDLES,
                            &random, &s->bundles));
    if (prc_bundle_moments_suit(dealer, &s->bundles)) {
        status = prc_bundle_moments_new(context, pool, dealer, &s->bundles, &random, &s->moments);
    } else if (!wide) {
        s->bundles = dealer->singles;
    }
done:
    return status;
}

static precisio_status shuffle_deals(prc_context *context, prc_pool *pool, const prc_dealer *dealer,
                                     const prc_shuffle_request *request, prc_shuffling *shuffling)
{
    precisio_status status;
    prc_pool scratch = {0};
    shuffler s = {dealer, request, shuffling, dealer->dataset->p,
                  .groups = request->scores ? 2 : dealer->dataset->group_count};
    *shuffling = (prc_shuffling){.paired = dealer->paired, .other_inflation = 1};
    if (!request->scores) {
        PRC_TRY(choose_bundles(context, &scratch, &s));
    }
    PRC_TRY(prc_local_new(context, pool, dealer, &s.bundles, &shuffling->local));
    s.edges = shuffling->local.edge_count;
    shuffling->slopes = PRC_NEW(pool, double, request->scores ? shuffling->local.pair_count : 0);
    shuffling->inflations = PRC_NEW(pool, double, s.edges);
    PRC_TRY(PRC_CHECK(context, pool));
    set_priors(&s);
    PRC_TRY(measure(context, &scratch, &s));
    status = test(context, &scratch, &s);
done:
    prc_pool_free(&scratch);
    return status;
}

precisio_status prc_shuffle(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                            const prc_posterior *posteriors, const prc_shuffle_request *request,
                            prc_shuffling *shuffling)
{
    precisio_status status;
    prc_pool scratch = {0};
    prc_dealer dealer;
    prc_shuffling exact;
    prc_stage(context, "shuffling the observed rows");
    PRC_TRY(prc_dealer_as_observed(context, &scratch, dataset, &dealer));
    PRC_TRY(shuffle_deals(context, &scratch, &dealer, request, &exact));
    prc_stage(context, "shuffling the latent rows");
    PRC_TRY(prc_dealer_new(context, &scratch, dataset, posteriors, request->seed, &dealer));
    PRC_TRY(shuffle_deals(context, pool, &dealer, request, shuffling));
    if (exact.tests[PRC_TEST_STRUCTURE].p_value > shuffling->tests[PRC_TEST_STRUCTURE].p_value) {
        shuffling->shuffles = exact.shuffles;
    }
    for (int t = 0; t < PRC_NETWORK_TESTS; t++) {
        if (exact.tests[t].p_value > shuffling->tests[t].p_value) {
            shuffling->tests[t] = exact.tests[t];
        }
    }
done:
    prc_pool_free(&scratch);
    return status;
}

double prc_shuffling_inflation(const prc_shuffling *shuffling, prc_pair ends)
{
    const int edge = prc_local_find(&shuffling->local, ends);
    return edge >= 0 ? shuffling->inflations[edge] : shuffling->other_inflation;
}
