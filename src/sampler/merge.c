#include "sampler/merge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/sort.h"
#include "base/vector.h"

bool prc_posterior_new(prc_pool *pool, const prc_layout *layout, bool lagged, int chains,
                       prc_posterior *posterior)
{
    const int p = layout->p;
    const size_t pairs = prc_layout_pairs(layout), lags = lagged ? prc_square(p) : 0;
    *posterior = (prc_posterior){.p = p,
                                 .n = NAN,
                                 .best_fit = NAN,
                                 .chains = chains,
                                 .starts = 1,
                                 .pair_count = pairs,
                                 .lag_count = lags,
                                 .pairs = PRC_NEW(pool, prc_pair, pairs + lags),
                                 .pcor = PRC_NEW(pool, double, pairs + lags),
                                 .pcor_sd = PRC_NEW(pool, double, pairs + lags),
                                 .positive = PRC_NEW(pool, double, pairs + lags),
                                 .negative = PRC_NEW(pool, double, pairs + lags),
                                 .diagonal = PRC_NEW(pool, double, p),
                                 .tallies = PRC_NEW(pool, prc_tally *, chains)};
    if (layout->listed) {
        posterior->slots = PRC_NEW(pool, size_t, pairs);
    } else {
        posterior->precision = PRC_NEW(pool, double, prc_square(p));
        posterior->covariance = PRC_NEW(pool, double, prc_square(p));
    }
    posterior->observed = posterior->pcor;
    posterior->given = posterior->precision;
    for (int j = 0, pair = 0; !pool->failed && j < p; j++) {
        const prc_row row = prc_layout_row(layout, j);
        for (int k = 0; k < row.count; k++) {
            if (prc_row_other(&row, k) < j) {
                if (posterior->slots) {
                    posterior->slots[pair] = row.first + k;
                }
                posterior->pairs[pair++] = (prc_pair){prc_row_other(&row, k), j};
            }
        }
    }
    for (size_t e = 0; !pool->failed && e < lags; e++) {
        posterior->pairs[pairs + e] = (prc_pair){(int)(e % p), (int)(e / p)};
    }
    return !pool->failed;
}

/* Room for a graph of 32 neighbours a variable, or 8 in a wide table; and where no entry is zero,
 * for all pairs of 181 variables. */
int prc_pairs_to_watch(const prc_layout *layout, bool sparse)
{
    const int wanted = layout->p * (layout->listed ? 4 : 16), least = sparse ? 2048 : 16384;
    return wanted > least ? wanted : least;
}

static const double *sums_at(const prc_tally *tally, size_t field)
{
    return *(double *const *)((const char *)tally + field);
}

/* The mean of the tallies' triangle at `field`, times `factor`. */
static void average(const prc_posterior *posterior, size_t field, double factor, double *mean)
{
    memset(mean, 0, prc_square(posterior->p) * sizeof(double));
    for (int c = 0; c < posterior->chains; c++) {
        const prc_tally *tally = posterior->tallies[c];
        prc_triangle_add(posterior->p, factor / ((double)tally->count * posterior->chains),
                         sums_at(tally, field), mean);
    }
    prc_matrix_mirror(posterior->p, mean);
}

prc_pair_means prc_chain_means(const prc_posterior *posterior, int chain, size_t pair)
{
    const prc_tally *tally = posterior->tallies[chain];
    const double share = 1 / (double)tally->count;
    if (pair >= posterior->pair_count) {
        const prc_lag_sums *sums = &tally->lags[pair - posterior->pair_count];
        return (prc_pair_means){sums->effect * share, sums->square * share, sums->positive * share,
                                sums->negative * share};
    }
    const size_t p = (size_t)posterior->p, i = posterior->pairs[pair].i,
                 j = posterior->pairs[pair].j;
    const size_t slot = posterior->slots ? posterior->slots[pair] : j * p + i;
    const size_t twin = posterior->slots ? tally->layout.twin[slot] : i * p + j;
    /* An entry of K has the sign opposite to that of its partial correlation. */
    return (prc_pair_means){tally->pcor[pair] * share, tally->pcor_square[pair] * share,
                            (tally->negative[twin] + tally->negative[slot]) * share / 2,
                            (tally->positive[twin] + tally->positive[slot]) * share / 2};
}

