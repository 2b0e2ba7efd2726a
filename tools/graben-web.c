/* web: Terrarium and colour XYZ tiles, with a page that shows them in MapLibre. */
#include "cli/export/bundle.h"
#include "cli/pass.h"
#include "cli/system.h"
#include "grid/sphere.h"
#include "web/globe.h"
#include "web/maplibre.h"

enum { MAX_SCRIPT_BYTES = 1 << 24, PROBES = 16 };

static double window_m[4] = {NAN, NAN, NAN, NAN}, elevation_m[2] = {NAN, NAN}, land_top_m = NAN;
static int64_t max_zoom = -1;
static bool inset;
static List features;
static int style = STYLE_SATELLITE;
static const char *title = "graben", *maplibre, *maplibre_url, *checked, *source;

static const Option options[] = {
    {"window-m", OPTION_REALS(window_m, "WEST,SOUTH,WIDTH,HEIGHT", -1e9, 1e9),
     "the ground to show; by default all of the tiles, or of the grid"},
    {"max-zoom", OPTION_INTEGER(&max_zoom, 0, XYZ_MAX_ZOOM),
     "the finest tiles; by default those whose pixels are nearest to the cells in size"},
    {"inset", OPTION_FLAG(&inset),
     "show the whole world by default, and make the finer zooms only over the detail tiles"},
    {"style", OPTION_CHOICE(&style, LOCAL_STYLE_WORDS), "how the colour tiles are painted"},
    {"features", OPTION_PATHS(&features, "FILE"),
     "GeoJSON to draw on a sphere; by default a build's lakes, rivers and overlay"},
    {"title", OPTION_TEXT(&title, "TEXT"), "the page's title"},
    {"maplibre", OPTION_PATH(&maplibre, "DIR"),
     "copy MapLibre from that dist folder, in place of the pinned version"},
    {"maplibre-url", OPTION_TEXT(&maplibre_url, "URL"),
     "have the page load MapLibre from that folder instead"},
    {"elevation-m", OPTION_REALS(elevation_m, "LOW,HIGH", -1e6, 1e6),
     "refuse heights outside this range"},
    {"land-top-m", OPTION_REAL(&land_top_m, 0.001, 1e6),
     "where the colours by height end; by default a percentile of the land"},
    GROUND_OPTIONS,
    {"check", OPTION_PATH(&checked, "DIR"), "write nothing, and check an earlier export"},
    {"source", OPTION_PATH(&source, "PATH"), "the ground that --check compares it with"},
    {0},
};

static const Tool tool = {"web", "export Terrarium and colour tiles, with a MapLibre page", NULL,
                          TOOL_READS | TOOL_NO_TAKE | TOOL_WRITES, options};

static int64_t zoom_for(double pixel_m) {
    return xyz_zoom_for(pixel_m, 2 * XYZ_REACH_M);
}

static double coarsest_cell_m(const Mosaic *ground, const double area_m[4]) {
    double cell_m = 0;
    for (int y = 0; y < PROBES; y++)
        for (int x = 0; x < PROBES; x++)
            cell_m = fmax(cell_m, mosaic_cell_m(ground, area_m[0] + (x + 0.5) / PROBES * area_m[2],
                                                area_m[1] + (y + 0.5) / PROBES * area_m[3]));
    return cell_m;
}

/* The part of each detail tile that is in the window, which may run past the seam. */
static void find_insets(const Mosaic *ground, Pyramid *pyramid) {
    const Frame *frame = mosaic_frame(ground);
    const double *shown_m = pyramid->area.window_m;
    for (int64_t i = 0; i < mosaic_tile_count(ground); i++)
        for (int turn = -frame->wrap; turn <= frame->wrap; turn++) {
            const Frame tile = mosaic_tile_frame(ground, i);
            XyzArea part = pyramid->area;
            double *w = part.window_m;
            layout_window_of(&tile, w);
            w[0] += turn * frame_world_width_m(frame);
            for (int axis = 0; axis < 2; axis++) {
                const double end_m = fmin(w[axis] + w[axis + 2], shown_m[axis] + shown_m[axis + 2]);
                w[axis] = fmax(w[axis], shown_m[axis]);
                w[axis + 2] = end_m - w[axis];
            }
            if (fmin(w[2], w[3]) > frame->cell_m / 2)
                LIST_PUSH(&pyramid->insets, XyzArea, part);
        }
    check(list_status(&pyramid->insets));
}

