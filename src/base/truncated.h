#ifndef PRC_TRUNCATED_H
#define PRC_TRUNCATED_H

#include "base/random.h"

/* Standard normals, each within its own limits, which may be infinite. Probabilities are right to
 * 1e-7 of themselves. The arrays are padded to a multiple of PRC_LANES. */
void prc_random_truncated(prc_random *random, size_t count, const double *lower,
                          const double *upper, double *out);

#endif
