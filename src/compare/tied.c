/* Contrasts are ranked by how wide their two credible intervals can be and still not overlap. The
 * top of the ranking stays apart and the rest is tied; bisection finds the shortest such top whose
 * exact fit is inside the envelope. */
#include <math.h>
#include <stdlib.h>

#include "compare/pattern.h"
#include "compare/search.h"

typedef struct tier {
    prc_search *search;
    size_t contrasts;
    double *separations; /* for each contrast; 0 for common zeros */
    bool *apart;
    uint8_t *labels;
} tier;

static void measure_separations(tier *t)
{
    const prc_search *search = t->search;
    for (int i = 1; i < search->p; i++) {
        for (int j = 0; j < i; j++) {
            if (prc_search_is_common_zero(search, i, j)) {
                continue;
            }
            const int at = i * search->p + j;
            for (int b = 1; b < search->groups; b++) {
                for (int a = 0; a < b; a++) {
                    const prc_posterior *one = &search->posteriors[a],
                                        *two = &search->posteriors[b];
                    t->separations[prc_contrast_index(prc_pair_index(i, j), search->groups, a, b)] =
                        fabs(one->pcor[at] - two->pcor[at]) /
                        fmax(one->pcor_sd[at] + two->pcor_sd[at], 1e-12);
                }
            }
        }
    }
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
    measure_separations(&t);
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
