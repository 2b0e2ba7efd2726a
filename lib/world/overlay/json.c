/* An overlay as JSON and as GeoJSON, whose features have the same properties. */
#include "world/overlay/overlay.h"

#include "formats/geojson.h"

void overlay_add_name(Text *text, const Overlay *overlay, const Blob *blob) {
    text_add(text, "%s", *blob->name ? blob->name : overlay->marks->items[blob->mark].name);
    if (blob->number && !*blob->name)
        text_add(text, " %lld", (long long)blob->number);
}

static double steepest_deg(const MapSize *map, const Line *line) {
    double steepest = 0;
    for (int64_t i = 1; i < line->count; i++) {
        const Vec3 a = *line_at(line, i - 1), b = *line_at(line, i);
        steepest = fmax(steepest, fabs(b.z - a.z) / fmax(map_leg_m(map, a, b), 1e-3));
    }
    return atan_deg(steepest);
}

static int64_t dropped_pixels(const Overlay *overlay) {
    int64_t pixels = overlay->dropped;
    for (int64_t i = 0; i < overlay->faint.count; i++)
        pixels += ((const FaintStroke *)overlay->faint.items)[i].pixels;
    return pixels;
}

static void add_point(Json *json, const char *key, Vec3 point) {
    json_raw(json, key, "[%.2f,%.2f,%.3f]", point.x, point.y, point.z);
}

static void add_points(Json *json, const char *key, const Vec3 *points, int64_t count) {
    json_array(json, key);
    for (int64_t i = 0; i < count; i++)
        add_point(json, NULL, points[i]);
    json_end(json);
}

static void add_identity(Json *json, const char *name, const Mark *mark, bool is_generated) {
    json_string(json, "name", name);
    json_string(json, "mark", mark->name);
    json_string(json, "kind", MARK_KIND_LABELS[mark->kind].name);
    json_bool(json, "generated", is_generated);
    if (mark->data)
        json_raw(json, "data", "%s", mark->data);
}

static void add_blob(Json *json, const Overlay *overlay, const Blob *blob) {
    Text name = {0};
    overlay_add_name(&name, overlay, blob);
    add_identity(json, text_string(&name), &overlay->marks->items[blob->mark], blob->is_generated);
    json->text->refused_bytes += name.refused_bytes;
    list_free(&name);
    add_point(json, "centre_m", blob->centre);
    if (blob->listed)
        json_real(json, "moved_m", "%.1f", blob_moved_m(overlay, blob));
    json_real(json, "area_m2", "%.1f", blob->area_m2);
    JSON_REALS(json, "extent_m", "%.2f", blob->west, blob->south, blob->east, blob->north);
    json_integer(json, "landmass", blob->landmass);
    if (blob->node >= 0)
        json_integer(json, "node", blob->node);
    json_raw(json, "pad", blob->pad_radius_m > 0 ? "{\"radius_m\":%.2f,\"height_m\":%.3f}" : "null",
             blob->pad_radius_m, blob->centre.z);
    json_string(json, "no_road", blob->no_road);
}

static void add_path(Json *json, const Overlay *overlay, const Path *path) {
    const Mark *mark = &overlay->marks->items[path->mark];
    add_identity(json, mark->name, mark, path->is_generated);
    json_integer(json, "from", path->from);
    json_integer(json, "to", path->to);
    json_real(json, "width_m", "%.2f",
              mark->kind == MARK_ROAD ? path_width_m(overlay, path) : path->stroke_m);
    const bool is_kept = path->length_m > 0;
    json_real(json, "length_m", "%.2f",
              is_kept ? path->length_m : line_true_length(&overlay->map, &path->line));
    json_real(json, "steepest_deg", "%.2f",
              is_kept ? path->steepest_deg : steepest_deg(&overlay->map, &path->line));
}

static void add_bridge(Json *json, const Bridge *bridge) {
    json_string(json, "kind", "bridge");
    json_integer(json, "path", bridge->path);
    json_real(json, "length_m", "%.2f", bridge->length_m);
}

