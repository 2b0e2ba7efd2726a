/* The cells where nothing new may be built. */
#include "field/window.h"
#include "grid/extent.h"
#include "world/keep/steps.h"
#include "world/settle/route.h"

/* A new road keeps this far from the side of a kept one, whose level it could not share. */
#define BERTH_M 24.0

enum { FENCE_OF_ROAD = 1, FENCE_OF_AREA };

/* Sets the cells whose centres are within a distance of a point, but for those of an area. */
static void stamp(const Terrain *ground, Vec3 at, double radius_m, uint8_t value, uint8_t *fenced) {
    const double cell_m = ground->frame->cell_m;
    const int reach = (int)(radius_m / cell_m) + 1;
    const int across = (int)fmin(reach / map_breadth(&ground->map, at.y),
                                 fmax(reach, (double)ground->frame->width));
    for (int north = -reach; north <= reach; north++)
        for (int east = -across; east <= across; east++) {
            const Vec3 centre = {.x = (floor(at.x / cell_m) + east + 0.5) * cell_m,
                                 .y = (floor(at.y / cell_m) + north + 0.5) * cell_m};
            const int64_t cell = terrain_cell(ground, centre);
            if (cell >= 0 && map_leg_m(&ground->map, at, centre) <= radius_m &&
                fenced[cell] != FENCE_OF_AREA)
                fenced[cell] = value;
        }
}

static void fence_area(const Lock *lock, const Frame *frame, double out_m, uint8_t *fenced) {
    const double cell_m = frame->cell_m;
    const Extent box =
        frame->sphere ? extent_of_frame(&lock->frame) : extent_grown(lock->box_m, out_m);
    const Frame window = window_of_cells(
        frame, (int64_t)floor(box.west / cell_m), frame->height - (int64_t)ceil(box.north / cell_m),
        (int64_t)ceil(box.east / cell_m), frame->height - (int64_t)floor(box.south / cell_m));
    for (int64_t y = 0; y < window.height; y++)
        for (int64_t x = 0; x < window.width; x++)
            if (lock_distance_m(lock, frame_east_m(&window, x), frame_north_m(&window, y)) <= out_m)
                fenced[window_cell(frame, &window, x, y)] = FENCE_OF_AREA;
}

/* A way straight on from the end of a kept road. Coarser cells than the lock's may put even that
 * end in the area. */
static void open_gate(const Terrain *ground, const Path *path, int64_t end, uint8_t *fenced) {
    const double cell_m = ground->frame->cell_m,
                 radius_m = fmax(cell_m, route_step_m(ground) * 1.5);
    for (int i = 0; i * cell_m / 2 <= BERTH_M + cell_m; i++)
        stamp(ground, path_beyond(path, end, radius_m / 2 + i * cell_m / 2), radius_m, 0, fenced);
    const int64_t cell = terrain_cell(ground, *path_end(path, end));
    if (cell >= 0)
        fenced[cell] = 0;
}

bool keep_fence(const Keeping *keep, const Overlay *overlay, const Terrain *ground, bool for_roads,
                uint8_t *fenced) {
    bool has_any = false;
    for (const KeptMarks *area = keep->areas; area < keep->areas + keep->area_count; area++) {
        if (area->is_enforced)
            fence_area(area->lock, ground->frame,
                       for_roads ? lock_fence_m(area->lock) : lock_reach_m(area->lock), fenced);
        has_any |= area->is_enforced;
    }
    for (int64_t p = 0; p < overlay->paths.count; p++) {
        const Path *path = overlay_path(overlay, p);
        for (int64_t i = 0; path->is_locked && i < path->line.count; i++)
            stamp(ground, *line_at(&path->line, i), BERTH_M, FENCE_OF_ROAD, fenced);
    }
    keep_fence_misfits(keep, ground, fenced);
    for (int64_t id = 0; for_roads && id < 2 * overlay->paths.count; id++) {
        const Path *path = overlay_path(overlay, id / 2);
        if (path->is_locked && path->is_cut[id % 2])
            open_gate(ground, path, id % 2, fenced);
    }
    return has_any;
}

void keep_fence_misfits(const Keeping *keep, const Terrain *ground, uint8_t *fenced) {
    for (int64_t i = 0; i < keep->misfits.count; i++)
        stamp(ground, *line_at(&keep->misfits, i), BERTH_M + ground->frame->cell_m, FENCE_OF_ROAD,
              fenced);
}
