/* Hidden factors. A row is its residual plus each factor's score times its loadings. Scores are
 * standard normal, and a factor's loadings are normal with a learned mean and variance.
 *
 * On real tables that law pulls a weak factor apart, hundreds of weak edges take its place, and
 * chains wander between the two for thousands of sweeps. So it is learned only in the pilot, and
 * each loading's prior is then centred on its value there. */
#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/vector.h"
#include "observe/latent.h"

/* The loadings' mean is standard normal, and their variance InverseGamma with this shape and scale:
 * low enough for a factor that is not needed to shrink away. */
static const double VARIANCE_SHAPE = 1, VARIANCE_SCALE = 0.005;

/* The pilot may have given a factor some of the network's own leading component, whose variance is
 * about this many times a variable's. A pinned factor's loadings can shed that much in all. */
static const double LEEWAY = 2;

static bool applies(const prc_latent *latent)
{
    return latent->factors.count > 0;
}

static void draw_law(int p, const double *loadings, prc_random *random, double *mean,
                     double *variance)
{
    double sum = 0, squares = 0;
    for (int j = 0; j < p; j++) {
        sum += loadings[j];
        squares += (loadings[j] - *mean) * (loadings[j] - *mean);
    }
    *variance = (VARIANCE_SCALE + squares / 2) / prc_random_gamma(random, VARIANCE_SHAPE + p / 2.0);
    const double precision = 1 + p / *variance;
    *mean = (sum / *variance + sqrt(precision) * prc_random_normal(random)) / precision;
}

static void draw(const prc_observation *observation)
{
    const prc_group *group = observation->group;
    const prc_factors *factors = &group->latent.factors;
    for (size_t f = 0; f < (size_t)factors->count; f++) {
        double *scores = factors->scores + f * group->latent.rows;
        double *loadings = factors->loadings + f * group->p;
        const double *centres = factors->pinned ? factors->centres + f * group->p : NULL;
        if (!centres) {
            draw_law(group->p, loadings, observation->random, &factors->means[f],
                     &factors->variances[f]);
        }
        prc_draw_scores(observation, loadings, scores);
        prc_draw_effects(
            observation, scores,
            (prc_effect_prior){factors->means[f], 1 / factors->variances[f], centres, NULL},
            loadings);
    }
}

const prc_observer prc_factors_observer = {applies, draw};

void prc_factors_pin(prc_group *group)
{
    prc_factors *factors = &group->latent.factors;
    const size_t cells = (size_t)group->rows * group->p;
    const double variance =
        prc_vector()->dot(cells, group->latent.residuals, group->latent.residuals) / (double)cells;
    for (int f = 0; f < factors->count; f++) {
        memcpy(factors->centres + (size_t)f * group->p, factors->loadings + (size_t)f * group->p,
               (size_t)group->p * sizeof(double));
        factors->variances[f] = LEEWAY * variance / group->p;
    }
    factors->pinned = true;
}

static double mean_of(int count, const double *x)
{
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += x[i];
    }
    return sum / count;
}

/* The scores' own covariance stands in for the identity. Scores and loadings trade scale and
 * rotation only slowly, and this product does not depend on that trade. */
void prc_factors_add_moments(const prc_group *group, double rows, double *moments, double *work)
{
    const prc_factors *factors = &group->latent.factors;
    const int p = group->p, n = group->latent.rows, count = factors->count;
    const bool centred = group->latent.predictors.blocks > 0;
    double *mixed = memset(work, 0, (size_t)count * p * sizeof *work);
    for (size_t f = 0; f < (size_t)count; f++) {
        const double *own = factors->scores + f * n, mean = centred ? mean_of(n, own) : 0;
        for (size_t g = 0; g < (size_t)count; g++) {
            const double *other = factors->scores + g * n;
            const double covariance =
                prc_vector()->dot(n, own, other) / n - mean * mean_of(n, other);
            prc_vector()->axpy(p, covariance, factors->loadings + g * p, mixed + f * p);
        }
    }
    dgemm_("N", "T", &p, &p, &count, &rows, mixed, &p, factors->loadings, &p, &(double){1}, moments,
           &p, 1, 1);
}

void prc_factors_add_ties(const prc_group *group, double *ties)
{
    const prc_factors *factors = &group->latent.factors;
    const size_t p = (size_t)group->p, n = (size_t)group->latent.rows;
    for (size_t f = 0; f < (size_t)factors->count; f++) {
        for (size_t g = 0; g < (size_t)factors->count; g++) {
            const double product =
                prc_vector()->dot(n, factors->anchors + f * n, factors->scores + g * n);
            prc_vector()->axpy(p, product / sqrt((double)n), factors->loadings + g * p,
                               ties + f * p);
        }
    }
}
