#include "world/courses/breach.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "field/distance.h"

#define SIDE_SLOPE 0.6F  /* at the foot of the cut: about that at which rubble rests */
#define FLOOR_CELLS 1.5F /* the banks are cleared too, so that they stay above the bed */

static Status breach(const Frame *frame, const float *course_m, const float *before_m,
                     float *height_m, Pool *pool) {
    const int64_t cells = frame_cells(frame);
    const float rise_m = SIDE_SLOPE * (float)frame->cell_m;
    uint8_t *drawn = POOL_ARRAY(pool, uint8_t, cells);
    float *distance = POOL_ARRAY(pool, float, cells), thickest_m = 0;
    TRY(pool_status(pool));
    for (int64_t i = 0; i < cells; i++) {
        drawn[i] = course_m[i] > 0;
        thickest_m = max_f(height_m[i] - before_m[i], thickest_m);
    }
    TRY(distance_to_mask(frame, drawn, FLOOR_CELLS + 1 + 2 * thickest_m / rise_m, distance));
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++) {
        /* A parabola, which rounds off the brow and meets the deposit's top with no crease. */
        const float deposit_m = height_m[i] - before_m[i],
                    side_m = rise_m * max_f(distance[i] - FLOOR_CELLS, 0);
        if (side_m < 2 * deposit_m)
            height_m[i] = before_m[i] + side_m * (1 - side_m / (4 * deposit_m));
    }
    return OK;
}

Status breach_deposits(const Frame *frame, const float *course_m, const float *before_m,
                       float *height_m) {
    Pool pool = {0};
    const Status status = breach(frame, course_m, before_m, height_m, &pool);
    pool_free(&pool);
    return status;
}
