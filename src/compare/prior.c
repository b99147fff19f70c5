#include "compare/prior.h"

#include <math.h>

#include "base/matrix.h"

/* The Student distribution's degrees of freedom. The code below relies on their being 4. */
enum { TAILS = 4 };

/* The scales of the Student shapes; the faint one is in standard errors of all groups together. */
static const double BROAD_SCALE = 0.25, FAINT_ERRORS = 0.8;

/* Hyperpriors: flat on the probabilities of zero, shared and different; Beta with this count on
 * either side for the split of the last, since rare kinds must lend each other strength; and
 * uniform in the logarithms of the size and the variation. */
static const double SPLIT_COUNT = 3;
static const double MOST_SIZE = 0.9, LEAST_VARIATION = 0.15, MOST_VARIATION = 0.4;

enum { SIZE_STEPS = 6 };

static void set_birth_odds(prc_entry_prior *prior, int groups)
{
    const double *kinds = prior->kinds, zero = kinds[PRC_ENTRY_ZERO];
    prior->births = (prc_birth_odds){
        .shared = kinds[PRC_ENTRY_SHARED] / zero,
        .single = kinds[PRC_ENTRY_PARTIAL] / (zero * groups * (groups - 1)),
        .separate = kinds[PRC_ENTRY_VARIED] / (zero * (groups - 1) * tgamma(groups))};
}

/* A size that one group could not tell from zero would let the prior alone declare edges. */
prc_entry_prior prc_entry_prior_start(int p, int groups, double n)
{
    const double least_size = fmin(2 / sqrt(n), 0.5);
    prc_entry_prior prior = {.kinds = {1, 2.0 / p, 0.02 / p, 0.02 / p},
                             .shapes = {0.8, 0.05, 0.05, 0.1},
                             .size = fmax(least_size, 0.3),
                             .variation = MOST_VARIATION,
                             .least_size = least_size,
                             .faint_scale = fmin(FAINT_ERRORS / sqrt(groups * n), BROAD_SCALE)};
    set_birth_odds(&prior, groups);
    return prior;
}

double prc_entry_variance(const prc_entry_prior *prior)
{
    const double *shapes = prior->shapes;
    return (shapes[PRC_SHAPE_UP] + shapes[PRC_SHAPE_DOWN]) * prior->size * prior->size +
           1.5 * (shapes[PRC_SHAPE_BROAD] * BROAD_SCALE * BROAD_SCALE +
                  shapes[PRC_SHAPE_FAINT] * prior->faint_scale * prior->faint_scale);
}

double prc_entry_shape_ratio(const prc_entry_prior *prior, prc_entry_shape shape,
                             prc_entry_kind kind, int count)
{
    const double *shapes = prior->shapes;
    if (count > 1) {
        return shape == PRC_SHAPE_BROAD ? 1 / shapes[PRC_SHAPE_BROAD] : 0;
    }
    if (kind == PRC_ENTRY_PARTIAL) {
        return shape == PRC_SHAPE_FAINT
                   ? 0
                   : 1 / (shapes[PRC_SHAPE_BROAD] + shapes[PRC_SHAPE_UP] + shapes[PRC_SHAPE_DOWN]);
    }
    return 1;
}

static double student_density(double value, double scale)
{
    const double t = 1 + value * value / (TAILS * scale * scale);
    return 0.375 / (scale * t * t * sqrt(t));
}

static double normal_density(double value, double mean, double sd)
{
    const double z = (value - mean) / sd;
    return fabs(z) < 8 ? exp(-z * z / 2) / (sd * sqrt(2 * M_PI)) : 0;
}

static prc_entry_shape draw_shape(const prc_entry_prior *prior, prc_entry_kind kind, double value,
                                  prc_random *random)
{
    const double sd = prior->size * prior->variation, *shapes = prior->shapes;
    const double weights[PRC_SHAPES] = {
        shapes[PRC_SHAPE_BROAD] * student_density(value, BROAD_SCALE),
        shapes[PRC_SHAPE_UP] * normal_density(value, prior->size, sd),
        shapes[PRC_SHAPE_DOWN] * normal_density(value, -prior->size, sd),
        shapes[PRC_SHAPE_FAINT] * student_density(value, prior->faint_scale)};
    return prc_random_choice(random, kind == PRC_ENTRY_SHARED ? PRC_SHAPES : PRC_SHAPE_FAINT,
                             weights);
}

