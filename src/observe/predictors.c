/* The means and the covariates' effects, under flat priors. */
#include "observe/subjects.h"

static const prc_effect_prior FLAT = {0, 0, NULL};

static bool applies(const prc_latent *latent)
{
    return latent->predictors.blocks + latent->predictors.terms > 0;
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
    for (size_t a = 0; a < (size_t)latent->predictors.terms; a++) {
        prc_draw_effects(observation, latent->predictors.basis + a * latent->rows, FLAT, NULL);
    }
}

const prc_observer prc_predictors_observer = {applies, draw};
