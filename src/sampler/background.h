/* Hidden factors, as the part BB' that they take from the precision matrix K. docs/models.md gives
 * their prior, and exact.c draws B. */
#ifndef PRC_BACKGROUND_H
#define PRC_BACKGROUND_H

#include "base/random.h"
#include "observe/group.h"

typedef struct prc_background {
    int p, count;
    double least_variance;
    double *units;     /* of each variable's loadings */
    double *loadings;  /* a padded vector for each factor */
    double *variances; /* of each factor's loadings, in those units */
} prc_background;

void prc_background_bind(prc_background *background, const prc_group *data, prc_arena *arena);
/* `units` are the first estimates of the roots of the diagonal. */
void prc_background_start(const prc_background *background, const prc_group *data,
                          const double *units);
/* Draws the variances, given the loadings. */
void prc_background_rescale(const prc_background *background, prc_random *random);

/* Writes K - BB'. */
void prc_background_subtract(const prc_background *background, const double *precision,
                             double *difference);

#endif
