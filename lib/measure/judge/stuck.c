/* Ground that rises faster than rivers can cut it stands in broad, even faces at the slope limit.
 * Single slopes are as steep in sound mountains, so these are taken between blocks that are wider
 * than a gully, and must hold across more than a valley. */
#include "base/parallel.h"
#include "grid/sphere.h"
#include "measure/judge/judge.h"
#include "world/strata/beds.h"

#define BLOCK_M 300.0

/* As shares of the critical slope. Weak rock holds a face at about 0.6 of it, and what is steeper
 * than the second is a cliff of some other making. */
#define LEAST_SHARE 0.45
#define MOST_SHARE 0.85

/* The steepest 3.3 km of the Oetztal Alps has 0.83 of its blocks so steep. */
enum { REACH_BLOCKS = 5 };
#define STUCK_SHARE 0.85

typedef struct {
    const Evidence *evidence;
    Frame frame;   /* of the blocks */
    int64_t side;  /* of one, in cells */
    float *mean_m; /* NaN unless it is all land */
    uint8_t *is_steep, *is_stuck;
} Faces;

static int64_t middle_cell(const Faces *faces, int64_t x, int64_t y) {
    const int64_t side = faces->side;
    return (y * side + side / 2) * faces->evidence->terrain->frame->width + x * side + side / 2;
}

static float block_mean_m(const Faces *faces, int64_t x, int64_t y) {
    const MeasuredGround *terrain = faces->evidence->terrain;
    double sum_m = 0;
    for (int64_t row = y * faces->side; row < (y + 1) * faces->side; row++)
        for (int64_t i = 0, first = row * terrain->frame->width + x * faces->side; i < faces->side;
             i++) {
            if (terrain->land && !terrain->land[first + i])
                return NAN;
            sum_m += terrain->height[first + i];
        }
    return (float)(sum_m / (double)(faces->side * faces->side));
}

/* Ice, lava and hard beds make steep faces of their own. */
static bool is_worn_by_rivers(const Evidence *e, int64_t cell) {
    return !e->orders[terrain_class_at(e->terrain, cell)].has_glaciers &&
           !(e->lava_m && e->lava_m[cell] > 0) && !(e->ash_m && e->ash_m[cell] > 0) &&
           !(e->beds && e->beds->contrast[cell] > 0);
}

static double mean_at(const Faces *faces, int64_t x, int64_t y) {
    const int64_t block = frame_cell(&faces->frame, x, y);
    return block < 0 ? NAN : faces->mean_m[block];
}

static double breadth_at(const Faces *faces, int64_t y) {
    const int64_t row = y * faces->side + faces->side / 2;
    return frame_row_breadth(faces->evidence->terrain->frame, (double)row);
}

static bool is_at_limit(const Faces *faces, int64_t x, int64_t y, double breadth) {
    const double east_m = (mean_at(faces, x + 1, y) - mean_at(faces, x - 1, y)) / breadth;
    const double north_m = mean_at(faces, x, y - 1) - mean_at(faces, x, y + 1);
    const double share = sqrt(east_m * east_m + north_m * north_m) / (2 * faces->frame.cell_m) /
                         faces->evidence->model->critical_slope;
    return share > LEAST_SHARE && share < MOST_SHARE &&
           is_worn_by_rivers(faces->evidence, middle_cell(faces, x, y));
}

/* Counts the steep blocks round one, and if `marks`, marks them as stuck. */
static int steep_around(const Faces *faces, int64_t x, int64_t y, bool marks) {
    int count = 0;
    for (int64_t row = y - REACH_BLOCKS; row <= y + REACH_BLOCKS; row++)
        for (int64_t column = x - REACH_BLOCKS; column <= x + REACH_BLOCKS; column++) {
            const int64_t block = frame_cell(&faces->frame, column, row);
            if (block < 0 || !faces->is_steep[block])
                continue;
            count++;
            faces->is_stuck[block] |= marks;
        }
    return count;
}

static void gather(const Faces *faces, Stuck *stuck) {
    enum { SIDE = 2 * REACH_BLOCKS + 1 };
    const MeasuredGround *terrain = faces->evidence->terrain;
    const Frame *frame = &faces->frame;
    int worst[GRID_MAX_CLASSES] = {0};
    for (int64_t block = 0; block < frame_cells(frame); block++) {
        if (!faces->is_steep[block])
            continue;
        const int64_t x = block % frame->width, y = block / frame->width;
        const int count = steep_around(faces, x, y, false);
        if (count < STUCK_SHARE * SIDE * SIDE)
            continue;
        steep_around(faces, x, y, true);
        const int class = terrain_class_at(terrain, middle_cell(faces, x, y));
        if (count > worst[class]) {
            worst[class] = count;
            stuck[class].cell = middle_cell(faces, x, y);
        }
    }
    for (int64_t block = 0; block < frame_cells(frame); block++) {
        if (!faces->is_stuck[block])
            continue;
        const int64_t y = block / frame->width;
        const int class = terrain_class_at(terrain, middle_cell(faces, block % frame->width, y));
        if (worst[class])
            stuck[class].km2 += frame->cell_m * frame->cell_m * breadth_at(faces, y) / 1e6;
    }
}

static Status search(const Evidence *evidence, Pool *pool, Stuck *stuck) {
    const Frame *cells = evidence->terrain->frame;
    const int64_t side = (int64_t)clamp_d(round(BLOCK_M / cells->cell_m), 1, FRAME_MAX_SIDE);
    if (side > cells->width || side > cells->height)
        return OK;
    const Frame frame = frame_of_world(cells->width / side, cells->height / side,
                                       (double)side * cells->cell_m, frame_wraps(cells));
    const Faces faces = {evidence,
                         frame,
                         side,
                         POOL_ARRAY(pool, float, frame_cells(&frame)),
                         POOL_ARRAY(pool, uint8_t, frame_cells(&frame)),
                         POOL_ARRAY(pool, uint8_t, frame_cells(&frame))};
    TRY(pool_status(pool));
    PARALLEL_FOR(y, 0, frame.height, frame_cells(cells))
        for (int64_t x = 0; x < frame.width; x++)
            faces.mean_m[y * frame.width + x] = block_mean_m(&faces, x, y);
    PARALLEL_FOR(y, 0, frame.height, frame_cells(&frame)) {
        const double breadth = breadth_at(&faces, y);
        for (int64_t x = 0, block = y * frame.width; x < frame.width; x++, block++)
            faces.is_steep[block] =
                !isnan(faces.mean_m[block]) && is_at_limit(&faces, x, y, breadth);
    }
    gather(&faces, stuck);
    return OK;
}

Status find_stuck_ground(const Evidence *evidence, Stuck *stuck) {
    if (!evidence->model || evidence->model->plain)
        return OK;
    Pool pool = {0};
    const Status status = search(evidence, &pool, stuck);
    pool_free(&pool);
    return status;
}
