/* Each variable is regressed on the sums so far and on a few neighbours. What the regressions leave
 * suggests the next sum, which is a factor if it predicts many variables better than their own
 * neighbours do, and better than any one variable does. A chain fails the first test, and a hub the
 * second. Principal components would not do: a weak factor is lost among those of the network. */
#include "observe/factor_search.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include <gsl/gsl_statistics_double.h>

#include "base/eigen.h"
#include "base/matrix.h"
#include "base/quantile.h"
#include "base/vector.h"
#include "observe/neighbours.h"

/* A new sum is refined so many times; more would let it take a hub's place. The search ends at so
 * many hubs. */
enum { ROUNDS = 2, MOST_HUBS = 8 };

/* A mean gain, in units of the loadings' cost, where no variable counts for more than `most`. */
typedef struct bar {
    double least, most;
} bar;

/* A factor must help at least one variable in five. */
static const bar PLAIN = {1, 5};

/* But beside one, two or more factors, as among batches, a weaker one is ever likelier, if it is
 * spread more evenly than a module of the network is. With none left, sums gain about 0.6. */
static const bar WEAK[] = {{0.78, 2}, {0.74, 2}, {0.7, 2}};
enum { WEAK_BARS = sizeof WEAK / sizeof *WEAK };

/* What the weak edges that regressions miss can add to a sum's mean gain, and what chance can
 * add times the root of p. Sparse graphs with no factor stay below both. */
static const double MARGIN = 0.7, SMALL_TABLE_MARGIN = 9;

/* It must also beat any one variable, at first and beside another factor. The sum of a hub's
 * neighbours gains next to nothing on the hub, and the weakest factor to be found about a half. */
static const bar FIRST_LEAD = {0.35, 5}, LATER_LEAD = {0.2, 5};

/* Two variables stand in well for a real factor, so as hubs they must clearly beat it. */
static const bar PAIR_LEAD = {-0.25, 5};

/* A dilution moves all variables alike, so a chain's neighbours mimic it well. It needs no search,
 * and so has lower bars, in plain deviance: a sum that adds nothing gains 1. The leading principal
 * component is tried as one if it explains this share of three variables in four, and if that is
 * this much of its mean share. */
static const double COMMON_SHARE = 0.2, EVEN = 0.65, COMMON_GAIN = 2, COMMON_LEAD = 0.4;

/* Gains are noisy, so after a first factor this many sums in a row must fail, together. */
enum { TRIES = 2 };

/* Many strong factors, as in spectra, are mimicked by as many neighbours, and gain little until
 * nearly all are found. So the search looks further while variance inflations are above this. */
static const double NEARLY_SINGULAR = 30;

/* The first sums are single variables, the hubs, and the others stand for factors. */
typedef struct model {
    prc_sums sums;
    int hubs;
} model;

typedef struct search {
    prc_context *context;
    const prc_group *group;
    size_t p;
    double cost; /* of a factor's loadings */
    /* The latest model has some more sums than the best, which are on probation. */
    model best, latest, trial, rival;
    bool diluted;       /* the first sum is a dilution */
    double *common;     /* its weights before they were refined, which may favour one hub */
    double plain, weak; /* the excesses of the sums since the best, added up */
    double *leftover, *products, *values;
} search;

static void new_model(prc_pool *pool, size_t p, int most, model *m)
{
    *m = (model){.sums = {.weights = PRC_NEW(pool, double, most *p),
                          .slopes = PRC_NEW(pool, double, most *p),
                          .precisions = PRC_NEW(pool, double, p),
                          .deviances = PRC_NEW(pool, double, p)}};
}

/* Copies a model, perhaps onto itself, with one more sum, and returns that one's weights, all zero.
 */