static void merge_pair(prc_posterior *posterior, size_t pair)
{
    prc_pair_means sum = {0};
    for (int c = 0; c < posterior->chains; c++) {
        const prc_pair_means own = prc_chain_means(posterior, c, pair);
        sum = (prc_pair_means){sum.pcor + own.pcor, sum.square + own.square,
                               sum.positive + own.positive, sum.negative + own.negative};
    }
    const double share = 1.0 / posterior->chains, mean = sum.pcor * share;
    const double variance = sum.square * share - mean * mean;
    posterior->pcor[pair] = mean;
    posterior->pcor_sd[pair] = variance > 0 ? sqrt(variance) : 0;
    posterior->positive[pair] = fmin(fmax(sum.positive * share, 0), 1);
    posterior->negative[pair] = fmin(fmax(sum.negative * share, 0), 1);
}

/* The mean of the tallies' vector at `field`. */
static void average_vector(const prc_posterior *posterior, size_t field, size_t length,
                           double *mean)
{
    memset(mean, 0, length * sizeof *mean);
    for (int c = 0; c < posterior->chains; c++) {
        prc_vector()->axpy(length, 1 / (double)posterior->draws / posterior->chains,
                           sums_at(posterior->tallies[c], field), mean);
    }
}

void prc_posterior_merge(prc_posterior *posterior)
{
    const prc_group *data = posterior->data;
    posterior->draws = posterior->tallies[0]->count;
    posterior->kept = posterior->tallies[0]->pcors.length;
    for (size_t pair = 0; pair < posterior->pair_count + posterior->lag_count; pair++) {
        merge_pair(posterior, pair);
    }
    if (posterior->covariance) {
        average(posterior, offsetof(prc_tally, precision), 1, posterior->precision);
        average(posterior, offsetof(prc_tally, covariance), 1, posterior->covariance);
    }
    if (posterior->covariance && data && prc_scatter_varies(data)) {
        average(posterior, offsetof(prc_tally, scatter), data->freedom / data->n,
                posterior->scatter);
    }
    if (posterior->tallies[0]->read) {
        average_vector(posterior, offsetof(prc_tally, bound), 1, &posterior->bound);
        average(posterior, offsetof(prc_tally, given), 1, posterior->given);
        average_vector(posterior, offsetof(prc_tally, observed), posterior->pair_count,
                       posterior->observed);
    }
    average_vector(posterior, offsetof(prc_tally, diagonal), posterior->p, posterior->diagonal);
}

/* The mean loss under the tallies' present reference. */
static double mean_loss(const prc_posterior *posterior, double *scratch)
{
    const int p = posterior->p;
    const prc_tally *tally = posterior->tallies[0];
    double *reference = scratch;
    memset(scratch, 0, prc_square(p) * sizeof(double));
    prc_triangle_add(p, 1, tally->reference, scratch);
    if (tally->plan.future_n > 0) { /* that was its Cholesky factor */
        reference += prc_square(p);
        prc_matrix_gram(p, p, scratch, reference);
    }
    prc_matrix_mirror(p, reference);
    return prc_matrix_trace_product(p, posterior->covariance, reference);
}

precisio_status prc_posterior_refer(prc_context *context, prc_posterior *posterior, double *scratch)
{
    const int p = posterior->p;
    const double excess = mean_loss(posterior, scratch) - p;
    double log_det;
    if (!prc_matrix_invert(p, posterior->covariance, scratch, &log_det)) {
        return PRC_FAIL(context,
                        "the mean covariance is singular to machine precision, so the "
                        "posterior may be improper: raise the rate of the prior on the diagonal");
    }
    posterior->best_fit = -log_det - p;
    prc_tally_refer(posterior->tallies[0], scratch);
    for (int c = 0; c < posterior->chains; c++) {
        prc_tally *tally = posterior->tallies[c];
        double *losses = tally->loss.rows;
        for (int r = 0; r < tally->loss.length; r++) {
            losses[r] -= excess;
        }
        memmove(tally->reference, posterior->tallies[0]->reference,
                prc_triangle_size(p) * sizeof(double));
    }
    return PRECISIO_OK;
}

