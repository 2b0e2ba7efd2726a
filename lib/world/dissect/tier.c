/* From one tier to the next. */
#include "world/dissect/tier.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "field/blur.h"
#include "field/noise.h"
#include "field/regrid.h"
#include "grid/cells.h"

/* Each tier bends the valleys of the one before, so that rivers wind at every scale. */
#define WANDER_CELLS 1.0F
#define WANDER_WAVELENGTH_CELLS 10
/* Bumps, as a share of the local relief, seed the valleys that only this tier can resolve. */
#define BUMP_SHARE 0.3F
#define LEAST_BUMP_M 1e-3F
#define FREE_FROM_EROSION 0.2F /* with less, both fade out */
/* The coarse tiers start this share of the way back to the shape, to keep its divides. */
#define PULL 0.3F
#define PULLED_CELLS_PER_MASS 16

enum { NOISE_EAST = 0xd155, NOISE_SOUTH, NOISE_BUMPS };

Status blur_on_land(const Frame *frame, const uint8_t *land, double sigma_m, float *values) {
    const int64_t cells = frame_cells(frame);
    Pool pool = {0};
    float *weight = POOL_ARRAY(&pool, float, cells);
    TRY(pool_status(&pool));
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++) {
        weight[i] = land[i];
        values[i] = land[i] ? values[i] : 0;
    }
    const Status status = blur_frame_weighted(frame, values, weight, sigma_m / frame->cell_m);
    pool_free(&pool);
    return status;
}

static float *regridded(const Tier *from, const float *values, Tier *to) {
    float *result = values ? tier_field(to) : NULL;
    if (result)
        regrid_values(&from->frame, values, &to->frame, result);
    return result;
}

/* A coarse cell is on a drawn river if any of its cells is, at the least of their distances. */
static void coarsen_course(const Tier *fine, const Tier *coarse) {
    const Frame *from = &fine->frame, *to = &coarse->frame;
    for (int64_t y = 0; y < from->height; y++)
        for (int64_t x = 0; x < from->width; x++) {
            const float distance_m = fine->course_m[y * from->width + x];
            const int64_t cell =
                y * to->height / from->height * to->width + x * to->width / from->width;
            float *least_m = &coarse->course_m[cell];
            if (distance_m > 0 && coarse->land[cell] && (*least_m == 0 || distance_m < *least_m))
                *least_m = distance_m;
        }
}

Status tier_coarsen(const Tier *fine, int64_t width, Tier *coarse) {
    const Frame *from = &fine->frame;
    const double width_m = frame_world_width_m(from);
    TRY(frame_fit(from->width, from->height, width_m, width_m / (double)width, from->wrap,
                  &coarse->frame));
    coarse->land = POOL_ARRAY(&coarse->pool, uint8_t, frame_cells(&coarse->frame));
    coarse->shape_m = regridded(fine, fine->shape_m, coarse);
    coarse->erodibility = regridded(fine, fine->erodibility, coarse);
    coarse->course_m = fine->course_m ? tier_field(coarse) : NULL;
    TRY(pool_status(&coarse->pool));
    TRY(regrid_classes(from, fine->land, NULL, &coarse->frame, coarse->land));
    if (fine->course_m)
        coarsen_course(fine, coarse);
    return OK;
}

ValleySample sample_valleys(const Frame *frame, const float *values, double x, double y) {
    const int64_t left = (int64_t)floor(x), top = (int64_t)floor(y);
    const float east = (float)(x - (double)left), south = (float)(y - (double)top);
    const float a = values[frame_nearest_cell(frame, left, top)],
                b = values[frame_nearest_cell(frame, left + 1, top)],
                c = values[frame_nearest_cell(frame, left, top + 1)],
                d = values[frame_nearest_cell(frame, left + 1, top + 1)];
    const float twist = a + d - b - c;
    const float fold = min_f(twist * min_f(east, south), twist * max_f(east + south - 1, 0));
    return (ValleySample){a + (b - a) * east + (c - a) * south + fold,
                          max_f(max_f(a, b), max_f(c, d)) - min_f(min_f(a, b), min_f(c, d))};
}

static uint32_t seed_for(const DissectOptions *options, const Frame *frame, uint32_t use) {
    return hash_along(hash_stream((uint64_t)options->seed, use), (int32_t)frame->width);
}

/* Level tops are domed, or each would gather into one basin with a rim, like a caldera. */
static Status dome(const DissectOptions *options, Tier *tier) {
    const int64_t cells = frame_cells(&tier->frame);
    float *dome_m = tier_field(tier);
    TRY(pool_status(&tier->pool));
    memory_copy(dome_m, tier->shape_m, cells * (int64_t)sizeof *dome_m);
    TRY(blur_on_land(&tier->frame, tier->land, options->mass_m, dome_m));
    for (int64_t i = 0; i < cells; i++)
        tier->height_m[i] += (float)options->erosion * dome_m[i];
    pool_drop(&tier->pool, dome_m);
    return OK;
}

/* The less the erosion, the more the water follows what only this tier resolves of the shape. */
Status tier_start(const DissectOptions *options, const Tier *coarse, Tier *tier) {
    const Frame *frame = &tier->frame, *from = coarse ? &coarse->frame : frame;
    const float *old_shape_m = coarse ? coarse->shape_m : tier->shape_m;
    const float *old_m = coarse ? coarse->height_m : tier->shape_m;
    const float erosion = (float)options->erosion, detail = (1 - erosion) * (1 - erosion);
    const float freedom = min_f(erosion / FREE_FROM_EROSION, 1);
    const float pull = frame->cell_m * PULLED_CELLS_PER_MASS > options->mass_m ? PULL : 0;
    const float bump = freedom * (coarse ? BUMP_SHARE : 1);
    tier->uplift_mm_yr = coarse ? regridded(coarse, coarse->uplift_mm_yr, tier) : NULL;
    float *height_m = tier->height_m = tier_field(tier), *souths = tier_field(tier);
    TRY(pool_status(&tier->pool));
    const Noise east =
        noise_make(frame, WANDER_WAVELENGTH_CELLS, seed_for(options, frame, NOISE_EAST));
    const Noise south =
        noise_make(frame, WANDER_WAVELENGTH_CELLS, seed_for(options, frame, NOISE_SOUTH));
    const uint32_t bumps = seed_for(options, frame, NOISE_BUMPS);
    const double ratio_x = (double)from->width / (double)frame->width,
                 ratio_y = (double)from->height / (double)frame->height;
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame)) {
        const int64_t row = y * frame->width;
        const float wander = WANDER_CELLS * freedom;
        noise_add_row(&east, 0.5, (double)y + 0.5, 1, frame->width, wander, height_m + row);
        noise_add_row(&south, 0.5, (double)y + 0.5, 1, frame->width, wander, souths + row);
        for (int64_t x = 0, i = row; x < frame->width; x++, i++) {
            const double across = ((double)x + 0.5 + height_m[i]) * ratio_x - 0.5,
                         down = ((double)y + 0.5 + souths[i]) * ratio_y - 0.5;
            const ValleySample old = sample_valleys(from, old_m, across, down);
            const float bump_m = max_f(bump * old.relief, LEAST_BUMP_M);
            const float new_m =
                tier->shape_m[i] - sample_valleys(from, old_shape_m, across, down).value;
            height_m[i] = lerp_f(max_f(old.value + detail * new_m, 0), tier->shape_m[i], pull) +
                          bump_m * hash_unit(hash_at(bumps, (int32_t)x, (int32_t)y));
        }
    }
    pool_drop(&tier->pool, souths);
    return coarse ? OK : dome(options, tier);
}
