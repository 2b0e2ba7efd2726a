/* The distance to a stair-stepped edge is itself stair-stepped. So it is smoothed again and again,
 * while each cell's centre is held to its own side (after Lempitsky 2010). A cell with no deeper
 * neighbour that smoothing would put on the wrong side is held further in, which keeps
 * one-cell islands and straits at their size. */
#include "field/outline.h"

#include "base/numeric.h"

enum { SIDE = OUTLINE_SIDE, REACH = 3, ROUNDS = OUTLINE_MARGIN - REACH - 1 };
#define LEAST_HOLD 0.02F
#define MOST_HOLD 0.6F
#define SPINE_HOLD 0.3F

SIMD_INLINE float smoothed(const float *v) {
    return (4 * v[0] + 2 * ((v[-1] + v[1]) + (v[-SIDE] + v[SIDE])) +
            ((v[-SIDE - 1] + v[SIDE + 1]) + (v[-SIDE + 1] + v[SIDE - 1]))) /
           16;
}

SIMD_INLINE void measure(const uint8_t *mask, float *distance) {
    enum { FIRST = REACH * SIDE + REACH, END = OUTLINE_CELLS - FIRST };
    uint8_t squared[OUTLINE_CELLS];
    memset(squared, (REACH + 1) * (REACH + 1), sizeof squared);
    for (int dy = -REACH; dy <= REACH; dy++)
        for (int dx = -REACH; dx <= REACH; dx++) {
            const uint8_t apart = (uint8_t)(dx * dx + dy * dy),
                          *other = mask + FIRST + dy * SIDE + dx;
            SIMD_LOOP
            for (int i = FIRST; i < END; i++) {
                const uint8_t found =
                    apart | (uint8_t)((other[i - FIRST] ^ mask[i]) - 1); /* or 255 */
                squared[i] = found < squared[i] ? found : squared[i];
            }
        }
    SIMD_LOOP
    for (int i = 0; i < OUTLINE_CELLS; i++)
        distance[i] = (sqrtf((float)squared[i]) - 0.5F) * (float)(2 * mask[i] - 1);
}

SIMD_KERNEL(find_distance, (const uint8_t *mask, float *distance, float *scratch),
            (mask, distance, scratch)) {
    enum { FIRST = SIDE + 1, END = OUTLINE_CELLS - FIRST };
    float *const fields[2] = {distance, scratch}, *hold = scratch + OUTLINE_CELLS,
                 *once = hold + OUTLINE_CELLS;
    measure(mask, distance);
    memcpy(scratch, distance, OUTLINE_CELLS * sizeof *scratch);
    memcpy(once, distance, OUTLINE_CELLS * sizeof *once);
    SIMD_LOOP
    for (int i = FIRST; i < END; i++)
        once[i] = smoothed(distance + i);
    SIMD_LOOP
    for (int i = FIRST; i < END; i++) {
        const float sign = distance[i] > 0 ? 1.0F : -1.0F;
        const float *d = distance + i;
        float deepest = 0;
        UNROLLED
        for (int row = -SIDE; row <= SIDE; row += SIDE)
            deepest =
                max_f(max_f(deepest, sign * d[row]), max_f(sign * d[row - 1], sign * d[row + 1]));
        const float lost = -sign * smoothed(once + i);
        hold[i] =
            sign * (deepest > sign * *d ? LEAST_HOLD
                                        : clamp_f(2 * lost + SPINE_HOLD, LEAST_HOLD, MOST_HOLD));
    }
    _Static_assert(ROUNDS % 2 == 0, "the last round must end in `distance`");
    for (int round = 0; round < ROUNDS; round++) {
        const float *from = fields[round % 2];
        float *to = fields[1 - round % 2];
        SIMD_LOOP
        for (int i = FIRST; i < END; i++) {
            const float value = smoothed(from + i);
            to[i] = hold[i] > 0 ? max_f(value, hold[i]) : min_f(value, hold[i]);
        }
    }
}

void outline_distance(const uint8_t *mask, float *distance, float *scratch) {
    find_distance(mask, distance, scratch);
}