static void plan_pyramid(const Scene *scene, Pyramid *pyramid) {
    XyzArea *area = &pyramid->area;
    memcpy(area->window_m, scene->window_m, sizeof area->window_m);
    if (!xyz_fits(area))
        for (int axis = 0; axis < 2; axis++)
            area->origin_m[axis] = area->window_m[axis] + area->window_m[axis + 2] / 2;
    pyramid->max_zoom = pyramid->inset_zoom =
        max_zoom < 0 ? zoom_for(SQRT2_F * mosaic_frame(scene->ground)->cell_m) : max_zoom;
    if (inset && max_zoom < 0) {
        pyramid->max_zoom =
            min_i64(zoom_for(SQRT2_F * coarsest_cell_m(scene->ground, area->window_m)),
                    pyramid->inset_zoom);
        find_insets(scene->ground, pyramid);
    }
    if (!pyramid->insets.count)
        pyramid->inset_zoom = pyramid->max_zoom;
    /* The coarsest zoom shows the window in about half a tile. */
    const double side_m = fmax(area->window_m[2], area->window_m[3]);
    pyramid->min_zoom = min_i64(zoom_for(2 * side_m / XYZ_SIDE), pyramid->max_zoom);
    web_list_tiles(pyramid);
}

/* Gives why the page has no MapLibre, or NULL. */
static const char *put_page(const char *folder) {
    bundle_put_text("index.html", read_file(shared_file("web.html"), MAX_SCRIPT_BYTES));
    bundle_put_text("map.js", read_file(shared_file("web.js"), MAX_SCRIPT_BYTES));
    if (maplibre)
        maplibre_put(maplibre);
    return maplibre || maplibre_url ? NULL : maplibre_put_pinned(folder);
}

static void add_insets(Json *json, const Pyramid *pyramid) {
    json_object(json_break(json, 2), "inset");
    json_integer(json, "max_zoom", pyramid->inset_zoom);
    json_array(json, "windows_m");
    for (int64_t i = 0; i < pyramid->insets.count; i++)
        json_reals(json_break(json, 4), NULL, NULL,
                   ((const XyzArea *)pyramid->insets.items)[i].window_m, 4);
    json_end(json);
    json_end(json);
}

static void put_manifest(const Scene *scene, const Pyramid *pyramid, const char *input) {
    Json *json = &(Json){.text = tool_array(1, sizeof(Text))};
    scene_begin_manifest(scene, tool.name, scene_world_to_map(scene, false), json);
    json_string(json_break(json, 2), "crs", "EPSG:3857");
    if (pyramid->globe) {
        json_real(json_break(json, 2), "radius_m", "%.9g",
                  sphere_radius_m(mosaic_frame(scene->ground)));
        json_reals(json_break(json, 2), "plane_m", NULL, pyramid->area.window_m, 4);
        globe_put_features(&features, input, json);
    } else {
        json_reals(json_break(json, 2), "origin_m", NULL, pyramid->area.origin_m, 2);
    }
    json_integer(json_break(json, 2), "tile_px", XYZ_SIDE);
    json_integer(json_break(json, 2), "min_zoom", pyramid->min_zoom);
    json_integer(json_break(json, 2), "max_zoom", pyramid->max_zoom);
    if (pyramid->inset_zoom > pyramid->max_zoom)
        add_insets(json, pyramid);
    json_string(json_break(json, 2), "terrarium", "terrarium/{z}/{x}/{y}.png");
    json_string(json_break(json, 2), "color", "color/{z}/{x}/{y}.png");
    json_string(json_break(json, 2), "title", title);
    json_string(json_break(json, 2), "maplibre", maplibre_url ? maplibre_url : MAPLIBRE_FOLDER);
    json_finish(json);
    bundle_put_text(SCENE_MANIFEST, json->text);
}