static double *extend(const search *s, const model *from, bool hub, model *to)
{
    const size_t p = s->p, before = (hub ? from->hubs : from->sums.count) * p;
    const size_t after = from->sums.count * p - before;
    memmove(to->sums.weights + before + p, from->sums.weights + before, after * sizeof(double));
    memmove(to->sums.weights, from->sums.weights, before * sizeof(double));
    to->sums.count = from->sums.count + 1;
    to->hubs = from->hubs + hub;
    return memset(to->sums.weights + before, 0, p * sizeof(double));
}

/* Makes the sums uncorrelated, with unit sums of squares, and leaves their products with the
 * variables. */
static void orthonormalize(const search *s, int count, double *weights)
{
    const prc_vector_kernels *vector = prc_vector();
    const size_t p = s->p;
    for (size_t k = 0; k < (size_t)count; k++) {
        double *own = weights + k * p, *product = s->products + k * p;
        for (size_t m = 0; m < k; m++) {
            vector->axpy(p, -vector->dot(p, own, s->products + m * p), weights + m * p, own);
        }
        for (size_t j = 0; j < p; j++) {
            product[j] = vector->dot(p, own, s->group->scatter + j * p);
        }
        const double squares = vector->dot(p, own, product);
        const double factor = squares > 0 ? 1 / sqrt(squares) : 0;
        for (size_t j = 0; j < p; j++) {
            own[j] *= factor;
            product[j] *= factor;
        }
    }
}

/* A factor's best score weighs each variable by its slope on the factor, given its neighbours, over
 * its error variance. */
static precisio_status refine(const search *s, model *m)
{
    precisio_status status;
    const prc_sums *sums = &m->sums;
    const size_t p = s->p;
    for (int round = 0;; round++) {
        orthonormalize(s, sums->count - m->hubs, sums->weights + m->hubs * p);
        PRC_TRY(prc_neighbours_fit(s->context, s->group, sums, NULL));
        if (round == ROUNDS || sums->count == m->hubs) {
            break;
        }
        for (size_t e = m->hubs * p; e < sums->count * p; e++) {
            sums->weights[e] = sums->slopes[e] * sums->precisions[e % p];
        }
    }
done:
    return status;
}

/* The trial adds the leading direction of the correlations that the latest model leaves. */
static precisio_status propose(search *s)
{
    precisio_status status;
    const size_t p = s->p;
    double *weights = extend(s, &s->latest, false, &s->trial);
    PRC_TRY(prc_neighbours_fit(s->context, s->group, &s->latest.sums, s->leftover));
    for (size_t i = 0; i < p; i++) {
        for (size_t j = 0; j < i; j++) {
            s->leftover[i * p + j] = s->leftover[j * p + i] =
                (s->leftover[i * p + j] + s->leftover[j * p + i]) / 2;
        }
    }
    PRC_TRY(prc_eigen_leading(s->context, (int)p, s->leftover, 1, s->values, weights));
    for (size_t j = 0; j < p; j++) {
        weights[j] *= sqrt(s->latest.sums.precisions[j]);
    }
    status = refine(s, &s->trial);
done:
    return status;
}

/* The mean gain in deviance that a factor must bring. The first term is what the leading component
 * of pure noise brings, at Marchenko and Pastur's edge. */
static double loading_cost(int p, double n)
{
    const double root = sqrt(p / n), noise = (root + 2) / (root + 1);
    return noise * noise + MARGIN + SMALL_TABLE_MARGIN / sqrt(p);
}

/* By how much the trial's gain on another model clears a bar. */
static double excess(const search *s, const model *without, bar needed)
{
    double gain = 0;
    for (size_t j = 0; j < s->p; j++) {
        const double own = (without->sums.deviances[j] - s->trial.sums.deviances[j]) / s->cost;
        gain += fmax(fmin(own, needed.most), -needed.most) / (double)s->p;
    }
    return gain - needed.least;
}

static void swap(model *a, model *b)
{
    const model held = *a;
    *a = *b;
    *b = held;
}

static int factors_of(const model *m)
{
    return m->sums.count - m->hubs;
}

