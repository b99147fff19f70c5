/* No real table is exactly a sparse network under a few factors. So the observed variables'
 * precision is Wishart about M = K - BB', on degrees of freedom that are learned: docs/models.md
 * gives the model. Each step costs a few products of p by p matrices. */
#ifndef PRC_MISFIT_H
#define PRC_MISFIT_H

#include "base/random.h"
#include "observe/group.h"

typedef struct prc_misfit {
    const prc_group *data;
    double *freedom;    /* the state */
    double *covariance; /* the inverse of M: its lower triangle, which the caller writes */
    double log_det;     /* of M, which the caller writes too */
    double *root, *spare, *bartlett; /* p by p each */
    prc_random *random;
} prc_misfit;

/* Draws the degrees of freedom. The other two steps must follow this one, with the same M. */
void prc_misfit_weigh(const prc_misfit *misfit);
/* Draws the observed variables' precision, and unless that is NULL writes the lower triangle of its
 * inverse. */
void prc_misfit_draw(const prc_misfit *misfit, double *precision, double *covariance);
/* Draws a scatter matrix given which M has the likelihood of a table with no misfit. */
void prc_misfit_scatter(const prc_misfit *misfit, bool rows_changed, double *scatter);

#endif
