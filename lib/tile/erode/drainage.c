/* The area that drains through each sample, from a bounded distance upstream. Every sample leaps
 * to where its water is after 1, 2, 4 and more steps, so a long path takes few passes. */
#include "base/hash.h"
#include "base/parallel.h"
#include "tile/detail/relief.h"
#include "tile/erode/state.h"

#define INCISION 0.009F   /* in cells, for each root of a cell of catchment, on a slope of 1 */
#define RIVER_ROOT 40.0F  /* from a catchment with a larger root, water widens its bed instead */
#define LOOSE_ROOTS 3.0F  /* how much faster it cuts talus */
#define LONGEST_SHEET 128 /* the cells of an even slope that drain as a sheet, and cut no rill */

enum { STREAM_WAYS = 0xd7a10, LEAST_BAND_ROWS = 32 };

SIMD_INLINE float ground_m(const float *bed_m, const float *loose_m, int64_t i) {
    return bed_m[i] + loose_m[i];
}

/* Water takes one of the two neighbours that its true direction lies between, each as often as
 * makes that direction the mean. If that one is not lower, it takes the steepest. */
SIMD_KERNEL(route_strip, (const ErodeState *state, Strip strip, int64_t y, uint32_t row_seed),
            (state, strip, y, row_seed)) {
    const int32_t w = (int32_t)state->frame.width;
    const int64_t first = y * w + strip.left;
    const float *bed_m = state->bed_m + first, *loose_m = state->loose_m + first;
    int32_t *leap = (int32_t *)state->spare[0] + first;
    uint32_t *drained = (uint32_t *)state->spare[1] + first;
    SIMD_LOOP
    for (int32_t i = 0; i < strip.count; i++) {
        const float here = ground_m(bed_m, loose_m, i);
        const float east = tamed(ground_m(bed_m, loose_m, i - 1) - ground_m(bed_m, loose_m, i + 1));
        const float south =
            tamed(ground_m(bed_m, loose_m, i - w) - ground_m(bed_m, loose_m, i + w));
        const float chance = hash_unit(hash_along(row_seed, (int32_t)strip.column + i));
        const float least = chance * max_f(fabsf(east), fabsf(south));
        const int32_t wanted =
            (east > least) - (east < -least) + w * ((south > least) - (south < -least));
        int32_t best = 0;
        float most = 0;
        UNROLLED
        for (int k = 0; k < 8; k++) {
            const int way = k + (k > 3), offset = (way / 3 - 1) * w + way % 3 - 1;
            const float drop =
                (here - ground_m(bed_m, loose_m, i + offset)) * (way & 1 ? 1 : SQRT_HALF_F);
            const float pull = offset == wanted ? 3 * drop : drop;
            best = pull > most ? offset : best;
            most = pull > most ? pull : most;
        }
        leap[i] = best;
        drained[i] = 1;
    }
}

/* A leap of 0 is water that has stopped. */
SIMD_KERNEL(double_leaps, (const int32_t *leap, int32_t count, int32_t *next),
            (leap, count, next)) {
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const int32_t on = leap[i + leap[i]];
        next[i] = on ? leap[i] + on : 0;
    }
}

static void pass_down(const int32_t *leap, const uint32_t *drained, int64_t count, uint32_t *next) {
    for (int64_t i = 0; i < count; i++)
        next[i + leap[i]] += leap[i] ? drained[i] : 0;
}

const uint32_t *erode_drain(ErodeState *state, CoreBox box, int64_t path) {
    const Frame *frame = &state->frame;
    const int64_t width = frame->width, cells = box.width * box.height;
    const uint32_t seed = hash_stream((uint64_t)state->options->seed, STREAM_WAYS);
    CoreBox from = core_grown(box, path - 1);
    PARALLEL_FOR(y, from.top, from.top + from.height, cells)
        for (int64_t x = from.left; x < from.left + from.width;) {
            const Strip strip = strip_until(frame, x, from.left + from.width);
            route_strip(state, strip, y, hash_at(seed, 0, (int32_t)(frame->row + y)));
            x += strip.count;
        }
    int32_t *leap = state->spare[0];
    uint32_t *drained = state->spare[1], *next = state->spare[2];
    for (int64_t length = 1; length < path; length *= 2) {
        const CoreBox to = core_grown(from, -length);
        PARALLEL_FOR(y, to.top, to.top + to.height, cells)
            memcpy(next + y * width + to.left, drained + y * width + to.left,
                   (size_t)to.width * sizeof *next);
        /* Bands that are not neighbours add to no sample in common. */
        const int64_t rows = max_i64(2 * length, LEAST_BAND_ROWS), bottom = from.top + from.height;
        for (int64_t odd = 0; odd < 2; odd++) {
            PARALLEL_JOBS(cells)
            for (int64_t top = from.top + odd * rows; top < bottom; top += 2 * rows)
                for (int64_t y = top; y < min_i64(top + rows, bottom); y++) {
                    const int64_t first = y * width + from.left;
                    pass_down(leap + first, drained + first, from.width, next + first);
                }
        }
        int32_t *const doubled = (int32_t *)drained;
        PARALLEL_FOR(y, to.top, to.top + (2 * length < path ? to.height : 0), cells)
            double_leaps(leap + y * width + to.left, (int32_t)to.width,
                         doubled + y * width + to.left);
        drained = next;
        next = (uint32_t *)leap;
        leap = doubled;
        from = to;
    }
    state->spare[0] = leap;
    state->spare[1] = drained;
    state->spare[2] = next;
    return drained;
}

