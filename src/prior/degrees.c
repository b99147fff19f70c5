#include "prior/degrees.h"

#include <math.h>
#include <string.h>

#include "base/walk.h"

enum { CENTRE, REGULARITY, TAIL, PARAMETERS };

/* Regularity is log-uniform between these; 1 is Poisson. Much more would freeze the graph. */
static const double LEAST_REGULARITY = 0.25, MOST_REGULARITY = 6;
/* The tail's weight is Beta(1, this). */
static const double TAIL_PRIOR = 4;

prc_degree_law prc_degree_law_bind(int p, prc_arena *arena)
{
    prc_degree_law law = {.p = p};
    law.parameters = PRC_TAKE(arena, double, PARAMETERS);
    law.odds = PRC_TAKE(arena, double, p);
    law.q = PRC_TAKE(arena, double, p);
    law.log_factorial = PRC_TAKE(arena, double, p);
    law.histogram = PRC_TAKE(arena, int, p);
    return law;
}

/* Fills in q for degrees below `end`. The tail falls as 1 / d^2, from the scale 1 + centre. */
static void tabulate(const prc_degree_law *law, const double *x, int end)
{
    const int p = law->p;
    const double centre = exp(x[CENTRE]), regularity = exp(x[REGULARITY]);
    const double tail = 1 / (1 + exp(-x[TAIL])), scale = 1 + centre;
    const int mode = (int)fmin(centre, p - 1);
    double total = 0;
    memset(law->q, 0, end * sizeof(double));
    for (int d = 0; d < p && (d <= mode || law->q[d - 1] > 1e-17); d++) {
        const double log_term =
            (d - mode) * x[CENTRE] - law->log_factorial[d] + law->log_factorial[mode];
        law->q[d] = exp(regularity * log_term);
        total += law->q[d];
    }
    const double body = (1 - tail) / total, rest = tail * scale * (scale + p) / p;
    for (int d = 0; d < end; d++) {
        law->q[d] = body * law->q[d] + rest / ((scale + d) * (scale + d + 1));
    }
}

static double log_density(const double *x, void *user)
{
    const prc_degree_law *law = user;
    if (x[REGULARITY] < log(LEAST_REGULARITY) || x[REGULARITY] > log(MOST_REGULARITY) ||
        x[CENTRE] > log(2 * law->p)) {
        return -INFINITY;
    }
    int end = law->p;
    while (law->histogram[end - 1] == 0) {
        end--;
    }
    tabulate(law, x, end);
    /* centre / 2 is BetaPrime(1/2, 1), which leaves the empty graph much of the mass. */
    double sum = x[CENTRE] / 2 - 1.5 * log1p(exp(x[CENTRE]) / 2);
    sum += x[TAIL] - (1 + TAIL_PRIOR) * log1p(exp(x[TAIL]));
    for (int d = 0; d < end; d++) {
        sum += law->histogram[d] ? law->histogram[d] * log(law->q[d]) : 0;
    }
    return sum;
}

static void set_odds(const prc_degree_law *law)
{
    tabulate(law, law->parameters, law->p);
    for (int d = 0; d + 1 < law->p; d++) {
        law->odds[d] = (d + 1) * law->q[d + 1] / law->q[d];
    }
}

void prc_degree_law_start(const prc_degree_law *law)
{
    for (int d = 1; d < law->p; d++) {
        law->log_factorial[d] = law->log_factorial[d - 1] + log(d);
    }
    law->parameters[TAIL] = -log(TAIL_PRIOR);
    set_odds(law);
}

void prc_degree_law_update(const prc_degree_law *law, const int *degree, prc_random *random)
{
    double ends = 1;
    memset(law->histogram, 0, law->p * sizeof(int));
    for (int j = 0; j < law->p; j++) {
        law->histogram[degree[j]]++;
        ends += degree[j];
    }
    const double steps[PARAMETERS] = {2 / sqrt(ends), 4 / sqrt(fmin(ends, law->p) + 4), 1.5};
    for (int round = 0; round < (law->p > 32 ? 4 : 1);
         round++) { /* beside a sweep, these are free */
        prc_walk(random, PARAMETERS, law->parameters, steps, log_density, (void *)law);
    }
    set_odds(law);
}
