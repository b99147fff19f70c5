/* Random-walk Metropolis steps on a few hyperparameters. */
#ifndef PRC_WALK_H
#define PRC_WALK_H

#include "base/random.h"

/* One step for each of the `count` coordinates of x in turn. The density may be -INFINITY. */
static inline void prc_walk(prc_random *random, int count, double *x, const double *steps,
                            double (*log_density)(const double *x, void *user), void *user)
{
    double now = log_density(x, user);
    for (int k = 0; k < count; k++) {
        const double before = x[k];
        x[k] += steps[k] * prc_random_normal(random);
        const double next = log_density(x, user);
        if (next - now > -prc_random_exponential(random)) {
            now = next;
        } else {
            x[k] = before;
        }
    }
}

#endif
