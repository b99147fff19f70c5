#include "sampler/diagnostics.h"

#include <math.h>

#include <gsl/gsl_cdf.h>

#include "base/sort.h"
#include "base/vector.h"

prc_mixing prc_mixing_worse(prc_mixing a, prc_mixing b)
{
    return (prc_mixing){fmax(a.rhat, b.rhat), fmin(a.ess, b.ess)};
}

bool prc_diagnoser_new(prc_pool *pool, int chains, int length, prc_diagnoser *diagnoser)
{
    const int all = chains * length, used = chains * (length / 2) * 2;
    *diagnoser = (prc_diagnoser){.chains = chains,
                                 .length = length,
                                 .scores = PRC_NEW(pool, double, 2 * used),
                                 .values = PRC_NEW(pool, double, used),
                                 .distances = PRC_NEW(pool, double, used),
                                 .z = PRC_NEW(pool, double, used),
                                 .means = PRC_NEW(pool, double, 2 * chains),
                                 .order = PRC_NEW(pool, int, all),
                                 .spare = PRC_NEW(pool, int, all)};
    for (int k = 0; !pool->failed && k < used; k++) { /* Blom's scores, which are antisymmetric */
        const double score = gsl_cdf_ugaussian_Pinv((1 + k / 2.0 - 0.375) / (used + 0.25));
        diagnoser->scores[k] = score;
        diagnoser->scores[2 * used - 2 - k] = -score;
    }
    return !pool->failed;
}

/* Fills `z` with the scores of the keys' ranks, ties averaged. False if all keys are equal. */
static bool normal_scores(const prc_diagnoser *d, int count, const double *keys, const int *order)
{
    for (int first = 0, end = 0; first < count; first = end) {
        do {
            end++;
        } while (end < count && keys[order[end]] == keys[order[first]]);
        for (int k = first; k < end; k++) {
            d->z[order[k]] = d->scores[first + end - 1];
        }
    }
    return keys[order[0]] != keys[order[count - 1]];
}

/* The mean variance within the half chains, and the estimate that adds the variance between. */
typedef struct variances {
    double within, total;
} variances;

/* Also centres each half chain of `z`. */
static variances split_variances(const prc_diagnoser *d)
{
    const int halves = 2 * d->chains, n = d->length / 2;
    double grand = 0, between = 0;
    for (int h = 0; h < halves; h++) {
        double *z = d->z + h * n, sum = 0;
        for (int t = 0; t < n; t++) {
            sum += z[t];
        }
        d->means[h] = sum / n;
        grand += d->means[h] / halves;
        for (int t = 0; t < n; t++) {
            z[t] -= d->means[h];
        }
    }
    for (int h = 0; h < halves; h++) {
        between += (d->means[h] - grand) * (d->means[h] - grand) / (halves - 1);
    }
    const double within = prc_vector()->dot((size_t)halves * n, d->z, d->z) / halves / (n - 1);
    return (variances){within, within * (n - 1) / n + between};
}

static double autocorrelation(const prc_diagnoser *d, variances v, int lag)
{
    const int halves = 2 * d->chains, n = d->length / 2;
    double sum = 0;
    for (int h = 0; h < halves; h++) {
        sum += prc_vector()->dot(n - lag, d->z + h * n, d->z + h * n + lag);
    }
    return 1 - (v.within - sum / halves / n) / v.total;
}

/* Geyer's initial monotone sequence. Lags are summed directly, since few are ever needed. */
static double effective_size(const prc_diagnoser *d, variances v)
{
    const int n = d->length / 2;
    const double count = 2.0 * d->chains * n;
    double even = 1, pair = 1 + autocorrelation(d, v, 1), least = pair, sum = 0;
    int lag = 0;
    while (lag < n - 5 && pair > 0) {
        least = fmin(least, pair);
        sum += least;
        lag += 2;
        even = autocorrelation(d, v, lag);
        pair = even + autocorrelation(d, v, lag + 1);
    }
    const double time = -1 + 2 * (lag > 0 ? sum : 1) + (even > 0 || pair >= 0 ? even : 0);
    return count / fmax(time, 1 / log10(count));
}

static double median_of(int count, const double *keys, const int *order)
{
    return (keys[order[(count - 1) / 2]] + keys[order[count / 2]]) / 2;
}

/* Turns the order of the values into that of their distances from the median, by merging. */
static const int *fold_order(const prc_diagnoser *d, int count, double median)
{
    int above = 0;
    for (int k = 0; k < count; k++) {
        d->distances[k] = fabs(d->values[k] - median);
        above += d->values[k] < median;
    }
    for (int k = 0, below = above - 1; k < count; k++) {
        const bool down = above == count || (below >= 0 && d->distances[d->order[below]] <
                                                               d->distances[d->order[above]]);
        d->spare[k] = d->order[down ? below-- : above++];
    }
    return d->spare;
}

prc_mixing prc_diagnoser_run(const prc_diagnoser *d, const double *draws)
{
    const int n = d->length / 2, count = 2 * d->chains * n;
    prc_mixing mixing = {NAN, NAN};
    if (n < 2) {
        return mixing;
    }
    for (int h = 0; h < 2 * d->chains; h++) { /* the middle draw of an odd chain is left out */
        const double *half = draws + (h / 2) * d->length + (h % 2) * (d->length - n);
        for (int t = 0; t < n; t++) {
            if (!isfinite(half[t])) {
                return mixing;
            }
            d->values[h * n + t] = half[t];
        }
    }
    prc_sort_order(d->chains * d->length, draws, d->order, d->spare);
    const double median = median_of(d->chains * d->length, draws, d->order);
    if (d->length % 2) {
        prc_sort_order(count, d->values, d->order, d->spare);
    }
    if (!normal_scores(d, count, d->values, d->order)) {
        return mixing;
    }
    variances v = split_variances(d);
    mixing.rhat = sqrt(v.total / v.within);
    mixing.ess = n < 3 ? NAN : effective_size(d, v);
    if (normal_scores(d, count, d->distances, fold_order(d, count, median))) {
        v = split_variances(d);
        mixing.rhat = fmax(mixing.rhat, sqrt(v.total / v.within));
    }
    return mixing;
}

precisio_status prc_diagnose(prc_context *context, int chains, int length, const double *draws,
                             prc_mixing *mixing)
{
    prc_pool pool = {0};
    prc_diagnoser diagnoser;
    const bool ready = prc_diagnoser_new(&pool, chains, length, &diagnoser);
    if (ready) {
        *mixing = prc_diagnoser_run(&diagnoser, draws);
    }
    prc_pool_free(&pool);
    return ready ? PRECISIO_OK : PRC_NO_MEMORY(context);
}
