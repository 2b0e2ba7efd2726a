/* Stateless random numbers: a value depends only on a seed and a position. */
#ifndef GRABEN_BASE_HASH_H
#define GRABEN_BASE_HASH_H

#include <stdint.h>

#include "base/simd.h"

/* Wellons's "lowbias32" constants. 32-bit multiplies vectorise on every instruction set. */
SIMD_INLINE uint32_t hash_mix(uint32_t h) {
    h = (h ^ (h >> 16)) * 0x7feb352dU;
    h = (h ^ (h >> 15)) * 0x846ca68bU;
    return h ^ (h >> 16);
}

/* At a place along one line, such as a row, that has a seed of its own. */
SIMD_INLINE uint32_t hash_along(uint32_t seed, int32_t x) {
    return hash_mix(seed + (uint32_t)x * 0x85ebca6bU);
}

SIMD_INLINE uint32_t hash_at(uint32_t seed, int32_t x, int32_t y) {
    return hash_along(hash_mix(seed + (uint32_t)y * 0x9e3779b9U), x);
}

/* A seed for one use of the world's seed, unrelated to the seeds of other uses. */
SIMD_INLINE uint32_t hash_stream(uint64_t seed, uint32_t use) {
    return hash_mix(hash_mix(hash_mix((uint32_t)(seed >> 32)) ^ (uint32_t)seed) + hash_mix(~use));
}

/* In [0, 1). */
SIMD_INLINE float hash_unit(uint32_t h) {
    return (float)(int32_t)(h >> 8) * 0x1p-24F;
}

#endif
