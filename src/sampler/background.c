#include "sampler/background.h"

#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "observe/latent.h"

/* A factor's size is p times the variance of its loadings. It is about 1 for a factor that the rows
 * all but determine, and they cannot show one below sqrt(p / (n + p)). Sizes follow Pareto's law
 * from this share of the latter, up to this. */
static const double LEAST_SIZE = 0.02, MOST_SIZE = 2;
/* Its exponent is exponential with this mean, so one real factor makes the next one cheaper. */
static const double MEAN_EXPONENT = 1;
/* Where the chains start. A factor that starts stronger takes a hub's edges before the network can,
 * and one that starts weaker is slow to grow. */
static const double FIRST_SIZE = 0.1;
/* A dilution or a batch moves measurements, and hardly a diagnosis among them. So where factors are
 * a nuisance, an item's loadings are this share of the usual size. */
static const double ITEM_SHARE = 0.1;

void prc_background_bind(prc_background *background, const prc_group *data, prc_arena *arena)
{
    const int p = data->p, count = data->hidden.drawn;
    *background = (prc_background){
        .p = p, .count = count, .least_variance = LEAST_SIZE / sqrt(p * (data->freedom + p))};
    background->mean_variance = data->hidden.nuisance / p;
    background->mean = PRC_TAKE(arena, double, 1);
    background->spreads = PRC_TAKE(arena, double, p);
    background->units = PRC_TAKE(arena, double, p);
    background->loadings = PRC_TAKE(arena, double, count *prc_padded(p));
    background->variances = PRC_TAKE(arena, double, count);
}

void prc_background_start(const prc_background *background, const prc_group *data,
                          const double *units)
{
    const double item_share = 1 - (1 - ITEM_SHARE) * data->hidden.nuisance;
    for (int j = 0; j < background->p; j++) {
        background->units[j] = units[j] * (prc_is_item(data, j) ? item_share : 1);
        background->spreads[j] = 1;
    }
    *background->mean = 0;
    memset(background->loadings, 0,
           (size_t)background->count * prc_padded(background->p) * sizeof(double));
    for (int f = 0; f < background->count; f++) {
        background->variances[f] = FIRST_SIZE / background->p;
    }
}

static void draw_first_law(const prc_background *background, prc_random *random)
{
    const double variance = *background->variances, own = background->mean_variance;
    double sum = 0, weights = 0;
    for (int j = 0; j < background->p; j++) {
        const double x = background->loadings[j] / background->units[j],
                     gap = x - *background->mean;
        background->spreads[j] = (1 + gap * gap / variance) / 2 / prc_random_exponential(random);
        sum += x / background->spreads[j];
        weights += 1 / background->spreads[j];
    }
    const double share = own / (variance + weights * own);
    *background->mean = share * sum + sqrt(share * variance) * prc_random_normal(random);
}

/* Each variance takes a Metropolis step, whose proposal is its posterior without the bounds. */
void prc_background_rescale(const prc_background *background, prc_random *random)
{
    const int p = background->p;
    double rate = 1 / MEAN_EXPONENT;
    for (int f = 0; f < background->count; f++) {
        rate += log(background->variances[f] / background->least_variance);
    }
    const double exponent = prc_random_gamma(random, 1 + background->count) / rate;
    for (int f = 0; f < background->count; f++) {
        const double *loadings = background->loadings + f * prc_padded(p);
        double squares = 0;
        for (int j = 0; j < p; j++) {
            const prc_normal prior = prc_loading_prior(background, f, j);
            squares += (loadings[j] - prior.mean) * (loadings[j] - prior.mean) / prior.variance;
        }
        const double next =
            background->variances[f] * squares / 2 / prc_random_gamma(random, p / 2.0 + exponent);
        if (next >= background->least_variance && next <= MOST_SIZE / p) {
            background->variances[f] = next;
        }
    }
    draw_first_law(background, random);
}

void prc_background_subtract(const prc_background *background, const double *precision,
                             double *difference)
{
    const int p = background->p, stride = prc_padded(p);
    memcpy(difference, precision, prc_square(p) * sizeof *difference);
    if (background->count > 0) {
        dsyrk_("U", "N", &p, &background->count, &(double){-1}, background->loadings, &stride,
               &(double){1}, difference, &p, 1, 1);
        prc_matrix_mirror(p, difference);
    }
}
