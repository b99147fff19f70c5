/* Vector code is written once, in a `.inc` file, and compiled for each instruction set:
 *
 *     #define PRC_SIMD_SOURCE "folder/name.inc"
 *     #include "base/simd_each.h"
 *
 * The `.inc` file sees the vocabulary of simd_ops.inc and wraps each name that it defines in
 * SIMD(...). PRC_SIMD_PICK(name) is then the address of the version for this processor. */
#ifndef PRC_SIMD_H
#define PRC_SIMD_H

/* Doubles in the widest vector. Arrays are padded to a multiple of it on every path. */
#define PRC_LANES 8

typedef enum prc_simd { PRC_SIMD_PORTABLE, PRC_SIMD_AVX2, PRC_SIMD_AVX512 } prc_simd;

/* The best that the processor has, capped by the environment variable PRECISIO_SIMD (`portable`,
 * `avx2`), which is read once. */
prc_simd prc_simd_level(void);
const char *prc_simd_name(void);

static inline int prc_padded(int count)
{
    return (count + PRC_LANES - 1) / PRC_LANES * PRC_LANES;
}

#ifdef __x86_64__
#define PRC_SIMD_PICK(name)                                                                        \
    (prc_simd_level() == PRC_SIMD_AVX512 ? &name##_avx512                                          \
     : prc_simd_level() == PRC_SIMD_AVX2 ? &name##_avx2                                            \
                                         : &name##_portable)
#else
#define PRC_SIMD_PICK(name) (&name##_portable)
#endif

#endif
