/* Jolt Physics height fields: X east, Y up, Z south, in metres. Samples are floats. */
#include "export/engines/manifest.h"

#include <math.h>

/* Up to 5.5, Jolt takes no more than its default of 8 bits. */
enum { BLOCK_QUADS = 2, BITS = 16, DEFAULT_BITS = 8 };

static bool is_legal(int64_t size) {
    return __builtin_popcountll((uint64_t)size) == 1;
}

static int list_rasters(const Region *region, TileIndex tile, Raster *rasters) {
    const long long x = tile.x, y = tile.y;
    rasters[0] = raster_named(region->engine, RASTER_HEIGHT, "height_%lld_%lld.f32", x, y);
    rasters[1] = raster_named(region->engine, RASTER_TOP, "materials_%lld_%lld.u8", x, y);
    return 2;
}

/* Jolt rounds each block's range outwards to whole steps, cuts that into 2^bits - 1 parts, and puts
 * a height in the middle of its part. It works in floats, which add a few of their last places. */
static double error_m(const Region *region, int bits) {
    const double largest_m = fabs(region->elevation_m[0]) + fabs(region->elevation_m[1]);
    return (region->block_relief_m + 3 * region_step_m(region)) / 2 / ((1 << bits) - 1) +
           largest_m * 0x1p-21;
}

static void describe(Json *json, const Region *region) {
    json_reals(json, "scale", JSON_PLAIN, (double[]){region->spacing_m, 1, region->spacing_m}, 3);
    json_integer(json, "block_size", BLOCK_QUADS);
    json_integer(json, "bits_per_sample", BITS);
    json_real(json, "error_m", "%.4g", error_m(region, BITS));
    json_real(json, "error_8_bits_m", "%.4g", error_m(region, DEFAULT_BITS));
}

static void describe_tile(Json *json, const Region *region, TileIndex tile) {
    json_reals(json, "location", JSON_PLAIN,
               region_vertex(region, tile.x * region->stride, tile.y * region->stride, 0).at, 3);
}

static void explain(Text *note, const Region *region) {
    const double side_m = (double)region->stride * region->spacing_m;
    text_add(note,
             "For each tile X_Y fill a HeightFieldShapeSettings:\n\n"
             "  mHeightSamples     height_X_Y.f32, little-endian floats; FLT_MAX is a hole\n"
             "  mSampleCount       %lld\n  mScale             %.12g, 1, %.12g\n"
             "  mOffset            X * %.12g, 0, Y * %.12g\n"
             "  mMinHeightValue    %.12g\n  mMaxHeightValue    %.12g\n"
             "  mBlockSize         %d\n  mBitsPerSample     %d\n"
             "  mMaterialIndices   materials_X_Y.u8, a byte for each quad\n\n"
             "Every height is then within %.3g cm. Jolt 5.5 and earlier take at most %d bits,\n"
             "which is also the default, and are within %.3g cm; the steepest ground is the\n"
             "worst. SetHeights clamps later edits to the range without a word.\n\n"
             "The sea is at Y = 0. X runs east and Z south. mMaterials is in this order:\n\n",
             (long long)region->size, region->spacing_m, region->spacing_m, side_m, side_m,
             region->elevation_m[0], region->elevation_m[1], BLOCK_QUADS, BITS,
             100 * error_m(region, BITS), DEFAULT_BITS, 100 * error_m(region, DEFAULT_BITS));
    for (int i = 0; i < region->material_count; i++)
        text_add(note, "  %2d  %s\n", i, region->materials[i].name);
}

const Engine jolt_engine = {
    .name = "jolt",
    .title = "Jolt",
    .least_size = 8,
    .most_size = 4096,
    .usual_sizes = {128, 512},
    .is_legal = is_legal,
    .is_usual = is_legal,
    .size_rule = "a power of two, from 8 to 4096",
    .shares_edges = true,
    .block_quads = BLOCK_QUADS,
    .heights = STORED_RAW,
    .most_materials = LIMIT_MATERIALS,
    .paint = ON_QUADS,
    .units_per_m = 1,
    .south = 1,
    .is_y_up = true,
    .list_rasters = list_rasters,
    .describe = describe,
    .describe_tile = describe_tile,
    .explain = explain,
    .scales = "[.scale[0]] + .elevation_m",
    .corner = "[.location[0], .location[2], .location[1]]",
    .faults = "select(.scale != [.scale[0], 1, .scale[0]]) | \"the scale is uneven\"",
};
