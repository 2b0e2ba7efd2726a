#include "support/terrain.h"

static Pool scratch;

void *scratch_take(int64_t count, size_t size) {
    void *array = pool_take(&scratch, count, size);
    assert_non_null(array);
    return array;
}

int scratch_free(void **state) {
    pool_free(&scratch);
    return 0;
}

Terrain terrain_sea(int64_t width, int64_t height, double cell_m, bool wrap) {
    const int64_t cells = width * height;
    return (Terrain){.frame = frame_of_world(width, height, cell_m, wrap),
                     .cells = cells,
                     .land = SCRATCH(uint8_t, cells),
                     .uplift_mm_yr = SCRATCH(float, cells),
                     .height_m = SCRATCH(float, cells)};
}

void terrain_add_box(Terrain *terrain, int64_t column, int64_t row, int64_t width, int64_t height,
                     float uplift_mm_yr) {
    for (int64_t y = row; y < row + height; y++)
        for (int64_t x = column; x < column + width; x++) {
            terrain->land[y * terrain->frame.width + x] = 1;
            terrain->uplift_mm_yr[y * terrain->frame.width + x] = uplift_mm_yr;
        }
}

void terrain_add_disc(Terrain *terrain, double column, double row, double radius,
                      float uplift_mm_yr) {
    const Frame *frame = &terrain->frame;
    for (int64_t y = 0; y < frame->height; y++)
        for (int64_t x = 0; x < frame->width; x++) {
            const double east = frame->wrap ? remainder(x - column, frame->width) : x - column;
            if (hypot(east, y - row) < radius)
                terrain_add_box(terrain, x, y, 1, 1, uplift_mm_yr);
        }
}

Terrain terrain_land(int64_t width, int64_t height, double cell_m, bool wrap) {
    Terrain terrain = terrain_sea(width, height, cell_m, wrap);
    terrain_add_box(&terrain, 0, 0, width, height, 0);
    return terrain;
}

Terrain terrain_island(int64_t side, double cell_m, float uplift_mm_yr) {
    Terrain terrain = terrain_sea(side, side, cell_m, false);
    terrain_add_disc(&terrain, (side - 1) / 2.0, (side - 1) / 2.0, 0.45 * side, uplift_mm_yr);
    return terrain;
}

Terrain terrain_solve(Terrain terrain, SolveOptions options) {
    terrain.height_m = SCRATCH(float, terrain.cells);
    terrain.discharge_m3_yr = SCRATCH(float, terrain.cells);
    const SolveData data = {.frame = &terrain.frame,
                            .land = terrain.land,
                            .uplift_mm_yr = terrain.uplift_mm_yr,
                            .erodibility = terrain.erodibility,
                            .rain_m_yr = terrain.rain_m_yr,
                            .start_height_m = terrain.start_height_m,
                            .height_m = terrain.height_m,
                            .discharge_m3_yr = terrain.discharge_m3_yr};
    SolveReport report;
    assert_succeeds((options.method == METHOD_STEADY ? solve_steady
                                                     : solve_transient)(&options, &data, &report));
    return terrain;
}

SolveOptions options_plain(void) {
    SolveOptions options = SOLVE_DEFAULTS;
    options.plain = true;
    return options;
}

SolveOptions options_in_time(SolveOptions options, double time_step_yr, double duration_yr) {
    options.method = METHOD_TRANSIENT;
    options.time_step_yr = time_step_yr;
    options.duration_yr = duration_yr;
    return options;
}