prc_entry_slab prc_entry_slab_draw(const prc_entry_prior *prior, prc_entry_kind kind, int count,
                                   const double *values, prc_random *random)
{
    prc_entry_shape shape = PRC_SHAPE_BROAD;
    if (count == 0) {
        shape = prc_random_choice(random, PRC_SHAPES, prior->shapes);
    } else if (count == 1) {
        shape = draw_shape(prior, kind, values[0], random);
    }
    if (shape == PRC_SHAPE_UP || shape == PRC_SHAPE_DOWN) {
        const double sd = prior->size * prior->variation;
        return (prc_entry_slab){shape, shape == PRC_SHAPE_UP ? prior->size : -prior->size,
                                1 / (sd * sd)};
    }
    const double scale = shape == PRC_SHAPE_BROAD ? BROAD_SCALE : prior->faint_scale;
    /* Batched variates make a chi-squared far quicker than a gamma draw does. */
    double chi_squared = 2 * prc_random_exponential(random), squares = TAILS * scale * scale;
    chi_squared += 2 * prc_random_exponential(random);
    for (int k = 0; k < count; k++) {
        const double normal = prc_random_normal(random);
        chi_squared += normal * normal;
        squares += values[k] * values[k];
    }
    return (prc_entry_slab){shape, 0, chi_squared / squares};
}

void prc_census_add(prc_census *census, prc_entry_kind kind, const prc_entry_slab *slab, int count,
                    const double *values)
{
    census->kinds[kind]++;
    census->shapes[slab->shape] += count == 1;
    if (slab->mean != 0) {
        census->sizes += slab->shape == PRC_SHAPE_UP ? values[0] : -values[0];
        census->squares += values[0] * values[0];
    }
}

static void draw_dirichlet(int count, const double *counts, prc_random *random, double *weights)
{
    double total = 0;
    for (int k = 0; k < count; k++) {
        weights[k] = prc_random_gamma(random, counts[k]);
        total += weights[k];
    }
    for (int k = 0; k < count; k++) {
        weights[k] /= total;
    }
}

static double typical_count(const prc_census *census)
{
    return census->shapes[PRC_SHAPE_UP] + census->shapes[PRC_SHAPE_DOWN];
}

static double typical_density(const prc_entry_prior *prior, const prc_census *census)
{
    const double size = prior->size, sd = size * prior->variation, count = typical_count(census);
    if (size < prior->least_size || size > MOST_SIZE || prior->variation < LEAST_VARIATION ||
        prior->variation > MOST_VARIATION) {
        return -INFINITY;
    }
    return -count * log(sd) -
           (census->squares - 2 * size * census->sizes + count * size * size) / (2 * sd * sd);
}

/* Random walks on the size and the variation in turn. */
static void update_typical(prc_entry_prior *prior, const prc_census *census, prc_random *random)
{
    const double width = 0.7 / sqrt(1 + typical_count(census));
    double density = typical_density(prior, census);
    for (int step = 0; step < SIZE_STEPS; step++) {
        prc_entry_prior next = *prior;
        *(step % 2 ? &next.variation : &next.size) *= exp(width * prc_random_normal(random));
        const double next_density = typical_density(&next, census);
        if (next_density - density > -prc_random_exponential(random)) {
            *prior = next;
            density = next_density;
        }
    }
}

/* An entry takes a second value only while it is broad, so that shape must stay in use. */
static void update_shapes(prc_entry_prior *prior, const prc_census *census, int p,
                          prc_random *random)
{
    const double *seen = census->shapes, faint = seen[PRC_SHAPE_FAINT];
    const double counts[] = {1 + p / 10.0 + seen[PRC_SHAPE_BROAD], 0.5 + seen[PRC_SHAPE_UP],
                             0.5 + seen[PRC_SHAPE_DOWN]};
    double split[2];
    draw_dirichlet(2, (double[]){1 + faint, 2 + census->kinds[PRC_ENTRY_SHARED] - faint}, random,
                   split);
    draw_dirichlet(PRC_SHAPE_FAINT, counts, random, prior->shapes);
    for (int shape = 0; shape < PRC_SHAPE_FAINT; shape++) {
        prior->shapes[shape] *= split[1];
    }
    prior->shapes[PRC_SHAPE_FAINT] = split[0];
}

static void update_kinds(prc_entry_prior *prior, const prc_census *census, int p,
                         prc_random *random)
{
    const double shared = census->kinds[PRC_ENTRY_SHARED];
    const double partial = census->kinds[PRC_ENTRY_PARTIAL],
                 varied = census->kinds[PRC_ENTRY_VARIED];
    const double zero = (double)prc_pair_count(p) - shared - partial - varied;
    double shares[3], split[2];
    draw_dirichlet(3, (double[]){1 + zero, 1 + shared, 1 + partial + varied}, random, shares);
    draw_dirichlet(2, (double[]){SPLIT_COUNT + partial, SPLIT_COUNT + varied}, random, split);
    prior->kinds[PRC_ENTRY_ZERO] = shares[0];
    prior->kinds[PRC_ENTRY_SHARED] = shares[1];
    prior->kinds[PRC_ENTRY_PARTIAL] = shares[2] * split[0];
    prior->kinds[PRC_ENTRY_VARIED] = shares[2] * split[1];
}

void prc_entry_prior_update(prc_entry_prior *prior, const prc_census *census, int p, int groups,
                            prc_random *random)
{
    update_kinds(prior, census, p, random);
    set_birth_odds(prior, groups);
    update_shapes(prior, census, p, random);
    update_typical(prior, census, random);
}