/* Tries, in the new sum's place, the variable that it helps most. */
static precisio_status try_hub(search *s, bar lead, bool *hub)
{
    const double *without = s->latest.sums.deviances, *with = s->trial.sums.deviances;
    size_t rival = 0;
    for (size_t j = 0; j < s->p; j++) {
        rival = without[j] - with[j] > without[rival] - with[rival] ? j : rival;
    }
    extend(s, &s->latest, true, &s->rival)[rival] = 1;
    const precisio_status status = refine(s, &s->rival);
    *hub = excess(s, &s->rival, lead) < 0;
    return status;
}

/* A dilution takes the sum of two hubs and leaves their contrast, which is like neither. So the
 * variables at the two ends of the sum after it are tried together. */
static precisio_status try_two_hubs(search *s, bool *hubs)
{
    const size_t p = s->p;
    size_t ends[2];
    gsl_stats_minmax_index(&ends[0], &ends[1], s->products + p, 1, p);
    extend(s, &s->latest, true, &s->rival)[ends[0]] = 1;
    extend(s, &s->rival, true, &s->rival)[ends[1]] = 1;
    memcpy(s->rival.sums.weights + 2 * p, s->common, p * sizeof(double));
    const precisio_status status = prc_neighbours_fit(s->context, s->group, &s->rival.sums, NULL);
    *hubs = excess(s, &s->rival, PAIR_LEAD) < 0;
    return status;
}

/* Turns the sums to their principal axes, each with mostly positive ties. */
static precisio_status rotate(const search *s, int count, double *sums, double *weights)
{
    precisio_status status;
    const size_t p = s->p;
    double *gram = s->leftover, *axes = gram + prc_square(count);
    orthonormalize(s, count, sums);
    for (size_t j = 0; j < p; j++) { /* so that the variables' units play no part */
        const double squares = s->group->scatter[j * p + j];
        for (size_t k = 0; k < (size_t)count; k++) {
            s->products[k * p + j] *= squares > 0 ? 1 / sqrt(squares) : 0;
        }
    }
    prc_matrix_gram(count, (int)p, s->products, gram);
    PRC_TRY(prc_eigen_leading(s->context, count, gram, count, s->values, axes));
    memset(weights, 0, count * p * sizeof *weights);
    for (size_t k = 0; k < (size_t)count; k++, axes += count) {
        double ties = 0;
        for (size_t e = 0; e < count * p; e++) {
            ties += axes[e / p] * s->products[e];
        }
        for (size_t m = 0; m < (size_t)count; m++) {
            prc_vector()->axpy(p, ties < 0 ? -axes[m] : axes[m], sums + m * p, weights + k * p);
        }
    }
done:
    return status;
}

static void copy_model(size_t p, const model *from, model *to)
{
    to->hubs = from->hubs;
    to->sums.count = from->sums.count;
    memcpy(to->sums.weights, from->sums.weights, from->sums.count * p * sizeof(double));
}

/* The geometric mean of the variables' variance inflations. */
static double inflation(const search *s, const model *m)
{
    double sum = 0;
    for (size_t j = 0; j < s->p; j++) {
        sum += log(fmax(m->sums.precisions[j] * s->group->scatter[j * s->p + j] / s->group->n, 1));
    }
    return exp(sum / (double)s->p);
}

/* Makes the leading principal component the trial, and says whether it is common to the variables.
 */
static precisio_status propose_common(search *s, bool *common)
{
    precisio_status status;
    const size_t p = s->p;
    double *weights = extend(s, &s->latest, false, &s->trial), *units = s->products;
    double *shares = s->trial.sums.slopes;
    for (size_t j = 0; j < p; j++) {
        units[j] = sqrt(fmax(s->group->scatter[j * p + j], DBL_MIN));
    }
    prc_matrix_rescale((int)p, s->group->scatter, units, -1, s->leftover);
    PRC_TRY(prc_eigen_leading(s->context, (int)p, s->leftover, 1, s->values, weights));
    for (size_t j = 0; j < p; j++) {
        shares[j] = s->values[0] * weights[j] * weights[j];
        weights[j] /= units[j];
    }
    *common =
        prc_quantile((int)p, shares, 0.25) > fmax(COMMON_SHARE, EVEN * s->values[0] / (double)p);
done:
    return status;
}

