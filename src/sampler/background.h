/* Hidden factors, as the part BB' that they take from the precision matrix K. docs/models.md gives
 * their prior, and exact.c draws B. */
#ifndef PRC_BACKGROUND_H
#define PRC_BACKGROUND_H

#include "base/random.h"
#include "observe/group.h"

typedef struct prc_background {
    int p, count;
    double least_variance, nuisance;
    double *units;     /* of each variable's loadings */
    double *loadings;  /* a padded vector for each factor */
    double *variances; /* of each factor's loadings, in those units; and last, of the mean below */
    /* The first factor may be a dilution, so its loadings have a mean. They are Cauchy, each with
     * its own spread, or it would take a hub for one. */
    double *mean, *spreads;
} prc_background;

typedef struct prc_normal {
    double mean, variance;
} prc_normal;

static inline prc_normal prc_loading_prior(const prc_background *background, int factor, int j)
{
    const double unit = background->units[j],
                 variance = unit * unit * background->variances[factor];
    return factor > 0 ? (prc_normal){0, variance}
                      : (prc_normal){unit * *background->mean, variance * background->spreads[j]};
}

void prc_background_bind(prc_background *background, const prc_group *data, prc_arena *arena);
/* `units` are the first estimates of the roots of the diagonal. */
void prc_background_start(const prc_background *background, const prc_group *data,
                          const double *units, bool grouped);
/* Draws the parameters of the loadings' prior. */
void prc_background_rescale(const prc_background *background, prc_random *random);

/* Writes K - BB'. */
void prc_background_subtract(const prc_background *background, const double *precision,
                             double *difference);

#endif
