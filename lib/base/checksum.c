#include "base/checksum.h"

#include <string.h>
#include <zlib.h>

#include "base/simd.h"

#if defined(__x86_64__)
#include <immintrin.h>

enum { LANES = 4, STRIDE = LANES * sizeof(__m128i), WIDE_STRIDE = LANES * sizeof(__m512i) };

/* Carry-less products fold the message, a stride at a time, into one stride with the same
 * remainder. The factors are x^544 and x^480 modulo the polynomial, bit-reversed. */
__attribute__((target("pclmul"))) static uLong fold(const __m128i *data, int64_t strides) {
    const __m128i factors = _mm_set_epi64x(0x1c6e41596, 0x154442bd4);
    __m128i rest[LANES];
    for (int i = 0; i < LANES; i++)
        rest[i] = _mm_loadu_si128(data + i);
    rest[0] ^= _mm_cvtsi32_si128(-1); /* the register's first value */
    while (--strides) {
        data += LANES;
        __builtin_prefetch((const char *)data + 2048);
        UNROLLED
        for (int i = 0; i < LANES; i++)
            rest[i] = _mm_clmulepi64_si128(rest[i], factors, 0x00) ^
                      _mm_clmulepi64_si128(rest[i], factors, 0x11) ^ _mm_loadu_si128(data + i);
    }
    return crc32(0xffffffff, (const Bytef *)rest, STRIDE); /* from an empty register */
}

/* Likewise on wider lanes, with x^2080 and x^2016. */
__attribute__((target("avx512f,vpclmulqdq"))) static uLong fold_wide(const char *data,
                                                                     int64_t strides) {
    const __m512i factors = _mm512_broadcast_i32x4(_mm_set_epi64x(0x1322d1430, 0x11542778a));
    __m512i rest[LANES];
    memcpy(rest, data, WIDE_STRIDE);
    rest[0] ^= _mm512_maskz_set1_epi32(1, -1);
    while (--strides) {
        data += WIDE_STRIDE;
        UNROLLED
        for (int i = 0; i < LANES; i++) {
            const char *lane = data + i * STRIDE;
            __builtin_prefetch(lane + 4096);
            rest[i] = _mm512_clmulepi64_epi128(rest[i], factors, 0x00) ^
                      _mm512_clmulepi64_epi128(rest[i], factors, 0x11) ^ _mm512_loadu_si512(lane);
        }
    }
    return crc32(0xffffffff, (const Bytef *)rest, WIDE_STRIDE);
}
#endif

uint32_t checksum_of(const void *data, int64_t bytes) {
    uLong sum = 0;
    int64_t done = 0;
#if defined(__x86_64__)
    if (bytes >= WIDE_STRIDE && simd_level() == SIMD_AVX512 &&
        __builtin_cpu_supports("vpclmulqdq")) {
        sum = fold_wide(data, bytes / WIDE_STRIDE);
        done = bytes / WIDE_STRIDE * WIDE_STRIDE;
    } else if (bytes >= STRIDE && simd_level() != SIMD_SCALAR && __builtin_cpu_supports("pclmul")) {
        sum = fold(data, bytes / STRIDE);
        done = bytes / STRIDE * STRIDE;
    }
#endif
    return (uint32_t)crc32_z(sum, (const Bytef *)data + done, (size_t)(bytes - done));
}
