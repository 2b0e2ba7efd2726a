/* Unreal Engine 5 landscapes: X east, Y south, Z up, in centimetres.
 * z = (code - 32768) / 128 * scale_z + actor_z. */
#include "export/engines/manifest.h"

#include "base/numeric.h"

enum { USUAL_QUADS = 255, MOST_COMPONENTS = 32, MOST_JOINED_COMPONENTS = 256, LISTED_TILES = 64 };

typedef struct {
    int64_t quads, sections, across; /* each way: in a section, in a component, in a landscape */
} Components;

/* The editor's own order of preference. `across` is 0 for an illegal size. */
static Components components_of(int64_t size) {
    for (int64_t quads = USUAL_QUADS; quads >= 7; quads /= 2)
        for (int64_t sections = 1; sections <= 2; sections++)
            if ((size - 1) % (quads * sections) == 0 &&
                size - 1 <= MOST_COMPONENTS * quads * sections)
                return (Components){quads, sections, (size - 1) / (quads * sections)};
    return (Components){USUAL_QUADS, 1, 0};
}

static bool is_legal(int64_t size) {
    return components_of(size).across > 0;
}

static bool is_usual(int64_t size) {
    return is_legal(size) && (size - 1) % USUAL_QUADS == 0;
}

static int64_t chunk_quads(const Region *region) {
    return components_of(region->size).quads * components_of(region->size).sections;
}

/* The quads of one landscape. */
static TileIndex landscape_quads(const Region *region) {
    const Posts all = region_posts(region);
    return region->is_joined ? (TileIndex){all.width - 1, all.height - 1}
                             : (TileIndex){region->stride, region->stride};
}

static TileIndex landscape_components(const Region *region) {
    const TileIndex quads = landscape_quads(region);
    return (TileIndex){quads.x / chunk_quads(region), quads.y / chunk_quads(region)};
}

static int64_t all_components(const Region *region) {
    const TileIndex each = landscape_components(region);
    return each.x * each.y * (region->is_joined ? 1 : region_tiles(region));
}

static Status admit(const Region *region) {
    const int64_t across = max_i64(landscape_components(region).x, landscape_components(region).y);
    if (across > MOST_JOINED_COMPONENTS)
        return FAIL("one landscape holds at most %d components a side, and this would have %lld; "
                    "use --layout landscapes, or a smaller window",
                    MOST_JOINED_COMPONENTS, (long long)across);
    return OK;
}

/* The editor takes x0_y0 in a file's own name for the tiled layout, but not in its folder's. */
static Raster file_of(const Region *region, TileIndex tile, RasterContent content, const char *word,
                      int which) {
    const long long x = tile.x, y = tile.y;
    Raster raster =
        region->is_joined
            ? raster_named(region->engine, content, "%s/%s_x%lld_y%lld.png", word, word, x, y)
            : raster_named(region->engine, content, "x%lld_y%lld/%s.png", x, y, word);
    raster.which[0] = which;
    return raster;
}

static int list_rasters(const Region *region, TileIndex tile, Raster *rasters) {
    int count = 0;
    rasters[count++] = file_of(region, tile, RASTER_HEIGHT, "height", -1);
    for (int i = 0; i < REGION_MAPS; i++)
        if (region->map_layers[i])
            rasters[count++] = file_of(region, tile, RASTER_MAP, REGION_MAP[i].name, i);
    for (int i = 0; i < region->material_count; i++)
        rasters[count++] = file_of(region, tile, RASTER_WEIGHTS, region->words[i].text, i);
    if (region->has_holes)
        rasters[count++] = file_of(region, tile, RASTER_HOLES, "visibility", -1);
    return count;
}

static EnginePoint scale_of(const Region *region) {
    const double range_m = region->elevation_m[1] - region->elevation_m[0];
    return (EnginePoint){{region->spacing_m * 100, region->spacing_m * 100, range_m * 100 / 512}};
}

/* An actor stands at its first vertex, but the import panel asks for its middle. */
static EnginePoint location_of(const Region *region, TileIndex tile, bool for_panel) {
    const TileIndex quads = for_panel ? landscape_quads(region) : (TileIndex){0, 0};
    EnginePoint point =
        region_vertex(region, tile.x * region->stride, tile.y * region_stride_y(region),
                      (region->elevation_m[0] + region->elevation_m[1]) / 2);
    point.at[0] += (double)quads.x / 2 * scale_of(region).at[0];
    point.at[1] += (double)quads.y / 2 * scale_of(region).at[1];
    return point;
}

static void describe_components(Json *json, const Region *region) {
    const Components each = components_of(region->size);
    const TileIndex count = landscape_components(region);
    json_object(json_break(json, 2), "components");
    json_integer(json, "total", all_components(region));
    JSON_REALS(json, "per_landscape", "%.0f", (double)count.x, (double)count.y);
    json_integer(json, "sections", each.sections);
    json_integer(json, "quads", each.quads);
    json_end(json);
}

static void explain_components(Text *text, const Region *region) {
    const Components each = components_of(region->size);
    const TileIndex count = landscape_components(region);
    text_add(
        text,
        "components  %lld: %lld x %lld in a landscape, with sections %lld a side, of %lld quads\n",
        (long long)all_components(region), (long long)count.x, (long long)count.y,
        (long long)each.sections, (long long)each.quads);
}

static void describe(Json *json, const Region *region) {
    json_string(json, "layout", region->is_joined ? "tiled" : "landscapes");
    json_reals(json, "scale", JSON_PLAIN, scale_of(region).at, 3);
    json_reals(json, "location", JSON_PLAIN, location_of(region, (TileIndex){0, 0}, false).at, 3);
    describe_components(json, region);
}

