#include "export/engines/manifest.h"

#include "base/numeric.h"

/* 15 digits hide the rounding of a product such as 1.1 * 100, and lose nothing that matters. */
#define NUMBER "%.15g"

void manifest_add_numbers(Text *json, const char *key, const double *numbers, int count) {
    text_add(json, " \"%s\": [", key);
    for (int i = 0; i < count; i++)
        text_add(json, isfinite(numbers[i]) ? "%s" NUMBER : "%snull", i ? ", " : "",
                 numbers[i] + 0.0);
    text_add(json, "],");
}

Triple manifest_triple(EnginePoint point) {
    Triple triple;
    snprintf(triple.text, sizeof triple.text, "%.12g, %.12g, %.12g", point.at[0], point.at[1],
             point.at[2]);
    return triple;
}

/* Replaces the comma after the last member. */
static void close_with(Text *json, const char *end) {
    json->count -= json->count && text_string(json)[json->count - 1] == ',';
    text_add(json, "%s", end);
}

static void add_lattice(Text *json, const Region *region) {
    double window_m[4];
    region_window(region, window_m);
    text_add(json,
             "{\n  \"engine\": \"%s\", \"size\": %lld, \"shared_edges\": %s, \"columns\": %lld, "
             "\"rows\": %lld,\n  \"spacing_m\": %s, \"height_step_m\": " NUMBER ",\n ",
             region->engine->name, (long long)region->side,
             region->side > region->stride ? "true" : "false", (long long)region->columns,
             (long long)region->rows, digits_of_double(region->spacing_m).text,
             region_step_m(region));
    text_add(json, " \"window_m\": [");
    for (int i = 0; i < 4; i++)
        text_add(json, "%s%s", digits_of_double(window_m[i]).text, i < 3 ? ", " : "],");
    manifest_add_numbers(json, "elevation_m", region->elevation_m, 2);
}

static void add_transform(Text *json, const Region *region) {
    const Engine *engine = region->engine;
    double w[4];
    region_window(region, w);
    const EnginePoint corner = region_vertex(region, 0, 0, 0);
    const double east = 1 / engine->units_per_m, south = east * engine->south;
    const double x_m = corner.at[0] * east, y_m = corner.at[engine->is_y_up ? 2 : 1] * south;
    text_add(json, "\n  \"unit\": \"%s\",\n  \"world_to_map\": {\"from\": [\"x\", \"%s\"],\n   ",
             engine->units_per_m == 1 ? "m" : "cm", engine->is_y_up ? "z" : "y");
    manifest_add_numbers(json, "east_m", (double[]){east, 0, region->east_m - x_m}, 3);
    manifest_add_numbers(json, "north_m", (double[]){0, -south, region->north_m + y_m}, 3);
    text_add(json, "\n   ");
    manifest_add_numbers(json, "u", (double[]){east / w[2], 0, -x_m / w[2]}, 3);
    manifest_add_numbers(json, "v", (double[]){0, south / w[3], -y_m / w[3]}, 3);
    close_with(json, "},\n ");
}

static void add_layers(Text *json, const Region *region) {
    text_add(json, "\n  \"max_layers\": %d,\n  \"layers\": [", region->limits.limit);
    for (int i = 0; i < region->material_count; i++) {
        text_add(json, "\n    {\"name\": ");
        text_add_json(json, region->materials[i].name);
        text_add(json, ", \"color\": \"#%06x\"},", region->materials[i].rgb);
    }
    close_with(json, "],\n  \"maps\": {");
    Raster rasters[REGION_MAX_RASTERS];
    const int count = region->engine->list_rasters(region, (TileIndex){0, 0}, rasters);
    for (int i = 0; i < count; i++)
        if (rasters[i].content == RASTER_MAP) {
            const RegionMap *map = &REGION_MAP[rasters[i].which[0]];
            text_add(json, "\n    \"%s\": {\"unit\": \"%s\", \"scale\": \"%s\", \"top\": %g},",
                     map->name, map->unit, map->is_logarithmic ? "log" : "square", map->top);
        }
    close_with(json, "},");
}

static void add_tile(Text *json, const Region *region, TileIndex tile) {
    Raster rasters[REGION_MAX_RASTERS];
    const int count = region->engine->list_rasters(region, tile, rasters);
    text_add(json, "\n    {\"x\": %lld, \"y\": %lld,", (long long)tile.x, (long long)tile.y);
    region->engine->describe_tile(json, region, tile);
    text_add(json, "\n    ");
    for (const Raster *raster = rasters; raster < rasters + count; raster++)
        if (raster->content != RASTER_WEIGHTS)
            text_add(json, " \"%s\": \"%s\",",
                     raster->content == RASTER_MAP ? REGION_MAP[raster->which[0]].name
                                                   : RASTER_KEYS[raster->content],
                     raster->name);
    text_add(json, "\n     \"weights\": [");
    for (const Raster *raster = rasters; raster < rasters + count; raster++)
        if (raster->content == RASTER_WEIGHTS)
            text_add(json, "\"%s\",", raster->name);
    close_with(json, "],\n     \"layers\": [");
    for (const Raster *raster = rasters; raster < rasters + count; raster++)
        for (int c = 0; raster->content == RASTER_WEIGHTS && c < raster->channels; c++)
            if (raster->which[c] >= 0)
                text_add(json, "%d,", raster->which[c]);
    close_with(json, "]},");
}

