/* The means and the covariates' effects. Their priors are flat, but for those of items. */
#include <string.h>

#include "base/vector.h"
#include "observe/latent.h"

static const prc_effect_prior FLAT = {0};

static bool applies(const prc_latent *latent)
{
    return latent->predictors.blocks + latent->predictors.terms > 0;
}

/* Nothing would bound an item's effect in a category whose rows all give the lowest answer. So its
 * effects are normal: what they add to each row is squared, and weighed by the row's leverage. A
 * category, however rare, then moves its rows by about one spread.
 *
 * Returns the precision along one term, and writes how far each item's slope lies above the mode.
 */
static double weigh_term(const prc_observation *observation, const double *leverages,
                         const double *term, double *slopes)
{
    const prc_vector_kernels *vector = prc_vector();
    const prc_group *group = observation->group;
    const prc_latent *latent = &group->latent;
    const size_t rows = (size_t)latent->rows;
    double *weighted = prc_latent_vector(observation, 0),
           *rooted = prc_latent_vector(observation, 1);
    for (size_t i = 0; i < rows; i++) {
        weighted[i] = leverages[i] * term[i];
    }
    const double precision = vector->dot(rows, weighted, term);
    prc_center_blocks(&latent->predictors, latent->rows, weighted); /* so the means drop out */
    for (size_t i = 0; i < rows; i++) {
        rooted[i] = weighted[i] / latent->roots[i];
    }
    for (int j = 0; j < group->p; j++) {
        slopes[j] =
            prc_is_item(group, j)
                ? (vector->dot(rows, weighted, latent->cells.value + latent->cells.first[j]) -
                   vector->dot(rows, rooted, prc_group_residuals(group, j))) /
                      precision
                : 0;
    }
    return precision;
}

static void draw_slopes(const prc_observation *observation)
{
    const prc_latent *latent = &observation->group->latent;
    const size_t rows = (size_t)latent->rows;
    const double *basis = latent->predictors.basis, *end = basis + latent->predictors.terms * rows;
    double *leverages = memset(prc_latent_vector(observation, 3), 0, rows * sizeof *leverages);
    double *slopes = prc_latent_vector(observation, PRC_LATENT_VECTORS);
    for (const double *term = basis; term < end; term += rows) {
        for (size_t i = 0; i < rows; i++) {
            leverages[i] += term[i] * term[i];
        }
    }
    for (const double *term = basis; term < end; term += rows) {
        const prc_effect_prior prior = {weigh_term(observation, leverages, term, slopes),
                                        latent->cells.unitless};
        prc_draw_effects(observation, term, prior, slopes);
    }
}

static void draw(const prc_observation *observation)
{
    const prc_latent *latent = &observation->group->latent;
    if (latent->predictors.blocks == 1) { /* as a predictor of ones, it runs on vectors */
        double *ones = prc_latent_vector(observation, 3);
        for (int i = 0; i < latent->rows; i++) {
            ones[i] = 1;
        }
        prc_draw_effects(observation, ones, FLAT, NULL);
    } else if (latent->predictors.blocks > 1) {
        prc_subjects_draw(observation);
    }
    if (latent->predictors.terms > 0) {
        draw_slopes(observation);
    }
}

const prc_observer prc_predictors_observer = {applies, draw};