static precisio_status try_dilution(search *s)
{
    precisio_status status;
    bool common, hub;
    PRC_TRY(propose_common(s, &common));
    if (!common) {
        return status;
    }
    PRC_TRY(refine(s, &s->latest));
    PRC_TRY(prc_neighbours_fit(s->context, s->group, &s->trial.sums, NULL));
    PRC_TRY(try_hub(s, (bar){COMMON_LEAD / s->cost, PLAIN.most}, &hub));
    if (!hub && excess(s, &s->latest, (bar){COMMON_GAIN / s->cost, PLAIN.most}) > 0) {
        s->diluted = true;
        memcpy(s->common, s->trial.sums.weights, s->p * sizeof(double));
        swap(&s->latest, &s->trial);
        PRC_TRY(refine(s, &s->latest));
        copy_model(s->p, &s->latest, &s->best);
    }
done:
    return status;
}

/* Judges the trial, and says whether the search goes on. */
static precisio_status advance(search *s, bool forced, bool *goes_on)
{
    precisio_status status = PRECISIO_OK;
    const int added = s->trial.sums.count - s->best.sums.count;
    const bool singular = inflation(s, &s->trial) > NEARLY_SINGULAR;
    const int found = factors_of(&s->best);
    const bool later = found > 0;
    s->plain = (added > 1 ? s->plain : 0) + excess(s, &s->latest, PLAIN);
    const bar weak = WEAK[found > WEAK_BARS ? WEAK_BARS - 1 : found - later];
    s->weak = (added > 1 ? s->weak : 0) + excess(s, &s->latest, weak);
    bool passes = forced || (s->plain > 0 && (added == 1 || singular)) || (later && s->weak > 0);
    bool hub = false;
    if (passes && !forced && s->diluted && s->trial.sums.count == 2) {
        PRC_TRY(try_two_hubs(s, &hub));
    }
    if (passes && !forced && !hub) {
        PRC_TRY(try_hub(s, later ? LATER_LEAD : FIRST_LEAD, &hub));
    }
    passes &= !hub || (added == 1 && !singular);
    swap(&s->latest, passes && hub ? &s->rival : &s->trial);
    if (passes) {
        copy_model(s->p, &s->latest, &s->best);
    }
    *goes_on = (passes || singular || (later && added < TRIES)) && s->latest.hubs < MOST_HUBS;
done:
    return status;
}

precisio_status prc_factor_search(prc_context *context, const prc_group *group, bool forced,
                                  int *count, double *weights)
{
    precisio_status status;
    const size_t p = (size_t)group->p;
    prc_pool pool = {0};
    search s = {context,
                group,
                p,
                loading_cost(group->p, group->freedom),
                .common = PRC_NEW(&pool, double, p),
                .leftover = PRC_NEW(&pool, double, p *p),
                .products = PRC_NEW(&pool, double, *count *p),
                .values = PRC_NEW(&pool, double, *count)};
    model *models[] = {&s.best, &s.latest, &s.trial, &s.rival};
    for (size_t m = 0; m < sizeof models / sizeof(model *); m++) {
        new_model(&pool, p, *count + MOST_HUBS + 1, models[m]);
    }
    PRC_TRY(PRC_CHECK(context, &pool));
    PRC_TRY(try_dilution(&s));
    for (bool goes_on = true; goes_on && factors_of(&s.latest) < *count;) {
        PRC_TRY(propose(&s));
        PRC_TRY(advance(&s, forced, &goes_on));
    }
    *count = factors_of(&s.best);
    if (*count > 0) {
        status = rotate(&s, *count, s.best.sums.weights + s.best.hubs * p, weights);
    }
done:
    prc_pool_free(&pool);
    return status;
}
