/* A blockout's walls, slumped to slopes that rivers can cut into. */
#include "base/hash.h"
#include "base/parallel.h"
#include "field/fractal.h"
#include "grid/cells.h"
#include "world/dissect/tier.h"
#include "world/solver/law.h"

#define RAMP_SLOPE 0.45 /* at full erosion; with little, twice that */

/* In widths of a mass, at full erosion. */
#define BEND_WAVELENGTH 1.5
#define BEND_REACH 0.08
#define SOFTENING 0.06

enum { NOISE_EAST = 0x51c0, NOISE_SOUTH, OCTAVES = 3, SWEEPS = 4 };

/* Lowers the land until it nowhere climbs by more than `rise` in a cell. */
static void limit_rise(const Tier *tier, float rise, float *height) {
    const Frame *frame = &tier->frame;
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
                    z[k] = beside >= 0 && tier->land[beside] ? height[beside] : WALL_HEIGHT;
                }
                if (tier->land[cell] && height[cell] > lowest_of(z) + rise)
                    height[cell] = min_f(height[cell], eikonal_height(z, rise));
            }
}

/* Half way between cutting a wall back and banking it up lies a ramp of half the slope, with the
 * wall's own volume. */
static Status ramp_walls(Tier *tier, double slope) {
    const int64_t cells = frame_cells(&tier->frame);
    float *planes[2] = {tier->shape_m, tier_field(tier)};
    TRY(pool_status(&tier->pool));
    for (int64_t i = 0; i < cells; i++)
        planes[1][i] = -planes[0][i];
    PARALLEL_JOBS(cells)
    for (int k = 0; k < 2; k++)
        limit_rise(tier, (float)(2 * slope * tier->frame.cell_m), planes[k]);
    for (int64_t i = 0; i < cells; i++)
        planes[0][i] = (planes[0][i] - planes[1][i]) / 2;
    pool_drop(&tier->pool, planes[1]);
    return OK;
}

/* A ruled edge would give a comb of equal gullies. Its bays gather water, and grow. */
static Status bend(const DissectOptions *options, double reach_m, Tier *tier) {
    const Frame *frame = &tier->frame;
    float *east = tier_field(tier), *south = tier_field(tier);
    TRY(pool_status(&tier->pool));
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
            const ValleySample there =
                sample_valleys(frame, tier->shape_m, (double)x + east[i], (double)y + south[i]);
            east[i] = max_f(there.value, tier->shape_m[i] / 2); /* it may have been the sea */
        }
    }
    memory_copy(tier->shape_m, east, frame_cells(frame) * (int64_t)sizeof *east);
    pool_drop(&tier->pool, east);
    pool_drop(&tier->pool, south);
    return OK;
}

Status tier_slump(const DissectOptions *options, Tier *tier) {
    const double erosion = options->erosion, reach_m = erosion * erosion * options->mass_m;
    TRY(ramp_walls(tier, RAMP_SLOPE * (2 - erosion)));
    TRY(bend(options, BEND_REACH * reach_m, tier));
    return blur_on_land(&tier->frame, tier->land, SOFTENING * reach_m, tier->shape_m);
}
