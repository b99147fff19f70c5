/* Given the rest of K, the pair's marginal precision A differs from its block of K by a constant.
 * With c = A_ij, t = A_jj and gamma = A_ii - c^2 / t, the likelihood and the diagonal's prior give
 * gamma its usual gamma distribution, and (c, t) the density
 *
 *     g(c, t) = t^(n/2) exp(-(a c^2 / t + 2 s c + b t) / 2),
 *
 * where a, s and b are the pair's block of X'X plus the diagonal's rates. */
#include "sampler/pair.h"

#include <math.h>

#include <gsl/gsl_sf_gamma.h>

typedef struct step {
    const prc_pair_prior *prior;
    int i, j;
    double n, a, s, b;
    double offset;       /* K_ij - c */
    double log_gamma;    /* of the shape of t, when c is free */
    double mode, spread; /* of log t, when K_ij is zero */
} step;

/* The target over the proposal. With c free, the proposal is g itself; at zero it is log-normal.
 * A zero always proposes an edge, and an edge proposes zero half the time. */
static double log_weight(const step *m, double value, double t)
{
    const double shape = (m->n + 3) / 2, c = -m->offset;
    if (value != 0) {
        return m->log_gamma - shape * log((m->b - m->s * m->s / m->a) / 2) - log(m->a) / 2 +
               m->prior->log_density(m->prior->user, m->i, m->j, value) - M_LN2;
    }
    const double z = (log(t) - m->mode) / m->spread;
    return (m->n / 2 + 1) * log(t) - (m->a * c * c / t + 2 * m->s * c + m->b * t) / 2 + z * z / 2 +
           log(m->spread);
}

static void update_pair(prc_chain *chain, double *precision, prc_column *column, step *m)
{
    prc_random *random = &chain->random;
    const prc_entries old = prc_column_marginal(column, m->i, m->j);
    const double value = precision[m->i * chain->p + m->j], half = m->n / 2 + 1;
    m->offset = value - old.ij;
    const double pull = m->a * m->offset * m->offset;
    const double best = (half + sqrt(half * half + pull * m->b)) / m->b;
    m->mode = log(best);
    m->spread = sqrt(2 / (pull / best + m->b * best));
    prc_entries next = {.ij = -m->offset};
    if (m->prior->changed && value != 0 && prc_random_uniform(random) < 0.5) {
        next.jj = best * exp(m->spread * prc_random_normal(random));
    } else {
        next.jj = prc_random_gamma(random, half + 0.5) * 2 / (m->b - m->s * m->s / m->a);
        next.ij = -m->s * next.jj / m->a + sqrt(next.jj / m->a) * prc_random_normal(random);
    }
    const double proposed = next.ij + m->offset;
    if (log_weight(m, proposed, next.jj) - log_weight(m, value, old.jj) >
        -prc_random_exponential(random)) {
        next.ii = prc_random_gamma(random, half) * 2 / m->a + next.ij * next.ij / next.jj;
        prc_column_set_marginal(column, precision, m->i, m->j, next, proposed);
        if (m->prior->changed) {
            m->prior->changed(m->prior->user, m->i, m->j, proposed);
        }
    }
}

void prc_pairs_update(prc_chain *chain, int group, prc_column *column, const prc_pair_prior *prior)
{
    const prc_lane *lane = &chain->lanes[group];
    const double *scatter = lane->scatter;
    const int p = chain->p;
    step m = {
        .prior = prior, .n = lane->data.n, .log_gamma = gsl_sf_lngamma((lane->data.n + 3) / 2)};
    for (int k = 0; k < p * PRC_PARTNERS; k++) {
        if (lane->partners[k].square > prior->least_square) {
            m.i = k / PRC_PARTNERS;
            m.j = lane->partners[k].other;
            m.a = scatter[m.i * p + m.i] + prior->diagonal_rate[m.i];
            m.b = scatter[m.j * p + m.j] + prior->diagonal_rate[m.j];
            m.s = scatter[m.i * p + m.j];
            if (m.s * m.s < m.a * m.b * (1 - 1e-12)) {
                update_pair(chain, lane->precision, column, &m);
            }
        }
    }
}
