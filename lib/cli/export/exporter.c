#include "cli/export/exporter.h"

#ifdef __GLIBC__
#include <malloc.h>
#include <math.h>
#include <string.h>
#endif

#include "cli/export/bundle.h"
#include "cli/inputs/keeps.h"
#include "cli/inputs/mosaic.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "cli/places.h"
#include "cli/system.h"
#include "export/engines/encode.h"
#include "export/engines/layout.h"
#include "export/engines/manifest.h"
#include "export/engines/sample.h"
#include "tile/chart/ground.h"

/* A share of the window that is worth a word. */
#define NOTABLE_SHARE 0.005
/* Of land beyond the tiles: what rounding up to a legal size may add. */
#define FITTING_SHARE 0.1

static Region region = {.elevation_m = {NAN, NAN}};
static LayoutWish wish = {.spacing_m = NAN, .window_m = {NAN}, .centre_m = {NAN}};
static double tiles[2] = {NAN}, latitude_deg[2] = {NAN}, fade_m = 32;
static const char *out, *rivers, *roads, *overlay;
static int64_t max_layers;
static List keep;
static int layout;
static bool find_land, dry_run, as_json;

static const Option shared_options[] = {
    {"out", OPTION_PATH(&out, "DIR"), "the folder to write, whole or not at all"},
    {"size", OPTION_INTEGER(&wish.size, 1, 1000000),
     "a tile's vertices each way; by default a legal size that suits the window"},
    {"window-m", OPTION_REALS(wish.window_m, "WEST,SOUTH,WIDTH,HEIGHT", -1e12, 1e12),
     "the ground to cover, from its north-west corner; by default all of it, or all its tiles"},
    {"tiles", OPTION_REALS(tiles, "COLUMNS,ROWS", 1, REGION_MAX_TILES),
     "how many tiles; by default as many as cover the window"},
    {"centre-m", OPTION_REALS(wish.centre_m, "EAST,NORTH", -1e12, 1e12),
     "put the middle of the tiles here"},
    {"find-land", OPTION_FLAG(&find_land), "put the tiles where they hold the most land"},
    {"spacing-m", OPTION_REAL(&wish.spacing_m, FRAME_MIN_CELL_M, FRAME_MAX_CELL_M),
     "the distance between vertices; by default the ground's own"},
    {"elevation-m", OPTION_REALS(region.elevation_m, "LOW,HIGH", -1e6, 1e6),
     "the range of heights that the engine is given; by default a round one that fits"},
    {"rivers", OPTION_PATH(&rivers, "FILE"),
     "a table from graben rivers, for splines; by default a build's own"},
    {"roads", OPTION_PATH(&roads, "FILE"),
     "GeoJSON with roads, for splines; by default a build's own"},
    {"overlay", OPTION_PATH(&overlay, "FILE"), "an overlay.json to copy; by default a build's own"},
    GROUND_OPTIONS,
    {"dry-run", OPTION_FLAG(&dry_run), "print what the export would hold, and write nothing"},
    {"json", OPTION_FLAG(&as_json), "print the dry run as JSON"},
    {"latitude-deg", OPTION_REALS(latitude_deg, "SOUTH,NORTH", -90, 90),
     "the world's edges on a globe, for the dry run's stretch"},
};

static const Option chunk_options[] = {
    {"max-layers", OPTION_INTEGER(&max_layers, 1, LIMIT_MATERIALS),
     "the most materials in one Unreal component or Unity tile; by default all, or 20 in Unity"},
    {"keep", OPTION_TEXTS(&keep, "MATERIAL"),
     "a material to keep before heavier ones; by default road"},
    {"fade-m", OPTION_REAL(&fade_m, 0, 1e6), "the distance over which a dropped material fades"},
};

static const Option layout_option = {
    "layout", OPTION_CHOICE(&layout, "landscapes|tiled"),
    "a landscape for each tile, or the tiles of one for the editor's tiled import"};

static const Option *options_for(const Engine *engine) {
    static Option options[COUNT_OF(shared_options) + COUNT_OF(chunk_options) + 2];
    int count = 0;
    for (int i = 0; i < COUNT_OF(shared_options); i++)
        options[count++] = shared_options[i];
    for (int i = 0; i < COUNT_OF(chunk_options) && engine->chunk_quads; i++)
        options[count++] = chunk_options[i];
    if (engine->can_join)
        options[count] = layout_option;
    return options;
}

