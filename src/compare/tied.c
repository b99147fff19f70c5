/* Contrasts are ranked by how wide their two credible intervals can be and still not overlap. The
 * top of the ranking stays apart and the rest is tied; bisection finds the shortest such top whose
 * exact fit is inside the envelope. */
#include <math.h>
#include <stdlib.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>

#include "compare/pattern.h"
#include "compare/search.h"

typedef struct tier {
    prc_search *search;
    size_t contrasts;
    double *separations; /* for each contrast; 0 for common zeros */
    bool *apart;
    uint8_t *labels;
} tier;

/* One group's draws of a partial correlation, in rising order. */
typedef struct sorted_draws {
    int count;
    double *values, sd;
} sorted_draws;

static double quantile_of(const sorted_draws *draws, double probability)
{
    return draws->values[(int)(probability * (draws->count - 1) + 0.5)];
}

/* The level at which two central credible intervals first touch, as a normal score: 1.96 for 95%.
 * Where no draws overlap, the gap between them adds to that, in standard deviations. */
static double separation_of(const sorted_draws *one, const sorted_draws *two)
{
    const sorted_draws *high = quantile_of(one, 0.5) > quantile_of(two, 0.5) ? one : two;
    const sorted_draws *low = high == one ? two : one;
    const int count = high->count < low->count ? high->count : low->count;
    int outside = 0; /* draws in the tail of each */
    while (2 * outside < count && quantile_of(high, (double)outside / count) <=
                                      quantile_of(low, 1 - (double)outside / count)) {
        outside++;
    }
    const double gap = fmax(high->values[0] - low->values[low->count - 1], 0);
    return 2 * outside >= count ? 0
                                : gsl_cdf_ugaussian_Qinv((outside + 0.5) / (count + 1)) +
                                      gap / fmax(high->sd + low->sd, 1e-12);
}

static precisio_status measure_separations(prc_context *context, prc_pool *pool, tier *t)
{
    precisio_status status;
    const prc_search *search = t->search;
    sorted_draws draws[PRECISIO_MAX_GROUPS];
    for (int c = 0; c < search->groups; c++) {
        draws[c].count = prc_posterior_kept(&search->posteriors[c]);
        draws[c].values = PRC_NEW(pool, double, draws[c].count);
    }
    PRC_TRY(PRC_CHECK(context, pool));
    for (size_t pair = 0; pair < search->posteriors->pair_count; pair++) {
        const prc_pair ends = search->posteriors->pairs[pair];
        if (prc_search_is_common_zero(search, ends.i, ends.j)) {
            continue;
        }
        for (int b = 0; b < search->groups; b++) {
            prc_posterior_pair(&search->posteriors[b], pair, draws[b].values);
            gsl_sort(draws[b].values, 1, (size_t)draws[b].count);
            draws[b].sd = search->posteriors[b].pcor_sd[pair];
            for (int a = 0; a < b; a++) {
                t->separations[prc_contrast_index(pair, search->groups, a, b)] =
                    separation_of(&draws[a], &draws[b]);
            }
        }
        PRC_TRY(prc_progress(context, 0));
    }
done:
    return status;
}

static precisio_status try_separation(prc_context *context, tier *t, double separation,
                                      bool *inside)
{
    precisio_status status;
    prc_search *search = t->search;
    const int groups = search->groups;
    prc_search_step step = {.lambda1 = NAN, .lambda2 = NAN, .separation = separation};
    for (size_t k = 0; k < t->contrasts; k++) {
        t->apart[k] = t->separations[k] >= separation;
    }
    prc_pattern_make(&(prc_pattern_request){.groups = groups,
                                            .posteriors = search->posteriors,
                                            .graphs = search->starts,
                                            .quorum = groups,
                                            .distance = t->separations,
                                            .apart = t->apart},
                     t->labels);
    PRC_TRY(
        prc_pattern_fit(context, groups, search->posteriors, t->labels, &search->trial, &step.fit));
    bool *declared = search->trial.declared;
    for (size_t pair = 0; pair < prc_pair_count(search->p); pair++) {
        const uint8_t *labels = t->labels + pair * groups;
        for (int b = 1; b < groups; b++) {
            for (int a = 0; a < b; a++) {
                *declared++ = labels[a] != labels[b];
            }
        }
    }
    *inside = prc_search_offer(search, step).inside;
done:
    return status;
}

static int descending(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a < b) - (a > b);
}

precisio_status prc_search_tied(prc_context *context, prc_search *search)
{
    precisio_status status;
    prc_pool pool = {0};
    tier t = {.search = search, .contrasts = prc_contrast_count(search->p, search->groups)};
    t.separations = PRC_NEW(&pool, double, t.contrasts);
    t.apart = PRC_NEW(&pool, bool, t.contrasts);
    t.labels = PRC_NEW(&pool, uint8_t, prc_pair_count(search->p) * search->groups);
    double *ranked = PRC_NEW(&pool, double, t.contrasts);
    PRC_TRY(PRC_CHECK(context, &pool));
    prc_stage(context, "searching the ties");
    PRC_TRY(measure_separations(context, &pool, &t));
    size_t low = 0, high = 0;
    for (size_t k = 0; k < t.contrasts; k++) {
        if (t.separations[k] > 0) {
            ranked[high++] = t.separations[k];
        }
    }
    qsort(ranked, high, sizeof *ranked, descending);

    bool inside;
    PRC_TRY(try_separation(context, &t, INFINITY, &inside));
    high = inside ? 0 : high;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        PRC_TRY(try_separation(context, &t, ranked[middle], &inside));
        if (inside) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
done:
    prc_pool_free(&pool);
    return status;
}
