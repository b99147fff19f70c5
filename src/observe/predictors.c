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
 * effects are normal, and together are expected to be as large as the item's whole variance. */
static void draw_slopes(const prc_observation *observation)
{
    const prc_group *group = observation->group;
    const prc_latent *latent = &group->latent;
    const size_t p = (size_t)group->p, rows = (size_t)latent->rows;
    const size_t terms = (size_t)latent->predictors.terms;
    const prc_effect_prior prior = {.precision = (double)terms / (double)rows,
                                    .applies = latent->cells.unitless};
    double *predicted = prc_latent_vector(observation, 0);
    double *slopes =
        memset(prc_latent_vector(observation, PRC_LATENT_VECTORS), 0, terms * p * sizeof *slopes);
    for (int j = 0; j < group->p; j++) {
        if (prc_is_item(group, j)) {
            prc_item_predicted(group, j, predicted);
            for (size_t a = 0; a < terms; a++) {
                slopes[a * p + j] =
                    prc_vector()->dot(rows, latent->predictors.basis + a * rows, predicted);
            }
        }
    }
    for (size_t a = 0; a < terms; a++) {
        prc_draw_effects(observation, latent->predictors.basis + a * rows, prior, slopes + a * p);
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
