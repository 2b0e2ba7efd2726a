/* Rivers and lakes as GeoJSON, a feature to a line. */
#include "world/rivers/rivers.h"

#include "base/parallel.h"

#define COLLECTION "{\"type\":\"FeatureCollection\","

enum { HEIGHT_DECIMALS = 3, STEPS_PER_CELL = 500 };

typedef struct {
    const Frame *frame;
    const Waters *waters;
    int decimals; /* of x and y */
} Writer;

typedef void AddFeature(Text *text, const Writer *writer, int64_t index);

/* printf would take longer over a planet's positions than finding them does. */
static char *put_fixed(char *end, double value, int decimals) {
    double scaled = fabs(value);
    for (int i = 0; i < decimals; i++)
        scaled *= 10;
    if (!(scaled < 1e18))
        return end + sprintf(end, "%.15g", value);
    uint64_t digits = (uint64_t)(scaled + 0.5);
    if (value < 0 && digits)
        *end++ = '-';
    for (; decimals && digits % 10 == 0; decimals--)
        digits /= 10;
    char reversed[24];
    int count = 0;
    for (; digits || count <= decimals; digits /= 10)
        reversed[count++] = (char)('0' + digits % 10);
    while (count) {
        if (count == decimals)
            *end++ = '.';
        *end++ = reversed[--count];
    }
    return end;
}

static void add_positions(Text *text, const Writer *writer, int64_t first, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        const WaterVertex *v = waters_vertex(writer->waters, first + i);
        Vec3 point = {v->x, v->y, v->z};
        if (writer->frame->georeferenced)
            point = point_to_file(writer->frame, point_from_world(writer->frame, point));
        char position[96], *end = position;
        *end++ = i ? ',' : '[';
        *end++ = '[';
        end = put_fixed(end, point.x, writer->decimals);
        *end++ = ',';
        end = put_fixed(end, point.y, writer->decimals);
        *end++ = ',';
        end = put_fixed(end, point.z, HEIGHT_DECIMALS);
        *end++ = ']';
        text_add_bytes(text, position, (size_t)(end - position));
    }
    text_add_bytes(text, "]", 1);
}

static void add_start(Text *text, const char *kind, int id, int into, int into_id, int basin) {
    text_add(text,
             "{\"type\":\"Feature\",\"properties\":{\"kind\":\"%s\",\"id\":%d,\"into\":\"%s\",",
             kind, id, into_word(into));
    if (into_id)
        text_add(text, "\"into_id\":%d,\"basin\":%d", into_id, basin);
    else
        text_add(text, "\"into_id\":null,\"basin\":%d", basin);
}

static void add_reach(Text *text, const Writer *writer, int64_t index) {
    const Reach *r = waters_reach(writer->waters, index);
    add_start(text, "river", r->id, r->into, r->into_id, r->basin);
    for (int arm = 0; r->arms > 1 && arm < r->arms; arm++)
        text_add(text, "%s%d%s", arm ? "," : ",\"arms\":[", r->into_id + arm,
                 arm + 1 == r->arms ? "]" : "");
    text_add(text,
             ",\"order\":%d,\"area_m2\":%.7g,\"inflow_m3_s\":%.7g,\"discharge_m3_s\":%.7g,"
             "\"width_m\":%.4g,\"depth_m\":%.4g,\"length_m\":%.6g,\"drawn\":%s},"
             "\"geometry\":{\"type\":\"LineString\",\"coordinates\":",
             r->order, r->area_m2, r->inflow_m3_s, r->discharge_m3_s, r->width_m, r->depth_m,
             r->length_m, r->drawn ? "true" : "false");
    add_positions(text, writer, r->first, r->count);
}

static bool is_island(const Waters *waters, const WaterRing *ring) {
    const WaterVertex *v = waters_vertex(waters, ring->first);
    double twice_area = 0;
    for (int64_t i = 1; i < ring->count; i++)
        twice_area += (v[i - 1].x - v[i].x) * (v[i - 1].y + v[i].y - 2 * v->y);
    return twice_area < 0;
}

