/* Relative data: each row's total in each composition is unknown, under a flat prior on its log. */
#include "observe/latent.h"

static bool applies(const prc_latent *latent)
{
    return latent->totals.count > 0;
}

static void draw(const prc_observation *observation)
{
    const prc_group *group = observation->group;
    for (size_t t = 0; t < (size_t)group->latent.totals.count; t++) {
        prc_draw_scores(observation, group->latent.totals.directions + t * group->p, NULL);
    }
}

const prc_observer prc_totals_observer = {applies, draw};
