/* The default prior: a spike at zero, a learned slab and a learned law of degrees. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/matrix.h"
#include "sampler/neighbours.h"
#include "sampler/priors.h"
#include "sampler/sparse.h"

enum { NEG, POS, WIDE };
typedef struct mixture {
    prc_slab slab;
    double side[2][2]; /* log size, log spread */
    double law[3];     /* log centre, log nu, logit eps */
    double floor, er, numax, cvmin, cvmax, rate, tail, mprior, eps0;
} mixture;

typedef struct view {
    mixture *state;
    double *unit, *odds, *diagonal_rate, *logq, *logfact;
    int *histogram;
    prc_sparse prior;
} view;

static view bind(int p, prc_arena *arena)
{
    view v = {.state = PRC_TAKE(arena, mixture, 1)};
    v.prior.unit = v.unit = PRC_TAKE(arena, double, prc_padded(p));
    v.prior.odds = v.odds = PRC_TAKE(arena, double, p + 1);
    v.logq = PRC_TAKE(arena, double, p + 1);
    v.logfact = PRC_TAKE(arena, double, p + 1);
    v.histogram = PRC_TAKE(arena, int, p + 1);
    v.prior.diagonal_rate = v.diagonal_rate = PRC_TAKE(arena, double, p);
    v.prior.component = PRC_TAKE(arena, unsigned char, prc_square(p));
    v.prior.degree = PRC_TAKE(arena, int, p);
    v.prior.slab = (const prc_slab *)v.state;
    v.prior.base = 1;
    v.prior.per_edge = 2;
    return v;
}

static size_t state_size(int p, int groups)
{
    (void)groups;
    prc_arena arena = {0};
    bind(p, &arena);
    return arena.used;
}

static double law(const view *v, int p, const double *x, bool set)
{
    const mixture *m = v->state;
    const double centre = exp(x[0]), nu = m->er ? 1 : exp(x[1]),
                 eps = m->er ? 1e-200 : 1 / (1 + exp(-x[2]));
    if (x[1] < log(0.25) || x[1] > log(m->numax) || centre > 2 * p)
        return -INFINITY;
    double top = -INFINITY, z = 0, zt = 0;
    for (int d = 0; d < p; d++) {
        v->logq[d] = nu * (d * x[0] - v->logfact[d]);
        top = fmax(top, v->logq[d]);
    }
    const double sc = 1 + centre;
    for (int d = 0; d < p; d++) {
        v->logq[d] = v->logq[d] - top > -600 ? exp(v->logq[d] - top) : 1e-260;
        z += v->logq[d];
        zt += 1 / ((sc + d) * (sc + d));
    }
    double sum =
        x[0] * m->mprior - (m->mprior + 1) * log1p(centre / 2) + log(eps) + m->eps0 * log1p(-eps);
    if (m->er)
        sum = x[0] * m->mprior - (m->mprior + 1) * log1p(centre / 2) - x[2] * x[2];
    for (int d = 0; d < p; d++) {
        v->logq[d] = (1 - eps) * v->logq[d] / z + eps / zt / ((sc + d) * (sc + d));
        if (v->histogram[d])
            sum += v->histogram[d] * log(v->logq[d]);
    }
    for (int d = 0; set && d < p - 1; d++)
        v->odds[d] = (d + 1) * v->logq[d + 1] / v->logq[d];
    return sum;
}

static double side(const mixture *m, const double *x, prc_slab_sums s, double sign)
{
    const double size = exp(x[0]), sd = size * exp(x[1]);
    if (size < m->floor || size > 1 || x[1] < log(m->cvmin) || x[1] > log(m->cvmax))
        return -INFINITY;
    return -s.count * log(sd) -
           (s.squares - 2 * sign * size * s.sum + s.count * size * size) / (2 * sd * sd);
}