/* Only a lake that girdles the world, and so is cut at the seam, has several outer shores. */
static void add_rings(Text *text, const Writer *writer, const Lake *lake) {
    const Waters *waters = writer->waters;
    const WaterRing *rings = waters_ring(waters, lake->first_ring);
    int64_t shores = 0, written = 0;
    for (int64_t r = 0; r < lake->rings; r++)
        shores += !is_island(waters, &rings[r]);
    text_add(text,
             shores > 1 ? "\"MultiPolygon\",\"coordinates\":[" : "\"Polygon\",\"coordinates\":");
    for (int64_t r = 0; r < lake->rings; r++) {
        if (is_island(waters, &rings[r]))
            continue;
        const Lake piece = {.box = lake->box, .first_ring = lake->first_ring + r, .rings = 1};
        text_add(text, written++ ? ",[" : "[");
        add_positions(text, writer, rings[r].first, rings[r].count);
        for (const WaterRing *ring = rings; ring < rings + lake->rings; ring++) {
            const WaterVertex *v = waters_vertex(waters, ring->first);
            if (is_island(waters, ring) &&
                (shores == 1 || lake_contains(waters, &piece, v->x, v->y))) {
                text_add(text, ",");
                add_positions(text, writer, ring->first, ring->count);
            }
        }
        text_add(text, "]");
    }
    text_add(text, "%s", shores > 1 ? "]" : "");
}

static void add_lake(Text *text, const Writer *writer, int64_t index) {
    const Lake *lake = waters_lake(writer->waters, index);
    char level[32];
    *put_fixed(level, lake->level_m, HEIGHT_DECIMALS) = 0;
    add_start(text, "lake", lake->id, lake->into, lake->into_id, lake->basin);
    text_add(text,
             ",\"level_m\":%s,\"depth_m\":%.5g,\"area_m2\":%.7g,\"volume_m3\":%.7g,"
             "\"discharge_m3_s\":%.7g},\"geometry\":{\"type\":",
             level, lake->depth_m, lake->area_m2, lake->volume_m3, lake->discharge_m3_s);
    add_rings(text, writer, lake);
}

static Status add_collection(Text *text, const Frame *frame, const Waters *waters, int64_t count,
                             AddFeature *add) {
    const Writer writer = {frame, waters, frame_decimals(frame, STEPS_PER_CELL)};
    if (frame->georeferenced && frame->crs) {
        text_add(text, "\"crs\":{\"type\":\"name\",\"properties\":{\"name\":");
        text_add_json(text, frame->crs);
        text_add(text, "}},");
    }
    text_add(text, "\"features\":[");
    Text parts[PARALLEL_PARTS] = {{0}};
    PARALLEL_JOBS(waters->vertices.count)
    for (int64_t part = 0; part < PARALLEL_PARTS; part++) {
        Text own = {0};
        for (int64_t i = count * part / PARALLEL_PARTS; i < count * (part + 1) / PARALLEL_PARTS;
             i++) {
            text_add(&own, i ? ",\n" : "\n");
            add(&own, &writer, i);
            text_add(&own, "}}");
        }
        parts[part] = own;
    }
    TRY(list_gather(text, parts, PARALLEL_PARTS, 1));
    text_add(text, "\n]}\n");
    return list_status(text);
}

Status reaches_add_geojson(Text *text, const Frame *frame, const Waters *waters,
                           double tolerance_m) {
    text_add(text, COLLECTION "\"tolerance_m\":%s,", digits_of_double(tolerance_m).text);
    return add_collection(text, frame, waters, waters->reaches.count, add_reach);
}

Status lakes_add_geojson(Text *text, const Frame *frame, const Waters *waters) {
    text_add(text, COLLECTION);
    return add_collection(text, frame, waters, waters->lakes.count, add_lake);
}
