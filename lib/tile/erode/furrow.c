/* Gullies for a heightmap that did not come through tile. It is averaged to a coarse grid, and the
 * gullies and fans that tile would give that are laid on it, wherever it is smooth. */
#include "base/parallel.h"
#include "tile/detail/detail.h"
#include "tile/erode/state.h"
#include "tile/refine/window.h"

#define SPACING_CELLS 48.0
#define HOLE_M 1e6F

enum { COARSE = 7, TAPS = COARSE + 1, JUDGING_STEP = 2 };

/* A map of under one coarse cell gets no gullies. */
static bool find_lattice(const Frame *frame, Frame *lattice) {
    return !window_lattice(frame, COARSE * frame->cell_m, lattice).failed;
}

static int64_t halo_cells(const Frame *lattice, const Frame *frame) {
    return detail_halo(lattice, frame->cell_m, SPACING_CELLS * frame->cell_m) +
           plane_blur_reach(JUDGING_STEP);
}

int64_t furrow_reach(const Frame *frame) {
    Frame lattice;
    if (!find_lattice(frame, &lattice))
        return 0;
    return (int64_t)ceil((double)(halo_cells(&lattice, frame) + 2) * lattice.cell_m /
                         frame->cell_m) +
           TAPS;
}

static float tap_weight(int tap, float fraction) {
    return (tap == 0 ? 1 - fraction : tap == COARSE ? fraction : 1) / COARSE;
}

/* Ground that has relief of its own, or a wall, is far from a plane for its slope. */
static void average_cell(const ErodeState *state, Position column, Position row, float *height_m,
                         float *bends_m, float *falls_m) {
    float z[TAPS][TAPS], mean_m = 0, bend_m = 0, fall_m = 0;
    for (int y = 0; y < TAPS; y++)
        erode_read_heights(state, column.index - COARSE / 2, row.index - COARSE / 2 + y, TAPS,
                           z[y]);
    for (int y = 0; y < TAPS; y++)
        for (int x = 0; x < TAPS; x++)
            mean_m +=
                tap_weight(y, row.fraction) * tap_weight(x, column.fraction) * (z[y][x] - z[0][0]);
    for (int k = 0; k < TAPS; k++)
        for (int mid = COARSE / 2; mid <= TAPS / 2; mid++) {
            const int from = mid - COARSE / 2, to = mid + COARSE / 2;
            bend_m += fabsf(z[k][from] + z[k][to] - 2 * z[k][mid]) +
                      fabsf(z[from][k] + z[to][k] - 2 * z[mid][k]);
            fall_m += fabsf(z[k][from] - z[k][to]) + fabsf(z[from][k] - z[to][k]);
        }
    const bool whole = fabsf(z[0][0] + mean_m) < HOLE_M && bend_m + fall_m < 1e30F;
    *height_m = whole ? z[0][0] + mean_m : 0;
    *bends_m = whole ? bend_m : HOLE_M;
    *falls_m = whole ? fall_m : 0;
}

static Status make_layer(Grid *grid, PatchSource source, float **values) {
    Layer model;
    TRY(layer_describe(&model, patch_source_name((int)source), LAYER_F32, "1"));
    void *data = NULL;
    const Status status = grid_make(grid, &model, &data);
    *values = data;
    return status;
}

static Status furrow(const ErodeState *state, const Frame *lattice, Grid *coarse, Detail *detail) {
    const Frame *frame = &state->frame;
    const CoreBox box = window_source_box(lattice, frame, halo_cells(lattice, frame));
    coarse->frame = core_frame_unwrapped(lattice, box);
    float *height_m, *protect, *erodibility;
    TRY(make_layer(coarse, FROM_HEIGHT, &height_m));
    TRY(make_layer(coarse, FROM_PROTECT, &protect));
    TRY(make_layer(coarse, FROM_ERODIBILITY, &erodibility));
    const Plane plane = {box.width, box.height,
                         POOL_ARRAY(&coarse->pool, float, box.width *box.height)};
    TRY(pool_status(&coarse->pool));
    float *bends_m = protect, *falls_m = erodibility;
    PARALLEL_FOR(y, 0, box.height, frame_cells(frame))
        for (int64_t x = 0, i = y * box.width; x < box.width; x++, i++)
            average_cell(state, window_source_column(frame, &coarse->frame, x),
                         window_source_row(frame, &coarse->frame, y), &height_m[i], &bends_m[i],
                         &falls_m[i]);
    plane_blur(&plane, bends_m, JUDGING_STEP);
    plane_blur(&plane, falls_m, JUDGING_STEP);
    for (int64_t i = 0; i < box.width * box.height; i++) {
        protect[i] =
            ease_between(0.1F, 0.25F, bends_m[i] / (falls_m[i] + 4 * (float)frame->cell_m));
        erodibility[i] = 1;
    }
    const ClassSurface gullied = {0.5F, 0.75F, 0, 0, 0};
    const DetailOptions options = {state->options->seed, state->options->gullies,
                                   .gully_m = SPACING_CELLS * frame->cell_m, .classes = &gullied};
    float *added_m = state->spare[0];
    TRY(detail_find(coarse, &options, frame, detail));
    TRY(relief_draw(&detail->relief, &(ReliefLayers){frame, .added_m = added_m}));
    PARALLEL_CELLS(frame_cells(frame))
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        const float change_m = added_m[i] * (float)state->give[i] / 255;
        state->bed_m[i] += min_f(change_m, 0);
        state->loose_m[i] = max_f(change_m, 0);
    }
    return OK;
}

Status erode_furrow(const ErodeState *state) {
    Frame lattice;
    if (!find_lattice(&state->frame, &lattice))
        return OK;
    Pool pool = {0};
    Grid *coarse = POOL_ARRAY(&pool, Grid, 1);
    TRY(pool_status(&pool));
    Detail detail = {0};
    const Status status = furrow(state, &lattice, coarse, &detail);
    detail_free(&detail);
    grid_free(coarse);
    pool_free(&pool);
    return status;
}
