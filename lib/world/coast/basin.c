/* A painted sea is a stack of steps, one for each depth. A step becomes a slope that levels out
 * on both sides, sooner where that side is narrow. So a bank or a deep reaches its own depth,
 * while the slopes of a narrow band between two others run into one, and leave no terrace. */
#include "world/coast/basin.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "field/blur.h"
#include "field/distance.h"
#include "field/regrid.h"
#include "field/spline.h"

/* A layer with more depths than this is no painting, and has slopes of its own. */
enum { MOST_DEPTHS = 32, RUN = 256 };

/* The width of a slope's foot, in scales. A shelf's edge is abrupt, and a swell of the abyss is
 * broad, so it grows with the ratio of the two depths. Its brow is that ratio of it. */
#define LEAST_FOOT 0.3F
#define FOOT_PER_RATIO 2.2F
#define SHARPEST_BROW 0.04F
#define FEET_IN_ROOM 1.7F /* of the mean distance from the step, on that side */
#define ROOM_BLUR_FEET 1.5
#define REACH_FEET 5
#define GULLY_FEET 4 /* past which the slope has ended */
#define STAIR_BLUR 1.0
#define WANDER 0.6F /* in feet */
#define CANYON 0.55F

#define GULLY_PULL 0.8F /* so a gully is five times as long as it is wide */

float basin_gully_at(const Basin *basin, const float *distance, float middle, int64_t x,
                     int64_t y) {
    const Frame *frame = basin->frame;
    const int64_t width = frame->width, last = frame->height - 1;
    const float *row = distance + y * width;
    const float east =
        row[extend_i64(x + 1, width, frame->wrap)] - row[extend_i64(x - 1, width, frame->wrap)];
    const int64_t beyond = frame->sphere ? (x + width / 2) % width : x;
    const float south = row[y < last ? x + width : beyond] - row[y ? x - width : beyond];
    const float pull = GULLY_PULL / 2 * clamp_f(middle - row[x], -2 * middle, middle);
    const Vec2f at = tangent_to_map(
        &basin->tangents, y, (Vec2f){pull * (east / basin->tangents.breadths[y]), pull * south});
    const int32_t across = floor_i32(at.x), down = floor_i32(at.y);
    float values[2];
    for (int j = 0; j < 2; j++) {
        const float *from = basin->gullies + clamp_i64(y + down + j, 0, last) * width;
        values[j] =
            lerp_f(from[extend_i64(x + across, width, frame->wrap)],
                   from[extend_i64(x + across + 1, width, frame->wrap)], at.x - (float)across);
    }
    return lerp_f(values[0], values[1], at.y - (float)down);
}

Status basin_spread(const Frame *frame, float *values, float *weights, double sigma, float prior,
                    float prior_weight) {
    TRY(blur_frame(frame, values, sigma));
    TRY(blur_frame(frame, weights, sigma));
    PARALLEL_CELLS(frame_cells(frame))
    for (int64_t i = 0; i < frame_cells(frame); i++)
        values[i] =
            (max_f(values[i], 0) + prior * prior_weight) / (max_f(weights[i], 0) + prior_weight);
    return OK;
}

/* Shallowest first. Returns 0 if there are too many. */
static int list_depths(const Shore *shore, float depths_m[MOST_DEPTHS]) {
    int count = 0;
    float last_m = 0;
    for (int64_t i = 0; i < frame_cells(shore->frame); i++) {
        if (shore->data->old_land[i] || painted_depth_m(shore, i) == last_m)
            continue;
        last_m = painted_depth_m(shore, i);
        int place = 0;
        while (place < count && depths_m[place] != last_m)
            place++;
        if (place == MOST_DEPTHS)
            return 0;
        depths_m[place] = last_m;
        count += place == count;
    }
    qsort(depths_m, (size_t)count, sizeof *depths_m, compare_floats);
    return count;
}

typedef struct {
    float above_m, below_m;
    float foot, brow; /* in nodes, where there is room */
    uint8_t *side, *edge;
    float *beyond;   /* the distance from the step, which is positive on its deep side */
    Spline rooms[2]; /* the mean of that nearby, on the shallow side and on the deep */
    float *wander;   /* noise */
    float *graded_m;
} Step;