static int compare_ints(const void *a, const void *b)
{
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

precisio_status prc_posteriors_restart(prc_context *context, int count, prc_posterior *posteriors)
{
    const size_t pairs = posteriors->pair_count, watched = posteriors->tallies[0]->watched;
    prc_pool pool = {0};
    double *keys = PRC_NEW(&pool, double, pairs);
    int *order = PRC_NEW(&pool, int, 2 * pairs);
    const precisio_status status = PRC_CHECK(context, &pool);
    for (size_t pair = 0; status == PRECISIO_OK && pair < pairs; pair++) {
        for (int g = 0; watched < pairs && g < count; g++) {
            keys[pair] = fmin(keys[pair], (float)-prc_posterior_evidence(&posteriors[g], pair));
        }
    }
    if (status == PRECISIO_OK) {
        prc_sort_order(pairs, keys, order, order + pairs);
        qsort(order, watched, sizeof(int), compare_ints);
    }
    for (int g = 0; status == PRECISIO_OK && g < count; g++) {
        for (int c = 0; c < posteriors[g].chains; c++) {
            prc_tally_clear(posteriors[g].tallies[c]);
            memcpy(posteriors[g].tallies[c]->pairs, order, watched * sizeof(int));
        }
    }
    prc_pool_free(&pool);
    return status;
}

bool prc_posterior_finish(prc_pool *pool, prc_posterior *posterior)
{
    const int length = posterior->fit_length = posterior->tallies[0]->loss.length;
    posterior->fit = PRC_NEW(pool, double, posterior->chains *length);
    for (int c = 0; posterior->fit && c < posterior->chains; c++) {
        const double *losses = posterior->tallies[c]->loss.rows;
        for (int r = 0; r < length; r++) {
            posterior->fit[c * length + r] = posterior->best_fit + posterior->p - losses[r];
        }
    }
    return posterior->fit != NULL;
}

bool prc_posterior_pair(const prc_posterior *posterior, size_t pair, double *draws)
{
    const prc_tally *first = posterior->tallies[0];
    const int kept = posterior->kept;
    const int *found =
        bsearch(&(int){(int)pair}, first->pairs, first->watched, sizeof(int), compare_ints);
    const double mean = posterior->pcor[pair], sd = posterior->pcor_sd[pair];
    prc_random random;
    if (!found) {
        prc_random_seed(&random, prc_seed_branch(pair, (uint64_t)(1e15 * sd)));
    }
    for (int c = 0; c < posterior->chains; c++) {
        const float *rows = posterior->tallies[c]->pcors.rows;
        for (int r = 0; r < kept; r++) {
            const double draw = found ? rows[(size_t)r * first->watched + (found - first->pairs)]
                                      : mean + sd * prc_random_normal(&random);
            draws[c * kept + r] = draw < -1 ? -1 : draw > 1 ? 1 : draw;
        }
    }
    return found != NULL;
}

void prc_posterior_strengths(const prc_posterior *posterior, const bool *counted, double *draws)
{
    const size_t kept = (size_t)prc_posterior_kept(posterior);
    memset(draws, 0, posterior->p * kept * sizeof *draws);
    for (size_t d = 0; d < kept; d++) {
        const prc_tally *tally = posterior->tallies[d / posterior->kept];
        const float *row = (const float *)tally->pcors.rows + d % posterior->kept * tally->watched;
        for (int w = 0; w < tally->watched; w++) {
            if (row[w] != 0 && counted[tally->pairs[w]]) {
                const prc_pair ends = posterior->pairs[tally->pairs[w]];
                draws[ends.i * kept + d] += fabsf(row[w]);
                draws[ends.j * kept + d] += fabsf(row[w]);
            }
        }
    }
}

void prc_posterior_figure(const prc_posterior *posterior, int figure, int j, double *draws)
{
    const size_t p = (size_t)posterior->p, width = p * posterior->tallies[0]->plan.figures;
    for (int c = 0; c < posterior->chains; c++) {
        const float *rows = posterior->tallies[c]->figures.rows;
        for (size_t r = 0; r < (size_t)posterior->kept; r++) {
            *draws++ = rows[r * width + figure * p + j];
        }
    }
}

bool prc_signs_support(double positive, double negative)
{
    const double odds = 9; /* without a spike at zero, this asks for a sign that is 90% certain */
    const bool up = positive > negative;
    const double likelier = up ? positive : negative, other = up ? negative : positive;
    return likelier >= 0.5 && likelier >= odds * other;
}

bool prc_posterior_supports(const prc_posterior *posterior, size_t pair)
{
    return prc_signs_support(posterior->positive[pair], posterior->negative[pair]);
}

double prc_posterior_evidence(const prc_posterior *posterior, size_t pair)
{
    /* Past this doubt rounding would decide, so the mean's distance from zero does. */
    const double least_doubt = 1e-9;
    const double doubt = 1 - prc_posterior_probability(posterior, pair);
    const double z = fabs(posterior->pcor[pair]) / fmax(posterior->pcor_sd[pair], 1e-12);
    return doubt > least_doubt ? -log(doubt) + 1e-6 * z / (1 + z) : -log(least_doubt) + 1 + z;
}
