#include "base/vector.h"

#define PRC_SIMD_SOURCE "base/vector.inc"
#include "base/simd_each.h"

const prc_vector_kernels *prc_vector(void)
{
    return PRC_SIMD_PICK(kernels);
}
