#include "support/reference_priors.h"

#include <math.h>

#include <gsl/gsl_randist.h>

enum { MOST = 16 };

static double log_uniform(const gsl_rng *rng, double low, double high)
{
    return exp(gsl_ran_flat(rng, log(low), log(high)));
}

/* The weight of a graph under a law of degrees that is drawn here. */
static double graph_weight(int p, const int *degree, const gsl_rng *rng)
{
    const double centre = 2 * gsl_ran_gamma(rng, 0.5, 1) / gsl_ran_exponential(rng, 1);
    const double regularity = log_uniform(rng, 0.25, 6), tail = gsl_ran_beta(rng, 1, 4);
    double body[MOST], heavy[MOST], body_sum = 0, heavy_sum = 0, weight = centre <= 2 * p;
    for (int d = 0; d < p; d++) {
        body_sum += body[d] = pow(pow(centre, d) / tgamma(d + 1), regularity);
        heavy_sum += heavy[d] = 1 / ((1 + centre + d) * (2 + centre + d));
    }
    int ends = 0;
    for (int j = 0; j < p; j++) {
        const int d = degree[j];
        weight *= ((1 - tail) * body[d] / body_sum + tail * heavy[d] / heavy_sum) * tgamma(d + 1);
        ends += d;
    }
    for (int odd = ends - 1; odd > 1; odd -= 2) {
        weight /= odd;
    }
    return weight;
}

static int draw_component(const gsl_rng *rng, const double *weights)
{
    const double u = gsl_rng_uniform(rng);
    return (u > weights[0]) + (u > weights[0] + weights[1]);
}

/* An edge's component in each group, or -1 in those that lack it. */
static void draw_components(const gsl_rng *rng, const double *weights, double separate, int groups,
                            int *components)
{
    const bool apart = groups > 1 && gsl_ran_bernoulli(rng, separate);
    const int shared = draw_component(rng, weights);
    for (bool any = false; !any;) {
        for (int g = 0; g < groups; g++) {
            components[g] = !apart                        ? shared
                            : gsl_ran_bernoulli(rng, 0.5) ? draw_component(rng, weights)
                                                          : -1;
            any |= components[g] >= 0;
        }
    }
}

double reference_draw_groups(const reference_prior *prior, int p, int groups, const gsl_rng *rng,
                             double *k)
{
    double weights[3], mean[3] = {0}, sd[3] = {0, 0, 0.4};
    int degree[MOST] = {0}, components[MOST];
    const double separate = groups > 1 ? gsl_ran_beta(rng, 1, 4) : 0;
    gsl_ran_dirichlet(rng, 3, (const double[]){1, 1, 1}, weights);
    for (int side = 0; side < 2; side++) {
        mean[side] = (2 * side - 1) * log_uniform(rng, fmin(0.5, 1.5 / sqrt(prior->n + 1)), 1);
        sd[side] = fabs(mean[side]) * log_uniform(rng, 0.25, 0.8);
    }
    for (int i = 0; i < p; i++) {
        for (int j = 0; j <= i; j++) {
            const bool edge = j < i && gsl_ran_bernoulli(rng, 0.5);
            if (edge) {
                draw_components(rng, weights, separate, groups, components);
            }
            for (int g = 0; g < groups; g++) {
                const int c = edge ? components[g] : -1;
                const double value = i == j   ? gsl_ran_exponential(rng, 1)
                                     : c >= 0 ? mean[c] + gsl_ran_gaussian_ziggurat(rng, sd[c])
                                              : 0;
                k[(g * p + i) * p + j] = k[(g * p + j) * p + i] =
                    value * prior->unit[g * p + i] * prior->unit[g * p + j];
            }
            degree[i] += edge;
            degree[j] += edge;
        }
    }
    return graph_weight(p, degree, rng);
}