static void read_wishes(void) {
    if (!out && !dry_run)
        die("--out is needed: the folder to write; --dry-run only shows the plan");
    if (as_json && !dry_run)
        die("--json is for --dry-run; an export's own figures are in its " REGION_MANIFEST);
    if (region.elevation_m[0] >= region.elevation_m[1])
        die("--elevation-m must rise from LOW to HIGH");
    if (region.engine->chunk_quads && !max_layers && !region.engine->usual_layer_limit &&
        (keep.count || tool_given("fade-m")))
        die("--keep and --fade-m are for --max-layers");
    if (latitude_deg[0] > latitude_deg[1])
        die("--latitude-deg gives the south edge first");
    if (tool_given("centre-m") && (find_land || tool_given("window-m")))
        die("--centre-m places the tiles, so it goes with neither --window-m nor --find-land");
    if (tool_given("tiles")) {
        if (tiles[0] != floor(tiles[0]) || tiles[1] != floor(tiles[1]))
            die("--tiles takes whole numbers");
        wish.columns = (int64_t)tiles[0];
        wish.rows = (int64_t)tiles[1];
    } else if (find_land && !tool_given("window-m")) {
        wish.columns = wish.rows = 1;
    }
    wish.is_joined = layout;
    if (wish.size)
        check(layout_check_size(region.engine, wish.size));
}

static void report_ground(const Preview *preview) {
    if (preview->beyond > NOTABLE_SHARE)
        warn("%.0f %% of the window lies past the ground's edge, whose heights it continues; "
             "--size, --spacing-m and --window-m change the fit",
             100 * preview->beyond);
    if (preview->coarse_land > NOTABLE_SHARE)
        (preview->coarse_land > FITTING_SHARE ? warn : note)(
            "%.0f %% of the window's land has no detail tiles, and comes from the coarse grid",
            100 * preview->coarse_land);
    const Frame *frame = mosaic_frame(region.ground);
    if (isnan(wish.spacing_m) && region.spacing_m != frame->cell_m)
        note("the ground's cells of %.10g m are resampled to %.10g m, the nearest spacing that %s "
             "takes",
             frame->cell_m, region.spacing_m, region.engine->title);
    if (region.engine->caution && region.engine->caution(&region))
        warn("%s", region.engine->caution(&region));
    double window_m[4];
    region_window(&region, window_m);
    if (frame->wrap && window_m[2] > frame_world_width_m(frame))
        note("the window is wider than the world, so its east end repeats its west");
}

/* 0 for none. */
static int layer_limit(void) {
    const int usual = region.engine->usual_layer_limit;
    return max_layers ? (int)max_layers : region.material_count > usual ? usual : 0;
}

static void print_plan(const char *source, const Preview *preview) {
    region.limits.limit = layer_limit();
    Region fitted = region;
    if (!isfinite(preview->heights_m[1] - preview->heights_m[0]))
        die("the window holds no heights, or infinite ones");
    const Status fits = sample_fit_elevation(&fitted, preview->heights_m);
    Text *text = tool_array(1, sizeof *text);
    manifest_add_plan(text, fits.failed ? &region : &fitted, preview,
                      fits.failed ? fits.cause : NULL,
                      overlay || exporter_find(source, "overlay.json"), as_json);
    output_text(NULL, text);
    if (fits.failed)
        warn("the export would be refused: %s", fits.cause);
}

static uint64_t material_bit(const char *name) {
    for (int i = 0; i < region.material_count; i++)
        if (strcmp(region.materials[i].name, name) == 0)
            return (uint64_t)1 << i;
    return 0;
}

/* A road covers little of any chunk, and would be the first to go. */
static uint64_t favoured_materials(void) {
    uint64_t bits = keep.count ? 0 : material_bit("road");
    for (int64_t i = 0; i < keep.count; i++) {
        if (!material_bit(word_at(&keep, i)))
            die("--keep: the ground has no material \"%s\"", word_at(&keep, i));
        bits |= material_bit(word_at(&keep, i));
    }
    return bits;
}

static void write_tiles(void) {
#ifdef __GLIBC__
    /* A finished file goes straight back to the system, and a band's scratch does not. */
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
#endif
    Encoder encoder = {bundle_put_text, {0}};
    for (int64_t i = 0; i < region_tiles(&region); i++) {
        check(encode_tile(&region, region_tile(&region, i), &encoder));
#ifdef __GLIBC__
        malloc_trim(0); /* or each thread would keep the most that it ever held */
#endif
        show_progress((double)(i + 1) / (double)region_tiles(&region));
    }
    for (int i = 0; i < REGION_MAPS; i++)
        if (encoder.saturated[i])
            note("%lld samples of %s are past the top of its map, %g %s, and are white",
                 (long long)encoder.saturated[i], REGION_MAP[i].name, REGION_MAP[i].top,
                 REGION_MAP[i].unit);
    if (region.missing)
        warn("%lld vertices have no data, and are holes; move the window onto ground that has "
             "heights",
             (long long)region.missing);
    if (region.limits.chunks_that_drop)
        warn("%lld of %lld chunks had more than %d materials, so the lightest fade out; use fewer "
             "materials",
             (long long)region.limits.chunks_that_drop,
             (long long)region.limits.columns * region.limits.rows, region.limits.limit);
}

