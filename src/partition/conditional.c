#include "partition/conditional.h"

#include <math.h>

#include "base/matrix.h"
#include "partition/regression.h"

/* About the standard score of PRC_PARENT_EVIDENCE. Candidates left over at the cap on parents count
 * for no more. */
#define UNSELECTED_SCORE 3.5
/* The histogram of standard scores, and the steps of EM on it, which are cheap and more than
 * enough.
 */
#define BINS 100
#define BIN_WIDTH 0.2
#define SHARE_STEPS 50

static double standard_score(double r, double n)
{
    return prc_fisher(r) * sqrt(fmax(n - 1, 0));
}

/* Leaves in `conditional` the standard score of each edge given the parents before it. By the chain
 * rule the parents' factors multiply to that of the whole regression, so no dependence is counted
 * twice. */
static void score_edges(prc_pairs *pairs, int place)
{
    int i = pairs->order[place];
    double r = 0;
    prc_regression fit = prc_regression_start(pairs, i, place, pairs->order);
    for (int a = 0; (a = prc_regression_step(pairs, &fit, PRC_PARENT_EVIDENCE, &r)) >= 0;) {
        pairs->conditional[prc_pair_index(i, fit.earlier[a])] =
            standard_score(r, pairs->n - fit.forward.chosen + 1);
    }
    for (int a = 0; a < place; a++) {
        double *score = &pairs->conditional[prc_pair_index(i, fit.earlier[a])];
        if (*score == 0) {
            *score = fmin(
                standard_score(prc_regression_correlation(&fit, a), pairs->n - fit.forward.chosen),
                UNSELECTED_SCORE);
        }
    }
}

static void fill_score_factors(const prc_pairs *pairs, double score, double *factors)
{
    prc_pairs_factors(pairs, tanh(score / sqrt(fmax(pairs->n - 1, 1))), factors);
}

/* The share of each strength among the edges, by EM on a histogram of the scores. Where all edges
 * are strong, a variable without one is then known to be alone. */
static void learn_shares(const prc_pairs *pairs, double *shares)
{
    double counts[BINS] = {0}, factors[BINS][PRC_STRENGTHS], edges[PRC_STRENGTHS], total = 0;
    for (size_t pair = 0; pair < prc_pair_count(pairs->p); pair++) {
        counts[(int)fmin(pairs->conditional[pair] / BIN_WIDTH, BINS - 1)]++;
    }
    for (int s = 0; s < PRC_STRENGTHS; s++) {
        edges[s] = (double)pairs->p / PRC_STRENGTHS;
    }
    for (int bin = 0; bin < BINS; bin++) {
        fill_score_factors(pairs, (bin + 0.5) * BIN_WIDTH, factors[bin]);
    }
    for (int step = 0; step < SHARE_STEPS; step++) {
        double next[PRC_STRENGTHS] = {0};
        for (int bin = 0; bin < BINS; bin++) {
            double sum = (double)prc_pair_count(pairs->p);
            for (int s = 0; s < PRC_STRENGTHS; s++) {
                sum += edges[s] * factors[bin][s];
            }
            for (int s = 0; s < PRC_STRENGTHS; s++) {
                next[s] += counts[bin] * (edges[s] * factors[bin][s] / sum);
            }
        }
        total = 0;
        for (int s = 0; s < PRC_STRENGTHS; s++) {
            total += edges[s] = next[s] + 1;
        }
    }
    for (int s = 0; s < PRC_STRENGTHS; s++) {
        shares[s] = edges[s] / total;
    }
}

static void scores_to_factors(prc_pairs *pairs)
{
    double shares[PRC_STRENGTHS], factors[PRC_STRENGTHS];
    learn_shares(pairs, shares);
    for (size_t pair = 0; pair < prc_pair_count(pairs->p); pair++) {
        fill_score_factors(pairs, pairs->conditional[pair], factors);
        pairs->conditional[pair] = 0;
        for (int s = 0; s < PRC_STRENGTHS; s++) {
            pairs->conditional[pair] += shares[s] * factors[s];
        }
    }
}

precisio_status prc_pairs_condition(prc_context *context, prc_pool *pool, prc_pairs *pairs)
{
    precisio_status status;
    pairs->conditional = PRC_NEW(pool, double, prc_pair_count(pairs->p));
    PRC_TRY(PRC_CHECK(context, pool));
    for (int place = 1; place < pairs->p; place++) {
        score_edges(pairs, place);
        PRC_TRY(prc_progress(context, 0));
    }
    scores_to_factors(pairs);
done:
    return status;
}
