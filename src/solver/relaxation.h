/* Over-relaxation moves each column past its target by a factor between 1 and 2. The best factor
 * needs about the square root of the sweeps, and is learned from how fast the moves shrink. */
#ifndef PRC_RELAXATION_H
#define PRC_RELAXATION_H

#include <stdbool.h>

/* Start from {.factor = 1}. */
typedef struct prc_relaxation {
    double factor;
    int sweeps;        /* in the current window */
    double first_move; /* of the part of that window that counts */
    double home;       /* while a factor is on trial, the one before it; else 0 */
    double home_rate;  /* of convergence, before the last trial */
    int setbacks;      /* trials that failed */
    bool falling;      /* the direction of the next trial */
} prc_relaxation;

/* Takes in the size of a sweep's move. */
void prc_relaxation_tune(prc_relaxation *relaxation, double move);

#endif
