/* Where the deltas rise, the penalty has a crease wherever two eigenvalues meet, and a mode often
 * lies in one. The eigenvectors there do not give the weights. But that part of the penalty is the
 * largest tr(Y L) over the matrices Y whose eigenvalues are averages of the rises, so Y can climb
 * along with the point (Arrow and Hurwicz). */
#ifndef PRC_RISES_H
#define PRC_RISES_H

#include "fiedler/spectrum.h"

typedef struct prc_rises {
    int p;
    double *rises,
        *falls;   /* the deltas, as one sequence that never falls and one that never rises */
    double *dual; /* Y */
    double *means;
    int *starts;
} prc_rises;

void prc_rises_bind(prc_rises *rises, int p, prc_arena *arena);

/* Returns whether the deltas rise at all. */
bool prc_rises_split(const prc_rises *rises, const double *delta);

/* Moves Y by `pace` times the Laplacian, adds its weights to those of the falls, and returns the
 * largest change in it; or NaN if the eigenvalues cannot be had. */
double prc_rises_follow(const prc_rises *rises, prc_spectrum *spectrum, const double *precision,
                        double pace, double *weights);

#endif
