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
static const double MEAN_EXPONENT = 4;
/* Where the chains start. A factor that starts stronger takes a hub's edges before the network can,
 * and one that starts weaker is slow to grow. Groups share their edges and not their factors, so
 * there it is the edges that would take a factor's place. */
static const double FIRST_SIZE = 0.1, FIRST_SIZE_IN_GROUPS = 1;
/* A dilution or a batch moves measurements, and hardly a diagnosis among them. So where factors are
 * a nuisance, an item's loadings are this share of the usual size. */
static const double ITEM_SHARE = 0.1;

void prc_background_bind(prc_background *background, const prc_group *data, prc_arena *arena)
{
    const int p = data->p, count = data->hidden.drawn;
    *background = (prc_background){
        .p = p, .count = count, .least_variance = LEAST_SIZE / sqrt(p * (data->freedom + p))};
    background->nuisance = data->hidden.nuisance;
    background->mean = PRC_TAKE(arena, double, 1);
    background->spreads = PRC_TAKE(arena, double, p);
    background->units = PRC_TAKE(arena, double, p);
    background->loadings = PRC_TAKE(arena, double, count *prc_padded(p));
    background->variances = PRC_TAKE(arena, double, count + 1);
}

void prc_background_start(const prc_background *background, const prc_group *data,
                          const double *units, bool grouped)
{
    const double item_share = 1 - (1 - ITEM_SHARE) * data->hidden.nuisance;
    for (int j = 0; j < background->p; j++) {
        background->units[j] = units[j] * (prc_is_item(data, j) ? item_share : 1);
        background->spreads[j] = 1;
    }
    *background->mean = 0;
    background->variances[background->count] = background->least_variance;
    memset(background->loadings, 0,
           (size_t)background->count * prc_padded(background->p) * sizeof(double));
    for (int f = 0; f < background->count; f++) {
        background->variances[f] = (grouped ? FIRST_SIZE_IN_GROUPS : FIRST_SIZE) / background->p;
    }
}

static void draw_first_law(const prc_background *background, prc_random *random)
{
    const double variance = *background->variances,
                 own = background->nuisance * background->variances[background->count];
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

/* A Metropolis step, whose proposal is the posterior without the bounds. `squares` are those of
 * `count` variates over their present variances. */
static void draw_variance(const prc_background *background, double exponent, int count,
                          double squares, prc_random *random, double *variance)
{
    const double next = *variance * squares / 2 / prc_random_gamma(random, count / 2.0 + exponent);
    if (next >= background->least_variance && next <= MOST_SIZE / background->p) {
        *variance = next;
    }
}

void prc_background_rescale(const prc_background *background, prc_random *random)
{
    const int p = background->p, count = background->count;
    const bool has_mean = background->nuisance > 0;
    double rate = 1 / MEAN_EXPONENT;
    for (int f = 0; f < count + has_mean; f++) {
        rate += log(background->variances[f] / background->least_variance);
    }
    const double exponent = prc_random_gamma(random, 1 + count + has_mean) / rate;
    for (int f = 0; f < count; f++) {
        double squares = 0;
        for (int j = 0; j < p; j++) {
            const prc_normal prior = prc_loading_prior(background, f, j);
            const double gap = background->loadings[f * prc_padded(p) + j] - prior.mean;
            squares += gap * gap / prior.variance;
        }
        draw_variance(background, exponent, p, squares, random, &background->variances[f]);
    }
    draw_first_law(background, random);
    if (has_mean) {
        const double variance = background->nuisance * background->variances[count];
        draw_variance(background, exponent, 1, pow(*background->mean, 2) / variance, random,
                      &background->variances[count]);
    }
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