/* The bits of a node's side. */
enum { IS_BELOW = 1, IS_SEA = 2 };

static void find_edge(const Basin *basin, const Step *step) {
    const Frame *frame = basin->frame;
    const int64_t width = frame->width, nodes = frame_cells(frame);
    PARALLEL_CELLS(nodes)
    for (int64_t i = 0; i < nodes; i++) {
        const bool is_sea = basin->sea[i] > 0;
        const float depth_m = is_sea ? basin->painted_m[i] : basin->depth_m[i];
        step->side[i] =
            (uint8_t)(IS_SEA * is_sea + IS_BELOW * (2 * depth_m > step->above_m + step->below_m));
    }
    PARALLEL_FOR(y, 0, frame->height, nodes) {
        const uint8_t *row = step->side + y * width, *north = y ? row - width : row,
                      *south = y + 1 < frame->height ? row + width : row;
        for (int64_t x = 0; x < width; x++) {
            const int other = row[x] ^ IS_BELOW;
            step->edge[y * width + x] =
                row[x] & IS_SEA && (north[x] == other || south[x] == other ||
                                    row[extend_i64(x - 1, width, frame->wrap)] == other ||
                                    row[extend_i64(x + 1, width, frame->wrap)] == other);
        }
    }
}

/* They change slowly, so they are found on a lattice with a node or two to each blur. */
static Status measure_rooms(const Basin *basin, Step *step, Pool *pool) {
    const Frame *frame = basin->frame;
    const double sigma = fmax(ROOM_BLUR_FEET * step->foot, 2);
    const Frame coarse = spline_lattice(
        frame, 1 + (int64_t)(1.5 * (double)max_i64(frame->width, frame->height) / sigma));
    float *sums[2], *counts[2];
    for (int side = 0; side < 2; side++) {
        sums[side] = POOL_ARRAY(pool, float, frame_cells(&coarse));
        counts[side] = POOL_ARRAY(pool, float, frame_cells(&coarse));
    }
    TRY(pool_status(pool));
    PARALLEL_FOR(y, 0, coarse.height, frame_cells(frame))
        for (int64_t x = 0, node = y * coarse.width; x < coarse.width; x++, node++) {
            const Footprint box = regrid_footprint(frame, &coarse, x, y);
            const float share = 1 / (float)((box.right - box.left) * (box.bottom - box.top));
            for (int64_t row = box.top; row < box.bottom; row++)
                for (int64_t i = row * frame->width + box.left; i < row * frame->width + box.right;
                     i++)
                    if (step->side[i] & IS_SEA) {
                        sums[step->side[i] & IS_BELOW][node] += share * (step->beyond[i] + 0.5F);
                        counts[step->side[i] & IS_BELOW][node] += share;
                    }
        }
    for (int side = 0; side < 2; side++) {
        /* The lattice and its spline blur too. */
        TRY(basin_spread(&coarse, sums[side], counts[side],
                         0.9 * sigma * frame->cell_m / coarse.cell_m, step->foot, 1e-5F));
        TRY(spline_make(&coarse, sums[side], frame, pool, &step->rooms[side]));
    }
    return OK;
}

static Status measure_step(const Basin *basin, Step *step, Pool *pool) {
    const Frame *frame = basin->frame;
    const int64_t nodes = frame_cells(frame);
    find_edge(basin, step);
    TRY(distance_to_mask(frame, step->edge, REACH_FEET * step->foot + 4, step->beyond));
    TRY(measure_rooms(basin, step, pool));
    PARALLEL_CELLS(nodes)
    for (int64_t i = 0; i < nodes; i++)
        step->beyond[i] = (step->beyond[i] + 0.5F) * (step->side[i] & IS_BELOW ? 1.0F : -1.0F);
    return blur_frame_level(frame, step->beyond, STAIR_BLUR);
}

/* What is left of a slope at so many of its widths. */
SIMD_INLINE float left_at(float widths) {
    return fast_exp2(-widths * (1.443F + 0.4F * widths));
}

typedef struct {
    float rooms[2][RUN], gully[RUN];
} Stretch;

