/* What a round's water does to the ground. Each cell answers to the sum of its droplets, so however
 * many crowd into a channel they cannot dig it below its outlet. */
#include "base/parallel.h"
#include "tile/erode/state.h"

#define INCISION                                                                                   \
    0.016F /* in cells a round, for each root of a cell of catchment, on a slope of 1 */
#define SHEET_ROOT 3.5F  /* water from a catchment with a smaller root runs as a sheet */
#define RIVER_ROOT 45.0F /* and from a larger one it widens its bed more than it deepens it */
#define DEEPEST 0.55F    /* of the drop to the lowest neighbour */
#define THICKEST 0.1F    /* in cells a round, on a plane; more in a hollow, and none on a mound */

SIMD_INLINE uint32_t brush(const uint32_t *tally, int64_t i, int64_t w) {
    return 4 * tally[i] + 2 * (tally[i - 1] + tally[i + 1] + tally[i - w] + tally[i + w]) +
           tally[i - w - 1] + tally[i - w + 1] + tally[i + w - 1] + tally[i + w + 1];
}

/* The 16 cells that are two away. */
SIMD_INLINE uint32_t ring(const uint32_t *h, int64_t i, int64_t w) {
    uint32_t sum = 0;
    UNROLLED
    for (int64_t k = -2; k < 2; k++)
        sum += h[i - 2 * w + k] + h[i + k * w + 2] + h[i + 2 * w - k] + h[i - k * w - 2];
    return sum;
}

/* `taken` gets the grains that the water leaves with, and `sunk` those lost on fixed ground. */
SIMD_KERNEL(shape_row,
            (const ErodeState *state, int64_t first, int64_t count, float cutting, uint32_t *taken,
             uint32_t *sunk),
            (state, first, count, cutting, taken, sunk)) {
    const int64_t w = state->frame.width;
    const uint32_t *h = state->height + first, *wetted = state->wetted + first;
    const uint32_t *dropped = state->dropped + first;
    const uint8_t *give = state->give + first, *hardness = state->hardness + first;
    uint32_t *next = state->spare + first, *loose = state->loose + first;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float west = units_between(h[i], h[i - 1]), east = units_between(h[i], h[i + 1]);
        const float north = units_between(h[i], h[i - w]), south = units_between(h[i], h[i + w]);
        const float corner =
            max_f(max_f(units_between(h[i], h[i - w - 1]), units_between(h[i], h[i - w + 1])),
                  max_f(units_between(h[i], h[i + w - 1]), units_between(h[i], h[i + w + 1])));
        const float drop =
            clamp_f(max_f(max_f(max_f(west, east), max_f(north, south)), corner * SQRT_HALF_F), 0,
                    1.2F * UNITS_PER_CELL);
        /* Each part is gentle at the finest scale, or fans would grow a chequerboard. */
        const uint32_t near = brush(h, i, w);
        const float hollow =
            (0.7F * units_between(ring(h, i, w), near) + 0.6F * units_between(near, 16 * h[i])) /
            16;
        const float free = (float)give[i] * (1.0F / 255), hard = (float)hardness[i] * (1.0F / 255);

        const float root = sqrtf((float)(int32_t)(brush(wetted, i, w) >> 4));
        const float power = cutting * clamp_f(root - SHEET_ROOT, 0, RIVER_ROOT) *
                            min_f(drop * (4 / UNITS_PER_CELL), 1);
        const float cover = (float)(int32_t)loose[i];
        const float bare = drop * min_f(power * (1.15F - hard), DEEPEST);
        const float cut = max_f(bare, min_f(drop * min_f(power, DEEPEST), cover)) * free;

        const int32_t offered = (int32_t)brush(dropped, i, w);
        const float room = clamp_f(THICKEST * UNITS_PER_CELL + (hollow > 0 ? 0.5F : 1) * hollow, 0,
                                   UNITS_PER_CELL) *
                           free;
        const int32_t refused = (int32_t)max_f((float)offered - room, 0) / GRAIN_UNITS;
        const int32_t grains = give[i] ? refused + (int32_t)cut / GRAIN_UNITS : 0;
        const int32_t change = give[i] ? offered - grains * GRAIN_UNITS : 0;
        const int32_t covered = (int32_t)loose[i] + change;
        next[i] = h[i] + (uint32_t)change;
        loose[i] = (uint32_t)(covered > 0 ? covered : 0);
        taken[i] = (uint32_t)grains;
        sunk[i] = give[i] ? 0 : (uint32_t)offered;
    }
}

/* Returns the units that were lost in the window. */
static int64_t shape_line(const ErodeState *state, CoreBox box, int64_t y, float cutting) {
    const CoreBox window = state->window;
    int64_t lost = 0;
    for (int64_t x = box.left; x < box.left + box.width; x += STRIP_WIDTH) {
        uint32_t taken[STRIP_WIDTH], sunk[STRIP_WIDTH];
        const int64_t count = min_i64(STRIP_WIDTH, box.left + box.width - x);
        shape_row(state, y * state->frame.width + x, count, INCISION * cutting, taken, sunk);
        erode_wash(state, x, y, count, taken);
        const int64_t end = min_i64(count, window.left + window.width - x);
        if (erode_in_window(state, window.left, y))
            for (int64_t i = max_i64(window.left - x, 0); i < end; i++)
                lost += sunk[i];
    }
    return lost;
}

void erode_shape_bed(ErodeState *state, CoreBox box, float cutting) {
    int64_t lost = 0;
    PARALLEL_FOR_WITH(plot_row, 0, state->plot_rows, box.width * box.height, reduction(+ : lost)) {
        const int64_t top = 2 * plot_row - (state->frame.row & 1);
        for (int64_t y = max_i64(top, box.top); y < min_i64(top + 2, box.top + box.height); y++)
            lost += shape_line(state, box, y, cutting);
    }
    state->washed_units += lost;
    uint32_t *const old = state->height;
    state->height = state->spare;
    state->spare = old;
}
