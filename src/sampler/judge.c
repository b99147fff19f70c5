/* Convergence: the chains must agree on what is reported. */
#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "sampler/merge.h"

static const prc_mixing FIT_LIMIT = {1.01, 400}, EDGE_LIMIT = {1.05, 100};
/* Among hundreds of edges on real data, a few swap between rival explanations only rarely. After
 * this many draws, this share of the edges may lag; the result then says so. */
static const double PATIENCE = 2500, SLOW_SHARE = 0.02;
static const double UNSETTLED_RHAT = 1.2;
static const double LEAST_AGREEMENT = 0.96;
/* An edge on the threshold would fall on either side however long the chains ran, and in a small
 * graph that alone would fail the test. So a few near misses are forgiven. */
static const double NEAR_MISS = 0.05, FORGIVEN = 2;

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

typedef struct signs {
    double positive, negative;
} signs;

static signs signs_in_chains(const prc_posterior *posterior, int first, int end, int i, int j)
{
    const int e = i * posterior->p + j, twin = j * posterior->p + i;
    const double terms = 2 * (double)posterior->draws * (end - first);
    signs sum = {0, 0};
    for (int c = first; c < end; c++) {
        const prc_tally *tally = posterior->tallies[c];
        sum.positive += (tally->positive[e] + tally->positive[twin]) / terms;
        sum.negative += (tally->negative[e] + tally->negative[twin]) / terms;
    }
    return sum;
}

static bool is_reported(signs s, double cut)
{
    return prc_signs_support(s.positive, s.negative) || s.positive >= cut || s.negative >= cut;
}

static double agreement(const prc_posterior *posterior, double cut)
{
    const int p = posterior->p, half = posterior->chains / 2;
    double listed = 0, disputed = 0, near = 0;
    for (int i = 0; half > 0 && i < p; i++) {
        for (int j = 0; j < i; j++) {
            if (posterior->positive[i * p + j] + posterior->negative[i * p + j] <
                fmin(cut, 0.5) / 3) {
                continue; /* too little for either half to report */
            }
            const signs a = signs_in_chains(posterior, 0, half, i, j);
            const signs b = signs_in_chains(posterior, half, posterior->chains, i, j);
            const bool in_a = is_reported(a, cut);
            const bool in_b = is_reported(b, cut);
            const double gap = fabs(a.positive - b.positive) + fabs(a.negative - b.negative);
            listed += in_a + in_b;
            disputed += in_a != in_b;
            near += in_a != in_b && gap <= NEAR_MISS;
        }
    }
    return half == 0 ? NAN : 1 - (disputed - fmin(near, FORGIVEN)) / fmax(listed, 1);
}

static bool fails(prc_mixing mixing, prc_mixing limit)
{
    return mixing.rhat > limit.rhat || mixing.ess < limit.ess;
}

/* Where the envelope decides the number of edges, its floor, a tail quantile, needs up to ten times
 * the draws: as many as the size of the problem affords. */
static prc_mixing fit_limit(int p, double cut)
{
    const double factor = cut < INFINITY ? fmin(10, fmax(1, 1000.0 / p)) : 1;
    return (prc_mixing){FIT_LIMIT.rhat, factor * FIT_LIMIT.ess};
}

/* Finds the worst of the reported edges, and counts the slow ones. */
static precisio_status judge_edges(prc_context *context, prc_posterior *posterior, double cut,
                                   bool thorough, bool *failed)
{
    precisio_status status;
    const int p = posterior->p;
    const bool patient = posterior->draws < PATIENCE;
    int edges = 0;
    prc_pool pool = {0};
    prc_diagnoser diagnoser;
    double *draws = PRC_NEW(&pool, double, posterior->chains * posterior->kept);
    prc_diagnoser_new(&pool, posterior->chains, posterior->kept, &diagnoser);
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int i = 0; i < p && (thorough || !patient || posterior->slow_edges == 0); i++) {
        for (int j = 0; j < i; j++) {
            const signs s = {posterior->positive[i * p + j], posterior->negative[i * p + j]};
            if (is_reported(s, cut) && prc_posterior_pair(posterior, i, j, draws)) {
                const prc_mixing mixing = prc_diagnoser_run(&diagnoser, draws);
                posterior->edge_mixing = prc_mixing_worse(posterior->edge_mixing, mixing);
                posterior->slow_edges += fails(mixing, EDGE_LIMIT);
                edges++;
            }
        }
        PRC_TRY(prc_progress(context, 0));
    }
    *failed = *failed || posterior->slow_edges > (patient ? 0 : SLOW_SHARE * edges);
done:
    prc_pool_free(&pool);
    return status;
}

precisio_status prc_posterior_judge(prc_context *context, prc_posterior *posterior, double cut,
                                    bool thorough)
{
    posterior->fit_mixing = posterior->edge_mixing = (prc_mixing){NAN, NAN};
    posterior->slow_edges = 0;
    posterior->agreement = agreement(posterior, cut);
    bool failed = posterior->agreement < LEAST_AGREEMENT;
    precisio_status status = PRECISIO_OK;
    if (thorough || !failed) { /* matrices with no inverse have no fit */
        const size_t trace =
            isnan(posterior->best_fit) ? offsetof(prc_tally, strength) : offsetof(prc_tally, loss);
        PRC_TRY(diagnose_trace(context, posterior, trace, &posterior->fit_mixing));
        const bool too_short = isnan(posterior->fit_mixing.ess) && posterior->draws < 100;
        failed = failed || too_short || fails(posterior->fit_mixing, fit_limit(posterior->p, cut));
    }
    if (thorough || !failed) {
        PRC_TRY(judge_edges(context, posterior, cut, thorough, &failed));
    }
    posterior->converged = !failed;
done:
    return status;
}