double reference_lifts(const prc_known *known, int groups, const gsl_rng *rng, const double *k,
                       double *amounts)
{
    const int p = known->p, maps = known->classes.maps;
    double layers[MOST][MOST] = {0}, pull[MOST][MOST], sum_of[MOST] = {0}, squares[MOST] = {0},
           mean[MOST], weight = 1;
    for (int m = 0; m < maps; m++) {
        amounts[m] = gsl_ran_gaussian_ziggurat(rng, 2.5);
    }
    for (int a = 0; a < known->layers.count; a++) {
        for (int b = 0; b <= a; b++) {
            layers[a][b] = layers[b][a] = gsl_ran_gaussian_ziggurat(rng, 2.5);
        }
    }
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < i; j++) {
            double sum = known->layers.of_variable
                             ? layers[known->layers.of_variable[i]][known->layers.of_variable[j]]
                             : 0;
            for (int m = 0; m < maps; m++) {
                sum += prc_known_maps(known, (prc_pair){j, i}) >> m & 1 ? amounts[m] : 0;
            }
            pull[i][j] = exp(sum);
            sum_of[i] += exp(sum), squares[i] += exp(2 * sum);
            sum_of[j] += exp(sum), squares[j] += exp(2 * sum);
        }
    }
    for (int i = 0; i < p; i++) {
        mean[i] = (sum_of[i] + squares[i] / sum_of[i]) / p;
        for (int j = 0; j < i; j++) {
            bool edge = false;
            for (int g = 0; g < groups; g++) {
                edge |= k[(g * p + i) * p + j] != 0;
            }
            weight *= edge ? pull[i][j] / sqrt(mean[i] * mean[j]) : 1;
        }
    }
    return weight;
}

/* With its rate integrated out, the entry has density (s + |x|)^-1.01. Beyond 30 it is cut off,
 * where no definite matrix of these tests reaches. */
static double draw_adaptive(const gsl_rng *rng, double s)
{
    const double size = pow(gsl_ran_flat(rng, pow(s + 30, -0.01), pow(s, -0.01)), -100) - s;
    return gsl_ran_bernoulli(rng, 0.5) ? size : -size;
}

double reference_draw(const reference_prior *prior, int p, const gsl_rng *rng, double *k)
{
    if (prior->id == PRC_MODEL_MIXTURE) {
        return reference_draw_groups(prior, p, 1, rng, k);
    }
    double lambda = prior->parameters.lambda, weight = 1;
    if (prior->id == PRC_MODEL_LASSO && isnan(lambda)) { /* proposed with mean 3, not 100 */
        lambda = gsl_ran_exponential(rng, 3);
        weight = exp(lambda / 3 - lambda / 100);
    }
    const double given = prior->parameters.diagonal_rate;
    const double rate = !isnan(given) ? given : prior->id == PRC_MODEL_LASSO ? lambda : 1;
    const double global = fabs(gsl_ran_cauchy(rng, 1)), share = gsl_ran_beta(rng, 1, p);
    const double slab_sd = sqrt(0.5 / gsl_ran_gamma(rng, 2, 1));
    for (int i = 0; i < p; i++) {
        k[i * p + i] = gsl_ran_exponential(rng, 2 / rate);
        for (int j = 0; j < i; j++) {
            const double *rates = prior->parameters.rates;
            k[i * p + j] = k[j * p + i] =
                prior->id == PRC_MODEL_LASSO ? gsl_ran_laplace(rng, 1 / lambda)
                : prior->id == PRC_MODEL_ADAPTIVE
                    ? draw_adaptive(rng, rates ? rates[i * p + j] : 1e-6)
                : prior->id == PRC_MODEL_HORSESHOE
                    ? gsl_ran_gaussian_ziggurat(rng, global * fabs(gsl_ran_cauchy(rng, 1)))
                    : gsl_ran_bernoulli(rng, share) * gsl_ran_gaussian_ziggurat(rng, slab_sd);
        }
    }
    return weight;
}
