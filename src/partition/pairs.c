#include "partition/pairs.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"

/* The ridge of the partial correlations, for each variable per row. It keeps them regular with few
 * rows, and fades with many. */
#define RIDGE 0.3
/* Bayes factors are stored between these logarithms, so that sums of them stay finite. */
#define LOG_FLOOR (-40.0)
#define LOG_CEILING 600.0
#define MAX_CORRELATION (1 - 1e-12)

double prc_log_add(double a, double b)
{
    double high = fmax(a, b);
    return isinf(high) ? high : high + log1p(exp(-fabs(a - b)));
}

/* The Occam factor is this times the exponential of `exponent`. */
static double occam_share(prc_strength strength, double z, double variance, double *exponent)
{
    double total = variance + strength.spread * strength.spread;
    double gap = fabs(z) - strength.centre;
    double both_signs = 0.5 + 0.5 * exp(-2 * fabs(z) * strength.centre / total);
    *exponent = -0.5 * gap * gap / total;
    return both_signs * sqrt(variance / total);
}

double prc_occam_factor(prc_strength strength, double z, double variance)
{
    double exponent = 0, share = occam_share(strength, z, variance, &exponent);
    return log(share) + exponent;
}

double prc_information(double r, double n)
{
    double size = fmin(fabs(r), MAX_CORRELATION);
    return -0.5 * fmax(n - 1, 0) * log1p(-size * size);
}

double prc_fisher(double r)
{
    return atanh(fmin(fabs(r), MAX_CORRELATION));
}

double prc_correlation_evidence(prc_strength strength, double r, double n)
{
    return n > 1 ? prc_information(r, n) + prc_occam_factor(strength, prc_fisher(r), 1 / (n - 1))
                 : 0;
}

double prc_pairs_evidence(const prc_pairs *pairs, double r, double n)
{
    if (n <= 1) {
        return 0;
    }
    double z = prc_fisher(r);
    double total = -INFINITY;
    for (int s = 0; s < PRC_STRENGTHS; s++) {
        total = prc_log_add(total, prc_occam_factor(pairs->strengths[s], z, 1 / (n - 1)));
    }
    return prc_information(r, n) + total - log(PRC_STRENGTHS);
}

/* It runs for every pair, so it takes no logarithm that it would undo. */
void prc_pairs_factors(const prc_pairs *pairs, double r, double *factors)
{
    double information = prc_information(r, pairs->n), z = prc_fisher(r);
    for (int s = 0; s < PRC_STRENGTHS; s++) {
        double exponent = 0;
        double share =
            pairs->n > 1 ? occam_share(pairs->strengths[s], z, 1 / (pairs->n - 1), &exponent) : 1;
        exponent += information;
        factors[s] = share * exp(exponent < LOG_FLOOR     ? LOG_FLOOR
                                 : exponent > LOG_CEILING ? LOG_CEILING
                                                          : exponent);
    }
}

double prc_pairs_factor(const prc_pairs *pairs, double r)
{
    double factors[PRC_STRENGTHS], mean = 0;
    prc_pairs_factors(pairs, r, factors);
    for (int s = 0; s < PRC_STRENGTHS; s++) {
        mean += factors[s] / PRC_STRENGTHS;
    }
    return mean;
}

/* The narrow strengths are so many standard errors, since a weaker link could not be told from
 * none, and are just wide enough to meet. The last one is broad, and covers all above them. */
static void choose_strengths(prc_pairs *pairs)
{
    static const double NARROW_ERRORS[PRC_STRENGTHS - 1] = {3.2, 4.5, 6.2}, NARROW_SPREAD = 0.2;
    static const double BROAD_CENTRE = 0.7, BROAD_ERRORS = 7, BROAD_SPREAD = 1.0 / 3;
    double error = 1 / sqrt(fmax(pairs->n, 1));
    for (int s = 0; s < PRC_STRENGTHS - 1; s++) {
        double centre = NARROW_ERRORS[s] * error;
        pairs->strengths[s] = (prc_strength){centre, NARROW_SPREAD * centre};
    }
    double broad = fmax(BROAD_CENTRE, BROAD_ERRORS * error);
    pairs->strengths[PRC_STRENGTHS - 1] = (prc_strength){broad, BROAD_SPREAD * broad};
}