void manifest_add(Text *json, const Region *region, const Text *rivers, const Text *roads) {
    add_lattice(json, region);
    text_add(json, " \"heights_m\": [%s, %s],", digits_of_double(region->heights_m[0]).text,
             digits_of_double(region->heights_m[1]).text);
    add_transform(json, region);
    region->engine->describe(json, region);
    add_layers(json, region);
    text_add(json, "\n  \"tiles\": [");
    for (int64_t i = 0; i < region_tiles(region); i++)
        add_tile(json, region, region_tile(region, i));
    close_with(json, "],\n");
    text_add(json, "  \"splines\": {\n    \"rivers\": [%s],\n    \"roads\": [%s]}\n}\n",
             text_string(rivers), text_string(roads));
    json->refused_bytes += rivers->refused_bytes + roads->refused_bytes;
}

void manifest_add_note(Text *note, const Region *region) {
    Text text = {0};
    double window_m[4];
    region_window(region, window_m);
    text_add(&text, "%s: %lld x %lld tiles, %.6g x %.6g km, a vertex every %.10g m.\n\n",
             region->engine->title, (long long)region->columns, (long long)region->rows,
             window_m[2] / 1000, window_m[3] / 1000, region->spacing_m);
    region->engine->explain(&text, region);
    text_add(&text,
             "\n" REGION_MANIFEST " has these numbers for a script, with the rivers and roads.\n"
             "graben check on this folder verifies it.\n");
    for (const char *at = text_string(&text); *at; at++)
        text_add_bytes(note, *at == '\n' ? "\r\n" : at, *at == '\n' ? 2 : 1);
    note->refused_bytes += text.refused_bytes;
    list_free(&text);
}

static void add_plan_words(Text *text, const Region *region, const Preview *preview,
                           int64_t files) {
    double w[4];
    region_window(region, w);
    text_add(text, "ground      %.6g x %.6g km (%.4g km2): --window-m %.10g,%.10g,%.10g,%.10g\n",
             w[2] / 1000, w[3] / 1000, w[2] * w[3] / 1e6, w[0], w[1], w[2], w[3]);
    text_add(text, "land        %.4g km2 (%.0f %%)\n", preview->land * w[2] * w[3] / 1e6,
             100 * preview->land);
    text_add(text, "tiles       %lld x %lld of %lld x %lld vertices\n", (long long)region->columns,
             (long long)region->rows, (long long)region->side, (long long)region->side);
    if (region->engine == &UNREAL)
        unreal_add_components(text, region, false);
    text_add(text, "files       %lld\nspacing     %.10g m\n", (long long)files, region->spacing_m);
    text_add(text, "heights     about %.0f to %.0f m, coded from %.10g to %.10g m\n",
             preview->heights_m[0], preview->heights_m[1], region->elevation_m[0],
             region->elevation_m[1]);
    text_add(text, "height step %.3g cm\n", 100 * region_step_m(region));
    if (preview->is_on_globe)
        text_add(
            text,
            "stretch     east-west, on a globe: %.3f at the south edge (latitude %.1f), %.3f at "
            "the north (%.1f)\n",
            preview->stretch[0], preview->latitude_deg[0], preview->stretch[1],
            preview->latitude_deg[1]);
    else
        text_add(text,
                 "stretch     none: the map is flat, unless --latitude-deg puts it on a globe\n");
}

void manifest_add_plan(Text *text, const Region *region, const Preview *preview, const char *clips,
                       int more_files, bool as_json) {
    enum { OTHER_FILES = 3 }; /* the manifest, the note and the ledger */
    Raster rasters[REGION_MAX_RASTERS];
    const int64_t files =
        region_tiles(region) * region->engine->list_rasters(region, (TileIndex){0, 0}, rasters) +
        OTHER_FILES + more_files;
    if (!as_json) {
        add_plan_words(text, region, preview, files);
        return;
    }
    double w[4];
    region_window(region, w);
    add_lattice(text, region);
    manifest_add_numbers(text, "heights_m",
                         (double[]){preview->heights_m[0], preview->heights_m[1]}, 2);
    text_add(text,
             "\n  \"area_km2\": %.6g, \"land_km2\": %.6g, \"land_share\": %.4g, \"beyond_share\": "
             "%.4g, \"coarse_land_share\": %.4g,\n  \"files\": %lld,",
             w[2] * w[3] / 1e6, preview->land * w[2] * w[3] / 1e6, preview->land, preview->beyond,
             preview->coarse_land, (long long)files);
    if (region->engine == &UNREAL)
        unreal_add_components(text, region, true);
    text_add(text, "\n ");
    if (preview->is_on_globe) {
        manifest_add_numbers(text, "latitude_deg", preview->latitude_deg, 2);
        manifest_add_numbers(text, "stretch", preview->stretch, 2);
    } else {
        text_add(text, " \"latitude_deg\": null, \"stretch\": null,");
    }
    text_add(text, "\n  \"clips\": %s", clips ? "" : "null");
    if (clips)
        text_add_json(text, clips);
    text_add(text, "\n}\n");
}
