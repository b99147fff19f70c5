/* Draws from the priors as the manual states them, made with GSL and none of the samplers' code. */
#ifndef TEST_REFERENCE_PRIORS_H
#define TEST_REFERENCE_PRIORS_H

#include "prior/priors.h"

typedef struct reference_prior {
    prc_model_id id;
    prc_prior parameters;
    double n;           /* for the mixture's least size */
    const double *unit; /* for the mixture: p for each group */
} reference_prior;

/* Fills a symmetric matrix that need not be definite, and returns its importance weight. */
double reference_draw(const reference_prior *prior, int p, const gsl_rng *rng, double *precision);

/* The same for the mixture in several groups, whose matrices follow each other. */
double reference_draw_groups(const reference_prior *prior, int p, int groups, const gsl_rng *rng,
                             double *precision);

/* What the mixture's maps and layers multiply the weight of those matrices by. Writes the amounts
 * that it draws, those of the maps first. */
double reference_lifts(const prc_known *known, int groups, const gsl_rng *rng,
                       const double *precision, double *amounts);

#endif
