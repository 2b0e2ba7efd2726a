#include "export/engines/manifest.h"

#include "grid/local.h"

Triple manifest_triple(EnginePoint point) {
    Triple triple;
    snprintf(triple.text, sizeof triple.text, "%.12g, %.12g, %.12g", point.at[0], point.at[1],
             point.at[2]);
    return triple;
}

static void begin_with_lattice(Json *json, const Region *region, const double window_m[4]) {
    json_object(json, NULL);
    json_string(json_break(json, 2), "engine", region->engine->name);
    json_integer(json, "size", region->side);
    if (region->is_joined) {
        json_integer(json, "size_y", region->side_y);
        json_integer(json, "nominal_size", region->size);
    }
    json_bool(json, "shared_edges", region->side > region->stride);
    json_integer(json, "columns", region->columns);
    json_integer(json, "rows", region->rows);
    json_real(json_break(json, 2), "spacing_m", NULL, region->spacing_m);
    json_real(json, "height_step_m", JSON_PLAIN, region_kept_step_m(region));
    json_reals(json_break(json, 2), "window_m", NULL, window_m, 4);
    json_reals(json, "elevation_m", JSON_PLAIN, region->elevation_m, 2);
}

static void add_transform(Json *json, const Region *region) {
    const Engine *engine = region->engine;
    double w[4];
    region_window(region, w);
    const EnginePoint corner = region_vertex(region, 0, 0, 0);
    const double east = 1 / engine->units_per_m, south = east * engine->south;
    const double x_m = corner.at[0] * east, y_m = corner.at[engine->is_y_up ? 2 : 1] * south;
    json_string(json_break(json, 2), "unit", engine->units_per_m == 1 ? "m" : "cm");
    json_object(json_break(json, 2), "world_to_map");
    json_raw(json, "from", "[\"x\", \"%s\"]", engine->is_y_up ? "z" : "y");
    JSON_REALS(json_break(json, 4), "east_m", JSON_PLAIN, east, 0, region->east_m - x_m);
    JSON_REALS(json, "north_m", JSON_PLAIN, 0, -south, region->north_m + y_m);
    JSON_REALS(json_break(json, 4), "u", JSON_PLAIN, east / w[2], 0, -x_m / w[2]);
    JSON_REALS(json, "v", JSON_PLAIN, 0, south / w[3], -y_m / w[3]);
    json_end(json);
}

static void add_layers(Json *json, const Region *region) {
    json_integer(json_break(json, 2), "max_layers", region->limits.limit);
    json_array(json_break(json, 2), "layers");
    for (int i = 0; i < region->material_count; i++) {
        json_object(json_break(json, 4), NULL);
        json_string(json, "name", region->materials[i].name);
        json_color(json, "color", region->materials[i].rgb);
        json_end(json);
    }
    json_end(json);
    json_object(json_break(json, 2), "maps");
    Raster rasters[REGION_MAX_RASTERS];
    const int count = region->engine->list_rasters(region, (TileIndex){0, 0}, rasters);
    for (int i = 0; i < count; i++)
        if (rasters[i].content == RASTER_MAP) {
            const RegionMap *map = &REGION_MAP[rasters[i].which[0]];
            json_object(json_break(json, 4), map->name);
            json_string(json, "unit", map->unit);
            json_string(json, "scale", map->is_logarithmic ? "log" : "square");
            json_real(json, "top", "%g", map->top);
            json_end(json);
        }
    json_end(json);
}

static void add_tile(Json *json, const Region *region, TileIndex tile) {
    Raster rasters[REGION_MAX_RASTERS];
    const Raster *end = rasters + region->engine->list_rasters(region, tile, rasters);
    json_object(json_break(json, 4), NULL);
    json_integer(json, "x", tile.x);
    json_integer(json, "y", tile.y);
    region->engine->describe_tile(json, region, tile);
    json_break(json, 5);
    for (const Raster *raster = rasters; raster < end; raster++)
        if (raster->content != RASTER_WEIGHTS)
            json_string(json,
                        raster->content == RASTER_MAP ? REGION_MAP[raster->which[0]].name
                                                      : RASTER_KEYS[raster->content],
                        raster->name);
    json_compact_array(json_break(json, 5), "weights");
    for (const Raster *raster = rasters; raster < end; raster++)
        if (raster->content == RASTER_WEIGHTS)
            json_string(json, NULL, raster->name);
    json_end(json);
    json_compact_array(json_break(json, 5), "layers");
    for (const Raster *raster = rasters; raster < end; raster++)
        for (int c = 0; raster->content == RASTER_WEIGHTS && c < raster->channels; c++)
            if (raster->which[c] >= 0)
                json_integer(json, NULL, raster->which[c]);
    json_end(json);
    json_end(json);
}

