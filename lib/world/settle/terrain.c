#include "world/settle/terrain.h"

#include "base/parallel.h"
#include "field/distance.h"
#include "grid/bilinear.h"

/* Typical ground stands at about half of a summit's 5.5 U / K, with K = 2e-5 k_mult. */
#define RELIEF_M_PER_MM_YR 140.0F
#define RELIEF_M_WITH_NO_RATES 200.0F

/* A guess reaches half its relief this share of the map's width from the shore. */
#define SHORE_SHARE 0.02F

/* Shallower water that is no river's is a puddle, which a road fills. */
#define LAKE_DEPTH_M 0.5F

Status terrain_guess(const Frame *frame, const uint8_t *land, const float *uplift,
                     const float *erodibility, float *height) {
    const int64_t cells = frame_cells(frame);
    const float half_cells = SHORE_SHARE * (float)frame->width;
    Pool pool = {0};
    uint8_t *sea = POOL_ARRAY(&pool, uint8_t, cells);
    TRY(pool_status(&pool));
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        sea[i] = !land[i];
    const Status status = distance_to_mask(frame, sea, 8 * half_cells + 1, height);
    pool_free(&pool);
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++) {
        const float k_mult = erodibility ? max_f(erodibility[i], 0.01F) : 1;
        const float relief_m =
            uplift ? RELIEF_M_PER_MM_YR * max_f(uplift[i], 0) / k_mult : RELIEF_M_WITH_NO_RATES;
        height[i] *= relief_m / (height[i] + half_cells);
    }
    return status;
}

/* Marks every cell that the river's width touches, with no gap at a corner to slip through. */
static void wet_stream(Terrain *ground, const Stream *stream) {
    const double cell_m = ground->frame->cell_m, reach_m = stream->width_m / 2 + 0.71 * cell_m;
    const Vec3 a = stream->from, b = stream->to;
    const uint8_t wetness = (uint8_t)fmin(1 + stream->width_m, STILL_WATER - 1);
    const int64_t top = (int64_t)floor((ground->map.height_m - fmax(a.y, b.y) - reach_m) / cell_m);
    const int64_t left = (int64_t)floor((fmin(a.x, b.x) - reach_m) / cell_m);
    const int64_t rows = (int64_t)((fabs(b.y - a.y) + 2 * reach_m) / cell_m) + 2;
    const int64_t columns = (int64_t)((fabs(b.x - a.x) + 2 * reach_m) / cell_m) + 2;
    for (int64_t row = top; row < top + rows; row++)
        for (int64_t column = left; column < left + columns; column++) {
            const int64_t cell = frame_cell(ground->frame, column, row);
            const Vec3 at = {.x = ((double)column + 0.5) * cell_m,
                             .y = ground->map.height_m - ((double)row + 0.5) * cell_m};
            if (cell >= 0 && ground->wet[cell] < wetness &&
                point_distance(at, point_between(a, b, point_project(at, a, b))) < reach_m)
                ground->wet[cell] = wetness;
        }
}

Status terrain_prepare(Terrain *ground) {
    const int64_t cells = frame_cells(ground->frame);
    ground->map = map_size(ground->frame);
    uint8_t *wet = ground->wet = POOL_ARRAY(&ground->pool, uint8_t, cells);
    TRY(pool_status(&ground->pool));
    TRY(list_status(&ground->streams));
    TRY(spatial_hash_start(&ground->near_streams, &ground->map, fmax(32, 4 * ground->frame->cell_m),
                           ground->streams.count));
    for (int64_t i = 0; i < ground->streams.count; i++) {
        const Stream *stream = (const Stream *)ground->streams.items + i;
        wet_stream(ground, stream);
        spatial_hash_add(&ground->near_streams, i, point_between(stream->from, stream->to, 0.5),
                         (map_leg_m(&ground->map, stream->from, stream->to) + stream->width_m) / 2);
    }
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        if (!ground->land[i] || (ground->lake && ground->lake[i]) || isnan(ground->height[i]) ||
            (ground->water && ground->water[i] > LAKE_DEPTH_M && !wet[i]))
            wet[i] = STILL_WATER;
    return list_status(&ground->near_streams.entries);
}

static float surface_at(const Terrain *ground, int64_t column, int64_t row) {
    const Frame *frame = ground->frame;
    const int64_t cell = clamp_i64(row, 0, frame->height - 1) * frame->width +
                         extend_i64(column, frame->width, frame->wrap);
    const float height = ground->height[cell];
    if (ground->wet[cell] != STILL_WATER)
        return height;
    if (!ground->land[cell] || isnan(height))
        return 0;
    if (ground->lake_level && ground->lake_level[cell] > height)
        return ground->lake_level[cell];
    return ground->water ? height + ground->water[cell] : height;
}

float terrain_height(const Terrain *ground, Vec3 at) {
    const double east = at.x / ground->frame->cell_m - 0.5;
    const double south = (ground->map.height_m - at.y) / ground->frame->cell_m - 0.5;
    const int64_t column = (int64_t)floor(east), row = (int64_t)floor(south);
    return bilerp_f(surface_at(ground, column, row), surface_at(ground, column + 1, row),
                    surface_at(ground, column, row + 1), surface_at(ground, column + 1, row + 1),
                    (float)(east - (double)column), (float)(south - (double)row));
}

float terrain_slope(const Terrain *ground, Vec3 at, double span_m) {
    const double half_m = span_m / 2;
    const float east = terrain_height(ground, map_step(&ground->map, at, half_m, 0)) -
                       terrain_height(ground, map_step(&ground->map, at, -half_m, 0));
    const float north = terrain_height(ground, (Vec3){.x = at.x, .y = at.y + half_m}) -
                        terrain_height(ground, (Vec3){.x = at.x, .y = at.y - half_m});
    return (float)(length_of(east, north) / span_m);
}
