/* The test is exact because the real labels get one short chain of just the kind that each shuffle
 * gets: whether such a chain has converged affects only the power. */
#include "compare/calibrate.h"

#include <math.h>

#include "base/threads.h"
#include "compare/deck.h"

/* A chain runs for three times its warm-up. */
enum { USUAL_WARMUP = 50, LEAST_WARMUP = 20, USUAL_LIMIT = 99, MAX_BATCH = 64 };

/* Besag and Clifford (1991) stop once this many shuffles have reached the real statistic. */
enum { ENOUGH = 10 };

/* groups * p^3 up to which the usual limit holds, and the bytes that a batch should stay within */
static const double USUAL_WORK = 6e6, BATCH_BYTES = 256e6;

/* Keeps the shuffles' streams apart from those of the posterior's chains. */
static const uint64_t SHUFFLE_BRANCH = UINT64_C(1) << 32;

typedef struct shuffler {
    prc_dataset deck;
    const prc_target *target;
    int limit, enough, warmup;
    size_t contrasts, chain_size;
    double *probabilities;
    int runs;    /* read so far; run 0 has the real labels */
    double real; /* its statistic */
    int reached;
    prc_calibration *calibration;
} shuffler;

static double affordable_share(int p, int groups)
{
    return fmin(1, USUAL_WORK / (groups * pow(p, 3)));
}

/* Chains are shortened only well after the shuffles can get no fewer. */
static int warmup_for(int p, int groups)
{
    return (int)fmax(USUAL_WARMUP * fmin(1, 30 * affordable_share(p, groups)), LEAST_WARMUP);
}

int prc_shuffle_limit(int p, int groups, double fdr)
{
    const double affordable = 10 * floor((USUAL_LIMIT + 1) * affordable_share(p, groups) / 10) - 1;
    const double needed = ceil(2 / fmin(fdr, 0.1)) - 1;
    return (int)fmax(affordable, needed);
}

static int level_of(double probability)
{
    return (int)(probability * PRC_LEVELS + 0.5);
}

typedef struct batch {
    const shuffler *shuffler;
    prc_pool pools[MAX_BATCH];
    prc_chain *chains[MAX_BATCH];
} batch;

/* With many rows, dealing and preparing them takes longer than the chain. */
static precisio_status new_run(prc_context *context, void *shared, int index)
{
    precisio_status status;
    batch *b = shared;
    const shuffler *s = b->shuffler;
    const int run = s->runs + index;
    prc_pool rows = {0};
    prc_target target = *s->target;
    prc_group groups[PRECISIO_MAX_GROUPS];
    target.seed = prc_seed_branch(target.seed, SHUFFLE_BRANCH + (uint64_t)run);
    if (run > 0) {
        prc_random random;
        prc_random_seed(&random, prc_seed_branch(target.seed, SHUFFLE_BRANCH));
        PRC_TRY(prc_dataset_shuffle(context, &rows, &s->deck, &random, groups));
        target.groups = groups;
    }
    PRC_TRY(prc_chain_new(context, &b->pools[index], &target, 1, s->warmup, &b->chains[index]));
    b->chains[index]->stop = 3 * s->warmup;
done:
    prc_pool_free(&rows);
    return status;
}

/* The statistic sums squared probabilities. In a plain sum, one sure difference would drown in the
 * noise of thousands of faint ones. */
static void read_run(shuffler *s, prc_chain *chain)
{
    double statistic = 0;
    prc_joint_probabilities(1, &chain, s->probabilities, NULL);
    for (size_t k = 0; k < s->contrasts; k++) {
        statistic += s->probabilities[k] * s->probabilities[k];
        s->calibration->counts[level_of(s->probabilities[k])] += s->runs > 0;
    }
    if (s->runs++ == 0) {
        s->real = statistic;
    } else {
        s->reached += statistic >= s->real;
    }
    s->chain_size = chain->size;
}

static bool finished(const shuffler *s)
{
    return s->runs > s->limit || s->reached == s->enough;
}

