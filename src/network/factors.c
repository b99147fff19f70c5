#include "network/factors.h"

#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/eigen.h"
#include "base/vector.h"

/* The product of a symmetric matrix with `count` vectors. */
static void multiply(int p, const double *matrix, int count, const double *vectors, double *out)
{
    dgemm_("N", "N", &p, &count, &p, &(double){1}, matrix, &p, vectors, &p, &(double){0}, out, &p,
           1, 1);
}

/* Writes the inverse of the mean covariance, and the part of that covariance which goes when the
 * factors are given. The mean precision would not do: it blurs a strong factor's direction. */
static void find_common(const prc_posterior *posterior, double *inverse, double *common)
{
    const size_t size = prc_square(posterior->p);
    prc_matrix_invert(posterior->p, posterior->covariance, inverse, NULL);
    for (size_t e = 0; e < size; e++) {
        common[e] = inverse[e] + posterior->given[e] - posterior->precision[e];
    }
    prc_matrix_invert(posterior->p, common, common, NULL);
    for (size_t e = 0; e < size; e++) {
        common[e] = posterior->covariance[e] - common[e];
    }
}

/* Writes a group's loadings and scores on the directions, and adds to the share of each factor's
 * variance that a row tells. */
static void describe_group(const prc_group *data, const prc_posterior *posterior,
                           const double *directions, double weight, double *scratch,
                           double *loadings, double *scores, double *told)
{
    const prc_vector_kernels *vector = prc_vector();
    const int p = data->p, count = data->hidden.drawn;
    double *common = scratch + prc_square(p);
    find_common(posterior, scratch, common);
    multiply(p, common, count, directions, loadings);
    for (size_t f = 0; f < (size_t)count; f++) {
        for (const double *earlier = loadings; earlier < loadings + f * p; earlier += p) {
            /* The directions are those of all groups, so in one their scores are correlated. */
            vector->axpy(p, -vector->dot(p, directions + f * p, earlier), earlier,
                         loadings + f * p);
        }
        const double variance = vector->dot(p, directions + f * p, loadings + f * p);
        for (int j = 0; j < p; j++) {
            loadings[f * p + j] *= variance > 0 ? 1 / sqrt(variance) : 0;
        }
    }
    double *weights = common;
    multiply(p, scratch, count, loadings, weights);
    for (size_t f = 0; f < (size_t)count; f++) {
        told[f] += weight * vector->dot(p, loadings + f * p, weights + f * p);
    }
    if (scores) {
        dgemm_("N", "N", &data->rows, &count, &p, &(double){1}, data->latent.residuals, &data->rows,
               weights, &p, &(double){0}, scores, &data->rows, 1, 1);
    }
}

static precisio_status find_drawn(prc_context *context, int group_count, const prc_group *groups,
                                  const prc_posterior *posteriors, prc_hidden_factors *factors,
                                  double *told)
{
    precisio_status status;
    prc_pool pool = {0};
    const int p = groups->p, count = groups->hidden.drawn;
    double *scratch = PRC_NEW(&pool, double, 2 * prc_square(p));
    double *pooled = PRC_NEW(&pool, double, prc_square(p)), values[PRC_MOST_HIDDEN], rows = 0;
    double *directions = PRC_NEW(&pool, double, (size_t)count *p);
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int g = 0; g < group_count; g++) {
        find_common(&posteriors[g], scratch, scratch + prc_square(p));
        prc_vector()->axpy(prc_square(p), groups[g].freedom, scratch + prc_square(p), pooled);
        rows += groups[g].freedom;
    }
    PRC_TRY(prc_eigen_leading(context, p, pooled, count, values, directions));
    for (int g = 0; g < group_count; g++) {
        describe_group(&groups[g], &posteriors[g], directions, groups[g].freedom / rows, scratch,
                       factors->loadings[g], factors->scores[g], told);
    }
done:
    prc_pool_free(&pool);
    return status;
}

static void scale_vector(size_t length, double factor, double *x)
{
    for (size_t i = 0; i < length; i++) {
        x[i] *= factor;
    }
}

static double variance_of(const prc_group *data, const prc_posterior *posterior, size_t j)
{
    double variance = posterior->covariance ? posterior->covariance[j * (data->p + 1)]
                                            : prc_group_squares(data, (int)j) / data->n;
    for (size_t f = 0; !posterior->covariance && f < (size_t)data->hidden.held; f++) {
        variance += pow(data->hidden.loadings[f * data->p + j], 2);
    }
    return variance;
}

/* Turns each factor so that its loadings add up to more than zero, takes the rows' weights out of
 * the scores, and writes the ties. */
static void finish(int group_count, const prc_group *groups, const prc_posterior *posteriors,
                   const prc_hidden_factors *factors)
{
    const size_t p = (size_t)groups->p;
    for (size_t f = 0; f < (size_t)factors->count; f++) {
        double sum = 0;
        for (size_t k = 0; k < group_count * p; k++) {
            sum += factors->loadings[k / p][f * p + k % p];
        }
        for (int g = 0; g < group_count; g++) {
            const size_t rows = factors->scores[g] ? (size_t)groups[g].rows : 0;
            scale_vector(p, copysign(1, sum), factors->loadings[g] + f * p);
            for (size_t i = 0; i < rows; i++) {
                factors->scores[g][f * rows + i] /= copysign(groups[g].latent.roots[i], sum);
            }
            for (size_t j = 0; j < p; j++) {
                factors->ties[g][f * p + j] = factors->loadings[g][f * p + j] /
                                              sqrt(variance_of(&groups[g], &posteriors[g], j));
            }
        }
    }
}