static void fill_marginal(prc_pairs *pairs)
{
    int p = pairs->p;
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < i; j++) {
            double r = pairs->correlation[i * p + j], factors[PRC_STRENGTHS];
            pairs->information[i * p + j] = prc_information(r, pairs->n);
            prc_pairs_factors(pairs, r, factors);
            for (int s = 0; s < PRC_STRENGTHS; s++) {
                pairs->marginal[s][prc_pair_index(i, j)] = factors[s];
            }
        }
    }
    prc_matrix_mirror(p, pairs->information);
}

static bool fill_partial(prc_pairs *pairs)
{
    double *inverse = pairs->partial;
    int p = pairs->p;
    double ratio = p / fmax(pairs->n, 1);
    memcpy(inverse, pairs->correlation, prc_square(p) * sizeof *inverse);
    for (int i = 0; i < p; i++) {
        inverse[i * p + i] += PRC_LEAST_RIDGE + RIDGE * ratio;
    }
    if (!prc_matrix_invert(p, inverse, inverse, NULL)) {
        return false;
    }
    for (int i = 0; i < p; i++) {
        pairs->work[i] = sqrt(inverse[i * p + i]);
    }
    prc_matrix_rescale(p, inverse, pairs->work, -1, inverse);
    return true;
}

/* Prim's order, from the most central variable: each variable follows one that it is close to, so
 * that few parents explain it. */
static void order_by_closeness(const prc_pairs *pairs, int *order, double *closeness)
{
    int p = pairs->p;
    for (int i = 0; i < p; i++) {
        order[i] = i;
        closeness[i] = 0;
        for (int j = 0; j < p; j++) {
            closeness[i] += pairs->correlation[i * p + j] * pairs->correlation[i * p + j];
        }
    }
    for (int place = 0; place < p; place++) {
        int best = place;
        for (int other = place + 1; other < p; other++) {
            best = closeness[order[other]] > closeness[order[best]] ? other : best;
        }
        int next = order[best];
        order[best] = order[place];
        order[place] = next;
        for (int i = 0; i < p; i++) {
            double size = fabs(pairs->correlation[next * p + i]);
            closeness[i] = place > 0 && closeness[i] > size ? closeness[i] : size;
        }
    }
}

precisio_status prc_pairs_start(prc_context *context, prc_pool *pool, const prc_scatters *groups,
                                int group, prc_pairs *pairs)
{
    int p = groups->p;
    *pairs = (prc_pairs){.p = p, .n = groups->n[group]};
    pairs->correlation = PRC_NEW(pool, double, prc_square(p));
    pairs->work = PRC_NEW(pool, double, (PRC_MOST_PARENTS + 3) * p);
    pairs->order = PRC_NEW(pool, int, p);
    if (pool->failed) {
        return PRC_NO_MEMORY(context);
    }
    choose_strengths(pairs);
    prc_scatters_correlation(groups, group, p, NULL, pairs->correlation);
    order_by_closeness(pairs, pairs->order, pairs->work);
    return PRECISIO_OK;
}

precisio_status prc_pairs_init(prc_context *context, prc_pool *pool, int p, double n,
                               const double *scatter, prc_pairs *pairs)
{
    precisio_status status = PRECISIO_OK;
    PRC_TRY(prc_pairs_start(context, pool, &(prc_scatters){p, 1, {n}, {scatter}}, 0, pairs));
    pairs->partial = PRC_NEW(pool, double, prc_square(p));
    pairs->information = PRC_NEW(pool, double, prc_square(p));
    for (int s = 0; s < PRC_STRENGTHS; s++) {
        pairs->marginal[s] = PRC_NEW(pool, double, prc_pair_count(p));
    }
    PRC_TRY(PRC_CHECK(context, pool));
    fill_marginal(pairs);
    if (!fill_partial(pairs)) {
        return PRC_REFUSE(context, PRC_NOT_A_COVARIANCE);
    }
done:
    return status;
}
