/* Thermal weathering. What one cell of a pair loses the other gains, in whole units. */
#include "base/parallel.h"
#include "tile/erode/state.h"

/* Shares of a height difference that move in a sweep. Their sum is under a quarter, to be stable.
 */
#define SLIDING 0.11F
#define CREEP 0.07F
#define FALLING 0.06F
/* Above the angle of repose, the slope at which rock stands: when soft, and more when hardest. */
#define SOFT_STANDS 0.45F
#define HARD_STANDS 5.0F

enum { BAND_ROWS = 48, RUN = 512, PADDED = RUN + 2 };

typedef struct {
    const uint32_t *height, *loose;
    uint32_t *next_height, *next_loose;
    int east[2], south[2]; /* to two neighbours; the other two are opposite */
    float distance;        /* to each, in units */
} Sweep;

/* One row of cells, and what passes between each and its two neighbours. */
typedef struct {
    float free[PADDED];
    float slides[PADDED], stands[PADDED]; /* the most that can slide; the drop that rock bears */
    int32_t gained[2][PADDED];
    int32_t broken[2][PADDED]; /* the part of that which was rock */
} Row;

SIMD_KERNEL(read_row,
            (const ErodeState *state, const Sweep *s, float repose, int64_t first, int32_t count,
             Row *row),
            (state, s, repose, first, count, row)) {
    const uint8_t *give = state->give + first, *hardness = state->hardness + first;
    const uint32_t *loose = s->loose + first;
    const float soft = repose + SOFT_STANDS * s->distance;
    const float hard = HARD_STANDS * s->distance / (255 * 255);
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        row->free[i] = (float)give[i] * (1.0F / 255);
        row->slides[i] = 0.24F * (float)(int32_t)loose[i];
        row->stands[i] = soft + hard * (float)hardness[i] * (float)hardness[i];
    }
}

SIMD_KERNEL(exchange,
            (const uint32_t *own, const uint32_t *other, Row *a, const Row *b, int pair, int east,
             int32_t count, float repose),
            (own, other, a, b, pair, east, count, repose)) {
    const int64_t from = east > 0 ? 0 : 1, to = count + (east < 0 ? 2 : 1);
    SIMD_LOOP
    for (int64_t i = from; i < to; i++) {
        const float rise = units_between(other[i + east], own[i]);
        const float drop = min_f(fabsf(rise), 64 * UNITS_PER_CELL);
        const float own_slides = a->slides[i], other_slides = b->slides[i + east];
        const float own_stands = a->stands[i], other_stands = b->stands[i + east];
        const float free = copysignf(min_f(a->free[i], b->free[i + east]), rise);
        const float slid = min_f(SLIDING * max_f(drop - repose, 0) + CREEP * drop,
                                 rise > 0 ? other_slides : own_slides);
        const float fell = FALLING * max_f(drop - (rise > 0 ? other_stands : own_stands), 0);
        a->broken[pair][i] = (int32_t)(fell * free);
        a->gained[pair][i] = (int32_t)(slid * free) + (int32_t)(fell * free);
    }
}

SIMD_INLINE int32_t positive(int32_t value) {
    return value > 0 ? value : 0;
}

/* All that arrives is loose, but rock that leaves takes nothing from the loose cover. */
SIMD_KERNEL(settle_row, (Sweep s, const Row *above, const Row *row, int64_t first, int32_t count),
            (s, above, row, first, count)) {
    const Row *a = s.south[0] ? above : row, *b = s.south[1] ? above : row;
    const int32_t *a_gained = a->gained[0] + 1 - s.east[0],
                  *a_broken = a->broken[0] + 1 - s.east[0];
    const int32_t *b_gained = b->gained[1] + 1 - s.east[1],
                  *b_broken = b->broken[1] + 1 - s.east[1];
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const int32_t change =
            row->gained[0][i + 1] + row->gained[1][i + 1] - a_gained[i] - b_gained[i];
        const int32_t rock = positive(-row->broken[0][i + 1]) + positive(-row->broken[1][i + 1]) +
                             positive(a_broken[i]) + positive(b_broken[i]);
        s.next_height[first + i] = s.height[first + i] + (uint32_t)change;
        s.next_loose[first + i] = s.loose[first + i] + (uint32_t)(change + rock);
    }
}

static void sweep_box(const ErodeState *state, const Sweep *s, float repose, CoreBox box) {
    const int64_t width = state->frame.width;
    const int32_t count = (int32_t)box.width;
    Row rows[3];
    read_row(state, s, repose, (box.top - 1) * width + box.left - 1, count + 2, &rows[0]);
    for (int64_t k = 0; k <= box.height; k++) {
        const int64_t first = (box.top - 1 + k) * width + box.left - 1;
        Row *row = &rows[k % 3], *below = &rows[(k + 1) % 3];
        read_row(state, s, repose, first + width, count + 2, below);
        for (int pair = 0; pair < 2; pair++)
            exchange(s->height + first, s->height + first + s->south[pair] * width, row,
                     s->south[pair] ? below : row, pair, s->east[pair], count, repose);
        if (k)
            settle_row(*s, &rows[(k - 1) % 3], row, first + 1, count);
    }
}

static void sweep(const ErodeState *state, const Sweep *s, CoreBox box) {
    const double angle = state->options->repose_deg * PI / 180;
    const float repose = (float)(portable_sin(angle) / portable_cos(angle)) * s->distance;
    const int64_t right = box.left + box.width, bottom = box.top + box.height;
    PARALLEL_JOBS(box.width * box.height)
    for (int64_t y = box.top; y < bottom; y += BAND_ROWS)
        for (int64_t x = box.left; x < right; x += RUN)
            sweep_box(state, s, repose,
                      (CoreBox){x, y, min_i64(RUN, right - x), min_i64(BAND_ROWS, bottom - y)});
}

/* Across the corners and then across the sides, so that cones are round. */
void erode_slide(ErodeState *state, CoreBox box) {
    const Sweep corners = {state->height,           state->loose, state->spare,
                           state->dropped,          {-1, 1},      {1, 1},
                           SQRT2_F * UNITS_PER_CELL};
    const Sweep sides = {state->spare, state->dropped, state->height, state->loose,
                         {1, 0},       {0, 1},         UNITS_PER_CELL};
    sweep(state, &corners, core_grown(box, 1));
    sweep(state, &sides, box);
}
