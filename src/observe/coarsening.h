/* Observing other residuals as a group observed its own: through its thresholds, limits, depths and
 * gaps. Latent rows of groups with one network are exchangeable, where the observed ones are not.
 */
#ifndef PRC_COARSENING_H
#define PRC_COARSENING_H

#include "base/random.h"
#include "observe/rows.h"

typedef struct prc_coarse_variable {
    int levels; /* past PRC_MISSING */
    prc_interval intervals[PRC_LEVELS];
    double centres[PRC_LEVELS]; /* the mean of each one's cells */
    double *means;              /* of each row: all but the residual */
    double intercept, slope;    /* of the coarsened values on those */
    const uint8_t *counted;     /* NULL, or for counts each row's level */
    double scale;               /* a count's log rate in one unit */
} prc_coarse_variable;

typedef struct prc_coarsening {
    const prc_rows *rows;
    const double *roots;
    prc_coarse_variable **variables; /* NULL for one with no interval or count */
} prc_coarsening;

/* `group` is the state of a chain on these rows. Returns false without memory. */
bool prc_coarsening_new(prc_pool *pool, const prc_rows *rows, const prc_group *group,
                        prc_coarsening *coarsening);

/* Replaces residuals of variable j by what the group's rows would show of them: NaN in a missing
 * cell. `places` has each one's row; without it they follow each other, and past the last row go on
 * from the first. Counts are drawn afresh; with no `random` the residuals must be the group's own,
 * and get its counts. */
void prc_coarsen(const prc_coarsening *coarsening, int j, int count, const int *places,
                 prc_random *random, double *residuals);

#endif
