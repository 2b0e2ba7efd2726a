#include "mark/passes.h"

#include "cli/tool.h"
#include "world/settle/passes.h"

#define TOLERANCE 0.1 /* of a pass's height */

static void report_pass(const Overlay *overlay, const Terrain *ground, const Blob *blob,
                        bool is_heightmap) {
    Saddle saddle;
    check(pass_find_saddle(overlay, ground, blob, &saddle));
    Text *name = tool_array(1, sizeof *name);
    overlay_add_name(name, overlay, blob);
    const Vec3 at = blob->centre;
    const char *pass =
        tool_format("the pass \"%s\" at %.0f, %.0f m", text_string(name), at.x, at.y);
    const double wanted_m = overlay->marks->items[blob->mark].height_m, miss_m = at.z - wanted_m;
    const char *cure = is_heightmap
                           ? "the ground is a heightmap's, which no mark reshapes, so put "
                             "the mark on a saddle of it and give that height"
                           : "move it to the crest of the range, clear of drawn rivers and "
                             "locked ground, or ask for a height nearer the ground's";
    if (!terrain_is_open(ground, terrain_cell(ground, at), NULL))
        warn_at(at.x, at.y, "%s is in the sea or a lake; move it onto a range", pass);
    else if (!saddle.is_found)
        warn_at(at.x, at.y, "%s has no saddle within %.0f m, and lies at %.0f m for %g m; %s", pass,
                saddle.reach_m, at.z, wanted_m, cure);
    else if (fabs(miss_m) > TOLERANCE * wanted_m)
        warn_at(at.x, at.y, "%s is %.0f m high, which is %.0f m %s its %g m; %s", pass, at.z,
                fabs(miss_m), miss_m > 0 ? "above" : "below", wanted_m, cure);
    else
        note("%s is %.0f m high, for %g m", pass, at.z, wanted_m);
}

void report_passes(const Overlay *overlay, const Terrain *ground, bool is_heightmap) {
    for (int64_t i = 0; i < overlay->blobs.count; i++)
        if (overlay_kind(overlay, overlay_blob(overlay, i)->mark) == MARK_PASS)
            report_pass(overlay, ground, overlay_blob(overlay, i), is_heightmap);
}
