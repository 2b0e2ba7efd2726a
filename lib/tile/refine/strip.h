/* Short runs of a row that never cross the seam, and what is made of them by world position. */
#ifndef GRABEN_TILE_REFINE_STRIP_H
#define GRABEN_TILE_REFINE_STRIP_H

#include "base/numeric.h"
#include "field/noise.h"

enum { STRIP_WIDTH = 256 };

typedef struct {
    int64_t left;   /* in the frame */
    int64_t column; /* in the world */
    int32_t count;
} Strip;

/* The strip that starts at column `left` of a frame, and ends by column `end`. */
static inline Strip strip_until(const Frame *frame, int64_t left, int64_t end) {
    int64_t column = frame->column + left, count = min_i64(STRIP_WIDTH, end - left);
    if (frame->wrap) {
        column = wrap_i64(column, frame->world_width);
        count = min_i64(count, frame->world_width - column);
    }
    return (Strip){left, column, (int32_t)count};
}

/* Adds noise along a row of the world. */
void strip_add_noise(const Noise *noise, Strip strip, int64_t row, float amplitude, float *values);

/* As that, but a long wave is taken at every few columns and joined by straight lines. It is for
 * noise that steers other things: in a height the joints would show. */
void strip_add_broad_noise(const Noise *noise, Strip strip, int64_t row, float amplitude,
                           float *values);

/* To 1/256 of a cell, so that a position less any window's corner is exact. */
static inline double to_lattice(double cells) {
    return floor(cells * 256 + 0.5) / 256;
}

/* Rises smoothly from 0 at `from` to 1 at `to`. */
SIMD_INLINE float ease_between(float from, float to, float value) {
    const float t = clamp_f((value - from) * (1 / (to - from)), 0, 1);
    return SMOOTHSTEP(t);
}

/* The value if it is within 1e9 of 0; else, and for NaN, 0. As a mask, since GCC does not vectorise
 * a clamp that feeds a conversion. */
SIMD_INLINE float tamed(float value) {
    return bits_float(float_bits(value) & -(uint32_t)(fabsf(value) < 1e9F));
}

SIMD_INLINE uint8_t byte_of_share(float share) {
    return (uint8_t)(int32_t)(clamp_f(share, 0, 1) * 255 + 0.5F);
}

void strip_store_shares(const float *shares, int32_t count, uint8_t *bytes);

/* The index that stands in for one outside a row, as if a mirror stood at each end. */
static inline int64_t mirrored_index(int64_t index, int64_t count) {
    const int64_t folded = wrap_i64(index, 2 * count);
    return folded < count ? folded : 2 * count - 1 - folded;
}

#endif