static void add_marks(Json *json, const Overlay *overlay) {
    json_array(json_break(json, 0), "marks");
    for (int i = 1; i < overlay->marks->count; i++) {
        const Mark *mark = &overlay->marks->items[i];
        json_object(json_break(json, 0), NULL);
        json_integer(json, "index", i);
        json_string(json, "name", mark->name);
        json_string(json, "kind", MARK_KIND_LABELS[mark->kind].name);
        json_color(json, "color", mark->rgb);
        json_raw(json, "data", "%s", mark->data ? mark->data : "null");
        json_end(json);
    }
    json_end(json);
}

void overlay_add_json(Text *text, const Overlay *overlay, int64_t seed, bool is_baked) {
    Json *json = &(Json){text, .is_compact = true};
    json_object(json, NULL);
    json_real(json, "width_m", "%.10g", overlay->map.width_m);
    json_real(json, "height_m", "%.10g", overlay->map.height_m);
    json_bool(json, "wrap", overlay->map.wrap);
    json_integer(json, "seed", seed);
    json_string(json, "ground", is_baked ? "bake" : "painting");
    json_integer(json, "dropped_pixels", dropped_pixels(overlay));
    add_marks(json, overlay);
    json_array(json_break(json, 0), "blobs");
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        json_object(json_break(json, 0), NULL);
        add_blob(json, overlay, overlay_blob(overlay, i));
        json_end(json);
    }
    json_end(json);
    json_array(json_break(json, 0), "paths");
    for (int64_t i = 0; i < overlay->paths.count; i++) {
        const Path *path = overlay_path(overlay, i);
        json_object(json_break(json, 0), NULL);
        add_path(json, overlay, path);
        add_points(json, "points_m", path->line.items, path->line.count);
        json_end(json);
    }
    json_end(json);
    json_array(json_break(json, 0), "bridges");
    for (int64_t i = 0; i < overlay->bridges.count; i++) {
        const Bridge *bridge = (const Bridge *)overlay->bridges.items + i;
        json_object(json_break(json, 0), NULL);
        add_bridge(json, bridge);
        add_point(json, "from_m", bridge->from);
        add_point(json, "to_m", bridge->to);
        json_end(json);
    }
    json_end(json);
    json_end(json);
    text_add(text, "\n");
}

/* To the centimetre, whatever the CRS's unit. */
static void add_position(Json *json, const char *key, const Frame *frame, Vec3 metres) {
    const int decimals = frame->georeferenced ? frame_decimals(frame, frame->cell_m * 100) : 2;
    const Vec3 point = geojson_position(frame, metres);
    json_raw(json, key, "[%.*f,%.*f,%.3f]", decimals, point.x, decimals, point.y, point.z);
}

static void end_as_line(Json *json, const Frame *frame, const Vec3 *points, int64_t count) {
    geojson_geometry(json, "LineString");
    json_array(json, "coordinates");
    for (int64_t i = 0; i < count; i++)
        add_position(json, NULL, frame, points[i]);
    json_end(json);
    geojson_end_feature(json);
}

void overlay_add_geojson(Text *text, const Overlay *overlay, const Frame *frame) {
    Json *json = &(Json){text, .is_compact = true};
    geojson_begin(json);
    geojson_begin_features(json, frame);
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        geojson_feature(json);
        add_blob(json, overlay, overlay_blob(overlay, i));
        geojson_geometry(json, "Point");
        add_position(json, "coordinates", frame, overlay_blob(overlay, i)->centre);
        geojson_end_feature(json);
    }
    for (int64_t i = 0; i < overlay->paths.count; i++) {
        const Path *path = overlay_path(overlay, i);
        geojson_feature(json);
        add_path(json, overlay, path);
        end_as_line(json, frame, path->line.items, path->line.count);
    }
    for (int64_t i = 0; i < overlay->bridges.count; i++) {
        const Bridge *bridge = (const Bridge *)overlay->bridges.items + i;
        geojson_feature(json);
        add_bridge(json, bridge);
        end_as_line(json, frame, (Vec3[]){bridge->from, bridge->to}, 2);
    }
    geojson_end(json);
}
