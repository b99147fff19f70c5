#include "base/simd.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const char *const NAMES[] = {"portable", "avx2", "avx512"};

static int detect(void)
{
    int level = PRC_SIMD_PORTABLE;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        level = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")
                    ? PRC_SIMD_AVX512
                    : PRC_SIMD_AVX2;
    }
#endif
    const char *cap = getenv("PRECISIO_SIMD");
    for (int lower = 0; cap && lower < level; lower++) {
        if (strcmp(cap, NAMES[lower]) == 0) {
            return lower;
        }
    }
    return level;
}

prc_simd prc_simd_level(void)
{
    static atomic_int known = -1;
    int level = atomic_load_explicit(&known, memory_order_relaxed);
    if (level < 0) {
        level = detect();
        atomic_store_explicit(&known, level, memory_order_relaxed);
    }
    return (prc_simd)level;
}

const char *prc_simd_name(void)
{
    return NAMES[prc_simd_level()];
}
