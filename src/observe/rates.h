/* The count m that each row of a variable expects. Its logarithm is linear in that of the row's
 * depth, in the covariates and in the factors that are held. */
#ifndef PRC_RATES_H
#define PRC_RATES_H

#include "observe/group.h"

typedef struct prc_rates {
    int rows, terms;
    double *design;
    double *depths;                 /* its column of their logarithms, which the caller writes */
    double *ridges;                 /* for each term, as a share of what the rows say of it */
    double *logs, *fitted, *slopes; /* for each row: log m, log(1 + m) and m / (1 + m) */
    double *work;
} prc_rates;

/* Returns false without memory. */
bool prc_rates_new(prc_pool *pool, const prc_group *group, prc_rates *rates);

/* Makes the terms uncorrelated with what `fitted` leaves of the values, of which NaN are missing.
 * `mean` is that of the counts. */
void prc_rates_fit(const prc_rates *rates, double mean, const double *values);

#endif
