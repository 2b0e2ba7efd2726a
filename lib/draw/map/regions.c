#include "draw/map/regions.h"

#include <stdlib.h>

#include "base/hash.h"
#include "field/fractal.h"

/* Costs of a pixel. Water is quick, so its regions are large and take few of the ids. */
#define SEA_COST 0.45F
#define SLOPE_COST 5.0F
#define ROUGHNESS 0.85F /* in powers of two: it keeps borders off the grid's directions */
#define SHORE_COST_SPACINGS 0.5F
enum { COST_UNITS = 64, CANDIDATES = 24 };

typedef struct {
    const MapRaster *patch;
    int64_t *reached; /* the cost from a seed, times 256, plus that seed's id */
    int32_t *costs, shore_cost;
} Growth;

static bool is_sea(const MapRaster *patch, int64_t pixel) {
    return patch->sea[pixel] > 127;
}

static void find_costs(Growth *growth, double spacing, uint32_t seed) {
    const MapRaster *patch = growth->patch;
    const Fractal rough = fractal_make(&patch->frame, spacing, 5, 0.7, seed);
    for (int64_t y = 0, pixel = 0; y < patch->frame.height; y++)
        for (int64_t x = 0; x < patch->frame.width; x++, pixel++) {
            const float slope = rise_length(rise_at(&patch->frame, patch->height, x, y)) /
                                (float)patch->frame.cell_m;
            const float cost = is_sea(patch, pixel) ? SEA_COST : 1 + SLOPE_COST * min_f(slope, 1);
            const float noise = fractal_at(&rough, (double)x, (double)y);
            growth->costs[pixel] = 1 + (int32_t)(COST_UNITS * cost * fast_exp2(ROUGHNESS * noise));
        }
    growth->shore_cost = (int32_t)(2 * COST_UNITS * SHORE_COST_SPACINGS * spacing);
}

/* Each seed is the best of a few by chance (Mitchell 1991), and land counts as further away. */
static int sow(Growth *growth, int wanted, uint32_t seed) {
    const Frame *frame = &growth->patch->frame;
    int64_t seeds[REGIONS_MAX];
    int count = 0;
    for (int turn = 0; turn < wanted; turn++) {
        int64_t best = 0;
        for (int k = 0; k < CANDIDATES; k++) {
            const int64_t pixel = hash_at(seed, turn, k) % frame_cells(frame);
            int64_t least = INT32_MAX;
            for (int i = 0; i < count; i++) {
                const int64_t across = llabs(pixel % frame->width - seeds[i] % frame->width);
                const int64_t east = frame->wrap ? min_i64(across, frame->width - across) : across;
                const int64_t south = pixel / frame->width - seeds[i] / frame->width;
                least = min_i64(least, east * east + south * south);
            }
            least *= is_sea(growth->patch, pixel) ? 1 : 5;
            if (least > best) {
                best = least;
                seeds[count] = pixel;
            }
        }
        if (best > 0) {
            growth->reached[seeds[count]] = count + 1;
            count++;
        }
    }
    return count;
}

/* One pass over the picture, forward for a `way` of 1 and backward for -1. */
static bool sweep(Growth *growth, int64_t way) {
    static const int64_t BEHIND[][3] = {{-1, 0, 10}, {-1, -1, 14}, {0, -1, 10}, {1, -1, 14}};
    const MapRaster *patch = growth->patch;
    const int64_t count = frame_cells(&patch->frame), width = patch->frame.width;
    bool changed = false;
    for (int64_t pixel = way > 0 ? 0 : count - 1; pixel >= 0 && pixel < count; pixel += way)
        for (int k = 0; k < COUNT_OF(BEHIND); k++) {
            const int64_t x = pixel % width + way * BEHIND[k][0];
            const int64_t y = pixel / width + way * BEHIND[k][1];
            const int64_t from = patch_pixel(patch, (Vec2){(double)x, (double)y});
            if (from < 0)
                continue;
            const int64_t cost =
                BEHIND[k][2] * (growth->costs[pixel] + growth->costs[from]) +
                (is_sea(patch, pixel) != is_sea(patch, from) ? 10 * growth->shore_cost : 0);
            if (growth->reached[from] + 256 * cost < growth->reached[pixel]) {
                growth->reached[pixel] = growth->reached[from] + 256 * cost;
                changed = true;
            }
        }
    return changed;
}

Status regions_make(const MapRaster *patch, int wanted, uint32_t seed, uint8_t *ids, int *count) {
    const int64_t pixels = frame_cells(&patch->frame);
    Pool pool = {0};
    Growth growth = {.patch = patch,
                     .reached = POOL_ARRAY(&pool, int64_t, pixels),
                     .costs = POOL_ARRAY(&pool, int32_t, pixels)};
    const Status status = pool_status(&pool);
    if (!status.failed) {
        for (int64_t i = 0; i < pixels; i++)
            growth.reached[i] = INT64_MAX / 2;
        find_costs(&growth, sqrt((double)pixels / wanted), hash_mix(seed));
        *count = sow(&growth, wanted, seed);
        for (bool changed = true; changed;) {
            changed = sweep(&growth, 1);
            changed |= sweep(&growth, -1);
        }
        for (int64_t i = 0; i < pixels; i++)
            ids[i] = (uint8_t)(growth.reached[i] % 256);
    }
    pool_free(&pool);
    return status;
}
