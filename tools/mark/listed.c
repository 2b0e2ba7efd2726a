#include "mark/listed.h"

#include "cli/tool.h"

/* An author's place that moves by more than this many radii or cells is no longer where it was put.
 */
#define SLIGHT_MOVE 2.0

/* Positions are taken to the centimetre, which is no move. */
#define ROUNDING_M 0.02

static void report_move(const Overlay *overlay, const Terrain *ground, const Blob *place) {
    const double moved_m = blob_moved_m(overlay, place);
    const Vec3 at = place->centre;
    if (moved_m < ROUNDING_M)
        return;
    const char *text =
        tool_format("moved \"%s\" by %.0f m to %.0f, %.0f m, off wet or steep ground", place->name,
                    moved_m, at.x, at.y);
    if (!place->is_generated &&
        moved_m > SLIGHT_MOVE * fmax(place->pad_radius_m, ground->frame->cell_m))
        warn_at(at.x, at.y, "%s; put it on dry and level ground", text);
    else
        note("%s", text);
}

static void report_absence(const Overlay *overlay, const ListedPlace *place) {
    const MapSize *map = &overlay->map;
    const Vec3 at = place->at;
    if (place->is_generated)
        warn_at(at.x, at.y,
                "left out the generated town \"%s\" at %.0f, %.0f m, where there is no longer room "
                "on dry, open ground; paint land there, or take it off the list, as saving in the "
                "studio does",
                place->name, at.x, at.y);
    else
        warn_at(fmax(0, fmin(at.x, map->width_m)), fmax(0, fmin(at.y, map->height_m)),
                "left out \"%s\" at %.0f, %.0f m, which is off the map of %.0f x %.0f m; give its "
                "position_m in metres east and north of the south-west corner",
                place->name, at.x, at.y, map->width_m, map->height_m);
}

void report_listed(const Overlay *overlay, const Terrain *ground) {
    for (int64_t i = 0; i < overlay->blobs.count; i++)
        if (overlay_blob(overlay, i)->listed)
            report_move(overlay, ground, overlay_blob(overlay, i));
    for (int64_t i = 0; i < overlay->left_out.count; i++) {
        const ListedPlace *place = ((const ListedPlace **)overlay->left_out.items)[i];
        if (!overlay_named(overlay, place->name)) /* a lock may keep it all the same */
            report_absence(overlay, place);
    }
}
