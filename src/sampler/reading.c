#include "sampler/reading.h"

#include <math.h>

#include "base/matrix.h"

/* A pair that K lacks is an edge from one standard error on, and never below this. */
static const double LEAST_EDGE = 0.05;
/* Where factors are a nuisance it must also stand out, at this many times the mean size of what
 * they give a pair. The last size always does. */
static const double OUTSTANDING = 7, PLAINLY_LARGE = 0.3;
/* Below this many standard errors it counts as zero, or below one where factors are a nuisance. */
static const double NEGLIGIBLE = 0.5;

/* As far as the structure is not trusted, the misfit may be further factors, and counts as such. */
static double mean_background(const prc_reading *r, double trust, const double *roots)
{
    const int p = r->data->p;
    double total = 0;
    for (int i = 0; i < p; i++) {
        double sum = 0;
        for (int j = 0, e = i * p; j < i; j++, e++) {
            sum +=
                fabs(r->sparse[e] - trust * r->given[e] - (1 - trust) * r->observed[e]) * roots[j];
        }
        total += sum * roots[i];
    }
    return total / (double)prc_pair_count(p);
}

void prc_network_read(const prc_reading *r, prc_tally *tally)
{
    const int p = r->data->p;
    const double nuisance = r->data->hidden.nuisance, error = 1 / sqrt(r->rows);
    const double trust = 1 / (1 + pow(r->data->n / r->freedom, 2));
    double *roots = tally->work, *given_roots = roots + p;
    for (int j = 0; j < p; j++) {
        roots[j] = 1 / sqrt(r->observed[j * p + j]);
    }
    const double least = fmax(error, LEAST_EDGE), zero = fmax(NEGLIGIBLE, nuisance) * error;
    const double bound =
        fmax(least, nuisance * fmin(OUTSTANDING * mean_background(r, trust, roots), PLAINLY_LARGE));
    for (int i = 0; i < p; i++) {
        for (int e = i * p; e <= i * p + i; e++) {
            r->given[e] = r->observed[e] + nuisance * trust * (r->sparse[e] - r->given[e]);
        }
        given_roots[i] = 1 / sqrt(r->given[i * p + i]);
        for (int j = 0, e = i * p; j < i; j++, e++) {
            const double unit = roots[i] * roots[j], own = r->sparse[e];
            const bool seen = !r->data->unseen || !r->data->unseen[e];
            const double observed = r->observed[e] * unit;
            const double given = r->given[e] * given_roots[i] * given_roots[j];
            const bool stands_out = seen && fabs(own * unit - observed) > bound;
            const double value = stands_out && fabs(observed) > fabs(given) ? observed : given;
            const bool edge = own != 0 ? fabs(value) > (1 - trust) * bound : stands_out;
            r->network[e] = own != 0 || (seen && fabs(value) >= zero) ? value : 0;
            if (edge || own != 0) {
                tally->positive[e] += 2 * ((edge && value > 0) - (own > 0));
                tally->negative[e] += 2 * ((edge && value < 0) - (own < 0));
            }
        }
        r->network[i * p + i] = 1;
    }
    prc_matrix_mirror(p, r->network);
    tally->bound[0] += bound;
}
