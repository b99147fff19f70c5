/* A small fused lasso: a quadratic in each condition, plus the penalty on each entry.
 *
 * An entry has a slot in each condition, at c * width + t. Entry 0 is on the diagonal, so its
 * penalty counts half. A face is a choice of the slots that are zero and of those that are tied. */
#ifndef PRC_FACE_H
#define PRC_FACE_H

#include "solver/kernels.h"
#include "solver/problem.h"

typedef struct prc_tie {
    int slot, leader;
} prc_tie;

typedef struct prc_face {
    const prc_problem *problem;
    int count, width; /* entries, and that padded */
    int row, *column; /* of the entries, in the problem's matrices */
    double *blocks;   /* the Hessians, count by width each, but for their gains */
    double gain[PRECISIO_MAX_GROUPS];
    double *x, *gradient;
    double *stiffness; /* turns a squared slope into a squared residual, as its divisor */
    double *start;     /* for the caller */
    bool indefinite;   /* set when a Hessian turns out not to be positive definite */

    /* Workspace. Tied slots are one unknown, which lives in the first of them. */
    int tie_count;
    prc_tie *ties;
    double *slope, *scale, *residual, *direction, *image, *step, *moved;
    double *saved_x, *saved_gradient;
    prc_terms terms;
} prc_face;

prc_face *prc_face_new(prc_pool *pool, const prc_problem *problem);

static inline double *prc_face_block(const prc_face *face, int c)
{
    return face->blocks + (size_t)c * face->count * face->width;
}

/* out = factor times the condition's block times v. */
void prc_face_multiply(prc_face *face, int c, double factor, const double *v, double *out);

/* Moves x towards the minimum, aiming at a sum of squared residuals below `slack`, and keeps
 * `gradient` current. Returns the sum that its last pass found. */
double prc_face_improve(prc_face *face, double slack);

#endif
