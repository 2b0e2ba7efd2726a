/* Erosion's input, wherever its margin reaches. */
#include "base/parallel.h"
#include "tile/erode/state.h"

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

void erode_read_heights(const ErodeState *state, const ErodeInput *input, int64_t x, int64_t y,
                        int32_t count, float *heights_m) {
    const Frame *frame = input->frame;
    const int64_t left = x + input->window.left - state->window.left;
    const Fold down = fold_of(y + input->window.top - state->window.top, frame->height, false);
    const float *row = input->height_m + down.index * frame->width;
    const float *edge = input->height_m + down.edge * frame->width;
    if (row == edge && left >= 0 && left + count <= frame->width) {
        memcpy(heights_m, row + left, (size_t)count * sizeof *heights_m);
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        const Fold at = fold_of(left + i, frame->width, frame_wraps(frame));
        heights_m[i] = row == edge ? height_along(row, at)
                                   : 2 * height_along(edge, at) - height_along(row, at);
    }
}

SIMD_KERNEL(read_mask_run,
            (const ErodeState *state, const ErodeInput *input, int64_t from, int64_t count,
             int64_t to),
            (state, input, from, count, to)) {
    const uint8_t *calm = input->calm, *land = input->land, *hard = input->hardness;
    const float *water_m = input->water_m;
    uint8_t *give = state->give + to, *hardness = state->hardness + to;
    for (int64_t i = 0; i < count; i++)
        give[i] = (uint8_t)(calm ? 255 - calm[from + i] : 255);
    for (int64_t i = 0; land && i < count; i++)
        give[i] = land[from + i] ? give[i] : 0;
    for (int64_t i = 0; water_m && i < count; i++)
        give[i] = water_m[from + i] > 0 ? 0 : give[i];
    for (int64_t i = 0; i < count; i++)
        hardness[i] = hard ? hard[from + i] : USUAL_HARDNESS;
}

void erode_read_masks(const ErodeState *state, const ErodeInput *input) {
    const Frame *frame = input->frame;
    const int64_t dx = input->window.left - state->window.left;
    const int64_t dy = input->window.top - state->window.top, width = state->frame.width;
    PARALLEL_FOR(y, 0, state->frame.height, frame_cells(&state->frame)) {
        const int64_t start = fold_of(y + dy, frame->height, false).index * frame->width;
        for (int64_t x = 0, run; x < width; x += run) {
            const Fold at = fold_of(x + dx, frame->width, frame_wraps(frame));
            run = at.index == x + dx ? min_i64(width - x, frame->width - at.index) : 1;
            read_mask_run(state, input, start + at.index, run, y * width + x);
        }
    }
}
