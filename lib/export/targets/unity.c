/* Unity terrains: X east, Y up, Z north, in metres. y = code / 65536 * height + position_y. */
#include "export/engines/manifest.h"

#include "base/numeric.h"

/* The Terrain Tools package adds no more layers than these. */
enum { CHANNELS = 4, TOOLS_LAYERS = 20, HDRP_LAYERS = 8 };

static bool is_legal(int64_t size) {
    return __builtin_popcountll((uint64_t)size - 1) == 1;
}

static TileIndex origin(const Region *region) {
    return (TileIndex){0, region->rows * region->stride};
}

/* A splat map has a power of two of texels, and the shaders put the outer ones on the edges. */
static int64_t chunk_quads(const Region *region) {
    return region->stride - 1;
}

/* Until the ground has been weighed, as in a dry run, a limit stands for that many. */
static uint64_t materials_of(const Region *region, TileIndex tile) {
    const MaterialLimit *limits = &region->limits;
    if (limits->chunks)
        return limits->chunks[tile.y * region->columns + tile.x].kept;
    return UINT64_MAX >> (limits->limit ? 64 - limits->limit : 0);
}

static int list_rasters(const Region *region, TileIndex tile, Raster *rasters) {
    const long long x = tile.x, z = region->rows - 1 - tile.y;
    const uint64_t kept = materials_of(region, tile);
    int count = 0, used = 0;
    rasters[count++] =
        raster_named(region->engine, RASTER_HEIGHT, "heights/height_%lld_%lld.raw", x, z);
    for (int material = 0; material < region->material_count; material++) {
        if (!(kept >> material & 1))
            continue;
        if (used % CHANNELS == 0)
            rasters[count++] = raster_named(region->engine, RASTER_WEIGHTS,
                                            "splats/splat%d_%lld_%lld.png", used / CHANNELS, x, z);
        rasters[count - 1].channels = CHANNELS;
        rasters[count - 1].which[used++ % CHANNELS] = material;
    }
    if (region->has_holes)
        rasters[count++] =
            raster_named(region->engine, RASTER_HOLES, "holes/holes_%lld_%lld.png", x, z);
    return count;
}

static EnginePoint size_of(const Region *region) {
    const double side_m = (double)region->stride * region->spacing_m;
    return (EnginePoint){{side_m, region->elevation_m[1] - region->elevation_m[0], side_m}};
}

static void describe(Json *json, const Region *region) {
    json_reals(json, "terrain_size", JSON_PLAIN, size_of(region).at, 3);
    json_real(json, "code_step_m", JSON_PLAIN, region_step_m(region));
}

static void describe_tile(Json *json, const Region *region, TileIndex tile) {
    const EnginePoint corner = region_vertex(region, tile.x * region->stride,
                                             (tile.y + 1) * region->stride, region->elevation_m[0]);
    json_reals(json, "location", JSON_PLAIN, corner.at, 3);
}

static void explain_layers(Text *note, const Region *region) {
    const bool is_shared = !region->limits.limit;
    const uint64_t shared = materials_of(region, (TileIndex){0, 0});
    text_add(note, is_shared
                       ? "Add the Terrain Layers in this order:\n\n"
                       : "Each tile has its own layers, which its \"layers\" in " REGION_MANIFEST
                         "\nlists by these numbers, four to a map:\n\n");
    int most = 0;
    for (int i = 0; i < region->material_count; i++)
        if (!is_shared) {
            text_add(note, "  %2d  %s\n", i, region->materials[i].name);
        } else if (shared >> i & 1) {
            const char channel = "RGBA"[most % CHANNELS];
            text_add(note, "  splat%d %c  %s\n", most++ / CHANNELS, channel,
                     region->materials[i].name);
        }
    for (int64_t i = 0; i < region_tiles(region) && !is_shared; i++)
        most =
            (int)max_i64(most, __builtin_popcountll(materials_of(region, region_tile(region, i))));
    if (most > HDRP_LAYERS)
        text_add(
            note,
            "\nA tile has up to %d layers, and HDRP draws %d: for it, export with --max-layers %d\n"
            "(max_layers in pipeline.unity).\n",
            most, HDRP_LAYERS, HDRP_LAYERS);
    if (most > TOOLS_LAYERS)
        text_add(note, "Terrain Tools adds only %d, so give the layers from a script.\n",
                 TOOLS_LAYERS);
}

static void explain(Text *note, const Region *region) {
    const EnginePoint size = size_of(region);
    text_add(note,
             "For each tile X_Z make a Terrain, and in its settings choose Import Raw.\n\n"
             "  File               heights/height_X_Z.raw\n  Depth              Bit 16\n"
             "  Resolution         %lld\n  Byte Order         Windows\n  Flip Vertically    off\n"
             "  Terrain Size       %s\n  Position           X * %.12g, %.12g, Z * %.12g\n"
             "  Control Texture    %lld\n\nThe sea is at Y = 0. X runs east and Z north.\n\n",
             (long long)region->size, manifest_triple(size).text, size.at[0],
             region->elevation_m[0], size.at[2], (long long)region->stride);
    text_add(note,
             "Unity keeps heights in steps of %.3g cm.\n\n"
             "The splat maps go in through SetAlphamaps, or the Terrain Tools package with one\n"
             "terrain selected. Import them with sRGB and Alpha Is Transparency off,\n"
             "Read/Write on, no compression, and a Max Size of at least %lld.\n",
             100 * region_kept_step_m(region), (long long)region->stride);
    explain_layers(note, region);
    if (region->has_holes)
        text_add(note,
                 "\nholes/ has a pixel for each quad, for SetHoles: white is ground (true).\n");
}

const Engine unity_engine = {
    .name = "unity",
    .title = "Unity",
    .least_size = 33,
    .most_size = 4097,
    .usual_sizes = {257, 2049},
    .is_legal = is_legal,
    .is_usual = is_legal,
    .size_rule = "a power of two plus 1, from 33 to 4097",
    .shares_edges = true,
    .code_steps = 65536,
    .kept_steps = 32766,
    .heights = STORED_RAW_SOUTH_FIRST,
    .most_materials = LIMIT_MATERIALS,
    .weight_channels = CHANNELS,
    .usual_layer_limit = TOOLS_LAYERS,
    .paint = ON_SPAN,
    .holes = ON_QUADS,
    .hole_value = 0,
    .units_per_m = 1,
    .south = -1,
    .is_y_up = true,
    .origin = origin,
    .chunk_quads = chunk_quads,
    .list_rasters = list_rasters,
    .describe = describe,
    .describe_tile = describe_tile,
    .explain = explain,
    .scales = "[.terrain_size[0] / (.size - 1), .tiles[0].location[1] + (0, .terrain_size[1])]",
    .corner = "[.location[0], .location[2] + $all.terrain_size[2], .location[1] - "
              "$all.tiles[0].location[1]]",
    .faults = "select(.terrain_size[0] != .terrain_size[2]) | \"the terrain is not square\"",
};
