/* All that the choice of blocks and modules needs to know of the data. */
#ifndef PRC_SCATTERS_H
#define PRC_SCATTERS_H

#include "precisio.h"

#define PRC_NOT_A_COVARIANCE                                                                       \
    "the covariance matrix has a negative eigenvalue; give the table that it came from instead"

/* One p by p scatter matrix for each of `count` groups, in any units. */
typedef struct prc_scatters {
    int p, count;
    double n[PRECISIO_MAX_GROUPS]; /* degrees of freedom */
    const double *scatter[PRECISIO_MAX_GROUPS];
} prc_scatters;

/* The degrees of freedom of all groups. */
double prc_scatters_total(const prc_scatters *groups);

/* One group's correlations among `count` variables, or with NULL `members` the first `count`. A
 * variable that does not vary is uncorrelated with all. */
void prc_scatters_correlation(const prc_scatters *groups, int group, int count, const int *members,
                              double *correlation);

#endif
