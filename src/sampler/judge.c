/* Convergence: the chains must agree on what is reported. */
#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "sampler/merge.h"

/* Two runs then give probabilities that differ by 0.04, in root mean square; and the means are as
 * sure as those of 100 independent draws. */
static const double PROBABILITY_LIMIT = 0.03, MEAN_LIMIT = 0.1;
/* One chain in four that is sure of the opposite gives an edge's probability an error of 0.25.
 * Among hundreds of edges on real data, a few swap between rival explanations that rarely. */
static const double SLOW_ERROR = 0.2, SLOW_SHARE = 0.02;
static const double UNSETTLED_RHAT = 1.2;
/* The strict limits, of Vehtari et al. (2021) for the fit. */
static const prc_mixing FIT_LIMIT = {1.01, 400}, EDGE_LIMIT = {1.05, 100};
/* With fewer draws than this, agreement says little. */
enum { FEWEST_DRAWS = 100 };

/* What a failure of each test means, with the limits above. */
static const char
    TOO_FEW[] = "a chain needs at least 100 draws",
    ROUGH_PROBABILITIES[] = "the Monte Carlo error of the edges' probabilities is over 0.03",
    ROUGH_MEANS[] = "the Monte Carlo error of the edges' means is over 0.1 standard deviations",
    DISAGREEING[] = "the chains disagree on over 2% of the edges",
    SLOW_FIT[] = "the fit has an R-hat over 1.01 or an effective sample size under 400",
    SLOW_EDGES[] =
        "over 2% of the edges have an R-hat over 1.05 or an effective sample size under 100";

static precisio_status diagnose_trace(prc_context *context, const prc_posterior *posterior,
                                      size_t field, prc_mixing *mixing)
{
    prc_pool pool = {0};
    const int length = ((const prc_trace *)((const char *)posterior->tallies[0] + field))->length;
    double *draws = PRC_NEW(&pool, double, posterior->chains *length);
    if (!draws) {
        return PRC_NO_MEMORY(context);
    }
    for (int c = 0; c < posterior->chains; c++) {
        const prc_trace *trace = (const prc_trace *)((const char *)posterior->tallies[c] + field);
        memcpy(draws + c * length, trace->rows, length * sizeof(double));
    }
    const precisio_status status = prc_diagnose(context, posterior->chains, length, draws, mixing);
    prc_pool_free(&pool);
    return status;
}

precisio_status prc_posterior_unsettled(prc_context *context, const prc_posterior *posterior,
                                        bool *unsettled)
{
    prc_mixing mixing = {NAN, NAN};
    const precisio_status status =
        diagnose_trace(context, posterior, offsetof(prc_tally, strength), &mixing);
    *unsettled = mixing.rhat > UNSETTLED_RHAT;
    return status;
}

/* What the chains say of one pair. */
typedef struct verdicts {
    double probability_variance, mean_variance; /* of the pooled estimates */
    bool halves[2];                             /* whether each half of the chains supports it */
} verdicts;

static verdicts ask_chains(const prc_posterior *posterior, size_t pair)
{
    const int chains = posterior->chains, half = chains / 2;
    const bool up = posterior->positive[pair] > posterior->negative[pair];
    double positive[2] = {0}, negative[2] = {0};
    verdicts v = {0};
    for (int c = 0; c < chains; c++) {
        const prc_pair_means own = prc_chain_means(posterior, c, pair);
        const double gap =
            (up ? own.positive : own.negative) - prc_posterior_probability(posterior, pair);
        const double shift =
            (own.pcor - posterior->pcor[pair]) / fmax(posterior->pcor_sd[pair], 1e-12);
        v.probability_variance += gap * gap / chains / (chains - 1);
        v.mean_variance += shift * shift / chains / (chains - 1);
        positive[c >= half] += own.positive / (c >= half ? chains - half : half);
        negative[c >= half] += own.negative / (c >= half ? chains - half : half);
    }
    for (int h = 0; h < 2; h++) {
        v.halves[h] = prc_signs_support(positive[h], negative[h]);
    }
    return v;
}

/* The likely edges are those that either half of the chains supports, so that one which only some
 * chains have found counts too. Returns their number. */
