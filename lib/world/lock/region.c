/* Where a lock lies. */
#include "world/lock/lock.h"

#include "grid/bilinear.h"

#define RIM_M 256.0
enum { LEAST_RIM_CELLS = 6, MOST_RIM_CELLS = 128 };

int64_t lock_rim_cells(const Frame *frame) {
    return (int64_t)clamp_d(ceil(RIM_M / frame->cell_m), LEAST_RIM_CELLS, MOST_RIM_CELLS);
}

Status lock_check_world(const Lock *lock, const Frame *frame) {
    const Frame *own = &lock->frame;
    const double width_m = frame_world_width_m(own), height_m = frame_world_height_m(own);
    if (frame->sphere != own->sphere)
        return FAIL(
            "it was made in a world that was %s sphere; put projection back, or remove the lock",
            own->sphere ? "a" : "no");
    if (fabs(frame_world_width_m(frame) - width_m) <= 1e-9 * width_m && frame->wrap == own->wrap &&
        fabs(frame_world_height_m(frame) - height_m) <= fmax(frame->cell_m, own->cell_m))
        return OK;
    return FAIL("it was made in a world of %.6g x %.6g km%s, and this one is %.6g x %.6g km%s; put "
                "width_km, wrap and the painting's shape back, or remove the lock",
                width_m / 1000, height_m / 1000, own->wrap ? " that wraps" : "",
                frame_world_width_m(frame) / 1000, frame_world_height_m(frame) / 1000,
                frame->wrap ? " and wraps" : "");
}

double lock_distance_m(const Lock *lock, double east_m, double north_m) {
    const Frame *frame = &lock->frame;
    if (!lock->distance || !bilinear_covers(frame, east_m, north_m))
        return INFINITY;
    if (lock->distance[bilinear_cell(frame, east_m, north_m)] == 0)
        return 0;
    /* The locked cells' edges lie half way to the next centres. */
    const double cells = bilinear_sample(frame, lock->distance, east_m, north_m) - 0.5;
    return cells < (double)(lock_rim_cells(frame) + LOCK_COLLAR_CELLS)
               ? fmax(cells, 1e-6) * frame->cell_m
               : INFINITY;
}

const Lock *lock_nearest(const Lock *locks, int64_t count, double east_m, double north_m,
                         double *distance_m) {
    const Lock *nearest = NULL;
    *distance_m = INFINITY;
    for (int64_t i = 0; i < count; i++) {
        const double away_m = lock_distance_m(&locks[i], east_m, north_m);
        nearest = away_m < *distance_m ? &locks[i] : nearest;
        *distance_m = fmin(away_m, *distance_m);
    }
    return nearest;
}
