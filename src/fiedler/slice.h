/* A slice step (Neal 2003) that shrinks a fixed interval. */
#ifndef PRC_SLICE_H
#define PRC_SLICE_H

#include "base/random.h"

/* `sd` is about the spread of the log density f, and must not depend on x. */
static inline double prc_slice(prc_random *random, double (*f)(const void *user, double x),
                               const void *user, double x, double sd)
{
    double level = f(user, x) - prc_random_exponential(random), width = 8 * sd;
    double low = x - width * prc_random_uniform(random), high = low + width;
    for (int tries = 0; tries < 200; tries++) {
        double next = low + (high - low) * prc_random_uniform(random);
        if (f(user, next) >= level) {
            return next;
        }
        *(next < x ? &low : &high) = next;
    }
    return x;
}

#endif
