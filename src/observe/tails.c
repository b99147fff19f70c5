/* Rows with heavy tails. A row's residual has the precision w K, where its weight w is
 * Gamma(nu / 2, nu / 2) and nu is log-uniform: a multivariate Student law. */
#include <math.h>
#include <string.h>

#include <gsl/gsl_sf_gamma.h>

#include "base/walk.h"
#include "observe/latent.h"

/* From Cauchy's tails to ones that no table could tell from normal. */
static const double LEAST_FREEDOM = 1, MOST_FREEDOM = 200;

typedef struct distances {
    int rows, p;
    const double *squares; /* r'Kr of each row */
} distances;

static bool applies(const prc_latent *latent)
{
    return latent->tails > 0;
}

/* With the weights integrated out. */
static double freedom_density(const double *log_freedom, void *user)
{
    const distances *d = user;
    const double nu = exp(*log_freedom);
    if (nu < LEAST_FREEDOM || nu > MOST_FREEDOM) {
        return -INFINITY;
    }
    double sum = 0;
    for (int i = 0; i < d->rows; i++) {
        sum += log(nu + d->squares[i]);
    }
    return d->rows * (gsl_sf_lngamma((nu + d->p) / 2) - gsl_sf_lngamma(nu / 2) + nu / 2 * log(nu)) -
           (nu + d->p) / 2 * sum;
}

static void draw(const prc_observation *observation)
{
    const prc_group *group = observation->group;
    prc_latent *latent = &observation->group->latent;
    const int rows = latent->rows, p = group->p;
    double *squares = prc_latent_vector(observation, 0), *work = prc_latent_vector(observation, 1);
    memset(squares, 0, (size_t)rows * sizeof *squares);
    for (int j = 0; j < p; j++) {
        const double *residuals = prc_group_residuals(group, j);
        prc_sparse_matrix_combine(observation->precision, j, rows, latent->residuals, work);
        for (int i = 0; i < rows; i++) {
            squares[i] += residuals[i] * work[i];
        }
    }
    for (int i = 0; i < rows; i++) {
        squares[i] = fmax(squares[i], 0) / (latent->roots[i] * latent->roots[i]);
    }
    double log_freedom = log(latent->tails);
    prc_walk(observation->random, 1, &log_freedom, &(double){4 / sqrt(rows)}, freedom_density,
             &(distances){rows, p, squares});
    latent->tails = exp(log_freedom);
    prc_random_gammas(observation->random, (latent->tails + p) / 2, (size_t)rows, work);
    for (int i = 0; i < rows; i++) {
        const double root = sqrt(2 * work[i] / (latent->tails + squares[i]));
        work[i] = root / latent->roots[i];
        latent->roots[i] = root;
    }
    for (int j = 0; j < p; j++) {
        double *residuals = prc_group_residuals(group, j);
        for (int i = 0; i < rows; i++) {
            residuals[i] *= work[i];
        }
    }
}

const prc_observer prc_tails_observer = {applies, draw};