/* A build's file, in the metres of the ground that is exported. */
static const char *find_beside(const char *source, const char *name, const char *on_chart) {
    return exporter_find(source, local_of(mosaic_frame(region.ground)).is_chart ? on_chart : name);
}

static void write_folder(const char *source, const Preview *preview) {
    enum { RIVERS, ROADS, MANIFEST, NOTE, TEXTS };
    Text *texts = tool_array(TEXTS, sizeof *texts);
    check_in(input_name(source), sample_heights(&region));
    check(sample_fit_elevation(&region, region.heights_m));
    if ((rivers =
             rivers ? rivers : find_beside(source, "grids/rivers.table", "chart/rivers.table")))
        exporter_add_rivers(&texts[RIVERS], &region, rivers);
    if ((roads = roads ? roads : exporter_find(source, "overlay.geojson")))
        exporter_add_roads(&texts[ROADS], &region, roads);
    bundle_open(out, region.engine->name);
    const uint64_t favoured = favoured_materials();
    if (layer_limit())
        check(sample_limits(&region, layer_limit(), fade_m, favoured, tool_array(1, sizeof(Pool))));
    if (layer_limit() && !max_layers)
        material_limit_share(&region.limits);
    if (region.engine->block_quads)
        check(sample_blocks(&region));
    write_tiles();
    manifest_add(&texts[MANIFEST], &region, &texts[RIVERS], &texts[ROADS]);
    bundle_put_text(REGION_MANIFEST, &texts[MANIFEST]);
    if ((overlay = overlay ? overlay : find_beside(source, "overlay.json", "chart/overlay.json")))
        bundle_put_text("overlay.json", read_file(overlay, PICTURE_MAX_FILE_BYTES));
    manifest_add_note(&texts[NOTE], &region);
    bundle_put_text(BUNDLE_NOTE, &texts[NOTE]);
    bundle_close();
    report_ground(preview);
}

/* A window of a globe can be planned before its chart has been cut. */
static Mosaic *chart_for_plan(const char *source) {
    const char *world = exporter_find(source, "world.grid");
    const Grid *globe = load_grid(world ? world : source);
    if (!frame_as_world(&globe->frame).sphere)
        need_flat(&globe->frame, source);
    static Grid chart;
    static LocalCrs crs;
    static Mosaic *ground;
    chart.frame = local_frame(&globe->frame,
                              keeps_chart_centre(&(List){0}, &globe->frame, wish.window_m), &crs);
    check(chart_ground(globe, &chart));
    check(mosaic_of_grid(&chart, &ground));
    return ground;
}

int exporter_run(int argc, char **argv, const Engine *engine, const char *summary) {
    static Tool tool;
    tool = (Tool){engine->name, summary, NULL, TOOL_READS | TOOL_NO_TAKE, options_for(engine)};
    const Command *command = tool_start(argc, argv, &tool);
    const char *source = only_input(command);
    region.engine = engine;
    read_wishes();
    region.ground = open_ground(command);
    const bool plans_globe = dry_run && mosaic_frame(region.ground)->sphere &&
                             tool_given("window-m") && strcmp(source, "-") != 0;
    if (plans_globe)
        region.ground = chart_for_plan(source);
    need_flat(mosaic_frame(region.ground), input_name(source));
    window_on(mosaic_frame(region.ground), wish.window_m);
    mosaic_from_map(region.ground, &wish.centre_m[0], &wish.centre_m[1]);
    /* A preview at the tiles would read every one of them. */
    const char *world = find_beside(source, "world.grid", MOSAIC_CHART);
    static Mosaic *coarse;
    coarse = region.ground;
    if (world)
        check(mosaic_open(world, &coarse));
    check(layout_name_layers(&region));
    check(layout_choose(&region, &wish));
    if (find_land)
        check_in(input_name(source), preview_find_land(&region, coarse));
    Preview preview;
    check(preview_at(&region, coarse, latitude_deg, &preview));
    if (dry_run) {
        print_plan(source, &preview);
        report_ground(&preview);
    } else {
        write_folder(source, &preview);
    }
    return 0;
}
