/* Short runs of a row that never cross the seam, and what is made of them by world position. */
#ifndef GRABEN_DETAIL_STRIP_H
#define GRABEN_DETAIL_STRIP_H

#include "base/numeric.h"
#include "field/noise.h"

enum { STRIP_WIDTH = 256 };

typedef struct {
    int64_t left;   /* in the frame */
    int64_t column; /* in the world */
    int32_t count;
} Strip;

/* The strip that starts at column `left` of a frame. */
static inline Strip strip_at(const Frame *frame, int64_t left) {
    int64_t column = frame->column + left, count = min_i64(STRIP_WIDTH, frame->width - left);
    if (frame->wrap) {
        column = wrap_i64(column, frame->world_width);
        count = min_i64(count, frame->world_width - column);
    }
    return (Strip){left, column, (int32_t)count};
}

/* Adds noise along a row of the world. */
static inline void strip_add_noise(const Noise *noise, Strip strip, int64_t row, float amplitude,
                                   float *values) {
    /* Noise is for positions east of 0, and a margin may lie west of that. The lead is in lattice
     * cells, so that a place has the same noise at any spacing. */
    const double lead = noise->period == INT32_MAX ? floor(0x1p16 / noise->per_cell) : 0;
    noise_add_row(noise, (double)strip.column + 0.5 + lead, (double)row + 0.5, 1, strip.count,
                  amplitude, values);
}

/* Rises smoothly from 0 at `from` to 1 at `to`. */
SIMD_INLINE float ease_between(float from, float to, float value) {
    const float t = clamp_f((value - from) * (1 / (to - from)), 0, 1);
    return t * t * (3 - 2 * t);
}

SIMD_INLINE uint8_t byte_of_share(float share) {
    return (uint8_t)(int32_t)(clamp_f(share, 0, 1) * 255 + 0.5F);
}

/* The index that stands in for one outside a row, as if a mirror stood at each end. */
static inline int64_t mirrored_index(int64_t index, int64_t count) {
    const int64_t folded = wrap_i64(index, 2 * count);
    return folded < count ? folded : 2 * count - 1 - folded;
}

#endif