static void put_note(const Pyramid *pyramid, bool is_flat) {
    Text *text = tool_array(1, sizeof *text);
    text_add(text, "Serve this folder and open it; a browser does not run the page from a file:\n\n"
                   "  python3 -m http.server --bind 127.0.0.1\n\n");
    if (is_flat)
        text_add(
            text,
            "The page shows flat tiles, because graben could not get MapLibre GL JS through npm.\n"
            "Its warning said why. Export again once that is mended, and the map is in 3D.\n\n");
    else
        text_add(text, "The page loads MapLibre GL JS from %s.\n\n",
                 maplibre_url ? maplibre_url : MAPLIBRE_FOLDER " in this folder");
    const double scale = pyramid->globe ? xyz_globe_pixel_m(pyramid->globe, 0) / xyz_pixel_m(0) : 1;
    text_add(text,
             "For your own map: XYZ tiles of %d pixels, zooms %d to %d (%.4g m a pixel).\n\n"
             "  color/{z}/{x}/{y}.png       raster\n"
             "  terrarium/{z}/{x}/{y}.png   raster-dem, encoding terrarium, exaggeration %.4g\n\n",
             XYZ_SIDE, (int)pyramid->min_zoom, (int)pyramid->max_zoom,
             scale * xyz_pixel_m(pyramid->max_zoom), 1 / scale);
    if (pyramid->inset_zoom > pyramid->max_zoom)
        text_add(
            text,
            "Over the detail tiles they go on to zoom %d (%.4g m): see \"inset\" in " SCENE_MANIFEST
            ".\n",
            (int)pyramid->inset_zoom, scale * xyz_pixel_m(pyramid->inset_zoom));
    if (pyramid->globe)
        text_add(text,
                 "They are in Web Mercator, and their longitudes and latitudes are the planet's.\n"
                 "The sizes of pixels are those on its equator.\n");
    else
        text_add(
            text,
            "The world's %.10g m east, %.10g m north is at 0 E, 0 N, and its metres are those of "
            "EPSG:3857.\n",
            pyramid->area.origin_m[0], pyramid->area.origin_m[1]);
    bundle_put_text(BUNDLE_NOTE, text);
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    if (checked)
        return web_check(checked, source);
    if (source)
        die("--source needs --check; name the ground to export as an input");
    if (maplibre && maplibre_url)
        die("give --maplibre or --maplibre-url, not both");
    static Pyramid pyramid;
    Scene scene = scene_open(command, (double[]){NAN, NAN, NAN, NAN});
    pyramid.globe = globe_open(&scene, only_input(command));
    scene = scene_within(scene, window_m);
    const Frame *frame = mosaic_frame(scene.ground);
    if (features.count && !pyramid.globe)
        die("--features needs a sphere, whose GeoJSON is in degrees, and %s is flat", scene.source);
    if (inset && !scene.is_given)
        layout_window_of(frame, scene.window_m);
    if (style == STYLE_BIOME && !mosaic_layer(scene.ground, "biome"))
        die("%s has no biomes to show; run graben climate first", scene.source);
    if (pyramid.globe)
        globe_plan(&scene, max_zoom, &pyramid);
    else
        plan_pyramid(&scene, &pyramid);
    if (frame->georeferenced && !pyramid.globe)
        note("the ground is not reprojected: it lies at 0 E, 0 N");

    double range_m[2];
    bundle_open(command->out, tool.name);
    const char *lack = put_page(command->out);
    web_put_tiles(scene.ground, &pyramid,
                  (Look){(Style)style, scene_land_top_m(&scene, land_top_m), 1}, range_m);
    scene_refuse_outside(elevation_m, range_m[0], range_m[1]);
    put_manifest(&scene, &pyramid, only_input(command));
    put_note(&pyramid, lack);
    bundle_close();
    note("%lld tiles of each set, at zooms %d to %d", (long long)pyramid.tiles.count,
         (int)pyramid.min_zoom, (int)pyramid.inset_zoom);
    if (style == STYLE_SATELLITE && (inset || scene.is_given))
        warn_of_clay(scene.ground);
    if (lack)
        warn("the page is flat, not 3D, since it has no MapLibre: %s. The next export tries again; "
             "--maplibre names a copy of your own",
             lack);
    return 0;
}
