/* What the rows so far say of a subject's means and of its latest departures: a normal law, which
 * each step of time and each cell brings up to date. O(p^3) for a row. */
#ifndef PRC_KALMAN_H
#define PRC_KALMAN_H

#include "predict/law.h"

typedef struct prc_kalman {
    int p;
    const prc_population *group;
    double *effects, *correlations; /* in the units of the scores; of the news */
    double *state, *covariance;     /* the means, then the departures */
    double *work;
} prc_kalman;

precisio_status prc_kalman_new(prc_context *context, prc_pool *pool, int p,
                               const prc_population *group, prc_kalman *filter);
/* Forgets the departures and, for a new subject, the means too. */
void prc_kalman_start(const prc_kalman *filter, bool subject);
void prc_kalman_step(const prc_kalman *filter);

/* Writes the mean of variable j's score, less what covariates and cycles add, and returns its
 * spread. */
double prc_kalman_forecast(const prc_kalman *filter, int j, double *mean);
/* Takes in a cell. `offset` is what they add. Returns its log density or probability, and adds its
 * expected squared distance, in spreads, to `*distance`. */
double prc_kalman_observe(const prc_kalman *filter, int j, double offset, double value,
                          double *distance);

#endif
