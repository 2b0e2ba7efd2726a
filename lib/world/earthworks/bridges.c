/* Where roads meet water. */
#include "world/earthworks/grade.h"

/* A road keeps this far above water, and a bridge more over a wide river. */
#define FREEBOARD_M 0.6
#define FREEBOARD_PER_WIDTH 0.08
#define MOST_FREEBOARD_M 4.0

/* A bridge runs this far onto each bank, and a road is held up this far from a river's edge. */
#define ABUTMENT_M 1.5
#define BANK_M 4.0

/* A crossing is taken to be no more glancing than this sine. */
#define MOST_SKEW 0.35

/* On a sphere, a point as it lies on ground that is true round `near`. */
static Vec3 true_near(const MapSize *map, Vec3 point, Vec3 near) {
    point.x = map->sphere ? near.x + (point.x - near.x) * map_breadth(map, near.y) : point.x;
    return point;
}

/* The copy of a stream that is nearest to a point, likewise. */
static Stream stream_near(const Terrain *ground, int64_t index, Vec3 at) {
    Stream stream = ((const Stream *)ground->streams.items)[index];
    const double shift_m = map_near(&ground->map, stream.from.x, at.x) - stream.from.x;
    stream.from.x += shift_m;
    stream.to.x += shift_m;
    stream.from = true_near(&ground->map, stream.from, at);
    stream.to = true_near(&ground->map, stream.to, at);
    return stream;
}

double level_above_water(const Terrain *ground, Vec3 at, double radius_m, List *scratch) {
    double level_m = -INFINITY, nearest_m = radius_m + BANK_M;
    spatial_hash_find(&ground->near_streams, at, nearest_m, scratch);
    for (int64_t i = 0; i < scratch->count; i++) {
        const Stream stream = stream_near(ground, spatial_hash_id(scratch, i), at);
        const Vec3 water =
            point_between(stream.from, stream.to, point_project(at, stream.from, stream.to));
        const double gap_m = point_distance(at, water) - stream.width_m / 2;
        if (gap_m < nearest_m) {
            nearest_m = gap_m;
            level_m = water.z +
                      fmin(FREEBOARD_M + FREEBOARD_PER_WIDTH * stream.width_m, MOST_FREEBOARD_M);
        }
    }
    const double cell_m = ground->frame->cell_m;
    for (int i = 0; i < 9; i++) {
        const int north = i / 3 - 1;
        Vec3 probe = {.x = at.x + (i % 3 - 1) * (radius_m + cell_m),
                      .y = at.y + north * (radius_m + cell_m)};
        const int64_t cell = terrain_cell(ground, probe);
        if (cell < 0 || ground->wet[cell] != STILL_WATER)
            continue;
        probe.x = (floor(probe.x / cell_m) + 0.5) * cell_m;
        probe.y = (floor(probe.y / cell_m) + 0.5) * cell_m;
        /* Ground that lies below a lake beside it, as under a dam, is dry where it is. */
        level_m = fmax(level_m, min_f(terrain_height(ground, probe), terrain_height(ground, at)) +
                                    FREEBOARD_M);
    }
    return level_m;
}

/* Distances along a path. */
typedef struct {
    double from_m, to_m;
} Crossing;

static void add_river_spans(const Terrain *ground, Vec3 a, Vec3 b, double passed_m, List *scratch,
                            List *spans) {
    b = true_near(&ground->map, b, a);
    const double length_m = point_distance(a, b);
    spatial_hash_find(&ground->near_streams, a, length_m, scratch);
    for (int64_t i = 0; i < scratch->count; i++) {
        const Stream stream = stream_near(ground, spatial_hash_id(scratch, i), a);
        const double east = stream.to.x - stream.from.x, north = stream.to.y - stream.from.y;
        const double cross = (b.x - a.x) * north - (b.y - a.y) * east;
        if (cross == 0)
            continue;
        const double x = stream.from.x - a.x, y = stream.from.y - a.y;
        const double on_road = (x * north - y * east) / cross;
        const double on_river = (x * (b.y - a.y) - y * (b.x - a.x)) / cross;
        if (on_road < 0 || on_road > 1 || on_river < 0 || on_river > 1)
            continue;
        const double sine = fmax(fabs(cross) / (length_m * length_of(east, north)), MOST_SKEW);
        const double half_m = stream.width_m / 2 / sine + ABUTMENT_M;
        const double middle_m = passed_m + on_road * length_m;
        LIST_PUSH(spans, Crossing, (Crossing){middle_m - half_m, middle_m + half_m});
    }
}

static int earliest_first(const void *a, const void *b) {
    return COMPARE(((const Crossing *)a)->from_m, ((const Crossing *)b)->from_m);
}

static Vec3 point_along(const MapSize *map, const Line *line, double distance_m) {
    for (int64_t i = 1; i < line->count; i++) {
        const double leg_m = map_leg_m(map, *line_at(line, i - 1), *line_at(line, i));
        if (distance_m < leg_m)
            return point_between(*line_at(line, i - 1), *line_at(line, i),
                                 fmax(distance_m, 0) / leg_m);
        distance_m -= leg_m;
    }
    return *line_last(line);
}

static void bridge_path(Overlay *overlay, const Terrain *ground, int64_t path, List *scratch,
                        List *spans) {
    const Line *line = &overlay_path(overlay, path)->line;
    const MapSize *map = &ground->map;
    double passed_m = 0;
    spans->count = 0;
    for (int64_t i = 1; i < line->count; i++) {
        const Vec3 a = *line_at(line, i - 1), b = *line_at(line, i);
        const double length_m = map_leg_m(map, a, b);
        const int64_t cell = terrain_cell(ground, point_between(a, b, 0.5));
        add_river_spans(ground, a, b, passed_m, scratch, spans);
        if (cell >= 0 && ground->wet[cell] == STILL_WATER)
            LIST_PUSH(spans, Crossing,
                      (Crossing){passed_m - ABUTMENT_M, passed_m + length_m + ABUTMENT_M});
        passed_m += length_m;
    }
    list_sort(spans, sizeof(Crossing), earliest_first);
    const Crossing *items = spans->items;
    for (int64_t i = 0; i < spans->count;) {
        Crossing span = items[i];
        for (; i < spans->count && items[i].from_m <= span.to_m; i++)
            span.to_m = fmax(span.to_m, items[i].to_m);
        const Vec3 from = point_along(map, line, span.from_m),
                   to = point_along(map, line, span.to_m);
        LIST_PUSH(&overlay->bridges, Bridge, (Bridge){path, from, to, map_leg_m(map, from, to)});
    }
}

Status find_bridges(Overlay *overlay, const Terrain *ground) {
    List scratch = {0}, spans = {0};
    for (int64_t p = 0; p < overlay->paths.count; p++)
        if (overlay_kind(overlay, overlay_path(overlay, p)->mark) == MARK_ROAD)
            bridge_path(overlay, ground, p, &scratch, &spans);
    overlay->bridges.refused_bytes += scratch.refused_bytes + spans.refused_bytes;
    list_free(&scratch);
    list_free(&spans);
    return list_status(&overlay->bridges);
}
