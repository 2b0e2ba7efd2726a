/* web: Terrarium and colour XYZ tiles, with a page that shows them in MapLibre. */
#include "cli/export/bundle.h"
#include "cli/system.h"
#include "web/pyramids.h"

enum { MAX_SCRIPT_BYTES = 1 << 24 };

static double window_m[4] = {NAN, NAN, NAN, NAN}, elevation_m[2] = {NAN, NAN}, land_top_m = NAN;
static int64_t max_zoom = -1;
static int style = STYLE_SATELLITE;
static const char *title = "graben", *maplibre, *maplibre_url, *checked, *source;

static const Option options[] = {
    {"window-m", OPTION_REALS(window_m, "WEST,SOUTH,WIDTH,HEIGHT", -1e9, 1e9),
     "the ground to show; by default all of the tiles, or of the grid"},
    {"max-zoom", OPTION_INTEGER(&max_zoom, 0, XYZ_MAX_ZOOM),
     "the finest tiles; by default those whose pixels are nearest to the cells in size"},
    {"style", OPTION_CHOICE(&style, LOCAL_STYLE_WORDS), "how the colour tiles are painted"},
    {"title", OPTION_TEXT(&title, "TEXT"), "the page's title"},
    {"maplibre", OPTION_PATH(&maplibre, "DIR"),
     "copy MapLibre into the folder from its dist folder"},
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

/* The first zoom at which a pixel is no larger than that. */
static int64_t zoom_for(double pixel_m) {
    int64_t zoom = 0;
    while (zoom < XYZ_MAX_ZOOM && xyz_pixel_m(zoom) > pixel_m)
        zoom++;
    return zoom;
}

static void put_copy(const char *name, const char *path) {
    const Text *file = read_file(path, MAX_SCRIPT_BYTES);
    bundle_put(name, file->items, file->count);
}

static void put_page(void) {
    static const char *const PARTS[] = {"maplibre-gl.mjs", "maplibre-gl-worker.mjs",
                                        "maplibre-gl.css"};
    put_copy("index.html", shared_file("web.html"));
    put_copy("map.js", shared_file("web.js"));
    for (int i = 0; i < COUNT_OF(PARTS) && maplibre; i++)
        put_copy(tool_format("maplibre/%s", PARTS[i]), tool_format("%s/%s", maplibre, PARTS[i]));
}

static void put_texts(const Scene *scene, const Pyramid *pyramid) {
    Text manifest = {0}, text = {0};
    Json *json = &(Json){.text = &manifest};
    scene_begin_manifest(scene, tool.name, scene_world_to_map(scene, false), json);
    json_string(json_break(json, 2), "crs", "EPSG:3857");
    json_integer(json_break(json, 2), "tile_px", XYZ_SIDE);
    json_integer(json_break(json, 2), "min_zoom", pyramid->min_zoom);
    json_integer(json_break(json, 2), "max_zoom", pyramid->max_zoom);
    json_string(json_break(json, 2), "terrarium", "terrarium/{z}/{x}/{y}.png");
    json_string(json_break(json, 2), "color", "color/{z}/{x}/{y}.png");
    json_string(json_break(json, 2), "title", title);
    json_string(json_break(json, 2), "maplibre", maplibre_url ? maplibre_url : "maplibre/");
    json_finish(json);
    bundle_put_text(SCENE_MANIFEST, &manifest);
    text_add(
        &text,
        "Serve this folder and open it; a browser does not run the page from a file:\n\n"
        "  python3 -m http.server --bind 127.0.0.1\n\n"
        "The page uses MapLibre GL JS 6, which is not a part of graben. It loads it from\n%s, and "
        "shows flat tiles if it is not there.\n%s\n"
        "For your own map: XYZ tiles of %d pixels, zooms %d to %d (%.4g m a pixel).\n\n"
        "  color/{z}/{x}/{y}.png       raster\n"
        "  terrarium/{z}/{x}/{y}.png   raster-dem, encoding terrarium, exaggeration 1\n\n"
        "The world's south-west corner is at 0 E, 0 N, and its metres are those of EPSG:3857.\n",
        maplibre_url ? maplibre_url : "maplibre/ in this folder",
        maplibre || maplibre_url
            ? ""
            : "To put it there, run this here; later exports keep it:\n\n"
              "  mkdir maplibre && npm pack maplibre-gl@6 &&\n"
              "    tar -xzf maplibre-gl-6*.tgz -C maplibre --strip-components 2 package/dist\n",
        XYZ_SIDE, (int)pyramid->min_zoom, (int)pyramid->max_zoom, xyz_pixel_m(pyramid->max_zoom));
    bundle_put_text(BUNDLE_NOTE, &text);
    list_free(&manifest);
    list_free(&text);
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    if (checked)
        return web_check(checked, source);
    if (source)
        die("--source needs --check; name the ground to export as an input");
    if (maplibre && maplibre_url)
        die("give --maplibre or --maplibre-url, not both");
    const Scene scene = scene_open(command, window_m);
    const Frame *frame = mosaic_frame(scene.ground);
    if (style == STYLE_BIOME && !mosaic_layer(scene.ground, "biome"))
        die("%s has no biomes to show; run graben climate first", scene.source);
    Pyramid pyramid = {.max_zoom = max_zoom < 0 ? zoom_for(SQRT2_F * frame->cell_m) : max_zoom};
    memcpy(pyramid.window_m, scene.window_m, sizeof pyramid.window_m);
    /* The coarsest zoom shows the window in about half a tile. */
    const double side_m = fmax(scene.window_m[2], scene.window_m[3]);
    pyramid.min_zoom = min_i64(zoom_for(2 * side_m / XYZ_SIDE), pyramid.max_zoom);
    const int64_t count = web_count(&pyramid);
    if (frame->georeferenced)
        note("the ground is not reprojected: its south-west corner lies at 0 E, 0 N");

    double range_m[2];
    bundle_open(command->out, tool.name);
    put_page();
    web_put_tiles(scene.ground, &pyramid,
                  (Look){(Style)style, scene_land_top_m(&scene, land_top_m), 1}, range_m);
    scene_refuse_outside(elevation_m, range_m[0], range_m[1]);
    put_texts(&scene, &pyramid);
    bundle_close();
    note("%lld tiles of each set, at zooms %d to %d%s", (long long)count, (int)pyramid.min_zoom,
         (int)pyramid.max_zoom,
         maplibre || maplibre_url ? "" : "; " BUNDLE_NOTE " says how to give the page MapLibre");
    return 0;
}