/* As many runs as are sure to be needed, rounded up to fill the threads. Runs are read in order and
 * those past the finish are ignored, so the size of a batch never shows in the result. */
static int batch_size(const shuffler *s, int threads)
{
    const double fitting = s->chain_size ? BATCH_BYTES / (double)s->chain_size : 2;
    const int wanted = (int)fmax(1, fmin(s->enough - s->reached, fitting));
    const int size = (wanted + threads - 1) / threads * threads;
    return (int)fmin(fmin(size, MAX_BATCH), s->limit + 1 - s->runs);
}

static precisio_status run_batch(prc_context *context, shuffler *s)
{
    precisio_status status;
    batch b = {.shuffler = s};
    const int size = batch_size(s, context->threads > 1 ? context->threads : 1);
    const double total = s->limit + 1;
    PRC_TRY(prc_parallel(context, size, new_run, &b, s->runs / total, s->runs / total));
    PRC_TRY(prc_chains_run(context, s->target->model, size, b.chains, s->runs / total,
                           (s->runs + size) / total));
    for (int k = 0; k < size && !finished(s); k++) {
        read_run(s, b.chains[k]);
    }
done:
    for (int k = 0; k < size; k++) {
        prc_pool_free(&b.pools[k]);
    }
    return status;
}

precisio_status prc_calibrate(prc_context *context, const prc_dataset *dataset,
                              const prc_target *target, int limit, prc_calibration *calibration)
{
    *calibration = (prc_calibration){.p_value = NAN};
    if (limit == 0) {
        return PRECISIO_OK;
    }
    precisio_status status;
    prc_pool pool = {0};
    /* With few shuffles, stop as soon as a p-value of 0.1 is out of reach. */
    const int enough = limit / 10 + 2;
    shuffler s = {.target = target,
                  .limit = limit,
                  .enough = enough < ENOUGH ? enough : ENOUGH,
                  .warmup = warmup_for(dataset->p, dataset->group_count),
                  .contrasts = prc_contrast_count(dataset->p, dataset->group_count),
                  .calibration = calibration};
    s.probabilities = PRC_NEW(&pool, double, s.contrasts);
    PRC_TRY(PRC_CHECK(context, &pool));
    PRC_TRY(prc_deck_make(context, &pool, dataset, &s.deck));
    prc_stage(context, "shuffling the groups");
    while (!finished(&s)) {
        PRC_TRY(run_batch(context, &s));
    }
    calibration->shuffles = s.runs - 1;
    calibration->p_value = s.reached == s.enough ? (double)s.reached / calibration->shuffles
                                                 : (s.reached + 1.0) / (limit + 1);
done:
    prc_pool_free(&pool);
    return status;
}

/* Each estimate of the false discoveries has a blind spot, so the larger counts. The posterior's
 * trusts the Gaussian model. The shuffles' misses that real differences make the prior expect more.
 * No q-value is below the global p-value, which bounds the chance of any discovery under the null.
 */
void prc_q_values(const prc_calibration *calibration, size_t count, const double *probabilities,
                  double *q_values)
{
    double real[PRC_LEVELS + 1] = {0}, doubt[PRC_LEVELS + 1] = {0}, rates[PRC_LEVELS + 1];
    for (size_t k = 0; k < count; k++) {
        real[level_of(probabilities[k])]++;
        doubt[level_of(probabilities[k])] += 1 - probabilities[k];
    }
    double found = 0, by_posterior = 0, by_shuffles = 0;
    for (int level = PRC_LEVELS; level >= 0; level--) {
        found += real[level];
        by_posterior += doubt[level];
        by_shuffles += calibration->counts[level] / fmax(calibration->shuffles, 1);
        rates[level] =
            level > PRC_LEVELS / 2 && found > 0 ? fmax(by_posterior, by_shuffles) / found : 1;
    }
    for (int level = 1; level <= PRC_LEVELS; level++) {
        rates[level] = fmin(rates[level], rates[level - 1]);
    }
    for (size_t k = 0; k < count; k++) {
        q_values[k] = fmax(rates[level_of(probabilities[k])], calibration->p_value);
    }
}
