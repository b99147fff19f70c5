/* Compiles PRC_SIMD_SOURCE once for each instruction set: see simd.h. Targets are set here, not by
 * compiler flags, so that the R and Python builds get every path too. */
#include <math.h>
#include <stdint.h>
#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "base/simd.h"

#ifdef __wasm__
#define WIDTH 4 /* two of its vectors side by side are a tenth faster than one */
#else
#define WIDTH 2
#endif
#define SIMD(name) name##_portable
#include "base/simd_ops.inc"
#include PRC_SIMD_SOURCE
#undef WIDTH
#undef SIMD

#ifdef __x86_64__

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,fma")
#endif
#define WIDTH 4
#define SIMD(name) name##_avx2
#include "base/simd_ops.inc"
#include PRC_SIMD_SOURCE
#undef WIDTH
#undef SIMD

#ifdef __clang__
#pragma clang attribute pop
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,fma"))), apply_to = function)
#else
#pragma GCC target("avx512f,avx512dq")
#endif
#define WIDTH 8
#define SIMD(name) name##_avx512
#include "base/simd_ops.inc"
#include PRC_SIMD_SOURCE
#undef WIDTH
#undef SIMD

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

#endif
