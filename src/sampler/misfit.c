/* With d degrees of freedom and T = d inv(M) + S, the precision is Wishart(d + n, inv(T)). Without
 * it, M has the likelihood det(M)^(n/2) det(I + M S / d)^(-(d + n)/2), whose second factor is the
 * mean of exp(-tr(M W) / 2) over a Wishart(d + n, S / d) matrix W. That is the scatter to draw:
 * given M it is Wishart(d + n, (S - S inv(T) S) / d). */
#include "sampler/misfit.h"

#include <math.h>
#include <string.h>

#include <gsl/gsl_sf_gamma.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/vector.h"

/* The degrees of freedom beyond p are log-uniform from 1 up to this many times n p. At n p the rows
 * can no longer show any misfit. */
static const double MOST_FREEDOM = 10;

/* With fewer rows than variables the scatter is singular, and this share of its diagonal lets it
 * have a Cholesky factor. */
static const double ROUNDING = 1e-11;

/* Writes the Cholesky factor of T / d, and returns its log determinant. */
static double factorize(const prc_misfit *m, double freedom, double *root)
{
    const int p = m->data->p;
    double log_det = INFINITY;
    memcpy(root, m->covariance, prc_square(p) * sizeof *root);
    prc_vector()->axpy(prc_square(p), 1 / freedom, m->data->scatter, root);
    prc_matrix_cholesky(p, root, &log_det);
    return log_det;
}

static double log_density(const prc_misfit *m, double freedom, double *root)
{
    const double n = m->data->n;
    double sum = -freedom / 2 * m->log_det - (freedom + n) / 2 * factorize(m, freedom, root);
    for (int j = 0; j < m->data->p; j++) {
        sum += gsl_sf_lnpoch((freedom - j) / 2, n / 2) - n / 2 * log(freedom);
    }
    return sum;
}

/* A Metropolis step. Its size is random too, since the posterior is flat where there is no misfit,
 * and has a width of about 1 / p where there is much. */
void prc_misfit_weigh(const prc_misfit *m)
{
    const int p = m->data->p;
    const double most = MOST_FREEDOM * m->data->n * p, now = *m->freedom;
    const double step = 3 * pow(p, -prc_random_uniform(m->random)) * prc_random_normal(m->random);
    const double next = p + (now - p) * exp(step), before = log_density(m, now, m->root);
    if (next - p >= 1 && next - p <= most &&
        log_density(m, next, m->spare) - before > -prc_random_exponential(m->random)) {
        memcpy(m->root, m->spare, prc_square(p) * sizeof(double));
        *m->freedom = next;
    }
}

/* Fortran sees each lower triangle as the upper one of the transpose. */
void prc_misfit_draw(const prc_misfit *m, double *precision, double *covariance)
{
    const int p = m->data->p;
    const double unit = 1 / sqrt(*m->freedom);
    prc_random_bartlett(m->random, p, *m->freedom + m->data->n, m->bartlett);
    dtrsm_("R", "U", "T", "N", &p, &p, &unit, m->root, &p, m->bartlett, &p, 1, 1, 1, 1);
    prc_matrix_gram(p, p, m->bartlett, precision);
    if (covariance) {
        prc_matrix_invert(p, precision, covariance, NULL);
    }
}

void prc_misfit_scatter(const prc_misfit *m, bool rows_changed, double *scatter)
{
    const int p = m->data->p;
    const double freedom = *m->freedom, unit = 1 / sqrt(freedom), one = 1;
    if (rows_changed) {
        factorize(m, freedom, m->root);
    }
    memcpy(m->spare, m->data->scatter, prc_square(p) * sizeof(double));
    memcpy(scatter, m->data->scatter, prc_square(p) * sizeof(double));
    dtrsm_("L", "U", "T", "N", &p, &p, &unit, m->root, &p, m->spare, &p, 1, 1, 1, 1);
    for (int j = 0; j < p; j++) {
        scatter[j * p + j] *= 1 + ROUNDING;
    }
    dsyrk_("U", "T", &p, &p, &(double){-1}, m->spare, &p, &one, scatter, &p, 1, 1);
    prc_matrix_cholesky(p, scatter, NULL);
    prc_random_bartlett(m->random, p, freedom + m->data->n, m->bartlett);
    dtrmm_("R", "U", "N", "N", &p, &p, &unit, scatter, &p, m->bartlett, &p, 1, 1, 1, 1);
    prc_matrix_gram(p, p, m->bartlett, scatter);
}