SIMD_KERNEL(measure_rills,
            (const ErodeState *state, const uint32_t *drained, int64_t first, int64_t count,
             float sheet_root, float power),
            (state, drained, first, count, sheet_root, power)) {
    const int64_t w = state->frame.width;
    const float *bed_m = state->bed_m + first, *loose_m = state->loose_m + first;
    const uint8_t *hardness = state->hardness + first;
    const float cell_m = (float)state->frame.cell_m;
    float *depth_m = (float *)state->spare[0] + first;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float east = ground_m(bed_m, loose_m, i - 1) - ground_m(bed_m, loose_m, i + 1);
        const float south = ground_m(bed_m, loose_m, i - w) - ground_m(bed_m, loose_m, i + w);
        const float drop_m = min_f(tamed(0.5F * sqrtf(east * east + south * south)), 0.6F * cell_m);
        const float drained_root = sqrtf((float)(int32_t)drained[first + i]);
        const float root = clamp_f(drained_root - sheet_root, 0, RIVER_ROOT);
        const float soft = 1.3F - (float)hardness[i] * (1.0F / 255);
        /* Even a little water streaks talus. */
        const float streak =
            LOOSE_ROOTS * min_f(loose_m[i] / cell_m, 1) * min_f(drained_root, sheet_root);
        depth_m[i] = power * (root * soft + streak) * drop_m;
    }
}

SIMD_KERNEL(cut_row, (const ErodeState *state, int64_t first, int64_t count),
            (state, first, count)) {
    const int64_t w = state->frame.width;
    const float *d = (const float *)state->spare[0] + first;
    const uint8_t *give = state->give + first;
    float *bed_m = state->bed_m + first, *loose_m = state->loose_m + first;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float cut_m = (4 * d[i] + 2 * ((d[i - 1] + d[i + 1]) + (d[i - w] + d[i + w])) +
                             ((d[i - w - 1] + d[i - w + 1]) + (d[i + w - 1] + d[i + w + 1]))) *
                            (float)give[i] * (1.0F / (8 * 255));
        bed_m[i] -= max_f(cut_m - loose_m[i], 0);
        loose_m[i] = max_f(loose_m[i] - cut_m, 0);
    }
}

void erode_cut_rills(const ErodeState *state, CoreBox box, const uint32_t *drained, int64_t path) {
    const int64_t width = state->frame.width;
    const ErodeOptions *options = state->options;
    const float power =
        INCISION * (float)(options->strength * sqrt((double)options->rounds / ERODE_USUAL_ROUNDS));
    const CoreBox around = core_grown(box, 1);
    PARALLEL_FOR(y, around.top, around.top + around.height, box.width * box.height)
        measure_rills(state, drained, y * width + around.left, around.width,
                      sqrtf((float)min_i64(path, LONGEST_SHEET)), power);
    PARALLEL_FOR(y, box.top, box.top + box.height, box.width * box.height)
        cut_row(state, y * width + box.left, box.width);
}

SIMD_KERNEL(flow_strip,
            (const uint32_t *drained, int64_t w, const uint8_t *inflow, int64_t count,
             float cell_m2, float *flow_m2),
            (drained, w, inflow, count, cell_m2, flow_m2)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const uint32_t sum =
            4 * drained[i] + drained[i - 1] + drained[i + 1] + drained[i - w] + drained[i + w];
        const float stream_m2 = inflow[i] ? fast_exp2((float)inflow[i] / INFLOW_STEPS) : 0;
        flow_m2[i] = max_f(cell_m2 / 8 * (float)(int32_t)sum, stream_m2);
    }
}

void erode_write_flow(const ErodeState *state, const uint32_t *drained, float *flow_m2) {
    const CoreBox box = state->window;
    const int64_t width = state->frame.width;
    PARALLEL_FOR(y, 0, box.height, box.width * box.height)
        for (int64_t x = 0; x < box.width; x += STRIP_WIDTH) {
            const int64_t count = min_i64(STRIP_WIDTH, box.width - x);
            uint8_t inflow[STRIP_WIDTH];
            erode_read_layer(state, state->input->inflow, 1, box.left + x, box.top + y, count,
                             inflow);
            flow_strip(drained + (box.top + y) * width + box.left + x, width, inflow, count,
                       (float)(state->frame.cell_m * state->frame.cell_m),
                       flow_m2 + y * box.width + x);
        }
}
