#include "sampler/merge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_statistics_double.h>

#include "base/matrix.h"
#include "base/sort.h"
#include "base/vector.h"

bool prc_posterior_new(prc_pool *pool, int p, int chains, prc_posterior *posterior)
{
    const size_t size = prc_square(p);
    *posterior = (prc_posterior){.p = p,
                                 .n = NAN,
                                 .best_fit = NAN,
                                 .chains = chains,
                                 .precision = PRC_NEW(pool, double, size),
                                 .covariance = PRC_NEW(pool, double, size),
                                 .pcor = PRC_NEW(pool, double, size),
                                 .pcor_sd = PRC_NEW(pool, double, size),
                                 .positive = PRC_NEW(pool, double, size),
                                 .negative = PRC_NEW(pool, double, size),
                                 .tallies = PRC_NEW(pool, prc_tally *, chains)};
    return !pool->failed;
}

/* The mean of the tallies' triangle at `field`, in the lower triangle of `mean`. */
static void average(const prc_posterior *posterior, size_t field, double *mean)
{
    memset(mean, 0, prc_square(posterior->p) * sizeof(double));
    for (int c = 0; c < posterior->chains; c++) {
        const prc_tally *tally = posterior->tallies[c];
        const double *sum = *(double *const *)((const char *)tally + field);
        prc_triangle_add(posterior->p, 1 / ((double)tally->count * posterior->chains), sum, mean);
    }
    prc_matrix_mirror(posterior->p, mean);
}

void prc_posterior_merge(prc_posterior *posterior)
{
    const int p = posterior->p;
    const size_t size = prc_square(p);
    double *positive = posterior->positive, *negative = posterior->negative;
    posterior->draws = posterior->tallies[0]->count;
    posterior->kept = posterior->tallies[0]->pcors.length;
    average(posterior, offsetof(prc_tally, precision), posterior->precision);
    average(posterior, offsetof(prc_tally, covariance), posterior->covariance);
    average(posterior, offsetof(prc_tally, pcor), posterior->pcor);
    average(posterior, offsetof(prc_tally, pcor_square), posterior->pcor_sd);
    if (posterior->latent) {
        average(posterior, offsetof(prc_tally, scatter), posterior->scatter);
    }
    memset(positive, 0, size * sizeof(double));
    memset(negative, 0, size * sizeof(double));
    for (int c = 0; c < posterior->chains; c++) {
        prc_vector()->axpy(size, 1, posterior->tallies[c]->positive, positive);
        prc_vector()->axpy(size, 1, posterior->tallies[c]->negative, negative);
    }
    const double terms = 2 * (double)posterior->draws * posterior->chains;
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < i; j++) {
            const int e = i * p + j, twin = j * p + i;
            const double variance = posterior->pcor_sd[e] - posterior->pcor[e] * posterior->pcor[e];
            posterior->pcor_sd[e] = posterior->pcor_sd[twin] = variance > 0 ? sqrt(variance) : 0;
            positive[e] = positive[twin] = fmin((positive[e] + positive[twin]) / terms, 1);
            negative[e] = negative[twin] = fmin((negative[e] + negative[twin]) / terms, 1);
        }
        posterior->pcor[i * p + i] = positive[i * p + i] = 1;
        negative[i * p + i] = 0;
    }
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
        return PRC_FAIL(context, "the mean covariance is singular to machine precision, so the "
                                 "posterior may be improper: raise --diagonal-rate");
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

precisio_status prc_posterior_restart(prc_context *context, prc_posterior *posterior)
{
    const size_t pairs = prc_pair_count(posterior->p), watched = posterior->tallies[0]->watched;
    for (int c = 0; c < posterior->chains; c++) {
        prc_tally_clear(posterior->tallies[c]);
    }
    if (watched == pairs) {
        return PRECISIO_OK;
    }
    prc_pool pool = {0};
    double *keys = PRC_NEW(&pool, double, pairs);
    int *order = PRC_NEW(&pool, int, 2 * pairs);
    const precisio_status status = PRC_CHECK(context, &pool);
    if (status == PRECISIO_OK) {
        for (int i = 0; i < posterior->p; i++) {
            for (int j = 0; j < i; j++) {
                keys[prc_pair_index(i, j)] = (float)-prc_posterior_evidence(posterior, i, j);
            }
        }
        prc_sort_order(pairs, keys, order, order + pairs);
        qsort(order, watched, sizeof(int), compare_ints);
        for (int c = 0; c < posterior->chains; c++) {
            memcpy(posterior->tallies[c]->pairs, order, watched * sizeof(int));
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

bool prc_posterior_pair(const prc_posterior *posterior, int i, int j, double *draws)
{
    const prc_tally *first = posterior->tallies[0];
    const int pair = (int)prc_pair_index(i, j), kept = posterior->kept, e = i * posterior->p + j;
    const int *found = bsearch(&pair, first->pairs, first->watched, sizeof(int), compare_ints);
    prc_random random;
    if (!found) {
        prc_random_seed(&random, prc_seed_branch(pair, (uint64_t)(1e15 * posterior->pcor_sd[e])));
    }
    for (int c = 0; c < posterior->chains; c++) {
        const float *rows = posterior->tallies[c]->pcors.rows;
        for (int r = 0; r < kept; r++) {
            const double draw =
                found ? rows[(size_t)r * first->watched + (found - first->pairs)]
                      : posterior->pcor[e] + posterior->pcor_sd[e] * prc_random_normal(&random);
            draws[c * kept + r] = draw < -1 ? -1 : draw > 1 ? 1 : draw;
        }
    }
    return found != NULL;
}

/* Without a spike at zero, this asks for a sign that is 90% certain. With one, it also asks that an
 * edge of that sign be likelier than not. */
bool prc_signs_support(double positive, double negative)
{
    const bool up = positive > negative;
    const double likelier = up ? positive : negative, other = up ? negative : positive;
    return likelier >= 0.5 && likelier >= 9 * other;
}

bool prc_posterior_supports(const prc_posterior *posterior, int i, int j)
{
    const int e = i * posterior->p + j;
    return prc_signs_support(posterior->positive[e], posterior->negative[e]);
}

double prc_posterior_evidence(const prc_posterior *posterior, int i, int j)
{
    /* Past this doubt rounding would decide, so the mean's distance from zero does. */
    const double least_doubt = 1e-9;
    const int e = i * posterior->p + j;
    const double doubt = 1 - fmax(posterior->positive[e], posterior->negative[e]);
    const double z = fabs(posterior->pcor[e]) / fmax(posterior->pcor_sd[e], 1e-12);
    return doubt > least_doubt ? -log(doubt) + 1e-6 * z / (1 + z) : -log(least_doubt) + 1 + z;
}

double prc_quantile(int count, double *draws, double probability)
{
    const double place = probability * (count - 1);
    const size_t below = (size_t)place;
    const double low = gsl_stats_select(draws, 1, count, below);
    return place > below ? low + (place - below) *
                                     (gsl_stats_min(draws + below + 1, 1, count - below - 1) - low)
                         : low;
}

void prc_interval(int count, double *draws, double *lower, double *upper)
{
    *lower = prc_quantile(count, draws, 0.025);
    *upper = prc_quantile(count, draws, 0.975);
}
