/* The means and the covariates' effects, under flat priors. */
#include <string.h>

#include "observe/latent.h"

static const prc_effect_prior FLAT = {0, 0, NULL};

static bool applies(const prc_latent *latent)
{
    return latent->predictors.blocks + latent->predictors.terms > 0;
}

/* No two blocks share a row, so one pass over the table serves them all. */
static void draw_block_means(const prc_observation *observation)
{
    const prc_group *group = observation->group;
    const prc_latent *latent = &group->latent;
    const size_t p = (size_t)group->p, blocks = (size_t)latent->predictors.blocks;
    const int *block = latent->predictors.block;
    double *squares = prc_latent_vector(observation, 0), *steps = prc_latent_vector(observation, 1);
    double *sums = prc_latent_vector(observation, PRC_LATENT_VECTORS);
    memset(squares, 0, blocks * sizeof *squares);
    memset(sums, 0, blocks * p * sizeof *sums);
    for (int i = 0; i < latent->rows; i++) {
        squares[block[i]] += latent->roots[i] * latent->roots[i];
    }
    for (size_t j = 0; j < p; j++) {
        const double *residuals = prc_group_residuals(group, (int)j);
        for (int i = 0; i < latent->rows; i++) {
            sums[block[i] * p + j] += latent->roots[i] * residuals[i];
        }
    }
    for (size_t b = 0; b < blocks; b++) {
        prc_draw_steps(observation, squares[b], FLAT, NULL, sums + b * p, steps);
        memcpy(sums + b * p, steps, p * sizeof *steps);
    }
    for (size_t j = 0; j < p; j++) {
        double *residuals = prc_group_residuals(group, (int)j);
        for (int i = 0; i < latent->rows; i++) {
            residuals[i] -= latent->roots[i] * sums[block[i] * p + j];
        }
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
        draw_block_means(observation);
    }
    for (size_t a = 0; a < (size_t)latent->predictors.terms; a++) {
        prc_draw_effects(observation, latent->predictors.basis + a * latent->rows, FLAT, NULL);
    }
}

const prc_observer prc_predictors_observer = {applies, draw};
