/* The nominal variables' contrasts and the other variables, as one matrix of partial correlations.
 */
#ifndef PRC_JOINT_H
#define PRC_JOINT_H

#include "observe/dataset.h"
#include "sampler/posterior.h"

/* The q contrasts are each nominal variable's in turn, given the covariates. One variable's are
 * orthonormal, and which such set is taken changes no sum of squares over it. */
typedef struct prc_joint {
    int q, spent; /* the second is the degrees of freedom that `among` has used */
    int *first;   /* for each nominal variable, and past the last */
    size_t categories;
    double *codes; /* q for each category: its rows' mean of its own variable's contrasts; or NaN */
    double *design; /* a column for each contrast, with its rows times their `roots` */
    double *roots;  /* of the rows' weights */
    /* These have a row for each contrast, with a place for each variable, or for each contrast. */
    double *products; /* of `design` with the variables */
    double *overlaps; /* with itself */
    double *effects;  /* in each variable's regression on all else, in its residual's spreads */
    double *partials; /* correlations, with each variable's contrasts made independent given all */
    double *among;    /* the same among the contrasts */
    double *slopes; /* p for each of the rows' `contrasts`, on which the posterior is conditional */
} prc_joint;

precisio_status prc_joint_make(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                               int group, const prc_posterior *posterior, prc_random *random,
                               prc_joint *joint);

#endif
