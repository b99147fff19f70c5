#include "network/absence.h"

#include <math.h>

#include "network/traced.h"

/* An absent pair has at most this probability of mattering, and a Bayes factor that Jeffreys calls
 * substantial evidence against an edge. */
static const double MOST_DOUBT = 0.05, MOST_FACTOR = 1.0 / 3;
/* Chains of any usual length cannot tell larger factors apart, nor their inverses. */
static const double LARGEST_FACTOR = 1e6;
/* What a 95% interval leaves out on each side, and where that starts in a normal law. */
static const double TAIL = 0.025, NORMAL_REACH = 1.96;

static bool sees(const prc_posterior *posterior, size_t pair)
{
    const prc_pair ends = posterior->pairs[pair];
    return !posterior->data || prc_group_sees(posterior->data, ends.i, ends.j);
}

static double inclusion(const prc_posterior *posterior, size_t pair)
{
    return fmin(posterior->positive[pair] + posterior->negative[pair], 1);
}

bool prc_absence_new(prc_pool *pool, const prc_posterior *posterior, const prc_graph *graph,
                     bool has_spike, prc_absence *absence)
{
    const prc_traced traced = prc_traced_pairs(posterior);
    *absence = (prc_absence){.posterior = posterior,
                             .edges = PRC_NEW(pool, const prc_edge *, posterior->pair_count),
                             .traced = PRC_NEW(pool, bool, posterior->pair_count),
                             .degrees = PRC_NEW(pool, int, posterior->p),
                             .has_spike = has_spike,
                             .seen_pairs = posterior->p * (posterior->p - 1.0) / 2,
                             .draws = PRC_NEW(pool, double, prc_posterior_kept(posterior))};
    if (pool->failed) {
        return false;
    }
    for (const prc_edge *edge = graph->edges; edge < graph->edges + graph->count; edge++) {
        absence->edges[edge->pair] = edge;
        absence->degrees[edge->ends.i]++;
        absence->degrees[edge->ends.j]++;
    }
    for (int t = 0; t < traced.count; t++) {
        absence->traced[traced.pairs[t]] = true;
    }
    for (size_t pair = 0; pair < posterior->pair_count; pair++) {
        absence->seen_pairs -= !sees(posterior, pair);
        absence->expected_edges += sees(posterior, pair) ? inclusion(posterior, pair) : 0;
    }
    return !posterior->data || prc_worth_new(pool, posterior->data, &absence->worth);
}

/* The prior learns how common edges are, so the prior odds are those that the other pairs give, by
 * Laplace's rule. */
static double bayes_factor(const prc_absence *absence, size_t pair)
{
    const double own = inclusion(absence->posterior, pair), others = absence->expected_edges - own;
    const double prior_odds = (others + 1) / (absence->seen_pairs - others);
    const double factor = own < 1 ? own / (1 - own) / prior_odds : LARGEST_FACTOR;
    return fmin(fmax(factor, 1 / LARGEST_FACTOR), LARGEST_FACTOR);
}

/* Writes the interval, and returns the probability that the pair matters, or for one that is not
 * traced a bound on it. */
static double measure(const prc_absence *absence, size_t pair, prc_estimate *pcor)
{
    const prc_posterior *posterior = absence->posterior;
    const double mean = posterior->pcor[pair], sd = posterior->pcor_sd[pair];
    if (absence->traced[pair]) {
        const int kept = prc_posterior_kept(posterior);
        int mattering = 0;
        prc_posterior_pair(posterior, pair, absence->draws);
        for (int d = 0; d < kept; d++) {
            mattering += fabs(absence->draws[d]) > PRC_MATTERING;
        }
        *pcor = prc_estimate_of(mean, kept, absence->draws);
        return (double)mattering / kept;
    }
    const double markov = (mean * mean + sd * sd) / (PRC_MATTERING * PRC_MATTERING);
    const bool small = posterior->bound > 0 && markov > TAIL; /* it need not be an edge or zero */
    const bool up = small || posterior->positive[pair] > TAIL,
               down = small || posterior->negative[pair] > TAIL;
    *pcor = (prc_estimate){mean, down ? fmax(mean - NORMAL_REACH * sd, -1) : fmin(mean, 0),
                           up ? fmin(mean + NORMAL_REACH * sd, 1) : fmax(mean, 0)};
    return posterior->bound > PRC_MATTERING ? markov : fmin(inclusion(posterior, pair), markov);
}

/* A sparse prior makes every pair unlikely, however few the rows. So they must also have been able
 * to show an edge, after one has been spent on each neighbour. */
static bool has_enough_rows(const prc_absence *absence, size_t pair)
{
    const prc_pair ends = absence->posterior->pairs[pair];
    return absence->posterior->data &&
           prc_worth_rows(&absence->worth, ends.i, ends.j) >=
               PRC_ROWS_FOR_ABSENCE + absence->degrees[ends.i] + absence->degrees[ends.j];
}

prc_verdict prc_absence_judge(const prc_absence *absence, size_t pair)
{
    const prc_edge *edge = absence->edges[pair];
    prc_verdict verdict = {{NAN, NAN, NAN}, NAN, NAN, PRC_UNDECIDED, false};
    if (!edge && !sees(absence->posterior, pair)) {
        return verdict;
    }
    verdict.bayes_factor = absence->has_spike ? bayes_factor(absence, pair) : NAN;
    if (edge) {
        verdict.pcor = (prc_estimate){edge->posterior_pcor, edge->pcor.lower, edge->pcor.upper};
        verdict.probability = edge->probability;
        verdict.evidence = PRC_PRESENT;
        return verdict;
    }
    const double doubt = measure(absence, pair, &verdict.pcor);
    verdict.probability = prc_posterior_probability(absence->posterior, pair);
    verdict.enough_rows = has_enough_rows(absence, pair);
    if (verdict.enough_rows && doubt <= MOST_DOUBT && !(verdict.bayes_factor > MOST_FACTOR)) {
        verdict.evidence = PRC_ABSENT;
    }
    return verdict;
}
