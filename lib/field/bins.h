/* A histogram whose bins never depend on the data, so that any two add exactly. Each octave of
 * either sign is cut evenly, and so is the stretch from 0 to the first octave. */
#ifndef GRABEN_FIELD_BINS_H
#define GRABEN_FIELD_BINS_H

#include "base/numeric.h"

enum {
    BINS_PER_OCTAVE = 256,
    BINS_PER_SIGN = 41 * BINS_PER_OCTAVE, /* up to 2^30, which is past any height */
    BIN_COUNT = 2 * BINS_PER_SIGN,
    BIN_SHIFT = 15, /* from a float's 23 bits of mantissa to the 8 of BINS_PER_OCTAVE */
};

#define FIRST_OCTAVE 0x1p-10F

/* Starts as {0}. */
typedef struct {
    int64_t counts[BIN_COUNT];
    int64_t total;
    uint32_t top_rank, bottom_rank; /* of the greatest value, and of the least one negated */
} Bins;

SIMD_INLINE uint32_t max_u32(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

SIMD_INLINE int32_t bin_of(float value) {
    const float size = min_f(fabsf(value), 1e9F);
    const float shifted = size < FIRST_OCTAVE ? size + FIRST_OCTAVE : 2 * size;
    const int32_t bin = (int32_t)((float_bits(shifted) - float_bits(FIRST_OCTAVE)) >> BIN_SHIFT);
    return value < 0 ? BINS_PER_SIGN - 1 - bin : BINS_PER_SIGN + bin;
}

/* Counts finite values, each `weight` times. */
void bins_count(Bins *bins, const float *values, int64_t count, int64_t weight);
void bins_add(Bins *sum, const Bins *more);

/* Where a bin starts, and the one before it ends. */
double bin_start(int bin);

/* The value with `share` of all below it, taking each bin as evenly filled. It is exact at 0 and 1,
 * and NaN with no values. */
double bins_quantile(const Bins *bins, double share);

/* The inverse of bins_quantile. */
double bins_share_below(const Bins *bins, double value);

#endif