/* Whether a row tells half of what the closest variable leaves of a factor. Otherwise it is noise,
 * or that variable itself, whose edges as a hub are in the network. */
static bool is_listed(int group_count, int p, const prc_hidden_factors *factors, size_t f,
                      double told)
{
    double closest = 0;
    for (int j = 0; j < p; j++) {
        double square = 0;
        for (int g = 0; g < group_count; g++) {
            square += pow(factors->ties[g][f * p + j], 2) / group_count;
        }
        closest = fmax(closest, square);
    }
    return 2 * told >= 1 + closest;
}

static void move_factor(const prc_group *group, int g, size_t from, size_t to,
                        const prc_hidden_factors *factors)
{
    double *const tables[] = {factors->loadings[g], factors->ties[g], factors->scores[g]};
    for (size_t t = 0; t < 3 && tables[t]; t++) {
        const size_t length = (size_t)(t < 2 ? group->p : group->rows);
        memmove(tables[t] + to * length, tables[t] + from * length, length * sizeof(double));
    }
}

precisio_status prc_hidden_factors_find(prc_context *context, prc_pool *pool, int count,
                                        const prc_group *groups, const prc_posterior *posteriors,
                                        bool all, prc_hidden_factors *factors)
{
    precisio_status status = PRECISIO_OK;
    const prc_hidden *hidden = &groups->hidden;
    const int most = hidden->nuisance > 0 ? hidden->drawn + hidden->held : 0;
    const size_t size = (size_t)most * groups->p;
    double told[PRC_MOST_HIDDEN] = {0};
    *factors = (prc_hidden_factors){0};
    for (int g = 0; most > 0 && g < count; g++) {
        const size_t cells = (size_t)most * groups[g].rows;
        factors->loadings[g] = PRC_NEW(pool, double, size);
        factors->ties[g] = PRC_NEW(pool, double, size);
        factors->scores[g] = groups[g].latent.residuals ? PRC_NEW(pool, double, cells) : NULL;
        PRC_TRY(PRC_CHECK(context, pool));
        if (hidden->held > 0 && factors->scores[g]) {
            memcpy(factors->loadings[g], groups[g].hidden.loadings, size * sizeof(double));
            memcpy(factors->scores[g], groups[g].hidden.scores, cells * sizeof(double));
            memcpy(told, hidden->told, most * sizeof *told);
        }
    }
    if (most > 0 && hidden->drawn > 0) {
        PRC_TRY(find_drawn(context, count, groups, posteriors, factors, told));
    }
    factors->count = most;
    finish(count, groups, posteriors, factors);
    factors->count = 0;
    for (size_t f = 0; f < (size_t)most; f++) {
        if (all || is_listed(count, groups->p, factors, f, told[f])) {
            for (int g = 0; g < count; g++) {
                move_factor(&groups[g], g, f, (size_t)factors->count, factors);
            }
            factors->count++;
        }
    }
done:
    return status;
}

/* With L the loadings and W = inv(Sigma) L, a row x leaves (I - LW') x, and the doubt about its
 * scores adds L (I - L'W) L'. Together that is S - LG' - GL', with G = SW - L C / 2 and
 * C = W'SW + n (I - L'W). */
precisio_status prc_hidden_factors_remove(prc_context *context, const prc_hidden_factors *factors,
                                          int group, const prc_posterior *posterior,
                                          double *scatter)
{
    precisio_status status;
    prc_pool pool = {0};
    const int p = posterior->p, count = factors->count;
    const double *loadings = factors->loadings[group], one = 1, minus = -1, n = posterior->n;
    double *w = PRC_NEW(&pool, double, (size_t)count *p), *c = PRC_NEW(&pool, double, count *count);
    double *g = PRC_NEW(&pool, double, (size_t)count *p);
    PRC_TRY(PRC_CHECK(context, &pool));
    prc_matrix_invert(p, posterior->covariance, scatter, NULL);
    multiply(p, scatter, count, loadings, w);
    multiply(p, posterior->scatter, count, w, g);
    for (size_t e = 0; e < prc_square(count); e++) {
        const double *x = w + e / count * p;
        c[e] = prc_vector()->dot(p, x, g + e % count * p) +
               n * ((e / count == e % count) - prc_vector()->dot(p, x, loadings + e % count * p));
    }
    dgemm_("N", "N", &p, &count, &count, &(double){-0.5}, loadings, &p, c, &count, &one, g, &p, 1,
           1);
    memcpy(scatter, posterior->scatter, prc_square(p) * sizeof *scatter);
    dgemm_("N", "T", &p, &p, &count, &minus, loadings, &p, g, &p, &one, scatter, &p, 1, 1);
    dgemm_("N", "T", &p, &p, &count, &minus, g, &p, loadings, &p, &one, scatter, &p, 1, 1);
    prc_matrix_mirror(p, scatter);
done:
    prc_pool_free(&pool);
    return status;
}
