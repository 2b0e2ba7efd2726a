/* How far a lock holds marks, and what counts as a change to their ground or their recipe. */
#include <stdlib.h>

#include "base/checksum.h"
#include "field/window.h"
#include "grid/extent.h"
#include "world/earthworks/grade.h"
#include "world/keep/record.h"
#include "world/settle/settle.h"

#define BANKS_M 24.0 /* of a usual road on even ground */
#define LEAST_LEAD_M 16.0
#define LEAD_CELLS 1.5
#define MOST_CELLS (LOCK_COLLAR_CELLS / 3.0)
#define VOTING_PX 4.0

#define STANDING_DM 10
#define DAMP_M 0.05
#define WOOD_STEP_M 16.0
enum { WOOD_STEP_AT_SEA_LEVEL = 1024 };

double lock_fence_m(const Lock *lock) {
    return lock_rim_m(lock) + fmin(BANKS_M, MOST_CELLS * lock->frame.cell_m);
}

double lock_reach_m(const Lock *lock) {
    const double cell_m = lock->frame.cell_m;
    return lock_fence_m(lock) + clamp_d(LEAST_LEAD_M, LEAD_CELLS * cell_m, MOST_CELLS * cell_m);
}

bool lock_holds_point(const Lock *lock, Vec3 at) {
    return lock->is_valleys || lock_distance_m(lock, at.x, at.y) <= lock_reach_m(lock);
}

/* Beyond the collar, only the box is known. */
static double distance_at_least_m(const Lock *lock, Vec3 at) {
    const double distance_m = lock_distance_m(lock, at.x, at.y);
    if (isfinite(distance_m))
        return distance_m;
    const Extent box = lock->box_m;
    const double east_m = fabs(frame_offset_m(&lock->frame, at.x - (box.west + box.east) / 2)) -
                          (box.east - box.west) / 2;
    return fmax(length_of(fmax(east_m, 0), fmax(fmax(box.south - at.y, at.y - box.north), 0)),
                lock_rim_m(lock) + LOCK_COLLAR_CELLS * lock->frame.cell_m);
}

bool lock_holds_place(const Lock *lock, const Blob *place) {
    return distance_at_least_m(lock, place->centre) <= lock_reach_m(lock) + place->pad_radius_m;
}

static double pixel_reach_m(const Lock *lock, const Overlay *overlay) {
    const double pixel_m = overlay_pixel_m(overlay);
    return fmax(lock_rim_m(lock) + pixel_m * 0.75, VOTING_PX * pixel_m);
}

Frame lock_pixel_window(const Lock *lock, const Overlay *overlay) {
    const Extent box = extent_grown(lock->box_m, pixel_reach_m(lock, overlay));
    const double pixel_m = overlay_pixel_m(overlay), height_m = overlay->map.height_m;
    const double rows_per_m = (double)overlay->pixels.height / height_m;
    return window_of_cells(&overlay->pixels, (int64_t)floor(box.west / pixel_m),
                           (int64_t)floor((height_m - box.north) * rows_per_m),
                           (int64_t)ceil(box.east / pixel_m),
                           (int64_t)ceil((height_m - box.south) * rows_per_m));
}

bool lock_holds_pixel(const Lock *lock, const Overlay *overlay, int64_t pixel, double *distance_m) {
    *distance_m = distance_at_least_m(lock, overlay_pixel_place(overlay, pixel));
    return *distance_m <= pixel_reach_m(lock, overlay);
}

uint32_t recipe_digest(const Mark *mark, const Layer *classes) {
    const Recipe *recipe = &mark->generate;
    char text[256];
    const int length =
        snprintf(text, sizeof text, "%g %g %g %g %g %g %g %g", recipe->cover, recipe->treeline,
                 fmax(recipe->patch_m, -1), recipe->count, fmax(recipe->spacing_m, -1),
                 recipe->max_slope, fmax(mark->pad_radius_m, -1), mark->grade);
    uint32_t digest = checksum_of(text, length);
    for (int c = 0; classes && c < classes->label_count; c++)
        if (recipe->not_class[c])
            digest +=
                checksum_of(classes->labels[c].name, (int64_t)strlen(classes->labels[c].name));
    return recipe->is_on ? digest | 1 : 0;
}

static Subgrade subgrade_at(const Terrain *ground, const bool *not_class, Vec3 at, double radius_m,
                            double height_m, List *scratch) {
    const int64_t cell = terrain_cell(ground, at);
    const double dry_m = level_above_water(ground, at, radius_m + SHOULDER_M, scratch);
    const Wetness wetness = cell < 0 || ground->wet[cell] == STILL_WATER ? IN_STILL_WATER
                            : !terrain_is_open(ground, cell, not_class)  ? ON_BARRED_CLASS
                            : dry_m > at.z + DAMP_M                      ? BELOW_WATER
                            : isfinite(dry_m)                            ? BY_WATER
                                                                         : ON_DRY_GROUND;
    return (Subgrade){(int64_t)nearbyint(10 * height_m), wetness};
}

Subgrade subgrade_of_road(const Terrain *ground, const Mark *mark, double width_m, Vec3 at,
                          List *scratch) {
    return subgrade_at(ground, mark->generate.not_class, at, width_m / 2,
                       terrain_height(ground, at), scratch);
}

Subgrade subgrade_of_place(const Terrain *ground, const Blob *place, List *scratch) {
    Blob levelled = *place;
    settle_level(ground, &levelled);
    return subgrade_at(ground, NULL, place->centre, place->pad_radius_m, levelled.centre.z,
                       scratch);
}

bool subgrade_stands(Subgrade then, Subgrade now) {
    return then.wetness == now.wetness && llabs(then.height_dm - now.height_dm) <= STANDING_DM;
}

uint16_t wood_step(const Overlay *overlay, const Terrain *ground, int64_t pixel) {
    const Vec3 at = overlay_pixel_place(overlay, pixel);
    const int64_t cell = terrain_cell(ground, at);
    for (int mark = 1; mark < overlay->marks->count && !overlay->painted[pixel]; mark++) {
        const Recipe *recipe = &overlay->marks->items[mark].generate;
        if (overlay_kind(overlay, mark) == MARK_FOREST && recipe->is_on &&
            terrain_is_open(ground, cell, recipe->not_class))
            return (uint16_t)clamp_d(floor(terrain_height(ground, at) / WOOD_STEP_M) +
                                         WOOD_STEP_AT_SEA_LEVEL,
                                     1, UINT16_MAX);
    }
    return 0;
}
