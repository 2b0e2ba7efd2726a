/* Terrain3D for Godot: X east, Y up, Z south, in metres. y = low + code / 65535 * (high - low).
 * Its importer takes one file a run and cuts it into regions, so a tile may hold several.
 *
 * The importer's position is in metres up to version 1.0.2, and in vertices after it. The two agree
 * at a spacing of 1, and regions are saved by their vertices, so the import is made at that spacing
 * and only the game's own node is given the true one. */
#include "export/engines/manifest.h"

#include "base/numeric.h"

enum {
    USUAL_REGION = 256,
    LARGEST_REGION = 2048,
    REGIONS_ACROSS = 32,
    FARTHEST_TYPED = 8192, /* the importer's panel holds a position to this */
    LISTED_TILES = 64,
};

#define INSPECTOR_STEP_M 0.05

static bool is_legal(int64_t size) {
    return __builtin_popcountll((uint64_t)size) == 1;
}

static int64_t vertices_across(const Region *region) {
    return max_i64(region->columns, region->rows) * region->size;
}

static int64_t region_size(const Region *region) {
    int64_t size = min_i64(USUAL_REGION, region->size);
    while (size * REGIONS_ACROSS < vertices_across(region))
        size *= 2;
    return size;
}

/* Regions lie to both sides of the origin. */
static TileIndex origin(const Region *region) {
    const int64_t size = region_size(region);
    return (TileIndex){ceil_div(region->columns * region->size, size) / 2 * size,
                       ceil_div(region->rows * region->size, size) / 2 * size};
}

static Status admit(const Region *region) {
    if (region_size(region) > LARGEST_REGION)
        return FAIL(
            "Terrain3D holds %d vertices a side, and this has %lld; take a smaller window%s",
            LARGEST_REGION * REGIONS_ACROSS, (long long)vertices_across(region),
            region->spacing_m < region->engine->spacings_m[1] ? " or a wider spacing" : "");
    return OK;
}

static int list_rasters(const Region *region, TileIndex tile, Raster *rasters) {
    const long long x = tile.x, y = tile.y;
    rasters[0] = raster_named(region->engine, RASTER_HEIGHT, "height_%lld_%lld.r16", x, y);
    rasters[1] = raster_named(region->engine, RASTER_CONTROL, "control_%lld_%lld.exr", x, y);
    return 2;
}

static TileIndex import_position(const Region *region, TileIndex tile) {
    return (TileIndex){tile.x * region->size - origin(region).x,
                       tile.y * region->size - origin(region).y};
}

/* No tile lies farther from the origin than the first. */
static bool fits_panel(const Region *region) {
    return max_i64(origin(region).x, origin(region).y) <= FARTHEST_TYPED;
}

static const char *caution(const Region *region) {
    return fits_panel(region) ? NULL
                              : "the window is too wide for the panel of Terrain3D's importer; "
                                "README.txt has a script that imports it";
}

static void describe(Json *json, const Region *region) {
    json_integer(json, "region_size", region_size(region));
    json_real(json, "vertex_spacing", JSON_PLAIN, region->spacing_m);
    json_integer(json, "import_vertex_spacing", 1);
    json_reals(json, "r16_range", JSON_PLAIN, region->elevation_m, 2);
}

static void describe_tile(Json *json, const Region *region, TileIndex tile) {
    const TileIndex position = import_position(region, tile);
    json_reals(json, "location", JSON_PLAIN,
               region_vertex(region, tile.x * region->size, tile.y * region->size, 0).at, 3);
    JSON_REALS(json, "import_position", "%.0f", (double)position.x, (double)position.y);
}