static precisio_status start(prc_context *context, prc_chain *chain, const void *parameters)
{
    const int p = chain->p;
    const view v = bind(p, &(prc_arena){chain->state, 0});
    const prc_prior *prior = parameters;
    mixture *m = v.state;
    signed char *signs = chain->index % 2 ? (signed char *)v.prior.component : NULL;
    const precisio_status status =
        prc_neighbours_select(context, &chain->lanes->data, v.unit, signs);
    *m = (mixture){.floor = fmin(0.5, 1.5 / sqrt(chain->lanes->data.n + 1)),
                   .er = 0,
                   .numax = 8,
                   .cvmin = 0.15,
                   .cvmax = 0.6,
                   .rate = 1,
                   .mprior = 1,
                   .eps0 = 4};
    for (size_t e = 0; signs && e < prc_square(p); e++)
        v.prior.component[e] = signs[e] < 0 ? NEG + 1 : signs[e] > 0 ? POS + 1 : 0;
    for (int j = 0; j < p; j++) {
        v.diagonal_rate[j] =
            isnan(prior->diagonal_rate) ? m->rate / v.unit[j] : prior->diagonal_rate;
        v.unit[j] = sqrt(v.unit[j]);
        v.logfact[j + 1] = v.logfact[j] + log(j + 1);
    }
    const double size = fmax(m->floor * 1.01, 0.3);
    m->slab = (prc_slab){3, {0.4, 0.4, 0.2}, {-size, size, 0}, {size / 2, size / 2, 0.5}};
    for (int c = 0; c < 2; c++) {
        m->side[c][0] = log(size);
        m->side[c][1] = log(0.5);
    }
    m->law[0] = 0;
    m->law[1] = 0;
    m->law[2] = -2;
    prc_sparse_start(chain, &v.prior);
    law(&v, p, m->law, true);
    return status;
}

static precisio_status sweep(prc_context *context, prc_chain *chain, prc_workspace *work)
{
    const int p = chain->p;
    prc_random *random = &chain->random;
    view v = bind(p, &(prc_arena){chain->state, 0});
    mixture *m = v.state;
    const precisio_status status = prc_sparse_sweep(context, chain, work, &v.prior);
    prc_slab_sums sums[PRC_SLAB_COMPONENTS];
    prc_sparse_sums(chain, &v.prior, sums);
    double total = 0;
    for (int c = 0; c < 3; c++)
        total += m->slab.weight[c] = prc_random_gamma(random, 1 + sums[c].count);
    for (int c = 0; c < 3; c++)
        m->slab.weight[c] /= total;
    for (int c = 0; c < 2; c++) {
        double now = side(m, m->side[c], sums[c], c ? 1 : -1);
        for (int t = 0; t < 8; t++) {
            double x[2] = {m->side[c][0], m->side[c][1]};
            x[t % 2] += (t % 2 ? 1.5 : 0.8) * prc_random_normal(random) / sqrt(1 + sums[c].count);
            const double next = side(m, x, sums[c], c ? 1 : -1);
            if (next - now > -prc_random_exponential(random)) {
                now = next;
                m->side[c][t % 2] = x[t % 2];
            }
        }
        m->slab.mean[c] = (c ? 1 : -1) * exp(m->side[c][0]);
        m->slab.sd[c] = exp(m->side[c][0] + m->side[c][1]);
    }
    for (int d = 0; d < p; d++)
        v.histogram[d] = 0;
    for (int d = 0; d < p; d++)
        v.histogram[v.prior.degree[d]]++;
    double now = law(&v, p, m->law, false);
    for (int t = 0; t < 6; t++) {
        double x[3] = {m->law[0], m->law[1], m->law[2]};
        x[t % 3] += prc_random_normal(random) * (t % 3 == 2 ? 1.5 : (t < 3 ? 2 / sqrt(p) : 0.7));
        const double next = law(&v, p, x, false);
        if (next - now > -prc_random_exponential(random)) {
            now = next;
            m->law[t % 3] = x[t % 3];
        }
    }
    law(&v, p, m->law, true);
    return status;
}

const prc_model prc_mixture_model = {.id = PRC_MODEL_MIXTURE,
                                     .tallies_signs = true,
                                     .state_size = state_size,
                                     .work_size = prc_sparse_work_size,
                                     .start = start,
                                     .sweep = sweep};
