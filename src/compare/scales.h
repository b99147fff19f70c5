/* Steps on the scales T of a precision matrix K = T R T, with R held. */
#ifndef PRC_SCALES_H
#define PRC_SCALES_H

#include "sampler/chain.h"

/* From the density f^power exp(-a f^2 / 2 - b f) on f > 0. */
double prc_scale_draw(double power, double a, double b, prc_random *random);

/* The scales of strongly correlated variables can move far together but hardly at all alone. This
 * draws one factor for each of some random clusters of them, and writes each variable's factor,
 * leaving K as it is. K_jj is Exp(rate / 2) a priori, and `work` holds 3 p + 1. O(p^2). */
void prc_scale_clusters(const prc_lane *lane, double rate, prc_random *random, int *work,
                        double *factors);

#endif
