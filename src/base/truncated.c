#include "base/truncated.h"

#define PRC_SIMD_SOURCE "base/truncated.inc"
#include "base/simd_each.h"

void prc_random_truncated(prc_random *random, size_t count, const double *lower,
                          const double *upper, double *out)
{
    prc_random_uniforms(random, count, out);
    PRC_SIMD_PICK(truncate)(count, lower, upper, out);
}
