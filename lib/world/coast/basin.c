/* A painted sea is a stack of steps, one for each depth. A step becomes a slope that levels out
 * on both sides, sooner where that side is narrow. So a bank or a deep reaches its own depth,
 * while the slopes of a narrow band between two others run into one, and leave no terrace. */
#include "world/coast/basin.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "field/blur.h"
#include "field/distance.h"

/* A layer with more depths than this is no painting, and has slopes of its own. */
enum { MOST_DEPTHS = 32 };

/* The width of a slope's foot, in scales. A shelf's edge is abrupt, and a swell of the abyss is
 * broad, so it grows with the ratio of the two depths. Its brow is that ratio of it. */
#define LEAST_FOOT 0.3F
#define FOOT_PER_RATIO 2.2F
#define SHARPEST_BROW 0.04F
#define FEET_IN_ROOM 1.7F /* of the mean distance from the step, on that side */
#define ROOM_BLUR_FEET 1.5
#define REACH_FEET 5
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
    uint8_t *edge;
    float *beyond;   /* the distance from the step, which is positive on its deep side */
    float *rooms[2]; /* the mean of that nearby, on the shallow side and on the deep */
    float *wander;   /* noise */
    float *graded_m, *spare;
} Step;

static bool is_below(const Basin *basin, const Step *step, int64_t node) {
    const float depth_m = basin->sea[node] > 0 ? basin->painted_m[node] : basin->depth_m[node];
    return 2 * depth_m > step->above_m + step->below_m;
}

static void find_edge(const Basin *basin, const Step *step) {
    const Frame *frame = basin->frame;
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0, i = y * frame->width; x < frame->width; x++, i++) {
            bool is_edge = false;
            for (int k = 0; k < 8 && basin->sea[i] > 0; k += 2) {
                const int64_t next =
                    frame_nearest_cell(frame, x + neighbour_east(k), y + neighbour_south(k));
                is_edge |=
                    basin->sea[next] > 0 && is_below(basin, step, next) != is_below(basin, step, i);
            }
            step->edge[i] = is_edge;
        }
}

static Status measure_step(const Basin *basin, const Step *step) {
    const Frame *frame = basin->frame;
    const int64_t nodes = frame_cells(frame);
    find_edge(basin, step);
    TRY(distance_to_mask(frame, step->edge, REACH_FEET * step->foot + 4, step->beyond));
    for (int side = 0; side < 2; side++) {
        PARALLEL_CELLS(nodes)
        for (int64_t i = 0; i < nodes; i++) {
            step->spare[i] = is_below(basin, step, i) == side ? basin->sea[i] : 0;
            step->rooms[side][i] = step->spare[i] * (step->beyond[i] + 0.5F);
        }
        TRY(basin_spread(frame, step->rooms[side], step->spare,
                         fmax(ROOM_BLUR_FEET * step->foot, 2), step->foot, 1e-5F));
    }
    PARALLEL_CELLS(nodes)
    for (int64_t i = 0; i < nodes; i++) {
        step->beyond[i] = (step->beyond[i] + 0.5F) * (is_below(basin, step, i) ? 1.0F : -1.0F);
        step->spare[i] = 1;
    }
    return blur_frame_weighted(frame, step->beyond, step->spare, STAIR_BLUR);
}

/* What is left of a slope at so many of its widths. */
static float left_at(float widths) {
    return fast_exp2(-widths * (1.443F + 0.4F * widths));
}

static void add_step(const Basin *basin, const Step *step) {
    const Frame *frame = basin->frame;
    const float noise = (float)basin->shore->options->noise;
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0, i = y * frame->width; x < frame->width; x++, i++) {
            const float foot = soft_min(step->foot, step->rooms[1][i] / FEET_IN_ROOM);
            const float brow = soft_min(step->brow, step->rooms[0][i] / FEET_IN_ROOM);
            float beyond = step->beyond[i];
            if (fabsf(beyond) < REACH_FEET * step->foot) {
                const float gully = basin_gully_at(basin, step->beyond, foot, x, y);
                const float play = noise * soft_min(foot, step->rooms[0][i]);
                /* Canyons are deep in the slope's bays, and faint on its headlands. */
                const float bay = smoothstep_f(-1.2F, 1.5F, step->wander[i]);
                beyond += play * (WANDER * step->wander[i] +
                                  CANYON * bay * (0.7F - sqrtf(gully * gully + 0.05F)));
            }
            const float at_step = brow / (brow + foot);
            step->graded_m[i] += (step->below_m - step->above_m) *
                                 (beyond < 0 ? at_step * left_at(-beyond / brow)
                                             : 1 - (1 - at_step) * left_at(beyond / foot));
        }
}

static Status grade(const Basin *basin, const float *depths_m, int count, Pool *pool) {
    const Frame *frame = basin->frame;
    const int64_t nodes = frame_cells(frame);
    Step step = {.edge = POOL_ARRAY(pool, uint8_t, nodes)};
    float **const fields[] = {&step.beyond, &step.rooms[0], &step.rooms[1],
                              &step.wander, &step.graded_m, &step.spare};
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
        TRY(measure_step(basin, &step));
        add_step(basin, &step);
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
