/* A blockout's walls, slumped to slopes that rivers can cut into. */
#include "base/hash.h"
#include "base/parallel.h"
#include "field/fractal.h"
#include "grid/cells.h"
#include "world/dissect/stage.h"
#include "world/solver/law.h"

#define RAMP_SLOPE 0.45 /* at full erosion; with little, twice that */

/* In widths of a mass, at full erosion. */
#define BEND_WAVELENGTH 1.5
#define BEND_REACH 0.08
#define SOFTENING 0.06

enum { NOISE_EAST = 0x51c0, NOISE_SOUTH, OCTAVES = 3, SWEEPS = 4 };

/* Lowers the land until it nowhere climbs by more than `rise` in a cell. */
static void limit_rise(const Stage *stage, float rise, float *height) {
    const Frame *frame = &stage->frame;
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int64_t row = 0; row < frame->height; row++)
            for (int64_t column = 0; column < frame->width; column++) {
                const int64_t x = sweep & 1 ? frame->width - 1 - column : column,
                              y = sweep & 2 ? frame->height - 1 - row : row;
                const int64_t cell = y * frame->width + x;
                float z[NEIGHBOURS];
                for (int k = 0; k < NEIGHBOURS; k++) {
                    const int64_t beside =
                        frame_cell(frame, x + neighbour_east(k), y + neighbour_south(k));
                    z[k] = beside >= 0 && stage->land[beside] ? height[beside] : WALL_HEIGHT;
                }
                if (stage->land[cell] && height[cell] > lowest_of(z) + rise)
                    height[cell] = min_f(height[cell], eikonal_height(z, rise));
            }
}

/* Half way between cutting a wall back and banking it up lies a ramp of half the slope, with the
 * wall's own volume. */
static Status ramp_walls(Stage *stage, double slope) {
    const int64_t cells = frame_cells(&stage->frame);
    float *planes[2] = {stage->shape_m, stage_field(stage)};
    TRY(pool_status(&stage->pool));
    for (int64_t i = 0; i < cells; i++)
        planes[1][i] = -planes[0][i];
    PARALLEL_JOBS(cells)
    for (int k = 0; k < 2; k++)
        limit_rise(stage, (float)(2 * slope * stage->frame.cell_m), planes[k]);
    for (int64_t i = 0; i < cells; i++)
        planes[0][i] = (planes[0][i] - planes[1][i]) / 2;
    pool_drop(&stage->pool, planes[1]);
    return OK;
}

/* A ruled edge would give a comb of equal gullies. Its bays gather water, and grow. */
static Status bend(const DissectOptions *options, double reach_m, Stage *stage) {
    const Frame *frame = &stage->frame;
    float *east = stage_field(stage), *south = stage_field(stage);
    TRY(pool_status(&stage->pool));
    const double wavelength = BEND_WAVELENGTH * options->mass_m / frame->cell_m;
    const uint64_t seed = (uint64_t)options->seed;
    const Fractal noises[2] = {
        fractal_make(frame, wavelength, OCTAVES, 0.5, hash_stream(seed, NOISE_EAST)),
        fractal_make(frame, wavelength, OCTAVES, 0.5, hash_stream(seed, NOISE_SOUTH))};
    const float reach = (float)(reach_m / frame->cell_m);
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame)) {
        const int64_t row = y * frame->width;
        fractal_add_row(&noises[0], 0.5, (double)y + 0.5, 1, frame->width, reach, east + row);
        fractal_add_row(&noises[1], 0.5, (double)y + 0.5, 1, frame->width, reach, south + row);
        for (int64_t x = 0, i = row; x < frame->width; x++, i++) {
            const Sample there =
                sample_valleys(frame, stage->shape_m, (double)x + east[i], (double)y + south[i]);
            east[i] = max_f(there.value, stage->shape_m[i] / 2); /* it may have been the sea */
        }
    }
    memory_copy(stage->shape_m, east, frame_cells(frame) * (int64_t)sizeof *east);
    pool_drop(&stage->pool, east);
    pool_drop(&stage->pool, south);
    return OK;
}

Status stage_slump(const DissectOptions *options, Stage *stage) {
    const double erosion = options->erosion, reach_m = erosion * erosion * options->mass_m;
    TRY(ramp_walls(stage, RAMP_SLOPE * (2 - erosion)));
    TRY(bend(options, BEND_REACH * reach_m, stage));
    return blur_on_land(&stage->frame, stage->land, SOFTENING * reach_m, stage->shape_m);
}
