/* The distance to a stair-stepped edge is itself stair-stepped. So it is smoothed again and again,
 * while each cell's centre is held to its own side (after Lempitsky 2010). A cell with no deeper
 * neighbour that smoothing would put on the wrong side is held further in, which keeps
 * one-cell islands and straits at their size. */
#include "field/outline.h"

#include "base/numeric.h"

enum { SIDE = OUTLINE_SIDE, REACH = 3, ROUNDS = OUTLINE_MARGIN - REACH - 1 };
enum { BLOCK_COLUMNS = 16, BLOCK_ROWS = 4 };
#define LEAST_HOLD 0.02F
#define MOST_HOLD 0.6F
#define SPINE_HOLD 0.3F

SIMD_INLINE float smoothed(const float *v) {
    return (4 * v[0] + 2 * ((v[-1] + v[1]) + (v[-SIDE] + v[SIDE])) +
            ((v[-SIDE - 1] + v[SIDE + 1]) + (v[-SIDE + 1] + v[SIDE - 1]))) /
           16;
}

void outline_part_add(OutlinePart *part, int x, int y, int side) {
    for (int row = y; row < y + side; row++) {
        part->west[row] = (uint8_t)max_i64(part->west[row], SIDE - x);
        part->east[row] = (uint8_t)max_i64(part->east[row], x + side);
    }
}

SIMD_INLINE uint8_t max_u8(uint8_t a, uint8_t b) {
    return a > b ? a : b;
}

SIMD_INLINE void widen(const uint8_t *reach, uint8_t *wider) {
    wider[0] = wider[SIDE - 1] = 0;
    SIMD_LOOP
    for (int y = 1; y < SIDE - 1; y++) {
        const uint8_t most = max_u8(reach[y], max_u8(reach[y - 1], reach[y + 1]));
        wider[y] = (uint8_t)(most + (most > 0));
    }
}

/* The first cells of the blocks that cover a part. */
typedef struct {
    int count, cells[OUTLINE_CELLS / BLOCK_ROWS / BLOCK_COLUMNS];
} Blocks;

SIMD_INLINE void cover(const OutlinePart *part, Blocks *blocks) {
    blocks->count = 0;
    for (int top = BLOCK_ROWS / 2; top + BLOCK_ROWS < SIDE; top += BLOCK_ROWS) {
        uint8_t west = 0, east = 0;
        for (int y = top; y < top + BLOCK_ROWS; y++) {
            west = max_u8(west, part->west[y]);
            east = max_u8(east, part->east[y]);
        }
        for (int x = (SIDE - west) / BLOCK_COLUMNS * BLOCK_COLUMNS; x < east; x += BLOCK_COLUMNS)
            blocks->cells[blocks->count++] = top * SIDE + x;
    }
}

/* The distance to the stairs, in the rows that the blocks lie in. */
SIMD_INLINE void measure(const uint8_t *mask, const Blocks *blocks, float *distance) {
    enum { EDGE = REACH * SIDE + REACH };
    const int64_t first = max_i64(blocks->cells[0], EDGE),
                  end = min_i64((blocks->cells[blocks->count - 1] / SIDE + BLOCK_ROWS) * SIDE,
                                OUTLINE_CELLS - EDGE);
    uint8_t squared[OUTLINE_CELLS];
    memset(squared, (REACH + 1) * (REACH + 1), OUTLINE_CELLS);
    for (int dy = -REACH; dy <= REACH; dy++) {
        SIMD_LOOP
        for (int64_t i = first; i < end; i++) {
            uint8_t least = squared[i];
            UNROLLED
            for (int dx = -REACH; dx <= REACH; dx++) {
                const uint8_t found =
                    (uint8_t)(dx * dx + dy * dy) |
                    (uint8_t)((mask[i + dy * SIDE + dx] ^ mask[i]) - 1); /* or 255 */
                least = found < least ? found : least;
            }
            squared[i] = least;
        }
    }
    SIMD_LOOP
    for (int64_t i = first; i < end; i++)
        distance[i] = (sqrtf((float)squared[i]) - 0.5F) * (float)(2 * mask[i] - 1);
}

/* The least that each cell stays from the outline, with its sign. */
SIMD_INLINE float hold_at(const float *distance, const float *once) {
    const float sign = *distance > 0 ? 1.0F : -1.0F;
    float deepest = 0;
    UNROLLED
    for (int row = -SIDE; row <= SIDE; row += SIDE)
        deepest = max_f(max_f(deepest, sign * distance[row]),
                        max_f(sign * distance[row - 1], sign * distance[row + 1]));
    const float lost = -sign * smoothed(once);
    return sign * (deepest > sign * *distance
                       ? LEAST_HOLD
                       : clamp_f(2 * lost + SPINE_HOLD, LEAST_HOLD, MOST_HOLD));
}

/* The rows of a block share their loads. */
#define FOR_CELLS_OF(blocks, i)                                                                    \
    for (int block_ = 0; block_ < (blocks).count; block_++)                                        \
        SIMD_LOOP                                                                                  \
    for (int64_t top_ = (blocks).cells[block_], x_ = 0; x_ < BLOCK_COLUMNS; x_++)                  \
        UNROLLED                                                                                   \
    for (int64_t y_ = 0, i = top_ + x_; y_ < BLOCK_ROWS; y_++, i += SIDE)

SIMD_INLINE void smooth_round(const Blocks *blocks, const float *restrict from,
                              const float *restrict hold, float *restrict to) {
    FOR_CELLS_OF(*blocks, i) {
        const float value = smoothed(from + i);
        to[i] = hold[i] > 0 ? max_f(value, hold[i]) : min_f(value, hold[i]);
    }
}

/* Each round reads one cell further, so `within[n]` is what lies up to n cells from the wanted. */
SIMD_KERNEL(find_distance,
            (const uint8_t *mask, const OutlinePart *wanted, float *distance, float *scratch),
            (mask, wanted, distance, scratch)) {
    float *const fields[2] = {distance, scratch}, *hold = scratch + OUTLINE_CELLS,
                 *once = hold + OUTLINE_CELLS;
    Blocks within[ROUNDS + 2];
    OutlinePart parts[2] = {*wanted};
    for (int n = 0; n < ROUNDS + 2; n++) {
        cover(&parts[n % 2], &within[n]);
        widen(parts[n % 2].west, parts[1 - n % 2].west);
        widen(parts[n % 2].east, parts[1 - n % 2].east);
    }
    if (!within[0].count)
        return;
    measure(mask, &within[ROUNDS + 1], distance);
    FOR_CELLS_OF(within[ROUNDS], i)
    once[i] = smoothed(distance + i);
    FOR_CELLS_OF(within[ROUNDS - 1], i)
    hold[i] = hold_at(distance + i, once + i);
    _Static_assert(ROUNDS % 2 == 0, "the last round must end in `distance`");
    for (int round = 0; round < ROUNDS; round++)
        smooth_round(&within[ROUNDS - 1 - round], fields[round % 2], hold, fields[1 - round % 2]);
}

void outline_distance(const uint8_t *mask, const OutlinePart *wanted, float *distance,
                      float *scratch) {
    find_distance(mask, wanted, distance, scratch);
}
