/* Rivers and lakes as GeoJSON, a feature to a line. */
#include "world/rivers/rivers.h"

#include "base/parallel.h"
#include "formats/geojson.h"

enum { HEIGHT_DECIMALS = 3, STEPS_PER_CELL = 500 };

typedef struct {
    const Frame *frame;
    const Waters *waters;
    int decimals; /* of x and y */
} Writer;

typedef void AddFeature(Json *json, const Writer *writer, int64_t index);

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

static void add_positions(Json *json, const char *key, const Writer *writer, int64_t first,
                          int64_t count) {
    Text *text = json_key(json, key);
    for (int64_t i = 0; i < count; i++) {
        const WaterVertex *v = waters_vertex(writer->waters, first + i);
        const Vec3 point = geojson_position(writer->frame, (Vec3){v->x, v->y, v->z});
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

static void begin_feature(Json *json, const char *kind, int id, int into, int into_id, int basin) {
    geojson_feature(json);
    json_string(json, "kind", kind);
    json_integer(json, "id", id);
    json_string(json, "into", into_word(into));
    json_raw(json, "into_id", into_id ? "%d" : "null", into_id);
    json_integer(json, "basin", basin);
}

static void add_reach(Json *json, const Writer *writer, int64_t index) {
    const Reach *r = waters_reach(writer->waters, index);
    begin_feature(json, "river", r->id, r->into, r->into_id, r->basin);
    if (r->arms > 1) {
        json_array(json, "arms");
        for (int arm = 0; arm < r->arms; arm++)
            json_integer(json, NULL, r->into_id + arm);
        json_end(json);
    }
    json_integer(json, "order", r->order);
    json_real(json, "area_m2", "%.7g", r->area_m2);
    json_real(json, "inflow_m3_s", "%.7g", r->inflow_m3_s);
    json_real(json, "discharge_m3_s", "%.7g", r->discharge_m3_s);
    json_real(json, "width_m", "%.4g", r->width_m);
    json_real(json, "depth_m", "%.4g", r->depth_m);
    json_real(json, "length_m", "%.6g", r->length_m);
    json_bool(json, "drawn", r->drawn);
    json_bool(json, "dry", reach_is_dry(r));
    geojson_geometry(json, "LineString");
    add_positions(json, "coordinates", writer, r->first, r->count);
}

static bool is_island(const Waters *waters, const WaterRing *ring) {
    const WaterVertex *v = waters_vertex(waters, ring->first);
    double twice_area = 0;
    for (int64_t i = 1; i < ring->count; i++)
        twice_area += (v[i - 1].x - v[i].x) * (v[i - 1].y + v[i].y - 2 * v->y);
    return twice_area < 0;
}

/* A pan may be in pieces. So may a lake that girdles the world, which is cut at the seam. */
static void add_rings(Json *json, const Writer *writer, const Lake *lake) {
    const Waters *waters = writer->waters;
    const WaterRing *rings = waters_ring(waters, lake->first_ring);
    int64_t shores = 0;
    for (int64_t r = 0; r < lake->rings; r++)
        shores += !is_island(waters, &rings[r]);
    geojson_geometry(json, shores > 1 ? "MultiPolygon" : "Polygon");
    if (shores > 1)
        json_array(json, "coordinates");
    for (int64_t r = 0; r < lake->rings; r++) {
        if (is_island(waters, &rings[r]))
            continue;
        const Lake piece = {.box = lake->box, .first_ring = lake->first_ring + r, .rings = 1};
        json_array(json, shores > 1 ? NULL : "coordinates");
        add_positions(json, NULL, writer, rings[r].first, rings[r].count);
        for (const WaterRing *ring = rings; ring < rings + lake->rings; ring++) {
            const WaterVertex *v = waters_vertex(waters, ring->first);
            if (is_island(waters, ring) &&
                (shores == 1 || lake_contains(waters, &piece, v->x, v->y)))
                add_positions(json, NULL, writer, ring->first, ring->count);
        }
        json_end(json);
    }
    if (shores > 1)
        json_end(json);
}

static void add_lake(Json *json, const Writer *writer, int64_t index) {
    const Lake *lake = waters_lake(writer->waters, index);
    char level[32];
    *put_fixed(level, lake->level_m, HEIGHT_DECIMALS) = 0;
    begin_feature(json, lake_is_pan(lake) ? "pan" : "lake", lake->id, lake->into, lake->into_id,
                  lake->basin);
    json_raw(json, "level_m", "%s", level);
    json_real(json, "depth_m", "%.5g", lake->depth_m);
    json_real(json, "area_m2", "%.7g", lake->area_m2);
    json_real(json, "volume_m3", "%.7g", lake->volume_m3);
    json_real(json, "discharge_m3_s", "%.7g", lake->discharge_m3_s);
    json_bool(json, "salt", lake->kind != LAKE_KIND_FRESH && lake->into == INTO_NONE);
    add_rings(json, writer, lake);
}

static Status add_features(Json *json, const Frame *frame, const Waters *waters, int64_t count,
                           AddFeature *add) {
    const Writer writer = {frame, waters, frame_decimals(frame, STEPS_PER_CELL)};
    geojson_begin_features(json, frame);
    Text parts[PARALLEL_PARTS] = {{0}};
    PARALLEL_JOBS(waters->vertices.count)
    for (int64_t part = 0; part < PARALLEL_PARTS; part++) {
        Text text = {0};
        const int64_t first = count * part / PARALLEL_PARTS;
        Json own = {&text, .is_compact = true, .has_item = first > 0};
        for (int64_t i = first; i < count * (part + 1) / PARALLEL_PARTS; i++) {
            add(&own, &writer, i);
            geojson_end_feature(&own);
        }
        parts[part] = text;
    }
    TRY(list_gather(json->text, parts, PARALLEL_PARTS, 1));
    geojson_end(json);
    return list_status(json->text);
}

Status reaches_add_geojson(Text *text, const Frame *frame, const Waters *waters,
                           double tolerance_m) {
    Json json = {text, .is_compact = true};
    geojson_begin(&json);
    json_real(&json, "tolerance_m", NULL, tolerance_m);
    return add_features(&json, frame, waters, waters->reaches.count, add_reach);
}

Status lakes_add_geojson(Text *text, const Frame *frame, const Waters *waters) {
    Json json = {text, .is_compact = true};
    geojson_begin(&json);
    return add_features(&json, frame, waters, waters->lakes.count, add_lake);
}
