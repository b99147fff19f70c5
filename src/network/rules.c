#include "network/rules.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "base/sort.h"

/* The lasso's X falls by equal factors through this many powers of ten, and then to zero. */
enum { LASSO_STEPS = 1 << 14, LASSO_DECADES = 8 };

const char *prc_rule_name(prc_rule rule)
{
    return (const char *[]){"credible", "pcor", "ratio", "lasso", "all"}[rule];
}

/* Partial correlations under the conjugate prior, whose posterior mean is a multiple of the inverse
 * of X'X + I. */
static bool conjugate_pcor(const prc_posterior *posterior, double *pcor, double *scratch)
{
    const int p = posterior->p;
    memcpy(scratch, posterior->scatter, prc_square(p) * sizeof(double));
    for (int j = 0; j < p; j++) {
        scratch[j * p + j] += 1;
    }
    const bool definite = prc_matrix_invert(p, scratch, scratch, NULL);
    prc_matrix_pcor(p, scratch, pcor);
    return definite;
}

static double score_of(const prc_patterns *patterns, prc_pair pair, const double *baseline)
{
    const prc_posterior *posterior = patterns->posterior;
    const size_t p = (size_t)posterior->p, e = pair.i * p + pair.j,
                 at = prc_pair_index(pair.i, pair.j);
    switch (patterns->rule) {
    case PRC_RULE_CREDIBLE:
        return prc_posterior_evidence(posterior, at);
    case PRC_RULE_PCOR:
        return fabs(posterior->observed[at]);
    case PRC_RULE_RATIO:
        return fabs(posterior->pcor[at]) / fmax(fabs(baseline[e]), 1e-12);
    default:
        return 1 / sqrt(fmax(fabs(baseline[e]), 1e-24));
    }
}

/* Writes the indices of `keys` from the least to the greatest, in memory of the pool. */
static const int *order_of(prc_pool *pool, int count, const double *keys)
{
    int *order = PRC_NEW(pool, int, 2 * (size_t)count);
    if (order) {
        prc_sort_order(count, keys, order, order + count);
    }
    return order;
}

static void rank_pairs(prc_pool *scratch, prc_patterns *patterns)
{
    const int count = patterns->pair_count;
    const prc_pair *pairs = prc_pool_copy(scratch, patterns->pairs, count, sizeof(prc_pair));
    const double *scores = prc_pool_copy(scratch, patterns->scores, count, sizeof(double));
    const int *order = order_of(scratch, count, patterns->scores);
    for (int k = 0; !scratch->failed && k < count; k++) {
        patterns->pairs[k] = pairs[order[count - 1 - k]];
        patterns->scores[k] = scores[order[count - 1 - k]];
    }
    patterns->last_step = count;
}

static void start_lasso(prc_pool *pool, prc_patterns *patterns)
{
    const prc_posterior *posterior = patterns->posterior;
    patterns->last_step = LASSO_STEPS;
    patterns->entered = PRC_NEW(pool, int, patterns->pair_count);
    prc_refit_new(pool, posterior, &patterns->lasso);
    for (int k = 0; !pool->failed && k < patterns->pair_count; k++) {
        const prc_pair pair = patterns->pairs[k];
        const double entry = fabs(posterior->covariance[pair.i * posterior->p + pair.j]);
        patterns->largest = fmax(patterns->largest, (1 + 1e-9) * entry / patterns->scores[k]);
        patterns->entered[k] = LASSO_STEPS;
    }
}

