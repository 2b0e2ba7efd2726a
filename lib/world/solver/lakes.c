/* Lakes on the map: their levels, their beds, and the ground that holds a closed one. */
#include "world/solver/lakes.h"

#include "base/parallel.h"
#include "field/blur.h"
#include "field/distance.h"
#include "field/window.h"
#include "grid/sphere.h"

/* With no depth given, a lake whose middle is R from the shore is this share of R deep, or less
 * if it is large: 30 m at R = 500 m, and 450 m at R = 50 km. */
#define DEPTH_PER_RADIUS 0.06F
#define DEPTH_PER_ROOT_RADIUS 2.0F
#define BED_BLUR_SHARE 0.2 /* of R: rounds off the creases where two shores are equally far */

#define USUAL_GRADE 0.04F /* the mean added slope around a closed lake, where there is room */
#define STEEPEST_GRADE 0.4F
#define GRADE_SURPLUS 1.25F /* so that the divide lies beyond the shore, and short of the sea */
/* Beside a river. Ground that rose in fewer would be an embankment. */
#define LEAST_SWELL_CELLS 60

/* A part of the map around a lake, with a mask of the lake's cells. */
typedef struct {
    const Frame *map;
    Frame frame;
    int64_t column, row;
    uint8_t *mask;
    float *distance;
    Pool pool;
} Box;

static int64_t box_cell(const Box *box, const Run *run) {
    return (run->row - box->row) * box->frame.width +
           wrap_i64(run->column - box->column, box->map->width);
}

static int64_t map_cell(const Box *box, int64_t cell) {
    return (box->row + cell / box->frame.width) * box->map->width +
           wrap_i64(box->column + cell % box->frame.width, box->map->width);
}

/* The mask is `inside` on the lake and the opposite elsewhere. */
static Status box_open(Box *box, const Frame *map, const Landmass *lake, int64_t margin,
                       bool inside) {
    const double breadth =
        fmin(frame_row_breadth(map, (double)max_i64(lake->row - margin, -map->row)),
             frame_row_breadth(map, (double)min_i64(lake->row + lake->height + margin,
                                                    map->world_height - map->row - 1)));
    const int64_t across = (int64_t)ceil((double)margin / breadth);
    int64_t west = lake->column - across, east = lake->column + lake->width + across;
    const bool rings = frame_wraps(map) && east - west >= map->width;
    if (rings || !frame_wraps(map)) {
        west = rings ? 0 : max_i64(west, 0);
        east = rings ? map->width : min_i64(east, map->width);
    }
    const int64_t north = max_i64(lake->row - margin, 0),
                  south = min_i64(lake->row + lake->height + margin, map->height);
    *box = (Box){map, frame_of_world(east - west, south - north, map->cell_m, rings), west, north,
                 .mask = NULL};
    if (map->sphere)
        box->frame = window_of_cells(map, west, north, east, south);
    box->mask = POOL_ARRAY(&box->pool, uint8_t, frame_cells(&box->frame));
    box->distance = POOL_ARRAY(&box->pool, float, frame_cells(&box->frame));
    TRY(pool_status(&box->pool));
    memset(box->mask, !inside, (size_t)frame_cells(&box->frame));
    for (const Run *run = lake->runs; run < lake->runs + lake->run_count; run++)
        memset(box->mask + box_cell(box, run), inside, (size_t)run->length);
    return OK;
}

Status lakes_find(const SolveData *data, int kind, Pool *pool, Landmasses *lakes) {
    const int64_t cells = frame_cells(data->frame);
    uint8_t *mask = POOL_ARRAY(pool, uint8_t, cells);
    TRY(pool_status(pool));
    const uint8_t *land = data->land, *lake = data->lake;
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        mask[i] = land[i] & (lake[i] == kind);
    const Status status = landmasses_find(data->frame, mask, pool, lakes);
    pool_drop(pool, mask);
    return status;
}

Status lakes_find_with_rivers(const SolveData *data, Pool *pool, Landmasses *waters) {
    const int64_t cells = frame_cells(data->frame);
    uint8_t *mask = POOL_ARRAY(pool, uint8_t, cells);
    TRY(pool_status(pool));
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        mask[i] = data->land[i] && (data->lake[i] == LAKE_CLOSED || data->course_m[i] > 0);
    const Status status = landmasses_find(data->frame, mask, pool, waters);
    pool_drop(pool, mask);
    return status;
}

const Landmass *lake_among(const Landmasses *waters, const Landmass *lake) {
    for (const Landmass *water = waters->items; water < waters->items + waters->count; water++)
        for (const Run *run = water->runs; run < water->runs + water->run_count; run++)
            if (run->row == lake->runs->row && run->column <= lake->runs->column &&
                lake->runs->column < run->column + run->length)
                return water->cells > lake->cells ? water : lake;
    return lake;
}