void manifest_add(Text *text, const Region *region, const Text *rivers, const Text *roads) {
    Json *json = &(Json){.text = text};
    double window_m[4];
    region_window(region, window_m);
    begin_with_lattice(json, region, window_m);
    JSON_REALS(json, "heights_m", NULL, region->heights_m[0], region->heights_m[1]);
    add_transform(json, region);
    region->engine->describe(json_break(json, 2), region);
    add_layers(json, region);
    json_array(json_break(json, 2), "tiles");
    for (int64_t i = 0; i < region_tiles(region); i++)
        add_tile(json, region, region_tile(region, i));
    json_end(json);
    json_object(json_break(json, 2), "splines");
    json_raw(json_break(json, 4), "rivers", "[%s]", text_string(rivers));
    json_raw(json_break(json, 4), "roads", "[%s]", text_string(roads));
    json_end(json);
    json_finish(json);
    text->refused_bytes += rivers->refused_bytes + roads->refused_bytes;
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

/* A plan's window is one that could be asked for, so on a sphere it is on the map. */
static void window_to_ask(const Region *region, double window_m[4]) {
    const Local local = local_of(mosaic_frame(region->ground));
    region_window(region, window_m);
    local_window_to_map(&local, window_m);
}

static void add_plan_words(Text *text, const Region *region, const Preview *preview,
                           int64_t files) {
    double w[4];
    window_to_ask(region, w);
    text_add(text, "ground      %.6g x %.6g km (%.4g km2): --window-m %.10g,%.10g,%.10g,%.10g\n",
             w[2] / 1000, w[3] / 1000, w[2] * w[3] / 1e6, w[0], w[1], w[2], w[3]);
    text_add(text, "land        %.4g km2 (%.0f %%)\n", preview->land * w[2] * w[3] / 1e6,
             100 * preview->land);
    text_add(text, "tiles       %lld x %lld of %lld x %lld vertices\n", (long long)region->columns,
             (long long)region->rows, (long long)region->side, (long long)region->side_y);
    if (region->engine->explain_plan)
        region->engine->explain_plan(text, region);
    text_add(text, "files       %lld\nspacing     %.10g m\n", (long long)files, region->spacing_m);
    text_add(text, "heights     about %.0f to %.0f m, coded from %.10g to %.10g m\n",
             preview->heights_m[0], preview->heights_m[1], region->elevation_m[0],
             region->elevation_m[1]);
    text_add(text, "height step %.3g cm\n", 100 * region_kept_step_m(region));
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
    window_to_ask(region, w);
    Json *json = &(Json){.text = text};
    begin_with_lattice(json, region, w);
    JSON_REALS(json, "heights_m", JSON_PLAIN, preview->heights_m[0], preview->heights_m[1]);
    json_real(json_break(json, 2), "area_km2", "%.6g", w[2] * w[3] / 1e6);
    json_real(json, "land_km2", "%.6g", preview->land * w[2] * w[3] / 1e6);
    json_real(json, "land_share", "%.4g", preview->land);
    json_real(json, "beyond_share", "%.4g", preview->beyond);
    json_real(json, "coarse_land_share", "%.4g", preview->coarse_land);
    json_integer(json_break(json, 2), "files", files);
    if (region->engine->describe_plan)
        region->engine->describe_plan(json, region);
    json_break(json, 2);
    for (int i = 0; i < 2; i++)
        if (preview->is_on_globe)
            json_reals(json, i ? "stretch" : "latitude_deg", JSON_PLAIN,
                       i ? preview->stretch : preview->latitude_deg, 2);
        else
            json_string(json, i ? "stretch" : "latitude_deg", NULL);
    json_string(json_break(json, 2), "clips", clips);
    json_finish(json);
}