static void explain_panel(Text *note, const Region *region) {
    text_add(note,
             "  Import Scale     1\n  Height Offset    0\n"
             "  R16 Range        %.12g, %.12g\n  R16 Size         %lld, %lld\n\n"
             "Run Import for each line, and then Save to Disk:\n\n  %-22s%-22s%s\n",
             region->elevation_m[0], region->elevation_m[1], (long long)region->size,
             (long long)region->size, "Height File Name", "Control File Name", "Import Position");
    for (int64_t i = 0; i < min_i64(region_tiles(region), LISTED_TILES); i++) {
        Raster files[2];
        list_rasters(region, region_tile(region, i), files);
        const TileIndex position = import_position(region, region_tile(region, i));
        text_add(note, "  %-22s%-22s%lld, %lld\n", files[0].name, files[1].name,
                 (long long)position.x, (long long)position.y);
    }
    if (region_tiles(region) > LISTED_TILES)
        text_add(note, "  and so on: " REGION_MANIFEST " has each tile's import_position.\n");
}

static void explain_script(Text *note) {
    text_add(
        note,
        "\nThe panel takes no position past %d, and this window needs some. With that scene\n"
        "open, put this folder's path in the script below, run it with File, Run in the\n"
        "script editor, and then Save to Disk:\n\n"
        "@tool\nextends EditorScript\n\nconst FOLDER = \"/path/to/this/folder/\"\n\n"
        "func _run():\n"
        "\tvar all = JSON.parse_string(FileAccess.get_file_as_string(FOLDER + \"" REGION_MANIFEST
        "\"))\n"
        "\tvar span = Vector2(all[\"r16_range\"][0], all[\"r16_range\"][1])\n"
        "\tfor tile in all[\"tiles\"]:\n"
        "\t\tvar maps: Array[Image] = [\n"
        "\t\t\tTerrain3DUtil.load_image(FOLDER + tile[\"height\"], 0, span),\n"
        "\t\t\tTerrain3DUtil.load_image(FOLDER + tile[\"control\"]), null]\n"
        "\t\tvar at = tile[\"import_position\"]\n"
        "\t\tget_scene().data.import_images(maps, Vector3(at[0], 0, at[1]), 0, 1)\n",
        FARTHEST_TYPED);
}

static void explain(Text *note, const Region *region) {
    text_add(note,
             "Open addons/terrain_3d/tools/importer.tscn, select Importer, and set:\n\n"
             "  Region Size      %lld\n  Vertex Spacing   1\n",
             (long long)region_size(region));
    if (fits_panel(region))
        explain_panel(note, region);
    else
        explain_script(note);
    text_add(note,
             "\nThe importer's spacing stays at 1 because its versions place tiles differently at\n"
             "any other. In your own scene, give a Terrain3D node the saved folder as its Data\n"
             "Directory, and set its spacing to %.12g.\n",
             region->spacing_m);
    const double steps = region->spacing_m / INSPECTOR_STEP_M;
    if (fabs(steps - floor(steps + 0.5)) > 1e-9)
        text_add(note, "Set it from a script: the inspector of 1.0.2 takes steps of %g.\n",
                 INSPECTOR_STEP_M);
    text_add(note, "\nThe sea is at Y = 0. X runs east and Z south. Give the node textures with "
                   "these ids:\n\n");
    for (int i = 0; i < region->material_count; i++)
        text_add(note, "  %2d  %s\n", i, region->materials[i].name);
}

const Engine godot_engine = {
    .name = "godot",
    .title = "Godot Terrain3D",
    .least_size = 64,
    .most_size = 8192,
    .usual_sizes = {USUAL_REGION, 4096},
    .is_legal = is_legal,
    .is_usual = is_legal,
    .size_rule = "a power of two, from 64 to 8192",
    .spacings_m = {0.25, 100},
    .code_steps = 65535,
    .heights = STORED_RAW,
    .most_materials = 32,
    .units_per_m = 1,
    .south = 1,
    .is_y_up = true,
    .origin = origin,
    .admit = admit,
    .caution = caution,
    .list_rasters = list_rasters,
    .describe = describe,
    .describe_tile = describe_tile,
    .explain = explain,
    .scales = "[.vertex_spacing] + .r16_range",
    .corner = "[.import_position[] * $all.vertex_spacing, 0]",
    .faults = "empty",
};
