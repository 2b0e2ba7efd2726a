#include "base/simd.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static int allowed_level(void) {
    static const char *const names[] = {"scalar", "avx2", "avx512"};
    const char *setting = getenv("GRABEN_SIMD");
    if (!setting || !*setting)
        return SIMD_AVX512;
    for (int level = SIMD_SCALAR; level <= SIMD_AVX512; level++)
        if (strcmp(setting, names[level]) == 0)
            return level;
    return -1;
}

static int supported_level(void) {
#if defined(__x86_64__)
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2"))
        return SIMD_SCALAR;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return SIMD_AVX512;
    return SIMD_AVX2;
#else
    return SIMD_SCALAR;
#endif
}

bool simd_setting_is_valid(void) {
    return allowed_level() >= 0;
}

SimdLevel simd_level(void) {
    static atomic_int known = -1;
    int level = atomic_load_explicit(&known, memory_order_relaxed);
    if (level < 0) {
        const int allowed = allowed_level();
        level = supported_level();
        if (allowed >= 0 && allowed < level)
            level = allowed;
        atomic_store_explicit(&known, level, memory_order_relaxed);
    }
    return (SimdLevel)level;
}