static int compare_chains(prc_posterior *posterior)
{
    prc_convergence *c = &posterior->convergence;
    double probabilities = 0, means = 0, listed = 0, disputed = 0;
    int edges = 0;
    for (size_t pair = 0; pair < posterior->pair_count + posterior->lag_count; pair++) {
        if (prc_posterior_probability(posterior, pair) < 1.0 / 6) {
            continue; /* too little for either half */
        }
        const verdicts v = ask_chains(posterior, pair);
        if (v.halves[0] || v.halves[1]) {
            edges++;
            probabilities += v.probability_variance;
            means += v.mean_variance;
            listed += v.halves[0] + v.halves[1];
            disputed += v.halves[0] != v.halves[1];
            c->slow_edges += v.probability_variance > SLOW_ERROR * SLOW_ERROR;
        }
    }
    c->probability_error = sqrt(probabilities / fmax(edges, 1));
    c->mean_error = sqrt(means / fmax(edges, 1));
    c->agreement = 1 - disputed / fmax(listed, 1);
    return edges;
}

static bool fails(prc_mixing mixing, prc_mixing limit)
{
    return mixing.rhat > limit.rhat || mixing.ess < limit.ess;
}

/* Finds the worst of the supported edges, and the share of them that miss the strict limits. */
static precisio_status diagnose_edges(prc_context *context, prc_posterior *posterior,
                                      double *missing)
{
    precisio_status status;
    prc_pool pool = {0};
    prc_diagnoser diagnoser;
    double *draws = PRC_NEW(&pool, double, prc_posterior_kept(posterior)), edges = 0, failures = 0;
    prc_diagnoser_new(&pool, posterior->chains, posterior->kept, &diagnoser);
    PRC_TRY(PRC_CHECK(context, &pool));
    for (size_t pair = 0; pair < posterior->pair_count; pair++) {
        if (prc_posterior_supports(posterior, pair) && prc_posterior_pair(posterior, pair, draws)) {
            const prc_mixing mixing = prc_diagnoser_run(&diagnoser, draws);
            posterior->convergence.edges = prc_mixing_worse(posterior->convergence.edges, mixing);
            failures += fails(mixing, EDGE_LIMIT);
            edges++;
            PRC_TRY(prc_progress(context, 0));
        }
    }
    *missing = failures / fmax(edges, 1);
done:
    prc_pool_free(&pool);
    return status;
}

/* One chain has no other to be compared with, so it is held to the strict limits. */
precisio_status prc_posterior_judge(prc_context *context, prc_posterior *posterior, bool strict,
                                    bool thorough)
{
    precisio_status status = PRECISIO_OK;
    prc_convergence *c = &posterior->convergence;
    *c = (prc_convergence){NAN, NAN, NAN, {NAN, NAN}, {NAN, NAN}, 0, NAN, NULL, false};
    const int edges = posterior->chains > 1 ? compare_chains(posterior) : 0;
    c->shortfall =
        pow(fmax(c->probability_error / PROBABILITY_LIMIT, c->mean_error / MEAN_LIMIT), 2);
    strict |= posterior->chains == 1;
    c->failed = posterior->draws < FEWEST_DRAWS            ? TOO_FEW
                : c->probability_error > PROBABILITY_LIMIT ? ROUGH_PROBABILITIES
                : c->mean_error > MEAN_LIMIT               ? ROUGH_MEANS
                : c->slow_edges > SLOW_SHARE * edges       ? DISAGREEING
                                                           : NULL;
    if (thorough || (strict && !c->failed)) { /* matrices with no inverse have no fit */
        const size_t trace =
            isnan(posterior->best_fit) ? offsetof(prc_tally, strength) : offsetof(prc_tally, loss);
        PRC_TRY(diagnose_trace(context, posterior, trace, &c->fit));
        c->failed = !c->failed && strict && fails(c->fit, FIT_LIMIT) ? SLOW_FIT : c->failed;
    }
    if (thorough || (strict && !c->failed)) {
        double missing;
        PRC_TRY(diagnose_edges(context, posterior, &missing));
        c->failed = !c->failed && strict && missing > SLOW_SHARE ? SLOW_EDGES : c->failed;
    }
done:
    return status;
}
