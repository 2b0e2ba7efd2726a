/* An overlay as JSON and as GeoJSON, whose features have the same properties. */
#include "world/overlay/overlay.h"

void overlay_add_name(Text *text, const Overlay *overlay, const Blob *blob) {
    text_add(text, "%s", *blob->name ? blob->name : overlay->marks->items[blob->mark].name);
    if (blob->number && !*blob->name)
        text_add(text, " %lld", (long long)blob->number);
}

static void add_point(Text *text, const char *before, Vec3 point) {
    text_add(text, "%s[%.2f,%.2f,%.3f]", before, point.x, point.y, point.z);
}

static void add_points(Text *text, const Line *line) {
    for (int64_t i = 0; i < line->count; i++)
        add_point(text, i ? "," : "[", *line_at(line, i));
    text_add(text, "]");
}

static void add_identity(Text *text, const char *name, const Mark *mark, bool is_generated) {
    text_add(text, "\"name\":");
    text_add_json(text, name);
    text_add(text, ",\"mark\":");
    text_add_json(text, mark->name);
    text_add(text, ",\"kind\":\"%s\",\"generated\":%s", MARK_KIND_LABELS[mark->kind].name,
             is_generated ? "true" : "false");
    if (mark->data)
        text_add(text, ",\"data\":%s", mark->data);
}

static void add_blob(Text *text, const Overlay *overlay, const Blob *blob) {
    Text name = {0};
    overlay_add_name(&name, overlay, blob);
    add_identity(text, text_string(&name), &overlay->marks->items[blob->mark], blob->is_generated);
    text->refused_bytes += name.refused_bytes;
    list_free(&name);
    add_point(text, ",\"centre_m\":", blob->centre);
    text_add(text, ",\"area_m2\":%.1f,\"extent_m\":[%.2f,%.2f,%.2f,%.2f],\"landmass\":%lld",
             blob->area_m2, blob->west, blob->south, blob->east, blob->north,
             (long long)blob->landmass);
    if (blob->node >= 0)
        text_add(text, ",\"node\":%lld", (long long)blob->node);
    if (blob->pad_radius_m > 0)
        text_add(text, ",\"pad\":{\"radius_m\":%.2f,\"height_m\":%.3f}", blob->pad_radius_m,
                 blob->centre.z);
    else
        text_add(text, ",\"pad\":null");
    text_add(text, ",\"no_road\":");
    if (blob->no_road)
        text_add_json(text, blob->no_road);
    else
        text_add(text, "null");
}

static double steepest_deg(const Line *line) {
    double steepest = 0;
    for (int64_t i = 1; i < line->count; i++) {
        const Vec3 a = *line_at(line, i - 1), b = *line_at(line, i);
        steepest = fmax(steepest, fabs(b.z - a.z) / fmax(point_distance(a, b), 1e-3));
    }
    return portable_atan(steepest) * 180 / PI;
}

static void add_path(Text *text, const Overlay *overlay, const Path *path) {
    const Mark *mark = &overlay->marks->items[path->mark];
    add_identity(text, mark->name, mark, path->is_generated);
    text_add(text,
             ",\"from\":%lld,\"to\":%lld,\"width_m\":%.2f,\"length_m\":%.2f,\"steepest_deg\":%.2f",
             (long long)path->from, (long long)path->to,
             mark->kind == MARK_ROAD ? mark->width_m : path->stroke_m, line_length(&path->line),
             steepest_deg(&path->line));
}

static void add_bridge(Text *text, const Bridge *bridge) {
    text_add(text, "\"kind\":\"bridge\",\"path\":%lld,\"length_m\":%.2f", (long long)bridge->path,
             point_distance(bridge->from, bridge->to));
}

static int64_t dropped_pixels(const Overlay *overlay) {
    int64_t pixels = overlay->dropped;
    for (int64_t i = 0; i < overlay->faint.count; i++)
        pixels += ((const FaintStroke *)overlay->faint.items)[i].pixels;
    return pixels;
}

void overlay_add_json(Text *text, const Overlay *overlay, int64_t seed, bool is_baked) {
    text_add(text,
             "{\"width_m\":%.10g,\"height_m\":%.10g,\"wrap\":%s,\"seed\":%lld,\"ground\":\"%s\","
             "\"dropped_pixels\":%lld,\n\"marks\":[",
             overlay->map.width_m, overlay->map.height_m, overlay->map.wrap ? "true" : "false",
             (long long)seed, is_baked ? "bake" : "painting", (long long)dropped_pixels(overlay));
    for (int i = 1; i < overlay->marks->count; i++) {
        const Mark *mark = &overlay->marks->items[i];
        text_add(text, "%s\n{\"index\":%d,\"name\":", i > 1 ? "," : "", i);
        text_add_json(text, mark->name);
        text_add(text, ",\"kind\":\"%s\",\"color\":\"#%06x\",\"data\":%s}",
                 MARK_KIND_LABELS[mark->kind].name, mark->rgb, mark->data ? mark->data : "null");
    }
    text_add(text, "],\n\"blobs\":[");
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        text_add(text, i ? ",\n{" : "\n{");
        add_blob(text, overlay, overlay_blob(overlay, i));
        text_add(text, "}");
    }
    text_add(text, "],\n\"paths\":[");
    for (int64_t i = 0; i < overlay->paths.count; i++) {
        text_add(text, i ? ",\n{" : "\n{");
        add_path(text, overlay, overlay_path(overlay, i));
        text_add(text, ",\"points_m\":");
        add_points(text, &overlay_path(overlay, i)->line);
        text_add(text, "}");
    }
    text_add(text, "],\n\"bridges\":[");
    for (int64_t i = 0; i < overlay->bridges.count; i++) {
        const Bridge *bridge = (const Bridge *)overlay->bridges.items + i;
        text_add(text, i ? ",\n{" : "\n{");
        add_bridge(text, bridge);
        add_point(text, ",\"from_m\":", bridge->from);
        add_point(text, ",\"to_m\":", bridge->to);
        text_add(text, "}");
    }
    text_add(text, "]}\n");
}

static void start_feature(Text *text, int64_t *count) {
    text_add(text, "%s\n{\"type\":\"Feature\",\"properties\":{", (*count)++ ? "," : "");
}

void overlay_add_geojson(Text *text, const Overlay *overlay) {
    static const char line_string[] = "},\"geometry\":{\"type\":\"LineString\",\"coordinates\":";
    int64_t count = 0;
    text_add(text, "{\"type\":\"FeatureCollection\",\"features\":[");
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        start_feature(text, &count);
        add_blob(text, overlay, overlay_blob(overlay, i));
        add_point(text, "},\"geometry\":{\"type\":\"Point\",\"coordinates\":",
                  overlay_blob(overlay, i)->centre);
        text_add(text, "}}");
    }
    for (int64_t i = 0; i < overlay->paths.count; i++) {
        start_feature(text, &count);
        add_path(text, overlay, overlay_path(overlay, i));
        text_add(text, "%s", line_string);
        add_points(text, &overlay_path(overlay, i)->line);
        text_add(text, "}}");
    }
    for (int64_t i = 0; i < overlay->bridges.count; i++) {
        const Bridge *bridge = (const Bridge *)overlay->bridges.items + i;
        start_feature(text, &count);
        add_bridge(text, bridge);
        text_add(text, "%s", line_string);
        add_point(text, "[", bridge->from);
        add_point(text, ",", bridge->to);
        text_add(text, "]}}");
    }
    text_add(text, "\n]}\n");
}
