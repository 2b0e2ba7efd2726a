/* Terrain3D for Godot: X east, Y up, Z south, in metres. y = low + code / 65535 * (high - low).
 * Its importer takes one file a run and cuts it into regions, so a tile may hold several. */
#include "export/engines/manifest.h"

#include "base/numeric.h"

enum {
    USUAL_REGION = 256,
    LARGEST_REGION = 2048,
    REGIONS_ACROSS = 32,
    FARTHEST_TYPED = 8192, /* the importer's panel holds a position to this */
    LISTED_TILES = 64,
};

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
        return FAIL("Terrain3D holds %d vertices a side, and this has %lld; take a smaller window "
                    "or a wider spacing",
                    LARGEST_REGION * REGIONS_ACROSS, (long long)vertices_across(region));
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

static void describe(Json *json, const Region *region) {
    json_integer(json, "region_size", region_size(region));
    json_real(json, "vertex_spacing", JSON_PLAIN, region->spacing_m);
    json_reals(json, "r16_range", JSON_PLAIN, region->elevation_m, 2);
}

static void describe_tile(Json *json, const Region *region, TileIndex tile) {
    const TileIndex position = import_position(region, tile);
    json_reals(json, "location", JSON_PLAIN,
               region_vertex(region, tile.x * region->size, tile.y * region->size, 0).at, 3);
    JSON_REALS(json, "import_position", "%.0f", (double)position.x, (double)position.y);
}

static void explain(Text *note, const Region *region) {
    text_add(
        note,
        "Open addons/terrain_3d/tools/importer.tscn, select Importer, and set:\n\n"
        "  Region Size      %lld\n  Vertex Spacing   %.12g\n  Import Scale     1\n"
        "  Height Offset    0\n  R16 Range        %.12g, %.12g\n  R16 Size         %lld, %lld\n\n"
        "Run Import for each line, and then Save to Disk:\n\n  %-22s%-22s%s\n",
        (long long)region_size(region), region->spacing_m, region->elevation_m[0],
        region->elevation_m[1], (long long)region->size, (long long)region->size,
        "Height File Name", "Control File Name", "Import Position");
    for (int64_t i = 0; i < min_i64(region_tiles(region), LISTED_TILES); i++) {
        Raster files[2];
        list_rasters(region, region_tile(region, i), files);
        const TileIndex position = import_position(region, region_tile(region, i));
        text_add(note, "  %-22s%-22s%lld, %lld\n", files[0].name, files[1].name,
                 (long long)position.x, (long long)position.y);
    }
    if (region_tiles(region) > LISTED_TILES)
        text_add(note, "  and so on: " REGION_MANIFEST " has each tile's import_position.\n");
    if (vertices_across(region) > 2 * (int64_t)FARTHEST_TYPED)
        text_add(note,
                 "\nThe panel takes no position past %d: give the outer tiles to\n"
                 "Terrain3DData.import_images from a script.\n",
                 FARTHEST_TYPED);
    text_add(note, "\nThe sea is at Y = 0. X runs east and Z south. Give your own Terrain3D node\n"
                   "the same Vertex Spacing, and textures with these ids:\n\n");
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
    .code_steps = 65535,
    .heights = STORED_RAW,
    .most_materials = 32,
    .units_per_m = 1,
    .south = 1,
    .is_y_up = true,
    .origin = origin,
    .admit = admit,
    .list_rasters = list_rasters,
    .describe = describe,
    .describe_tile = describe_tile,
    .explain = explain,
    .scales = "[.vertex_spacing] + .r16_range",
    .corner = "[.import_position[] * $all.vertex_spacing, 0]",
    .faults = "empty",
};
