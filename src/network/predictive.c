#include "network/predictive.h"

#include <math.h>
#include <string.h>

/* The share of the sample covariance, which has the weak links that a sparse prior drops; and the
 * share of its residual variance, times the root of n, that each variable gains. Both are the best
 * on average over simulated trees, weak dense graphs and factors, from n = 1.2 p to 12 p. */
static const double SAMPLE_SHARE = 0.15, RIDGE = 0.5;

static double widening(const prc_posterior *posterior, size_t j)
{
    const size_t e = j * posterior->p + j;
    return 1 + RIDGE / (sqrt(posterior->n) * posterior->precision[e] * posterior->covariance[e]);
}

/* The variances are kept, so the ridge shrinks the covariances. */
static void hedge(const prc_posterior *posterior, double *covariance)
{
    const size_t p = (size_t)posterior->p;
    for (size_t i = 0; i < p; i++) {
        const double own = widening(posterior, i);
        for (size_t j = 0; j <= i; j++) {
            double *entry = &covariance[i * p + j];
            *entry += SAMPLE_SHARE * (posterior->scatter[i * p + j] / posterior->n - *entry);
            *entry /= j < i ? sqrt(own * widening(posterior, j)) : 1;
        }
    }
}

void prc_predictive_precision(const prc_posterior *posterior, bool hedged, double *precision)
{
    memcpy(precision, posterior->covariance, prc_square(posterior->p) * sizeof *precision);
    if (hedged) {
        hedge(posterior, precision);
    }
    /* The posterior has already inverted its covariance, and the hedge keeps that definite. */
    prc_matrix_invert(posterior->p, precision, precision, NULL);
}
