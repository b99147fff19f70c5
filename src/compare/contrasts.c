#include "compare/contrasts.h"

#include <math.h>

#include <gsl/gsl_cdf.h>

#include "network/ties.h"

/* Equivalence takes this probability. The margin over 0.9 allows for the prior's shrinkage. */
static const double EQUIVALENT = 0.95;
/* However closely a subject's rows agree, pairing is credited with no less variance than this. */
static const double LEAST_INFLATION = 0.1;

/* Fewer draws say too little of a variance. */
enum { FEWEST_ALIKE = 40 };
/* The default prior takes edges of one size to spread by at least this share of it. It is credited
 * with no more than the second share of a posterior's precision. */
static const double EDGE_SPREAD = 0.25, MOST_SHRINKAGE = 0.25;

typedef struct moments {
    double count, sum, squares;
} moments;

static void add_value(moments *m, double value)
{
    *m = (moments){m->count + 1, m->sum + value, m->squares + value * value};
}

static double variance_of(moments m)
{
    return m.count > 1 ? fmax(m.squares - m.sum * m.sum / m.count, 0) / (m.count - 1) : 0;
}

typedef struct describer {
    const prc_posterior *posteriors;
    const double *precision;
    double equivalence;
    double *draws, *other_draws;
} describer;

static double estimated_pcor(const describer *d, int group, const prc_contrast *c)
{
    if (!d->precision) {
        return d->posteriors[group].pcor[c->pair];
    }
    const size_t p = (size_t)d->posteriors->p, i = c->ends.i, j = c->ends.j;
    const double *k = d->precision + group * p * p;
    return k[i * p + j] == 0 ? 0 : -k[i * p + j] / sqrt(k[i * p + i] * k[j * p + j]);
}

/* Separate posteriors may have kept unequal numbers of draws, but then any pairing will do. */
static void describe(const describer *d, prc_contrast *c)
{
    const prc_posterior *one = &d->posteriors[c->a], *two = &d->posteriors[c->b];
    const int count = prc_posterior_kept(one), other_count = prc_posterior_kept(two);
    const double mean = one->pcor[c->pair] - two->pcor[c->pair];
    double agreeing = 0, within = 0;
    moments all = {0}, alike = {0};
    c->pcor_a = estimated_pcor(d, c->a, c);
    c->pcor_b = estimated_pcor(d, c->b, c);
    prc_posterior_pair(one, c->pair, d->draws);
    prc_posterior_pair(two, c->pair, d->other_draws);
    for (int k = 0; k < count; k++) {
        const bool one_sign = d->draws[k] * d->other_draws[k % other_count] > 0;
        const double draw = d->draws[k] -= d->other_draws[k % other_count];
        agreeing += draw * (c->pcor_a - c->pcor_b) > 0;
        within += fabs(draw) <= d->equivalence;
        add_value(&all, draw);
        if (one_sign) {
            add_value(&alike, draw);
        }
    }
    c->difference = prc_estimate_of(mean, count, d->draws);
    c->difference.value = c->pcor_a - c->pcor_b;
    c->probability = agreeing / count;
    c->variance =
        fmin(variance_of(all), alike.count >= FEWEST_ALIKE ? variance_of(alike) : INFINITY);
    c->errors = c->variance > 0 ? mean / sqrt(c->variance) : 0;
    c->equivalent = within >= EQUIVALENT * count;
}

precisio_status prc_contrasts_make(prc_context *context, prc_pool *pool, int groups,
                                   const prc_posterior *posteriors, const prc_graph *graph,
                                   const double *precision, double equivalence,
                                   prc_contrasts *contrasts)
{
    precisio_status status;
    int most = 0;
    for (int g = 0; g < groups; g++) {
        most = (int)fmax(most, prc_posterior_kept(&posteriors[g]));
    }
    const describer d = {posteriors, precision, equivalence, PRC_NEW(pool, double, most),
                         PRC_NEW(pool, double, most)};
    *contrasts = (prc_contrasts){
        0, PRC_NEW(pool, prc_contrast, graph->count * prc_pair_count(groups)), .sides = groups};
    PRC_TRY(PRC_CHECK(context, pool));
    for (const prc_edge *edge = graph->edges; edge < graph->edges + graph->count; edge++) {
        for (int b = 1; b < groups; b++) {
            for (int a = 0; a < b; a++) {
                if (prc_group_sees(posteriors[a].data, edge->ends.i, edge->ends.j) &&
                    prc_group_sees(posteriors[b].data, edge->ends.i, edge->ends.j)) {
                    prc_contrast *c = &contrasts->items[contrasts->count++];
                    *c = (prc_contrast){
                        .ends = edge->ends, .pair = edge->pair, .a = a, .b = b, .q_value = NAN};
                    describe(&d, c);
                }
            }
        }
        PRC_TRY(prc_progress(context, 0));
    }
done:
    return status;
}