precisio_status prc_patterns_new(prc_context *context, prc_pool *pool, prc_rule rule,
                                 const prc_posterior *posterior, prc_patterns *patterns)
{
    precisio_status status;
    const int p = posterior->p;
    prc_pool scratch = {0};
    double *baseline = PRC_NEW(&scratch, double, rule != PRC_RULE_CREDIBLE ? 2 * prc_square(p) : 0);
    *patterns = (prc_patterns){.rule = rule,
                               .posterior = posterior,
                               .pairs = PRC_NEW(pool, prc_pair, prc_pair_count(p)),
                               .scores = PRC_NEW(pool, double, prc_pair_count(p))};
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(PRC_CHECK(context, &scratch));
    if ((rule == PRC_RULE_RATIO &&
         !conjugate_pcor(posterior, baseline, baseline + prc_square(p))) ||
        ((rule == PRC_RULE_LASSO || rule == PRC_RULE_PCOR) &&
         !prc_matrix_invert(p, posterior->covariance, baseline, NULL))) {
        PRC_TRY(PRC_FAIL(context, "the covariance is too near to singular for the %s rule",
                         prc_rule_name(rule)));
    }
    for (int i = 0; i < p; i++) {
        for (int j = i + 1; j < p; j++) {

            patterns->pairs[patterns->pair_count] = (prc_pair){i, j};
            patterns->scores[patterns->pair_count++] =
                score_of(patterns, (prc_pair){i, j}, baseline);
        }
    }
    if (rule == PRC_RULE_LASSO) {
        start_lasso(pool, patterns);
    } else {
        rank_pairs(&scratch, patterns);
    }
    status = pool->failed || scratch.failed ? PRC_NO_MEMORY(context) : PRECISIO_OK;
done:
    prc_pool_free(&scratch);
    return status;
}

static precisio_status apply_lasso(prc_context *context, prc_patterns *patterns, int step,
                                   prc_refit *refit, prc_path_point *point)
{
    const int p = patterns->posterior->p;
    const double x = patterns->largest * pow(10, -(double)LASSO_DECADES * step / LASSO_STEPS);
    *point = (prc_path_point){.threshold = step < LASSO_STEPS ? x : 0};
    for (int k = 0; k < patterns->pair_count; k++) {
        prc_refit_set(&patterns->lasso, patterns->pairs[k], point->threshold * patterns->scores[k]);
    }
    const precisio_status status = prc_refit_run(context, &patterns->lasso);
    for (int k = 0; status == PRECISIO_OK && k < patterns->pair_count; k++) {
        const prc_pair pair = patterns->pairs[k];
        const bool edge = patterns->lasso.solution.precision[pair.i * p + pair.j] != 0;
        prc_refit_set(refit, pair, edge ? 0 : INFINITY);
        point->edges += edge;
        if (edge && step < patterns->entered[k]) {
            patterns->entered[k] = step;
        }
    }
    return status;
}

precisio_status prc_patterns_apply(prc_context *context, prc_patterns *patterns, int step,
                                   prc_refit *refit, prc_path_point *point)
{
    if (patterns->rule == PRC_RULE_LASSO) {
        return apply_lasso(context, patterns, step, refit, point);
    }
    const prc_posterior *posterior = patterns->posterior;
    const int p = posterior->p;
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < p; j++) {
            refit->penalty[i * p + j] = i == j ? 0 : INFINITY;
        }
    }
    for (int k = 0; k < step; k++) {
        prc_refit_set(refit, patterns->pairs[k], 0);
    }
    /* X is that of the weakest edge in, or with no edge that of the strongest left out. */
    const int weakest = step > 0 ? step - 1 : 0;
    *point = (prc_path_point){.threshold = patterns->scores[weakest], .edges = step};
    if (patterns->rule == PRC_RULE_CREDIBLE) {
        const size_t pair = prc_pair_index(patterns->pairs[weakest].i, patterns->pairs[weakest].j);
        point->threshold = fmax(2 * prc_posterior_probability(posterior, pair) - 1, 0);
    }
    return PRECISIO_OK;
}

precisio_status prc_patterns_ranking(prc_context *context, const prc_patterns *patterns, int count,
                                     prc_pair *ranking)
{
    if (patterns->rule != PRC_RULE_LASSO) {
        memcpy(ranking, patterns->pairs, count * sizeof(prc_pair));
        return PRECISIO_OK;
    }
    prc_pool pool = {0};
    double *keys = PRC_NEW(&pool, double, patterns->pair_count);
    for (int k = 0; keys && k < patterns->pair_count; k++) {
        keys[k] = patterns->entered[k] + patterns->scores[k] / (1 + patterns->scores[k]);
    }
    const int *order = keys ? order_of(&pool, patterns->pair_count, keys) : NULL;
    for (int k = 0; order && k < count; k++) {
        ranking[k] = patterns->pairs[order[k]];
    }
    const precisio_status status = PRC_CHECK(context, &pool);
    prc_pool_free(&pool);
    return status;
}
