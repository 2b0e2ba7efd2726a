/* Erosion's input, wherever its margin reaches. */
#include "base/parallel.h"
#include "tile/erode/state.h"

#define HIGHEST_M 1e9F /* a greater height counts as a hole */

enum { USUAL_HARDNESS = 160 };

/* Outside the input the ground is turned half round about its edge, so that slopes run on and
 * water leaves. */
typedef struct {
    int64_t index, edge;
} Fold;

static Fold fold_of(int64_t index, int64_t count, bool wraps) {
    if (wraps || (index >= 0 && index < count))
        return (Fold){wrap_i64(index, count), wrap_i64(index, count)};
    const int64_t edge = clamp_i64(index, 0, count - 1);
    return (Fold){clamp_i64(2 * edge - index, 0, count - 1), edge};
}

static float height_along(const float *row, Fold x) {
    return x.index == x.edge ? row[x.index] : 2 * row[x.edge] - row[x.index];
}

void erode_read_heights(const ErodeState *state, int64_t x, int64_t y, int64_t count,
                        float *heights_m) {
    const ErodeInput *input = state->input;
    const Frame *frame = input->frame;
    const int64_t left = x + input->window.left - state->window.left;
    const Fold down = fold_of(y + input->window.top - state->window.top, frame->height, false);
    const float *row = input->height_m + down.index * frame->width;
    const float *edge = input->height_m + down.edge * frame->width;
    if (row == edge && left >= 0 && left + count <= frame->width) {
        memcpy(heights_m, row + left, (size_t)count * sizeof *heights_m);
        return;
    }
    for (int64_t i = 0; i < count; i++) {
        const Fold at = fold_of(left + i, frame->width, frame_wraps(frame));
        heights_m[i] = row == edge ? height_along(row, at)
                                   : 2 * height_along(edge, at) - height_along(row, at);
    }
}

void erode_read_layer(const ErodeState *state, const void *layer, size_t size, int64_t x, int64_t y,
                      int64_t count, void *values) {
    const ErodeInput *input = state->input;
    const Frame *frame = input->frame;
    if (!layer) {
        memset(values, 0, (size_t)count * size);
        return;
    }
    const int64_t left = x + input->window.left - state->window.left;
    const int64_t row =
        fold_of(y + input->window.top - state->window.top, frame->height, false).index;
    for (int64_t i = 0, run; i < count; i += run) {
        const Fold at = fold_of(left + i, frame->width, frame_wraps(frame));
        run = at.index == at.edge ? min_i64(count - i, frame->width - at.index) : 1;
        run = left + i < 0 && !frame_wraps(frame) ? 1 : run;
        memcpy((char *)values + (size_t)i * size,
               (const char *)layer + (size_t)(row * frame->width + at.index) * size,
               (size_t)run * size);
    }
}

SIMD_KERNEL(load_strip, (const ErodeState *state, int64_t x, int64_t y, int64_t count),
            (state, x, y, count)) {
    const ErodeInput *input = state->input;
    const int64_t first = y * state->frame.width + x;
    uint8_t calm[STRIP_WIDTH], land[STRIP_WIDTH], *give = state->give + first;
    float water_m[STRIP_WIDTH], rows[3][STRIP_WIDTH + 2], *bed_m = state->bed_m + first;
    erode_read_layer(state, input->calm, 1, x, y, count, calm);
    erode_read_layer(state, input->land, 1, x, y, count, land);
    erode_read_layer(state, input->water_m, sizeof *water_m, x, y, count, water_m);
    erode_read_layer(state, input->hardness, 1, x, y, count, state->hardness + first);
    if (!input->hardness)
        memset(state->hardness + first, USUAL_HARDNESS, (size_t)count);
    for (int k = 0; k < 3; k++)
        erode_read_heights(state, x - 1, y + k - 1, count + 2, rows[k]);
    const int all_land = !input->land;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        float around = 0;
        UNROLLED
        for (int k = 0; k < 3; k++)
            around += fabsf(rows[k][i]) + fabsf(rows[k][i + 1]) + fabsf(rows[k][i + 2]);
        const int free = (around < HIGHEST_M) & !(water_m[i] > 0) & (all_land | (land[i] != 0));
        give[i] = (uint8_t)(free * (255 - calm[i]));
        bed_m[i] = fabsf(rows[1][i + 1]) < HIGHEST_M ? rows[1][i + 1] : NAN;
    }
}

void erode_load(const ErodeState *state) {
    const Frame *frame = &state->frame;
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0; x < frame->width; x += STRIP_WIDTH)
            load_strip(state, x, y, min_i64(STRIP_WIDTH, frame->width - x));
}