static double size_of(const prc_contrast *c)
{
    return fmax(fabs(c->pcor_a), fabs(c->pcor_b));
}

/* The variance of `errors` in groups that are alike, with independent normal rows. It is the rows'
 * share of the posterior's precision, since the prior draws edges towards their usual size. */
static double share_of_rows(const prc_contrast *c, moments sizes)
{
    const double spread = EDGE_SPREAD * fmax(size_of(c), sizes.sum / sizes.count);
    return 1 - fmin(c->variance / (2 * (variance_of(sizes) + spread * spread)), MOST_SHRINKAGE);
}

/* The shuffles say how much more a difference varies than that, or in pairs less. */
void prc_contrasts_test(const prc_shuffling *shuffling, prc_contrasts *contrasts)
{
    const double least = shuffling && shuffling->paired ? LEAST_INFLATION : 1;
    moments sizes = {0};
    for (int k = 0; k < contrasts->count; k++) {
        add_value(&sizes, size_of(&contrasts->items[k]));
    }
    for (prc_contrast *c = contrasts->items; c < contrasts->items + contrasts->count; c++) {
        const double inflation = shuffling ? prc_shuffling_inflation(shuffling, c->ends) : 1;
        c->p_value =
            erfc(fabs(c->errors) / sqrt(2 * share_of_rows(c, sizes) * fmax(inflation, least)));
    }
}

/* The difference between the ends, about the pair's posterior mean. */
static double difference_at(double centre, double slope, const double ends[2])
{
    return tanh(centre + slope * ends[0]) - tanh(centre + slope * ends[1]);
}

static prc_contrast contrast_along(double pcor, double slope, double error, const double ends[2],
                                   double equivalence)
{
    const double centre = atanh(pcor), reach = gsl_cdf_ugaussian_Pinv(0.975) * error;
    const double largest = fabs(slope) + gsl_cdf_ugaussian_Pinv(EQUIVALENT) * error;
    return (prc_contrast){
        .b = 1,
        .pcor_a = tanh(centre + slope * ends[0]),
        .pcor_b = tanh(centre + slope * ends[1]),
        .difference = {.value = difference_at(centre, slope, ends),
                       .lower = difference_at(centre, slope + reach, ends),
                       .upper = difference_at(centre, slope - reach, ends)},
        .probability = gsl_cdf_ugaussian_P(fabs(slope) / error),
        .errors = -slope / error,
        .equivalent = fabs(difference_at(centre, copysign(largest, slope), ends)) <= equivalence,
        .p_value = 2 * gsl_cdf_ugaussian_Q(fabs(slope) / error)};
}

precisio_status prc_contrasts_along(prc_context *context, prc_pool *pool,
                                    const prc_posterior *posterior, const prc_graph *graph,
                                    const prc_shuffling *shuffling, const double ends[2],
                                    double equivalence, prc_contrasts *contrasts)
{
    const prc_local *local = &shuffling->local;
    const double all = (double)local->pair_count, edges = (double)graph->count;
    const double families = (edges > 0) + (edges < all);
    bool *is_edge = PRC_NEW(pool, bool, local->pair_count);
    *contrasts = (prc_contrasts){(int)local->pair_count,
                                 PRC_NEW(pool, prc_contrast, local->pair_count), .sides = 2};
    if (pool->failed) {
        return PRC_NO_MEMORY(context);
    }
    for (const prc_edge *edge = graph->edges; edge < graph->edges + graph->count; edge++) {
        is_edge[edge->pair] = true;
    }
    for (size_t e = 0; e < local->pair_count; e++) {
        const prc_pair own = local->pairs[e];
        const size_t pair = prc_pair_index(own.i, own.j);
        const double variance = shuffling->slope_variance * prc_shuffling_inflation(shuffling, own);
        prc_contrast *c = &contrasts->items[pair];
        *c = contrast_along(posterior->pcor[pair],
                            prc_ties_sign(posterior, pair) * shuffling->slopes[e], sqrt(variance),
                            ends, equivalence);
        c->ends = own;
        c->pair = pair;
        c->is_edge = is_edge[pair];
        c->p_value = fmin(c->p_value * families * (c->is_edge ? edges : all - edges) / all, 1);
    }
    return PRECISIO_OK;
}