static void describe_tile(Json *json, const Region *region, TileIndex tile) {
    json_reals(json, "location", JSON_PLAIN, location_of(region, tile, false).at, 3);
    if (!region->is_joined || (!tile.x && !tile.y))
        json_reals(json, "import_location", JSON_PLAIN, location_of(region, tile, true).at, 3);
}

static void explain_locations(Text *note, const Region *region) {
    const int64_t count = region->is_joined ? 1 : region_tiles(region);
    text_add(note,
             "\nThe panel's Location is a landscape's middle, and the actor's is then its "
             "corner:\n\n  %-10s%-40s%s\n",
             "tile", "Location to type", "the actor's Location");
    for (int64_t i = 0; i < min_i64(count, LISTED_TILES); i++) {
        const TileIndex tile = region_tile(region, i);
        char name[48];
        snprintf(name, sizeof name, "x%lld_y%lld", (long long)tile.x, (long long)tile.y);
        text_add(note, "  %-10s%-39s %s\n", region->is_joined ? "all" : name,
                 manifest_triple(location_of(region, tile, true)).text,
                 manifest_triple(location_of(region, tile, false)).text);
    }
    if (count > LISTED_TILES)
        text_add(note, "  and so on: " REGION_MANIFEST " has each tile's import_location.\n");
    if (landscape_quads(region).x % 2 || landscape_quads(region).y % 2)
        text_add(note,
                 "\nUnreal 5.5 rounds the middle, and leaves the actor half a quad off. If the\n"
                 "actor's Location is not the one above, type that into its Details panel.\n");
}

static void explain(Text *note, const Region *region) {
    const Components each = components_of(region->size);
    const TileIndex count = landscape_components(region), quads = landscape_quads(region),
                    first = {0, 0};
    text_add(note, "In Landscape mode choose Manage, New, Import from File%s\n\n",
             region->is_joined ? ", in a level with World\nPartition. Say yes to the tiled image."
                               : ", once for each tile.");
    text_add(note,
             "  Heightmap File          %s\n  Flip Y Axis             off\n"
             "  Scale                   %s\n  Section Size            %lld x %lld Quads\n"
             "  Sections Per Component  %lld x %lld\n  Number of Components    %lld x %lld\n"
             "  Overall Resolution      %lld x %lld\n",
             file_of(region, first, RASTER_HEIGHT, "height", -1).name,
             manifest_triple(scale_of(region)).text, (long long)each.quads, (long long)each.quads,
             (long long)each.sections, (long long)each.sections, (long long)count.x,
             (long long)count.y, (long long)quads.x + 1, (long long)quads.y + 1);
    if (region->is_joined)
        text_add(note, "\nThe tiles, of %lld x %lld, share no edges and make up exactly that.\n",
                 (long long)region->side, (long long)region->side_y);
    explain_locations(note, region);
    text_add(note, "\nThe sea is at Z = 0. X runs east and Y south.\n\n"
                   "Give the material a weight-blended layer for each of these, with its PNG:\n");
    for (int i = 0; i < region->material_count; i++)
        text_add(note, "%s%s", i % 6 ? ", " : i ? ",\n  " : "  ", region->words[i].text);
    text_add(note, "\n");
    if (region->has_holes)
        text_add(note, "visibility is for the Landscape Visibility layer: white is a hole.\n");
    for (int i = 0; i < REGION_MAPS; i++)
        if (region->map_layers[i])
            text_add(note,
                     REGION_MAP[i].is_logarithmic
                         ? "%s is a mask to import without sRGB: %s = %g ^ value.\n"
                         : "%s is a mask to import without sRGB: %s = %g * value ^ 2.\n",
                     REGION_MAP[i].name, REGION_MAP[i].unit, REGION_MAP[i].top);
}

const Engine unreal_engine = {
    .name = "unreal",
    .title = "Unreal",
    .least_size = 8,
    .most_size = MOST_COMPONENTS * 2 * USUAL_QUADS + 1,
    .usual_sizes = {USUAL_QUADS + 1, 10 * USUAL_QUADS + 1},
    .is_legal = is_legal,
    .is_usual = is_usual,
    .size_rule = "components x sections x quads + 1, usually 255 N + 1",
    .shares_edges = true,
    .can_join = true,
    .code_steps = 65536,
    .heights = STORED_PNG,
    .most_materials = LIMIT_MATERIALS,
    .hole_value = 255,
    .units_per_m = 100,
    .south = 1,
    .chunk_quads = chunk_quads,
    .admit = admit,
    .list_rasters = list_rasters,
    .describe = describe,
    .describe_tile = describe_tile,
    .explain = explain,
    .describe_plan = describe_components,
    .explain_plan = explain_components,
    .scales =
        "[.scale[0], .location[2] - 256 * .scale[2], .location[2] + 256 * .scale[2] | . / 100]",
    .corner = "[.location[0], .location[1], .location[2] - $all.location[2]]",
    .faults = "(select(.scale[0] != .scale[1]) | \"the X and Y scales differ\"), "
              "((if .shared_edges then [.size - 1, .size - 1] "
              "elif .size_y then [.columns * .size - 1, .rows * .size_y - 1] "
              "else [.columns * .size, .rows * .size] end) as $quads "
              "| .components | select([.per_landscape[] * .sections * .quads] != $quads) "
              "| \"the components do not make up the size\")",
};
