#include "web/globe.h"

#include "cli/export/bundle.h"
#include "cli/export/exporter.h"
#include "cli/system.h"
#include "grid/local.h"

#define LARGEST_PIXEL_CELLS 1.05 /* on the equator: a planet has few cells, and none to spare */

enum { RIM_STEPS = 16 };

XyzGlobe *globe_open(Scene *scene, const char *folder) {
    XyzGlobe *globe = tool_array(1, sizeof *globe);
    globe->ground = scene->ground;
    if (mosaic_frame(scene->ground)->sphere)
        return globe;
    if (!local_of(mosaic_frame(scene->ground)).is_chart || !exporter_find(folder, "world.grid"))
        return NULL;
    globe->chart = exporter_find(folder, "tiles/tiles.txt") ? scene->ground : NULL;
    memcpy(globe->detail_m, scene->window_m, sizeof globe->detail_m);
    check(mosaic_open(exporter_find(folder, "world.grid"), &globe->ground));
    if (exporter_find(folder, "surface.grid"))
        check(mosaic_add_fallback(globe->ground, exporter_find(folder, "surface.grid")));
    scene->ground = globe->ground;
    layout_window_of(mosaic_frame(globe->ground), scene->window_m);
    return globe;
}

static void find_insets(XyzGlobe *globe, Pyramid *pyramid) {
    const Frame *frame = mosaic_frame(globe->chart);
    const Local local = local_of(frame);
    const double *w = globe->detail_m;
    const Vec2 middle = map_to_degrees(
        local.round_m, local_to_map(&local, (Vec3){w[0] + w[2] / 2, w[1] + w[3] / 2, 0}));
    Vec2 low = middle, high = middle;
    for (int y = 0; y <= RIM_STEPS; y++)
        for (int x = 0; x <= RIM_STEPS; x++) {
            const Vec3 place_m = {w[0] + w[2] * x / RIM_STEPS, w[1] + w[3] * y / RIM_STEPS, 0};
            Vec2 at = map_to_degrees(local.round_m, local_to_map(&local, place_m));
            at.x = seam_nearest(at.x, middle.x, 360);
            low = (Vec2){fmin(low.x, at.x), fmin(low.y, at.y)};
            high = (Vec2){fmax(high.x, at.x), fmax(high.y, at.y)};
        }
    XyzArea areas[2];
    const int count = xyz_globe_areas(low, high, areas);
    for (int i = 0; i < count; i++)
        LIST_PUSH(&pyramid->insets, XyzArea, areas[i]);
    check(list_status(&pyramid->insets));
    const double breadth = cos_deg(fmin(fabs(middle.y), XYZ_TOP_DEG));
    if (count)
        pyramid->inset_zoom = max_i64(
            pyramid->max_zoom, xyz_zoom_for(SQRT2_F * frame->cell_m / breadth, local.round_m));
    else
        warn("the detail tiles lie beyond %.0f degrees, where a web map ends; move their window "
             "toward the equator",
             XYZ_TOP_DEG);
}

void globe_plan(const Scene *scene, int64_t max_zoom, Pyramid *pyramid) {
    const Frame *frame = mosaic_frame(scene->ground);
    const double round_m = frame_world_width_m(frame), *w = scene->window_m;
    XyzGlobe *globe = pyramid->globe;
    const double south_m = fmax(w[1], 0), north_m = fmin(w[1] + w[3], round_m / 2);
    memcpy(globe->window_m, (double[]){w[0], south_m, fmin(w[2], round_m), north_m - south_m},
           sizeof globe->window_m);
    XyzArea areas[2];
    const int count =
        xyz_globe_areas(map_to_degrees(round_m, (Vec3){w[0], south_m, 0}),
                        map_to_degrees(round_m, (Vec3){w[0] + w[2], north_m, 0}), areas);
    if (!count)
        die("the window lies beyond %.0f degrees, where a web map ends; move their window toward "
            "the equator",
            XYZ_TOP_DEG);
    pyramid->area = areas[0];
    if (count > 1) { /* the ground between its two parts is clear */
        pyramid->area.window_m[0] = areas[1].window_m[0];
        pyramid->area.window_m[2] = -2 * areas[1].window_m[0];
    }
    pyramid->max_zoom =
        max_zoom < 0 ? xyz_zoom_for(LARGEST_PIXEL_CELLS * frame->cell_m, round_m) : max_zoom;
    globe->max_zoom = pyramid->inset_zoom = pyramid->max_zoom;
    if (globe->chart && max_zoom < 0 && !scene->is_given)
        find_insets(globe, pyramid);
    web_list_tiles(pyramid);
}

void globe_put_features(const List *paths, const char *folder, Json *manifest) {
    static const char *const usual[] = {"lakes.geojson", "rivers.geojson", "overlay.geojson"};
    json_array(json_break(manifest, 2), "features");
    for (int64_t i = 0; i < (paths->count ? paths->count : COUNT_OF(usual)); i++) {
        const char *path = paths->count ? word_at(paths, i) : exporter_find(folder, usual[i]);
        if (!path)
            continue;
        const char *name =
            tool_format("features/%s", strrchr(path, '/') ? strrchr(path, '/') + 1 : path);
        bundle_put_text(name, read_file(path, PICTURE_MAX_FILE_BYTES));
        json_string(manifest, NULL, name);
    }
    json_end(manifest);
}
