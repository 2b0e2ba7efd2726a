/* One plain loop, compiled for each instruction set and picked at run time.
 *
 *     SIMD_KERNEL(scale, (float *values, int64_t n), (values, n)) {
 *         SIMD_LOOP
 *         for (int64_t i = 0; i < n; i++)
 *             values[i] *= 2;
 *     }
 *
 * defines a static void function `scale`. Lanes do IEEE arithmetic with no contraction, so every
 * version gives the same bytes as long as the loop sums no floats across lanes. */
#ifndef GRABEN_BASE_SIMD_H
#define GRABEN_BASE_SIMD_H

#include <stdbool.h>

typedef enum { SIMD_SCALAR, SIMD_AVX2, SIMD_AVX512 } SimdLevel;

/* The widest set that both the processor and GRABEN_SIMD allow. */
SimdLevel simd_level(void);

/* False if GRABEN_SIMD is set to something that is not a level. */
bool simd_setting_is_valid(void);

/* For helpers that kernels call: they must be inlined to take the kernel's instruction set. */
#define SIMD_INLINE static inline __attribute__((always_inline))

/* Promises that a loop's iterations are independent. */
#if defined(__clang__)
/* clang warns of each such loop that it leaves scalar, and which those are varies with its version
 * and the processor. The bytes are the same. */
#pragma clang diagnostic ignored "-Wpass-failed"
#define SIMD_LOOP _Pragma("clang loop vectorize(assume_safety)")
#else
#define SIMD_LOOP _Pragma("GCC ivdep")
#endif

/* Flattens a short loop inside a SIMD_LOOP, so that the outer one is vectorised. */
#define UNROLLED _Pragma("GCC unroll 8")

/* Under the sanitizers nothing is vectorised, so one version will do. */
#if defined(__x86_64__) && !defined(GRABEN_SANITIZE)
#define SIMD_KERNEL(name, parameters, arguments)                                                   \
    SIMD_INLINE void name##_plain parameters;                                                      \
    __attribute__((target("avx2,bmi,bmi2"))) static void name##_avx2 parameters {                  \
        name##_plain arguments;                                                                    \
    }                                                                                              \
    __attribute__((target(                                                                         \
        "avx512f,avx512bw,avx512dq,avx512vl,bmi,bmi2"))) static void name##_avx512 parameters {    \
        name##_plain arguments;                                                                    \
    }                                                                                              \
    static void name parameters {                                                                  \
        const SimdLevel simd = simd_level();                                                       \
        if (simd == SIMD_AVX512)                                                                   \
            name##_avx512 arguments;                                                               \
        else if (simd == SIMD_AVX2)                                                                \
            name##_avx2 arguments;                                                                 \
        else                                                                                       \
            name##_plain arguments;                                                                \
    }                                                                                              \
    SIMD_INLINE void name##_plain parameters
#else
#define SIMD_KERNEL(name, parameters, arguments) static void name parameters
#endif

#endif