float lake_spill_m(const Frame *frame, const Landmass *lake, const float *height_m) {
    float lowest = INFINITY;
    for (const Run *run = lake->runs; run < lake->runs + lake->run_count; run++)
        for (int64_t y = max_i64(run->row - 1, 0); y < min_i64(run->row + 2, frame->height); y++)
            for (int64_t x = run->column - 1; x <= run->column + run->length; x++)
                lowest = min_f(
                    lowest,
                    height_m[y * frame->width + extend_i64(x, frame->width, frame_wraps(frame))]);
    return lowest;
}

float lake_given_level_m(const SolveData *data, const Landmass *lake) {
    float lowest = INFINITY;
    for (const Run *run = lake->runs; run < lake->runs + lake->run_count; run++)
        for (int64_t x = run->column; x < run->column + run->length; x++)
            lowest = min_f(lowest, data->closed_level_m[run->row * data->frame->width + x]);
    return lowest;
}

static Status add_grade(const SolveData *data, const Landmass *lake, const char *what, float step_m,
                        float reach, const Box *box, float *grade) {
    const int64_t cells = frame_cells(&box->frame);
    const float cell_m = (float)data->frame->cell_m;
    TRY(distance_to_mask(&box->frame, box->mask, reach + 1, box->distance));
    for (int64_t i = 0; i < cells; i++)
        if (!data->land[map_cell(box, i)])
            reach = min_f(reach, box->distance[i] - 1);
    if (step_m > STEEPEST_GRADE * reach * cell_m)
        return FAIL("%s at column %d, row %d is too near the sea to stand at %g m; "
                    "move it inland, or bring its level_m %.0f m nearer to 0",
                    what, lake->runs->column, lake->runs->row, lake_given_level_m(data, lake),
                    ceil(step_m - STEEPEST_GRADE * reach * cell_m));
    const float steepest = 2 * GRADE_SURPLUS * step_m / (reach * cell_m);
    for (int64_t i = 0; i < cells; i++) {
        float *cell = &grade[map_cell(box, i)];
        *cell = max_f(*cell, steepest * (1 - (box->distance[i] - 1) / reach));
    }
    return OK;
}

Status lake_add_grade(const SolveData *data, const Landmass *lake, const Landmass *water,
                      float step_m, float *grade) {
    const char *what =
        water == lake ? "the closed lake" : "a drawn river that ends in the closed lake";
    const float reach = clamp_f(step_m / USUAL_GRADE / (float)data->frame->cell_m,
                                water == lake ? 2 : LEAST_SWELL_CELLS, 1e5F);
    Box box;
    Status status = box_open(&box, data->frame, water, (int64_t)reach + 2, true);
    if (!status.failed)
        status = add_grade(data, lake, what, step_m, reach, &box, grade);
    pool_free(&box.pool);
    return status;
}

static float largest(const float *values, int64_t count) {
    float most = 0;
    for (int64_t i = 0; i < count; i++)
        most = max_f(most, values[i]);
    return most;
}

static Status dig(const SolveData *data, const Landmass *lake, float level_m, Box *box) {
    const int64_t cells = frame_cells(&box->frame);
    float *offshore = POOL_ARRAY(&box->pool, float, cells), *distance = box->distance;
    TRY(pool_status(&box->pool));
    TRY(distance_to_mask(&box->frame, box->mask, (float)max_i64(lake->width, lake->height),
                         distance));
    const float radius = largest(distance, cells), radius_m = radius * (float)data->frame->cell_m;
    memcpy(offshore, distance, (size_t)cells * sizeof *offshore);
    TRY(blur_frame(&box->frame, offshore, BED_BLUR_SHARE * radius));
    for (int64_t i = 0; i < cells; i++)
        offshore[i] =
            distance[i] > 0
                ? offshore[i] * (1 - offshore[i] / (offshore[i] + 6 * (distance[i] - 0.5F)))
                : 0;
    const float farthest = largest(offshore, cells);
    const float usual_m =
        min_f(DEPTH_PER_RADIUS * radius_m, DEPTH_PER_ROOT_RADIUS * sqrtf(radius_m));
    for (const Run *run = lake->runs; run < lake->runs + lake->run_count; run++)
        for (int64_t i = 0; i < run->length; i++) {
            const int64_t cell = run_start(data->frame, run) + i;
            const float shore = 1 - offshore[box_cell(box, run) + i] / farthest;
            const float depth_m = data->lake_depth_m && data->lake_depth_m[cell] > 0
                                      ? data->lake_depth_m[cell]
                                      : usual_m;
            data->height_m[cell] = level_m - max_f(depth_m * (1 - shore * shore), 0.01F);
            if (data->lake_level_m)
                data->lake_level_m[cell] = level_m;
        }
    return OK;
}

Status lake_dig(const SolveData *data, const Landmass *lake, float level_m) {
    Box box;
    Status status = box_open(&box, data->frame, lake, 1, false);
    if (!status.failed)
        status = dig(data, lake, level_m, &box);
    pool_free(&box.pool);
    return status;
}
