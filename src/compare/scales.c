#include "compare/scales.h"

#include <math.h>

#include "solver/components.h"

/* By rejection from a normal at the mode, with precision a. */
double prc_scale_draw(double power, double a, double b, prc_random *random)
{
    const double mode = (sqrt(b * b + 4 * a * power) - b) / (2 * a), width = 1 / (mode * sqrt(a));
    double step;
    do {
        step = width * prc_random_normal(random);
    } while (step <= -1 || power * (step - log1p(step)) > prc_random_exponential(random));
    return mode * (1 + step);
}

/* An edge binds its ends with the fourth power of their correlation as probability. That does not
 * depend on the scales, so the choice of clusters needs no correction. */
static int draw_clusters(const prc_lane *lane, prc_random *random, int *labels, int *work)
{
    const int p = lane->data.p;
    const double *s = lane->data.scatter;
    prc_components_start(p, labels);
    for (int i = 1; i < p; i++) {
        for (int j = 0; j < i; j++) {
            if (lane->precision[i * p + j] != 0) {
                const double square = s[i * p + j] * s[i * p + j] / (s[i * p + i] * s[j * p + j]);
                if (prc_random_uniform(random) < square * square) {
                    prc_components_join(labels, i, j);
                }
            }
        }
    }
    return prc_components_finish(p, labels, work);
}

static double draw_cluster_factor(const prc_lane *lane, double rate, const double *factors,
                                  int size, const int *members, prc_random *random)
{
    const int p = lane->data.p;
    double inside = 0, total = 0, ridge = 0;
    for (int m = 0; m < size; m++) {
        const double *s = lane->data.scatter + members[m] * p,
                     *k = lane->precision + members[m] * p;
        for (int j = 0; j < p; j++) {
            total += s[j] * k[j] * factors[j];
        }
        for (int other = 0; other < size; other++) {
            inside += s[members[other]] * k[members[other]];
        }
        ridge += rate * k[members[m]];
    }
    return prc_scale_draw(size * (lane->data.n + 2) - 1, inside + ridge, total - inside, random);
}

void prc_scale_clusters(const prc_lane *lane, double rate, prc_random *random, int *work,
                        double *factors)
{
    const int p = lane->data.p;
    int *labels = work, *members = work + p;
    const int count = draw_clusters(lane, random, labels, members);
    for (int i = 0; i < p; i++) {
        factors[i] = 1;
    }
    for (int cluster = 0; cluster < count; cluster++) {
        int size = 0;
        for (int i = 0; i < p; i++) {
            if (labels[i] == cluster) {
                members[size++] = i;
            }
        }
        if (size == 1) { /* so are all that follow, and the sweep moves those anyway */
            break;
        }
        const double factor = draw_cluster_factor(lane, rate, factors, size, members, random);
        for (int m = 0; m < size; m++) {
            factors[members[m]] = factor;
        }
    }
}