SIMD_KERNEL(slope_run,
            (const Step *step, const Stretch *stretch, float noise, int64_t first, int64_t count),
            (step, stretch, noise, first, count)) {
    const float *wander = step->wander + first, *distance = step->beyond + first;
    const float widest_foot = step->foot, widest_brow = step->brow,
                fall_m = step->below_m - step->above_m;
    float *graded_m = step->graded_m + first;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float foot = soft_min(widest_foot, stretch->rooms[1][i] / FEET_IN_ROOM);
        const float brow = soft_min(widest_brow, stretch->rooms[0][i] / FEET_IN_ROOM);
        /* Canyons are deep in the slope's bays, and faint on its headlands. */
        const float canyon = CANYON * smoothstep_f(-1.2F, 1.5F, wander[i]) *
                             (0.7F - sqrtf(stretch->gully[i] * stretch->gully[i] + 0.05F));
        const float beyond = distance[i] + noise * soft_min(foot, stretch->rooms[0][i]) *
                                               (WANDER * wander[i] + canyon);
        const float at_step = brow / (brow + foot),
                    left = left_at(beyond / (beyond < 0 ? -brow : foot));
        graded_m[i] += fall_m * (beyond < 0 ? at_step * left : 1 - (1 - at_step) * left);
    }
}

static void add_step(const Basin *basin, const Step *step) {
    const Frame *frame = basin->frame;
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0, first = y * frame->width; x < frame->width; x += RUN, first += RUN) {
            const int64_t count = min_i64(RUN, frame->width - x);
            Stretch stretch;
            for (int side = 0; side < 2; side++)
                spline_read(&step->rooms[side], x, y, count, stretch.rooms[side]);
            for (int64_t i = 0; i < count; i++) {
                const float foot = min_f(step->foot, stretch.rooms[1][i] / FEET_IN_ROOM);
                stretch.gully[i] = fabsf(step->beyond[first + i]) < GULLY_FEET * foot
                                       ? basin_gully_at(basin, step->beyond, foot, x + i, y)
                                       : 0.7F;
            }
            slope_run(step, &stretch, (float)basin->shore->options->noise, first, count);
        }
}

static Status grade(const Basin *basin, const float *depths_m, int count, Pool *pool) {
    const Frame *frame = basin->frame;
    const int64_t nodes = frame_cells(frame);
    Step step = {.side = POOL_ARRAY(pool, uint8_t, nodes),
                 .edge = POOL_ARRAY(pool, uint8_t, nodes)};
    float **const fields[] = {&step.beyond, &step.wander, &step.graded_m};
    for (int i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = POOL_ARRAY(pool, float, nodes);
    TRY(pool_status(pool));
    const Fractal wander =
        shore_noise(basin->shore, frame, NOISE_BRUSH, 2.4 * basin->scale * frame->cell_m, 5, 0.55);
    PARALLEL_FOR(y, 0, frame->height, nodes)
        fractal_add_row(&wander, 0.5, (double)y + 0.5, 1, frame->width, 1,
                        step.wander + y * frame->width);
    for (int k = 1; k < count; k++) {
        step.above_m = depths_m[k - 1];
        step.below_m = depths_m[k];
        const float ratio = step.above_m / step.below_m;
        step.foot = basin->scale * (LEAST_FOOT + FOOT_PER_RATIO * ratio * ratio);
        step.brow = step.foot * max_f(ratio, SHARPEST_BROW);
        Pool own = {0};
        const Status status = measure_step(basin, &step, &own);
        if (!status.failed)
            add_step(basin, &step);
        pool_free(&own);
        TRY(status);
    }
    PARALLEL_CELLS(nodes)
    for (int64_t i = 0; i < nodes; i++)
        basin->depth_m[i] =
            lerp_f(basin->depth_m[i], depths_m[0] + step.graded_m[i], basin->largeness);
    return OK;
}

Status basin_grade(const Basin *basin) {
    float depths_m[MOST_DEPTHS];
    const int count = basin->largeness > 0 ? list_depths(basin->shore, depths_m) : 0;
    Pool pool = {0};
    const Status status = count > 1 ? grade(basin, depths_m, count, &pool) : OK;
    pool_free(&pool);
    return status;
}
